package session

import (
	"context"
	"slices"
	"strings"
	"time"

	"pith/internal/base/store"
)

// File is a file that a session was sent.
type File struct {
	Path    string   `json:"path"`
	Symbols []string `json:"symbols,omitempty"`
	// InHand is set once it was read or edited, and not only a hit.
	InHand bool      `json:"in_hand"`
	Times  int       `json:"times"`
	Tokens int       `json:"tokens"`
	Time   time.Time `json:"time"`
	// Hash is the index's when it was last in hand.
	Hash uint64 `json:"-"`
}

// Reply is what one call sent.
type Reply struct {
	Tool   string
	Tokens int
	Files  []File
}

// maxSymbols bounds those that are kept for one file.
const maxSymbols = 20

// nearPercent is the share of the window at which a session is warned.
const nearPercent = 80

// IsNear reports whether tokens have nearly filled a window.
func IsNear(tokens, window int) bool { return tokens*100 >= window*nearPercent }

// Account adds a reply to a session's totals. The first time that they near the
// window, and only then, it returns the tokens sent since the last compaction.
func (b *Store) Account(ctx context.Context, ref Ref, reply Reply, window int) (warning int, err error) {
	now := b.now()
	err = b.db.WriteLog(ctx, func(tx *store.Tx) error {
		var held int
		var warned bool
		err := tx.QueryRow(`INSERT INTO sessions (id, agent, started, active, calls, tokens) VALUES (?1, ?2, ?3, ?3, 1, ?4)
			ON CONFLICT (id) DO UPDATE SET active = ?3, calls = calls + 1, tokens = tokens + ?4 RETURNING tokens - compacted, warned`,
			ref.ID, ref.Agent, now.UnixMilli(), reply.Tokens).Scan(&held, &warned)
		if err == nil && !warned && IsNear(held, window) {
			warning = held
			_, err = tx.Exec(`UPDATE sessions SET warned = 1 WHERE id = ?`, ref.ID)
		}
		if err != nil {
			return err
		}
		for _, file := range reply.Files {
			if err := accountFile(tx, ref.ID, file, now); err != nil {
				return err
			}
		}
		_, err = tx.Exec(`INSERT INTO session_tools VALUES (?1, ?2, ?3, 1, ?4) ON CONFLICT DO UPDATE SET calls = calls + 1, tokens = tokens + ?4`,
			ref.ID, now.Truncate(time.Minute).UnixMilli(), reply.Tool, reply.Tokens)
		return err
	})
	return warning, err
}

func accountFile(tx *store.Tx, session string, file File, now time.Time) error {
	var known string
	if file.InHand {
		err := tx.QueryRow(`SELECT coalesce((SELECT symbols FROM session_files WHERE session = ? AND path = ?), '')`, session, file.Path).Scan(&known)
		if err != nil {
			return err
		}
		known = strings.Join(mergeSymbols(splitLines(known), file.Symbols), "\n")
	}
	_, err := tx.Exec(`INSERT INTO session_files VALUES (?1, ?2, ?3, ?4, ?5, 1, ?6, ?7)
		ON CONFLICT DO UPDATE SET times = times + 1, tokens = tokens + ?6, time = ?7,
		symbols = iif(?5, ?3, symbols), hash = iif(?5, ?4, hash), in_hand = in_hand OR ?5`,
		session, file.Path, known, int64(file.Hash), file.InHand, file.Tokens, now.UnixMilli())
	return err
}

func splitLines(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return r == '\n' })
}

func mergeSymbols(older, newer []string) (merged []string) {
	for _, symbol := range slices.Concat(older, newer) {
		if !slices.Contains(merged, symbol) {
			merged = append(merged, symbol)
		}
	}
	return merged[max(len(merged)-maxSymbols, 0):]
}

