package binding

import (
	"slices"

	"pith/internal/base/syntax/facts"
)

// border is where a project's types and its libraries' meet, in a language
// whose types implement an interface by having its methods. The keys are containers'.
type border struct {
	// handedOut holds the types that may reach a library whose interfaces are unknown.
	handedOut map[string]bool
	// given holds what is put in the place of each interface.
	given map[string]values
	// converted holds the structs that a value of another type may be converted to.
	converted map[string]bool
}

// borderOf is nil for a project that is too large.
func (r *Resolver) borderOf(family string) *border {
	if b, known := r.borders[family]; known {
		return b
	}
	var b *border
	if units := r.everyUnit(family); units != nil {
		b = &border{map[string]bool{}, map[string]values{}, map[string]bool{}}
		for _, u := range units {
			r.readBorder(b, u)
		}
	}
	r.borders[family] = b
	return b
}

func (r *Resolver) readBorder(b *border, u *unit) {
	isForeign := func(v value) bool { return v.kind == libraryValue && u.dialect.IsForeign(v.path) }
	importsForeign := slices.ContainsFunc(u.Exprs, func(e facts.Expr) bool {
		return e.Op == facts.OpModule && isForeign(r.module(u, u.Name(e.Name), 0))
	})
	r.conversions(u, func(c conversion) {
		if u.Exprs[c.value].Op == facts.OpBuiltin {
			return
		}
		// A function of the prelude, such as append, may put the others in its first argument.
		if c.call != 0 && slices.ContainsFunc(r.eval(u, u.Exprs[c.call].Of), func(v value) bool { return v.kind == functionValue && v.u.isPrelude }) {
			first := u.Refs(u.Exprs[c.call].Args)[0]
			if c.wanted = r.eval(u, first); c.value != first && u.Exprs[c.call].Flags&facts.Spread == 0 {
				c.wanted = c.wanted.each(func(v value) values { return r.element(v, indexMember) })
			}
		}
		if c.wanted.holds(isForeign) || c.call != 0 && r.callsForeign(u, c.call, isForeign, importsForeign) {
			c.given.holds(func(v value) bool {
				if v.kind == typeValue {
					b.handedOut[r.containerOf(v, u).key] = true
				}
				return false
			})
		}
		r.addGiven(b, c.given, c.wanted)
		if c.call != 0 {
			for _, to := range r.eval(u, u.Exprs[c.call].Of) {
				if to.kind == typeValue && !to.instance {
					b.converted[r.containerOf(to, u).key] = true
				}
			}
		}
	})
}

func (r *Resolver) addGiven(b *border, given, wanted values) {
	for _, w := range wanted {
		for _, g := range given {
			for i := 0; w.kind == tupleValue && g.kind == tupleValue && i < min(len(g.args), len(w.args)); i++ {
				r.addGiven(b, g.args[i], w.args[i])
			}
			if w.kind != typeValue || w.body == 0 || !w.place().scope().Structural || g.kind == libraryValue && len(g.args) > 0 {
				continue
			}
			for _, part := range r.withBases(w) {
				if key := r.containerOf(part, part.u).key; !slices.ContainsFunc(b.given[key], g.equals) {
					b.given[key] = append(b.given[key], g)
				}
			}
		}
	}
}

// callsForeign follows a callee back to the package that it comes from. Where that is lost, the file's imports decide.
func (r *Resolver) callsForeign(u *unit, call facts.Ref, isForeign func(value) bool, importsForeign bool) bool {
	callee := u.Exprs[call].Of
	if !slices.ContainsFunc(r.eval(u, callee), func(v value) bool { return v.kind == libraryValue || v.kind == unknownValue }) {
		return false
	}
	for at := callee; at != 0 && u.Exprs[at].Op != facts.OpScope; at = u.Exprs[at].Of {
		if held := r.eval(u, at); held.holds(func(v value) bool { return v.kind == libraryValue && v.path != "" }) {
			return held.holds(isForeign)
		}
	}
	return importsForeign && u.Exprs[callee].Op != facts.OpName
}

// isHandedOut reports whether a value of a member's type, or of one that embeds it, may reach a library.
func (r *Resolver) isHandedOut(d def) bool {
	b := r.borderOf(d.u.family)
	return b == nil || slices.ContainsFunc(r.selfOf(d.place()), func(owner value) bool {
		return slices.ContainsFunc(append(r.subtypesOf(owner), owner), func(v value) bool { return b.handedOut[r.containerOf(v, d.u).key] })
	})
}

// outsideImplementer says how a library's type may implement the method of an interface, or is "".
func (r *Resolver) outsideImplementer(d def) (reason string, fixed bool) {
	if !d.u.dialect.Embeds || !d.isMember() || !d.place().scope().Structural || !r.isOpenToLibraries(d) {
		return "", false
	}
	given, isOpen := unknown, !slices.ContainsFunc(membersOf(r.selfOf(d.place())[0]), func(other def) bool { return !r.isOpenToLibraries(other) })
	if b := r.borderOf(d.u.family); b != nil {
		given = b.given[r.containerAt(d.place()).key]
	}
	for _, g := range given {
		switch {
		case g.kind == typeValue && !g.isOutside():
			isInterface := g.body != 0 && g.place().scope().Structural
			if !r.member(g, query{name: d.name(), from: g.u}).isFound() && slices.ContainsFunc(r.lineage(g), value.isOutside) {
				if reason = g.typeName() + " has it from a type that is not in the project"; !isInterface {
					return reason, true
				}
			}
		case isOpen && (g.isOutside() || g.kind == unknownValue):
			reason = "a type that is not in the project may implement its interface"
		}
	}
	return reason, false
}

// isOpenToLibraries reports whether a library could declare a method like this: it is exported, and names none of the project's types.
func (r *Resolver) isOpenToLibraries(d def) bool {
	if d.has(facts.Private) || d.binding().Body == 0 {
		return !d.has(facts.Private)
	}
	types := r.result(d.body())
	for _, parameter := range parameters(d.body()) {
		types = slices.Concat(types, r.valueOf(parameter))
	}
	return !types.holds(func(v value) bool { return v.kind == typeValue && v.id != 0 && !v.isOutside() })
}

// areTwins reports whether two fields lie in structs with the same fields, of which one may be taken for the other.
func (r *Resolver) areTwins(a, b def) bool {
	if !a.u.dialect.Embeds || !a.isMember() || !b.isMember() || a.isCallable() || b.isCallable() {
		return false
	}
	fieldsOf := func(d def) []def { return membersOf(value{def: d, body: d.binding().Scope}) }
	isTaken := func(d def) bool {
		border := r.borderOf(d.u.family)
		return border == nil || d.place().scope().Owner == 0 || border.converted[r.containerAt(d.place()).key]
	}
	return slices.EqualFunc(fieldsOf(a), fieldsOf(b), func(x, y def) bool {
		return x.name() == y.name() && slices.EqualFunc(r.valueOf(x), r.valueOf(y), value.equals)
	}) && (isTaken(a) || isTaken(b))
}
