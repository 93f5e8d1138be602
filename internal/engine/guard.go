package engine

import (
	"context"
	"fmt"
	"strings"

	"pith/internal/base/next"
)

// Effect is a set of things that a call may do.
type Effect uint8

// The effects.
const (
	Reads   Effect = 1 << iota
	Writes         // changes files, stored data or an outside service
	Runs           // starts a program that may run the project's code
	Network        // talks to another server
)

// EffectNames are the effects' names, by bit.
var EffectNames = []string{"reads", "writes", "runs", "network"}

// Has reports whether any of other's effects is in the set.
func (e Effect) Has(other Effect) bool { return e&other != 0 }

func (e Effect) String() string {
	var names []string
	for bit, name := range EffectNames {
		if e.Has(1 << bit) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

// Ban forbids an operation or some effects, for a call and all its steps.
type Ban struct {
	Op     next.Op
	Effect Effect
	Reason string // why, and what would lift it
}

// Bans is all that a call may not do.
type Bans []Ban

// Check returns an error, which starts with name, if a call is forbidden.
func (bans Bans) Check(name string, op next.Op, effect Effect) error {
	for _, ban := range bans {
		does := "uses the network"
		switch banned := effect & ban.Effect; {
		case op != "" && op == ban.Op:
			return fmt.Errorf("%s refused: %s", name, ban.Reason)
		case banned == 0:
			continue
		case banned.Has(Writes):
			does = "writes"
		case banned.Has(Runs):
			does = "runs a program"
		}
		return fmt.Errorf("%s refused, because this call %s: %s", name, does, ban.Reason)
	}
	return nil
}

// Allows returns an error if the call may not have an effect.
func (p *Project) Allows(effect Effect) error { return p.Bans.Check(p.Name, "", effect) }

// EffectOf is what a request's Effect method says, or else otherwise.
func EffectOf(request any, otherwise Effect) Effect {
	if effective, says := request.(interface{ Effect() Effect }); says {
		return effective.Effect()
	}
	return otherwise
}

// Step runs one of Project's methods as a part of p's call, under the same
// guards and overlays. A request with no Effect method only reads.
func Step[Q, R any](ctx context.Context, p *Project, op next.Op, method func(*Project, context.Context, Q) (R, error), request Q) (none R, err error) {
	step := *p
	step.Name, step.Op, step.Effect, step.isStep = op.String(), op, EffectOf(request, Reads), true
	if err := p.Bans.Check(step.Name, op, step.Effect); err != nil {
		return none, err
	}
	return method(&step, ctx, request)
}

// WithBudget is the project for a step that gets only a share of the reply.
func (p *Project) WithBudget(tokens int) *Project {
	step := *p
	step.MaxTokens = max(tokens, 1)
	return &step
}
