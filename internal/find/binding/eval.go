package binding

import (
	"slices"
	"strconv"

	"pith/internal/base/syntax/facts"
	"pith/internal/base/words"
)

// The methods by which a prelude says what a loop and an index take from a type.
const (
	eachMember  = "__each__"
	indexMember = "__index__"
)

// eval gives what an expression may be.
func (r *Resolver) eval(u *unit, ref facts.Ref) values {
	expr := &u.Exprs[ref]
	args := func() (args []values) {
		for _, arg := range u.Refs(expr.Args) {
			args = append(args, r.eval(u, arg))
		}
		return args
	}
	switch expr.Op {
	case facts.OpDeclare, facts.OpName, facts.OpMember:
		m := r.meaning(u, ref)
		if u.dialect.Structural && expr.Space != 0 && len(m.found) > 0 && m.found[0].has(facts.Forwards) {
			if res := r.followed(m); res.inSpace(expr.Space) {
				m = res.meaning
			}
		}
		return r.valuesOf(m)
	case facts.OpKey:
		if u.dialect.Structural || u.dialect.Embeds {
			return r.valuesOf(r.meaning(u, ref))
		}
	case facts.OpUnwrap:
		return r.eval(u, expr.Of).each(func(v value) values {
			if wrapped := r.unwrapped(v); wrapped != nil {
				return wrapped
			}
			return values{v}
		})
	case facts.OpCall:
		return r.called(u, ref)
	case facts.OpInstance:
		return r.eval(u, expr.Of).instances()
	case facts.OpGeneric:
		return r.generic(u, expr.Of, args())
	case facts.OpList:
		elements := r.union(u, u.Refs(expr.Args))
		if expr.Args == 0 {
			elements = unknown
		}
		return withArgs(r.builtin(u, u.Name(expr.Name)), []values{elements})
	case facts.OpIndex:
		return r.eval(u, expr.Of).each(func(v value) values { return r.element(v, indexMember) })
	case facts.OpEach:
		return r.eval(u, expr.Of).each(func(v value) values { return r.element(v, eachMember) })
	case facts.OpTuple:
		return values{{kind: tupleValue, args: args()}}
	case facts.OpItem:
		return r.eval(u, expr.Of).each(func(v value) values { return r.item(v, int(expr.Args)) })
	case facts.OpUnion:
		return r.union(u, u.Refs(expr.Args))
	case facts.OpSelf, facts.OpSuper:
		return r.self(u, expr.Scope).each(func(v value) values {
			v.instance, v.above = v.instance && expr.Role != facts.AsType, expr.Op == facts.OpSuper
			return values{v}
		})
	case facts.OpModule:
		return values{r.module(u, u.Name(expr.Name), expr.Flags)}
	case facts.OpNamespace:
		return values{{kind: namespaceValue, def: def{u: u}, name: u.Name(expr.Name)}}
	case facts.OpBuiltin:
		return r.builtin(u, u.Name(expr.Name))
	case facts.OpScope:
		return r.scopeValue(place{u, facts.ScopeID(expr.Of)})
	case facts.OpParameter:
		return r.expectedArgument(u, expr.Of, int(expr.Args))
	}
	return unknown
}

// evalOnce is eval for an expression that may lead back to itself.
func (r *Resolver) evalOnce(at site) values {
	return remember(&r.memos, &r.evaluated, at, unknown, func() values { return r.eval(at.u, at.ref) })
}

// union looks at no more of a long list than could differ.
func (r *Resolver) union(u *unit, options []facts.Ref) (all values) {
	for i, option := range options {
		if i == 4*maxValues {
			return all.with(value{})
		}
		all = all.with(r.eval(u, option)...)
	}
	return all
}

func (r *Resolver) scopeValue(p place) values {
	v := value{kind: typeValue, def: def{p.u, p.scope().Owner}, body: p.id, instance: p.scope().Kind == facts.ObjectScope}
	switch p.scope().Kind {
	case facts.FunctionScope:
		v.kind = functionValue
	case facts.NamespaceScope, facts.ExtensionScope:
		return r.selfOf(p)
	}
	return values{v}
}

