package binding

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"pith/internal/base/syntax"
	"pith/internal/base/syntax/facts"
	"pith/internal/base/words"
)

// meaning is what a name may stand for: each of some bindings, and each of some other values.
type meaning struct {
	found []bound
	// others are modules, namespaces, what libraries hold, and what is unknown.
	others values
	// missing lists the types that were searched for the name in vain.
	missing values
	// unbound says that a bare name is declared nowhere in sight.
	unbound bool
}

// bound is a binding with the type arguments of what it was reached through.
type bound struct {
	def
	env *env
}

var unknownMeaning = meaning{others: unknown}

func meaningOf(defs []def) (m meaning) {
	for _, d := range defs {
		m.found = append(m.found, bound{def: d})
	}
	return m
}

func (m meaning) or(other meaning) meaning {
	if len(m.found)+len(m.others) == 0 {
		return other
	}
	m.found = slices.Clip(m.found)
	for _, b := range other.found {
		if !slices.ContainsFunc(m.found, func(known bound) bool { return known.def == b.def }) {
			m.found = append(m.found, b)
		}
	}
	m.others, m.missing, m.unbound = m.others.with(other.others...), m.missing.with(other.missing...), m.unbound || other.unbound
	return m
}

// isFound reports whether a name is known to exist where it was sought.
func (m meaning) isFound() bool {
	return len(m.found) > 0 || slices.ContainsFunc(m.others, func(v value) bool { return v.kind == moduleValue })
}

// query is a name to look up.
type query struct {
	name  string
	space facts.Space
	// from is the file that asks, and offset the place in it.
	from   *unit
	offset int32
	scope  facts.ScopeID
	// call is the call that the name is the callee of, if any.
	call facts.Ref
	// skip is an import that must not answer for its own path.
	skip facts.Ref
	// depth counts the bases that the lookup has gone through.
	depth int
	// unwraps counts the wrappers, which may hold each other in a circle.
	unwraps int
}

func (q query) fits(d def) bool {
	return q.space.Meets(d.binding().Space) && !d.isHiddenFrom(q.from) && (d.kind() != facts.Constructor || q.call != 0 && d.u.dialect.ClassBody && d.u.dialect.Dynamic)
}

// isPathOf reports whether the name is a part of an import's own path, for which that import must not answer.
func (q query) isPathOf(d def) bool {
	return d.u == q.from && d.has(facts.Forwards) && d.u.leadsTo(d.binding().Value, q.skip)
}

// meaning gives what the name at an expression stands for, before any import is followed.
func (r *Resolver) meaning(u *unit, ref facts.Ref) meaning {
	return remember(&r.memos, &r.meanings, site{u, ref}, unknownMeaning, func() (m meaning) {
		use := &u.Exprs[ref]
		q := query{name: u.Name(use.Name), space: use.Space, from: u, offset: use.Start, scope: use.Scope, skip: ref}
		if use.Role == facts.Call || use.Role == facts.Construct {
			q.call = facts.Ref(use.Args)
		}
		switch use.Op {
		case facts.OpDeclare:
			return meaningOf([]def{{u, facts.BindingID(use.Of)}})
		case facts.OpName:
			return r.orItsType(functionsFirst(q, func(q query) meaning { return r.withinSpace(r.lexical(q, use.Scope), q.space) }), q, use)
		case facts.OpMember:
			return functionsFirst(q, func(q query) meaning { return r.withinSpace(r.memberOfAny(r.eval(u, use.Of), q), q.space) })
		case facts.OpKey:
			for _, v := range r.eval(u, use.Of) {
				m = m.or(r.keyOf(v, q, use))
			}
		case facts.OpStray:
			return r.strayMeaning(q, use)
		}
		return m
	})
}

// strayMeaning takes a type's name among a macro's tokens for that type, unless the macro could make a member of it.
func (r *Resolver) strayMeaning(q query, use *facts.Expr) meaning {
	if !q.from.dialect.BareModules || strings.IndexFunc(q.name, unicode.IsUpper) != 0 {
		return meaning{}
	}
	q.space = facts.Types
	if m := r.lexical(q, use.Scope); len(m.found) > 0 && len(r.namesakes(q.from, q.name, r.FilesWith(q.name))) == 0 {
		return m
	}
	return meaning{}
}

