package memory

import (
	"context"
	"path"
	"slices"

	"pith/internal/base/store"
)

// Validity is how a fact, or one thing that it names, has fared.
type Validity string

// Unanchored is the validity of a fact that names no code.
const (
	Unanchored Validity = "untied"
	Current    Validity = "holding"
	Changed    Validity = "changed"
	Moved      Validity = "moved"
	Gone       Validity = "gone"
)

var worstFirst = []Validity{Gone, Moved, Changed, Current, Unanchored}

// Stale reports whether the code is no longer as the fact found it.
func (s Validity) Stale() bool { return s == Changed || s == Moved || s == Gone }

// Finding is the validity of one anchor.
type Finding struct {
	Anchor
	Validity Validity `json:"standing"`
	MovedTo  string   `json:"moved_to,omitempty"`
}

func (f Finding) String() string {
	if f.Validity == Moved {
		return f.Anchor.String() + " moved to " + f.MovedTo
	}
	return f.Anchor.String() + " " + string(f.Validity)
}

// Check fills in how each fact stands against the code.
func (g *Codebase) Check(ctx context.Context, facts []Scored) error {
	known := map[Anchor]Finding{}
	for i := range facts {
		fact := &facts[i]
		fact.Grounding, fact.Findings = Unanchored, nil
		for _, anchor := range fact.Anchors {
			finding, checked := known[anchor]
			if !checked {
				var err error
				if finding, err = g.check(ctx, anchor); err != nil {
					return err
				}
				known[anchor] = finding
			}
			fact.Findings = append(fact.Findings, finding)
			if slices.Index(worstFirst, finding.Validity) < slices.Index(worstFirst, fact.Grounding) {
				fact.Grounding = finding.Validity
			}
		}
	}
	return ctx.Err()
}

func (g *Codebase) check(ctx context.Context, then Anchor) (Finding, error) {
	if now, exists := g.anchor(ctx, then.Path, then.Symbol); exists && now == then {
		return Finding{Anchor: then, Validity: Current}, nil
	} else if exists {
		return Finding{Anchor: then, Validity: Changed}, nil
	}
	candidates, err := g.successors(ctx, then)
	if err != nil {
		return Finding{}, err
	}
	if same := slices.IndexFunc(candidates, func(now Anchor) bool { return now.Hash == then.Hash }); same >= 0 {
		return Finding{then, Moved, candidates[same].Path}, nil
	}
	if len(candidates) == 1 {
		return Finding{then, Moved, candidates[0].Path + " and changed"}, nil
	}
	return Finding{Anchor: then, Validity: Gone}, nil
}

// successors is what a missing file or symbol may have become: one of the same
// name, or a file with the same text.
func (g *Codebase) successors(ctx context.Context, then Anchor) (found []Anchor, err error) {
	view, err := g.view(ctx)
	if err != nil {
		return nil, err
	}
	if then.Symbol != "" {
		namesakes := slices.Clone(g.definedAnywhere(ctx, view, then.Symbol, false))
		return slices.DeleteFunc(namesakes, func(now Anchor) bool { return now.Symbol != then.Symbol }), nil
	}
	g.listPaths(view)
	for _, candidate := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(g.byHash[then.Hash], g.byName[path.Base(then.Path)])))) {
		file, _ := view.File(candidate)
		found = append(found, Anchor{Path: candidate, Hash: hashText(file.Hash)})
	}
	return found, nil
}

// AddMissingAnchors anchors the facts that have no anchors to code that has appeared since
// they were written, and stores the anchors.
func (m *Memory) AddMissingAnchors(ctx context.Context, code *Codebase, facts []Scored) error {
	var anchored []*Scored
	for i := range facts {
		if fact := &facts[i]; len(fact.Anchors) == 0 {
			if fact.Anchors = code.findAnchors(ctx, fact.Text); len(fact.Anchors) > 0 {
				anchored = append(anchored, fact)
			}
		}
	}
	if len(anchored) == 0 {
		return nil
	}
	return m.db.Write(ctx, func(tx *store.Tx) error {
		for _, fact := range anchored {
			// It may have been changed or deleted while the code was searched.
			stored, err := selectFacts(tx, `WHERE id = ? AND text = ?`, fact.ID, fact.Text)
			if err == nil && len(stored) == 1 {
				stored[0].Anchors = fact.Anchors
				err = save(tx, &stored[0])
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
