package binding

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"pith/internal/base/syntax"
	"pith/internal/base/syntax/facts"
	"pith/internal/base/words"
)

// OutsideUse says why the language or a library may use a definition where its
// name does not stand, or is "". fixed says that it certainly does, so that the name cannot change.
func (r *Resolver) OutsideUse(definition Definition) (reason string, fixed bool) {
	if !definition.IsBound() {
		return "", false
	}
	d := definition.def
	dialect, scope := d.u.dialect, d.place().scope()
	if d.has(facts.Implicit) || d.kind() == facts.Constructor && !r.isNamedForOwner(d) {
		return "the language or a library calls this without naming it", true
	}
	foreign := r.foreignBases(d)
	isOverride := d.has(facts.Overrides) || scope.Kind == facts.ExtensionScope && scope.Bases != 0 && !dialect.Overloads
	if isOverride && !slices.ContainsFunc(r.Overridden(definition), func(other Relative) bool { return other.Certain }) {
		if len(foreign) > 0 {
			return "it overrides a member of " + strings.Join(foreign, " or ") + ", which is not in the project", true
		}
		return "it overrides a member that is not in the project", true
	}
	if base := cmp.Or(r.preludeBaseWith(d), r.contractWith(d)); base != "" {
		return "it implements a member of " + base + ", which is not in the project", true
	}
	if r.forRename {
		if reason, fixed := r.outsideImplementer(d); reason != "" {
			return reason, fixed
		}
		if reason := r.structuralTie(definition); reason != "" {
			return reason, false
		}
	}
	if d.isMember() && (d.isCallable() || !dialect.Embeds) && words.Among(d.name(), dialect.Conventional) {
		return "the language or its standard library may call a method of this name", false
	}
	if r.mayReopenLibrary(d) {
		return "it may only add to a library's class or module of that name", false
	}
	if r.isLoadedByName(d) {
		return "a framework may load its file by path, and look for this name", false
	}
	for _, mark := range d.u.Refs(d.binding().Marks) {
		if name := d.u.Name(d.u.Exprs[d.u.Head(mark)].Name); name != "" && !r.isInert(d.u, d.u.Head(mark)) {
			return "it is marked " + name + ", so a library may use it", false
		}
	}
	switch {
	case !d.isMember() || d.has(facts.Sealed) || d.binding().Space == facts.Constants:
	case dialect.Embeds && d.isCallable() && !d.has(facts.Private) && r.Imports.RequiresLibraries(d.u.path) && (!r.forRename || r.isHandedOut(d) || !r.isNamedElsewhere(definition)):
		return "a library may call this through an interface of its own", false
	case scope.Kind == facts.ObjectScope && len(foreign) > 0 && (!r.forRename || !r.isOnlyInferred(d.place())):
		return "its object is handed to " + foreign[0] + ", which is not in the project and may use it", false
	case len(foreign) > 0 && !dialect.Embeds && !dialect.MarksOverrides && scope.Kind != facts.ObjectScope && (!d.has(facts.Static) || dialect.Structural):
		return "its type extends " + foreign[0] + ", which is not in the project and may use it", false
	}
	return "", false
}

// foreignBases names the bases of a member's owner that lie outside the project or are unknown, and are not inert.
func (r *Resolver) foreignBases(d def) (names []string) {
	if !d.isMember() {
		return nil
	}
	owners := r.selfOf(d.place())
	if scope := d.place().scope(); scope.Kind == facts.ExtensionScope && scope.Bases != 0 && !d.u.dialect.Overloads {
		owners = values{{kind: typeValue, def: def{u: d.u}, body: d.binding().Scope}}
	}
	return r.foreignBasesOf(owners, d)
}

func (r *Resolver) foreignBasesOf(owners values, d def) (names []string) {
	for _, owner := range owners {
		for _, base := range r.lineage(owner) {
			name := base.typeName()
			ignores := d.u.dialect.Ignores
			isInert := words.Among(name, d.u.dialect.InertBases) || !d.has(facts.Overrides) && ignores != nil && ignores(name, d.name()) ||
				!d.has(facts.Overrides) && (strings.HasSuffix(name, "Error") || strings.HasSuffix(name, "Exception")) && owner.id != 0
			switch {
			case base.kind == unknownValue || base.isOutside() && name == "":
				names = append(names, "something")
			case base.isOutside() && !isInert:
				names = append(names, name)
			}
		}
	}
	return names
}

// isNamedForOwner reports whether a constructor bears the name of its type.
func (r *Resolver) isNamedForOwner(d def) bool {
	return d.kind() == facts.Constructor && slices.ContainsFunc(r.selfOf(d.place()), func(owner value) bool { return owner.typeName() == d.name() })
}

