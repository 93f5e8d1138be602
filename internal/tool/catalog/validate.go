package catalog

import (
	"context"
	"time"

	"pith/internal/base/next"
	"pith/internal/engine"
	"pith/internal/tool"
)

type validateArgs struct {
	Paths    []string `arg:"file_path,positional,names" alias:"path,file,files,paths,file_paths" doc:"A file, or several with commas. Without it, all that has changed."`
	Tests    bool     `arg:"tests" help:"run them" doc:"Run the tests that reach the change. It needs a trusted project."`
	Base     string   `arg:"base,rare" doc:"Check the changes since the merge base with this branch, in place of HEAD."`
	Types    bool     `arg:"types,unlisted" default:"true" doc:"Run the project's type checker, which can take seconds."`
	Advisory bool     `arg:"advisory,unlisted" doc:"Give type errors as advice, and list no tests."`
	Timeout  int      `arg:"timeout,unlisted" default:"120" min:"1" doc:"Seconds for each checker, and for the tests together."`
}

func (a validateArgs) request() engine.ValidateRequest {
	return engine.ValidateRequest{Paths: a.Paths, Base: a.Base, Types: a.Types, Tests: a.Tests, Advisory: a.Advisory, Timeout: time.Duration(a.Timeout) * time.Second}
}

func (a validateArgs) Effect() engine.Effect { return a.request().Effect() }

var validateTool = tool.Define(tool.Spec{
	Name:    "validate",
	Op:      next.Validate,
	Summary: "Check your changes' syntax and types, dependents too, and list their tests.",
	Doc: "The first line is the verdict, and claims only what ran. Types come from the project's own checker, and errors that are older than the change are counted apart. " +
		"A checker that runs the project's code needs a trusted project; otherwise the reply gives its command.",
	Examples:      []string{"pith validate", "pith validate --base main --tests", "pith validate shop/cart.py,config.yaml"},
	Effect:        engine.Reads | engine.Runs,
	Main:          true,
	RunsIfTrusted: true,
}, func(ctx context.Context, p *engine.Project, a validateArgs) (engine.Result, error) {
	return p.Validate(ctx, a.request())
})
