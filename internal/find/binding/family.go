package binding

import (
	"slices"
	"strings"

	"pith/internal/base/syntax/facts"
)

// overrides says whether one member overrides or implements another.
func (r *Resolver) overrides(sub, super def) Certainty {
	if !r.mayOverride(sub, super) || r.same(sub, super) {
		return Other
	}
	verdict := Other
	for _, owner := range r.selfOf(sub.place()) {
		if scope := sub.place().scope(); scope.Kind == facts.ExtensionScope && scope.Bases != 0 && !sub.u.dialect.Overloads {
			owner = value{kind: typeValue, def: def{u: sub.u}, body: sub.binding().Scope} // it answers only to the traits that its block names
		}
		verdict = min(verdict, r.isSubtype(owner, super.place()))
	}
	return verdict
}

// mayOverride goes by the two members alone.
func (r *Resolver) mayOverride(sub, super def) bool {
	dialect := sub.u.dialect
	switch {
	case sub.u.family != super.u.family, !sub.isMember(), !super.isMember(), !sub.binding().Space.Meets(super.binding().Space):
		return false
	case sub.has(facts.Static) && sub.place().scope().Kind != facts.ObjectScope, super.has(facts.Static | facts.Sealed), sub.kind() == facts.Constructor, super.kind() == facts.Constructor:
		return false
	case super.place().scope().Kind == facts.ObjectScope:
		return false
	case dialect.Embeds:
		subShape, superShape := sub.binding().Shape, super.binding().Shape
		return sub.isCallable() && super.isCallable() && (subShape == superShape || sameArity(sub, super) && (subShape == 0 || superShape == 0 || r.differByAliases(sub, super)))
	}
	return !dialect.Overloads || !sub.isCallable() || !super.isCallable() || sameArity(sub, super)
}

// differByAliases reports whether two functions have the same types, of which some go by another name in one of them.
func (r *Resolver) differByAliases(a, b def) bool {
	typesOf := func(d def) (types []facts.Ref) {
		for _, parameter := range parameters(d.body()) {
			types = append(types, parameter.binding().Type)
		}
		return append(types, d.body().scope().Result)
	}
	namesAlias := func(d def) bool {
		return slices.ContainsFunc(d.u.between(int(d.site().End), int(d.body().scope().End)), func(ref facts.Ref) bool {
			return d.u.Exprs[ref].Scope == d.body().id && d.u.Exprs[ref].Role == facts.AsType &&
				slices.ContainsFunc(r.resolve(d.u, ref).found, func(b bound) bool { return b.kind() == facts.Alias })
		})
	}
	return slices.EqualFunc(typesOf(a), typesOf(b), func(x, y facts.Ref) bool {
		return slices.EqualFunc(r.eval(a.u, x), r.eval(b.u, y), value.equals)
	}) && (namesAlias(a) || namesAlias(b))
}

func sameArity(a, b def) bool {
	return a.binding().Body == 0 || b.binding().Body == 0 || len(parameters(a.body())) == len(parameters(b.body()))
}

// isSubtype says whether a type is one of the type whose members a scope holds.
func (r *Resolver) isSubtype(sub value, super place) Certainty {
	if !super.u.dialect.Embeds && r.inherits(sub, r.containerAt(super).key) {
		return Certain
	}
	if f := r.flowsOf(super.u); f != nil && sub.kind == typeValue {
		return f.judge(sub, super)
	}
	// One that is itself structural must match in full, or any two with an id would be kin.
	isStrict := sub.body != 0 && sub.place().scope().Structural && !sub.u.dialect.Embeds
	switch {
	case !super.scope().Structural || sub.kind != typeValue || !r.hasMembersOf(sub, super, isStrict):
		return Other
	case super.u.dialect.Embeds:
		return Certain
	}
	return Possible // a type that only happens to fit is seldom used as one
}

func (r *Resolver) inherits(sub value, key string) bool {
	return slices.ContainsFunc(r.lineage(sub), func(base value) bool { return base.kind == typeValue && r.containerOf(base, sub.u).key == key })
}

