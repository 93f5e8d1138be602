package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"pith/internal/base/budget"
	"pith/internal/base/git"
	"pith/internal/base/next"
	"pith/internal/change/typecheck"
	"pith/internal/change/validate"
	"pith/internal/find/pathmatch"
	"pith/internal/task/verify"
)

// ValidateRequest asks whether some files, or else the changes, are sound.
type ValidateRequest verify.Request

// Effect says that some languages are checked by a program of their own. A type
// checker that is forbidden is left out, and the reply says so.
func (r ValidateRequest) Effect() Effect {
	if r.Tests || slices.ContainsFunc(r.Paths, validate.MayRunProgram) {
		return Reads | Runs
	}
	return Reads
}

var errUntrusted = errors.New("the project is not trusted (the user can run `pith trust`)")

// reasonAgainst is why an effect is banned, for a call that goes on without it.
func (bans Bans) reasonAgainst(effect Effect) error {
	for _, ban := range bans {
		if ban.Effect.Has(effect) {
			return errors.New(ban.Reason)
		}
	}
	return nil
}

// Validate checks syntax and types, and finds or runs the tests.
func (p *Project) Validate(ctx context.Context, r ValidateRequest) (*verify.Result, error) {
	if r.Tests {
		// Whoever may run no command may run no test.
		if err := p.Bans.Check(p.Name, next.Shell, Runs|Writes); err != nil {
			return nil, err
		}
	}
	programs := typecheck.Request{Root: p.Root, CacheDir: p.CacheDir, Env: p.Client.Env, Forbidden: p.Bans.reasonAgainst(Runs), Offline: p.Allows(Network) != nil}
	if !p.Trusted() {
		programs.Untrusted = errUntrusted
	}
	// A build writes in the project.
	programs.Untrusted = cmp.Or(programs.Untrusted, p.Bans.reasonAgainst(Writes))
	locate := func(asked string) (path string, err error) {
		if path = asked; len(r.Paths) > 0 {
			location, err := p.Locate(ctx, asked, pathmatch.File)
			if path = location.Path; err != nil {
				return path, err
			}
		}
		// The file that was meant may be of another kind than the one asked for.
		if validate.MayRunProgram(path) {
			err = p.Allows(Runs)
		}
		return path, err
	}
	r.Paths = p.joinIfOnePath(r.Paths)
	verifier := verify.Verifier{Files: p.Files(), View: p.View, Graph: p.Graph, Imports: p.Imports(), Locate: locate, Programs: programs, Archive: p.savedOutputs()}
	return verifier.Verify(ctx, verify.Request(r))
}

// verified adds the check that an edit asked for. The files are written by now,
// so nothing here may fail the call.
func (p *Project) verified(ctx context.Context, result EditResult, r EditRequest) EditResult {
	if !r.Verify && !r.Tests {
		return result
	}
	if r.DryRun {
		p.Notice("not verified, since a dry run writes nothing")
		return result
	}
	request := ValidateRequest{Types: true, Tests: r.Tests}
	_, err := p.freshView(ctx)
	if err == nil {
		result.Verified, err = Step(ctx, p, next.Validate, (*Project).Validate, request)
	}
	// Where git knows nothing of the edited files, they are checked whole.
	if git.Unavailable(err) || err == nil && result.Verified.Changed == 0 {
		for _, shown := range result.Shown() {
			if shown.Symbol == "" {
				request.Paths = append(request.Paths, shown.Path)
			}
		}
		result.Verified, err = Step(ctx, p, next.Validate, (*Project).Validate, request)
	}
	if err != nil {
		p.Notice("the edit is made, but not verified: " + err.Error())
	}
	return result
}

// Render prints what the edit did, and then any verdict.
func (r EditResult) Render(page *budget.Page) {
	if r.Verified == nil {
		r.Result.Render(page)
	} else {
		page.Share(r.Result.Render, r.Verified.Render)
	}
}
