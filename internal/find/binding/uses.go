package binding

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"pith/internal/base/syntax"
	"pith/internal/base/syntax/facts"
	"pith/internal/find/imports"
)

// Certainty is how sure it is that a name means a definition. The order is from strongest to weakest.
type Certainty uint8

// The degrees of certainty.
const (
	Certain Certainty = iota
	Possible
	// Unlikely is ruled out only by a type that nothing enforces, or by an import that may be the project's own under an alias.
	Unlikely
	// Other is shown to mean something else.
	Other
)

func (c Certainty) String() string { return [...]string{"certain", "possible", "unlikely", "other"}[c] }

// Use is one name in the text, judged against some targets.
type Use struct {
	Path       string
	Start, End int
	Certainty  Certainty
	// Role is Declared for the name of a target, or of a relative.
	Role facts.Role
	// Related says that it means what a target overrides or implements, or what overrides a target.
	Related bool
	// Alias says that the text spells another name, which leads to a target. A rename leaves it.
	Alias bool
	// Derived says that the language makes that other name from the target's, so that a rename breaks it.
	Derived bool

	site
	// isWhole says that both halves of a shorthand mean a target.
	isWhole bool
}

// Arguments gives the number of arguments that a call passes, if it is one and they can be counted.
func (u Use) Arguments() (count int, known bool) {
	if u.u == nil {
		return 0, false
	}
	use := &u.u.Exprs[u.ref]
	if use.Role != facts.Call && use.Role != facts.Construct || use.Args == 0 || u.u.Exprs[use.Args].Flags&facts.Spread != 0 {
		return 0, false
	}
	return len(u.u.Refs(u.u.Exprs[use.Args].Args)), true
}

// NamesArguments reports whether a call passes an argument by its name, or may.
func (u Use) NamesArguments() bool {
	if _, known := u.Arguments(); !known {
		return true
	}
	arguments := u.u.Refs(u.u.Exprs[u.u.Exprs[u.ref].Args].Args)
	return slices.ContainsFunc(arguments, func(ref facts.Ref) bool { return u.u.Exprs[ref].Op == facts.OpKey })
}

// Through names the relative that a Related use means, as in Store.save.
func (r *Resolver) Through(use Use) string {
	if use.u == nil || !use.Related {
		return ""
	}
	for _, b := range r.resolve(use.u, use.ref).found {
		for _, owner := range r.selfOf(b.place()) {
			if name := owner.typeName(); name != "" {
				return name + "." + b.name()
			}
		}
	}
	return "an interface"
}

// Renamed says how to give a use a new name: the text of its file from start to end becomes replacement.
// Where both halves of a shorthand are renamed, Uses gives only one, which is plainly replaced.
func (u Use) Renamed(text []byte, newName string) (start, end int, replacement string) {
	if u.u == nil {
		return u.Start, u.End, newName
	}
	name := u.u.Name(u.u.Exprs[u.ref].Name)
	if written := string(text[u.Start:u.End]); written != name && u.u.dialect.Respell != nil {
		newName = u.u.dialect.Respell(written, name, newName)
	}
	for _, rewrite := range u.u.Rewrites {
		if rewrite.Of == u.ref && !u.isWhole {
			return int(rewrite.Start), int(rewrite.End), u.u.Name(rewrite.Before) + newName + u.u.Name(rewrite.After)
		}
	}
	return u.Start, u.End, newName
}

// Search is every name in the code that might be some targets'.
type Search struct {
	// Uses are in order of path and offset, one for each place. Those that are Other are among them.
	Uses []Use

	covered map[string]bool
}

// Covers reports whether each word of a file's code that is not in Uses is known to be no use.
// It is false for a file in another language, with no facts, or that did not wholly parse.
func (s *Search) Covers(path string) bool { return s.covered[path] }

// maxAliases bounds the other names that are followed for one search.
const maxAliases = 200

// sought is one name to search for.
type sought struct {
	name string
	// in, if it is set, is the only file in which the name counts.
	in *unit
	// isDerived says that a language makes the name from the target's, so that nothing need declare it.
	isDerived bool
}

