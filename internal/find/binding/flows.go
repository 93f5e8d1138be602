package binding

import (
	"slices"

	"pith/internal/base/syntax/facts"
	"pith/internal/base/words"
)

// flows says which of a project's types meet, in a language whose types are only their members. The keys are containers'.
type flows struct {
	*Resolver
	// meets holds a type, and one in whose place it is put.
	meets map[[2]string]bool
	// open holds the types in whose place something unknown is put, and loose those that are put in an unknown place.
	open, loose map[string]bool
	// outside says why a library may rely on the names of all a type's members, and spread holds the types that are spread into one's attributes.
	outside map[string]string
	spread  map[string]bool
	// modules says of a binding that a module stands in for a type by having it.
	modules map[def]bool
	seen    map[[2]typeID]bool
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
	f := &flows{
		Resolver: r, meets: map[[2]string]bool{}, open: map[string]bool{}, loose: map[string]bool{},
		outside: map[string]string{}, spread: map[string]bool{}, modules: map[def]bool{}, seen: map[[2]typeID]bool{},
	}
	for _, u := range units {
		f.read(u)
	}
	r.flows[u.family] = f
	return f
}

func (f *flows) read(u *unit) {
	f.conversions(u, func(c conversion) {
		f.readBorder(u, c)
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

// readBorder notes a type that is given to a library, or filled by one.
func (f *flows) readBorder(u *unit, c conversion) {
	note := func(types values, reason string) {
		for _, v := range types {
			for _, part := range f.withBases(v) {
				if v.instance {
					f.outside[f.containerOf(part, part.u).key] = reason
				}
			}
		}
	}
	isLibrary := func(v value) bool { return v.kind == libraryValue && len(v.args) == 0 && v.name != "" }
	if name := f.sourceOf(u, c.value); name != "" {
		note(c.wanted.instances(), "a value from "+name+", which is not in the project, is taken for its type")
	} else if at := slices.IndexFunc(c.given, isLibrary); at >= 0 && len(c.given) == 1 && !c.given[at].above {
		note(c.wanted.instances(), c.given[at].name+", which is not in the project, is taken for its type")
	}
	if len(c.wanted) == 0 || slices.ContainsFunc(c.wanted, func(v value) bool { return !isLibrary(v) }) {
		return
	}
	switch name := c.wanted[0].name; {
	case c.call == 0:
		for _, v := range c.given {
			for _, part := range f.withBases(v) {
				f.spread[f.containerOf(part, part.u).key] = true
			}
		}
	case !f.isBlind(u, u.Exprs[c.call].Of):
		note(slices.DeleteFunc(slices.Clone(c.given), func(v value) bool { return !v.isShape() }), "its object is handed to "+name+", which is not in the project and may use it")
	}
}

// sourceOf names the library's function whose result an expression is, if that was given nothing of the project's to give back.
func (f *flows) sourceOf(u *unit, ref facts.Ref) string {
	for u.Exprs[ref].Op == facts.OpUnwrap {
		ref = u.Exprs[ref].Of
	}
	call := u.Exprs[ref]
	if call.Op != facts.OpCall || f.isBlind(u, call.Of) || slices.ContainsFunc(u.Refs(call.Args), func(arg facts.Ref) bool {
		return f.eval(u, arg).holds(func(v value) bool { return !v.isOutside() && v.kind != unknownValue })
	}) {
		return ""
	}
	if callee := f.eval(u, call.Of); len(callee) == 1 && callee[0].kind == libraryValue && len(callee[0].args) == 0 || u.Name(u.Exprs[call.Of].Name) == "json" {
		return u.Name(u.Exprs[u.Head(call.Of)].Name)
	}
	return ""
}

// isBlind reports whether a callee keeps or passes on what it is given, and minds none of its names.
func (f *flows) isBlind(u *unit, callee facts.Ref) bool {
	for at := callee; at != 0 && u.Exprs[at].Op != facts.OpScope; at = u.Exprs[at].Of {
		if words.Among(u.Name(u.Exprs[at].Name), u.dialect.BlindCallees) {
			return true
		}
	}
	return false
}

// structuralTie says why the name of a definition may have to stay, or is "".
func (r *Resolver) structuralTie(definition Definition) string {
	d := definition.def
	if !d.u.dialect.Structural || !d.isMember() && (d.isLocal() || !r.isPassedAround(d.u)) {
		return ""
	}
	f := r.flowsOf(d.u)
	if f == nil {
		return ""
	}
	switch key := f.containerAt(d.place()).key; {
	case f.modules[d]:
		return "a module is taken for a type with a member of this name"
	case !d.isMember() || d.has(facts.Static|facts.Sealed) && d.place().scope().Kind != facts.ObjectScope:
		return ""
	case f.outside[key] == "" && f.spread[key]:
		// What the project never reads is there for the library.
		search, err := f.Uses([]Definition{definition})
		if err != nil || !slices.ContainsFunc(search.Uses, func(use Use) bool {
			return use.Certainty == Certain && use.Role != facts.Write && use.Role != facts.Declared
		}) {
			return "its object is handed to a library, and nothing else reads it"
		}
		return ""
	default:
		return f.outside[key]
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
	case g.kind == unknownValue || g.kind == libraryValue && (g.above || g.path != "") || g.isShape() && g.u.isPrelude && g.id == 0:
		f.mark(w, f.open, f.loose)
	case w.kind == unknownValue:
		f.mark(g, f.loose, f.open)
	case g.kind == moduleValue:
		for _, part := range f.withBases(w) {
			for _, d := range membersOf(part) {
				for _, b := range f.followed(f.member(g, query{name: d.name(), from: g.u})).found {
					f.modules[d], f.modules[b.def] = true, true
				}
			}
		}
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
				// It may lie in a type argument, as the parts of T & U do.
				for _, b := range own.found {
					f.meets[[2]string{f.containerAt(b.place()).key, f.containerAt(d.place()).key}] = true
				}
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
	case super.scope().Structural && (f.open[to] || f.loose[from]) && f.hasMembersOf(sub, super, sub.body == 0 || sub.place().scope().Kind != facts.ObjectScope):
		return Possible
	}
	return Other
}
