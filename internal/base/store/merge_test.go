package store

import (
	"slices"
	"strings"
	"testing"
)

func TestMergeKnowsEveryTable(t *testing.T) {
	err := newStore(t, t.TempDir()).Read(t.Context(), func(tx *Tx) error {
		tables, err := Column[string](tx, "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'")
		for _, table := range tables {
			if !strings.Contains(mergeFacts+mergeHistory, "INTO main."+table) {
				t.Errorf("the scripts in merge/ leave out %s", table)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestTakeOverAddsOnceAndKeepsLinks(t *testing.T) {
	theirRoot := t.TempDir()
	ours, theirs := newStore(t, t.TempDir()), newStore(t, theirRoot)
	const intent = `INSERT INTO ledger_intents (entry) VALUES ('{"time":"1970-01-01T02:00:00.030999+02:00","session":"s"}'), ('{"time":"2026-01-01T00:00:00Z","session":"s"}');`
	for s, script := range map[*Store]string{
		ours: `INSERT INTO facts VALUES (1, 1, 'old words', '', 'active', 0, 10, 10, 0, '', ''), (2, 2, '', '', 'deleted', 0, 11, 11, 0, '', ''), (3, 3, 'ours', '', 'active', 0, 12, 12, 0, '', '');
			INSERT INTO ledger_entries VALUES (1, 30, 'edit', 's', '', '', 'ours', 0, NULL)`,
		theirs: `INSERT INTO facts VALUES (1, 1, 'new words', '', 'active', 0, 10, 20, 0, '', ''), (2, 2, 'deleted here', '', 'active', 0, 11, 30, 0, '', ''),
				(3, 3, 'theirs', '', 'active', 0, 13, 13, 0, '', ''), (4, 4, 'twin', '', 'merged', 3, 13, 13, 0, '', '');
			INSERT INTO fact_paths VALUES ('a.py', 3);` + intent + `
			INSERT INTO ledger_entries VALUES (1, 40, 'edit', 's', '', '', 'theirs', 0, NULL), (2, 50, 'undo', 's', '', '', 'undo', 1, NULL)`,
	} {
		if err := execute(t, s, script); err != nil {
			t.Fatal(err)
		}
	}
	for round := range 3 {
		if took, err := ours.TakeOver(t.Context(), theirRoot+"/.pith", ours, round > 0); err != nil || !took {
			t.Fatal(took, err)
		}
		if round == 1 {
			if took, err := ours.TakeOver(t.Context(), theirRoot+"/.pith", ours, true); err != nil || took {
				t.Fatal("a retired database:", took, err)
			}
			if err := execute(t, theirs, "SELECT 1"); err != nil {
				t.Fatal(err)
			}
		}
	}
	var got []string
	err := ours.Read(t.Context(), func(tx *Tx) (err error) {
		got, err = Column[string](tx, `SELECT id || ' ' || text || ' ' || merged_into FROM facts UNION ALL SELECT concat_ws(' ', path, fact) FROM fact_paths
			UNION ALL SELECT concat_ws(' ', id, summary, undoes) FROM ledger_entries UNION ALL SELECT entry ->> 'time' FROM ledger_intents`)
		return err
	})
	want := []string{"1 new words 0", "2  0", "3 ours 0", "4 theirs 0", "5 twin 4", "a.py 4", "1 ours 0", "2 theirs 0", "3 undo 2", "2026-01-01T00:00:00Z"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}
