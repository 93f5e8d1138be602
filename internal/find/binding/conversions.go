package binding

import (
	"slices"

	"pith/internal/base/syntax/facts"
	"pith/internal/find/imports"
)

// Where a type need not say what it implements, only the places at which its values
// are put show which other types rely on its members' names. Finding those takes the
// facts of every file, so only a rename asks.

// maxConverted is the most files that are read for that.
const maxConverted = 3000

// conversion is a place at which a value is put where some type is wanted.
type conversion struct {
	given, wanted values
	// call is set for an argument.
	call facts.Ref
	at   site
}

// everyUnit gives the facts of all the files of a family, or nil if there are too many.
func (r *Resolver) everyUnit(family string) []*unit {
	paths := slices.DeleteFunc(slices.Clone(r.View.Index.Paths()), func(file string) bool { return imports.Family(r.View.Language(file)) != family })
	if len(paths) > maxConverted {
		return nil
	}
	return r.unitsOf(paths, family, nil)
}

func (r *Resolver) conversions(u *unit, visit func(conversion)) {
	for i := 0; i < len(u.Exprs) && r.ctx.Err() == nil; i++ {
		switch expr, ref := &u.Exprs[i], facts.Ref(i); {
		case expr.Op == facts.OpConvert:
			visit(conversion{given: r.eval(u, facts.Ref(expr.Args)), wanted: r.eval(u, expr.Of), at: site{u, expr.Of}})
		case expr.Role == facts.Write && expr.Op != facts.OpKey:
			visit(conversion{given: r.eval(u, facts.Ref(expr.Args)), wanted: r.eval(u, ref), at: site{u, ref}})
		case expr.Op == facts.OpCall:
			for position, arg := range u.Refs(expr.Args) {
				visit(conversion{r.eval(u, arg), r.expectedArgument(u, ref, position), ref, site{u, ref}})
			}
		}
	}
}

// holds reports whether some values, or their type arguments at any depth, pass a test.
func (vs values) holds(test func(value) bool) bool {
	return slices.ContainsFunc(vs, func(v value) bool {
		return test(v) || slices.ContainsFunc(v.args, func(arg values) bool { return arg.holds(test) })
	})
}

// isHandedOut reports whether a value of a member's type, or of one that embeds it, may reach
// a library whose interfaces are unknown.
func (r *Resolver) isHandedOut(d def) bool {
	handed := remember(&r.memos, &r.handedOut, d.u.family, nil, func() map[string]bool {
		units := r.everyUnit(d.u.family)
		if units == nil {
			return nil
		}
		handed := map[string]bool{}
		for _, u := range units {
			isForeign := func(v value) bool { return v.kind == libraryValue && u.dialect.IsForeign(v.path) }
			importsForeign := slices.ContainsFunc(u.Exprs, func(e facts.Expr) bool {
				return e.Op == facts.OpModule && isForeign(r.module(u, u.Name(e.Name), 0))
			})
			r.conversions(u, func(c conversion) {
				if c.wanted.holds(isForeign) || c.call != 0 && r.callsForeign(u, c.call, isForeign, importsForeign) {
					c.given.holds(func(v value) bool {
						if v.kind == typeValue {
							handed[r.containerOf(v, u).key] = true
						}
						return false
					})
				}
			})
		}
		return handed
	})
	return handed == nil || slices.ContainsFunc(r.selfOf(d.place()), func(owner value) bool {
		return slices.ContainsFunc(append(r.subtypesOf(owner), owner), func(v value) bool { return handed[r.containerOf(v, d.u).key] })
	})
}

// callsForeign follows a callee back to the package that it comes from. Where that is lost, the file's imports decide.
func (r *Resolver) callsForeign(u *unit, call facts.Ref, isForeign func(value) bool, importsForeign bool) bool {
	callee := u.Exprs[call].Of
	if !slices.ContainsFunc(r.eval(u, callee), func(v value) bool { return v.kind == libraryValue || v.kind == unknownValue }) {
		// A function of the prelude, such as append, may put the others in its first argument.
		return slices.ContainsFunc(r.eval(u, callee), func(v value) bool { return v.kind == functionValue && v.u.isPrelude }) &&
			r.eval(u, u.Refs(u.Exprs[call].Args)[0]).holds(isForeign)
	}
	for at := callee; at != 0 && u.Exprs[at].Op != facts.OpScope; at = u.Exprs[at].Of {
		if held := r.eval(u, at); held.holds(func(v value) bool { return v.kind == libraryValue && v.path != "" }) {
			return held.holds(isForeign)
		}
	}
	return importsForeign && u.Exprs[callee].Op != facts.OpName
}

