package binding

import (
	"path"
	"slices"
	"strings"

	"pith/internal/base/syntax"
	"pith/internal/base/syntax/facts"
	"pith/internal/find/imports"
)

const defaultExport = "default"

func (v value) statement() syntax.Import {
	return syntax.Import{Path: v.path, Relative: v.flags&facts.Relative != 0, System: v.flags&facts.System != 0}
}

// module gives what an import's path leads to.
func (r *Resolver) module(from *unit, path string, flags facts.UseFlags) value {
	v := value{kind: moduleValue, def: def{u: from}, path: path, flags: flags}
	if len(r.filesOf(v)) > 0 {
		return v
	}
	first, _, _ := strings.Cut(path, "::")
	isOwn := path == "" || strings.IndexByte(".~#$/", path[0]) >= 0 || strings.HasPrefix(path, "@/") || first == "crate" || first == "super" || first == "self"
	// A folder may be a module with no file of its own.
	if isOwn || flags&facts.Relative != 0 {
		return v
	}
	v.kind, v.name = libraryValue, path[strings.LastIndexAny(path, "./:")+1:]
	return v
}

func (r *Resolver) filesOf(module value) []string {
	if module.u.isPrelude {
		return nil
	}
	return r.Imports.Module(module.u.path, module.statement())
}

// submodule gives the module of a name inside another, where paths can name one.
func (r *Resolver) submodule(module value, name string) value {
	if imports.Separator(module.u.language) == "" {
		module.kind, module.name = libraryValue, name
		return module
	}
	return r.module(module.u, imports.Inside(module.u.language, module.statement(), name).Path, module.flags)
}

func (r *Resolver) moduleMember(module value, q query) (m meaning) {
	files := r.filesOf(module)
	if module.u.dialect.Sharing == facts.ByFolder {
		if home := r.packageHome(files, q); home != nil {
			m = meaningOf(r.seenFrom(r.declaredIn(r.containerAt(place{home, facts.FileScope}), q.name), q))
		}
	} else {
		for _, file := range files {
			if u := r.unit(file); u != nil {
				m = m.or(r.exported(u, q))
			}
		}
	}
	if m.isFound() {
		return m
	}
	if inner := r.submodule(module, q.name); inner.kind == moduleValue && len(r.filesOf(inner)) > 0 {
		return meaning{others: values{inner}}
	}
	if q.name == defaultExport && len(files) > 0 {
		return meaning{others: values{module}}
	}
	if len(m.others) == 0 {
		return unknownMeaning
	}
	return m
}

// packageHome gives a file of a package that may declare a name. A generator may lie
// in the same folder, as a program that a build tag keeps out. Tests in that folder
// also see what the package's own tests declare.
func (r *Resolver) packageHome(files []string, q query) *unit {
	if len(files) == 0 {
		return nil
	}
	family := imports.Family(r.View.Language(files[0]))
	holders, folder := r.filesAmong(q.name, files), path.Dir(files[0])
	isBeside := path.Dir(q.from.path) == folder
	if isBeside {
		holders = r.filesIn(q.name, folder)
	}
	for _, u := range r.unitsDeclaring(holders, family, q.name, true) {
		if name := u.Name(u.Package); name != "main" && (!isBeside || name != q.from.Name(q.from.Package)) {
			return u
		}
	}
	return nil
}

// packageNamed gives the imported package of a name that is not what its path suggests.
func (r *Resolver) packageNamed(u *unit, name string) (value, bool) {
	for _, id := range u.Members(facts.FileScope) {
		if d := (def{u, id}); d.kind() == facts.Import && !d.site().IsName() {
			module := r.module(u, u.Name(u.Exprs[d.binding().Value].Name), 0)
			if files := r.filesOf(module); len(files) > 0 {
				if outline, err := r.View.Outline(r.ctx, files[0]); err == nil && outline.Package == name {
					return module, true
				}
			}
		}
	}
	return value{}, false
}

// exported gives what a module offers under a name.
func (r *Resolver) exported(u *unit, q query) meaning {
	// An import in the module itself may name one inside it, and must not find itself.
	if own := exportedBy(u, q); len(own) > 0 {
		return meaningOf(own)
	}
	return remember(&r.memos, &r.exports, nameInUnit{u, q.name, q.space}, unknownMeaning, func() meaning {
		m := r.throughOpens(place{u, facts.FileScope}, q, true)
		whole := u.In(u.Named(u.Find(facts.Whole)), facts.FileScope)
		for i := 0; i < len(whole) && !m.isFound(); i++ {
			if q.name == defaultExport {
				return meaningOf([]def{{u, whole[i]}})
			}
			for _, v := range r.valueOf(def{u, whole[i]}) {
				m = m.or(r.member(v, q))
			}
		}
		return m
	})
}

func exportedBy(u *unit, q query) (found []def) {
	for _, id := range u.inScope(u.named(q.name, q.space), facts.FileScope) {
		d := def{u, id}
		if q.fits(d) && !d.has(facts.Private) && !q.isPathOf(d) {
			found = append(found, d)
		}
	}
	return found
}

// wholes gives the bindings of the values that a module is replaced by.
func (r *Resolver) wholes(module value) (found []def) {
	if module.u.dialect.Sharing != facts.ByImport {
		return nil
	}
	for _, file := range r.filesOf(module) {
		if u := r.unit(file); u != nil {
			found = append(found, exportedBy(u, query{name: facts.Whole})...)
		}
	}
	return found
}

