package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"pith/internal/base/next"
	"pith/internal/base/syntax"
	"pith/internal/find/baseline"
	"pith/internal/find/depends"
	"pith/internal/find/references"
)

// DependsRequest asks what a target uses, and what uses it.
type DependsRequest struct {
	Target string // a symbol, a file, or the hash of a recorded change
	Path   string // the defining file, which picks among namesakes
	depends.Query
}

// Depends follows a symbol's names, or a file's imports.
func (p *Project) Depends(ctx context.Context, r DependsRequest) (*depends.Result, error) {
	if err := p.followHash(ctx, &r); err != nil {
		return nil, err
	}
	if location, err := p.LocateExact(r.Target); err == nil && !location.IsFolder {
		return p.fileDepends(ctx, r)
	}
	resolver, definingFile, err := p.resolverFor(ctx, r.Path)
	if err != nil {
		return nil, err
	}
	definitions, _, err := references.Locate(resolver, r.Target, definingFile)
	switch {
	case err != nil:
		return nil, err
	case len(definitions) > 0:
		return depends.OfSymbols(ctx, resolver, definitions, r.Query)
	case strings.ContainsAny(r.Target, `/\`) || syntax.Detect(r.Target, nil) != "":
		return p.fileDepends(ctx, r)
	}
	return nil, p.noSuchSymbol(ctx, resolver, r.Target, definingFile)
}

// followHash turns a change's hash into its symbol, or into its file if it is of
// an import or of a symbol that is gone. Any other target stays as it is.
func (p *Project) followHash(ctx context.Context, r *DependsRequest) error {
	if !baseline.IsHash(r.Target) {
		return nil
	}
	found := p.Baselines().Find([]string{r.Target}).Entries
	if len(found) == 0 {
		p.Notice(fmt.Sprintf("no revision has the hash %s; %s lists the known ones", r.Target, next.Revisions))
		return nil
	}
	change := found[0]
	document, err := p.Files().Load(ctx, change.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s is %s of %s, and that file is gone; %s gives its text, and %s finds what still names it",
			change.Hash, change.Qualified, change.Path, next.ChangeText, next.Search)
	case err != nil:
		return err
	case change.IsDependency() || len(document.Outline.Find(change.Qualified)) == 0:
		p.Notice(fmt.Sprintf("%s is %s, which is no symbol of %s now; this is for the file", change.Hash, change.Qualified, change.Path))
		r.Target = change.Path
	default:
		r.Target, r.Path = change.Qualified, change.Path
	}
	return nil
}

func (p *Project) fileDepends(ctx context.Context, r DependsRequest) (*depends.Result, error) {
	resolver, file, err := p.resolverFor(ctx, r.Target)
	if err != nil {
		return nil, fmt.Errorf("target is no symbol, and %w", err)
	}
	if _, err := p.Files().Text(file); err != nil {
		return nil, err
	}
	return depends.OfFile(ctx, resolver, file, r.Query)
}
