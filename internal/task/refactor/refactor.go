// Package refactor plans the edits that depend on what names mean, and says what
// an edit leaves behind in other files. It never writes: it returns edit steps.
package refactor

import (
	"context"
	"strings"

	"pith/internal/base/source"
	"pith/internal/base/text"
	"pith/internal/change/edit"
	"pith/internal/find/imports"
	"pith/internal/find/scope"
	"pith/internal/find/scope/references"
)

// Planner works on one project, for one call.
type Planner struct {
	Files *source.Files
	// View gives the project as it is now, also after an edit.
	View    func(context.Context) (*source.View, error)
	Imports *imports.Cache
	Notify  func(line string)
}

func (p Planner) withheld(path string) bool { return p.Files.Readable(path) != nil }

func (p Planner) newResolver(ctx context.Context) (*scope.Resolver, error) {
	view, err := p.View(ctx)
	if err != nil {
		return nil, err
	}
	return scope.NewResolver(ctx, view, p.Imports), nil
}

// usesOf lists the lines with references of some kinds, in the order of the kinds.
func (p Planner) usesOf(found *references.Result, kinds ...references.Kind) edit.Uses {
	const longestLine = 120
	uses := edit.Uses{Symbol: found.Name, Places: []edit.Place{}}
	for _, kind := range kinds {
		for _, file := range found.Files {
			lastLine := 0
			for _, reference := range file.References {
				if reference.Kind != kind || reference.Line == lastLine {
					continue
				}
				if lastLine = reference.Line; p.withheld(file.Path) {
					uses.Hidden++
					continue
				}
				line := text.Shorten(strings.TrimSpace(string(file.Lines.Line(lastLine))), longestLine)
				uses.Places = append(uses.Places, edit.Place{Path: file.Path, Line: lastLine, Text: line, Kind: kind.String()})
			}
		}
	}
	return uses
}
