package memory

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"pith/internal/base/embed"
	"pith/internal/base/next"
	"pith/internal/base/store"
)

// Memory is the facts of one project, which other processes change too.
type Memory struct {
	db  *store.Store
	now func() time.Time

	mutex sync.Mutex
	// entries mirrors the table as of revision, by id. The slice is replaced,
	// never changed, so callers read it without the lock.
	entries  []*entry
	revision int64
	// birth tells this table from one that has taken its place.
	birth int64

	vectorMutex sync.Mutex
	vectorModel string
	vectors     map[string]embed.Vector
}

// entry is a fact with the stems of its words.
type entry struct {
	Fact
	terms []string
}

// New keeps facts in db.
func New(db *store.Store, now func() time.Time) *Memory { return &Memory{db: db, now: now} }

// all catches up with the database, and returns every fact by id.
func (m *Memory) all(ctx context.Context) (entries []*entry, err error) {
	if !m.db.Exists() {
		return nil, nil
	}
	err = m.db.Read(ctx, func(tx *store.Tx) (err error) {
		entries, err = m.catchUp(tx)
		return err
	})
	return entries, err
}

func (m *Memory) catchUp(tx *store.Tx) ([]*entry, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	var revision, birth int64
	err := tx.QueryRow(`SELECT coalesce((SELECT max(revision) FROM facts), 0),
		coalesce((SELECT created FROM facts ORDER BY id LIMIT 1), 0)`).Scan(&revision, &birth)
	if err != nil {
		return nil, err
	}
	if birth != m.birth || revision < m.revision {
		m.entries, m.revision, m.birth = nil, 0, birth
	}
	if revision == m.revision {
		return m.entries, nil
	}
	changed, err := selectFacts(tx, `WHERE revision > ?`, m.revision)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(changed, func(a, b Fact) int { return cmp.Compare(a.ID, b.ID) })
	entries, stems := slices.Clone(m.entries), stemmer{}
	for _, fact := range changed {
		fresh := &entry{fact, stems.terms(fact.Text)}
		if at, found := find(entries, fact.ID); found {
			entries[at] = fresh
		} else {
			entries = slices.Insert(entries, at, fresh)
		}
	}
	m.entries, m.revision = entries, revision
	return entries, nil
}

func find(entries []*entry, id ID) (int, bool) {
	return slices.BinarySearchFunc(entries, id, func(e *entry, id ID) int { return cmp.Compare(e.ID, id) })
}

// active returns the facts in use, of one category or of all.
func (m *Memory) active(ctx context.Context, category string) ([]*entry, error) {
	entries, err := m.all(ctx)
	return activeOf(entries, category), err
}

func activeOf(entries []*entry, category string) []*entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool {
		return e.State != Active || category != "" && e.Category != category
	})
}

func selectFacts(tx *store.Tx, clause string, args ...any) ([]Fact, error) {
	return store.Collect(tx, func(f *Fact) []any {
		return []any{(*int64)(&f.ID), &f.Text, &f.Category, (*string)(&f.State), (*int64)(&f.MergedInto), store.Time(&f.Created),
			store.Time(&f.Used), &f.Uses, (*anchorColumn)(&f.Anchors), &f.ImportKey}
	}, `SELECT id, text, category, state, merged_into, created, used, uses, anchors, import_key FROM facts `+clause, args...)
}

func selectFact(tx *store.Tx, id ID) (Fact, error) {
	facts, err := selectFacts(tx, `WHERE id = ? AND state != 'deleted'`, id)
	if err != nil {
		return Fact{}, err
	}
	if len(facts) == 0 {
		return Fact{}, noSuchFact(id)
	}
	return facts[0], nil
}

func noSuchFact(id ID) error {
	return fmt.Errorf("no fact %s; %s lists them", id, next.Memory.Action("index"))
}

type anchorColumn []Anchor

func (a *anchorColumn) Scan(value any) error {
	if content, _ := value.(string); content != "[]" {
		return json.Unmarshal([]byte(content), (*[]Anchor)(a))
	}
	return nil
}

const nextRevision = `(SELECT coalesce(max(revision), 0) + 1 FROM facts)`

// save writes a fact, and gives an id to one that has none.
func save(tx *store.Tx, f *Fact) error {
	anchors, err := json.Marshal(append([]Anchor{}, f.Anchors...))
	if err != nil {
		return err
	}
	err = tx.QueryRow(`INSERT INTO facts VALUES (nullif(?1, 0), `+nextRevision+`, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)
		ON CONFLICT (id) DO UPDATE SET (revision, text, category, state, merged_into, used, uses, anchors) =
		(excluded.revision, ?2, ?3, ?4, ?5, ?7, ?8, ?9) RETURNING id`,
		f.ID, f.Text, f.Category, f.State, f.MergedInto, f.Created.UnixMilli(), f.Used.UnixMilli(), f.Uses, string(anchors), f.ImportKey).Scan(&f.ID)
	if err != nil {
		return err
	}
	if _, err := tx.Exec(`DELETE FROM fact_paths WHERE fact = ?`, f.ID); err != nil {
		return err
	}
	for _, anchor := range f.Anchors {
		if _, err := tx.Exec(`INSERT OR IGNORE INTO fact_paths VALUES (?, ?)`, anchor.Path, f.ID); err != nil {
			return err
		}
	}
	return nil
}
