package engine

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"pith/internal/base/changeset"
	"pith/internal/base/next"
	"pith/internal/base/syntax"
	"pith/internal/base/userdir"
	"pith/internal/change/edit"
	"pith/internal/change/validate"
	"pith/internal/find/pathmatch"
	"pith/internal/find/references"
	"pith/internal/keep/editlog"
	"pith/internal/task/refactor"
	"pith/internal/task/verify"
)

// EditRequest is changes to make, all or nothing. The renames come first.
type EditRequest struct {
	edit.Request
	Renames []refactor.Rename
	// Verify checks all the changes afterwards, and Tests runs their tests too.
	Verify, Tests bool
}

// EditResult lets the session know which files and symbols are in hand.
type EditResult struct {
	*edit.Result
	Verified *verify.Result `json:"verify,omitempty"`
}

// Edit changes files as one entry of the edit log.
func (p *Project) Edit(ctx context.Context, r EditRequest) (none EditResult, err error) {
	if err := p.refuseLibrary(ctx); err != nil {
		return none, err
	}
	r.Renames = slices.Clone(r.Renames)
	for i, rename := range r.Renames {
		if rename.Path == "" {
			continue
		}
		location, err := p.LocateExact(rename.Path)
		if err != nil {
			return none, p.withSimilarFiles(ctx, rename.Path, err)
		}
		if r.Renames[i].Path, err = p.Workspace.Real(location.Path); err != nil {
			return none, err
		}
	}
	planner := p.planner()
	renames, err := planner.PlanRenames(ctx, r.Renames)
	if err != nil {
		return none, err
	}
	onlyRenames := len(renames.Outcomes) > 0 && len(r.Steps) == 0
	r.Steps = renames.Around(r.Steps, p.Workspace)
	removals := planner.PlanRemovals(ctx, r.Steps)
	result, err := p.editor(ctx).Apply(ctx, r.Request)
	if missing, ok := errors.AsType[*edit.MissingError](err); ok {
		return none, p.withSimilarFiles(ctx, missing.Path, err)
	}
	if err != nil {
		return none, err
	}
	result.Renames, result.Left = renames.Outcomes, renames.Left
	// A type's new name changes the signatures that name it, but none of their calls.
	for i := 0; onlyRenames && i < len(result.Files); i++ {
		result.Files[i].Signatures = nil
	}
	if err := planner.AddLeftovers(ctx, result, removals); err != nil {
		p.Notice("the uses of what was removed could not be found: " + err.Error())
	}
	return p.verified(ctx, p.completed(ctx, result), r), nil
}

// withSimilarFiles names the files that may have been meant, and takes none.
func (p *Project) withSimilarFiles(ctx context.Context, asked string, missing error) error {
	paths, err := p.PathIndex(ctx)
	if _, absent := p.Workspace.Stat(asked); err != nil || absent == nil {
		return missing
	}
	return fmt.Errorf("%w%s", missing, paths.Resolve(asked, pathmatch.File).Nearest())
}

// completed adds what only the whole project can say of an edit. The files are
// written by now, so nothing here may fail the call.
func (p *Project) completed(ctx context.Context, result *edit.Result) EditResult {
	if err := p.planner().AddCallers(ctx, result); err != nil {
		p.Notice("the callers of a changed signature could not be found: " + err.Error())
	}
	// Each root counts its own entries, so an id alone would undo another edit.
	if result.ID != 0 && p.Origin == "" && !p.inMainRoot() {
		p.Notice("to undo: " + next.EditLog.Action("undo", "id", result.ID, "file", p.Workspace.Abs(result.Files[0].Path)).String())
	}
	return EditResult{Result: result}
}

// Shown is the files that the edit left, and their changed symbols.
func (r EditResult) Shown() (shown []Shown) {
	for _, file := range r.Files {
		if file.ChangeType == changeset.Deleted || file.MovedTo != "" {
			continue
		}
		shown = append(shown, Shown{Path: file.Path})
		for _, symbol := range file.Symbols {
			shown = append(shown, Shown{Path: file.Path, Symbol: symbol})
		}
	}
	return shown
}

func (p *Project) planner() refactor.Planner {
	return refactor.Planner{Files: p.Files(), View: p.freshView, Imports: p.Imports(), Notify: p.Notice, Refine: p.refineIfAllowed}
}

func (p *Project) refineIfAllowed(ctx context.Context, found *references.Result) (server string, err error) {
	if err := p.Allows(Runs); err != nil {
		return "", err
	}
	return p.refine(ctx, found)
}

func (p *Project) editor(ctx context.Context) *edit.Editor {
	return &edit.Editor{
		Workspace: p.Workspace,
		Journal:   p.EditLog(ctx),
		Parser:    p.Parser(),
		LockDirs:  []string{filepath.Join(p.CacheDir, "locks"), filepath.Join(userdir.Cache(), "locks")},
		Check: func(ctx context.Context, path string, text []byte) (string, []syntax.Error) {
			return validate.Text(ctx, p.Parser(), path, text, p.Allows(Runs) == nil)
		},
		Hidden: p.withheld,
		Notify: p.Notice,
	}
}

// recoverEdits settles interrupted edits, so that no call shows half of a
// batch. Where writing is forbidden, the reply says that they wait.
func (p *Project) recoverEdits(ctx context.Context) {
	// A database that cannot be read is reported by the calls that need it.
	pending, _ := (&editlog.Log{Store: p.Store}).Pending(ctx)
	if len(pending) > 0 {
		if err := p.editor(ctx).Recover(ctx, p.Allows(Writes) == nil); err != nil {
			p.Notice("an interrupted edit is not settled yet: " + err.Error())
		}
	}
}
