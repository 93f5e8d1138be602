package transcript

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"pith/internal/base/store"
	"pith/internal/base/workspace"
	"pith/internal/keep/session"
	"pith/internal/testkit"
)

// sample is a transcript as Claude Code 2.1 or Codex 0.177 wrote it, less the
// lines that hold their own prompts, for a project at root.
func sample(t testing.TB, name, root string) string {
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(content), "ROOT", filepath.ToSlash(root))
}

func TestSearchSaysWhenAndWho(t *testing.T) {
	root := filepath.Join(workspace.RealPath(t.TempDir()), "shop")
	folder := "claude/projects/" + regexp.MustCompile("[^a-zA-Z0-9]").ReplaceAllString(root, "-")
	token := "ghp_" + strings.Repeat("a1B2", 9)
	home := testkit.Tree(t, map[string]string{
		folder + "/a.jsonl": sample(t, "claude.jsonl", root) +
			`{"type":"user","message":{"content":[{"type":"tool_result","content":"the drifting of an excluded file"}]}}` + "\n" +
			`{"type":"user","message":{"content":"` + strings.Repeat("x", maxLineBytes) + ` drifts"}}` + "\n" +
			`{"type":"user","message":{"content":"` + strings.Repeat("filler ", 500) + `deploy with ` + token + `"}}` + "\n" +
			`{"type":"user","message":{"content":"half a line that drifts`,
		folder + "-old/b.jsonl":                  sample(t, "claude.jsonl", root+"-old"),
		"codex/sessions/2026/12/25/ours.jsonl":   sample(t, "codex.jsonl", filepath.Join(root, "sub")),
		"codex/sessions/2026/12/25/theirs.jsonl": sample(t, "codex.jsonl", root+"-old"),
	})
	t.Setenv("CLAUDE_CONFIG_DIR", filepath.Join(home, "claude"))
	t.Setenv("CODEX_HOME", filepath.Join(home, "codex"))
	db := store.New(home, home)
	defer db.Close()
	sessions := session.NewStore(db, func() time.Time { return time.Date(2026, 1, 2, 0, 0, 0, 0, time.UTC) })
	if err := sessions.Log(t.Context(), session.NewRef("alice"), session.Event{Kind: session.Decision, Text: "Keep cents", Detail: "floats drift"}); err != nil {
		t.Fatal(err)
	}

	for query, want := range map[*Query][]string{
		{Text: "drifting", Root: root}:          {"2026-12-25 codex assistant", "2026-12-25 claude-code assistant", "2026-01-02 pith alice"},
		{Text: "why the CART", Root: root}:      {"2026-12-25 codex user", "2026-12-25 claude-code user"},
		{Text: "environment shell", Root: root}: nil,
		{Text: "drift", Agent: "alice"}:         {"2026-01-02 pith alice"},
		{Text: "drift", Agent: "bob"}:           nil,
	} {
		query.Limit, query.Env = 10, os.Environ()
		found, err := Search(t.Context(), sessions, *query)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, turn := range found.Results {
			got = append(got, fmt.Sprintln(turn.Time.Format(time.DateOnly), turn.Source, turn.Who))
		}
		if !slices.EqualFunc(got, want, func(a, b string) bool { return a == b+"\n" }) {
			t.Errorf("%+v: got %q, want %q", query, got, want)
		}
	}

	found, _ := Search(t.Context(), sessions, Query{Text: "deploy", Root: root, Env: os.Environ(), Limit: 1})
	if excerpt := found.Results[0].Text; !strings.Contains(excerpt, "deploy with") || strings.Contains(excerpt, token) {
		t.Errorf("the excerpt should hold the match and no secret: %s", excerpt)
	}
}

func TestCompressedTranscriptsAreReadOrNamed(t *testing.T) {
	root := workspace.RealPath(t.TempDir())
	packer, _ := zstd.NewWriter(nil)
	home := testkit.Tree(t, map[string]string{
		"sessions/old.jsonl.zst":     string(packer.EncodeAll([]byte(sample(t, "codex.jsonl", root)), nil)),
		"sessions/damaged.jsonl.zst": "not compressed",
	})
	found := &Found{query: Query{Root: root, Env: []string{"CODEX_HOME=" + home, "CLAUDE_CONFIG_DIR=" + home}}}
	turns, err := found.searchClients(t.Context(), stemsOf("drifting"))
	if err != nil || len(turns) != 1 || len(found.Skipped) != 1 || !strings.Contains(found.Skipped[0], "damaged.jsonl.zst") {
		t.Errorf("got %v, skipped %q, %v", turns, found.Skipped, err)
	}
}

func FuzzScanLines(f *testing.F) {
	root := f.TempDir()
	f.Add(sample(f, "claude.jsonl", root), "round")
	f.Add(sample(f, "codex.jsonl", root), "İ")
	f.Fuzz(func(t *testing.T, content, query string) {
		for _, client := range []string{claudeCode, codex} {
			for _, turn := range scanLines(t.Context(), strings.NewReader(content), client, root, stemsOf(query)).turns {
				if len(turn.Text) > excerptBytes+len("…") {
					t.Fatalf("an excerpt of %d bytes", len(turn.Text))
				}
			}
		}
	})
}
