package catalog

import (
	"context"

	"pith/internal/base/next"
	"pith/internal/engine"
	"pith/internal/tool"
)

type delegateArgs struct {
	Task    string   `arg:"task,positional" alias:"prompt,question" doc:"What the model should do. A summary needs none."`
	Kind    string   `arg:"task_type" enum:"ask,summarize,auto,available" default:"ask" doc:"auto tells ask from summarize by the task's words; available lists the back ends."`
	Context string   `arg:"context" doc:"Text for the model to work on, of any length."`
	Backend string   `arg:"backend" enum:"auto,ollama,codex,gemini,claude,openai" default:"auto" doc:"openai is any compatible server. auto takes a remote one only if your config allows it."`
	Paths   []string `arg:"file_path,names" alias:"file" doc:"Files for pith to read and send, so that they never pass through the caller."`
}

func (a delegateArgs) Effect() engine.Effect { return engine.DelegateRequest(a).Effect() }

var delegateTool = tool.Define(tool.Spec{
	Name:    "delegate",
	Op:      next.Delegate,
	Summary: "Have another model answer or summarise; file_path costs you no tokens.",
	Doc:     "Input past the model's window is read in parts and combined. The reply names who answered.",
	Examples: []string{
		"pith delegate --task-type available",
		`pith delegate "Which tests failed, and why?" --file-path build.log`,
	},
	Effect:    engine.Reads | engine.Network | engine.Runs,
	MaxTokens: 1200,
	Anywhere:  true,
}, func(ctx context.Context, p *engine.Project, a delegateArgs) (engine.Result, error) {
	if a.Kind == "available" {
		return p.Backends(ctx, engine.DelegateRequest(a))
	}
	return p.Delegate(ctx, engine.DelegateRequest(a))
})