// hasMembersOf reports whether a type has all that a structural type asks for, and if isStrict, all that it allows.
func (r *Resolver) hasMembersOf(sub value, super place, isStrict bool) bool {
	key := fit{r.containerOf(sub, sub.u).key, r.containerAt(super).key, isStrict}
	return remember(&r.memos, &r.fits, key, false, func() bool {
		wanted := r.selfOf(super)
		if len(wanted) == 0 {
			return false
		}
		if sub.isShape() && sub.place().scope().Kind == facts.ObjectScope && r.isPartOf(sub, wanted[0]) {
			return true
		}
		for _, part := range append(wanted[:1:1], r.lineage(wanted[0])...) {
			if part.kind != typeValue || part.body == 0 {
				continue
			}
			for _, id := range part.u.Members(part.body) {
				if d := (def{part.u, id}); d.isMember() && d.kind() != facts.Constructor && (isStrict || !d.has(facts.Optional)) && !r.supplies(sub, d) {
					return false
				}
			}
		}
		return true
	})
}

func (r *Resolver) supplies(sub value, wanted def) bool {
	m := r.member(sub, query{name: wanted.name(), from: sub.u})
	if len(m.found) == 0 {
		// A base outside the project may have it.
		return slices.ContainsFunc(r.lineage(sub), func(base value) bool { return base.kind == libraryValue && base.path != "" }) && sub.u.dialect.Embeds
	}
	return !sub.u.dialect.Embeds || slices.ContainsFunc(m.found, func(b bound) bool { return r.mayOverride(b.def, wanted) })
}

// meets says whether some subtype of one member's owner has the other member too, so
// that one implements or hides the other there, though neither owner knows of the other.
func (r *Resolver) meets(own, other def) Certainty {
	isContract := func(d def) bool {
		scope := d.place().scope()
		return scope.Structural && d.u.dialect.Embeds || scope.Owner != 0 && def{d.u, scope.Owner}.kind() == facts.Interface && !scope.Structural
	}
	if !r.mayOverride(own, other) || own.place().scope().Kind == facts.ObjectScope || !own.u.dialect.Dynamic && !isContract(other) && (!isContract(own) || own.u.dialect.Embeds) {
		return Other
	}
	if scope := own.place().scope(); scope.Kind == facts.ExtensionScope && scope.Bases != 0 || own.u.dialect.Conforms && !own.u.dialect.Overloads && !own.u.dialect.Dynamic {
		return Other
	}
	for _, owner := range r.selfOf(own.place()) {
		for _, sub := range r.subtypesOf(owner) {
			if r.isSubtype(sub, other.place()) != Certain {
				continue
			}
			// Where bases only lend their members, one that the subtype hides plays no part.
			if !own.u.dialect.Embeds || slices.ContainsFunc(r.member(sub, query{name: own.name(), from: own.u}).found, func(b bound) bool { return r.same(b.def, own) }) {
				return Certain
			}
		}
	}
	return Other
}

// subtypesOf gives the types that name a type among their bases, at any remove.
func (r *Resolver) subtypesOf(v value) (all []value) {
	if v.kind != typeValue || v.id == 0 || v.u.isPrelude {
		return nil
	}
	seen := map[string]bool{r.key(v.def): true}
	for queue := []value{v}; len(queue) > 0 && r.ctx.Err() == nil; queue = queue[1:] {
		for _, sub := range r.directSubtypes(queue[0]) {
			if key := r.containerOf(sub, sub.u).key; !seen[key] {
				if seen[key], all = true, append(all, sub); sub.id != 0 {
					queue = append(queue, sub)
				}
			}
		}
	}
	return all
}

func (r *Resolver) directSubtypes(v value) []value {
	key := r.key(v.def)
	return remember(&r.memos, &r.subtypes, key, nil, func() (found []value) {
		for _, u := range r.unitsOf(r.reachOf(v.def, r.filesNaming(v.u.dialect, v.def.name())), v.u.family, nil) {
			for id := range u.Scopes {
				p := place{u, facts.ScopeID(id)}
				if kind := p.scope().Kind; kind != facts.TypeScope && kind != facts.ExtensionScope {
					continue
				}
				for _, base := range u.Refs(p.scope().Bases) {
					if u.dialect.Embeds && u.Name(u.Exprs[u.Head(base)].Name) != v.def.name() {
						continue
					}
					if slices.ContainsFunc(r.eval(u, base), func(base value) bool { return base.kind == typeValue && base.id != 0 && r.key(base.def) == key }) {
						found = append(found, slices.DeleteFunc(slices.Clone(r.selfOf(p)), func(sub value) bool { return sub.kind != typeValue })...)
					}
				}
			}
		}
		return found
	})
}

