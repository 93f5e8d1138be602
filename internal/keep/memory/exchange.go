package memory

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/store"
	"pith/internal/base/text"
)

const exportVersion = 1

// Export is every fact that was not deleted, oldest first.
type Export struct {
	Version int    `json:"version"`
	Facts   []Fact `json:"facts"`

	offset int
}

// Export returns the facts after the first offset of them.
func (m *Memory) Export(ctx context.Context, category string, offset int) (*Export, error) {
	entries, err := m.all(ctx)
	facts := []Fact{}
	for _, e := range entries {
		if e.State != deleted && (category == "" || e.Category == category) {
			facts = append(facts, e.Fact)
		}
	}
	return &Export{exportVersion, facts[min(offset, len(facts)):], offset}, err
}

// Render prints valid JSON even when it is cut, with the way to the rest in it.
func (e *Export) Render(page *budget.Page) {
	page.Must(fmt.Sprintf(`{"version":%d,"facts":[`, e.Version))
	page.List(len(e.Facts)+1, func(i int) string {
		if i == len(e.Facts) {
			return "]}"
		}
		fact, _ := json.Marshal(e.Facts[i]) // plain data cannot fail
		if i > 0 {
			return "," + string(fact)
		}
		return string(fact)
	}, func(shown int) string {
		if shown == 0 {
			return fmt.Sprintf(`],"incomplete":"%d more: raise max_tokens, or pith memory export for all"}`, len(e.Facts))
		}
		return fmt.Sprintf(`],"incomplete":"%d more: offset=%d, or pith memory export for all"}`, len(e.Facts)-shown, e.offset+shown)
	})
}

// ParseExport reads an export, or a bare array of facts or of strings. It also
// returns what it could not take.
func ParseExport(raw []byte) (facts []Fact, skipped []string, err error) {
	content, _, _ := text.Decode(raw)
	// A reply that was saved as it came may start with a notice.
	if start := bytes.Index(content, []byte("\n{\"version\":")); start >= 0 && !json.Valid(content) {
		content = content[start:]
	}
	var file struct {
		Version    int
		Facts      []json.RawMessage
		Incomplete string
	}
	if bytes.HasPrefix(bytes.TrimSpace(content), []byte("[")) {
		err = json.Unmarshal(content, &file.Facts)
	} else if err = json.Unmarshal(content, &file); err == nil && file.Facts == nil {
		err = errors.New(`it has no "facts"`)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("not an export of facts: %w", err)
	}
	if file.Version > exportVersion {
		return nil, nil, fmt.Errorf("the export is of version %d, from a newer pith; upgrade pith", file.Version)
	}
	if file.Incomplete != "" {
		skipped = append(skipped, "the export was cut short: "+file.Incomplete)
	}
	for i, item := range file.Facts {
		if fact, err := parseFact(item); err != nil {
			skipped = append(skipped, fmt.Sprintf("item %d: %v", i+1, err))
		} else {
			facts = append(facts, fact)
		}
	}
	return facts, skipped, nil
}

func parseFact(item []byte) (Fact, error) {
	// Ids are another database's, so they may be of any form.
	var read struct {
		Fact
		ID         any `json:"id"`
		MergedInto any `json:"merged_into"`
	}
	if json.Unmarshal(item, &read.Text) != nil {
		if err := json.Unmarshal(item, &read); err != nil {
			return Fact{}, err
		}
	}
	read.Fact.ID, _ = ParseID(fmt.Sprint(read.ID))
	read.Fact.MergedInto, _ = ParseID(fmt.Sprint(read.MergedInto))
	return read.Fact, read.Check()
}

// Check reports why a fact from elsewhere cannot be stored.
func (f Fact) Check() error { return checkText(strings.TrimSpace(f.Text)) }

// Import stores checked facts under new ids, and counts those that were new. A
// fact is known by its import key, or by its text and category.
func (m *Memory) Import(ctx context.Context, code *Codebase, facts []Fact) (added int, err error) {
	facts = slices.Clone(facts)
	for i := range facts {
		m.complete(ctx, code, &facts[i])
	}
	err = m.db.Write(ctx, func(tx *store.Tx) error {
		entries, err := m.catchUp(tx)
		if err != nil {
			return err
		}
		known, renamed := map[string]ID{}, map[ID]ID{}
		for _, e := range entries {
			known[e.ImportKey], known[e.Category+" "+e.Text] = e.ID, e.ID
		}
		delete(known, "")
		for _, fact := range facts {
			foreign := fact.ID
			if fact.ID = cmp.Or(known[fact.ImportKey], known[fact.Category+" "+fact.Text]); fact.ID == 0 {
				if fact.MergedInto = renamed[fact.MergedInto]; fact.MergedInto == 0 && fact.State == Merged {
					fact.State = Archived
				}
				if err := save(tx, &fact); err != nil {
					return err
				}
				added++
			}
			if foreign != 0 {
				renamed[foreign] = fact.ID
			}
		}
		return nil
	})
	return added, err
}

// complete fills in what an imported fact lacks.
func (m *Memory) complete(ctx context.Context, code *Codebase, f *Fact) {
	f.Text, f.Category, f.Uses = strings.TrimSpace(f.Text), KnownCategory(f.Category), max(f.Uses, 0)
	f.Created = cmp.Or(f.Created, m.stamp())
	f.Used = cmp.Or(f.Used, f.Created)
	if f.State != Merged && f.State != Archived {
		f.State = Active
	}
	if len(f.Anchors) == 0 {
		f.Anchors = code.findAnchors(ctx, f.Text)
	}
}
