// Package editlog is the append-only record of changes to a project's files,
// with the exact versions that undo needs. It never writes to those files, and
// never changes an entry, except that Prune drops old ones' copies.
package editlog

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"pith/internal/base/changeset"
	"pith/internal/base/git"
	"pith/internal/base/secret"
	"pith/internal/base/store"
	"pith/internal/base/text"
)

// longestSummary is how many bytes of a summary are kept.
const longestSummary = 2000

// Log is one project's record, as one caller uses it.
type Log struct {
	Store *store.Store
	Root  string
	// Session is stamped on new entries.
	Session string
	// Via names the other project that the caller works in, if any.
	Via string
	// Now is time.Now if nil.
	Now func() time.Time
}

// Record adds an entry and returns its id. It fills in the time, session,
// branch and HEAD, and masks secrets in the summary. A file needs only its
// path; with its versions it can also be shown as a diff, and undone.
func (l *Log) Record(ctx context.Context, entry changeset.Entry) (id int64, err error) {
	entry = l.stamp(ctx, entry)
	err = l.Store.WriteLog(ctx, func(tx *store.Tx) error {
		if err := keepVersions(tx, entry.Files); err != nil {
			return err
		}
		id, err = insert(tx, entry, nil)
		return err
	})
	return id, err
}

// ImportedEntry is an entry of another product's ledger.
type ImportedEntry struct {
	// Key is the same each time that the entry is imported.
	Key   string
	Entry changeset.Entry
}

// Import adds, in order and as they are, the entries whose keys are new.
func (l *Log) Import(ctx context.Context, entries []ImportedEntry) (added int, err error) {
	err = l.Store.Write(ctx, func(tx *store.Tx) error {
		for _, foreign := range entries {
			var known bool
			if err := tx.QueryRow("SELECT EXISTS (SELECT 1 FROM ledger_entries WHERE import_key = ?)", foreign.Key).Scan(&known); err != nil {
				return err
			}
			if known {
				continue
			}
			foreign.Entry.Summary = cleanSummary(foreign.Entry.Summary)
			if _, err := insert(tx, foreign.Entry, &foreign.Key); err != nil {
				return err
			}
			added++
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	return added, nil
}

// Tag labels an entry, for History to find.
func (l *Log) Tag(ctx context.Context, id int64, tags []string) error {
	return l.Store.Write(ctx, func(tx *store.Tx) error {
		if _, err := entryByID(tx, id); err != nil {
			return err
		}
		return insertTags(tx, id, tags)
	})
}

func (l *Log) stamp(ctx context.Context, entry changeset.Entry) changeset.Entry {
	entry.Time = time.Now()
	if l.Now != nil {
		entry.Time = l.Now()
	}
	if l.Via != "" {
		entry.Origin += " via " + l.Via
	}
	entry.Session = cmp.Or(entry.Session, l.Session)
	entry.Summary = cleanSummary(entry.Summary)
	// Outside git an entry simply has no branch.
	if repo, err := git.Open(l.Root); err == nil {
		head, _ := repo.Head(ctx)
		entry.Branch, entry.Head = head.Branch, head.Commit
	}
	return entry
}

func cleanSummary(summary string) string {
	return text.Shorten(text.OneLine(secret.Mask(summary)), longestSummary)
}

func insert(tx *store.Tx, entry changeset.Entry, importKey *string) (int64, error) {
	result, err := tx.Exec(`INSERT INTO ledger_entries (time, origin, session, branch, head, summary, undoes, import_key)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		entry.Time.UnixMilli(), entry.Origin, entry.Session, entry.Branch, entry.Head, entry.Summary, entry.Undoes, importKey)
	if err != nil {
		return 0, err
	}
	id, err := result.LastInsertId()
	if err != nil {
		return 0, err
	}
	for _, f := range entry.Files {
		_, err := tx.Exec("INSERT OR IGNORE INTO ledger_files (entry, "+fileColumns+") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
			id, f.Path, cmp.Or(f.ChangeType, changeset.Modified), f.MovedFrom, f.MovedTo, f.Lines, strings.Join(f.Symbols, "\n"),
			f.NewFolders, f.Before.Hash, f.Before.Mode, f.After.Hash, f.After.Mode)
		if err != nil {
			return 0, fmt.Errorf("recording %s: %w", f.Path, err)
		}
	}
	return id, insertTags(tx, id, entry.Tags)
}

func insertTags(tx *store.Tx, id int64, tags []string) error {
	for _, tag := range tags {
		if _, err := tx.Exec("INSERT OR IGNORE INTO ledger_tags (entry, tag) VALUES (?, ?)", id, cleanSummary(tag)); err != nil {
			return err
		}
	}
	return nil
}
