package binding

import (
	"path"
	"slices"
	"strings"

	"pith/internal/base/syntax/facts"
	"pith/internal/base/words"
)

// How one name is judged against the targets of a search.

func (m *matcher) judge(u *unit, ref facts.Ref, s sought, isAlias bool) Use {
	expr, res := &u.Exprs[ref], m.resolve(u, ref)
	use := Use{Path: u.path, Start: int(expr.Start), End: int(expr.End), Role: expr.Role, Alias: isAlias, Derived: isAlias && s.isDerived, site: site{u, ref}}
	best, worst := verdict{Certainty: Other}, Certain
	weigh := func(v verdict) {
		if worst = max(worst, v.Certainty); v.Certainty < best.Certainty || v.Certainty == best.Certainty && !v.related {
			best = v
		}
	}
	for _, b := range res.found {
		v := m.verdictOn(b.def)
		switch role := roleOf(expr, b.def); {
		case role == facts.Construct && m.constructs(b.def):
			v, use.Role = verdict{Certainty: Certain}, role
		case v.Certainty <= Possible:
			use.Role = role
		}
		// That two types only happen to fit says little of the uses of the one that is not the contract.
		if v.related && v.Certainty == Possible && expr.Op != facts.OpDeclare && !b.place().scope().Structural {
			v.Certainty = Unlikely
		}
		if v.Certainty == Other && expr.Op != facts.OpDeclare {
			v.Certainty = m.despite(u, expr, b.def)
		}
		weigh(v)
	}
	for _, other := range res.others {
		if !isAlias || s.isDerived || s.in == nil && expr.Op != facts.OpName {
			weigh(verdict{Certainty: m.guess(u, expr, other, res, s.isDerived && !u.dialect.Structural)})
		} else {
			weigh(verdict{Certainty: Other})
		}
	}
	if best.Certainty == Certain && worst != Certain {
		best.Certainty = Possible
	}
	passes := func(d def) bool {
		return slices.ContainsFunc(m.targets, func(target def) bool { return m.same(d, target) })
	}
	if slices.ContainsFunc(res.through, passes) && len(m.meaning(u, ref).others) == 0 {
		best = verdict{Certainty: Certain}
	}
	if expr.Op == facts.OpDeclare && len(res.through) > 0 && !passes(res.through[0]) {
		use.Role = roleOfLent(res.through[0])
	}
	if expr.Flags&facts.Unsure != 0 {
		best.Certainty = max(best.Certainty, Possible)
	}
	if use.Certainty, use.Related = best.Certainty, best.related; len(res.found) == 0 && use.Role == facts.Read && m.targets[0].isCallable() {
		use.Role = facts.Passed
	}
	return use
}

// roleOfLent is the role of a declaration that only leads to another.
func roleOfLent(d def) facts.Role {
	switch {
	case d.has(facts.Outward):
		return facts.Exported
	case d.kind() == facts.Import:
		return facts.Imported
	case d.isCallable():
		return facts.Declared
	}
	return facts.Write
}

// verdictOn says whether a use of a binding is a use of a target.
func (m *matcher) verdictOn(d def) verdict {
	v, known := m.verdicts[d]
	if known {
		return v
	}
	v.Certainty = Other
	isOwner := func(target def) bool {
		return m.isNamedForOwner(d) && slices.ContainsFunc(m.selfOf(d.place()), func(owner value) bool { return owner.id != 0 && m.same(owner.def, target) })
	}
	if slices.ContainsFunc(m.targets, func(target def) bool { return m.same(d, target) || isOwner(target) }) {
		v.Certainty = Certain
	}
	for i := 0; i < len(m.targets) && v.Certainty != Certain; i++ {
		if strings.EqualFold(m.targets[i].name(), d.name()) {
			v = verdict{min(v.Certainty, m.kinship(m.targets[i], d)), true}
		}
	}
	v.related = v.related && v.Certainty != Other
	m.verdicts[d] = v
	return v
}

// despite judges a use that resolves to something else.
func (m *matcher) despite(u *unit, use *facts.Expr, meant def) Certainty {
	for _, target := range m.targets {
		switch {
		case target.has(facts.Injected) && meant.kind() == facts.Parameter && meant.name() == target.name():
			return Possible
		case use.Op == facts.OpMember && target.isMember() && meant.isMember() && u.dialect.Dynamic:
			return Unlikely
		}
	}
	return Other
}

