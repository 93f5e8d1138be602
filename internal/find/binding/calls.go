package binding

import (
	"slices"
	"strings"
	"unicode"

	"pith/internal/base/syntax/facts"
	"pith/internal/base/words"
)

// What a function takes, and what calling it gives.

// untypedParameter takes a type from what the place of a lambda expects.
func (r *Resolver) untypedParameter(d def) values {
	held := unknown
	if d.binding().Value != 0 && !d.u.dialect.Dynamic {
		held = r.eval(d.u, d.binding().Value)
	}
	if expected := r.expectedOf(d.place()); len(expected) > 0 {
		position := slices.Index(parameters(d.place()), d)
		held = expected.each(func(function value) values { return function.env.apply(r.parameterType(function, position)) })
	}
	if d.u.dialect.Dynamic {
		return held.with(r.assigned(d)...)
	}
	return held
}

// expectedOf gives the functions that a lambda stands in for.
func (r *Resolver) expectedOf(lambda place) (functions values) {
	for _, ref := range lambda.u.Refs(lambda.scope().Bases) {
		for _, v := range r.eval(lambda.u, ref).instances() {
			if v.kind == typeValue && v.body != 0 && v.id != 0 && v.def.kind() == facts.Interface && !v.isShape() && len(r.callables(v)) == 0 {
				v = r.onlyMethod(v)
			}
			functions = append(functions, slices.DeleteFunc(r.callables(v), func(f value) bool { return f.place() == lambda })...)
		}
	}
	return functions
}

// onlyMethod gives the first method of an interface, which is the one that a lambda implements.
func (r *Resolver) onlyMethod(v value) value {
	for _, id := range v.u.Members(v.body) {
		if d := (def{v.u, id}); d.kind() == facts.Function && !d.has(facts.Optional|facts.Static) {
			return value{kind: functionValue, def: d, body: d.binding().Body, env: v.environment()}
		}
	}
	return value{}
}

func parameters(function place) (found []def) {
	for _, id := range function.u.Members(function.id) {
		if d := (def{function.u, id}); d.kind() == facts.Parameter {
			found = append(found, d)
		}
	}
	return found
}

// parameterType gives what a function declares at a position.
func (r *Resolver) parameterType(function value, position int) values {
	all := parameters(function.place())
	if last := len(all) - 1; last >= 0 && position >= last && all[last].has(facts.Variadic) {
		return r.valueOf(all[last]).each(func(v value) values { return r.element(v, indexMember) })
	}
	if position < 0 || position >= len(all) || all[position].binding().Type == 0 && (function.id == 0 || function.place().scope().Bases == 0) {
		return unknown
	}
	return r.valueOf(all[position])
}

// accepts reports whether a call may have the right number of arguments for a binding.
func accepts(d def, u *unit, call facts.Ref) bool {
	if !d.isCallable() || d.binding().Body == 0 || call == 0 || u.Exprs[call].Flags&facts.Spread != 0 {
		return true
	}
	least, most := arity(d)
	count := len(u.Refs(u.Exprs[call].Args))
	// A receiver may be passed as the first argument.
	if slices.ContainsFunc(d.u.Members(d.binding().Body), func(id facts.BindingID) bool { return d.u.Bindings[id].Kind == facts.Receiver }) {
		most++
	}
	return least <= count && count <= most
}

func arity(d def) (least, most int) {
	const unlimited = 1 << 20
	for _, parameter := range parameters(d.body()) {
		if most++; parameter.has(facts.Variadic) {
			most += unlimited
		} else if !parameter.has(facts.Optional) {
			least++
		}
	}
	return least, most
}

