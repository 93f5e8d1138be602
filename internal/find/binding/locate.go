package binding

import (
	"slices"

	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/facts"
	"pith/internal/find/symbol"
)

// Locate gives the definitions that a name path names, in one file or else in all that
// are not hidden, best first. Headings, impl blocks, constructors, locals and names that
// only stand for another count where there is nothing else.
func (r *Resolver) Locate(namePath, definingFile string) ([]Definition, error) {
	matches, err := r.matches(namePath, definingFile)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, match := range matches {
		paths = append(paths, match.Path)
	}
	if err := r.Preload(slices.Compact(slices.Sorted(slices.Values(paths)))); err != nil {
		return nil, err
	}
	var main, minor []Definition
	for _, match := range matches {
		found, ok := r.Find(match.Path, match.Symbol())
		switch {
		case !ok, decl.IsTitled(found.Kind):
		case slices.Contains([]string{decl.Impl, decl.Extension, decl.Prototype, decl.Constructor}, found.Kind),
			found.IsLocal(), found.Binding().Flags&facts.Forwards != 0, r.copiesNamesake(found), !syntax.IsProgram(found.File.Outline.Language):
			minor = append(minor, found)
		default:
			main = append(main, found)
		}
	}
	if len(main) == 0 {
		return minor, nil
	}
	return main, nil
}

// copiesNamesake reports whether a variable only takes another's value under its name, as in const { total } = cart.
func (r *Resolver) copiesNamesake(d Definition) bool {
	if !d.IsBound() || d.IsMember() {
		return false
	}
	binding := d.def.binding()
	return binding.Kind == facts.Variable && d.def.u.Exprs[binding.Value].Op == facts.OpMember && d.def.u.Exprs[binding.Value].Name == binding.Name &&
		slices.ContainsFunc(r.resolve(d.def.u, binding.Value).found, func(b bound) bool { return !b.isMember() })
}

func (r *Resolver) matches(namePath, definingFile string) (matches []symbol.Match, err error) {
	if definingFile == "" {
		found, err := symbol.Find(r.ctx, r.View, symbol.Query{NamePath: namePath})
		return found.Matches, err
	}
	if file := r.File(definingFile); file != nil {
		for _, index := range file.Outline.FindIndexes(namePath) {
			matches = append(matches, symbol.Match{Path: definingFile, Outline: file.Outline, Index: index})
		}
	}
	return matches, nil
}

// Find gives the definition that a symbol of some outline of a file is. It fails if the file has changed since.
func (r *Resolver) Find(path string, outlined *syntax.Symbol) (Definition, bool) {
	file := r.File(path)
	if file == nil {
		return Definition{}, false
	}
	symbols := file.Outline.Symbols
	at, _ := slices.BinarySearchFunc(symbols, outlined.StartByte, func(s syntax.Symbol, start int) int { return s.StartByte - start })
	for ; at < len(symbols) && symbols[at].StartByte == outlined.StartByte; at++ {
		if symbols[at].Qualified == outlined.Qualified {
			return r.DefinitionOf(file, &symbols[at]), true
		}
	}
	return Definition{}, false
}

// Declares reports whether the outline has a symbol whose own name stands at an offset. It is for words that no fact covers.
func (f *File) Declares(offset int, name string) bool {
	return slices.ContainsFunc(f.Enclosing(offset), func(s *syntax.Symbol) bool {
		return s.Name == name && !decl.IsTitled(s.Kind) && s.Kind != decl.Extension && Definition{File: f, Symbol: s}.Offset() == offset
	})
}

// MayMean reports whether a word that no fact covers may be a use of a definition: it lies in code, and declares nothing.
func (f *File) MayMean(offset int, d Definition) bool {
	return f.Regions().At(offset) == syntax.Code && !f.Declares(offset, d.Name) && (f.Outline.Language != d.File.Outline.Language ||
		syntax.MayMean(f.Outline.Language, syntax.Mention{Path: f.Path, Text: f.Text, Offset: offset, Symbol: d.Symbol, Home: d.File.Path}))
}
