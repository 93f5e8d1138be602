package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"pith/internal/base/changeset"
	"pith/internal/base/next"
	"pith/internal/base/progress"
	"pith/internal/base/secret"
	"pith/internal/base/text"
	"pith/internal/change/cmdline"
	"pith/internal/change/filter"
	"pith/internal/change/guard"
	"pith/internal/change/shell"
	"pith/internal/keep/session"
)

// RunRequest is a command line to run.
type RunRequest struct {
	Line       string
	Dir        string        // from the root
	Timeout    time.Duration // unlimited when zero
	Filter     bool          // cut long output down to its failures and totals
	Log        bool          // record the run, and the files that it changed
	Background bool          // start a job, and answer at once
}

// Run runs a command line that the guard does not refuse.
func (p *Project) Run(ctx context.Context, r RunRequest) (result *shell.Result, err error) {
	if r.Background && !p.Client.engine.Background {
		return nil, errors.New("a job ends with its server, and this pith exits now: use background=true through `pith mcp`")
	}
	if err := shell.Acceptable(r.Line); err != nil {
		return nil, err
	}
	command := shell.Command{Line: r.Line, Env: p.Client.Env, Timeout: r.Timeout, Archive: p.savedOutputs()}
	if command.Dir, err = p.workingFolder(r.Dir); err != nil {
		return nil, err
	}
	verdict := guard.Check(r.Line, guard.Place{Dir: command.Dir, Env: p.Client.Env, Roots: append([]string{p.Root}, p.Client.Roots()...)})
	if verdict.Refusal != "" {
		return nil, fmt.Errorf("refused: this command would %s. Nothing was run; name only what is meant", verdict.Refusal)
	}
	var watch *shell.Watch
	if r.Log {
		if watch, err = p.Tracker().Watch(ctx, command); err != nil {
			return nil, err
		}
	}
	if r.Background {
		result, err = p.startJob(ctx, command, watch)
	} else {
		result, err = p.runNow(ctx, command, r.Filter, watch)
	}
	if err != nil {
		watch.Cancel()
		return nil, err
	}
	result.Warnings = append(verdict.Warnings, result.Warnings...)
	return result, nil
}

func (p *Project) workingFolder(asked string) (string, error) {
	if asked == "" {
		return p.Root, nil
	}
	path, err := p.Workspace.Real(asked)
	if err != nil {
		return "", fmt.Errorf("cwd: %w", err)
	}
	if info, err := p.Workspace.Stat(path); err != nil || !info.IsDir() {
		return "", fmt.Errorf("cwd: no folder %s in %s", asked, p.Root)
	}
	return p.Workspace.Abs(path), nil
}

func (p *Project) runNow(ctx context.Context, command shell.Command, filter bool, watch *shell.Watch) (*shell.Result, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	run, err := shell.Start(context.WithoutCancel(ctx), command)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, run.Stop)()
	// An operation that runs a command for its own ends needs the command's end.
	if patience := progress.Patience(ctx, command.Timeout); patience < command.Timeout && p.Op == next.Shell && !p.isStep {
		if run.WaitFor(ctx, patience); run.Running() && ctx.Err() == nil {
			// With no room for a job, the command can only be waited for.
			if job, err := p.Client.engine.jobs.Adopt(run, p.Root, watch); err == nil {
				return p.handOver(ctx, job, filter)
			}
		}
	}
	run.Wait()
	result, err := p.collect(ctx, run, filter)
	if err == nil {
		result.Printed = p.printedBy(command)
		p.logRun(ctx, command.Line, result, watch)
	}
	return result, err
}

