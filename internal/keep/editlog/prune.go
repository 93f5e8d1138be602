package editlog

import (
	"context"
	"errors"
	"fmt"
	"time"

	"pith/internal/base/budget"
	"pith/internal/base/changeset"
	"pith/internal/base/store"
	"pith/internal/base/text"
)

// Pruned is the copies that were dropped, or with DryRun would be.
type Pruned struct {
	DryRun bool      `json:"dry_run"`
	Before time.Time `json:"before"`
	// Entries stay in the history, but can no longer be undone or shown as a diff.
	Entries []int64      `json:"entries"`
	Files   []PrunedFile `json:"files"`
	// Bytes is how much less the copies take.
	Bytes int64 `json:"bytes"`
}

// PrunedFile is a path, and how many of its entries lose their copies.
type PrunedFile struct {
	Path    string `json:"path"`
	Entries int    `json:"entries"`
	// Deleted says that one of them deleted the file, whose only copy this may be.
	Deleted bool `json:"deleted,omitempty"`
}

var errDryRun = errors.New("rolled back")

// Prune drops the copies of files that only entries from before a time need.
func (l *Log) Prune(ctx context.Context, before time.Time, dryRun bool) (*Pruned, error) {
	pruned := &Pruned{DryRun: dryRun, Before: before, Entries: []int64{}, Files: []PrunedFile{}}
	if !l.Store.Exists() {
		return pruned, nil
	}
	err := l.Store.Write(ctx, func(tx *store.Tx) error {
		if err := pruned.drop(ctx, tx); err != nil || !dryRun {
			return err
		}
		return errDryRun
	})
	if errors.Is(err, errDryRun) {
		return pruned, nil
	}
	if err == nil && pruned.Bytes != 0 {
		err = l.Store.Shrink(ctx)
	}
	return pruned, err
}

func (p *Pruned) drop(ctx context.Context, tx *store.Tx) (err error) {
	const old = " WHERE before_hash || after_hash != '' AND entry IN (SELECT id FROM ledger_entries WHERE time < ?) "
	before := p.Before.UnixMilli()
	if p.Entries, err = store.Column[int64](tx, "SELECT DISTINCT entry FROM ledger_files"+old+"ORDER BY 1", before); err != nil {
		return err
	}
	if p.Files, err = store.Collect(tx, func(f *PrunedFile) []any { return []any{&f.Path, &f.Entries, &f.Deleted} },
		"SELECT path, count(*), max(change_type = ?) FROM ledger_files"+old+"GROUP BY 1 ORDER BY 3 DESC, 2 DESC, 1", changeset.Deleted, before); err != nil {
		return err
	}
	const size = "SELECT coalesce(sum(length(data)), 0) FROM ledger_versions"
	if err := tx.QueryRow(size).Scan(&p.Bytes); err != nil {
		return err
	}
	if _, err := tx.Exec("UPDATE ledger_files SET before_hash = '', after_hash = ''"+old, before); err != nil {
		return err
	}
	const needed = `WITH needed AS MATERIALIZED (SELECT before_hash FROM ledger_files UNION SELECT after_hash FROM ledger_files
		UNION SELECT atom FROM ledger_intents, json_tree(entry) WHERE key = 'sha256') `
	orphans, err := store.Column[string](tx, needed+"SELECT hash FROM ledger_versions WHERE hash IN needed AND base IS NOT NULL AND base NOT IN needed")
	if err != nil {
		return err
	}
	for _, hash := range orphans {
		version := changeset.Version{Hash: hash}
		if err := errors.Join(ctx.Err(), loadVersion(tx, &version)); err != nil {
			return fmt.Errorf("nothing was pruned; the copy %s: %w", shortHash(hash), err)
		}
		if _, err := tx.Exec("UPDATE ledger_versions SET base = NULL, depth = 0, prefix = 0, suffix = 0, packed = 1, data = ? WHERE hash = ?", pack(nil, version.Data), hash); err != nil {
			return err
		}
	}
	if _, err := tx.Exec(needed + "DELETE FROM ledger_versions WHERE hash NOT IN needed"); err != nil {
		return err
	}
	return tx.QueryRow("SELECT ? - ("+size+")", p.Bytes).Scan(&p.Bytes)
}

// Render says what goes, and then of which files, the deleted ones first.
func (p *Pruned) Render(page *budget.Page) {
	if len(p.Entries) == 0 {
		page.Must("no entry from before " + text.Minute(p.Before) + " has copies to prune")
		return
	}
	verb, effect := "pruned", "they stay in the history, and can no longer be undone"
	if p.DryRun {
		verb, effect = "would prune", "nothing was changed"
	}
	page.Must(fmt.Sprintf("%s the copies of %s from before %s (ids %d to %d), %d KiB; %s", verb, text.Plural(len(p.Entries), "entry"),
		text.Minute(p.Before), p.Entries[0], p.Entries[len(p.Entries)-1], max(p.Bytes, 0)>>10, effect))
	page.List(len(p.Files), func(i int) string {
		line := p.Files[i].Path + ": " + text.Plural(p.Files[i].Entries, "entry")
		if p.Files[i].Deleted {
			line += ", with the copy from when it was deleted"
		}
		return line
	}, budget.More(len(p.Files), "raise max_tokens"))
}
