// Package hook answers the events that clients report: it saves and restores an
// agent's notes, briefs child agents, points to the code for a pasted issue,
// records and checks edits, and filters commands' output. It never blocks a tool
// or a prompt, or rewrites or approves a command.
package hook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/statedir"
	"pith/internal/base/workspace"
	"pith/internal/change/cmdline"
	"pith/internal/change/edit"
	"pith/internal/change/filter"
	"pith/internal/engine"
	"pith/internal/keep/session"
	"pith/internal/tool"
	"pith/internal/tool/catalog"
	"pith/plugin"
)

// A report is what a client sends, in the fields of any of them.
type report struct {
	Event          string          `json:"hook_event_name"`
	Cwd            string          `json:"cwd"`
	WorkspaceRoots []string        `json:"workspace_roots"`
	FilePath       string          `json:"file_path"`
	Edits          []edit.Swap     `json:"edits"`
	Prompt         string          `json:"prompt"`
	Trigger        string          `json:"trigger"`
	Tool           string          `json:"tool_name"`
	Input          toolInput       `json:"tool_input"`
	Response       json.RawMessage `json:"tool_response"`
}

type toolInput struct {
	Command      string `json:"command"`
	FilePath     string `json:"file_path"`
	NotebookPath string `json:"notebook_path"`
}

// A handler deals with one report.
type handler struct {
	report
	client Client
	caller *tool.Caller
}

// Answer deals with one report. The reply is for the client, as JSON; it is nil
// when there is nothing to say. The caller's host needs catalog.HookTools.
func (c Client) Answer(ctx context.Context, caller *tool.Caller, input []byte) (reply any, err error) {
	a := handler{client: c, caller: caller}
	// Cursor on Windows can send two byte order marks.
	if err := json.Unmarshal(bytes.TrimLeft(input, "\ufeff"), &a.report); err != nil {
		return nil, fmt.Errorf("the event is not what %s sends: %w", c.Name, err)
	}
	i := slices.IndexFunc(c.Events, func(event Event) bool {
		return event.Name == a.Event && regexp.MustCompile("^(?:"+cmp.Or(event.Matcher, ".*")+")$").MatchString(a.Tool)
	})
	if i < 0 {
		return nil, nil
	}
	caller.Passive = true
	caller.SetClientRoots([]string{a.root()})
	return [...]func(context.Context) (any, error){
		restore: a.restore, snapshot: a.snapshot, snapshotIfAsked: a.snapshotIfAsked,
		brief: a.brief, locate: a.locate, recordEdit: a.recordEdit, filterOutput: a.filterOutput,
	}[c.Events[i].action](ctx)
}

// root is where the client's server works: the folder that the client started
// in if pith has been used there, else the project around it.
func (a *handler) root() string {
	var started string
	if a.client.Name == "claude" {
		started = os.Getenv("CLAUDE_PROJECT_DIR") // its cwd follows the agent's cd
	}
	dir := workspace.RealPath(cmp.Or(started, a.Cwd, append(a.WorkspaceRoots, "")[0], workingFolder()))
	if statedir.Used(dir) {
		return dir
	}
	return workspace.FindRoot(dir)
}

func workingFolder() string {
	dir, _ := os.Getwd() // one that is gone is reported when it is opened
	return dir
}

func (a *handler) call(ctx context.Context, name string, args map[string]any) (*tool.Reply, error) {
	if a.caller.Agent == "" {
		a.caller.Agent = a.agent(ctx)
	}
	return a.caller.Call(ctx, tool.Request{Tool: name, Args: args})
}

// agent is the client, as its server knows it. Until the client has notes of its
// own, it goes on with those made in a terminal.
func (a *handler) agent(ctx context.Context) string {
	project, err := a.caller.Project()
	if err != nil {
		return a.client.agent
	}
	defer project.Close()
	const enough = 50
	recent, _, _ := project.Sessions().Recent(ctx, enough) // the call itself will meet any failure
	for _, wanted := range []string{a.client.agent, engine.TerminalAgent} {
		for _, s := range recent {
			if s.Agent == wanted && (s.Plan != "" || s.Decisions+s.Files > 0) {
				return s.Agent
			}
		}
	}
	return a.client.agent
}

func (a *handler) restore(ctx context.Context) (any, error) {
	reply, err := a.call(ctx, "session", map[string]any{"action": "restore"})
	if err != nil {
		return nil, err
	}
	if resumption, isResumption := reply.Result.(*session.Resumption); isResumption && resumption.Since.IsZero() && len(resumption.Pins) == 0 {
		return nil, nil
	}
	notes := "Notes that pith kept for this project:\n" + reply.Text
	if a.client.Terse {
		return map[string]any{"additional_context": notes}, nil
	}
	return a.nested("additionalContext", notes), nil
}