// guess judges a name that is not known to be one of the project's bindings.
func (m *matcher) guess(u *unit, use *facts.Expr, meant value, res resolution, isDerived bool) Certainty {
	verdict := Other
	for _, target := range m.targets {
		switch {
		case meant.kind == moduleValue:
		case m.forRename && (u.Partial || target.u.Partial) && u.dialect.Classes && len(res.found) == 0:
			return Possible // what failed to parse may have put either in the wrong scope
		case !m.couldStand(target, u, use, isDerived):
			// Where an import is a value, one of unknown type may be the target's module.
			if meant.kind == unknownValue && use.Op == facts.OpMember && u.dialect.Structural && !target.isMember() && m.isExported(target) {
				verdict = min(verdict, Unlikely)
			}
		case meant.kind == unknownValue && use.Op == facts.OpMember && !m.mayBeMemberOfUnknown(target, u, use):
			verdict = min(verdict, Unlikely)
		case meant.kind == unknownValue, res.unbound && (u.dialect.Ambient || u.dialect.Sharing == facts.ByNamespace || target.u == u):
			return Possible
		case target.has(facts.Global) && meant.kind == libraryValue && meant.path == "" && u.dialect.Structural:
			return Possible // it may hide a builtin, and is a member of the global object
		case u.dialect.Includes && mayBeHidden(target, meant, res.missing, m.selfOf(target.place())):
			return Possible
		case target.isMember():
			verdict = min(verdict, m.asMemberOf(target, res.missing, u))
		case meant.path != "" && resembles(meant.path, target):
			return Possible // the import names its file or folder, and may only have failed to resolve
		case meant.kind == namespaceValue && use.Op == facts.OpMember && strings.HasSuffix(m.key(target), "."+meant.name):
			return Possible // the path may start from a namespace that is opened unseen
		case u.dialect.Sharing != facts.ByFolder && !target.has(facts.Private) && (meant.path != "" || res.unbound):
			verdict = min(verdict, Unlikely)
		}
	}
	return verdict
}

// asMemberOf judges a member that was sought in vain in types that are or extend a library's.
func (m *matcher) asMemberOf(target def, searched values, u *unit) Certainty {
	for _, owner := range m.selfOf(target.place()) {
		// An extension of a library's type, or of any type, may reach types that it does not name.
		if owner.kind != typeValue || owner.u.isPrelude {
			return Possible
		}
		for _, v := range searched {
			// A class that may have other parts may be a library's, opened again.
			if owner.id != 0 && owner.has(facts.Reopened) && u.dialect.Dynamic && v.isOutside() && v.typeName() == owner.typeName() {
				return Possible
			}
			if !u.dialect.Embeds && (u.dialect.Dynamic || u.dialect.Conforms) && v.kind == typeValue && !v.u.isPrelude &&
				(m.inherits(owner, m.containerOf(v, u).key) || slices.ContainsFunc(m.subtypesOf(owner), func(sub value) bool { return m.inherits(sub, m.containerOf(v, u).key) })) {
				return Possible
			}
		}
		// A trait of the project's may be implemented for a library's type.
		if u.dialect.Conforms && owner.id != 0 && owner.def.kind() == facts.Interface && m.isGivenToOthers(owner) {
			return Possible
		}
	}
	if u.dialect.Dynamic || u.dialect.Embeds && target.isCallable() {
		return Unlikely
	}
	return Other
}

// mayBeHidden reports whether a name that seems to be a library's may be a target's, since a macro
// can open a namespace unseen: it lies in an unknown namespace, or in a type named as the target's is.
func mayBeHidden(target def, meant value, searched, owners values) bool {
	if root, _, _ := strings.Cut(meant.name, "."); meant.kind == namespaceValue {
		return !words.Among(root, target.u.dialect.Builtins)
	}
	return slices.ContainsFunc(searched, func(v value) bool {
		return v.kind == libraryValue && slices.ContainsFunc(owners, func(owner value) bool { return owner.typeName() == v.name })
	})
}

