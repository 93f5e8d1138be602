package engine

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"pith/internal/client/models"
	"pith/internal/engine/root"
	"pith/internal/find/pathmatch"
	"pith/internal/keep/overlay"
)

// PathIndex holds the paths of the call's project, and of the client's other
// roots, whose paths are absolute.
func (p *Project) PathIndex(ctx context.Context) (*pathmatch.Index, error) {
	view, err := p.View(ctx)
	if err != nil {
		return nil, err
	}
	roots := []root.PathRoot{{State: p.State, View: view}}
	for _, dir := range p.otherRoots() {
		other, err := p.OpenOther(dir)
		if err != nil {
			return nil, err
		}
		defer other.Close()
		active, _ := other.ActiveOverlays() // a call in that root reports any problem with them
		other.Overlays = overlay.Resolve(active, other.OverlayCaller(ctx, active))
		if view, err = other.View(ctx); err != nil {
			return nil, err
		}
		roots = append(roots, root.PathRoot{State: other.State, View: view})
	}
	return p.PathCache().Index(ctx, roots, p.Client.engine.IncludeBuilds)
}

// ResolvePath finds the real path for a mistaken one. It gives paths outside
// the main root as absolute ones.
func (p *Project) ResolvePath(ctx context.Context, asked string) (result pathmatch.Result, err error) {
	switch location, missing := p.LocateExact(asked); {
	case missing == nil:
		result = pathmatch.Exact(asked, location.Path, location.Lines, location.IsFolder)
		if hiddenBy := p.Overlays.Of(location.Path).HiddenBy; hiddenBy != "" {
			p.Notice(location.Path + " is " + hiddenBy)
		}
	case errors.Is(missing, fs.ErrNotExist):
		result, err = p.guessPath(ctx, asked)
	default:
		p.Notice(missing.Error())
		result = pathmatch.Result{Asked: asked, Candidates: []pathmatch.Candidate{}}
	}
	if !p.inMainRoot() {
		for i, candidate := range result.Candidates {
			result.Candidates[i].Path = filepath.ToSlash(p.Workspace.Abs(candidate.Path))
		}
	}
	return result, err
}

func (p *Project) guessPath(ctx context.Context, asked string) (pathmatch.Result, error) {
	paths, err := p.PathIndex(ctx)
	if err != nil {
		return pathmatch.Result{}, err
	}
	result := paths.Resolve(asked, pathmatch.FileOrFolder)
	if result.Resolved != nil {
		return result, nil
	}
	model, err := p.guarded(models.ForPaths())
	if err == nil {
		result, err = paths.AddMeanings(ctx, result, pathmatch.FileOrFolder, p.PathCache().Phrases.Use(model))
	}
	if err != nil && !errors.Is(err, models.ErrNone) {
		p.Notice("not compared by meaning: " + err.Error())
	}
	return result, ctx.Err()
}