// Uses searches for the uses of some definitions of one name. It reads no file whose facts are cached.
func (r *Resolver) Uses(targets []Definition) (*Search, error) {
	m := &matcher{Resolver: r, verdicts: map[def]verdict{}, followed: map[*unit]bool{}, found: &Search{covered: map[string]bool{}}}
	for _, target := range targets {
		if target.IsBound() {
			m.targets = append(m.targets, target.def)
		}
	}
	if len(m.targets) == 0 {
		return m.found, nil
	}
	m.seed()
	for i := 0; i < min(len(m.queue), maxAliases); i++ {
		if err := m.search(m.queue[i]); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(m.found.Uses, func(a, b Use) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), a.Start-b.Start, int(a.Certainty)-int(b.Certainty))
	})
	merged := m.found.Uses[:0]
	for _, use := range m.found.Uses {
		if last := len(merged) - 1; last < 0 || merged[last].Path != use.Path || merged[last].Start != use.Start {
			merged = append(merged, use)
		} else if use.Certainty == Certain && use.site != merged[last].site {
			merged[last].isWhole = true
		}
	}
	m.found.Uses = merged
	return m.found, r.ctx.Err()
}

// matcher judges names against some targets.
type matcher struct {
	*Resolver
	found    *Search
	targets  []def
	name     string
	queue    []sought
	verdicts map[def]verdict
	followed map[*unit]bool
	// isLent says that a member bears the target's name for it, so that files which never import it may use that.
	isLent bool
}

type verdict struct {
	Certainty
	related bool
}

func (m *matcher) seek(s sought) {
	if s.name != "" && !slices.Contains(m.queue, s) && !slices.Contains(m.queue, sought{name: s.name}) {
		m.queue = append(m.queue, s)
	}
}

func (m *matcher) seed() {
	m.name = m.targets[0].name()
	m.seek(sought{name: m.name})
	for _, language := range syntax.Languages() {
		if dialect := syntax.Dialect(language); dialect != nil && imports.Family(language) == m.targets[0].u.family {
			for _, spelling := range m.spellingsIn(dialect) {
				m.seek(sought{name: spelling, isDerived: true})
			}
		}
	}
	for _, target := range m.targets {
		if target.name() == defaultExport && target.u.dialect.Sharing == facts.ByImport && !target.isMember() {
			m.seekImporters(target.u)
		}
		if target.kind() != facts.Constructor {
			continue
		}
		for _, owner := range m.selfOf(target.place()) {
			for _, made := range append([]value{owner}, m.subtypesOf(owner)...) {
				if made.id != 0 && m.constructs(made.def) {
					m.seek(sought{name: made.def.name()})
				}
			}
		}
	}
}

// spellingsIn gives the other words by which a dialect's code may name the targets.
func (m *matcher) spellingsIn(dialect *facts.Dialect) []string {
	switch {
	case dialect.Spellings != nil:
		return dialect.Spellings(m.name)
	case dialect.ForeignSpellings != nil && dialect != m.targets[0].u.dialect && m.targets[0].isMember():
		return dialect.ForeignSpellings(m.name)
	}
	return nil
}

// constructs reports whether making an instance of a type runs a target.
func (m *matcher) constructs(made def) bool {
	return made.isType() && slices.ContainsFunc(m.targets, func(target def) bool {
		return target.kind() == facts.Constructor && slices.ContainsFunc(m.constructors(m.valueOf(made)[0]), func(b bound) bool { return m.same(b.def, target) })
	})
}

// reachOf keeps those of some files that could name a binding.
func (r *Resolver) reachOf(d def, paths []string) []string {
	folder := path.Dir(d.u.path)
	switch {
	case d.isLocal() && d.kind() != facts.Parameter && (!r.forRename || !d.u.Partial || !d.u.dialect.Classes):
		return []string{d.u.path}
	case d.u.dialect.Sharing != facts.ByFolder:
		return paths
	case d.has(facts.Private) || d.isLocal():
		return inFolder(paths, folder)
	case d.isMember() || r.Imports.IsModuleRoot(folder):
		return paths
	}
	reach := slices.Concat(inFolder(paths, folder), r.filesAmong(path.Base(folder), paths))
	slices.Sort(reach)
	return slices.Compact(reach)
}

func (m *matcher) search(s sought) error {
	units, first := []*unit{s.in}, m.targets[0]
	if s.in == nil {
		all := m.filesNaming(first.u.dialect, s.name)
		paths := all
		if s.isDerived {
			paths = slices.DeleteFunc(slices.Clone(all), func(file string) bool {
				dialect := syntax.Dialect(m.View.Language(file))
				return dialect == nil || !slices.Contains(m.spellingsIn(dialect), s.name)
			})
		}
		if s.name == m.name && !m.isLent {
			paths = nil
			for _, target := range m.targets {
				paths = append(paths, m.reachOf(target, all)...)
			}
			slices.Sort(paths)
			paths = slices.Compact(paths)
			for _, file := range all {
				if _, within := slices.BinarySearch(paths, file); !within {
					m.found.covered[file] = imports.Family(m.View.Language(file)) == first.u.family
				}
			}
		}
		weight := m.weigh(paths...)
		if m.Limit > 0 && weight > m.Limit {
			return ErrLimit
		}
		m.work += weight
		units = m.unitsHolding(paths, first.u.family, s.name, m.found.covered)
	}
	wasLent := m.isLent
	for _, u := range units {
		if s.name == m.name {
			m.found.covered[u.path] = !u.Partial
		}
		if m.scan(u, s); m.ctx.Err() != nil {
			return m.ctx.Err()
		}
	}
	if m.isLent && !wasLent && s.name == m.name {
		return m.search(s)
	}
	return nil
}