// withinSpace drops the imports that lead to another namespace than a use's, as where
// a module and a function from it have one name. An import's own text does not say which it is.
func (r *Resolver) withinSpace(m meaning, space facts.Space) meaning {
	if len(m.found) < 2 || space == 0 {
		return m
	}
	within := slices.DeleteFunc(slices.Clone(m.found), func(b bound) bool {
		if b.kind() != facts.Import || b.binding().Space != 0 {
			return false
		}
		var res resolution
		r.followAll([]def{b.def}, &res)
		return !slices.ContainsFunc(res.found, func(to bound) bool { return to.binding().Space.Meets(space) }) &&
			!slices.ContainsFunc(res.others, func(v value) bool { return v.kind != moduleValue || space.Meets(facts.Types) })
	})
	if len(within) > 0 {
		m.found = within
	}
	return m
}

// lexical looks a bare name up from a scope outwards.
func (r *Resolver) lexical(q query, start facts.ScopeID) meaning {
	u, dialect := q.from, q.from.dialect
	named := u.named(q.name, q.space)
	var doubts meaning // what the scopes that were passed may hold, unseen
	inNamespace := false
	for id := start; id != 0; id = u.Scopes[id].Parent {
		p, scope := place{u, id}, &u.Scopes[id]
		seesAll := !holdsMembers(scope.Kind) || id == start && dialect.ClassBody
		own := visible(p, named, q, seesAll)
		isShared := scope.Kind == facts.NamespaceScope || id == facts.FileScope && dialect.Sharing != facts.ByImport && !u.isPrelude
		// Other files may add overloads to a shared scope.
		if len(own) > 0 && (!isShared || !dialect.Overloads || own[0].kind() != facts.Function) {
			m := meaningOf(own)
			if own[0].kind() == facts.Import && own[0].has(facts.Optional) {
				if opened := r.throughOpens(p, q, false); opened.isFound() {
					m = m.or(opened)
				}
			}
			return m
		}
		var m meaning
		switch {
		case isShared && (id != facts.FileScope || !inNamespace || !dialect.ClosedGlobal):
			m, inNamespace = r.shared(p, q), true
		case dialect.ImplicitSelf && (scope.Kind == facts.TypeScope || scope.Kind == facts.ExtensionScope):
			m = r.implicitMember(p, q)
		}
		if m.isFound() {
			return m
		}
		doubts = doubts.or(m)
		if m = r.throughOpens(p, q, false); m.isFound() {
			return m
		}
		doubts = doubts.or(m)
	}
	return r.ambient(q, doubts)
}

// visible gives a scope's own bindings of a name that can be seen at the query's place.
func visible(p place, named []facts.BindingID, q query, seesAll bool) (found []def) {
	for _, id := range p.u.inScope(named, p.id) {
		d := def{p.u, id}
		binding := d.binding()
		switch {
		case !q.fits(d), d.has(facts.Outward), binding.From > q.offset && binding.Scope == p.id:
		case !seesAll && binding.Kind != facts.TypeParameter && binding.Kind != facts.Import:
		case d.has(facts.Forwards) && p.u.leadsTo(binding.Value, q.skip):
		case binding.From != 0 && d.isLocal():
			found = []def{d} // a later one hides an earlier
		default:
			found = append(found, d)
		}
	}
	return found
}

// inScope gives those of some bindings that lie in a scope, or leak into it.
func (u *unit) inScope(named []facts.BindingID, scope facts.ScopeID) []facts.BindingID {
	if !u.leaks {
		return u.In(named, scope)
	}
	var inside []facts.BindingID
	for _, id := range named {
		at := u.Bindings[id].Scope
		for at != scope && u.Scopes[at].Leaks && u.Bindings[id].Kind != facts.TypeParameter {
			at = u.Scopes[at].Parent
		}
		if at == scope {
			inside = append(inside, id)
		}
	}
	return inside
}

