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
func Nearest(ctx context.Context, view *source.View, namePath string) []string {
	name := Name(namePath)
	suggestions := definedAs(ctx, view, name)
	if len(suggestions) > 0 || len(name) < 3 {
		return suggestions
	}
	// One slip leaves one half of the name whole, unless it swaps the middle pair.
	half := len(name) / 2
	similar := slices.Concat(view.Identifiers(name[:half]), view.Identifiers(name[half+1:]))
	slices.Sort(similar)
	for _, spelling := range text.Nearest(name, slices.Compact(similar), maxSpellings) {
		if len(suggestions) < maxSuggestions {
			suggestions = append(suggestions, definedAs(ctx, view, spelling)...)
		}
	}
	return suggestions[:min(len(suggestions), maxSuggestions)]
}

func definedAs(ctx context.Context, view *source.View, name string) []string {
	found, _ := Find(ctx, view, Query{NamePath: name}) // fails only once the call is cancelled
	var described []string
	for _, match := range found.Matches[:min(len(found.Matches), maxSuggestions)] {
		symbol := match.Symbol()
		described = append(described, symbol.Qualified+" ("+symbol.Kind+", "+match.Path+":"+text.Range(symbol.Start, symbol.End)+")")
	}
	return described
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
