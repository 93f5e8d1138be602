// Package reach runs pith's tools in other projects and on Zoekt servers. It
// never opens a folder that the registry does not allow, and never lets a call
// write there without allow_write and a record.
package reach

import (
	"context"
	"encoding/json"
	"fmt"

	"pith/internal/base/changeset"
	"pith/internal/base/secret"
	"pith/internal/base/source"
	"pith/internal/base/text"
	"pith/internal/keep/registry"
	"pith/internal/keep/session"
	"pith/internal/tool"
)

// Tools are those that can run in another project.
var Tools = []string{"search", "read", "compress", "status", "memory", "impact", "edits", "validate", "filter", "edit", "shell"}

// All, as a project's name, stands for every registered one.
const All = "*"

// longestRecord bounds how much of a write's arguments its record repeats.
const longestRecord = 200

// Request is a call to make elsewhere.
type Request struct {
	Project    string // as the agent named it
	Tool       *tool.Tool
	Args       map[string]any
	AllowWrite bool
}

func argument[T any](request Request, name string) T {
	return tool.Argument[T](request.Tool, request.Args, name)
}

// Run makes the call, on behalf of a call to a gateway.
func Run(ctx context.Context, call *tool.Call, request Request) (tool.Result, error) {
	effect, err := request.Tool.EffectOf(request.Args)
	if err != nil {
		return nil, err
	}
	call.BudgetAs(request.Tool)
	if request.Args = request.Tool.Canonical(request.Args); request.Project == All {
		return searchAll(ctx, call, request)
	}
	entry, err := registry.Find(request.Project)
	if err != nil {
		return nil, err
	}
	// The reply's own hints name calls that would run in the caller's project.
	call.Notice("in project=" + entry.Name + "; follow up through the project tool")
	if entry.IsZoekt() {
		files, args, err := fetch(ctx, call, entry, request)
		if err != nil {
			return nil, err
		}
		return files.run(ctx, call, request.Tool.Name, args)
	}
	result, err := forward(ctx, call, entry, request)
	if err == nil && effect.Has(tool.Writes) {
		if err := record(ctx, call, entry, request); err != nil {
			call.Notice("done, but not recorded in its ledger: " + err.Error())
		}
	}
	return result, err
}

func forward(ctx context.Context, call *tool.Call, entry registry.Entry, request Request) (tool.Result, error) {
	passed := tool.Request{Tool: request.Tool.Name, Args: request.Args, Root: entry.Path, Origin: origin(call)}
	if !request.AllowWrite {
		passed.Bans = []tool.Ban{{Effect: tool.Writes, Reason: "in another project, that needs allow_write=true"}}
	}
	return call.Forward(ctx, passed)
}

func origin(call *tool.Call) string { return call.Caller.Roots()[0] }

// record adds a write to the target's activity log and ledger, where its tool
// has not done so itself.
func record(ctx context.Context, call *tool.Call, entry registry.Entry, request Request) error {
	ctx = context.WithoutCancel(ctx)
	target, err := call.Caller.Host.Projects.Open(entry.Path)
	if err != nil {
		return err
	}
	defer target.Release()
	there := call.In(target, source.Overlays{})
	there.Origin = origin(call)
	args, _ := json.Marshal(request.Args) // they came from JSON
	name := request.Tool.Name
	summary := fmt.Sprintf("%s %s", name, text.Shorten(secret.Mask(string(args)), longestRecord))
	if name != "shell" {
		there.Log(ctx, session.Event{Kind: session.Activity, Text: summary})
	}
	if name != "edit" && name != "edits" {
		_, err = there.Ledger(ctx).Record(ctx, changeset.Entry{Origin: "project", Summary: summary})
	}
	return err
}
