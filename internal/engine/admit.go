package engine

import (
	"context"
	"strings"
	"sync"
)

// A call holds its files in memory, several times over. So calls take turns once
// the files that they name come to callCapacity, and at most 16 work at a time.
const (
	callCapacity = 64 << 20
	lightestCall = callCapacity / 16
)

// Admit waits for the call's turn, which lasts until release is called. A call
// that may wait long for a program or a server counts only by its large files.
func (p *Project) Admit(ctx context.Context) (release func(), err error) {
	var weight int64
	for _, path := range p.Paths {
		rel, _ := p.Workspace.Rel(path)
		withoutLine, _, _ := strings.Cut(rel, ":")
		if info, err := p.Workspace.Stat(withoutLine); err == nil {
			weight += info.Size()
		}
	}
	if weight < lightestCall && (p.Effect.Has(Runs) || p.Effect.Has(Network)) {
		return func() {}, nil
	}
	weight = min(max(weight, lightestCall), callCapacity)
	turns := p.Client.engine.turns
	if err := turns.Acquire(ctx, weight); err != nil {
		return nil, err
	}
	return sync.OnceFunc(func() { turns.Release(weight) }), nil
}