func (r *Resolver) builtin(u *unit, name string) values {
	if m := r.inPrelude(query{name: name, space: facts.Types, from: u}); m.isFound() {
		return r.valuesOf(m).instances()
	}
	return values{{kind: libraryValue, def: def{u: u}, name: name, instance: true}}
}

func withArgs(vs values, args []values) values {
	return vs.each(func(v value) values {
		switch v = v.asLibrary(); v.kind {
		case typeValue, libraryValue:
			v.args = args
		case functionValue:
			v.env = v.env.bind(v.place(), args)
		}
		return values{v}
	})
}

// generic gives the type arguments of an alias to its own parameters, and any other's to the type.
func (r *Resolver) generic(u *unit, of facts.Ref, args []values) values {
	if u.Exprs[of].Op <= facts.OpMember {
		if b, found := withTypeParameters(r.meaning(u, of), len(args)); found && b.kind() == facts.Alias {
			return (*env)(nil).bind(b.body(), args).apply(r.valueOf(b.def))
		} else if found {
			return withArgs(r.valueOf(b.def), args)
		}
		for _, b := range slices.Concat(r.meaning(u, of).found, r.resolve(u, of).found) { // the prelude's are only in the first
			if b.kind() == facts.Alias && b.binding().Body != 0 {
				return (*env)(nil).bind(b.body(), args).apply(r.valueOf(b.def))
			}
		}
	}
	return withArgs(r.eval(u, of), args)
}

func (r *Resolver) valuesOf(m meaning) values {
	all := m.others
	if b, found := withTypeParameters(m, 0); found {
		m.found = []bound{b}
	}
	for i, b := range m.found {
		// The parts of one type have the same members.
		if i == 0 || !b.isType() || !b.has(facts.Reopened) || !r.same(b.def, m.found[0].def) {
			all = all.with(b.env.apply(r.valueOf(b.def))...)
		}
	}
	return all
}

// valueOf gives what a binding holds.
func (r *Resolver) valueOf(d def) values {
	binding := d.binding()
	switch binding.Kind {
	case facts.Function, facts.Constructor:
		return values{{kind: functionValue, def: d, body: binding.Body}}
	case facts.Type, facts.Interface, facts.Object:
		if d.has(facts.Prototype) && !d.isLocal() {
			parts := r.parts(d)
			d = parts[max(slices.IndexFunc(parts, func(part def) bool { return part.isType() && !part.has(facts.Prototype) }), 0)]
			binding = d.binding()
		}
		return values{{kind: typeValue, def: d, body: binding.Body, instance: binding.Kind == facts.Object}}
	case facts.TypeParameter:
		return values{{kind: parameterValue, def: d}}
	}
	return remember(&r.memos, &r.values, d, unknown, func() values {
		switch {
		case binding.Kind == facts.Property && binding.Body != 0 && len(parameters(d.body())) > 0:
			return nil // a setter
		case binding.Kind == facts.Property && binding.Body != 0 && binding.Type == 0:
			return r.result(d.body())
		case binding.Type != 0:
			return r.eval(d.u, binding.Type).instances()
		case binding.Kind == facts.Parameter:
			return r.untypedParameter(d)
		case binding.Kind != facts.Variable || binding.Value != 0 && !d.u.dialect.Dynamic:
			return r.eval(d.u, binding.Value)
		}
		held := r.assigned(d)
		if binding.Value != 0 || len(held) == 0 || d.u.dialect.Dynamic {
			held = r.eval(d.u, binding.Value).with(held...)
		}
		// What is only ever null here is set somewhere else.
		if len(held) == 0 {
			return unknown
		}
		return held
	})
}

// assigned gives the values that a variable's own file writes to it.
func (r *Resolver) assigned(d def) (held values) {
	name := d.binding().Name
	start, end := int32(0), d.u.Scopes[facts.FileScope].End
	if d.isLocal() {
		start, end = d.place().scope().Start, d.place().scope().End
	}
	for _, ref := range d.u.writesOf(name) {
		use := &d.u.Exprs[ref]
		if use.Start >= start && use.Start < end && (use.Op == facts.OpMember) == d.isMember() || use.Op == facts.OpName && d.u.dialect.ImplicitSelf {
			if slices.ContainsFunc(r.meaning(d.u, ref).found, func(b bound) bool { return b.def == d }) {
				held = held.with(r.eval(d.u, facts.Ref(use.Args))...)
			}
		}
	}
	return held
}

