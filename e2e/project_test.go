package e2e

import (
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"pith/internal/testkit"
)

func TestConcurrentWritersLoseNoProject(t *testing.T) {
	t.Parallel()
	const writers = 12
	user := newSandbox(t, testkit.Tree(t, nil))
	var running sync.WaitGroup
	for range writers {
		folder := filepath.Join(t.TempDir(), "app")
		testkit.Write(t, folder, "main.go", "package main\n")
		running.Go(func() {
			if got := user.run("project", "add", folder); got.Code != 0 {
				t.Error(got.Stderr)
			}
		})
	}
	running.Wait()
	if listed := user.ok("project", "list"); strings.Count(listed, "\n") != writers || !strings.Contains(listed, fmt.Sprintf("app-%d ", writers)) {
		t.Errorf("listed:\n%s", listed)
	}
}

func TestAServerSearchesMoreProjectsThanItKeepsOpen(t *testing.T) {
	t.Parallel()
	const projects = 12
	user := newSandbox(t, testkit.Tree(t, nil))
	for i := range projects {
		user.ok("project", "add", testkit.Tree(t, map[string]string{"a.py": fmt.Sprintf("needle = %d\n", i)}), "--name", fmt.Sprint("p", i))
	}
	client := user.serve()
	for range 2 {
		reply := client.ok("project", map[string]any{"action": "search", "project": "*", "search_action": "exact", "query": "needle"})
		wantParts(t, reply, "searched 12 projects", "12 matching lines in 12 files", "p9/a.py (1)")
	}
}

const limiterSource = `package limits

// Bucket holds tokens.
type Bucket struct{ tokens int }

// RefillBucket adds "fresh" tokens to a bucket.
func RefillBucket(b *Bucket) {
	b.tokens++
}
`

func TestZoektIsSearchedAndReadLikeAFolder(t *testing.T) {
	t.Parallel()
	files := map[string]string{
		"gateway/limits/bucket.go": limiterSource,
		"gateway/README.md":        "# Gateway\n",
		"gateway/.env":             "REFILL_BUCKET=hunter2\n",
		"gateway/logo.png":         "\x89PNG\x00\x00",
		"billing/notes.txt":        "due on Monday\r\n",
		"billing/README.md":        "# Billing\n",
		"billing/.gitignore":       "*.py\n# invoice\n",
		"billing/src/invoice.py":   "class Invoice:\n    def total(self):\n        return refill_bucket()\n",
	}
	for i := range 40 {
		files[fmt.Sprintf("web/page%d.js", i)] = "export function render() {}\n"
	}
	root := testkit.Tree(t, files)
	user := newSandbox(t, testkit.Tree(t, map[string]string{"local.py": "def drain_bucket():\n    pass\n"}))
	address := testkit.Zoekt(t, filepath.Join(root, "gateway"), filepath.Join(root, "billing"), filepath.Join(root, "web"))
	if got := user.run("project", "add-zoekt", "org", address); got.Code != 0 || got.Stderr != "" {
		t.Fatalf("%+v", got)
	}
	user.ok("project", "add", "--name", "here")

	client := user.serve()
	type args = map[string]any
	for _, c := range []struct {
		args args
		want []string
	}{
		{args{"action": "info"}, []string{"repositories: 3", "web: 40 files"}},
		{args{"query": "refill_bucket"}, []string{"tool\ngateway/limits/bucket.go:6-9 RefillBucket", "billing/src/invoice.py", "!hunter2"}},
		{args{"query": "where are tokens refilled nightly?"}, []string{"RefillBucket"}},
		{args{"query": "invoice total"}, []string{"billing/src/invoice.py:2-3 Invoice.total"}},
		{args{"query": "refill bucket", "path": "billing/src"}, []string{"invoice.py", "!gateway"}},
		{args{"query": "refill bucket", "path": "*.go"}, []string{"bucket.go", "!billing"}},
		{args{"query": "refill bucket repo:billing"}, []string{"invoice.py", "!gateway"}},
		{args{"query": "zebra", "path": "billing"}, []string{"no matches"}},
		{args{"query": `(?i)ADDS "\w+" t`, "search_action": "exact"}, []string{"1 matching line in 1 file", "in RefillBucket"}},
		{args{"query": "(?i)refillbucket", "search_action": "exact"}, []string{"gateway/limits/bucket.go"}},
		{args{"query": "Monday$", "search_action": "exact"}, []string{"billing/notes.txt"}},
		{args{"query": `(?x) on \s Mon day $ # the deadline`, "search_action": "exact"}, []string{"billing/notes.txt"}},
		{args{"query": "M[a-z--[aeiu]]nday", "search_action": "exact"}, []string{"billing/notes.txt"}},
		{args{"query": "logo indexed"}, []string{"only the name of 1 large or binary file, such as gateway/logo.png", "!NOT-INDEXED"}},
		{args{"query": "refill bucket", "project": "*", "path": "org/billing"}, []string{"org/billing/src/invoice.py", "!here/", "!gateway"}},
		{args{"query": "refill_bucket(", "search_action": "exact"}, []string{"1 matching line", "literal"}},
		{args{"query": "render", "search_action": "exact"}, []string{"best 30 of at least 40 matching files"}},
		{args{"query": "billing readme", "search_action": "files", "top_k": 1}, []string{"billing/README.md"}},
		{args{"query": "**/*.py", "search_action": "files"}, []string{"billing/src/invoice.py", "!README"}},
		{args{"query": "refill bucket", "project": "*"}, []string{"searched 2 projects", "file_path\norg/gateway/limits/bucket.go:6-9", "here/local.py"}},
		{args{"action": "read", "file_path": "gateway/limits/bucket.go", "symbols": "RefillBucket"}, []string{"b.tokens++", "!struct"}},
		{args{"action": "read", "path": "src/invoice.py:3"}, []string{"is billing/src/invoice.py", "refill_bucket()", "!class"}},
		{args{"action": "compress", "file_path": "billing/src/invoice.py"}, []string{"total", "!refill_bucket"}},
		{args{"action": "read", "file_path": "README.md"}, []string{"billing/README.md, gateway/README.md"}},
		{args{"action": "read", "file_path": "gateway/.env"}, []string{"secrets", "!hunter2"}},
		{args{"action": "read", "file_path": "gateway/logo.png"}, []string{"is not in Zoekt's index"}},
		{args{"action": "read", "file_path": "gateway/absent.go"}, []string{"no file gateway/absent.go"}},
		{args{"action": "shell", "cmd": "true", "allow_write": true}, []string{"only search, read and compress"}},
	} {
		call := args{"action": "search", "project": "org"}
		maps.Copy(call, c.args)
		reply, _ := client.call("project", call)
		wantParts(t, reply, c.want...)
	}
	wantParts(t, user.run("--disable", "network", "project", "search", "org", "bucket").Stderr, "--disable network")
	wantParts(t, user.run("--disable", "network", "status", "health").Stdout, "zoekt: org; project action=info")
	wantParts(t, user.run("project", "add-zoekt", "other", absentService()).Stderr, "does not work yet", "-rpc")
}
