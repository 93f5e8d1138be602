package hook

import "slices"

// A Kind is a set of hooks that users turn on together.
type Kind string

// The kinds of hook.
const (
	// Session hooks keep the agent's notes, brief it, and record and check its edits.
	Session Kind = "hooks"
	// Filter shortens a noisy command's output, after it has run.
	Filter Kind = "filter"
)

// Kinds lists every kind.
func Kinds() []Kind { return []Kind{Session, Filter} }

// A Client is one program's contract for hooks.
type Client struct {
	Name string
	Flat bool // its settings list commands, not groups
	// Terse says that its commands have no type, and its replies are not nested.
	Terse bool
	// PowerShell says that it runs hooks in that shell on Windows.
	PowerShell bool
	Events     []Event
	agent      string // the name that it gives an MCP server
}

// An Event is a moment at which a client calls pith.
type Event struct {
	Name    string
	Matcher string // the client's tools that it is for, as a regex
	action  action
}

type action uint8

const (
	restore action = iota
	snapshot
	// snapshotIfAsked is for Gemini CLI, which announces an automatic compression
	// on every turn, before it has decided on one.
	snapshotIfAsked
	brief
	locate
	recordEdit
	filterOutput
)

// Kind is the set that the event belongs to.
func (e Event) Kind() Kind {
	if e.action == filterOutput {
		return Filter
	}
	return Session
}

// Has says whether the client can run this kind of hook.
func (c Client) Has(kind Kind) bool {
	return slices.ContainsFunc(c.Events, func(event Event) bool { return event.Kind() == kind })
}

// Only Claude Code lets a hook replace a command's output without denying it.
var clients = []Client{
	{Name: "claude", agent: "claude-code", Events: []Event{
		{"SessionStart", "", restore},
		{"PreCompact", "", snapshot},
		{"SubagentStart", "", brief},
		{"UserPromptSubmit", "", locate},
		{"PostToolUse", "Edit|MultiEdit|Write|NotebookEdit", recordEdit},
		{"PostToolUse", "Bash", filterOutput},
	}},
	{Name: "codex", agent: "codex-mcp-client", Events: []Event{
		{"SessionStart", "", restore},
		{"PreCompact", "", snapshot},
		{"SubagentStart", "", brief},
		{"UserPromptSubmit", "", locate},
		{"PostToolUse", "apply_patch", recordEdit},
	}},
	{Name: "cursor", agent: "cursor-vscode", Flat: true, Terse: true, Events: []Event{
		{"sessionStart", "", restore},
		{"preCompact", "", snapshot},
		{"afterFileEdit", "", recordEdit},
	}},
	{Name: "gemini", agent: "gemini-cli-mcp-client", PowerShell: true, Events: []Event{
		{"SessionStart", "", restore},
		{"PreCompress", "", snapshotIfAsked},
		{"BeforeAgent", "", locate},
		{"AfterTool", "^(write_file|replace)$", recordEdit},
	}},
	// It takes no context for a prompt, and does not document its editing tools' arguments.
	{Name: "vscode", agent: "Visual Studio Code", Flat: true, PowerShell: true, Events: []Event{
		{"SessionStart", "", restore},
		{"PreCompact", "", snapshot},
		{"SubagentStart", "", brief},
	}},
}

// For gives a client's contract, which has no events if it has no hooks.
func For(name string) Client {
	if i := slices.IndexFunc(clients, func(client Client) bool { return client.Name == name }); i >= 0 {
		return clients[i]
	}
	return Client{Name: name}
}