func (a *handler) nested(name string, value any) any {
	return map[string]any{"hookSpecificOutput": map[string]any{"hookEventName": a.Event, name: value}}
}

func (a *handler) snapshot(ctx context.Context) (any, error) {
	_, err := a.call(ctx, catalog.AutoCheckpoint, nil)
	return nil, err
}

func (a *handler) snapshotIfAsked(ctx context.Context) (any, error) {
	if a.Trigger != "manual" {
		return nil, nil
	}
	return a.snapshot(ctx)
}

// brief is for child agents, which get neither the server's instructions nor,
// for some kinds, the project's.
func (a *handler) brief(context.Context) (any, error) {
	return a.nested("additionalContext", plugin.Guidance), nil
}

// The most tokens that a hook adds unasked, to a prompt and after an edit.
const hintTokens, findingTokens = 200, 400

func (a *handler) locate(ctx context.Context) (any, error) {
	a.caller.Unrecorded = true // no code is sent
	prompt := a.Prompt
	// Gemini CLI puts what a hook said at the session's start before the first prompt.
	if _, own, found := strings.Cut(prompt, "</hook_context>"); found && strings.HasPrefix(prompt, "<hook_context>") {
		prompt = own
	}
	reply, err := a.caller.Call(ctx, tool.Request{Tool: catalog.LocateIssue, Args: map[string]any{"text": prompt}, JSON: true})
	if err != nil {
		return nil, err
	}
	places, _ := reply.Result.(engine.Places)
	if len(places.Hits) == 0 {
		return nil, nil
	}
	return a.nested("additionalContext", budget.Fit(hintTokens, func(page *budget.Page) {
		page.Must("pith ranked this project's code against the prompt. The likeliest places, best first, for `pith read PATH:LINES`:")
		places.Render(page)
	})), nil
}

func (a *handler) recordEdit(ctx context.Context) (_ any, err error) {
	var findings edit.Result
	for _, change := range a.changes() {
		if !filepath.IsAbs(change.path) {
			change.path = filepath.Join(cmp.Or(a.Cwd, a.root()), change.path)
		}
		args := map[string]any{"file_path": change.path, "change_type": change.kind, "summary": strings.TrimSpace(a.client.Name + " " + a.Tool)}
		if change.earlier != nil {
			args["earlier"] = *change.earlier
		}
		swaps := []any{}
		for _, swap := range change.swaps {
			swaps = append(swaps, map[string]any{"old_string": swap.Old, "new_string": swap.New})
		}
		args["swaps"] = swaps
		reply, problem := a.call(ctx, catalog.ExternalEdit, args)
		if err = errors.Join(err, problem); problem == nil {
			result, _ := reply.Result.(engine.ExternalResult)
			findings.Files, findings.Left = append(findings.Files, result.Findings.Files...), append(findings.Left, result.Findings.Left...)
		}
	}
	// Cursor takes no reply to this event.
	found := budget.Fit(findingTokens, findings.RenderFindings)
	if strings.TrimSpace(found) == "" || a.client.Terse {
		return nil, err
	}
	return a.nested("additionalContext", "pith checked this edit:\n"+found), nil
}

const filteredMark = "(shortened by pith, whose filter tool shows the rest)"

// filterOutput gives the response back with only its two streams changed, since
// the client drops one of another shape.
func (a *handler) filterOutput(ctx context.Context) (any, error) {
	var response map[string]any
	if err := json.Unmarshal(a.Response, &response); err != nil {
		return nil, err
	}
	if response["isImage"] == true || response["interrupted"] == true || response["persistedOutputPath"] != nil {
		return nil, nil // these hold no text, or only a part of it
	}
	script, changed := cmdline.Parse(a.Input.Command, a.Cwd, nil), false
	for _, stream := range []string{"stdout", "stderr"} {
		output, _ := response[stream].(string)
		// What is short, or was asked for to be read, stays as it is.
		if filter.ModeFor(script, strings.Count(output, "\n")+1) != filter.Filtered {
			continue
		}
		reply, err := a.call(ctx, "filter", map[string]any{"command": a.Input.Command, "text": output})
		if err != nil {
			return nil, err
		}
		if shorter := reply.Text + filteredMark; len(shorter) < len(output) {
			response[stream], changed = shorter, true
		}
	}
	if !changed {
		return nil, nil
	}
	return a.nested("updatedToolOutput", response), nil
}