// leadsTo reports whether a chain of members starts with an expression.
func (u *unit) leadsTo(chain, start facts.Ref) bool {
	for chain != start && (u.Exprs[chain].Op == facts.OpMember || u.Exprs[chain].Op == facts.OpGeneric) {
		chain = u.Exprs[chain].Of
	}
	return chain == start && start != 0
}

func (r *Resolver) implicitMember(p place, q query) (m meaning) {
	for _, self := range r.selfOf(p) {
		if self.kind == namespaceValue {
			return r.outwards(q, self.name, "")
		}
		found := r.member(self, q)
		// The code in a nested type that is defined out of line sees the types around it too.
		for outer := self; !found.isFound() && p.scope().Kind == facts.ExtensionScope && q.from.dialect.Includes && outer.kind == typeValue && outer.id != 0; {
			around := r.selfOf(outer.def.place())
			if len(around) == 0 || around[0].typeID() == outer.typeID() {
				break
			}
			if outer = around[0]; outer.kind == namespaceValue {
				if around := r.outwards(q, outer.name, ""); around.isFound() {
					return around
				}
				break
			}
			found = r.member(outer, q)
		}
		// What a type with no base outside the project lacks is no doubt, unless anything can add to it.
		if found.isFound() || self.kind != typeValue || q.from.dialect.Dynamic && q.space != facts.Constants || !found.others.isUnknown() {
			m = m.or(found)
		}
	}
	return m
}

// shared looks in a scope that other files add to.
func (r *Resolver) shared(p place, q query) meaning {
	scope := p.scope()
	if scope.Kind != facts.NamespaceScope || !p.u.dialect.NestedNamespaces {
		return meaningOf(r.seenFrom(r.declaredIn(r.containerAt(p), q.name), q))
	}
	return r.outwards(q, p.u.Name(scope.Name), p.u.Name(p.u.Scopes[scope.Parent].Name))
}

// outwards looks in a namespace and those around it, up to but not in another.
func (r *Resolver) outwards(q query, namespace, until string) meaning {
	for ; len(namespace) > len(until); namespace = namespace[:max(strings.LastIndexByte(namespace, '.'), 0)] {
		if found := r.seenFrom(r.declaredIn(namespaceOf(q.from, namespace), q.name), q); len(found) > 0 {
			return meaningOf(found)
		}
	}
	return meaning{}
}

// seenFrom keeps those of a shared scope's bindings that a file can see.
func (r *Resolver) seenFrom(candidates []def, q query) []def {
	dialect := q.from.dialect
	var own, seen, unseen []def
	for _, d := range candidates {
		isPrivate := d.kind() == facts.Import || d.has(facts.Private) && dialect.Sharing != facts.ByFolder
		switch {
		case !q.fits(d), q.isPathOf(d):
		case isPrivate && d.u == q.from:
			own = append(own, d)
		case !isPrivate, dialect.Includes && r.includes(q.from)[d.u.path]:
			seen = append(seen, d)
		case dialect.Includes && d.kind() != facts.Import && !r.Imports.IsIncluded(d.u.path) && (!r.Imports.IsIncluded(q.from.path) || !r.includes(d.u)[q.from.path]):
			// Nothing includes its file, so no other can see it.
		case dialect.Includes:
			unseen = append(unseen, d) // whoever includes this file may have included that one first
		}
	}
	switch {
	case len(own) > 0 && !dialect.Overloads:
		return own
	case len(own)+len(seen) > 1 && dialect.Includes:
		return r.likeliest(append(own, seen...), q)
	case len(own)+len(seen) > 0:
		return append(own, seen...)
	}
	return unseen
}

// likeliest narrows different things of one name to those that a file declares or
// includes, and then to those that take a call's arguments. Each keeps all its parts.
func (r *Resolver) likeliest(candidates []def, q query) []def {
	for _, isLikely := range []func(def) bool{
		func(d def) bool { return d.u == q.from || r.includes(q.from)[d.u.path] },
		func(d def) bool { return accepts(d, q.from, q.call) },
	} {
		if !slices.ContainsFunc(candidates, func(d def) bool { return !r.same(d, candidates[0]) }) {
			break
		}
		if likely := slices.DeleteFunc(slices.Clone(candidates), func(d def) bool { return !isLikely(d) }); len(likely) > 0 {
			candidates = slices.DeleteFunc(candidates, func(d def) bool {
				return !slices.ContainsFunc(likely, func(other def) bool { return r.same(d, other) })
			})
		}
	}
	return candidates
}

