package e2e

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pith/internal/engine"
	"pith/internal/testkit"
	"pith/internal/tool"
	"pith/internal/tool/catalog"
)

// The mark is in every kind of text that a tool could show of the excluded file.
const (
	hiddenMark = "zebra"
	hiddenFile = `// Package vault keeps zebra things.
package vault

import "shop/cart"

// Unlock opens the zebra vault.
func Unlock(zebraKey string) int {
	password := "zebra-hunter-2222"
	return cart.Total() + zebraHelper(password)
}

func zebraHelper(string) int { return 1 }
`
)

// callsTo makes calls from a tool's declaration, so that a new tool or mode is
// covered unasked: each choice of its first enum, aimed at each probe.
func callsTo(declared *tool.Tool, probes []string) (calls []map[string]any) {
	choices := []map[string]any{{}}
	var aimed []string
	for _, param := range declared.Params() {
		switch {
		case len(param.Enum) > 0 && len(choices) == 1:
			for _, choice := range param.Enum {
				choices = append(choices, map[string]any{param.Name: choice})
			}
		case len(param.Enum) == 0 && (param.Type == "string" || param.ItemType == "string") && (param.Required || len(aimed) == 0):
			aimed = append(aimed, param.Name)
		}
	}
	for _, choice := range choices {
		calls = append(calls, choice)
		for _, probe := range probes {
			call := maps.Clone(choice)
			for _, name := range aimed {
				call[name] = probe
			}
			calls = append(calls, call)
		}
	}
	return calls
}

func TestExcludedTextAppearsInNoReadingTool(t *testing.T) {
	user := newSandbox(t, testkit.Repo(t, map[string]string{
		"go.mod":         "module shop\n",
		"cart/cart.go":   "package cart\n\nfunc Total() int { return 1 }\n",
		"main.go":        "package main\n\nimport \"shop/vault\"\n\nfunc main() { vault.Unlock(\"\") }\n",
		"vault/vault.go": hiddenFile,
	}))
	// The file also has a past: in git, the edit ledger, the snapshots and the session.
	user.ok("check")
	user.ok("--agent", "e2e", "read", "vault/vault.go", "zebraHelper")
	user.ok("call", "edit", `{"file_path": "vault/vault.go", "old_string": "return 1", "new_string": "return len(\"zebra\")"}`)
	user.ok("call", "edit", `{"file_path": "cart/cart.go", "old_string": "return 1", "new_string": "return 2"}`)
	user.ok("control", "pin", "vault")
	user.ok("check")
	probes := []string{"vault/vault.go", "valt/vault.go", ".", "Unlock", "Total", "opens the vault"}
	probes = append(probes, regexp.MustCompile(`\b[0-9a-f]{8,}\b`).FindAllString(user.ok("get-revs", "--since", "0001"), 3)...)
	byHand := map[string][]map[string]any{
		"read":                    {{"file_path": "vault/vault.go", "rev": "HEAD"}},
		"find_symbol":             {{"name_path": "Unlock", "include_body": true}, {"name_path": "Helper", "substring_matching": true}},
		"get_baseline":            {{"path": "vault"}},
		"compress":                {{"file_path": "vault"}},
		"search":                  {{"query": "Unlock", "prefetch": true}},
		"edits":                   {{"action": "diff", "id": 1}},
		"filter":                  {{"file_path": "vault/vault.go"}},
		"ledger":                  {{"session": strings.Fields(user.ok("--agent", "e2e", "ledger"))[1]}},
		"more":                    {{"tool": "read", "args": map[string]any{"file_path": "vault/vault.go"}}},
		"tool_retry_with_resolve": {{"failed_path": "valt/vault.go", "op": "read"}},
	}

	client := user.serve("--read-only", "--disable", "network")
	showing := func() map[string]string {
		shows := map[string]string{}
		for _, declared := range catalog.Registry().Tools {
			if !declared.Effect.Has(engine.Reads) {
				continue
			}
			for _, call := range slices.Concat(byHand[declared.Name], callsTo(declared, probes)) {
				if reply, _ := client.call(declared.Name, call); strings.Contains(strings.ToLower(reply), hiddenMark) {
					arguments, _ := json.Marshal(call)
					shows[declared.Name] = string(arguments) + "\n" + reply
					break
				}
			}
		}
		return shows
	}
	before := showing()
	for _, name := range []string{"search", "read", "compress", "find_symbol", "get_depends", "get_baseline", "get_text", "edits", "filter", "agent", "session", "more"} {
		if before[name] == "" {
			t.Errorf("no call to %s shows the text even before it is excluded, so the walk proves nothing of it", name)
		}
	}
	user.ok("control", "exclude", "vault")
	for name, replies := range showing() {
		t.Errorf("%s shows excluded text:\n%s", name, replies)
	}
}
