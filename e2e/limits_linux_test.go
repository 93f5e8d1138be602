package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pith/internal/testkit"
)

// capped gives pith 1 GB of memory and 20 seconds of processor time.
const capped = `ulimit -d 1000000; ulimit -t 20; exec pith "$@"`

func TestPastEachLimitComesAClearAnswer(t *testing.T) {
	t.Parallel()
	user := newSandbox(t, testkit.Tree(t, map[string]string{
		"a.py":      "def total():\n    return 1\n",
		"large.py":  strings.Repeat("total = 1\n", 900_000),
		"line.txt":  strings.Repeat("word ", 1_000_000) + "needle\n",
		"deep.json": nested(200_000, "[\n", "", "]\n"),
		"deep.py":   "def deep():\n    return " + nested(20_000, "(", "1", ")") + "\n",
		"deep.go":   "package deep\nfunc Deep() " + nested(200_000, "{", "", "}") + "\n",
		"long.json": strings.Repeat("1,\n", 6<<20),
		"huge.log":  strings.Repeat("text\n", 10_000),
	}))
	must(t, os.Truncate(filepath.Join(user.Dir, "huge.log"), 8<<30)) // sparse, so it takes no room
	many := func(count int, format string) []string {
		items := make([]string, count)
		for i := range items {
			items[i] = fmt.Sprintf(format, i+1)
		}
		return items
	}
	type arguments = map[string]any
	for _, limit := range []struct {
		tool string
		args arguments
		want string
	}{
		{"read", arguments{"file_path": "huge.log"}, "64 MB"},
		{"edit", arguments{"file_path": "huge.log", "old_string": "a", "new_string": "b"}, "32 MB"},
		{"validate", arguments{"file_path": "long.json"}, "16 MB"},
		{"search", arguments{"query": "total = 1", "action": "exact"}, "3 oversized"},
		{"compress", arguments{"file_path": "large.py"}, "4 MB"},
		{"edit", arguments{"file_path": "large.py", "old_string": "1", "new_string": "2", "replace_all": true}, "100000"},
		{"search", arguments{"query": "needle", "action": "exact"}, "needle"},
		{"read", arguments{"file_path": "line.txt"}, "column="},
		{"compress", arguments{"file_path": "deep.py"}, "def deep()"},
		{"compress", arguments{"file_path": "deep.go"}, "Deep"},
		{"validate", arguments{"file_path": "deep.json"}, "exceeded max depth"},
		{"search", arguments{"query": strings.Repeat("a", 9000), "action": "exact"}, "8192"},
		{"search", arguments{"query": strings.Repeat("a", 270_000)}, "262144"},
		{"search", arguments{"query": strings.Repeat("a.py:1 a.py ", 20_000)}, "a.py"},
		{"search", arguments{"query": "((a{100}){100}){100}", "action": "exact"}, "repeat"},
		{"search", arguments{"query": "total", "path": strings.Repeat("{,}", 40) + "x"}, "10000 combinations"},
		{"path_resolve", arguments{"check_path": strings.Repeat("a/", 3000)}, "no match"},
		{"read", arguments{"file_path": "a.py", "symbols": many(201, "name%d")}, "200"},
		{"read", arguments{"file_path": "a.py", "lines": strings.Join(many(201, "%d"), ",")}, "200"},
		{"validate", arguments{"file_path": many(501, "file%d.py")}, "500"},
		{"edit", arguments{"edits": json.RawMessage("[" + strings.Join(many(2001, `{"file_path": "new%d", "new_string": "a"}`), ",") + "]")}, "2000"},
		{"ledger", arguments{"action": "evict", "target": many(101, "file%d.py")}, "limit is 100"},
		{"memory", arguments{"action": "add", "fact": strings.Repeat("word ", 4000)}, "16 KiB"},
		{"shell", arguments{"cmd": "echo " + strings.Repeat("a", 120_000)}, "120000"},
	} {
		encoded, _ := json.Marshal(limit.args)
		cmd := user.command("sh", "-c", capped, "sh", "call", limit.tool, "-")
		cmd.Stdin = strings.NewReader(string(encoded))
		got := user.wait(cmd)
		if got.Code < 0 || strings.Contains(got.Stderr, "goroutine") || !strings.Contains(got.Stdout+got.Stderr, limit.want) {
			t.Errorf("%s %s: want %q, got exit %d:\n%.600s%.600s", limit.tool, shortened(limit.args), limit.want, got.Code, got.Stdout, got.Stderr)
		}
	}
}

func TestAServerRefusesARequestPastALimitAndGoesOn(t *testing.T) {
	t.Parallel()
	const ping = `{"jsonrpc":"2.0","id":"last","method":"ping"}`
	var batch []string
	for id := range 300_000 {
		batch = append(batch, fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"ping"}`, id))
	}
	for want, request := range map[string]string{
		"at most 16 MiB":        `{"id":1,"params":"` + strings.Repeat("a", 40<<20) + `"}`,
		"nested too deeply":     nested(1_000_000, "[", "", "]"),
		"at most 1000 messages": "[" + strings.Join(batch, ",") + "]",
	} {
		user := newSandbox(t, testkit.Tree(t, nil))
		cmd := user.command("sh", "-c", capped, "sh", "mcp")
		cmd.Stdin = strings.NewReader(request + "\n" + ping + "\n")
		if got := user.wait(cmd); got.Code != 0 || !strings.Contains(got.Stdout, want) || !strings.Contains(got.Stdout, `"id":"last"`) {
			t.Errorf("want %q, got exit %d:\n%.600s%.600s", want, got.Code, got.Stdout, got.Stderr)
		}
	}
}
