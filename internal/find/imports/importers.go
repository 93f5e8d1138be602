package imports

import (
	"path"
	"slices"

	"pith/internal/base/syntax"
)

// Importer is a file with those of its imports that lead to some other file.
type Importer struct {
	Path       string
	Statements []syntax.Import
}

// Importers lists the files that import a file or its package, hidden ones too,
// by path. A skim proposes them, and their outlines decide.
func (r *Resolver) Importers(file string) []Importer {
	leadsThere := func(from string, statements []syntax.Import) []syntax.Import {
		return slices.DeleteFunc(slices.Clone(statements), func(statement syntax.Import) bool {
			return !slices.Contains(r.Files(from, statement), file)
		})
	}
	relatives := r.paths // scripts, styles and data are imported from other languages too
	if rule := ruleFor(r.language(file)); rule.skim != nil && rule.family != "javascript" && rule.family != "css" {
		relatives = r.ofFamily(rule.family)
	}
	headers, _ := r.cache.skimAll(r.ctx, r.view, relatives) // fails only once the call is cancelled
	var importers []Importer
	for i, from := range relatives {
		if len(leadsThere(from, headers[i].imports)) == 0 {
			continue
		}
		if statements := leadsThere(from, r.Statements(from)); len(statements) > 0 {
			importers = append(importers, Importer{from, statements})
		}
	}
	return importers
}

// IsIncluded reports whether some file includes a C or C++ file. It costs little after the first time.
func (r *Resolver) IsIncluded(file string) bool {
	if r.includers == nil {
		r.includers, r.included = map[string][]Importer{}, map[string]bool{}
		relatives := r.ofFamily(Family(r.language(file)))
		headers, _ := r.cache.skimAll(r.ctx, r.view, relatives) // fails only once the call is cancelled
		for i, from := range relatives {
			for j, statement := range headers[i].imports {
				name := path.Base(statement.Path)
				r.includers[name] = append(r.includers[name], Importer{from, headers[i].imports[j : j+1]})
			}
		}
	}
	isIncluded, known := r.included[file]
	if !known {
		isIncluded = slices.ContainsFunc(r.includers[path.Base(file)], func(by Importer) bool {
			return slices.Contains(r.Files(by.Path, by.Statements[0]), file)
		})
		r.included[file] = isIncluded
	}
	return isIncluded
}

// Statements lists a file's imports by its outline, a page's links, and the components that Nuxt imports for it.
func (r *Resolver) Statements(file string) []syntax.Import {
	outline, err := r.view.Outline(r.ctx, file)
	switch {
	case err != nil:
		return nil
	case outline.Language == "vue":
		return slices.Concat(outline.Imports, r.nuxtImports(file))
	case outline.Language == "html":
		return slices.Concat(outline.Imports, skimHTML(string(r.read(file))).imports)
	}
	return outline.Imports
}

func (r *Resolver) ofFamily(family string) []string {
	return slices.DeleteFunc(slices.Clone(r.paths), func(file string) bool { return Family(r.language(file)) != family })
}
