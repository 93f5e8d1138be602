package symbol

import (
	"context"
	"path"
	"slices"

	"pith/internal/base/source"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/text"
)

const (
	maxSuggestions = 3
	maxSpellings   = 6
)

// Nearest suggests definitions for a name path that matched none: the same name
// under another owner or kind, else a name that is spelled much like it.
func Nearest(ctx context.Context, view *source.View, namePath string) (suggestions []string) {
	var symbols []decl.Symbol
	var paths []string
	gather := func(name string) {
		found, _ := Find(ctx, view, Query{NamePath: name}) // fails only once the call is cancelled
		for _, match := range found.Matches {
			symbols, paths = append(symbols, *match.Symbol()), append(paths, match.Path)
		}
	}
	name := Name(namePath)
	if gather(name); len(symbols) == 0 && len(name) >= 3 {
		// One slip leaves one half of the name whole, unless it swaps the middle pair.
		half := len(name) / 2
		similar := slices.Concat(view.Identifiers(name[:half]), view.Identifiers(name[half+1:]))
		slices.Sort(similar)
		for _, spelling := range text.Nearest(name, slices.Compact(similar), maxSpellings) {
			if len(symbols) < maxSuggestions {
				gather(spelling)
			}
		}
	}
	for _, i := range decl.Nearest(namePath, symbols, maxSuggestions) {
		suggestions = append(suggestions, symbols[i].Qualified+" ("+symbols[i].Kind+", "+paths[i]+":"+text.Range(symbols[i].Start, symbols[i].End)+")")
	}
	return suggestions
}

// methodsElsewhere lists a Go type's methods in the other files of its package.
func methodsElsewhere(ctx context.Context, view *source.View, match Match) []Definition {
	owner := match.Symbol()
	if match.Outline.Language != "go" || !decl.HasMembers(owner.Kind) {
		return nil
	}
	var methods []Definition
	for _, file := range view.FilesWith(owner.Name) {
		if file == match.Path || path.Dir(file) != path.Dir(match.Path) {
			continue
		}
		outline, err := view.Outline(ctx, file)
		if err != nil || outline.Package != match.Outline.Package {
			continue
		}
		for _, symbol := range outline.Symbols {
			if symbol.Parent < 0 && symbol.Owner() == owner.Name {
				methods = append(methods, Definition{Path: file, Symbol: symbol})
			}
		}
	}
	return methods
}
