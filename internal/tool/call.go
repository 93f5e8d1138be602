package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"pith/internal/base/budget"
	"pith/internal/base/source"
	"pith/internal/keep/overlay"
	"pith/internal/tool/project"
)

// Call is one running call.
type Call struct {
	Caller     *Caller
	Agent      string
	Tool       *Tool
	Effect     Effect
	Project    *project.Project
	Lens       source.Overlays
	Overlays   []overlay.Overlay // those that Lens was made from
	MaxTokens  int
	InWorktree bool   // Project is a linked worktree of Home
	Origin     string // set when another project's agent makes the call

	home    *project.Project // the main root, if the call's path led to another
	request Request
	bans    []Ban
	notices *notices
	view    *sharedView
}

type sharedView struct {
	sync.Mutex
	current *source.View
}

type notices struct {
	sync.Mutex
	lines []string
}

// Notice adds a line to the start of the reply, once.
func (c *Call) Notice(line string) {
	c.notices.Lock()
	defer c.notices.Unlock()
	if line != "" && !slices.Contains(c.notices.lines, line) {
		c.notices.lines = append(c.notices.lines, line)
	}
}

// Args is the arguments as they were sent.
func (c *Call) Args() map[string]any { return c.request.Args }

// Allows returns an error if the call may not have an effect.
func (c *Call) Allows(effect Effect) error {
	for _, ban := range c.bans {
		if banned := effect & ban.Effect; banned != 0 {
			return fmt.Errorf("%s refused, because this call %s: %s", c.Tool.Name, describe(banned), ban.Reason)
		}
	}
	return nil
}

// CanUse returns an error if the user has disabled the tool of that name.
func (c *Call) CanUse(name string) error {
	if slices.ContainsFunc(c.Caller.Host.disabled, func(tool *Tool) bool { return tool.Name == name }) {
		return fmt.Errorf("%s refused: pith was started with --disable %[1]s", name)
	}
	return nil
}

func describe(effect Effect) string {
	switch {
	case effect.Has(Writes):
		return "writes"
	case effect.Has(Runs):
		return "runs a program"
	default:
		return "uses the network"
	}
}

// Invoke runs another tool as a part of this call, under the same guards,
// project and overlays.
func (c *Call) Invoke(ctx context.Context, name string, args map[string]any) (Result, error) {
	inner := *c
	inner.request.Tool, inner.request.Args = name, args
	prepared, err := inner.prepare()
	if err != nil {
		return nil, err
	}
	return prepared.run(ctx, &inner)
}

// Forward makes a whole call on behalf of a gateway, which returns the Reply as
// its own result. This call's guards still hold.
func (c *Call) Forward(ctx context.Context, request Request) (Result, error) {
	request.JSON = c.request.JSON
	request.Root = cmp.Or(request.Root, c.request.Root)
	request.Origin = cmp.Or(request.Origin, c.Origin)
	request.Bans = slices.Concat(c.request.Bans, request.Bans)
	if asked := c.askedBudget(); asked != nil && request.Args[maxTokensName] == nil {
		request.Args = withArgument(request.Args, maxTokensName, asked)
	}
	reply, err := c.Caller.Call(ctx, request)
	if err != nil {
		return nil, err
	}
	return reply, nil
}

// HasOwnBudget reports whether the caller gave max_tokens.
func (c *Call) HasOwnBudget() bool { return c.askedBudget() != nil }

func (c *Call) askedBudget() any {
	for key, value := range c.request.Args {
		if sameName(key, maxTokensName) {
			return value
		}
	}
	return nil
}

func withArgument(args map[string]any, key string, value any) map[string]any {
	extended := map[string]any{key: value}
	for name, given := range args {
		if !sameName(name, key) || given != nil {
			extended[name] = given
		}
	}
	return extended
}

// noTool takes max_tokens and nothing else.
var noTool = Define[struct{}](Spec{}, nil)

// prepare is the one way to a handler, so that no route avoids the guards.
func (c *Call) prepare() (prepared, error) {
	host := c.Caller.Host
	tool, err := host.Registry.Lookup(c.request.Tool)
	if err == nil {
		c.Tool, err = tool, c.CanUse(tool.Name)
	}
	if err != nil {
		// The refusal keeps to the budget too. One that cannot be read is none.
		asked, _ := noTool.prepare(map[string]any{maxTokensName: c.askedBudget()})
		c.MaxTokens = cmp.Or(asked.maxTokens, c.MaxTokens)
		return prepared{}, err
	}
	call, err := tool.prepare(c.request.Args)
	if c.MaxTokens = host.budgetOf(tool, call.maxTokens); err != nil {
		return call, err
	}
	c.Effect = call.effect
	return call, c.Allows(call.effect)
}

func (c *Call) run(ctx context.Context) (*Reply, error) {
	prepared, err := c.prepare()
	if err != nil {
		return nil, err
	}
	if c.Project, err = c.openProject(prepared.paths); err != nil {
		return nil, err
	}
	defer c.Project.Release()
	if c.home != nil {
		defer c.home.Release()
	}
	observer := c.Caller.Host.Registry.Observer
	observed := observer != nil && !c.Tool.Gateway
	if observed {
		if err := observer.Before(ctx, c); err != nil {
			return nil, err
		}
	}
	result, err := prepared.run(ctx, c)
	if found, elsewhere := errors.AsType[*inOtherRoot](err); elsewhere {
		observed = false // the call that is made there is
		result, err = c.retryElsewhere(ctx, found.path)
	}
	if observed {
		observer.After(ctx, c, result, err)
	}
	for _, notice := range c.Project.TakeNotices() {
		c.Notice(notice)
	}
	if err != nil {
		return nil, err
	}
	reply := c.reply(result)
	if observed {
		observer.Sent(ctx, c, reply)
	}
	return reply, nil
}

func (c *Call) reply(result Result) *Reply {
	reply := &Reply{Result: result, Notices: c.notices.lines}
	if passed, ok := result.(*Reply); ok {
		if len(reply.Notices) == 0 {
			return passed
		}
		reply = &Reply{Result: passed.Result, Notices: slices.Concat(reply.Notices, passed.Notices), budget: passed.budget}
	}
	if reply.budget = cmp.Or(reply.budget, c.MaxTokens); !c.request.JSON {
		reply.Text = budget.Fit(reply.budget, reply.Render)
	}
	return reply
}

// fittedError is an error with the call's notices, cut to its budget.
type fittedError struct {
	text  string
	cause error
}

func (e *fittedError) Error() string { return e.text }
func (e *fittedError) Unwrap() error { return e.cause }

func (c *Call) fitError(err error) error {
	reply := Reply{Result: Message{err.Error()}, Notices: c.notices.lines}
	// A broken file is announced on every call, and may be what stops this one too.
	if at := slices.IndexFunc(reply.Notices, func(notice string) bool { return strings.HasPrefix(notice, err.Error()) }); at >= 0 {
		reply = Reply{Result: Message{reply.Notices[at]}, Notices: slices.Delete(slices.Clone(reply.Notices), at, at+1)}
	}
	fitted := budget.Fit(c.MaxTokens, reply.Render)
	if trimmed := strings.TrimSuffix(fitted, "\n"); budget.Fits(trimmed, c.MaxTokens) {
		fitted = trimmed
	}
	return &fittedError{fitted, err}
}
