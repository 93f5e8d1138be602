// Package proc runs child processes: with a time limit, bounded output, and an
// end for the whole tree on cancellation or when pith itself dies. It never
// resolves a program from the working folder, gives a child pith's terminal or
// standard input, or passes on pith's own credentials.
package proc

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

// DefaultMaxOutput is how many bytes of each stream a Result keeps.
const DefaultMaxOutput = 16 << 20

// Command says what to run.
type Command struct {
	// Program is a name on PATH or an absolute path.
	Program string
	Args    []string
	Dir     string
	// Inherit is the environment that the child starts from, and whose PATH
	// finds Program. It is pith's own when nil.
	Inherit []string
	// Env changes that environment: "NAME=value" sets, and "NAME" removes.
	Env []string
	// Stdin is empty when nil.
	Stdin io.Reader
	// Stdout and Stderr take the output as it comes, and must not block for
	// good. An *os.File is handed to the child. When nil, the Result has it.
	Stdout, Stderr io.Writer
	// Timeout is unlimited when zero.
	Timeout time.Duration
	// MaxOutput replaces DefaultMaxOutput.
	MaxOutput int
}

// Result is how a command ended.
type Result struct {
	// ExitCode is 128 plus the signal's number after a signal, as in a shell.
	ExitCode int
	// Signal names the signal that ended the command, such as "SIGKILL".
	Signal   string
	TimedOut bool
	// Stopped is set after a cancellation or Stop.
	Stopped bool
	// LeftRunning reports children that the command put in the background.
	// They end with pith, unless they made themselves daemons.
	LeftRunning bool
	Duration    time.Duration
	Stdout      []byte
	Stderr      []byte
	// Truncated reports that Stdout or Stderr holds only the start.
	Truncated bool
}

// OK reports that the command ran to its end and exited with 0.
func (r Result) OK() bool { return r.ExitCode == 0 && !r.TimedOut && !r.Stopped }

// Process is a started command.
type Process struct {
	pid    int
	stop   context.CancelFunc
	done   chan struct{}
	result Result
}

// Run runs a command to its end. The error says that it could not start or that
// ctx ended; an exit status and a timeout are in the Result.
func Run(ctx context.Context, command Command) (Result, error) {
	process, err := Start(ctx, command)
	if err != nil {
		return Result{}, err
	}
	result := process.Wait()
	if result.Stopped {
		return result, ctx.Err()
	}
	return result, nil
}

// Start starts a command, whose tree is ended when ctx ends.
func Start(ctx context.Context, command Command) (*Process, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if command.Inherit == nil {
		command.Inherit = os.Environ()
	}
	path, err := LookPathIn(command.Inherit, command.Program)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(path, command.Args...)
	cmd.Dir, cmd.Stdin = command.Dir, command.Stdin
	cmd.Env = command.environment()
	cmd.WaitDelay = quietPeriod // a reader given as Stdin may never end

	limit := cmp.Or(command.MaxOutput, DefaultMaxOutput)
	stdout, err := newOutput(command.Stdout, limit)
	if err != nil {
		return nil, err
	}
	defer stdout.closeChildEnd()
	stderr, err := newOutput(command.Stderr, limit)
	if err != nil {
		return nil, err
	}
	defer stderr.closeChildEnd()
	cmd.Stdout, cmd.Stderr = stdout.childEnd, stderr.childEnd

	started := time.Now()
	tree, err := startTree(cmd)
	if err != nil {
		return nil, fmt.Errorf("start %s: %w", command.Program, err)
	}
	ctx, stop := context.WithCancel(ctx)
	process := &Process{pid: cmd.Process.Pid, stop: stop, done: make(chan struct{})}
	go func() {
		defer close(process.done)
		defer stop()
		result := await(ctx, cmd, tree, command.Timeout)
		result.Duration = time.Since(started)
		result.Stdout, result.Stderr = stdout.finish(), stderr.finish()
		result.Truncated = stdout.kept.truncated || stderr.kept.truncated
		result.LeftRunning = tree.release()
		process.result = result
	}()
	return process, nil
}

func await(ctx context.Context, cmd *exec.Cmd, tree *tree, timeout time.Duration) Result {
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // the status is read from ProcessState
		close(exited)
	}()
	var expired <-chan time.Time
	if timeout > 0 {
		expired = time.After(timeout)
	}
	var result Result
	select {
	case <-exited:
	case <-expired:
		result.TimedOut = true
		tree.kill()
	case <-ctx.Done():
		result.Stopped = true
		tree.kill()
	}
	select {
	case <-exited:
		result.ExitCode, result.Signal = exitStatus(cmd.ProcessState)
	case <-time.After(time.Second):
		// Another user's process, as under sudo, cannot be killed.
		result.ExitCode = -1
	}
	return result
}

// PID is the id of the command's own process.
func (p *Process) PID() int { return p.pid }

// Done is closed once the command has ended and its output is delivered.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait returns when the command has ended, whatever it left in the background.
func (p *Process) Wait() Result {
	<-p.done
	return p.result
}

// Stop ends the whole tree, and waits for that.
func (p *Process) Stop() Result {
	p.stop()
	return p.Wait()
}