// includes gives the files that a file pastes in, at any depth.
func (r *Resolver) includes(u *unit) map[string]bool {
	return remember(&r.memos, &r.included, u, nil, func() map[string]bool {
		seen := map[string]bool{}
		for queue := []string{u.path}; len(queue) > 0 && !u.isPrelude; queue = queue[1:] {
			for _, statement := range r.Imports.Statements(queue[0]) {
				for _, file := range r.Imports.Module(queue[0], statement) {
					if !seen[file] {
						seen[file], queue = true, append(queue, file)
					}
				}
			}
		}
		return seen
	})
}

// throughOpens looks in what a scope's wildcards bring in, for the scope itself or for an importer.
func (r *Resolver) throughOpens(p place, q query, forImporter bool) meaning {
	var opens []site
	for _, open := range p.u.Opens {
		if open.Scope == p.id && (forImporter && (open.Reach == facts.Through || open.Reach == facts.Onward) || !forImporter && open.Reach != facts.Onward) {
			opens = append(opens, site{p.u, open.Of})
		}
	}
	if p.id == facts.FileScope && !forImporter && !p.u.isPrelude {
		opens = append(opens, r.openedEverywhere(p.u)...)
	}
	var found, doubts meaning
	for _, open := range opens {
		if open.u == q.from && open.u.leadsTo(open.ref, q.skip) {
			continue
		}
		for _, v := range r.evalOnce(open) {
			m := r.opensTo(v, q)
			if p.u.dialect.BareModules {
				m.found = slices.DeleteFunc(slices.Clone(m.found), func(b bound) bool { return b.has(facts.Sealed) && !isWithinModule(open.u.path, b.u.path) })
			}
			switch {
			case m.isFound():
				found = found.or(m)
			case v.kind == unknownValue || !m.others.isUnknown():
				doubts = doubts.or(m)
			}
		}
	}
	if found.isFound() {
		return found
	}
	return doubts
}

// isWithinModule reports whether a file is a module's own, or lies in the folder of its children.
func isWithinModule(file, module string) bool {
	children := strings.TrimSuffix(module, path.Ext(module))
	if words.Among(path.Base(children), "mod lib main") {
		children = path.Dir(module)
	}
	return file == module || children == "." || strings.HasPrefix(file, children+"/")
}

func (r *Resolver) opensTo(v value, q query) meaning {
	if v.kind == namespaceValue {
		return meaningOf(r.seenFrom(r.declaredIn(namespaceOf(v.u, v.name), q.name), q))
	}
	return r.member(v, q)
}

// openedEverywhere gives the wildcards in other files that count for a file.
func (r *Resolver) openedEverywhere(u *unit) []site {
	key, reach := u.family, facts.Everywhere
	if u.dialect.Includes {
		key, reach = u.path, facts.Through
	}
	if u.dialect.Everywhere == "" {
		return nil
	}
	return remember(&r.memos, &r.everywhere, key, nil, func() (opens []site) {
		paths := r.View.FilesWith(u.dialect.Everywhere)
		if u.dialect.Includes {
			paths = slices.DeleteFunc(paths, func(file string) bool { return !r.includes(u)[file] })
		}
		for _, other := range r.unitsOf(paths, u.family, nil) {
			for _, open := range other.Opens {
				if open.Reach == reach && (reach == facts.Everywhere || open.Scope == facts.FileScope) {
					opens = append(opens, site{other, open.Of})
				}
			}
		}
		return opens
	})
}