// namesakes gives the members that have a name, in all of a family's files.
func (r *Resolver) namesakes(from *unit, name string, paths []string) (found []def) {
	for _, u := range r.unitsDeclaring(paths, from.family, name, false) {
		for _, id := range u.named(name, 0) {
			if d := (def{u, id}); d.isMember() {
				found = append(found, d)
			}
		}
	}
	return found
}

func (r *Resolver) namesakesOf(d def) []def {
	return r.namesakes(d.u, d.name(), r.reachOf(d, r.filesNaming(d.u.dialect, d.name())))
}

// Relative is a definition that is tied to another by inheritance.
type Relative struct {
	Definition
	// Certain is false where one type only happens to have the members of the other.
	Certain bool
}

func (r *Resolver) relatives(candidates []def, judge func(def) Certainty) (found []Relative) {
	for _, candidate := range candidates {
		if verdict := judge(candidate); verdict <= Possible {
			if definition := r.definition(candidate); definition.File != nil {
				found = append(found, Relative{definition, verdict == Certain})
			}
		}
	}
	return found
}

// Overridden gives the project's members that a member overrides or implements.
func (r *Resolver) Overridden(d Definition) []Relative {
	if !d.IsBound() || !d.def.isMember() {
		return nil
	}
	return r.relatives(r.namesakesOf(d.def), func(other def) Certainty { return r.overrides(d.def, other) })
}

// Implementations gives what overrides or implements a member, or the subtypes of a type, by path.
func (r *Resolver) Implementations(d Definition) []Relative {
	switch {
	case !d.IsBound():
		return nil
	case d.def.isType():
		return r.subtypeRelatives(d.def)
	case !d.def.isMember():
		return nil
	}
	return r.relatives(r.namesakesOf(d.def), func(other def) Certainty { return r.implements(other, d.def) })
}

// implements is overrides, and also holds for a member that a subtype inherits to implement another.
func (r *Resolver) implements(sub, super def) Certainty {
	verdict := r.overrides(sub, super)
	if owner := super.place().scope().Owner; verdict == Other && owner != 0 && (def{super.u, owner}).kind() == facts.Interface && !r.same(sub, super) && r.overrides(super, sub) == Other {
		if sub.u.dialect.Embeds {
			return r.meets(sub, super)
		}
		return r.meets(super, sub)
	}
	return verdict
}