// flows says which of a project's types meet, in a language whose types are only their members. The keys are containers'.
type flows struct {
	*Resolver
	// meets holds a type, and one in whose place it is put.
	meets map[[2]string]bool
	// open holds the types in whose place something unknown is put, and loose those that are put in an unknown place.
	open, loose map[string]bool
	seen        map[[2]typeID]bool
}

// flowsOf is nil unless the resolver serves a rename, in a project that is small enough.
func (r *Resolver) flowsOf(u *unit) *flows {
	if !r.forRename || !u.dialect.Structural {
		return nil
	}
	if f, known := r.flows[u.family]; known {
		return f
	}
	r.flows[u.family] = nil
	units := r.everyUnit(u.family)
	if units == nil {
		return nil
	}
	f := &flows{r, map[[2]string]bool{}, map[string]bool{}, map[string]bool{}, map[[2]typeID]bool{}}
	for _, u := range units {
		f.read(u)
	}
	r.flows[u.family] = f
	return f
}

func (f *flows) read(u *unit) {
	f.conversions(u, func(c conversion) {
		// A method of a library's generic type may want one of its type arguments.
		if c.call != 0 && slices.ContainsFunc(f.eval(u, u.Exprs[c.call].Of), func(v value) bool { return v.kind == libraryValue && len(v.args) > 0 }) {
			c.wanted = unknown
		}
		f.put(c.given, c.wanted)
	})
	for id := range u.Scopes {
		p := place{u, facts.ScopeID(id)}
		bases, own := u.Refs(p.scope().Bases), f.selfOf(p)
		if p.scope().Kind == facts.FunctionScope {
			own = f.scopeValue(p)
		}
		for i, base := range bases {
			f.put(own, f.eval(u, base))
			// What is spread into a literal comes before what its place expects.
			for _, spread := range bases[:i] {
				if p.scope().Kind == facts.ObjectScope {
					f.put(f.eval(u, spread), f.eval(u, base))
				}
			}
		}
	}
	for _, expr := range u.Exprs {
		if expr.Op == facts.OpGeneric {
			f.readArguments(u, expr)
		}
	}
}

// readArguments puts type arguments in the places of their bounds. A library may put anything in the place of one.
func (f *flows) readArguments(u *unit, generic facts.Expr) {
	for _, of := range f.eval(u, generic.Of) {
		for i, arg := range u.Refs(generic.Args) {
			if of.kind == libraryValue || of.kind == unknownValue {
				f.put(unknown, f.eval(u, arg))
			} else if of.body != 0 && i < len(typeParameters(of.place())) {
				f.put(f.eval(u, arg), values{{kind: parameterValue, def: typeParameters(of.place())[i]}})
			}
		}
	}
}

// put records that some values are put where others are wanted. Of a union, it takes the options that fit.
func (f *flows) put(given, wanted values) {
	for _, g := range given {
		options := wanted
		for _, fits := range []func(value) bool{
			func(w value) bool { return w.kind == g.kind && w.typeID() == g.typeID() },
			func(w value) bool {
				return w.isShape() && g.kind == typeValue && f.hasMembersOf(g, w.place(), false)
			},
		} {
			if len(options) > 1 && slices.ContainsFunc(options, fits) {
				options = slices.DeleteFunc(slices.Clone(options), func(w value) bool { return !fits(w) })
			}
		}
		for _, w := range options {
			f.putOne(g, w)
		}
	}
}