// ambient gives the meaning of a bare name that no scope binds.
func (r *Resolver) ambient(q query, doubts meaning) meaning {
	u, dialect := q.from, q.from.dialect
	if m := r.inPrelude(q); m.isFound() {
		return m
	}
	outside := value{kind: libraryValue, def: def{u: u}, name: q.name}
	if u.isPrelude || words.Among(q.name, dialect.Builtins) || words.Among(q.name, dialect.Unknowns) {
		return meaning{others: values{outside}}
	}
	if dialect.BareModules && r.Imports.Module(u.path, syntax.Import{Path: q.name}) != nil {
		return meaning{others: values{r.module(u, q.name, 0)}}
	}
	if dialect.Sharing == facts.ByFolder {
		if module, found := r.packageNamed(u, q.name); found {
			return meaning{others: values{module}}
		}
	}
	if dialect.Ambient {
		if globals := r.globals(q); len(globals) > 0 {
			return meaningOf(globals)
		}
	}
	if dialect.Sharing == facts.ByNamespace {
		outside.kind = namespaceValue
		if dialect.Includes && q.space == facts.Types {
			outside.name = r.includedNamespace(q)
		}
	} else if dialect.BareModules {
		outside.path = q.name
	}
	// A member of a library's generic base may be of one of the project's types.
	if at := slices.IndexFunc(doubts.others, func(v value) bool { return v.above && len(v.args) > 0 }); at >= 0 && dialect.Classes && q.space != facts.Types {
		outside.args = doubts.others[at].args
	}
	// What a library's base gives its subtypes is a member, and no type of that name.
	if len(doubts.missing) > 0 && dialect.ImplicitSelf && dialect.Sharing == facts.ByImport && strings.IndexFunc(q.name, unicode.IsUpper) != 0 {
		outside.above = true
	}
	if slices.ContainsFunc(doubts.others, func(v value) bool { return v.kind == unknownValue }) {
		return meaning{others: unknown, missing: doubts.missing}
	}
	return meaning{others: values{outside}, missing: doubts.missing, unbound: true}
}

// includedNamespace gives the full name of a namespace that a bare name may stand for, among those
// that a file opens or includes: the nearest around the use, or else any. Without one it gives the name.
func (r *Resolver) includedNamespace(q query) string {
	known := remember(&r.memos, &r.namespaces, nameInUnit{u: q.from, name: q.name}, nil, func() (known []string) {
		included := r.includes(q.from)
		paths := slices.DeleteFunc(slices.Clone(r.FilesWith(q.name)), func(file string) bool { return !included[file] })
		for _, u := range append(r.unitsDeclaring(paths, q.from.family, q.name, true), q.from) {
			for _, scope := range u.Scopes {
				if around, _, found := strings.Cut("."+u.Name(scope.Name)+".", "."+q.name+"."); found && !slices.Contains(known, around) {
					known = append(known, around)
				}
			}
		}
		slices.SortFunc(known, func(a, b string) int { return len(b) - len(a) })
		return known
	})
	if len(known) == 0 {
		return q.name
	}
	id := q.scope
	for id != 0 && q.from.Scopes[id].Kind != facts.NamespaceScope {
		id = q.from.Scopes[id].Parent
	}
	here := "." + q.from.Name(q.from.Scopes[id].Name) + "."
	nearest := slices.IndexFunc(known, func(around string) bool { return strings.HasPrefix(here, around+".") })
	return (known[max(nearest, 0)] + "." + q.name)[1:]
}

// inPrelude finds a name in any of the prelude's namespaces.
func (r *Resolver) inPrelude(q query) (m meaning) {
	prelude := r.prelude(q.from)
	if prelude == nil {
		return m
	}
	for _, id := range prelude.named(q.name, q.space) {
		if d := (def{prelude, id}); q.fits(d) && !d.isLocal() && (!d.isMember() || d.place().scope().Leaks) {
			m.found = append(m.found, bound{def: d})
		}
	}
	return m
}

func (r *Resolver) globals(q query) []def {
	all := remember(&r.memos, &r.contents, nameIn{q.from.family + "*", q.name}, nil, func() (found []def) {
		for _, u := range r.unitsDeclaring(r.FilesWith(q.name), q.from.family, q.name, true) {
			for _, id := range u.named(q.name, 0) {
				if d := (def{u, id}); d.has(facts.Global) {
					found = append(found, d)
				}
			}
		}
		return found
	})
	return slices.DeleteFunc(slices.Clone(all), func(d def) bool { return !q.fits(d) })
}
