package references

import (
	"cmp"
	"slices"

	"pith/internal/base/syntax"
	"pith/internal/find/scope"
)

func isDefaultExport(d scope.Definition) bool {
	return !d.IsMember() && d.File.DefaultExport() == d.Name
}

// followDefault seeks a module's default export under the names that its importers
// give it. One that takes the module whole, as import("./page") does, may use it unnamed.
func (s *searcher) followDefault(module string, seen map[string]bool) {
	if seen[module] {
		return
	}
	seen[module] = true
	for _, importer := range s.resolver.Imports.Importers(module) {
		file := s.resolver.File(importer.Path)
		if file == nil || file.Family != "javascript" {
			continue
		}
		for _, statement := range importer.Statements {
			s.queue = withSpelling(s.queue, sought{name: statement.Alias})
			takesUnnamed := len(statement.Names) == 0 && file.MayTakeDefault(statement)
			if at := slices.IndexFunc(statement.Names, func(taken syntax.ImportedName) bool { return taken.Name == "default" }); at >= 0 {
				if alias := cmp.Or(statement.Names[at].Alias, "default"); alias != "default" {
					s.queue = withSpelling(s.queue, sought{name: alias, isExported: statement.Reexport})
				} else {
					takesUnnamed = true
					s.followDefault(importer.Path, seen)
				}
			}
			if takesUnnamed {
				reference := referenceAt(file, file.Lines.Offset(statement.Line), Possible)
				reference.Alias = true
				s.found[file] = append(s.found[file], reference)
			}
		}
	}
}
