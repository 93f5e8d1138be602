package catalog

import (
	"context"

	"pith/internal/base/next"
	"pith/internal/engine"
	"pith/internal/engine/workflow"
	"pith/internal/tool"
)

type agentArgs struct {
	Workflow string `arg:"workflow,positional" alias:"action" enum:"available,review_changes,prepare_context,investigate,preflight,validate_compress" default:"available"`
	Scope    string `arg:"scope,positional" alias:"query,topic,path,file_path" help:"paths with commas, or a topic" doc:"Files, folders or globs with commas, or a topic in words."`
	Context  string `arg:"context" doc:"More words about the task, which add to the topic."`
	Base     string `arg:"base" help:"branch to review against" doc:"A branch, such as main: changes are those since the merge base with it."`
	Backend  string `arg:"backend,unlisted" doc:"A back end of delegate, to write investigate's summary."`
}

// Effect is only that of agent itself; each of its steps is guarded too.
func (agentArgs) Effect() engine.Effect { return engine.Reads }

var agentTool = tool.Define(tool.Spec{
	Name:      "agent",
	Op:        next.Workflow,
	Summary:   "Run a workflow of several tools in one call and one budget.",
	Doc:       "available lists the workflows. None needs a model.",
	Examples:  []string{"pith agent review_changes --base main", `pith agent prepare_context "how totals are rounded"`},
	Effect:    engine.Reads | engine.Runs | engine.Network,
	MaxTokens: 3000,
}, func(ctx context.Context, p *engine.Project, a agentArgs) (engine.Result, error) {
	return workflow.Run(ctx, p, workflow.Request(a))
})