// callables gives the functions that calling a value runs.
func (r *Resolver) callables(v value) (functions values) {
	if v.kind == typeValue && v.instance && !v.above {
		v = r.underlying(v)
	}
	switch {
	case v.kind == functionValue && v.body != 0:
		return values{v}
	case v.kind == moduleValue:
		for _, whole := range r.wholes(v) {
			for _, held := range r.valueOf(whole) {
				if held.kind != moduleValue {
					functions = append(functions, r.callables(held)...)
				}
			}
		}
	case v.kind == typeValue && (!v.instance || v.above):
		for _, b := range r.constructors(v) {
			functions = append(functions, value{kind: functionValue, def: b.def, body: b.binding().Body, env: b.env})
		}
	case v.kind == typeValue && v.u.dialect.CallMember != "":
		functions = slices.Clone(r.valuesOf(r.member(v, query{name: v.u.dialect.CallMember, from: v.u})))
	}
	return slices.DeleteFunc(functions, func(f value) bool { return f.kind != functionValue || f.body == 0 })
}

// constructors gives those of a type, or of its nearest base that has any.
func (r *Resolver) constructors(v value) (found []bound) {
	own := func(owner value) bool {
		if owner.kind == typeValue && owner.body != 0 {
			for _, d := range owner.u.membersOfKind(owner.body, facts.Constructor) {
				found = append(found, bound{d, owner.environment()})
			}
		}
		return len(found) > 0
	}
	if v.above || !own(v) {
		_ = slices.ContainsFunc(v.environment().apply(r.lineage(v)), own)
	}
	return found
}

// fitting keeps the overloads that accept a call, if any does.
func fitting(functions values, u *unit, call facts.Ref) values {
	if len(functions) < 2 {
		return functions
	}
	// Where a function declares its overloads, its own signature is none of them.
	if isOverload := func(f value) bool { return f.id != 0 && f.has(facts.Prototype) }; u.dialect.Dynamic && slices.ContainsFunc(functions, isOverload) {
		functions = slices.DeleteFunc(slices.Clone(functions), func(f value) bool { return f.kind == functionValue && !isOverload(f) })
	}
	fit := slices.DeleteFunc(slices.Clone(functions), func(f value) bool { return f.kind == functionValue && f.id != 0 && !accepts(f.def, u, call) })
	if len(fit) == 0 {
		return functions
	}
	return fit
}

// called gives the result of a call.
func (r *Resolver) called(u *unit, call facts.Ref) values {
	return remember(&r.memos, &r.calls, site{u, call}, unknown, func() values {
		return fitting(r.eval(u, u.Exprs[call].Of), u, call).each(func(v value) values { return r.resultOfCalling(v, u, call) })
	})
}

func (r *Resolver) resultOfCalling(v value, u *unit, call facts.Ref) values {
	constructs := u.Exprs[u.Head(call)].Role == facts.Construct && u.Exprs[u.Exprs[call].Of].Op != facts.OpCall
	switch v = v.asLibrary(); {
	case u.dialect.ClassSpace != 0 && (v.kind == typeValue || v.instance) && !v.above && !constructs && u.Head(call) != 0:
		return values{v}
	case v.kind == libraryValue:
		return r.libraryResult(v, u, call, constructs)
	case v.kind == moduleValue:
		var held values
		for _, whole := range r.wholes(v) {
			held = held.with(r.valueOf(whole)...)
		}
		if len(held) > 0 && !slices.ContainsFunc(held, func(v value) bool { return v.kind == moduleValue }) {
			return held.each(func(v value) values { return r.resultOfCalling(v, u, call) })
		}
	case v.kind == parameterValue && !v.instance:
		return values{v}.instances()
	case v.kind == typeValue && (!v.instance || constructs):
		if v.instance = true; len(v.args) == 0 && v.body != 0 {
			v.args = r.inferredArgs(v, u, call)
		}
		return values{v}
	case v.kind == functionValue && v.id != 0 && constructs:
		return values{{kind: typeValue, def: v.def, instance: true}}
	case v.kind == functionValue && v.id != 0 && v.def.kind() == facts.Constructor:
		return v.env.apply(r.selfOf(v.def.place()))
	}
	functions := fitting(r.callables(v), u, call)
	if len(functions) == 0 {
		return unknown
	}
	return functions.each(func(function value) values {
		result := r.result(function.place())
		if result.isOpen() {
			result = r.infer(function, u, call, true).apply(function.env.apply(result))
		} else {
			result = function.env.apply(result)
		}
		return result
	})
}

