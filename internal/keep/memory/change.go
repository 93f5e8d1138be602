package memory

import (
	"cmp"
	"context"
	"strings"
	"time"

	"pith/internal/base/budget"
	"pith/internal/base/next"
	"pith/internal/base/store"
)

// Saved is the result of adding or updating a fact.
type Saved struct {
	Fact
	// Near is the most alike of the other facts, if one is close.
	Near *Pair `json:"near_duplicate,omitempty"`

	verb string
}

// Add stores a fact, anchored to the code that it names.
func (m *Memory) Add(ctx context.Context, code *Codebase, fact, category string) (*Saved, error) {
	fact = strings.TrimSpace(fact)
	if err := checkText(fact); err != nil {
		return nil, err
	}
	now := m.stamp()
	label, _ := cutLabel(fact)
	saved := &Saved{verb: "added", Fact: Fact{
		Text: fact, Category: KnownCategory(cmp.Or(category, label)), State: Active,
		Created: now, Used: now, Anchors: code.findAnchors(ctx, fact),
	}}
	others, err := m.active(ctx, "")
	if err != nil {
		return nil, err
	}
	saved.Near = nearest(saved.Fact, others)
	if err := m.db.Write(ctx, func(tx *store.Tx) error { return save(tx, &saved.Fact) }); err != nil {
		return nil, err
	}
	if saved.Near != nil {
		saved.Near.Later = saved.Fact
	}
	return saved, nil
}

func (m *Memory) stamp() time.Time { return m.now().UTC().Truncate(time.Millisecond) }

// Update changes a fact's text, its category, or neither. It always anchors the
// fact to the code as it is now, and brings back one that was merged or archived.
func (m *Memory) Update(ctx context.Context, code *Codebase, id ID, fact, category string) (*Saved, error) {
	saved := &Saved{verb: "updated"}
	err := m.db.Read(ctx, func(tx *store.Tx) error {
		old, err := selectFact(tx, id)
		fact = cmp.Or(strings.TrimSpace(fact), old.Text)
		return cmp.Or(err, checkText(fact))
	})
	if err != nil {
		return nil, err
	}
	anchors := code.findAnchors(ctx, fact)
	return saved, m.db.Write(ctx, func(tx *store.Tx) (err error) {
		if saved.Fact, err = selectFact(tx, id); err != nil {
			return err
		}
		saved.Text, saved.Category, saved.Anchors = fact, cmp.Or(category, saved.Category), anchors
		saved.State, saved.MergedInto, saved.Used = Active, 0, m.stamp()
		return save(tx, &saved.Fact)
	})
}

// Render names the fact, what it is anchored to, and a near duplicate.
func (s *Saved) Render(page *budget.Page) {
	line := s.verb + " " + s.ID.String() + " (" + s.Category + ")"
	if len(s.Anchors) > 0 {
		line += ", tied to " + join(s.Anchors, ", ")
	}
	page.Must(line)
	if s.Near != nil {
		page.Must("near duplicate of " + s.Near.Earlier.short() + s.Near.note() + "\nto keep only the new one: " + next.Memory.Action("delete", "fact_id", s.Near.Earlier.ID).String())
	}
}

// Deleted is the facts that were removed.
type Deleted struct {
	Facts []Fact `json:"deleted"`
}

// Delete removes all of the facts, or none.
func (m *Memory) Delete(ctx context.Context, ids []ID) (*Deleted, error) {
	result := &Deleted{}
	return result, m.db.Write(ctx, func(tx *store.Tx) error {
		for _, id := range ids {
			fact, err := selectFact(tx, id)
			if err != nil {
				return err
			}
			result.Facts = append(result.Facts, fact)
			fact.Text, fact.State, fact.Anchors = "", deleted, nil
			if err := save(tx, &fact); err != nil {
				return err
			}
		}
		return nil
	})
}

// Render names each deleted fact.
func (d *Deleted) Render(page *budget.Page) {
	page.List(len(d.Facts), func(i int) string { return "deleted " + d.Facts[i].short() }, budget.More(len(d.Facts), "also deleted"))
}

// MarkUsed raises the salience of facts that were shown in answer to a question.
func (m *Memory) MarkUsed(ctx context.Context, facts []Scored) error {
	if len(facts) == 0 {
		return nil
	}
	return m.db.WriteLog(ctx, func(tx *store.Tx) error {
		for _, fact := range facts {
			_, err := tx.Exec(`UPDATE facts SET uses = uses + 1, used = ?, revision = `+nextRevision+` WHERE id = ?`, m.now().UnixMilli(), fact.ID)
			if err != nil {
				return err
			}
		}
		return nil
	})
}