func (p *Project) printedBy(command shell.Command) (paths []string) {
	for _, operand := range filter.Printed(cmdline.Parse(command.Line, command.Dir, command.Env)) {
		if path, err := p.Workspace.Rel(operand); err == nil && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// handOver gives the output so far of a command that goes on as a job, because
// the client is about to stop waiting.
func (p *Project) handOver(ctx context.Context, job *shell.Job, filter bool) (*shell.Result, error) {
	result, err := p.collect(ctx, job.Run, filter)
	if err != nil {
		return nil, err
	}
	if result.Job = job.ID; result.Status != shell.Running {
		p.logRun(ctx, job.Line, result, job.End())
		return result, nil
	}
	result.Warnings = append(result.Warnings, fmt.Sprintf("not finished, and a client may stop waiting now; it has %s in all, and %s waits for the rest",
		job.Timeout, next.Shell.With("job", job.ID, "timeout", int(math.Ceil(job.Timeout.Seconds())))))
	return result, nil
}

func (p *Project) collect(ctx context.Context, run *shell.Run, filter bool) (*shell.Result, error) {
	result, err := run.Collect(ctx, filter)
	if err != nil {
		return nil, err
	}
	if filter || p.OwnBudget {
		result.Fill(p.MaxTokens)
	} else {
		result.Fill(math.MaxInt32) // JSON has no budget of its own
	}
	return result, nil
}

func (p *Project) startJob(ctx context.Context, command shell.Command, watch *shell.Watch) (*shell.Result, error) {
	job, err := p.Client.engine.jobs.Start(command, p.Root, watch)
	if err != nil {
		return nil, err
	}
	if watch != nil {
		p.logCommand(ctx, command.Line, "started as job "+job.ID, false)
	}
	return shell.Started(job.ID), nil
}

// JobRequest asks for a job's status and new output.
type JobRequest struct {
	ID           string
	Wait         time.Duration // for its end
	Stop, Filter bool
}

// Job looks at a job that Run started, in the root where it did.
func (p *Project) Job(ctx context.Context, r JobRequest) (*shell.Result, error) {
	// New output is given once, so there must be room for the call that shows it again.
	const leastRoom = 80
	job, err := p.Client.engine.jobs.Find(r.ID)
	switch {
	case err != nil:
		return nil, err
	case job.Root != p.Root:
		return nil, &RerouteError{Root: job.Root}
	case p.MaxTokens < leastRoom:
		return nil, Usagef("job needs max_tokens=%d or more", leastRoom)
	case r.Stop:
		job.Stop()
	case r.Wait > 0:
		if job.WaitFor(ctx, progress.Patience(ctx, r.Wait)); ctx.Err() != nil {
			return nil, ctx.Err() // nobody would read the output that this call took
		}
	}
	result, err := p.collect(ctx, job.Run, r.Filter)
	if err != nil {
		return nil, err
	}
	if result.Job = job.ID; result.Status != shell.Running {
		p.logRun(ctx, job.Line, result, job.End())
	}
	return result, nil
}

// logRun records a command that has ended, unless it has no watch. The command
// has run, so a fault here is only a notice.
func (p *Project) logRun(ctx context.Context, command string, result *shell.Result, watch *shell.Watch) {
	if watch == nil {
		return
	}
	ctx = context.WithoutCancel(ctx)
	detail := result.Outcome()
	if result.Failed() && result.FirstFailure() != "" {
		detail += ": " + shortened(result.FirstFailure(), 200)
	}
	p.logCommand(ctx, command, detail, result.Failed())
	if err := p.recordChanges(ctx, command, result, watch); err != nil {
		p.Notice("its files are not in the edit ledger: " + err.Error())
	}
}

func (p *Project) logCommand(ctx context.Context, command, detail string, failed bool) {
	p.Log(ctx, session.Event{Kind: session.Command, Text: shortened(command, 1000), Detail: detail, Failed: failed})
}

// shortened masks first, since a secret that is cut may no longer look like one.
func shortened(line string, limit int) string { return text.Shorten(secret.Mask(line), limit) }

func (p *Project) recordChanges(ctx context.Context, command string, result *shell.Result, watch *shell.Watch) error {
	written, versioned, err := watch.Changes(ctx)
	if err != nil || len(written)+len(versioned) == 0 {
		return err
	}
	log := p.EditLog(ctx)
	if written, err = log.Unrecorded(ctx, written, watch.Since); err != nil {
		return err
	}
	for _, files := range [][]changeset.File{written, versioned} {
		if len(files) == 0 {
			continue
		}
		if _, err := log.Record(ctx, changeset.Entry{Origin: "shell", Summary: shortened(command, 300), Files: files}); err != nil {
			return err
		}
		for _, file := range files {
			result.Changed = append(result.Changed, file.Path)
		}
	}
	slices.Sort(result.Changed)
	result.Changed = slices.Compact(result.Changed)
	return nil
}
