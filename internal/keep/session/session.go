// Package session records what each agent planned, decided, ran and was sent,
// and gives it back after a cleared context or a crash. It never mixes two
// agents' sessions, and never holds in memory what a kill would lose.
package session

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"pith/internal/base/store"
)

// Ref names a session. Its row is made by the first write, so a server can
// start a session without opening the database.
type Ref struct{ ID, Agent string }

// NewRef names a session that has not been used yet.
func NewRef(agent string) Ref {
	return Ref{ID: "s" + strings.ToLower(rand.Text()[:8]), Agent: agent}
}

// Session is the summary of one.
type Session struct {
	ID        string    `json:"id"`
	Agent     string    `json:"agent"`
	Title     string    `json:"title,omitempty"`
	Continues string    `json:"continues,omitempty"`
	Started   time.Time `json:"started"`
	Active    time.Time `json:"active"`
	Calls     int       `json:"calls"`
	Tokens    int       `json:"tokens"`
	Decisions int       `json:"decisions"`
	Files     int       `json:"files"`
	Plan      string    `json:"plan,omitempty"`
}

// Store is all the sessions of one project.
type Store struct {
	db  *store.Store
	now func() time.Time
}

// NewStore keeps sessions in db.
func NewStore(db *store.Store, now func() time.Time) *Store { return &Store{db, now} }

// Start begins a new session for an agent.
func (b *Store) Start(ctx context.Context, agent, title string) (Ref, error) {
	ref := NewRef(agent)
	return ref, b.db.Write(ctx, func(tx *store.Tx) error {
		return insert(tx, ref, clean(title), b.now())
	})
}

// Join returns the agent's newest session, which its one-shot commands share,
// and starts one if it has none.
func (b *Store) Join(ctx context.Context, agent string) (Ref, error) {
	ref := Ref{Agent: agent}
	newest := func(tx *store.Tx) error {
		return tx.QueryRow(`SELECT coalesce((SELECT id FROM sessions WHERE agent = ? ORDER BY number DESC LIMIT 1), '')`, agent).Scan(&ref.ID)
	}
	if err := b.db.Read(ctx, newest); err != nil || ref.ID != "" {
		return ref, err
	}
	err := b.db.WriteLog(ctx, func(tx *store.Tx) error {
		// Another command may have got here first.
		if err := newest(tx); err != nil || ref.ID != "" {
			return err
		}
		ref = NewRef(agent)
		return insert(tx, ref, "", b.now())
	})
	return ref, err
}

// insert makes a session's row, or notes that the session is active.
func insert(tx *store.Tx, ref Ref, title string, now time.Time) error {
	_, err := tx.Exec(`INSERT INTO sessions (id, agent, title, started, active) VALUES (?1, ?2, ?3, ?4, ?4)
		ON CONFLICT (id) DO UPDATE SET active = ?4`, ref.ID, ref.Agent, title, now.UnixMilli())
	return err
}

// Recent lists sessions of every agent, the last active first, and counts all.
func (b *Store) Recent(ctx context.Context, limit int) (sessions []Session, total int, err error) {
	err = b.db.Read(ctx, func(tx *store.Tx) (err error) {
		if sessions, err = selectSessions(tx, `ORDER BY active DESC, number DESC LIMIT ?`, limit); err != nil {
			return err
		}
		return tx.QueryRow(`SELECT count(*) FROM sessions`).Scan(&total)
	})
	return sessions, total, err
}

// Describe summarises one session, which may not have been used yet.
func (b *Store) Describe(ctx context.Context, ref Ref) (Session, error) {
	session := Session{ID: ref.ID, Agent: ref.Agent, Started: b.now(), Active: b.now()}
	err := b.db.Read(ctx, func(tx *store.Tx) error {
		found, err := selectSessions(tx, `WHERE id = ?`, ref.ID)
		if len(found) > 0 {
			session = found[0]
		}
		return err
	})
	return session, err
}

func selectSessions(tx *store.Tx, clause string, args ...any) ([]Session, error) {
	return store.Collect(tx, func(s *Session) []any {
		return []any{&s.ID, &s.Agent, &s.Title, &s.Continues, store.Time(&s.Started), store.Time(&s.Active),
			&s.Calls, &s.Tokens, &s.Decisions, &s.Files, &s.Plan}
	}, fmt.Sprintf(`SELECT id, agent, title, continues, started, active, calls, tokens,
		(SELECT count(*) FROM session_events WHERE session = s.id AND kind = 'decision'),
		(SELECT count(*) FROM session_files WHERE session = s.id),
		coalesce((SELECT text FROM session_events WHERE session = s.id AND kind = 'plan' ORDER BY id DESC LIMIT 1), '')
		FROM (SELECT * FROM sessions %s) AS s ORDER BY active DESC, number DESC`, clause), args...)
}
