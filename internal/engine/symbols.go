package engine

import (
	"context"

	"pith/internal/find/symbol"
)

// FoundSymbols is the definitions of a name.
type FoundSymbols struct{ *symbol.Result }

// FindSymbol finds definitions, in a file, folder or glob if path is not empty.
func (p *Project) FindSymbol(ctx context.Context, query symbol.Query, path string, detail symbol.Detail) (found FoundSymbols, err error) {
	if query.Within, err = p.within(ctx, path); err != nil {
		return found, err
	}
	view, err := p.View(ctx)
	if err != nil {
		return found, err
	}
	if found.Result, err = symbol.List(ctx, view, query, detail); err == nil && len(found.Results) == 0 && path == "" {
		p.noteOtherRoots("relative_path")
	}
	return found, err
}

// Shown lists the definitions whose bodies were asked for.
func (f FoundSymbols) Shown() (shown []Shown) {
	for _, definition := range f.Results {
		if definition.Body != "" {
			shown = append(shown, Shown{Path: definition.Path, Symbol: definition.Qualified, Start: definition.Start, End: definition.End})
		}
	}
	return shown
}
