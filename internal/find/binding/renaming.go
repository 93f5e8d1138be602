package binding

import (
	"slices"
	"strings"

	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/syntax/facts"
)

// The questions here are those that only a rename asks.

// ForRename gives a resolver that spares no work: it reads the examples in comments,
// which a compiler checks too, and follows where each type's values are put.
func (r *Resolver) ForRename() *Resolver {
	thorough := r.WithTexts(nil)
	thorough.forRename = true
	return thorough
}

func (r *Resolver) readsExamples(language string) bool {
	dialect := syntax.Dialect(language)
	return r.forRename && dialect != nil && dialect.WithExamples != nil
}

// Declared gives the definitions whose names start in a stretch of a file.
func (r *Resolver) Declared(path string, start, length int) (found []Definition) {
	file := r.File(path)
	if file == nil || !r.HasFacts(file) {
		return nil
	}
	u := r.unitOf(file)
	for _, ref := range u.between(start, start+length) {
		if site := &u.Exprs[ref]; site.Op == facts.OpDeclare && site.IsName() {
			found = append(found, r.definitions([]def{{u, facts.BindingID(site.Of)}})...)
		}
	}
	return found
}

// Rival gives another binding that has a use's name, where the use declares or imports that name.
func (r *Resolver) Rival(use Use) (rival Definition, found bool) {
	if use.u == nil || use.Certainty != Certain {
		return rival, false
	}
	u, site := use.u, &use.u.Exprs[use.ref]
	meant := r.resolve(u, use.ref).found
	for _, id := range u.Named(site.Name) {
		own := def{u, id}
		if own.site().Start != site.Start || own.kind() != facts.Import && own.isMember() {
			continue
		}
		others := r.declaredIn(r.containerAt(own.place()), own.name())
		for _, other := range u.In(u.Named(site.Name), own.binding().Scope) {
			others = append(others, def{u, other})
		}
		for _, other := range others {
			isHidden := other.u != u && (other.kind() == facts.Import || own.kind() == facts.Import) && u.dialect.Sharing != facts.ByFolder
			if isHidden || other.has(facts.Outward) != own.has(facts.Outward) || !own.binding().Space.Meets(other.binding().Space) {
				continue
			}
			if own.kind() != facts.Import && other.kind() != facts.Import {
				continue // those are parts of one thing, or they never meet
			}
			if !slices.ContainsFunc(r.resolve(other.u, other.binding().Site).found, func(b bound) bool {
				return slices.ContainsFunc(meant, func(own bound) bool { return r.same(b.def, own.def) })
			}) {
				rival = r.definition(other)
				return rival, rival.File != nil
			}
		}
	}
	return rival, false
}

// RunsStrings reports whether any code in a definition's language runs a string.
func (r *Resolver) RunsStrings(d Definition) bool {
	return d.IsBound() && slices.ContainsFunc(strings.Fields(d.def.u.dialect.Evaluators), func(name string) bool {
		return slices.ContainsFunc(r.unitsOf(r.FilesWith(name), d.def.u.family, nil), func(u *unit) bool {
			id := u.Find(name)
			return id != 0 && slices.ContainsFunc(u.Exprs, func(use facts.Expr) bool { return use.Name == id && use.Role == facts.Call })
		})
	})
}

// StandIns gives the members in tests that bear a member's name and that nothing is seen to use.
// Where no type is enforced, they may be passed in the place of its own.
func (r *Resolver) StandIns(d Definition) (found []Definition) {
	if !d.IsBound() || !d.def.isMember() || !d.def.u.dialect.Dynamic || d.def.u.dialect.Structural {
		return nil
	}
	for _, other := range r.definitions(slices.DeleteFunc(r.namesakesOf(d.def), func(other def) bool { return !source.IsTest(other.u.path) })) {
		if !r.same(other.def, d.def) && other.def.binding().Space.Meets(d.def.binding().Space) && !r.isNamedElsewhere(other) {
			found = append(found, other)
		}
	}
	return found
}

// OutsideUseBySubtype says why a member may have to keep its name for a subtype that does
// not declare it, and so leaves it to meet a member of one of its other bases. Else it is "".
func (r *Resolver) OutsideUseBySubtype(definition Definition) string {
	d := definition.def
	if !definition.IsBound() || !d.isMember() || d.has(facts.Static|facts.Sealed) || d.binding().Space == facts.Constants || d.u.dialect.Embeds || d.u.dialect.Conforms && !d.u.dialect.Overloads {
		return ""
	}
	for _, owner := range r.selfOf(d.place()) {
		for _, sub := range r.subtypesOf(owner) {
			if len(r.ownMembers(sub, query{name: d.name(), from: sub.u})) > 0 || sub.isShape() && !slices.ContainsFunc(r.lineage(sub), value.isOutside) {
				continue
			}
			base := r.preludeBaseOf(sub, d)
			if foreign := r.foreignBasesOf(values{sub}, d); base == "" && len(foreign) > 0 {
				base = foreign[0]
			}
			if base != "" {
				return "a subtype also extends " + base + ", which is not in the project and may have or use it"
			}
		}
	}
	return ""
}
