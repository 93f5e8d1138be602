package shell

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"pith/internal/base/budget"
	"pith/internal/base/next"
	"pith/internal/base/proc"
)

// Status is the state of a command.
type Status string

// The states.
const (
	Running  Status = "running"
	Exited   Status = "exited"
	TimedOut Status = "timed_out"
	Stopped  Status = "stopped"
)

// The statuses that timeout(1) and an interrupted shell give.
const (
	timeoutCode = 124
	stoppedCode = 130
)

// Result is a command's status and output.
type Result struct {
	// ExitCode is absent while a job runs.
	ExitCode   *int   `json:"exit_code"`
	Stdout     string `json:"stdout"`
	Stderr     string `json:"stderr"`
	DurationMS int64  `json:"duration_ms"`
	Status     Status `json:"status"`
	TimedOut   bool   `json:"timed_out"`
	Signal     string `json:"signal,omitempty"`
	Job        string `json:"job,omitempty"`
	// Note says what was left out of the output, and the call that shows it.
	Note     string   `json:"note,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	// Changed is the files that went to the edit ledger.
	Changed []string `json:"changed_files,omitempty"`
	// Printed is the project's files that the command showed, as cat does.
	Printed []string `json:"-"`

	stdout, stderr printed
}

// Started is the answer to a job's start.
func Started(job string) *Result { return &Result{Status: Running, Job: job} }

func (r *Result) setEnd(end proc.Result) {
	code := end.ExitCode
	r.Status, r.Signal, r.DurationMS = Exited, end.Signal, end.Duration.Milliseconds()
	switch {
	case end.TimedOut:
		r.Status, r.TimedOut, code = TimedOut, true, timeoutCode
	case end.Stopped:
		// A program may answer SIGTERM with 0, but its work was not done.
		r.Status, code = Stopped, cmp.Or(max(code, 0), stoppedCode)
	}
	r.ExitCode = &code
	if end.LeftRunning {
		r.Warnings = append(r.Warnings, "a child still runs, unread, until pith ends; background=true keeps a command's output")
	}
}

// Failed reports an end other than an exit with 0 or a stop on request.
func (r *Result) Failed() bool { return r.ExitCode != nil && *r.ExitCode != 0 && r.Status != Stopped }

// Outcome is the status in words.
func (r *Result) Outcome() string {
	took := (time.Duration(r.DurationMS) * time.Millisecond).String()
	if r.DurationMS >= 1000 {
		took = fmt.Sprintf("%.1fs", float64(r.DurationMS)/1000)
	}
	switch {
	case r.Status == Running && r.stdout.Output == nil:
		return fmt.Sprintf("started: %s gives its output, and with stop=true ends it", next.Shell.With("job", r.Job))
	case r.Status == Running:
		return "running for " + took
	case r.Status == TimedOut:
		return fmt.Sprintf("exit %d: timed out after %s and was killed; raise timeout, or use background=true", *r.ExitCode, took)
	case r.Status == Stopped:
		return "stopped after " + took
	case r.Signal != "":
		return fmt.Sprintf("exit %d (%s) in %s", *r.ExitCode, r.Signal, took)
	}
	return fmt.Sprintf("exit %d in %s", *r.ExitCode, cmp.Or(strings.TrimPrefix(took, "0s"), "0ms"))
}

// FirstFailure is the line of output that best says what went wrong, if any does.
func (r *Result) FirstFailure() string {
	return cmp.Or(r.stdout.FirstFailure(), r.stderr.FirstFailure())
}

// Fill sets Stdout, Stderr and Note, to at most tokens together.
func (r *Result) Fill(tokens int) { r.Stdout, r.Stderr, r.Note = r.share(tokens) }

// share gives each stream half of the room, and what the other does not use.
func (r *Result) share(tokens int) (stdout, stderr, note string) {
	if r.stdout.Output == nil {
		return "", "", ""
	}
	errorPart := r.stderr.Show(tokens/2, r.stderr.source)
	outputPart := r.stdout.Show(tokens-errorPart.Tokens(r.stderr.source), r.stdout.source)
	if errorPart.LeftOut > 0 {
		errorPart = r.stderr.Show(tokens-outputPart.Tokens(r.stdout.source), r.stderr.source)
	}
	note = outputPart.Note(r.stdout.source)
	if errorNote := errorPart.Note(r.stderr.source); errorNote != "" {
		note = strings.TrimSpace(note + " … stderr: " + strings.TrimPrefix(errorNote, "… "))
	}
	return outputPart.Text, errorPart.Text, note
}

// Render writes the status first, so that no budget can hide a failure.
func (r *Result) Render(page *budget.Page) {
	const labelTokens = 8
	if r.Job == "" {
		page.Must(r.Outcome())
	} else {
		page.Must("job " + r.Job + " " + r.Outcome())
	}
	for _, warning := range r.Warnings {
		page.Must("warning: " + warning)
	}
	stdout, stderr, note := r.share(page.Left() - labelTokens)
	if note != "" {
		page.Footer(note)
	}
	if stdout != "" {
		page.Must(stdout)
	}
	if stderr != "" {
		page.Must("stderr:\n" + stderr)
	}
}
