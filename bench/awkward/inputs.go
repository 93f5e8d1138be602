package awkward

import (
	"fmt"
	"strings"
)

// A shape is a kind of file that has made some tool slow. Each has a symbol named
// target, which it also uses, and a line with the word before, which gets edited.
type shape struct {
	name, file string
	head, tail string
	// open and close make the nth piece; all the closings follow all the openings.
	open, close func(n int) string
}

func numbered(format string) func(int) string {
	return func(n int) string { return strings.ReplaceAll(format, "#", fmt.Sprint(n)) }
}

var shapes = []shape{
	{name: "one-line-css", file: "app.css", head: ".target{color:before}", open: numbered(".c#{margin:#px;color:red}")},
	{name: "one-line-json", file: "en.json", head: `{"target":{"a":"before"`, open: numbered(`,"key#":"Some text number #"`), tail: "}}"},
	{name: "one-line-ts", file: "app.ts", head: "export function target(a){return 'before'}", open: numbered("export function f#(a){return target(a)+#}")},
	{name: "deep-js", file: "deep.js", head: "function target(a) { return 'before' }\n", open: numbered("function f#() {\ntarget(#)\n"), close: numbered("}\n")},
	{name: "deep-json", file: "deep.json", head: "{\"a\": \"before\", \"target\":\n", open: numbered("{\"level#\":\n"), close: numbered("}\n"), tail: "}\n"},
	{name: "long-chain-py", file: "chain.py", head: "def target(a):\n    return 'before'\n\n\nvalue = (target(0)\n", open: numbered("    .step#(target(#))\n"), tail: ")\n"},
	{name: "huge-function-go", file: "huge.go", head: "package huge\n\nfunc target(a int) string { return \"before\" }\n\nfunc run() {\n", open: numbered("\tv# := target(#)\n\t_ = v#\n"), tail: "}\n"},
	{name: "huge-text", file: "notes.md", head: "# target\n\nbefore\n", open: numbered("The token of target # is a key to the password.\n")},
	{name: "many-members-py", file: "wide.py", head: "class target:\n    \"before\"\n", open: numbered("    def m#(self):\n        return target().m0()\n")},
	{name: "many-overloads-java", file: "Wide.java", head: "class Wide {\n  String target(int a) { return \"before\"; }\n", open: numbered("  void same(T# a) { target(#); same(a); }\n"), tail: "}\n"},
	{name: "many-symbols-c", file: "wide.c", head: "char *target(int a) { return \"before\"; }\n", open: numbered("int f#(void) { return *target(#); }\n")},
	{name: "many-keys-yaml", file: "api.yaml", head: "a: before\ntarget:\n", open: numbered("  /v1/item#:\n    get:\n      operationId: get#\n")},
}

func (s shape) text(size int) string {
	var opening, closing strings.Builder
	for n := 0; opening.Len()+closing.Len() < size; n++ {
		if opening.WriteString(s.open(n)); s.close != nil {
			closing.WriteString(s.close(n))
		}
	}
	if s.name == "deep-json" {
		opening.WriteString("0")
	}
	return s.head + opening.String() + closing.String() + s.tail
}

// A call's arguments are JSON, in which FILE stands for the shape's file.
type call struct{ name, tool, args string }

// calls run in this order, in a repository where the file has been committed.
var calls = []call{
	{"map", "compress", `{"file_path":"FILE"}`},
	{"ast", "compress", `{"file_path":"FILE","mode":"ast"}`},
	{"bug_scan", "compress", `{"file_path":"FILE","mode":"bug_scan"}`},
	{"search", "search", `{"query":"target"}`},
	{"exact", "search", `{"query":"t.rget","action":"exact"}`},
	{"pattern", "search", `{"query":"target($A)","action":"pattern"}`},
	{"read", "read", `{"file_path":"FILE"}`},
	{"read symbol", "read", `{"file_path":"FILE","symbols":["target"]}`},
	{"find_symbol", "find_symbol", `{"name_path":"target","depth":2}`},
	{"impact", "impact", `{"target":"target"}`},
	{"get_depends", "get_depends", `{"target":"target","depth":2}`},
	{"get_baseline", "get_baseline", `{}`},
	{"first check", "check", `{}`},
	{"memory", "memory", `{"action":"add","fact":"target() in FILE is old"}`},
	{"pin", "control", `{"action":"pin","target":"FILE"}`},
	{"rename", "edit", `{"file_path":"FILE","symbol":"target","rename_to":"goal","dry_run":true}`},
	{"pattern edit", "edit", `{"file_path":"FILE","pattern":"target($A)","new_string":"goal($A)","dry_run":true}`},
	{"replace all", "edit", `{"file_path":"FILE","old_string":"1","new_string":"11","replace_all":true}`},
	{"edit", "edit", `{"file_path":"FILE","old_string":"before","new_string":"after"}`},
	{"edits diff", "edits", `{"action":"diff","id":1}`},
	{"diff", "compress", `{"mode":"diff"}`},
	{"review", "agent", `{"workflow":"review_changes"}`},
	{"prepare", "agent", `{"workflow":"prepare_context","scope":"target"}`},
	{"check", "check", `{}`},
	{"get_revs", "get_revs", `{}`},
	{"validate", "validate", `{"file_path":"FILE","types":false}`},
	{"undo", "edits", `{"action":"undo","id":1,"dry_run":true}`},
	{"filter", "filter", `{"file_path":"FILE"}`},
	{"shell", "shell", `{"cmd":"cat FILE"}`},
	{"ledger", "ledger", `{}`},
	{"session", "session", `{"action":"restore"}`},
	{"status", "status", `{"view":"files"}`},
	{"path_resolve", "path_resolve", `{"check_path":"src/FILE"}`},
}

// untried is the tools that read no file of the project themselves, or need a service.
var untried = []string{"get_text", "tool_retry_with_resolve", "roots_list", "reindex_paths", "project", "more", "delegate", "bitbucket"}
