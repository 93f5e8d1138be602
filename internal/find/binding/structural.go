package binding

import (
	"slices"

	"pith/internal/base/syntax/facts"
)

// The rules for a language in which a type is only the members that it has.

// isShape reports whether a value is an object literal or a type that is only a list of members, in such a language.
func (v value) isShape() bool {
	return v.kind == typeValue && v.body != 0 && v.u.dialect.Structural && (v.place().scope().Structural || v.place().scope().Kind == facts.ObjectScope)
}

// shapeMember is typeMember for a shape. Its bases may be the options of a union, so a name counts in each that has it.
func (r *Resolver) shapeMember(v value, q query) (m meaning) {
	if own := r.ownMembers(v, q); len(own) > 0 && !v.above {
		for i := range own {
			own[i].env = &env{self: &v, outer: own[i].env}
		}
		return meaning{found: own}
	}
	if wrapped := r.unwrapped(v); wrapped != nil {
		return r.memberOfEach(wrapped, q)
	}
	if q.depth++; q.depth > maxNesting {
		return unknownMeaning
	}
	var found meaning
	for _, base := range v.environment().apply(r.shapeBases(v)).instances() {
		if inBase := r.member(base, q); len(inBase.found) > 0 {
			found = found.or(meaning{found: inBase.found})
		} else {
			m = m.or(inBase)
		}
	}
	switch held := r.underAnyKey(v); {
	case found.isFound():
		return found
	case len(held) > 0:
		return meaning{others: held}
	case len(m.others) > 0:
		return m.or(meaning{missing: values{v}})
	case v.isOutside():
		inner := r.outside(q.from, q.name)
		inner.args = v.args
		return meaning{others: values{inner}, missing: values{v}}
	}
	return meaning{others: unknown, missing: values{v}}
}

// shapeBases gives the direct bases of a shape and of its other parts, with their type parameters left in.
func (r *Resolver) shapeBases(v value) values {
	return remember(&r.memos, &r.shapes, v.typeID(), unknown, func() (bases values) {
		for _, p := range r.scopesOf(v) {
			for _, ref := range p.u.Refs(p.scope().Bases) {
				bases = append(slices.Clip(bases), r.eval(p.u, ref)...)
			}
		}
		return bases
	})
}

// underAnyKey gives what a type holds under the keys that it does not name.
func (r *Resolver) underAnyKey(v value) (held values) {
	if v.kind == typeValue && v.body != 0 && v.u.dialect.Structural {
		for _, id := range v.u.In(v.u.named(facts.AnyKey, 0), v.body) {
			held = held.with(v.environment().apply(r.valueOf(def{v.u, id}))...)
		}
	}
	return held
}

// attributeOf looks a key up in the first parameter of a component.
func (r *Resolver) attributeOf(component value, q query) (m meaning) {
	for _, function := range r.callables(component) {
		m = m.or(r.memberOfAny(function.env.apply(r.parameterType(function, 0)), q))
	}
	switch {
	case len(m.found)+len(m.others) > 0:
		return m
	case component.kind == libraryValue && len(component.args) == 0:
		return meaning{others: values{r.outside(q.from, q.name)}, missing: values{component}}
	}
	return unknownMeaning
}

// memberOfAny is memberOfEach, but that code which names a member has ruled out the options that are known to lack it.
func (r *Resolver) memberOfAny(options values, q query) (m meaning) {
	var lacking meaning
	for _, v := range options {
		if found := r.member(v, q); q.from.dialect.Dynamic && len(found.found) == 0 && len(found.missing) > 0 && r.isWhollyKnown(v) {
			lacking = lacking.or(found)
		} else {
			m = m.or(found)
		}
	}
	if len(m.found) > 0 {
		return m
	}
	return m.or(lacking)
}

func (r *Resolver) isWhollyKnown(v value) bool {
	isKnown := func(v value) bool {
		return v.kind == typeValue || v.kind == functionValue || v.kind == libraryValue && v.name == "" && !v.above
	}
	return isKnown(v) && !slices.ContainsFunc(r.lineage(v), func(base value) bool { return !isKnown(base) })
}

// isPartOf reports whether each key of an object literal is a member of a type, so that it may be a part of one.
func (r *Resolver) isPartOf(literal value, whole value) bool {
	return !slices.ContainsFunc(literal.u.Members(literal.body), func(id facts.BindingID) bool {
		return len(r.member(whole, query{name: def{literal.u, id}.name(), from: whole.u}).found) == 0
	})
}

// inSpace drops what an import brought in beside the thing that a use can mean, as a type beside a value of its name.
func (res *resolution) inSpace(space facts.Space) (dropped bool) {
	isOther := func(b bound) bool { return !space.Meets(b.binding().Space) }
	if !slices.ContainsFunc(res.found, isOther) || !slices.ContainsFunc(res.found, func(b bound) bool { return !isOther(b) }) {
		return false
	}
	res.found = slices.DeleteFunc(res.found, isOther)
	return true
}