// resolution is a meaning with its imports followed.
type resolution struct {
	meaning
	// through lists the bindings that only led on to those found.
	through []def
}

// resolve gives what the name at an expression stands for in the end.
func (r *Resolver) resolve(u *unit, ref facts.Ref) resolution {
	res := r.followed(r.meaning(u, ref))
	res.inSpace(u.Exprs[ref].Space)
	return res
}

func (r *Resolver) followed(m meaning) (res resolution) {
	r.follow(m, &res)
	if len(res.found)+len(res.others) == 0 {
		res.others = unknown
	}
	return res
}

func (r *Resolver) follow(m meaning, res *resolution) {
	res.missing, res.unbound = res.missing.with(m.missing...), res.unbound || m.unbound
	for _, v := range m.others {
		var wholes []def
		if v.kind == moduleValue {
			wholes = r.wholes(v)
		}
		if r.followAll(wholes, res); len(wholes) == 0 {
			res.others = res.others.with(v)
		}
	}
	for _, b := range m.found {
		r.followAll([]def{b.def}, res)
	}
}

func (r *Resolver) followAll(defs []def, res *resolution) {
	// Overloads come in the order of their text, so one after the last of a run is new to that run.
	runStart, last := len(res.found), def{}
	for _, d := range defs {
		if d.u != last.u || d.id <= last.id {
			runStart = len(res.found)
		}
		if last = d; slices.Contains(res.through, d) {
			continue
		}
		var next meaning
		switch to := d.binding().Value; {
		case d.u.isPrelude:
			res.others = res.others.with(value{kind: libraryValue, def: def{u: d.u}, name: d.name()})
			continue
		case d.has(facts.Forwards) && d.u.Exprs[to].Op > facts.OpStray:
			next.others = r.evalOnce(site{d.u, to})
		case d.has(facts.Forwards):
			next = r.meaning(d.u, to)
		case d.has(facts.Assigned):
			next = r.inherited(d)
		}
		if next.isFound() || d.has(facts.Forwards) {
			res.through = append(res.through, d)
			r.follow(next, res)
			runStart = len(res.found)
		} else if !slices.ContainsFunc(res.found[:runStart], func(known bound) bool { return known.def == d }) {
			res.found = append(res.found, bound{def: d})
		}
	}
}

// inherited gives the project's members that the bases of a binding's owner have under its name.
func (r *Resolver) inherited(d def) (m meaning) {
	if !d.isMember() {
		return m
	}
	for _, owner := range r.selfOf(d.place()) {
		owner.above = true
		for _, b := range r.member(owner, query{name: d.name(), space: d.binding().Space, from: d.u}).found {
			if !b.u.isPrelude && b.def != d {
				m.found = append(m.found, b)
			}
		}
	}
	return m
}

// mayBeMemberOfUnknown reports whether x.name, for an x of which nothing is known, is likely
// enough to mean a target. For what a module declares, x would have to be that module.
func (m *matcher) mayBeMemberOfUnknown(target def, u *unit, use *facts.Expr) bool {
	isComponent := target.u.dialect.Structural && target.u.dialect.Spellings != nil
	if !u.dialect.Dynamic || u.dialect.Sharing != facts.ByImport || target.binding().Scope != facts.FileScope || target.has(facts.Global) || isComponent {
		return true
	}
	return slices.ContainsFunc(m.eval(u, use.Of), func(v value) bool { return v.kind == moduleValue }) || m.isPassedAround(target.u)
}

// isPassedAround reports whether some file takes a module for a value, and does more than name its members.
func (r *Resolver) isPassedAround(module *unit) bool {
	return remember(&r.memos, &r.loose, module, true, func() bool {
		return slices.ContainsFunc(r.Imports.Importers(module.path), func(importer imports.Importer) bool {
			u := r.unit(importer.Path)
			return u == nil || r.passesAround(u, module)
		})
	})
}

func (r *Resolver) passesAround(u, module *unit) bool {
	stem, _, _ := strings.Cut(path.Base(module.path), ".")
	isModule := func(ref facts.Ref) bool {
		return slices.ContainsFunc(r.eval(u, ref), func(v value) bool { return v.kind == moduleValue && slices.Contains(r.filesOf(v), module.path) })
	}
	// A module is named for its file or for its folder.
	names, consumed := []facts.NameID{u.Find(stem), u.Find(path.Base(path.Dir(module.path)))}, make([]bool, len(u.Exprs))
	for _, binding := range u.Bindings {
		if to := &u.Exprs[binding.Value]; binding.Kind == facts.Import {
			if consumed[binding.Value] = true; to.Op == facts.OpModule || slices.Contains(names[:2], to.Name) {
				names = append(names, binding.Name)
			}
		}
	}
	for _, open := range u.Opens {
		if consumed[open.Of] = true; open.Reach != facts.Inside && isModule(open.Of) && r.isPassedAround(u) {
			return true
		}
	}
	for _, expr := range u.Exprs {
		if expr.Op == facts.OpMember || expr.Op == facts.OpCall || expr.Op == facts.OpUnwrap {
			consumed[expr.Of] = true
		}
	}
	for ref, expr := range u.Exprs {
		isNamed := (expr.Op == facts.OpName || expr.Op == facts.OpMember) && expr.Role != facts.Exported && slices.Contains(names, expr.Name)
		if !consumed[ref] && (isNamed || expr.Op == facts.OpUnwrap || expr.Op == facts.OpModule && expr.End > expr.Start) && isModule(facts.Ref(ref)) {
			return true
		}
	}
	return false
}
