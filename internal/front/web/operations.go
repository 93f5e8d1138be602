package web

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"

	"pith/internal/base/budget"
	"pith/internal/engine"
	"pith/internal/tool"
)

const maxRequestBytes = 64 << 10

type arguments = map[string]any

// An operation is one thing that the page may ask of one tool.
type operation struct {
	name, tool string
	fixed      arguments
	takes      []string // the arguments that the page may add
	writes     bool
	asText     bool // the page shows the reply as an agent gets it
}

var operations = []operation{
	{name: "sessions", tool: "status", fixed: arguments{"view": "sessions", "detailed": true}},
	{name: "usage", tool: "status", fixed: arguments{"view": "budget"}},
	{name: "files", tool: "status", fixed: arguments{"view": "files"}},
	{name: "sent", tool: "ledger", fixed: arguments{"action": "list"}},
	{name: "overlays", tool: "control", fixed: arguments{"action": "list"}},
	steering("pin"), steering("unpin"), steering("exclude"), steering("include"), steering("remove"), steering("clear"),
	{name: "edits", tool: "edits", fixed: arguments{"action": "history"}, takes: []string{"limit"}},
	{name: "diff", tool: "edits", fixed: arguments{"action": "diff"}, takes: []string{"id"}},
	{name: "undo", tool: "edits", fixed: arguments{"action": "undo", "summary": "Undone from the dashboard"}, takes: []string{"id"}, writes: true, asText: true},
	{name: "facts", tool: "memory", fixed: arguments{"action": "ground"}},
	{name: "search", tool: "search", takes: []string{"query", "action"}, asText: true},
}

func steering(action string) operation {
	takes := []string{"target", "scope", "agent", "operation", "literal", "minimal"}
	return operation{name: action, tool: "control", fixed: arguments{"action": action}, takes: takes, writes: true, asText: true}
}

// refused lets the page grey out what would fail. The guard itself is the tool's.
func refused(host *tool.Host) []string {
	names := []string{}
	for _, operation := range operations {
		declared, err := host.Registry.Lookup(operation.tool)
		if err != nil || !host.Offers(declared) || operation.writes && !host.Effect(declared).Has(engine.Writes) {
			names = append(names, operation.name)
		}
	}
	return names
}

// A request is made as the session that the page shows.
type request struct {
	Session string    `json:"session"`
	Agent   string    `json:"agent"`
	Args    arguments `json:"args"`
}

type answer struct {
	Result  engine.Result `json:"result,omitempty"`
	Notices []string      `json:"notices,omitempty"`
	Text    string        `json:"text,omitempty"`
	Tokens  int           `json:"tokens,omitempty"`
}

func (o operation) handler(host *tool.Host, client engine.Client) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var asked request
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes)).Decode(&asked); err != nil {
			http.Error(w, "the body must be a JSON object of at most 64 KiB: "+err.Error(), http.StatusBadRequest)
			return
		}
		answered, err := o.call(r.Context(), host, client, asked)
		switch _, isUsage := errors.AsType[*engine.UsageError](err); {
		case isUsage:
			http.Error(w, err.Error(), http.StatusBadRequest)
		case err != nil:
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		default:
			writeJSON(w, answered)
		}
	}
}

func (o operation) call(ctx context.Context, host *tool.Host, client engine.Client, asked request) (answer, error) {
	args := arguments{}
	maps.Copy(args, o.fixed)
	for name, value := range asked.Args {
		if !slices.Contains(o.takes, name) {
			return answer{}, engine.Usagef("%s does not take %q", o.name, name)
		}
		args[name] = value
	}
	client.Agent, client.Session = asked.Agent, asked.Session
	reply, err := host.Connect(client).Call(ctx, tool.Request{Tool: o.tool, Args: args, JSON: !o.asText})
	if err != nil {
		return answer{}, err
	}
	if o.asText {
		return answer{Text: reply.Text, Tokens: budget.Count(reply.Text)}, nil
	}
	return answer{Result: reply.Result, Notices: reply.Notices}, nil
}
