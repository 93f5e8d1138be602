package editlog

import (
	"context"
	"fmt"
	"strings"
	"time"

	"pith/internal/base/budget"
	"pith/internal/base/changeset"
	"pith/internal/base/store"
	"pith/internal/base/text"
)

// Stats is how much has been edited, and where.
type Stats struct {
	Entries int `json:"entries"`
	Files   int `json:"files"`
	// Days counts the days, in UTC, that have an entry.
	Days       int           `json:"days"`
	First      time.Time     `json:"first,omitzero"`
	Last       time.Time     `json:"last,omitzero"`
	ByOrigin   []OriginCount `json:"by_origin"`
	MostEdited []FileCount   `json:"most_edited"`
}

// OriginCount is the number of entries from one origin.
type OriginCount struct {
	Origin  string `json:"origin"`
	Entries int    `json:"entries"`
}

// FileCount is the number of entries that changed one file.
type FileCount struct {
	Path  string    `json:"path"`
	Edits int       `json:"edits"`
	Last  time.Time `json:"last"`
}

// Stats counts the entries that match, and lists up to the query's limit of
// their files. Staging or committing a file is not editing it.
func (l *Log) Stats(ctx context.Context, query Query) (*Stats, error) {
	stats := &Stats{ByOrigin: []OriginCount{}, MostEdited: []FileCount{}}
	return stats, l.read(ctx, func(tx *store.Tx) error {
		ids, args, err := query.ids(tx, -1)
		if err != nil {
			return err
		}
		matching := " WHERE id IN (" + ids + ") "
		stats.ByOrigin, err = store.Collect(tx, func(c *OriginCount) []any { return []any{&c.Origin, &c.Entries} },
			"SELECT origin, count(*) FROM ledger_entries"+matching+"GROUP BY 1 ORDER BY 2 DESC, 1", args...)
		if err != nil || len(stats.ByOrigin) == 0 {
			return err
		}
		if err := tx.QueryRow("SELECT count(*), count(DISTINCT time / 86400000), min(time), max(time) FROM ledger_entries"+matching, args...).
			Scan(&stats.Entries, &stats.Days, store.Time(&stats.First), store.Time(&stats.Last)); err != nil {
			return err
		}
		stats.MostEdited, err = store.Collect(tx, func(c *FileCount) []any { return []any{&c.Path, &c.Edits, store.Time(&c.Last), &stats.Files} },
			"SELECT path, count(*), max(time), count(*) OVER () FROM ledger_entries JOIN ledger_files ON entry = id"+matching+
				"AND change_type NOT IN (?, ?) AND (? = '' OR instr(path || '/', ?) = 1) GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ?",
			append(args, changeset.Staged, changeset.Committed, query.Path, query.Path+"/", query.Limit)...)
		return err
	})
}

// Render prints the totals, then the files.
func (s *Stats) Render(page *budget.Page) {
	if s.Entries == 0 {
		page.Must("the ledger has no such entries")
		return
	}
	var origins []string
	for _, count := range s.ByOrigin {
		origins = append(origins, fmt.Sprintf("%s %d", count.Origin, count.Entries))
	}
	page.Must(fmt.Sprintf("%s (%s) on %s, %s to %s; %s edited", text.Plural(s.Entries, "entry"), strings.Join(origins, ", "),
		text.Plural(s.Days, "day"), text.Minute(s.First), text.Minute(s.Last), text.Plural(s.Files, "file")))
	rest := budget.More(s.Files, "raise limit and max_tokens")
	page.List(min(s.Files, len(s.MostEdited)+1), func(i int) string {
		if i == len(s.MostEdited) {
			return rest(i)
		}
		file := s.MostEdited[i]
		return fmt.Sprintf("%s: %s, last %s", file.Path, text.Plural(file.Edits, "edit"), text.Minute(file.Last))
	}, rest)
}
