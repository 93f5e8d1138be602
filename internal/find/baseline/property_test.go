package baseline

import (
	"archive/zip"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pith/internal/testkit"
)

// drawFile writes a file from so few names and bodies that versions of it
// overlap in every way: moves, renames, changes and twins.
func drawFile(t *rapid.T) string {
	text := "package shop\n"
	for _, imported := range rapid.SliceOfDistinct(rapid.SampledFrom([]string{"fmt", "os", "io"}), rapid.ID).Draw(t, "imports") {
		text += fmt.Sprintf("import %q\n", imported)
	}
	for _, name := range rapid.SliceOfDistinct(rapid.SampledFrom([]string{"A", "B", "C", "D"}), rapid.ID).Draw(t, "names") {
		text += strings.Repeat("\n", rapid.IntRange(0, 2).Draw(t, "gap"))
		text += fmt.Sprintf("func %s() int {\n\treturn %d\n}\n", name, rapid.IntRange(0, 2).Draw(t, "body"))
	}
	return text
}

// baselineOf reads a stored baseline back, as the text of each item by its path and name.
func baselineOf(t *rapid.T, store *Store) map[string]string {
	at, err := store.locate(key)
	if err != nil {
		t.Fatal(err)
	}
	baseline, err := readRecord(at.baseline())
	if err != nil {
		t.Fatal(err)
	}
	stored := &textReader{at: at, archives: map[int]*zip.ReadCloser{}}
	defer stored.close()
	texts := map[string]string{}
	for path, hash := range baseline.files {
		text, err := stored.read(storedFile{hash: hash})
		if err != nil {
			t.Fatal(err)
		}
		items, err := itemsOf(context.Background(), files{}, path, text)
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range items {
			texts[join(path, found.Qualified)] = found.Text
		}
	}
	return texts
}

// replay applies one revision with nothing but its changes and their hashes.
func replay(t *rapid.T, store *Store, texts map[string]string, changes []Change) {
	for _, change := range changes {
		if change.Action == Renamed {
			delete(texts, join(change.FromPath, change.From))
		}
	}
	for _, change := range changes {
		text, name := store.Find([]string{change.Hash}).Entries[0].Text, join(change.Path, change.Qualified)
		before, existed := texts[name]
		if existed != (change.Action == Changed || change.Action == Removed) || (before == text) != (change.Action == Removed) {
			t.Fatalf("%s does not follow from %q", change.line(), before)
		}
		if texts[name] = text; change.Action == Removed {
			delete(texts, name)
		}
	}
}

func TestBaselinePlusRevisionsIsAFreshBaselineAndEveryHashResolves(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		root, err := os.MkdirTemp("", "snapshots")
		if err != nil {
			t.Fatal(err)
		}
		defer os.RemoveAll(root)
		store, tree, printed := storeIn(root), files{}, map[string]string{}
		for range rapid.IntRange(1, 4).Draw(t, "checks") {
			for _, path := range rapid.SliceOfN(rapid.SampledFrom([]string{"a.go", "b.go", "sub dir/c.go"}), 1, 3).Draw(t, "paths") {
				if tree[path] = drawFile(t); rapid.IntRange(0, 4).Draw(t, "delete") == 0 {
					delete(tree, path)
				}
			}
			for _, change := range check(t, store, tree).Changes {
				printed[change.Hash] = change.Text
			}
		}

		texts := baselineOf(t, store)
		for number := 0; ; number++ {
			next, err := storeIn(root).Revisions(context.Background(), key, tree, Query{Since: revisionName(number), Limit: 1, Hidden: nothingHidden})
			if err != nil || len(next.Pending) > 0 {
				t.Fatalf("got %+v, %v", next, err)
			}
			if len(next.Changes) == 0 {
				break
			}
			replay(t, store, texts, next.Changes)
		}
		if _, err := store.Reset(context.Background(), key, tree); err != nil {
			t.Fatal(err)
		}
		if fresh := baselineOf(t, store); !maps.Equal(texts, fresh) {
			t.Fatalf("replayed %q\n   fresh %q", texts, fresh)
		}

		found := store.Find(slices.Collect(maps.Keys(printed)))
		if len(found.Unknown) > 0 || slices.ContainsFunc(found.Entries, func(e Entry) bool { return e.Text != printed[e.Hash] }) {
			t.Fatalf("printed %q, found %+v", printed, found)
		}
	})
}
