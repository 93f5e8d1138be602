package catalog

import (
	"context"
	"fmt"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/keep/session"
	"pith/internal/keep/transcript"
	"pith/internal/tool"
	"pith/internal/tool/workflow"
)

type sessionArgs struct {
	Action    string `arg:"action,required,positional" enum:"start,log,plan,snapshot,restore,compact,convo_log"`
	Data      string `arg:"data,positional" alias:"description,query" doc:"The decision, the plan, where the work stands, or a title for start. For convo_log, the words to find. For restore, a session's id, if not the previous one."`
	Reasoning string `arg:"reasoning" alias:"reason" doc:"Why; for a snapshot, the next steps."`
	TopK      int    `arg:"top_k,unlisted" default:"10" min:"1" doc:"The most entries that convo_log gives."`
	Backend   string `arg:"backend,unlisted" doc:"A back end of delegate, to write compact's summary."`
}

func (a sessionArgs) Effect() tool.Effect {
	return readsUnless(a.Action != "restore" && a.Action != "convo_log")
}

var sessionTool = tool.Define(tool.Spec{
	Name:    "session",
	Summary: "Log a plan and decisions; restore them after a cleared context.",
	Doc: "restore gives the plan, the decisions, the pins, the files in hand, the last failing command and what has changed since, " +
		"also in a new process after a crash. compact takes a snapshot, and gives a summary and the prompt to resume with.",
	Examples:  []string{`pith session plan "Round once, at the end"`, `pith session log "Keep cents as integers" --reasoning "floats drift"`, "pith session restore"},
	Aliases:   []string{"c3_session"},
	Effect:    tool.Reads | tool.Writes,
	MaxTokens: 800,
}, func(ctx context.Context, call *tool.Call, a sessionArgs) (tool.Result, error) {
	switch a.Action {
	case "start":
		ref, err := call.StartSession(ctx, a.Data)
		return sessionNote{ref.ID, "started session " + ref.ID}, err
	case "restore":
		return restore(ctx, call, strings.TrimSpace(a.Data))
	case "compact":
		return compact(ctx, call, a)
	case "convo_log":
		return transcript.Search(ctx, call.Home().Sessions(), transcript.Query{Text: a.Data, Limit: a.TopK, Agent: call.AgentID()})
	case "snapshot":
		return note(ctx, call, session.Checkpoint, a)
	}
	if strings.TrimSpace(a.Data) == "" {
		return nil, tool.Usagef("session %s needs data: the text to keep", a.Action)
	}
	if a.Action == "plan" {
		return note(ctx, call, session.Plan, a)
	}
	return note(ctx, call, session.Decision, a)
})

type sessionNote struct {
	Session string `json:"session"`
	Message string `json:"message"`
}

func (n sessionNote) Render(page *budget.Page) { page.Must(n.Message) }

func note(ctx context.Context, call *tool.Call, kind session.Kind, a sessionArgs) (sessionNote, error) {
	ref, err := call.Session(ctx)
	if err == nil {
		err = call.Home().Sessions().Note(ctx, ref, session.Event{Kind: kind, Text: a.Data, Detail: a.Reasoning, Origin: call.Origin})
	}
	return sessionNote{ref.ID, fmt.Sprintf("%s saved in session %s", kind, ref.ID)}, err
}

func restore(ctx context.Context, call *tool.Call, named string) (tool.Result, error) {
	if strings.EqualFold(named, "latest") {
		named = ""
	}
	ref, err := call.Session(ctx)
	if err == nil {
		err = call.Home().Sessions().PickUp(ctx, ref, named)
	}
	if err != nil {
		return nil, err
	}
	return handOver(ctx, call)
}

// handOver gathers the session for an agent whose context is, or is about to be, empty.
func handOver(ctx context.Context, call *tool.Call) (*session.Resumption, error) {
	book := call.Home().Sessions()
	ref, err := call.Session(ctx)
	if err != nil {
		return nil, err
	}
	handover, err := book.Resumption(ctx, ref)
	if err != nil {
		return nil, err
	}
	if handover.Pins = append(handover.Pins, call.Pins(ctx)...); !handover.Since.IsZero() {
		view, err := call.View(ctx)
		if err != nil {
			return nil, err
		}
		handover.Compare(view)
	}
	return handover, book.Clear(ctx, ref)
}

type compacted struct {
	*session.Resumption
	Summary string `json:"summary,omitempty"`
	Prompt  string `json:"resume_prompt"`
}

func compact(ctx context.Context, call *tool.Call, a sessionArgs) (tool.Result, error) {
	saved, err := note(ctx, call, session.Checkpoint, a)
	if err != nil {
		return nil, err
	}
	result := compacted{Prompt: "Call pith's session tool with action=restore data=" + saved.Session + ", then go on with the plan."}
	if result.Resumption, err = handOver(ctx, call); err != nil {
		return nil, err
	}
	result.Summary = workflow.Summarize(ctx, call, a.Backend, "Say where this work stands, and what comes next.", result.Resumption)
	return result, nil
}

func (c compacted) Render(page *budget.Page) {
	page.Footer("snapshot saved; after clearing the context, resume with: " + c.Prompt)
	if c.Summary != "" {
		page.Within(page.Left()/2, func(part *budget.Page) { part.Must(c.Summary) })
	}
	c.Resumption.Render(page)
}
