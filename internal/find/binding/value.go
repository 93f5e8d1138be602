package binding

import (
	"slices"

	"pith/internal/base/syntax/facts"
)

type valueKind uint8

const (
	unknownValue   valueKind = iota
	libraryValue             // something outside the project that the prelude does not describe
	typeValue                // a type or an instance of it, or an object literal
	parameterValue           // a type parameter that has no argument yet
	functionValue
	moduleValue // of the project
	namespaceValue
	tupleValue
)

// value is what an expression may be.
type value struct {
	kind     valueKind
	instance bool
	// self says that it stands for the receiver, which may be of a subtype.
	self bool
	// above says of a type that only its bases count, and of a library that it is the member
	// of one, so that its name is not that of its type.
	above bool
	flags facts.UseFlags // of a module's path
	// def declares it. With no binding, only its file is set.
	def
	body facts.ScopeID
	// name is a library's last name, or a namespace's full one.
	name string
	// path is the import that leads to a module or a library.
	path string
	args []values
	// env gives the type parameters of the scopes around a function or a type with no name.
	env *env
}

// values are the things that an expression may be. With none, it is null.
type values []value

var unknown = values{{}}

// maxValues bounds a union. Past it, the rest is unknown.
const maxValues = 12

// typeID tells types apart, whatever their arguments.
type typeID struct {
	def
	body facts.ScopeID
}

func (v value) typeID() typeID { return typeID{v.def, v.body} }

func (v value) place() place { return place{v.u, v.body} }

// isOutside reports whether a value is a library's, be it in the prelude or not.
func (v value) isOutside() bool {
	return v.kind == libraryValue || v.kind == typeValue && v.u.isPrelude
}

func (v value) typeName() string {
	if v.id != 0 {
		return v.def.name()
	}
	return v.name
}

func (v value) equals(other value) bool {
	return v.kind == other.kind && v.instance == other.instance && v.name == other.name && v.path == other.path &&
		(v.kind == libraryValue || v.typeID() == other.typeID()) &&
		slices.EqualFunc(v.args, other.args, func(a, b values) bool { return slices.EqualFunc(a, b, value.equals) })
}

// with gives the union. It never changes either.
func (vs values) with(more ...value) values {
	if len(vs) == 0 && len(more) <= 1 {
		return more
	}
	vs = slices.Clip(vs)
	for _, v := range more {
		if len(vs) >= maxValues {
			v = value{}
		}
		if !slices.ContainsFunc(vs, v.equals) {
			vs = append(vs, v)
		}
	}
	return vs
}

// each gives the union of what a function makes of each value.
func (vs values) each(convert func(value) values) (all values) {
	if len(vs) == 1 {
		return convert(vs[0])
	}
	for _, v := range vs {
		all = all.with(convert(v)...)
	}
	return all
}

func (vs values) instances() values {
	if !slices.ContainsFunc(vs, func(v value) bool { return !v.instance }) {
		return vs
	}
	return vs.each(func(v value) values {
		v.instance = v.kind != unknownValue
		return values{v}
	})
}

func (vs values) isUnknown() bool {
	return !slices.ContainsFunc(vs, func(v value) bool { return v.kind != unknownValue })
}

// env gives type parameters their arguments, and Self its type.
type env struct {
	parameter def
	argument  values
	self      *value
	outer     *env
}

// maxNesting bounds the types inside a type, which a recursive generic would deepen for ever.
const maxNesting = 6

func (e *env) apply(vs values) values { return e.applyAt(vs, 0) }

func (e *env) applyAt(vs values, depth int) values {
	if e == nil {
		return vs
	}
	if depth > maxNesting {
		return unknown
	}
	return vs.each(func(v value) values {
		for at := e; at != nil && (v.self || v.kind == parameterValue); at = at.outer {
			if v.self && at.self != nil {
				receiver := *at.self
				receiver.instance, receiver.above = v.instance, false
				return values{receiver}
			}
			if v.kind == parameterValue && at.parameter == v.def {
				if v.instance {
					return at.argument.instances()
				}
				return at.argument
			}
		}
		if v.args = slices.Clone(v.args); v.kind == functionValue || v.kind == typeValue && v.id == 0 {
			v.env = v.env.then(e, depth+1)
		}
		for i := range v.args {
			v.args[i] = e.applyAt(v.args[i], depth+1)
		}
		return values{v}
	})
}

