package catalog

import (
	"context"
	"strings"

	"pith/internal/base/next"
	"pith/internal/engine"
	"pith/internal/keep/session"
	"pith/internal/tool"
)

type sessionArgs struct {
	Action    string `arg:"action,required,positional" enum:"start,log,plan,snapshot,restore,compact,convo_log"`
	Data      string `arg:"data,positional" alias:"description,query" doc:"The decision, the plan, where the work stands, or a title for start. For convo_log, the words to find. For restore, a session's id, if not the previous one."`
	Reasoning string `arg:"reasoning" alias:"reason" doc:"Why; for a snapshot, the next steps."`
	TopK      int    `arg:"top_k,unlisted" default:"10" min:"1" doc:"The most entries that convo_log gives."`
	Backend   string `arg:"backend,unlisted" doc:"A back end of delegate, to write compact's summary."`
}

func (a sessionArgs) Effect() engine.Effect {
	return readsUnless(a.Action != "restore" && a.Action != "convo_log")
}

var sessionTool = tool.Define(tool.Spec{
	Name:    "session",
	Op:      next.Session,
	Summary: "Log a plan and decisions, and restore them.",
	Doc: "restore gives the plan, the decisions, the pins, the files in hand, the last failing command and what has changed since, " +
		"also in a new process after a crash. compact takes a snapshot, and gives a summary and the prompt to resume with.",
	Examples:  []string{`pith session plan "Round once, at the end"`, `pith session log "Keep cents as integers" --reasoning "floats drift"`, "pith session restore"},
	Effect:    engine.Reads | engine.Writes,
	Additive:  true,
	MaxTokens: 800,
}, func(ctx context.Context, p *engine.Project, a sessionArgs) (engine.Result, error) {
	data := strings.TrimSpace(a.Data)
	switch a.Action {
	case "start":
		return p.StartSession(ctx, a.Data)
	case "restore":
		if strings.EqualFold(data, "latest") {
			data = ""
		}
		return p.Restore(ctx, data)
	case "compact":
		return p.Compact(ctx, a.Data, a.Reasoning, a.Backend)
	case "convo_log":
		return p.SearchTranscripts(ctx, a.Data, a.TopK, true)
	case "snapshot":
		return p.Note(ctx, session.Checkpoint, a.Data, a.Reasoning)
	}
	if data == "" {
		return nil, engine.Usagef("session %s needs data: the text to keep", a.Action)
	}
	if a.Action == "plan" {
		return p.Note(ctx, session.Plan, a.Data, a.Reasoning)
	}
	return p.Note(ctx, session.Decision, a.Data, a.Reasoning)
})