func resembles(imported string, target def) bool {
	segments := strings.FieldsFunc(strings.TrimSuffix(imported, target.name()), func(r rune) bool { return strings.ContainsRune(`./:\@`, r) })
	if len(segments) > 0 && target.u.dialect.BareModules && words.Among(segments[0], target.u.dialect.Builtins) {
		return false
	}
	stem, _, _ := strings.Cut(path.Base(target.u.path), ".")
	folder := path.Base(strings.TrimSuffix(path.Dir(target.u.path), "/src"))
	return slices.Contains(segments, folder) || slices.Contains(segments, stem) && target.u.dialect.Sharing != facts.ByFolder
}

// couldStand reports whether a name of a target's kind could stand where a use does, whatever the types.
func (m *matcher) couldStand(target def, u *unit, use *facts.Expr, isDerived bool) bool {
	dialect := u.dialect
	isByFolder := dialect.Sharing == facts.ByFolder
	switch {
	case use.Op == facts.OpDeclare:
		return !target.isLocal() && !target.isMember()
	case !use.Space.Meets(target.binding().Space) && !isDerived, target.isHiddenFrom(u):
		return false
	case isByFolder && target.has(facts.Private) && path.Dir(u.path) != path.Dir(target.u.path):
		return false
	case use.Op == facts.OpKey && dialect.Structural:
		return target.isMember()
	case use.Op == facts.OpKey:
		return target.kind() == facts.Parameter || target.isMember() && !target.isCallable()
	case target.isLocal():
		scope := target.place().scope()
		return use.Op == facts.OpStray && u == target.u && scope.Start <= use.Start && use.Start < scope.End
	case use.Op == facts.OpStray:
		return true
	case use.Op == facts.OpName && target.isMember():
		return dialect.ImplicitSelf || len(u.Opens) > 0 && dialect.BareModules || isDerived || u.dialect.Ambient && u == target.u
	case use.Op == facts.OpName && dialect.Structural:
		return !target.has(facts.Private) || u == target.u || m.isExported(target)
	case use.Op == facts.OpName:
		return !isByFolder || path.Dir(u.path) == path.Dir(target.u.path) || len(u.Opens) > 0
	case !target.isMember():
		return !isByFolder && (!target.has(facts.Private) || dialect.Includes || m.isExported(target)) && (dialect.Dynamic || dialect.Ambient || m.mayBePath(u, use.Of))
	case target.has(facts.Sealed) && dialect.Sharing == facts.ByImport && !dialect.Extensions && u != target.u:
		return false
	case dialect.Embeds && use.Role == facts.Write && target.isCallable():
		return false
	case use.Role == facts.Call && dialect.CallMember != "" && target.binding().Type != 0 && target.kind() == facts.Variable && m.isPlainData(target):
		return false
	}
	isCall := use.Role == facts.Call && !dialect.Dynamic && !isDerived && !dialect.Embeds
	return !isCall || slices.ContainsFunc(m.parts(target), func(part def) bool { return accepts(part, u, facts.Ref(use.Args)) })
}

// isPlainData reports whether a variable holds only values of the prelude's types that cannot be called.
func (m *matcher) isPlainData(d def) bool {
	held := m.valueOf(d)
	return len(held) > 0 && !slices.ContainsFunc(held, func(v value) bool { return v.kind != typeValue || !v.u.isPrelude || len(m.callables(v)) > 0 })
}

// isExported reports whether a module offers its own name for a binding that it keeps private, as "export { x }" does.
func (m *matcher) isExported(d def) bool {
	return slices.ContainsFunc(d.u.named(d.name(), 0), func(id facts.BindingID) bool {
		return def{d.u, id}.has(facts.Forwards) && def{d.u, id}.kind() != facts.Import
	})
}

// mayBePath reports whether an expression could name a module or a namespace.
func (m *matcher) mayBePath(u *unit, ref facts.Ref) bool {
	switch u.Exprs[ref].Op {
	case facts.OpModule, facts.OpNamespace, facts.OpScope:
		return true
	case facts.OpMember, facts.OpName:
		return !slices.ContainsFunc(m.resolve(u, ref).found, func(b bound) bool { return b.kind() <= facts.Property }) &&
			(u.Exprs[ref].Op == facts.OpName || m.mayBePath(u, u.Exprs[ref].Of))
	}
	return false
}