func (r *Resolver) subtypeRelatives(d def) []Relative {
	self, verdicts := r.valueOf(d)[0], map[def]Certainty{}
	var candidates []def
	add := func(sub value, verdict Certainty) {
		if _, known := verdicts[sub.def]; !known && sub.kind == typeValue && sub.id != 0 && !r.same(sub.def, d) {
			verdicts[sub.def], candidates = verdict, append(candidates, sub.def)
		}
	}
	isStructural := self.body != 0 && self.place().scope().Structural
	if !d.u.dialect.Embeds || isStructural {
		for _, sub := range r.subtypesOf(self) {
			add(sub, Certain)
		}
	}
	if rarest, found := r.rarestMember(self); found && isStructural {
		for _, member := range r.namesakesOf(rarest) {
			for _, owner := range r.selfOf(member.place()) {
				if r.mayOverride(member, rarest) && owner.kind == typeValue && (d.u.dialect.Embeds || owner.body == 0 || !owner.place().scope().Structural) {
					add(owner, r.isSubtype(owner, self.place()))
				}
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b def) int { return strings.Compare(a.u.path, b.u.path) })
	return r.relatives(candidates, func(sub def) Certainty { return verdicts[sub] })
}

// rarestMember gives the member of a type, or of a base, whose name the fewest files hold.
func (r *Resolver) rarestMember(v value) (rarest def, found bool) {
	for _, part := range append(values{v}, r.lineage(v)...) {
		if part.kind != typeValue || part.body == 0 || part.u.isPrelude {
			continue
		}
		for _, id := range part.u.Members(part.body) {
			if d := (def{part.u, id}); d.isMember() && !d.has(facts.Optional) && (!found || len(r.FilesWith(d.name())) < len(r.FilesWith(rarest.name()))) {
				rarest, found = d, true
			}
		}
	}
	return rarest, found
}

// Family gives all that must keep one name with a definition: its parts, what it
// overrides or implements, what overrides those, and so on. The definition comes first.
// Those that are not Certain lead to no others.
func (r *Resolver) Family(d Definition) []Relative {
	if !d.IsBound() {
		return []Relative{{d, true}}
	}
	family, candidates := []def{d.def}, r.parts(d.def)
	if d.def.isMember() {
		candidates = r.namesakesOf(d.def)
	}
	verdicts := map[def]Certainty{d.def: Certain}
	for i := 0; i < len(family) && r.ctx.Err() == nil; i++ {
		for _, other := range candidates {
			known, isKnown := verdicts[other]
			if isKnown && known == Certain {
				continue
			}
			verdict := Certain
			if !r.same(family[i], other) {
				verdict = r.kinship(family[i], other)
			}
			if verdict == Certain {
				family = append(family, other)
			}
			if !isKnown || verdict < known {
				verdicts[other] = verdict
			}
		}
	}
	others := slices.DeleteFunc(slices.Clone(candidates), func(other def) bool { return other == d.def })
	return append([]Relative{{d, true}}, r.relatives(others, func(other def) Certainty { return verdicts[other] })...)
}

// kinship says whether either of two members overrides the other.
func (r *Resolver) kinship(own, other def) Certainty {
	verdict := r.overrides(own, other)
	if verdict != Certain {
		verdict = min(verdict, r.overrides(other, own))
	}
	if verdict != Certain {
		verdict = min(verdict, r.meets(own, other))
	}
	if verdict != Certain && own.u.dialect.Embeds {
		verdict = min(verdict, r.meets(other, own))
	}
	if verdict == Other && r.forRename && (r.areTwins(own, other) || r.isMixedIn(own, other) || r.isMixedIn(other, own)) {
		return Possible
	}
	return verdict
}

// isGivenToOthers reports whether any mention of a trait may implement it for a type that is not the project's.
func (r *Resolver) isGivenToOthers(trait value) bool {
	name := trait.def.name()
	return slices.ContainsFunc(r.unitsOf(r.FilesWith(name), trait.u.family, nil), func(u *unit) bool {
		id := u.Find(name)
		if u.Partial || slices.ContainsFunc(u.Exprs, func(use facts.Expr) bool { return use.Op == facts.OpStray && use.Name == id }) {
			return true
		}
		return slices.ContainsFunc(u.Scopes, func(scope facts.Scope) bool {
			return scope.Kind == facts.ExtensionScope && slices.ContainsFunc(u.Refs(scope.Bases), func(base facts.Ref) bool { return u.Exprs[u.Head(base)].Name == id }) &&
				slices.ContainsFunc(r.eval(u, scope.Extends), func(v value) bool { return v.kind != typeValue || v.isOutside() })
		})
	})
}

// isMixedIn reports whether a method lies in a module that running code adds to some class, where it may override another.
func (r *Resolver) isMixedIn(method, other def) bool {
	module := def{method.u, method.place().scope().Owner}
	if method.u.dialect.ClassSpace == 0 || !method.isCallable() || !other.isCallable() || !other.isMember() || module.id == 0 || module.kind() != facts.Interface {
		return false
	}
	return slices.ContainsFunc(r.unitsOf(r.FilesWith(module.name()), module.u.family, nil), func(u *unit) bool {
		id := u.Find(module.name())
		for ref, use := range u.Exprs {
			if use.Name == id && use.Role == facts.Inherit && u.Scopes[use.Scope].Kind != facts.TypeScope &&
				slices.ContainsFunc(r.resolve(u, facts.Ref(ref)).found, func(b bound) bool { return r.same(b.def, module) }) {
				return true
			}
		}
		return false
	})
}