func (f *flows) putOne(g, w value) {
	switch {
	case w.kind == parameterValue:
		if w.binding().Type != 0 && f.isNew(g, w) {
			f.put(values{g}, f.boundOf(w))
		}
	case g.kind == parameterValue:
		if f.isNew(g, w) {
			f.put(f.boundOf(g), values{w})
		}
	case g.kind == unknownValue || g.kind == libraryValue && (g.above || g.path != ""):
		f.mark(w, f.open, f.loose)
	case w.kind == unknownValue:
		f.mark(g, f.loose, f.open)
	case g.kind == functionValue && w.kind == libraryValue:
		for _, parameter := range parameters(g.place()) {
			f.put(unknown, f.valueOf(parameter))
		}
	case g.kind == functionValue:
		for _, function := range f.callables(w) {
			f.putFunction(g, function)
		}
	default:
		for i := range min(len(g.args), len(w.args)) {
			f.put(g.args[i], w.args[i])
		}
		if g.kind == typeValue && w.kind == typeValue && !g.u.isPrelude && !w.u.isPrelude && g.typeID() != w.typeID() && f.isNew(g, w) {
			f.putType(g, w)
		}
	}
}

func (f *flows) isNew(g, w value) bool {
	pair := [2]typeID{g.typeID(), w.typeID()}
	was := f.seen[pair]
	f.seen[pair] = true
	return !was
}

func (f *flows) putFunction(g, w value) {
	if g.body == 0 || g.typeID() == w.typeID() || !f.isNew(g, w) {
		return
	}
	for position, parameter := range parameters(g.place()) {
		if parameter.binding().Type != 0 {
			f.put(w.env.apply(f.parameterType(w, position)), g.env.apply(f.valueOf(parameter)))
		}
	}
	f.put(g.env.apply(f.result(g.place())), w.env.apply(f.result(w.place())))
}

func (f *flows) putType(g, w value) {
	g.instance, w.instance = true, true
	for _, wanted := range f.withBases(w) {
		for _, given := range f.withBases(g) {
			f.meets[[2]string{f.containerOf(given, given.u).key, f.containerOf(wanted, wanted.u).key}] = true
		}
		for _, d := range membersOf(wanted) {
			q := query{name: d.name(), from: g.u}
			if own := f.member(g, q); len(own.found) > 0 {
				f.put(f.valuesOf(meaning{found: own.found}), f.valuesOf(f.member(w, q)))
			}
		}
	}
}

// mark adds a type to one set, with all that it holds. What its functions take goes to the opposite set.
func (f *flows) mark(v value, set, opposite map[string]bool) {
	for _, arg := range slices.Concat(v.args...) {
		f.mark(arg, set, opposite)
	}
	if v.body == 0 || v.u.isPrelude && v.kind == typeValue || set[f.containerOf(v, v.u).key] {
		return
	}
	set[f.containerOf(v, v.u).key] = true
	var held values
	if v.kind == functionValue {
		held = f.result(v.place())
		for _, parameter := range parameters(v.place()) {
			for _, taken := range f.valueOf(parameter) {
				f.mark(taken, opposite, set)
			}
		}
	} else if held = f.lineage(v); v.isShape() {
		for _, d := range membersOf(v) {
			held = slices.Concat(held, f.valueOf(d))
		}
	}
	for _, inner := range held {
		f.mark(inner, set, opposite)
	}
}

// withBases gives a type and those of its bases that are the project's.
func (r *Resolver) withBases(v value) values {
	return slices.DeleteFunc(append(values{v}, r.lineage(v)...), func(v value) bool { return v.kind != typeValue || v.body == 0 || v.u.isPrelude })
}

func membersOf(v value) (members []def) {
	for _, id := range v.u.Members(v.body) {
		if d := (def{v.u, id}); d.isMember() && d.kind() != facts.Constructor {
			members = append(members, d)
		}
	}
	return members
}

// judge says whether a type's members must keep the names of another's.
func (f *flows) judge(sub value, super place) Certainty {
	from, to := f.containerOf(sub, sub.u).key, f.containerAt(super).key
	switch {
	case f.meets[[2]string{from, to}]:
		return Certain
	case super.scope().Structural && (f.open[to] || f.loose[from]) && f.hasMembersOf(sub, super, sub.body != 0 && sub.place().scope().Structural):
		return Possible
	}
	return Other
}
