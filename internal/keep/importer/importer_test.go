package importer

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pith/internal/base/budget"
	"pith/internal/base/source"
	"pith/internal/base/store"
	"pith/internal/base/workspace"
	"pith/internal/keep/editlog"
	"pith/internal/keep/memory"
	"pith/internal/keep/overlay"
	"pith/internal/keep/session"
	"pith/internal/testkit"
)

func open(t testing.TB, root string) Project {
	files, err := workspace.Open(root)
	if err != nil {
		t.Fatal(err)
	}
	state := t.TempDir()
	db := store.New(root, state)
	t.Cleanup(func() { _, _ = db.Close(), files.Close() })
	noView := func(context.Context) (*source.View, error) { return nil, errors.New("no index") }
	return Project{
		Workspace: files, Overlays: overlay.NewStore(state, state, time.Now), Memory: memory.New(db, time.Now),
		Codebase: memory.NewCodebase(&source.Files{}, noView), Sessions: session.NewStore(db, time.Now), EditLog: &editlog.Log{Store: db, Root: root},
	}
}

func expectImport(t *testing.T, p Project, wanted ...string) {
	t.Helper()
	report, err := Run(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	reply := budget.Fit(2000, report.Render)
	for _, want := range wanted {
		if !strings.Contains(reply, want) {
			t.Errorf("no %q in:\n%s", want, reply)
		}
	}
}

// The files under .c3 were written by C3 2.158.
func TestBothProductsComeOverOnce(t *testing.T) {
	p := open(t, "testdata/project")
	expectImport(t, p, "overlays: 4 imported", "facts: 3 imported", "sessions: 1 imported", "edits: 2 imported", `"gotcha" is general`,
		"overlay 5 (shell:cargo test): its target is not a file", "no rewrite overlay", `not "diff"`, "it lasted for one session")
	expectImport(t, p, "overlays: 0 imported, 4 already", "facts: 0 imported, 3 already", "sessions: 0 imported, 1 already", "edits: 0 imported, 2 already")

	overlays, _ := p.Overlays.Active()
	want := []string{"exclude vendor/big.js (project)", "pin shop/cart.py (agent reviewer)", "set_view shop/tax.py signatures (global)", "set_priority shop/tax.py 0.9 (project)"}
	if got := (&overlay.Change{Set: overlays}).Lines(); !slices.Equal(got, want) {
		t.Errorf("overlays: %q", got)
	}
	if facts, _ := p.Memory.List(t.Context(), "convention"); len(facts) != 1 || facts[0].Uses != 1 || facts[0].Created.Year() != 2026 {
		t.Errorf("facts: %+v", facts)
	}
	resumption, err := p.Sessions.Resumption(t.Context(), session.Ref{ID: "c3-20261225_053510_c277e82b0ac5"})
	if err != nil || resumption.Plan.Text != "round once, at the end" || len(resumption.Decisions) != 1 || resumption.Decisions[0].Detail != "clients send integers" {
		t.Errorf("session: %+v, %v", resumption, err)
	}
	edits, _, _ := p.EditLog.History(t.Context(), editlog.Query{Tag: "rounding", Limit: 5})
	if len(edits) != 1 || edits[0].Branch != "main" || edits[0].Files[0].Lines != "2, 3" {
		t.Errorf("edits: %+v", edits)
	}
}

func TestADeletedFactIsNotImportedAgain(t *testing.T) {
	p := open(t, "testdata/project")
	expectImport(t, p)
	if _, err := p.Memory.Delete(t.Context(), []memory.ID{1}); err != nil {
		t.Fatal(err)
	}
	expectImport(t, p, "facts: 0 imported")
}

func TestBrokenSourcesDoNotStopTheRest(t *testing.T) {
	var archive bytes.Buffer
	zipper := gzip.NewWriter(&archive)
	_, _ = zipper.Write([]byte(`{"id": "e0", "file": "old.py", "timestamp": "2025-01-01T00:00:00"}` + "\n"))
	_ = zipper.Close()
	p := open(t, testkit.Tree(t, map[string]string{
		leanFile:                      "\xef\xbb\xbf" + `[{"target": "vendor/", "operation": "exclude", "scope": "project", "timestamp": 1772355600}, {"target": "/etc/passwd", "operation": "pin"}]`,
		factsFile:                     `[{"id": "a", "fact": "old", "lifecycle": "archived"}, {"id": "b"}, 7]`,
		".c3/sessions/session_1.json": "{",
		".c3/edit_ledger.jsonl":       "{\"id\": \"e1\", \"file\": \"a\\\\b.py\"}\r\n{\"_c3_rotation\": 1}\r\n{\"id\": \"e2\", \"fi",
		".c3/archive/edit_ledger.2025-02-01.jsonl.gz": archive.String(),
	}))
	expectImport(t, p, "overlays: 1 imported", "/etc/passwd", "facts: 1 imported", "fact 2", "fact 3", "session_1.json", "edits: 2 imported", "line 3")
	if facts, _ := p.Memory.List(t.Context(), ""); len(facts) != 0 {
		t.Errorf("an archived fact is in use: %v", facts)
	}
}

func FuzzSources(f *testing.F) {
	names := []string{leanFile, factsFile, ".c3/edit_ledger.jsonl", ".c3/sessions/session_20261225_053510_c277e82b0ac5.json"}
	for _, name := range names {
		seed, _ := os.ReadFile("testdata/project/" + name)
		f.Add(string(seed))
	}
	root := f.TempDir()
	files := open(f, root).Workspace
	f.Fuzz(func(t *testing.T, content string) {
		for _, name := range names {
			testkit.Write(t, root, name, content)
		}
		s := sources{files, &Report{}}
		_, _, _ = s.facts(), s.sessions(), s.edits()
		for _, o := range s.leanOverlays() {
			if _, err := o.Normalized(); err != nil {
				t.Fatal(err)
			}
		}
	})
}
