package engine

import (
	"context"

	"pith/internal/find/binding"
	"pith/internal/find/callgraph"
)

// Graph gives the project's call graph as it is now, for one call.
func (p *Project) Graph(ctx context.Context) (*callgraph.Graph, error) {
	view, err := p.View(ctx)
	if err != nil {
		return nil, err
	}
	return callgraph.New(ctx, binding.New(ctx, view, p.Imports())), nil
}