// isNamedElsewhere reports whether any code uses a definition. What nothing uses may be there for a library.
func (r *Resolver) isNamedElsewhere(d Definition) bool {
	search, err := r.Uses([]Definition{d})
	return err == nil && slices.ContainsFunc(search.Uses, func(use Use) bool { return use.Certainty == Certain && (use.Role != facts.Declared || use.Related) })
}

// contractWith names the standard library's interface that a member's type implements with it, or is "".
func (r *Resolver) contractWith(d def) string {
	if d.u.dialect.Contracts == "" || !d.isMember() || !d.isCallable() {
		return ""
	}
	contracts := r.builtIn(d.u.language, d.u.dialect.Contracts)
	if contracts == nil {
		return ""
	}
	for _, id := range contracts.named(d.name(), 0) {
		wanted := def{contracts, id}
		for _, owner := range r.selfOf(d.place()) {
			if r.mayOverride(d, wanted) && r.isSubtype(owner, wanted.place()) == Certain {
				return strings.ReplaceAll(def{contracts, wanted.place().scope().Owner}.name(), "_", ".")
			}
		}
	}
	return ""
}

// mayReopenLibrary reports whether a type is a builtin, lies in a library's, or bears the name of a library that its file requires.
func (r *Resolver) mayReopenLibrary(d def) bool {
	if !d.has(facts.Reopened) || !d.u.dialect.Dynamic {
		return false
	}
	if scope := d.place().scope(); scope.Kind == facts.ExtensionScope {
		return !slices.ContainsFunc(r.eval(d.u, scope.Extends), func(v value) bool { return v.kind == typeValue })
	}
	return d.binding().Scope == facts.FileScope && (words.Among(d.name(), d.u.dialect.Builtins) ||
		slices.ContainsFunc(r.Imports.Statements(d.u.path), func(statement syntax.Import) bool {
			library, _, _ := strings.Cut(statement.Path, "/")
			return strings.EqualFold(strings.ReplaceAll(library, "_", ""), d.name()) && len(r.Imports.Module(d.u.path, statement)) == 0
		}))
}

func (r *Resolver) isLoadedByName(d def) bool {
	if d.binding().Scope != facts.FileScope || d.has(facts.Private) {
		return false
	}
	return slices.ContainsFunc(strings.Fields(d.u.dialect.Loaded), func(pattern string) bool {
		matches, _ := path.Match(pattern, d.name()) // the patterns are pith's own
		return matches
	}) && len(r.Imports.Importers(d.u.path)) == 0
}

// IsUnimportedDefault reports whether a definition is the default export of a file that nothing imports.
func (r *Resolver) IsUnimportedDefault(definition Definition) bool {
	d := definition.def
	return definition.IsBound() && slices.ContainsFunc(d.u.In(d.u.named(defaultExport, 0), facts.FileScope), func(id facts.BindingID) bool {
		return slices.ContainsFunc(r.resolve(d.u, d.u.Bindings[id].Site).found, func(b bound) bool { return b.def == d })
	}) && d.u.dialect.Structural && len(r.Imports.Importers(d.u.path)) == 0
}

// isInert reports whether a mark hands a definition to no one, or for a rename, to no one who minds its name.
func (r *Resolver) isInert(u *unit, mark facts.Ref) bool {
	name := u.Name(u.Exprs[mark].Name)
	if words.Among(name, u.dialect.InertMarks) || r.forRename && words.Among(name, u.dialect.TestMarks) {
		return true
	}
	found := r.resolve(u, mark).found
	if !r.forRename || !u.dialect.Classes || len(found) != 1 || found[0].kind() != facts.Interface {
		return false
	}
	// An annotation of the project's own is inert if its marks are, and no code looks for it.
	own := found[0].def
	search, err := r.Uses([]Definition{{def: own}})
	return err == nil && !slices.ContainsFunc(own.u.Refs(own.binding().Marks), func(ref facts.Ref) bool {
		return !words.Among(own.u.Name(own.u.Exprs[own.u.Head(ref)].Name), u.dialect.InertMarks)
	}) && !slices.ContainsFunc(search.Uses, func(use Use) bool {
		return use.Certainty <= Possible && use.Role != facts.Declared && use.Role != facts.Imported &&
			!slices.ContainsFunc(use.u.Bindings, func(b facts.Binding) bool { return slices.Contains(use.u.Refs(b.Marks), use.ref) })
	})
}

// isOnlyInferred reports whether all that a literal's place expects, beyond the project's types, is a type parameter.
func (r *Resolver) isOnlyInferred(literal place) bool {
	return literal.u.dialect.Structural && !slices.ContainsFunc(r.shapeBases(r.selfOf(literal)[0]), func(base value) bool {
		return base.kind != parameterValue && (base.kind != typeValue || base.isOutside() || slices.ContainsFunc(r.lineage(base), func(v value) bool { return v.kind != typeValue || v.isOutside() }))
	})
}
