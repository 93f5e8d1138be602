package catalog

import "pith/internal/base/next"

var toolFor = map[next.Op]string{
	next.Search: "search", next.Read: "read", next.Outline: "compress", next.FindSymbol: "find_symbol",
	next.Impact: "impact", next.Depends: "get_depends", next.Overview: "get_baseline",
	next.Checkpoint: "check", next.Revisions: "get_revs", next.ChangeText: "get_text",
	next.Edit: "edit", next.EditLog: "edits", next.Validate: "validate", next.Shell: "shell", next.Filter: "filter",
	next.Overlays: "control", next.SentFiles: "ledger", next.Session: "session", next.Memory: "memory", next.Status: "status",
	next.Workflow: "agent", next.Projects: "project", next.Delegate: "delegate", next.Bitbucket: "bitbucket",
}

// Spell writes a call as the name of its tool, followed by its arguments.
func Spell(call next.Call) string { return call.Under(toolFor[call.Op]) }
