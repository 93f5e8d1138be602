package engine

import (
	"context"
	"slices"

	"pith/internal/base/index"
	"pith/internal/find/library"
	"pith/internal/find/search"
	"pith/internal/find/symbol"
)

// FindRequest asks for the definitions of a name.
type FindRequest struct {
	symbol.Query
	symbol.Detail
	Path    string // a folder, file or glob to keep to
	Package string // a dependency to look in
}

// FoundSymbols is the definitions of a name.
type FoundSymbols struct{ *symbol.Result }

// FindSymbol finds definitions. Where the project has none, it tries the
// dependencies that the name may come from.
func (p *Project) FindSymbol(ctx context.Context, r FindRequest) (FoundSymbols, error) {
	if search.IsName(r.NamePath) && !r.Substring {
		if err := p.focus(ctx, index.Focus{Word: symbol.Name(r.NamePath)}); err != nil {
			return FoundSymbols{}, err
		}
	}
	there, err := p.reach(ctx, r.Package, r.Path)
	if err != nil {
		return FoundSymbols{}, err
	}
	found, err := there.findSymbol(ctx, r)
	if err != nil || len(found.Results) > 0 || found.Hidden > 0 || there != p || r.Path != "" {
		return found, err
	}
	if inLibrary := p.findInLibraries(ctx, r); inLibrary.Result != nil {
		return inLibrary, nil
	}
	p.noteOtherRoots("relative_path")
	return found, nil
}

func (p *Project) findSymbol(ctx context.Context, r FindRequest) (found FoundSymbols, err error) {
	if r.Within, err = p.within(ctx, r.Path); err != nil {
		return found, err
	}
	view, err := p.View(ctx)
	if err != nil {
		return found, err
	}
	if p.library != nil {
		r.Head, r.AreCopies = true, library.AreCopies
	}
	found.Result, err = symbol.List(ctx, view, r.Query, r.Detail)
	return found, err
}

// findInLibraries is a second chance, so a package that cannot be read is passed over.
func (p *Project) findInLibraries(ctx context.Context, r FindRequest) FoundSymbols {
	finder, err := p.libraries(ctx)
	if err != nil || r.Substring {
		return FoundSymbols{}
	}
	for _, guess := range finder.Guesses(ctx, r.NamePath) {
		there, err := p.mountPackage(guess.Package)
		if err != nil {
			continue
		}
		r.NamePath, r.Titles = guess.NamePath, false
		found, err := there.findSymbol(ctx, r)
		if err != nil || len(found.Results) == 0 {
			continue
		}
		// A name that is imported means the package's own, and no member called the same.
		isMember := func(d symbol.Definition) bool { return !guess.Means(d.Path, d.Qualified) }
		if own := slices.DeleteFunc(slices.Clone(found.Results), isMember); len(own) > 0 {
			found.Results = own
		}
		return found
	}
	return FoundSymbols{}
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
