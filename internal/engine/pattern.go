package engine

import (
	"context"

	"pith/internal/change/edit"
	"pith/internal/find/codepattern"
	"pith/internal/task/refactor"
)

// SearchPattern finds code by an example with holes.
func (p *Project) SearchPattern(ctx context.Context, r SearchRequest) (*codepattern.Result, error) {
	p, err := p.reach(ctx, r.Package, r.Path)
	if err != nil {
		return nil, err
	}
	scope, err := p.narrowed(ctx, r.Path, r.Globs, r.Type)
	if err != nil {
		return nil, err
	}
	view, err := p.View(ctx)
	if err != nil {
		return nil, err
	}
	return codepattern.Search(ctx, view, r.Query, scope)
}

// Rewrite changes every match in the files that a path or a glob names, as one
// entry of the edit log. The request has no steps of its own.
func (p *Project) Rewrite(ctx context.Context, r EditRequest, path string, rewrite refactor.Rewrite) (none EditResult, err error) {
	if rewrite.Scope, err = p.within(ctx, path); err != nil {
		return none, err
	}
	var summary *edit.Rewritten
	if r.Steps, summary, err = p.planner().PlanRewrite(ctx, rewrite); err != nil {
		return none, err
	}
	result, err := p.editor(ctx).Apply(ctx, r.Request)
	if err != nil {
		return none, err
	}
	result.Rewritten = summary
	return p.verified(ctx, p.completed(ctx, result), r), nil
}
