package engine

import (
	"context"
	"slices"

	"pith/internal/change/validate"
	"pith/internal/find/pathmatch"
)

// ValidateRequest asks for the syntax of some files to be checked.
type ValidateRequest struct {
	Paths []string
	Types bool // add the errors of a type checker
}

// Effect says that some languages are checked by a program of their own.
func (r ValidateRequest) Effect() Effect {
	if slices.ContainsFunc(r.Paths, validate.MayRunProgram) {
		return Reads | Runs
	}
	return Reads
}

// Validate checks files without running them.
func (p *Project) Validate(ctx context.Context, r ValidateRequest) (*validate.Result, error) {
	locate := func(asked string) (string, error) {
		location, err := p.Locate(ctx, asked, pathmatch.File)
		// The file that was meant may be of another kind than the one asked for.
		if err == nil && validate.MayRunProgram(location.Path) {
			err = p.Allows(Runs)
		}
		return location.Path, err
	}
	return validate.Files(ctx, p.Files(), p.joinIfOnePath(r.Paths), locate, r.Types)
}
