package library

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"pith/internal/base/syntax/decl"
)

// Guess is a package that may define a name, and what the name is inside it.
type Guess struct {
	Package
	NamePath string
}

// Means reports whether a definition in the package is the one that was named,
// and no member or inner package's namesake.
func (g Guess) Means(file, qualified string) bool {
	return qualified == g.NamePath && (path.Ext(file) != ".go" || path.Dir(file) == path.Join(g.String(), g.Part))
}

// Guesses gives the packages that a name such as http.Handler or useState may
// come from: those that the project imports it from, then one that is called
// by the name's first part.
func (f Finder) Guesses(ctx context.Context, namePath string) (guesses []Guess) {
	const mostFiles = 12
	parts := strings.FieldsFunc(namePath, func(r rune) bool { return strings.ContainsRune("./:#", r) })
	if len(parts) == 0 {
		return nil
	}
	tried := map[string]bool{}
	try := func(imported, language string, inside []string) {
		if tried[imported] || len(inside) == 0 {
			return
		}
		tried[imported] = true
		for _, name := range []string{imported, Types(imported)} {
			found, err := f.Find(name, language)
			if err == nil && !slices.ContainsFunc(guesses, func(other Guess) bool {
				return other.Dir == found.Dir && other.String()+other.Part == found.String()+found.Part
			}) {
				guesses = append(guesses, Guess{found, strings.Join(inside, ".")})
			}
		}
	}
	files := f.View.FilesWith(parts[0])
	for _, file := range files[:min(len(files), mostFiles)] {
		outline, err := f.View.Outline(ctx, file)
		if err != nil {
			continue
		}
		for _, imported := range outline.Imports {
			if at := slices.IndexFunc(imported.Names, func(name decl.ImportedName) bool { return cmp.Or(name.Alias, name.Name) == parts[0] }); at >= 0 {
				if name := imported.Names[at].Name; name != "default" {
					try(imported.Path, outline.Language, append([]string{name}, parts[1:]...))
				} else {
					try(imported.Path, outline.Language, parts[min(1, len(parts)-1):])
				}
			} else if cmp.Or(imported.Alias, goPackageName(imported.Path)) == parts[0] || path.Base(imported.Path) == parts[0] {
				try(imported.Path, outline.Language, parts[1:])
			}
		}
	}
	// The longest start that names a package: net/http.Handler, then net.
	written := strings.TrimSpace(namePath)
	for end := len(written); len(guesses) == 0 && end > 0; {
		if end = strings.LastIndexAny(written[:end], ".:"); end > 0 {
			try(strings.TrimRight(written[:end], ":"), "", strings.FieldsFunc(written[end:], func(r rune) bool { return r == '.' || r == ':' }))
		}
	}
	return guesses
}

// AreCopies reports whether two files of a package are likely builds of one
// source, such as index.js, index.cjs and index.d.ts.
func AreCopies(a, b string) bool {
	split := func(file string) (stem, extension string) {
		stem, extension, _ = strings.Cut(path.Base(file), ".")
		return stem, extension
	}
	stemA, extensionA := split(a)
	stemB, extensionB := split(b)
	isBuilt := func(file string) bool {
		return slices.Contains(strings.Fields(".js .cjs .mjs .ts .cts .mts .tsx .jsx"), path.Ext(file))
	}
	if isBuilt(a) && isBuilt(b) {
		return a != b && (stemA == stemB || extensionA != extensionB)
	}
	return stemA == stemB && extensionA != extensionB && path.Dir(a) == path.Dir(b)
}
