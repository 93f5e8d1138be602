// Package references finds where a symbol is used, and how sure each place is.
// It never drops a place that it cannot show to mean something else.
package references

import (
	"cmp"
	"context"
	"slices"

	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
	"pith/internal/find/scope"
	"pith/internal/find/symbol"
)

// Kind is how a place relates to the symbol. The order is from strongest to weakest.
type Kind uint8

// The kinds of reference.
const (
	Declaration Kind = iota // the symbol's own name, or that of its prototype
	Certain
	Possible
	InString  // or in a config file, or in code of another language
	InComment // or in prose
	// weaklyNamesake is ruled out only by a type that nothing enforces, or by an
	// import that may be an alias of the project's own.
	weaklyNamesake
	namesake
)

func (k Kind) String() string {
	return [...]string{"declaration", "certain", "possible", "string", "comment", "namesake", "namesake"}[k]
}

// Reference is one place.
type Reference struct {
	// Offset is where the name starts in the file's decoded text.
	Offset int
	Line   int
	Kind   Kind
	// Alias says that the place spells another name, which an import gave to the symbol.
	Alias bool
	// Enclosing is the innermost symbol around the place, or nil.
	Enclosing *syntax.Symbol
}

// File is the references in one file, in order. An overlay may hide the file.
type File struct {
	*scope.File
	References []Reference
}

// HasUses reports whether any of the references is in code.
func (f File) HasUses() bool { return slices.ContainsFunc(f.References, Reference.IsUse) }

// IsUse reports whether the reference is certain or possible.
func (r Reference) IsUse() bool { return r.Kind == Certain || r.Kind == Possible }

// Result is every place of one name.
type Result struct {
	Name string
	// Definitions is empty if the project defines no such name.
	Definitions []scope.Definition
	Files       []File // by path
	// Unread lists the files that hold the name but could not be read or outlined.
	Unread []string
	// RuledOut lists the places that seem to mean something else, on weak grounds.
	RuledOut []Place

	resolver *scope.Resolver
}

// Place is a line of a file.
type Place struct {
	Path string
	Line int
}

// Find lists the references to the symbols that a name path names, in one
// defining file, or anywhere if that is "".
func Find(ctx context.Context, resolver *scope.Resolver, namePath, definingFile string) (*Result, error) {
	definitions, err := Locate(ctx, resolver, namePath, definingFile)
	if err != nil {
		return nil, err
	}
	if len(definitions) == 0 {
		return search(ctx, resolver, symbol.Name(namePath), nil)
	}
	return To(ctx, resolver, definitions)
}

// To lists the references to some definitions of one name.
func To(ctx context.Context, resolver *scope.Resolver, definitions []scope.Definition) (*Result, error) {
	return search(ctx, resolver, definitions[0].Name, definitions)
}

// Locate gives the definitions that a name path names, best first. Headings,
// impl blocks, constructors, destructured names and the like count only where
// there is nothing else.
func Locate(ctx context.Context, resolver *scope.Resolver, namePath, definingFile string) ([]scope.Definition, error) {
	paths := []string{definingFile}
	var matched []symbol.Match
	if definingFile == "" {
		found, err := symbol.Find(ctx, resolver.View, symbol.Query{NamePath: namePath})
		if err != nil {
			return nil, err
		}
		matched, paths = found.Matches, nil
		for _, match := range matched {
			paths = append(paths, match.Path)
		}
	}
	if err := resolver.Preload(slices.Compact(slices.Sorted(slices.Values(paths)))); err != nil {
		return nil, err
	}
	if file := resolver.File(definingFile); definingFile != "" && file != nil {
		for _, index := range file.Outline.FindIndexes(namePath) {
			matched = append(matched, symbol.Match{Path: definingFile, Outline: file.Outline, Index: index})
		}
	}
	return strongest(resolver, matched), nil
}

func strongest(resolver *scope.Resolver, matches []symbol.Match) []scope.Definition {
	var main, minor []scope.Definition
	for _, match := range matches {
		file := resolver.File(match.Path)
		if file == nil || decl.IsTitled(match.Symbol().Kind) || match.Index >= len(file.Outline.Symbols) || file.Outline.Symbols[match.Index].Name != match.Symbol().Name {
			continue // changed during this call
		}
		definition := scope.Definition{File: file, Symbol: &file.Outline.Symbols[match.Index]}
		isMinor := slices.Contains([]string{decl.Impl, decl.Extension, decl.Prototype, decl.Constructor}, definition.Kind)
		if isMinor || definition.IsLocal() || definition.IsDestructured() || !scope.IsProgram(file.Outline.Language) {
			minor = append(minor, definition)
		} else {
			main = append(main, definition)
		}
	}
	if len(main) == 0 {
		return minor
	}
	return main
}

func referenceAt(file *scope.File, offset int, kind Kind) Reference {
	reference := Reference{Offset: offset, Line: file.Lines.At(offset), Kind: kind}
	if chain := file.Enclosing(offset); len(chain) > 0 {
		reference.Enclosing = chain[0].Symbol
	}
	return reference
}

func (r *Result) setFiles(found map[*scope.File][]Reference) {
	r.Files = nil
	for file, references := range found {
		slices.SortStableFunc(references, func(a, b Reference) int { return cmp.Compare(a.Offset, b.Offset) })
		r.Files = append(r.Files, File{file, slices.CompactFunc(references, func(a, b Reference) bool { return a.Offset == b.Offset })})
	}
	slices.SortFunc(r.Files, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
}
