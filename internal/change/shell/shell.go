// Package shell runs a command line for an agent, now or as a background job,
// and finds the files that it changed. It never rewrites the command, and never
// filters anything but what the agent reads.
package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"pith/internal/base/environ"
	"pith/internal/base/proc"
	"pith/internal/change/cmdline"
	"pith/internal/change/filter"
)

// maxCommandBytes stays under the limit that Linux puts on one argument.
const maxCommandBytes = 120_000

// unattended turns off pagers, prompts and editors. Python would otherwise
// hold its output back, and lose it at a timeout.
var unattended = []string{
	"PAGER=cat", "GIT_PAGER=cat", "MANPAGER=cat", "GH_PAGER=cat", "SYSTEMD_PAGER=cat", "AWS_PAGER=",
	"GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never", "GH_PROMPT_DISABLED=1", "SSH_ASKPASS_REQUIRE=never", "PIP_NO_INPUT=1", "DEBIAN_FRONTEND=noninteractive",
	"GIT_EDITOR=true", "EDITOR=true", "VISUAL=true",
	"PYTHONUNBUFFERED=1",
}

// Command is what to run.
type Command struct {
	Line string
	Dir  string
	// Env is the whole environment that it runs in.
	Env []string
	// Timeout is unlimited when zero.
	Timeout time.Duration
	Archive filter.Archive
}

func (c Command) parse() *cmdline.Script { return cmdline.Parse(c.Line, c.Dir, c.Env) }

// Run is a command that has started.
type Run struct {
	Command
	script         *cmdline.Script
	process        *proc.Process
	started        time.Time
	stdout, stderr stream
}

// Acceptable says why no shell could take a command line, if none could.
func Acceptable(line string) error {
	if len(line) > maxCommandBytes {
		return fmt.Errorf("cmd has %d bytes, and the most is %d: write it to a script file, and run that", len(line), maxCommandBytes)
	}
	if strings.ContainsRune(line, 0) {
		return errors.New("cmd holds a NUL character, which no shell takes")
	}
	return nil
}

// Start starts a command in the system's shell. It ends, with all that it started, when ctx does.
func Start(ctx context.Context, command Command) (*Run, error) {
	program, flags, err := interpreter()
	if err != nil {
		return nil, err
	}
	run := &Run{Command: command, script: command.parse(), started: time.Now()}
	run.stdout.recording, run.stderr.recording = command.Archive.Record(), command.Archive.Record()
	run.process, err = proc.Start(ctx, proc.Command{
		Program: program, Args: append(flags, command.Line), Dir: command.Dir, Inherit: command.Env,
		Env:    append(slices.Clone(unattended), "PATH="+environ.Get(command.Env, "PATH")), // whole, as in the user's own shell
		Stdout: &run.stdout, Stderr: &run.stderr, Timeout: command.Timeout,
	})
	if err != nil {
		return nil, err
	}
	return run, nil
}

// interpreter is not $SHELL: agents write for bash, and the guard reads bash.
func interpreter() (program string, flags []string, err error) {
	candidates := []string{"bash -c --", "sh -c --", "/bin/sh -c --"}
	if runtime.GOOS == "windows" {
		// Git's sh, since bash may be the door to another system. Git's installer
		// puts only its cmd folder on PATH.
		if git, err := proc.LookPath("git"); err == nil {
			if sh, err := proc.LookPath(filepath.Join(git, "../../bin/sh")); err == nil {
				return sh, []string{"-c", "--"}, nil
			}
		}
		candidates = []string{"sh -c --", "pwsh -NoProfile -NonInteractive -Command", "powershell -NoProfile -NonInteractive -Command"}
	}
	for _, candidate := range candidates {
		words := strings.Fields(candidate)
		if program, err = proc.LookPath(words[0]); err == nil {
			return program, words[1:], nil
		}
	}
	return "", nil, fmt.Errorf("no shell to run commands in: %w", err)
}

// Wait returns when the command has ended.
func (r *Run) Wait() { r.process.Wait() }

// WaitFor returns when the command has ended, or ctx has, or the time is up.
func (r *Run) WaitFor(ctx context.Context, limit time.Duration) {
	select {
	case <-r.process.Done():
	case <-ctx.Done():
	case <-time.After(limit):
	}
}

// Stop ends the command and all that it started.
func (r *Run) Stop() { r.process.Stop() }

// Running reports whether the command has not ended yet.
func (r *Run) Running() bool {
	select {
	case <-r.process.Done():
		return false
	default:
		return true
	}
}

// Collect returns the status, and the output that no earlier Collect has.
func (r *Run) Collect(ctx context.Context, filtered bool) (*Result, error) {
	// The status is taken first, so that an ended command has no output left over.
	result := &Result{Status: Running, DurationMS: time.Since(r.started).Milliseconds()}
	if !r.Running() {
		result.setEnd(r.process.Wait())
	}
	stdout, stderr := r.stdout.swap(r.Archive.Record()), r.stderr.swap(r.Archive.Record())
	lines := stdout.Lines() + stderr.Lines()
	stdoutMode, stderrMode := filter.Paged, filter.Paged
	if filtered {
		stdoutMode, stderrMode = filter.ModeFor(r.script, lines), filter.ModeFor(&cmdline.Script{}, lines)
	}
	// A cancelled command still gives what it printed.
	ctx = context.WithoutCancel(ctx)
	err := errors.Join(result.stdout.load(ctx, stdout, stdoutMode), result.stderr.load(ctx, stderr, stderrMode))
	if err == nil && result.Failed() {
		filter.MarkFailed(result.stdout.Output, result.stderr.Output)
	}
	return result, err
}

// stream is a recording that can be replaced while the command writes.
type stream struct {
	mutex     sync.Mutex
	recording *filter.Recording
}

func (s *stream) Write(data []byte) (int, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.recording.Write(data)
}

func (s *stream) swap(next *filter.Recording) *filter.Recording {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	previous := s.recording
	s.recording = next
	return previous
}

// printed is what a command wrote to one stream.
type printed struct {
	*filter.Output
	source filter.Source
}

func (p *printed) load(ctx context.Context, recording *filter.Recording, mode filter.Mode) error {
	p.source = recording.Source()
	return recording.Replay(func(text io.Reader) (err error) {
		p.Output, err = filter.Read(ctx, text, filter.Options{Mode: mode})
		return err
	})
}
