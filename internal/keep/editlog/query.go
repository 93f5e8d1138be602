package editlog

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"pith/internal/base/changeset"
	"pith/internal/base/next"
	"pith/internal/base/store"
	"pith/internal/base/text"
)

// Query chooses entries. Each field that is set narrows the choice.
type Query struct {
	// Path is a file, or a folder.
	Path                 string
	Branch, Tag, Session string
	// Since leaves out earlier entries, and imported ones.
	Since time.Time
	// Before leaves out this id and later ones, for paging.
	Before int64
	// Limit is the most entries to return, and must be positive.
	Limit int
}

// History returns the newest entries that match, newest first, without the
// bytes of their versions, and whether older ones match too.
func (l *Log) History(ctx context.Context, query Query) (entries []changeset.Entry, more bool, err error) {
	entries = []changeset.Entry{}
	err = l.read(ctx, func(tx *store.Tx) error {
		statement, args, err := query.ids(tx, query.Limit+1)
		if err != nil {
			return err
		}
		ids, err := store.Column[int64](tx, statement, args...)
		if err != nil {
			return err
		}
		more = len(ids) > query.Limit
		for _, id := range ids[:min(len(ids), query.Limit)] {
			entry, err := entryByID(tx, id)
			if err != nil {
				return err
			}
			entries = append(entries, entry)
		}
		return nil
	})
	return entries, more, err
}

// ids selects the entries that match, newest first; all of them if limit is -1.
// It walks one index backwards, so that its cost follows the limit and not the
// size of the ledger. CROSS JOIN fixes SQLite's order.
func (q Query) ids(tx *store.Tx, limit int) (statement string, args []any, err error) {
	from, id := "ledger_entries e", "e.id"
	conditions := []string{"true"}
	where := func(wanted bool, condition string, values ...any) {
		if wanted {
			conditions, args = append(conditions, condition), append(args, values...)
		}
	}
	switch {
	case q.Path != "":
		from, id = "ledger_files f CROSS JOIN ledger_entries e ON e.id = f.entry", "f.entry"
		condition, values, err := pathCondition(tx, q.Path)
		if err != nil {
			return "", nil, err
		}
		where(true, condition, values...)
		// The walk starts and ends where the other filters can hold.
		between := func(column, rows string) string {
			return fmt.Sprintf("f.entry BETWEEN (SELECT min(%s) FROM %s) AND (SELECT max(%[1]s) FROM %[2]s)", column, rows)
		}
		where(q.Branch != "", between("id", "ledger_entries WHERE branch = ?"), q.Branch, q.Branch)
		where(q.Tag != "", between("entry", "ledger_tags WHERE tag = ?"), q.Tag, q.Tag)
		where(q.Tag != "", "EXISTS (SELECT 1 FROM ledger_tags WHERE entry = f.entry AND tag = ?)", q.Tag)
	case q.Tag != "":
		from, id = "ledger_tags t CROSS JOIN ledger_entries e ON e.id = t.entry", "t.entry"
		where(true, "t.tag = ?", q.Tag)
	}
	where(q.Branch != "", "e.branch = ?", q.Branch)
	where(q.Session != "", "e.session = ?", q.Session)
	where(q.Before > 0, id+" < ?", q.Before)
	where(!q.Since.IsZero(), "e.import_key IS NULL AND "+id+
		" >= (SELECT id FROM ledger_entries WHERE time >= ? AND import_key IS NULL ORDER BY time LIMIT 1)", q.Since.UnixMilli())
	statement = fmt.Sprintf("SELECT DISTINCT %s FROM %s WHERE %s ORDER BY 1 DESC LIMIT ?", id, from, strings.Join(conditions, " AND "))
	return statement, append(args, limit), nil
}

// pathCondition matches a file, or else the files in a folder.
func pathCondition(tx *store.Tx, path string) (condition string, args []any, err error) {
	const tooManyToSort = 1000
	args = []any{path + "/", path + "0"} // "0" follows "/"
	var isFile bool
	var inFolder int
	err = tx.QueryRow(`SELECT EXISTS (SELECT 1 FROM ledger_files WHERE path = ?),
		(SELECT count(*) FROM (SELECT 1 FROM ledger_files WHERE path > ? AND path < ? LIMIT ?))`,
		path, args[0], args[1], tooManyToSort).Scan(&isFile, &inFolder)
	switch {
	case isFile:
		return "f.path = ?", []any{path}, err
	case inFolder == tooManyToSort:
		// The plus keeps SQLite from the index of paths, so it reads the newest first.
		return "+f.path > ? AND +f.path < ?", args, err
	}
	return "f.path > ? AND f.path < ?", args, err
}

