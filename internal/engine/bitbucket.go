package engine

import (
	"context"
	"errors"
	"strings"

	"pith/internal/base/changeset"
	"pith/internal/client/bitbucket"
)

// Checkout is the project as Bitbucket's settings know it.
func (p *Project) Checkout() bitbucket.Checkout {
	return bitbucket.Checkout{Root: p.Root, StateDir: p.StateDir}
}

// Bitbucket makes one request, and adds it to the edit log if it writes.
func (p *Project) Bitbucket(ctx context.Context, request bitbucket.Request) (*bitbucket.Answer, error) {
	if unused := request.Unused(); len(unused) > 0 {
		p.Notice(request.Action + " takes no " + strings.Join(unused, " or ") + ", so that was ignored")
	}
	answer, err := bitbucket.Do(ctx, p.Checkout(), request)
	if wrong, isWrong := errors.AsType[*bitbucket.ArgumentError](err); isWrong {
		return nil, Usagef("%v", wrong)
	}
	if errors.Is(err, bitbucket.ErrUnknownOutcome) {
		p.recordRemoteWrite(ctx, request.Action+", outcome unknown: "+err.Error())
	} else if err == nil && bitbucket.Writes(request.Action) {
		p.recordRemoteWrite(ctx, request.Action+" "+answer.Heading())
	}
	return answer, err
}

// recordRemoteWrite cannot fail the call, whose write has already happened.
func (p *Project) recordRemoteWrite(ctx context.Context, summary string) {
	ctx = context.WithoutCancel(ctx)
	if _, err := p.EditLog(ctx).Record(ctx, changeset.Entry{Origin: "bitbucket", Summary: summary}); err != nil {
		p.Notice("not in the edit ledger: " + err.Error())
	}
}
