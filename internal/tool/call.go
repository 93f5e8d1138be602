package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"pith/internal/base/parallel"
	"pith/internal/engine"
)

// Caller makes the calls of one connection.
type Caller struct {
	*engine.Connection
	Host *Host
}

// Project opens the main project, for work outside a call. Close it after use.
func (c *Caller) Project() (*engine.Project, error) { return c.Open(engine.Call{}) }

// Request asks for one call.
type Request struct {
	Tool string
	Args map[string]any
	// JSON says that the caller takes the Result, so no text is made.
	JSON bool
	// Root, if set, is the only project that the call may run in.
	Root   string
	Origin string // where a passed-on call came from
	Bans   engine.Bans

	mostTokens int // the budget of the call that passed this one on, if it was given one
}

// Call is one running call, as a gateway sees it.
type Call struct {
	Caller    *Caller
	Project   *engine.Project
	request   Request
	maxTokens int
	ownBudget bool // the caller gave maxTokens
	notices   []string
}

// Call runs a tool. An error's text is for the agent, and is within the budget.
// A mistake in the request is an *engine.UsageError.
func (c *Caller) Call(ctx context.Context, request Request) (reply *Reply, err error) {
	call := &Call{Caller: c, request: request, maxTokens: defaultBudget}
	err = parallel.Safely(func() (err error) {
		reply, err = call.run(ctx)
		return err
	})
	if caught := new(parallel.PanicError); errors.As(err, &caught) {
		fmt.Fprintf(os.Stderr, "pith: %s: %v\n%s", request.Tool, caught.Value, caught.Stack)
		err = fmt.Errorf("%w; this is a fault in pith, and other calls still work", err)
	}
	if err != nil {
		return nil, fitError(err, call.notices, call.maxTokens)
	}
	return reply, nil
}

// run is the one way to a handler, so that no route avoids the guards.
func (c *Call) run(ctx context.Context) (*Reply, error) {
	tool, args, err := c.decode()
	if err != nil {
		return nil, err
	}
	if tool.Gateway {
		args.paths = nil
	}
	p, err := c.Caller.Open(engine.Call{
		Name: tool.Name, Op: tool.Op, Effect: args.effect, MayWrite: tool.Effect.Has(engine.Writes), Paths: args.paths, Anywhere: tool.Anywhere,
		OnlyRoot: c.request.Root, Origin: c.request.Origin, Bans: c.request.Bans, MaxTokens: c.maxTokens, OwnBudget: c.ownBudget,
	})
	if err != nil {
		return nil, err
	}
	defer p.Close()
	c.Project = p
	passesOn := tool.Gateway
	endTurn := func() {}
	if !passesOn {
		if endTurn, err = p.Admit(ctx); err != nil {
			return nil, err
		}
		defer endTurn()
		p.Prepare(ctx)
	}
	result, err := args.run(ctx, c)
	if moved, reroute := errors.AsType[*engine.RerouteError](err); reroute {
		endTurn()
		p.Notice(moved.Notice)
		result, err = c.Forward(ctx, Request{Tool: c.request.Tool, Args: c.request.Args, Root: moved.Root})
		passesOn = true
	}
	if !passesOn {
		p.Finish(ctx)
	}
	if c.notices = p.Notices(); err != nil {
		return nil, err
	}
	reply := newReply(result, c.notices, p.MaxTokens, c.request.JSON)
	if !passesOn {
		reply.add(p.Record(ctx, reply.Result, reply.Text))
	}
	return reply, nil
}

// noTool takes max_tokens and nothing else.
var noTool = Define[struct{}](Spec{}, nil)

// decode finds the tool, reads its arguments and holds them against the bans.
func (c *Call) decode() (*Tool, decoded, error) {
	bans := slices.Concat(c.Caller.Bans, c.request.Bans)
	tool, err := c.Caller.Host.Registry.Lookup(c.request.Tool)
	if err == nil {
		err = bans.Check(tool.Name, tool.Op, 0)
	}
	if err != nil {
		// The refusal keeps to the budget too. One that cannot be read is none.
		asked, _ := noTool.decode(map[string]any{maxTokensName: c.askedBudget()})
		c.setBudget(asked.maxTokens, c.maxTokens)
		return nil, asked, err
	}
	given := c.request.Args
	for alias, preset := range tool.Presets {
		if sameName(alias, c.request.Tool) {
			given = preset.under(given, tool.Params())
		}
	}
	args, err := tool.decode(c.Caller.Host.Profile.Presets[tool.Name].under(given, tool.Params()))
	if c.setBudget(args.maxTokens, c.Caller.Host.BudgetOf(tool)); err == nil {
		err = bans.Check(tool.Name, tool.Op, args.effect)
	}
	return tool, args, err
}

// setBudget takes the smaller of the budgets that were given, here and on the way here.
func (c *Call) setBudget(asked, usual int) {
	if most := c.request.mostTokens; most > 0 && (asked == 0 || asked > most) {
		asked = most
	}
	c.maxTokens, c.ownBudget = cmp.Or(asked, usual), asked > 0
}

// Forward makes a whole call on behalf of a gateway, which returns the Reply as
// its own result. This call's guards still hold.
func (c *Call) Forward(ctx context.Context, request Request) (engine.Result, error) {
	request.JSON = c.request.JSON
	request.Root = cmp.Or(request.Root, c.request.Root)
	request.Origin = cmp.Or(request.Origin, c.request.Origin)
	request.Bans = slices.Concat(c.request.Bans, request.Bans)
	if c.ownBudget {
		request.mostTokens = c.maxTokens
	}
	return c.Caller.Call(ctx, request)
}

func (c *Call) askedBudget() any {
	for key, value := range c.request.Args {
		if sameName(key, maxTokensName) {
			return value
		}
	}
	return nil
}