// Choose returns the entry with an id, or else the latest that changed a path,
// or else the latest of all. Given both, the entry must hold the path.
func (l *Log) Choose(ctx context.Context, id int64, path string) (entry changeset.Entry, err error) {
	err = l.Store.Read(ctx, func(tx *store.Tx) error {
		if id == 0 {
			if id, err = latest(tx, path); err != nil {
				return err
			}
		}
		entry, err = entryByID(tx, id)
		return err
	})
	if err == nil && path != "" && !slices.ContainsFunc(entry.Files, func(file changeset.File) bool { return file.Path == path }) {
		err = fmt.Errorf("entry %d did not change %s; %s lists those that did", id, text.Word(path), next.EditLog.Action("history", "file", path))
	}
	return entry, err
}

// latest passes over staging and committing, which leave a file as it is, and
// over imported entries, which are older than their ids say.
func latest(tx *store.Tx, path string) (id int64, err error) {
	if path == "" {
		err = tx.QueryRow("SELECT id FROM ledger_entries ORDER BY id DESC LIMIT 1").Scan(&id)
	} else {
		err = tx.QueryRow(`SELECT entry FROM ledger_files CROSS JOIN ledger_entries ON id = entry
			WHERE path = ? AND change_type NOT IN (?, ?) AND import_key IS NULL ORDER BY entry DESC LIMIT 1`,
			path, changeset.Staged, changeset.Committed).Scan(&id)
	}
	if errors.Is(err, sql.ErrNoRows) {
		return 0, fmt.Errorf("the ledger has no edit of %s; %s lists what it has", cmp.Or(path, "any file"), next.EditLog.Action("history"))
	}
	return id, err
}

// UndoneBy returns the entry that took id back, or 0 if none did or that one
// was itself taken back.
func (l *Log) UndoneBy(ctx context.Context, id int64) (undo int64, err error) {
	err = l.read(ctx, func(tx *store.Tx) error {
		var chain []int64
		for last := id; last != 0; {
			if err := tx.QueryRow("SELECT coalesce(max(id), 0) FROM ledger_entries WHERE undoes = ? AND undoes > 0", last).Scan(&last); err != nil {
				return err
			}
			if last != 0 {
				chain = append(chain, last)
			}
		}
		if len(chain)%2 == 1 {
			undo = chain[len(chain)-1]
		}
		return nil
	})
	return undo, err
}

// read skips fn where there is no database, so that looking creates none.
func (l *Log) read(ctx context.Context, fn func(*store.Tx) error) error {
	if !l.Store.Exists() {
		return nil
	}
	return l.Store.Read(ctx, fn)
}

const fileColumns = "path, change_type, moved_from, moved_to, lines, symbols, new_folders, before_hash, before_mode, after_hash, after_mode"

func entryByID(tx *store.Tx, id int64) (changeset.Entry, error) {
	found, err := store.Collect(tx, func(e *changeset.Entry) []any {
		return []any{&e.ID, store.Time(&e.Time), &e.Origin, &e.Session, &e.Branch, &e.Head, &e.Summary, &e.Undoes, (*lineList)(&e.Tags)}
	}, `SELECT id, time, origin, session, branch, head, summary, undoes,
		(SELECT group_concat(tag, char(10)) FROM ledger_tags WHERE entry = id) FROM ledger_entries WHERE id = ?`, id)
	if err != nil {
		return changeset.Entry{}, err
	}
	if len(found) == 0 {
		return changeset.Entry{}, fmt.Errorf("the ledger has no entry %d; %s lists them", id, next.EditLog.Action("history"))
	}
	entry := found[0]
	entry.Files, err = store.Collect(tx, func(f *changeset.File) []any {
		return []any{&f.Path, &f.ChangeType, &f.MovedFrom, &f.MovedTo, &f.Lines, (*lineList)(&f.Symbols),
			&f.NewFolders, &f.Before.Hash, &f.Before.Mode, &f.After.Hash, &f.After.Mode}
	}, "SELECT "+fileColumns+" FROM ledger_files WHERE entry = ? ORDER BY path", id)
	return entry, err
}

// lineList reads a column that holds one item on each line.
type lineList []string

func (l *lineList) Scan(value any) error {
	if joined, _ := value.(string); joined != "" {
		*l = strings.Split(joined, "\n")
	}
	return nil
}
