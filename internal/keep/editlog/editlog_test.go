package editlog

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pith/internal/base/budget"
	"pith/internal/base/changeset"
	"pith/internal/base/store"
	"pith/internal/testkit"
)

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

// newLedger has a clock that moves on by a minute for each entry.
func newLedger(t *testing.T, root string) *Log {
	now := noon
	l := &Log{Store: store.New(root, t.TempDir()), Root: root, Session: "first", Now: func() time.Time {
		now = now.Add(time.Minute)
		return now
	}}
	t.Cleanup(func() { _ = l.Store.Close() })
	return l
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func touching(paths ...string) (entry changeset.Entry) {
	for _, path := range paths {
		entry.Files = append(entry.Files, changeset.File{Path: path})
	}
	return entry
}

func changing(before, after string) changeset.Entry {
	version := func(content string) changeset.Version { return changeset.NewVersion([]byte(content), 0o644) }
	return changeset.Entry{Origin: "edit", Files: []changeset.File{{Path: "a", Before: version(before), After: version(after), Symbols: []string{"Inside"}}}}
}

func nothingHidden(string) bool { return false }

func TestHistoryFilters(t *testing.T) {
	ctx, root := t.Context(), testkit.Repo(t, nil)
	l := newLedger(t, root)
	must(l.Record(ctx, touching("a", "dir/b", "dir/c")))
	must(l.Record(ctx, touching("dir2/d")))
	testkit.Git(t, root, "switch", "-q", "-c", "topic")
	l.Session = "second"
	must(l.Record(ctx, touching("a")))
	must(l.Import(ctx, []ImportedEntry{{"old", changeset.Entry{Time: noon.AddDate(-1, 0, 0)}}}))
	must(0, errors.Join(l.Tag(ctx, 1, []string{"Fix"}), l.Tag(ctx, 2, []string{"fix", "fix"})))
	for query, want := range map[Query][]int64{
		{}:                                   {4, 3, 2, 1},
		{Path: "a"}:                          {3, 1},
		{Path: "dir"}:                        {1},
		{Branch: "main"}:                     {2, 1},
		{Tag: "FIX"}:                         {2, 1},
		{Path: "a", Tag: "fix"}:              {1},
		{Path: "a", Branch: "topic"}:         {3},
		{Session: "second"}:                  {3},
		{Before: 3}:                          {2, 1},
		{Since: noon.Add(time.Minute + 1e6)}: {3, 2},
		{Since: noon.Add(time.Hour)}:         nil,
	} {
		query.Limit = 10
		var got []int64
		for _, entry := range must(l.List(ctx, query, nothingHidden)).Entries {
			got = append(got, entry.ID)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%+v: got %v, want %v", query, got, want)
		}
	}
	if stats := must(l.Stats(ctx, Query{Path: "dir", Branch: "main", Limit: 1})); stats.Entries != 1 || stats.Files != 2 || stats.MostEdited[0].Path != "dir/b" {
		t.Errorf("got %+v", stats)
	}
	if versions := must(l.Versions(ctx, Query{Path: "a", Branch: "topic", Limit: 5}, nothingHidden)).Versions; len(versions) != 1 || versions[0].Version != 2 {
		t.Errorf("got %+v", versions)
	}
	if got, want := must(l.Choose(ctx, 0, "a")).Head, strings.TrimSpace(testkit.Git(t, root, "rev-parse", "HEAD")); got != want {
		t.Errorf("HEAD is %q, want %q", got, want)
	}
}

func TestImportCanRunTwice(t *testing.T) {
	l := newLedger(t, t.TempDir())
	entries := []ImportedEntry{{"one", touching("a")}, {"two", touching("b")}}
	if first, second := must(l.Import(t.Context(), entries[:1])), must(l.Import(t.Context(), entries)); first != 1 || second != 1 {
		t.Errorf("added %d, then %d", first, second)
	}
}

func TestLatestEditIsNotACommit(t *testing.T) {
	l := newLedger(t, t.TempDir())
	must(l.Record(t.Context(), changing("1", "2")))
	must(l.Record(t.Context(), changeset.Entry{Files: []changeset.File{{Path: "a", ChangeType: changeset.Committed}}}))
	if id, edits := must(l.Choose(t.Context(), 0, "a")).ID, must(l.Stats(t.Context(), Query{Limit: 5})).MostEdited[0].Edits; id != 1 || edits != 1 {
		t.Errorf("the latest is %d, of %d edits", id, edits)
	}
}

func TestUndoneByFollowsUndosOfUndos(t *testing.T) {
	l := newLedger(t, t.TempDir())
	for id, want := range []int64{0, 2, 0, 4} {
		must(l.Record(t.Context(), changeset.Entry{Undoes: int64(id)}))
		if got := must(l.UndoneBy(t.Context(), 1)); got != want {
			t.Errorf("after %d undos: got %d, want %d", id, got, want)
		}
	}
}

func TestVersionsAreExactAndSmall(t *testing.T) {
	const edits = 2*longestChain + 10
	ctx, l, filler := t.Context(), newLedger(t, t.TempDir()), strings.Repeat("filler\n", 2000)
	version := func(n int) string { return fmt.Sprint(filler, n, filler) }
	for n := range edits {
		must(l.Record(ctx, changing(version(n), version(n+1))))
	}
	for n := range edits {
		files := must(l.Choose(ctx, int64(n+1), "")).Files
		must(0, l.LoadVersions(ctx, files))
		if string(files[0].Before.Data) != version(n) || string(files[0].After.Data) != version(n+1) {
			t.Fatalf("version %d came back changed", n)
		}
	}
	must(0, l.Store.Write(ctx, func(tx *store.Tx) error {
		if stored := must(store.Column[int](tx, "SELECT sum(length(data)) FROM ledger_versions"))[0]; stored > 4*len(version(0)) {
			t.Errorf("%d versions take %d bytes", edits, stored)
		}
		_, err := tx.Exec("UPDATE ledger_versions SET data = 'spoilt' WHERE depth = 0")
		return err
	}))
	if err := l.LoadVersions(ctx, must(l.Choose(ctx, 5, "")).Files); !errors.Is(err, errBadCopy) {
		t.Errorf("a spoilt copy gave %v", err)
	}
}

func TestSecretsAreMaskedWhenShownAndKeptExactly(t *testing.T) {
	const password = "s3cr3tPassw0rd"
	ctx, l := t.Context(), newLedger(t, t.TempDir())
	entry := changing("", "url = postgres://app:"+password+"@localhost/shop\n")
	entry.Summary = string(entry.Files[0].After.Data)
	entry = must(l.Choose(ctx, must(l.Record(ctx, entry)), ""))
	shown := budget.Fit(500, must(l.Diff(ctx, entry, "", 0, nothingHidden)).Render)
	if strings.Contains(shown, password) || !strings.Contains(shown, "+url = postgres://app:") {
		t.Errorf("got\n%s", shown)
	}
	if must(0, l.LoadVersions(ctx, entry.Files)); !bytes.Contains(entry.Files[0].After.Data, []byte(password)) {
		t.Error("the kept version is not exact")
	}
}

func TestHiddenFileShowsNoTextOrSymbols(t *testing.T) {
	ctx, l, hidden := t.Context(), newLedger(t, t.TempDir()), func(string) bool { return true }
	entry := must(l.Choose(ctx, must(l.Record(ctx, changing("", "Inside\n"))), ""))
	query := Query{Path: "a", Limit: 5}
	shown := fmt.Sprint(must(l.Diff(ctx, entry, "", 0, hidden)), must(l.List(ctx, query, hidden)), must(l.Versions(ctx, query, hidden)))
	if strings.Contains(shown, "Inside") {
		t.Errorf("got %s", shown)
	}
}

func TestDiffPagesWithoutAGap(t *testing.T) {
	ctx, l := t.Context(), newLedger(t, t.TempDir())
	var added strings.Builder
	for n := range 100 {
		fmt.Fprintln(&added, "line", n)
	}
	entry := must(l.Choose(ctx, must(l.Record(ctx, changing("", added.String()))), ""))
	var seen string
	for offset, more := 0, true; more; {
		_, body, _ := strings.Cut(budget.Fit(120, must(l.Diff(ctx, entry, "", offset, nothingHidden)).Render), "\n")
		var rest string
		body, rest, more = strings.Cut(body, "…")
		if seen += body; more {
			must(fmt.Sscanf(rest[strings.Index(rest, "EditLog"):], "EditLog action=diff id=1 offset=%d", &offset))
		}
	}
	if whole := must(l.Diff(ctx, entry, "", 0, nothingHidden)).Files[0].Diff; seen != whole {
		t.Errorf("the pages are\n%s", seen)
	}
}