func (u *unit) writesOf(name facts.NameID) []facts.Ref {
	if u.writes == nil {
		u.writes = map[facts.NameID][]facts.Ref{}
		for i := range u.Exprs {
			if use := &u.Exprs[i]; use.Role == facts.Write {
				u.writes[use.Name] = append(u.writes[use.Name], facts.Ref(i))
			}
		}
	}
	return u.writes[name]
}

// element gives what a loop or an index takes from a value.
func (r *Resolver) element(v value, method string) values {
	if v.kind == tupleValue {
		return slices.Concat(v.args...).instances()
	}
	if v.kind == parameterValue {
		return r.boundOf(v).each(func(limit value) values {
			if limit.kind == parameterValue {
				return unknown
			}
			return r.element(limit, method)
		})
	}
	if held := r.underAnyKey(v); len(held) > 0 {
		return held
	}
	if yielded := r.yielded(v, method); len(yielded) > 0 {
		return yielded
	}
	if wrapped := r.unwrapped(v); wrapped != nil && wrapped[0].isOutside() && len(wrapped[0].args) > 0 {
		return wrapped.each(func(v value) values { return r.element(v, method) })
	}
	for _, owner := range append(values{v.asLibrary()}, v.environment().apply(r.lineage(v))...) {
		if !owner.isOutside() {
			continue
		}
		if owner.kind == typeValue && owner.body != 0 {
			for _, id := range owner.u.In(owner.u.named(method, 0), owner.body) {
				return owner.environment().apply(r.result(def{owner.u, id}.body()))
			}
		}
		switch {
		case owner.above:
		case len(owner.args) == 0 && v.kind == libraryValue && v.u.dialect.PlainResults && !words.Among(v.name, v.u.dialect.Unknowns):
			return values{{kind: libraryValue, def: def{u: v.u}, instance: true}}
		case len(owner.args) > 0 && method == eachMember:
			return owner.args[0].instances()
		case len(owner.args) > 0:
			return owner.args[len(owner.args)-1].instances()
		}
	}
	return unknown
}

// yielded gives what a loop takes from a function: the first or the last thing that it passes to its only parameter.
func (r *Resolver) yielded(v value, method string) values {
	if v = r.underlying(v); v.kind != functionValue || v.body == 0 || len(parameters(v.place())) != 1 {
		return nil
	}
	return v.env.apply(r.parameterType(v, 0)).each(func(yield value) values {
		if yield.kind != functionValue || yield.body == 0 {
			return unknown
		} else if method == eachMember {
			return yield.env.apply(r.parameterType(yield, 0))
		}
		return yield.env.apply(r.parameterType(yield, len(parameters(yield.place()))-1))
	})
}

// item gives what unpacking takes from a value at a position.
func (r *Resolver) item(v value, position int) values {
	switch {
	case position == facts.ExpectedReceiver:
		return r.expectedReceiver(v.place())
	case position == facts.ExpectedResult:
		expected := r.expectedOf(v.place())
		if len(expected) == 0 {
			return nil
		}
		return expected.each(func(function value) values { return function.env.apply(r.result(function.place())) })
	case v.kind == tupleValue && position < len(v.args) && v.instance:
		return v.args[position].instances()
	case v.kind == tupleValue && position < len(v.args):
		return v.args[position]
	case v.kind == tupleValue:
		return unknown
	case v.kind == typeValue && v.body != 0:
		// The fields of a tuple struct are named by their positions: _0, _1.
		for _, id := range v.u.In(v.u.named("_"+strconv.Itoa(position), 0), v.body) {
			return v.environment().apply(r.valueOf(def{v.u, id}))
		}
	}
	return r.element(v, eachMember)
}
