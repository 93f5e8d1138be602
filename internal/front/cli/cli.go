// Package cli is pith's command line: a subcommand for each declared tool, and
// the commands that only a person runs. It never holds a feature's logic.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"pith/internal/base/next"
	"pith/internal/engine"
	"pith/internal/tool"
	"pith/internal/tool/catalog"
	"pith/internal/tool/compat"
)

// Exit codes, beside 0 for an answer.
const (
	exitFailure     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// An exitCode ends pith with that status. What there was to say has been said.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

// app is what every command shares.
type app struct {
	registry *tool.Registry
	options  tool.Options
	client   engine.Client
	json     bool
	color    string
	parsed   bool // the command line was understood, and its command has started
}

// Main runs one command line, and returns its exit code.
func Main(args []string) int {
	ctx, stop := interruptible()
	defer stop()
	dir, _ := os.Getwd() // one that is gone is reported when the project is opened
	a := &app{registry: catalog.Registry(), client: engine.Client{Env: os.Environ(), Dir: dir, JoinSession: true, WholeExports: true}}
	a.options.Tree.Layers, next.Spell = new(compat.Ctree).Layers, a.registry.Speller()
	command, err := a.commandFor(os.Args[0], args).ExecuteContextC(ctx)
	if code, isCode := errors.AsType[exitCode](err); isCode || err == nil || isClosedPipe(err) {
		return int(code)
	}
	if ctx.Err() != nil {
		return exitInterrupted
	}
	fmt.Fprintln(os.Stderr, a.styleFor(os.Stderr).paint(red, "pith:"), err)
	if _, isUsage := errors.AsType[*engine.UsageError](err); a.parsed && !isUsage {
		return exitFailure
	}
	fmt.Fprintf(os.Stderr, "See `%s --help`.\n", command.CommandPath())
	return exitUsage
}

// interruptible gives a context that a signal ends. Work that does not stop
// soon after, such as a read from a terminal, is not waited for.
func interruptible() (context.Context, func()) {
	const patience = 3 * time.Second
	// With this signal caught, a write to a closed pipe is an ordinary error.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	disarm := context.AfterFunc(ctx, func() {
		stop() // a second signal ends pith at once
		time.Sleep(patience)
		os.Exit(exitInterrupted)
	})
	return ctx, func() { disarm(); stop() }
}

func isClosedPipe(err error) bool {
	// Only pith's own output counts: a child's closed pipe is a failure to report.
	failure, isFile := errors.AsType[*os.PathError](err)
	return isFile && failure.Path == os.Stdout.Name() && errors.Is(err, errClosedPipe)
}

// serve sets the options of a process that takes many calls.
func (a *app) serve() {
	a.options.Watch, a.options.Background = true, true
	a.client.JoinSession, a.client.WholeExports = false, false
}

// withHost gives work a host under the user's options, and closes it afterwards.
func (a *app) withHost(work func(*tool.Host) error) error {
	host, err := tool.NewHost(a.registry, a.options)
	if err != nil {
		return err
	}
	return errors.Join(work(host), host.Close())
}

// withCaller is withHost for a command that makes calls of its own.
func (a *app) withCaller(work func(*tool.Caller) error) error {
	return a.withHost(func(host *tool.Host) error { return work(host.Connect(a.client)) })
}