func selectFiles(tx *store.Tx, clause string, args ...any) ([]File, error) {
	type row struct {
		File
		symbols string
		hash    int64
	}
	rows, err := store.Collect(tx, func(r *row) []any {
		return []any{&r.Path, &r.symbols, &r.hash, &r.InHand, &r.Times, &r.Tokens, store.Time(&r.Time)}
	}, `SELECT path, symbols, hash, in_hand, times, tokens, time FROM session_files `+clause, args...)
	files := make([]File, len(rows))
	for i, r := range rows {
		files[i] = r.File
		files[i].Symbols, files[i].Hash = splitLines(r.symbols), uint64(r.hash)
	}
	return files, err
}

// Usage is what pith has sent a session.
type Usage struct {
	Session string `json:"session"`
	Calls   int    `json:"calls"`
	Tokens  int    `json:"tokens"`
	// Held is the tokens sent since the last compaction or restore.
	Held     int        `json:"held"`
	Tools    []ToolCost `json:"tools"`
	Timeline []ToolCost `json:"timeline"`
	Files    []File     `json:"files"`
}

// ToolCost is one tool's share: of a session, or of a minute of it.
type ToolCost struct {
	Minute time.Time `json:"minute,omitzero"`
	Tool   string    `json:"tool"`
	Calls  int       `json:"calls"`
	Tokens int       `json:"tokens"`
}

// Usage sums up a session, with the dearest tools and files first.
func (b *Store) Usage(ctx context.Context, id string) (*Usage, error) {
	usage := &Usage{Session: id}
	return usage, b.db.Read(ctx, func(tx *store.Tx) error {
		err := tx.QueryRow(`SELECT coalesce(sum(calls), 0), coalesce(sum(tokens), 0), coalesce(sum(tokens - compacted), 0) FROM sessions WHERE id = ?`, id).
			Scan(&usage.Calls, &usage.Tokens, &usage.Held)
		if err != nil {
			return err
		}
		usage.Tools, err = store.Collect(tx, func(c *ToolCost) []any { return []any{&c.Tool, &c.Calls, &c.Tokens} },
			`SELECT tool, sum(calls), sum(tokens) FROM session_tools WHERE session = ? GROUP BY tool ORDER BY 3 DESC, tool`, id)
		if err != nil {
			return err
		}
		usage.Timeline, err = store.Collect(tx, func(c *ToolCost) []any { return []any{store.Time(&c.Minute), &c.Tool, &c.Calls, &c.Tokens} },
			`SELECT minute, tool, calls, tokens FROM session_tools WHERE session = ? ORDER BY minute, tool`, id)
		if err != nil {
			return err
		}
		usage.Files, err = selectFiles(tx, `WHERE session = ? ORDER BY tokens DESC, path`, id)
		return err
	})
}

// Clear notes that a session's context starts afresh: its budget is counted
// from here, and what it is told once it may be told again.
func (b *Store) Clear(ctx context.Context, ref Ref) error {
	return b.db.WriteLog(ctx, func(tx *store.Tx) error {
		_, err := tx.Exec(`UPDATE sessions SET compacted = tokens, warned = 0 WHERE id = ?; DELETE FROM session_told WHERE session = ?`, ref.ID, ref.ID)
		return err
	})
}

// Tell picks up to limit of the subjects that a session has not been told, and
// notes that it now has. It also counts those that must wait.
func (b *Store) Tell(ctx context.Context, ref Ref, subjects []string, limit int) (picked []string, waiting int, err error) {
	err = b.db.WriteLog(ctx, func(tx *store.Tx) error {
		told, err := store.Column[string](tx, `SELECT subject FROM session_told WHERE session = ?`, ref.ID)
		fresh := slices.DeleteFunc(slices.Clone(subjects), func(subject string) bool { return slices.Contains(told, subject) })
		picked, waiting = fresh[:min(limit, len(fresh))], max(len(fresh)-limit, 0)
		for i := 0; err == nil && i < len(picked); i++ {
			_, err = tx.Exec(`INSERT OR IGNORE INTO session_told VALUES (?, ?)`, ref.ID, picked[i])
		}
		return err
	})
	return picked, waiting, err
}