// then gives the effect of applying one env and then another.
func (e *env) then(next *env, depth int) *env {
	if e == nil {
		return next
	}
	first := *e
	first.argument, first.outer = next.applyAt(e.argument, depth), e.outer.then(next, depth)
	if e.self != nil {
		if self := next.applyAt(values{*e.self}, depth); len(self) == 1 {
			first.self = &self[0]
		}
	}
	return &first
}

// typeParameters lists those of a scope, in order.
func typeParameters(p place) []def { return p.u.membersOfKind(p.id, facts.TypeParameter) }

// membersOfKind is for the rare kinds, which are asked for again with each use of a class
// that may have thousands of members. The caller must not change them.
func (u *unit) membersOfKind(scope facts.ScopeID, kind facts.Kind) []def {
	members, known := u.byKind[kindInScope{scope, kind}]
	if known {
		return members
	}
	for _, id := range u.Members(scope) {
		if d := (def{u, id}); d.kind() == kind {
			members = append(members, d)
		}
	}
	const worthKeeping = 50
	if len(u.Members(scope)) >= worthKeeping {
		if u.byKind == nil {
			u.byKind = map[kindInScope][]def{}
		}
		u.byKind[kindInScope{scope, kind}] = members
	}
	return members
}

type kindInScope struct {
	scope facts.ScopeID
	kind  facts.Kind
}

// bind adds the arguments of a scope's type parameters to an env.
func (e *env) bind(p place, args []values) *env {
	if len(args) == 0 {
		return e
	}
	for i, parameter := range typeParameters(p) {
		if i < len(args) {
			e = &env{parameter: parameter, argument: args[i], outer: e}
		}
	}
	return e
}

// environment is that in which the members of a type are read.
func (v value) environment() *env {
	if v.kind != typeValue {
		return v.env
	}
	return v.env.bind(v.place(), v.args)
}

// unify gives the type parameters in a pattern the parts of a value that stand in their places.
func (r *Resolver) unify(e *env, pattern, actual values, depth int) *env {
	if len(pattern) == 0 || actual.isUnknown() || depth > maxNesting {
		return e
	}
	wanted, got := pattern[0], actual[0]
	if got.kind == functionValue && wanted.kind == typeValue && wanted.id != 0 && wanted.def.kind() == facts.Interface {
		wanted = r.onlyMethod(wanted)
	}
	switch {
	case wanted.kind == parameterValue:
		for at := e; at != nil; at = at.outer {
			if at.parameter == wanted.def {
				return e
			}
		}
		return &env{parameter: wanted.def, argument: actual, outer: e}
	case wanted.kind == functionValue && got.kind == functionValue:
		for position, parameter := range parameters(got.place()) {
			if got.u.dialect.Structural && parameter.binding().Type != 0 {
				e = r.unify(e, wanted.env.apply(r.parameterType(wanted, position)), r.valueOf(parameter), depth+1)
			}
		}
		return r.unify(e, wanted.env.apply(r.result(wanted.place())), got.env.apply(r.result(got.place())), depth+1)
	case len(wanted.args) == 1 && got.kind == typeValue && !got.instance:
		return r.unify(e, wanted.args[0], actual, depth+1) // as Class<T> takes a class
	case len(wanted.args) == 1 && wanted.isOutside():
		return r.unify(e, wanted.args[0], actual.each(func(v value) values { return r.element(v, eachMember) }), depth+1)
	case wanted.kind == got.kind && wanted.typeName() == got.typeName():
		for i := range min(len(wanted.args), len(got.args)) {
			e = r.unify(e, wanted.args[i], got.args[i], depth+1)
		}
	}
	return e
}

// isOpen reports whether a type parameter stands anywhere in some values.
func (vs values) isOpen() bool {
	return slices.ContainsFunc(vs, func(v value) bool {
		return v.kind == parameterValue || v.kind == functionValue || slices.ContainsFunc(v.args, values.isOpen)
	})
}
