package catalog

import (
	"context"

	"pith/internal/base/next"
	"pith/internal/engine"
	"pith/internal/engine/status"
	"pith/internal/tool"
)

type statusArgs struct {
	View     string `arg:"view,positional" alias:"action" enum:"budget,health,notifications,sessions,files" default:"budget"`
	Detailed bool   `arg:"detailed" doc:"Adds the comparison with a baseline, the skipped files, or older sessions."`
	Session  string `arg:"session,unlisted" doc:"The session whose budget to show, if not this one."`
}

// Effect leaves out health's probes of the back ends, which are guarded apart.
func (statusArgs) Effect() engine.Effect { return engine.Reads }

var statusTool = tool.Define(tool.Spec{
	Name:     "status",
	Op:       next.Status,
	Summary:  "Show tokens sent, health, pending alerts or recent sessions.",
	Doc:      "budget counts what pith sent against the window set in [budget]; it cannot see the rest of the agent's context. files gives what each file would cost to read whole.",
	Examples: []string{"pith status", "pith status health --detailed"},
	Effect:   engine.Reads | engine.Network,
}, func(ctx context.Context, p *engine.Project, a statusArgs) (engine.Result, error) {
	switch a.View {
	case "health":
		return status.NewHealth(ctx, p, a.Detailed), nil
	case "notifications":
		return status.NewNotifications(ctx, p)
	case "files":
		return status.NewFiles(ctx, p)
	case "sessions":
		return status.NewSessions(ctx, p, a.Detailed)
	}
	return status.NewBudget(ctx, p, a.Session, a.Detailed)
})