func (m *matcher) scan(u *unit, s sought) {
	ids := u.names(s.name, 0)
	if s.isDerived && u.dialect.Structural {
		ids = u.names(m.name, 0) // a template's facts say what each spelling means
	} else if s.isDerived {
		ids = append(slices.Clone(ids), u.names(m.name, 0)...) // the text may spell what a fact means otherwise
	}
	for _, id := range ids {
		name := u.Name(id)
		isAlias := name != m.name && (u.dialect.FoldCase == 0 || !strings.EqualFold(name, m.name))
		for i := range u.Exprs {
			expr, ref := &u.Exprs[i], facts.Ref(i)
			if expr.Name != id || expr.Op > facts.OpStray || expr.Op == facts.OpDeclare && !expr.IsName() && !(def{u, facts.BindingID(expr.Of)}).has(facts.Forwards) {
				continue
			}
			if m.ctx.Err() != nil {
				return
			}
			use := m.judge(u, ref, s, isAlias)
			if use.Certainty == Certain || use.Role == facts.Imported && slices.ContainsFunc(m.resolve(u, ref).found, func(b bound) bool { return m.constructs(b.def) }) {
				m.seekAliases(u, ref)
			}
			if expr.Flags&facts.Implied != 0 && expr.Role == facts.Read && expr.Start == expr.End {
				continue // only a step in working out a type
			} else if expr.Flags&facts.Implied != 0 && expr.Op != facts.OpDeclare {
				use.Alias = true
			} else if !expr.IsName() {
				continue
			}
			if use.Certainty <= Possible || !use.Alias {
				m.found.Uses = append(m.found.Uses, use)
			}
		}
	}
}

// seekAliases queues the other names that a file gives to what an expression names.
func (m *matcher) seekAliases(u *unit, ref facts.Ref) {
	if u.forwarders == nil {
		u.forwarders = map[facts.Ref][]facts.BindingID{}
		for id := range u.Bindings {
			if binding := &u.Bindings[id]; binding.Flags&facts.Forwards != 0 {
				to := binding.Value
				for u.Exprs[to].Op == facts.OpGeneric {
					to = u.Exprs[to].Of
				}
				u.forwarders[to] = append(u.forwarders[to], facts.BindingID(id))
			}
		}
	}
	for _, id := range u.forwarders[ref] {
		switch alias := (def{u, id}); {
		case alias.name() == facts.Whole || alias.name() == defaultExport:
			m.seekImporters(u)
		case alias.name() == m.name:
			m.isLent = m.isLent || alias.isMember() && u.dialect.Embeds
		case alias.isLocal() || alias.has(facts.Private) && !alias.isMember() && u.dialect.Sharing == facts.ByImport:
			m.seek(sought{name: alias.name(), in: u})
		default:
			m.seek(sought{name: alias.name()})
		}
	}
}

// seekImporters queues the names that a module's importers give to it, or to its default export.
func (m *matcher) seekImporters(module *unit) {
	if m.followed[module] {
		return
	}
	m.followed[module] = true
	for _, importer := range m.Imports.Importers(module.path) {
		u := m.unit(importer.Path)
		if u == nil {
			continue
		}
		m.seek(sought{name: defaultExport, in: u})
		for i := range u.Exprs {
			expr, ref := &u.Exprs[i], facts.Ref(i)
			if expr.Op != facts.OpModule || !slices.Contains(m.filesOf(m.module(u, u.Name(expr.Name), expr.Flags)), module.path) {
				continue
			}
			// A module that is taken whole and never named, as by import("./page"), may be used for its default.
			if m.seekAliases(u, ref); expr.End > expr.Start && len(u.forwarders[ref]) == 0 && !slices.ContainsFunc(u.Exprs, func(e facts.Expr) bool { return e.Op == facts.OpMember && e.Of == ref }) {
				m.found.Uses = append(m.found.Uses, Use{Path: u.path, Start: int(expr.Start), End: int(expr.End), Certainty: Possible, Role: facts.Imported, Alias: true})
			}
		}
	}
}