// inferredArgs gives the type arguments that a constructor's arguments imply.
func (r *Resolver) inferredArgs(v value, u *unit, call facts.Ref) (args []values) {
	open := typeParameters(v.place())
	if len(open) == 0 {
		return nil
	}
	var e *env
	if constructors := r.constructors(v); len(constructors) > 0 {
		e = r.infer(value{kind: functionValue, def: constructors[0].def, body: constructors[0].binding().Body}, u, call, true)
	}
	for _, parameter := range open {
		args = append(args, e.apply(values{{kind: parameterValue, def: parameter}}))
	}
	return args
}

// libraryResult takes a capital letter for the sign of a type, where nothing else says so.
func (r *Resolver) libraryResult(v value, u *unit, call facts.Ref, constructs bool) values {
	dialect, result := u.dialect, value{kind: libraryValue, def: def{u: u}, instance: true}
	mayBeOwn := func(arg facts.Ref) bool {
		return slices.ContainsFunc(r.eval(u, arg), func(v value) bool { return !v.asLibrary().isOutside() || len(v.args) > 0 })
	}
	isPlain := v.above && !dialect.Classes || v.path != "" && dialect.IsPlain != nil && dialect.IsPlain(v.path)
	switch {
	case dialect.PlainResults && len(v.args) == 0 && (isPlain || !slices.ContainsFunc(u.Refs(u.Exprs[call].Args), mayBeOwn)):
		return values{result}
	case words.Among(v.name, dialect.Wrappers) && len(v.args) == 0 && u.Exprs[call].Args != 0:
		v.args = []values{r.eval(u, u.Refs(u.Exprs[call].Args)[0])}
	case constructs:
	case dialect.PlainResults || dialect.Includes || v.instance || v.above || strings.IndexFunc(v.name, unicode.IsUpper) != 0:
		return unknown
	}
	v.instance, v.above = true, false
	return values{v}
}

// infer gives a function's type parameters the types of a call's arguments.
// Lambdas are left out while their own parameters are being typed.
func (r *Resolver) infer(function value, u *unit, call facts.Ref, withLambdas bool) (e *env) {
	for i, arg := range u.Refs(u.Exprs[call].Args) {
		if wanted := function.env.apply(r.parameterType(function, i)); wanted.isOpen() && (withLambdas || u.Exprs[arg].Op != facts.OpScope) {
			e = r.unify(e, wanted, r.eval(u, arg), 0)
		}
	}
	return e
}

// expectedArgument gives the type that a call's callee wants at a position.
func (r *Resolver) expectedArgument(u *unit, call facts.Ref, position int) values {
	return fitting(r.eval(u, u.Exprs[call].Of), u, call).each(func(callee value) values {
		functions := fitting(r.callables(callee), u, call)
		if len(functions) == 0 && (callee.asLibrary().isOutside() || callee.kind == functionValue && callee.u.isPrelude) {
			return values{r.outside(u, callee.asLibrary().typeName())}
		} else if len(functions) == 0 {
			return unknown
		}
		return functions.each(func(function value) values {
			wanted := function.env.apply(r.parameterType(function, position))
			if wanted.isOpen() {
				wanted = r.infer(function, u, call, false).apply(wanted)
			}
			return wanted
		})
	})
}

// result gives what a function returns.
func (r *Resolver) result(function place) values {
	return remember(&r.memos, &r.results, function, unknown, func() values {
		if scope := function.scope(); scope.Result == 0 {
			return r.eval(function.u, scope.Returns)
		}
		return r.eval(function.u, function.scope().Result).instances()
	})
}
