package session

import (
	"context"
	"fmt"
	"strings"
	"time"

	"pith/internal/base/secret"
	"pith/internal/base/store"
	"pith/internal/base/text"
)

// MaxTextBytes bounds the text and the detail of an event.
const MaxTextBytes = 64 << 10

// Kind is what an event records.
type Kind string

// The kinds of event. An agent writes the first three itself.
const (
	Plan       Kind = "plan"
	Decision   Kind = "decision"
	Checkpoint Kind = "snapshot"
	// Command is a run: the text is the command, the detail how it ended.
	Command Kind = "command"
	// Overlay is a change to the overlays.
	Overlay Kind = "overlay"
	// Activity is anything else, such as a write from another project.
	Activity Kind = "activity"
)

// Event is one entry of the activity log. The store sets its id, session and
// agent, and the time unless it is imported.
type Event struct {
	ID      int64     `json:"id"`
	Session string    `json:"session"`
	Agent   string    `json:"agent"`
	Time    time.Time `json:"time"`
	Kind    Kind      `json:"kind"`
	Text    string    `json:"text"`
	// Detail is the reason for a plan or decision.
	Detail string `json:"detail,omitempty"`
	// Origin is the project that the call came from, if not this one.
	Origin string `json:"origin,omitempty"`
	Failed bool   `json:"failed,omitempty"`
}

// Note stores what an agent wrote, and returns once it is on disk.
func (b *Store) Note(ctx context.Context, ref Ref, event Event) error {
	if size := max(len(event.Text), len(event.Detail)); size > MaxTextBytes {
		return fmt.Errorf("a %s holds at most %d KiB, not %d; put the rest in a file and name it", event.Kind, MaxTextBytes>>10, size>>10)
	}
	return b.db.Write(ctx, func(tx *store.Tx) error { return b.append(tx, ref, event) })
}

// Log stores what pith did for a session. It does not wait for the disk, and
// shortens text that is too long.
func (b *Store) Log(ctx context.Context, ref Ref, events ...Event) error {
	return b.db.WriteLog(ctx, func(tx *store.Tx) error { return b.append(tx, ref, events...) })
}

func (b *Store) append(tx *store.Tx, ref Ref, events ...Event) error {
	now := b.now()
	for _, event := range events {
		event.Time = now
		if err := insertEvent(tx, ref.ID, event); err != nil {
			return err
		}
	}
	return insert(tx, ref, "", now)
}

func insertEvent(tx *store.Tx, session string, e Event) error {
	_, err := tx.Exec(`INSERT INTO session_events (session, time, kind, text, detail, origin, failed) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		session, e.Time.UnixMilli(), e.Kind, clean(e.Text), clean(e.Detail), e.Origin, e.Failed)
	return err
}

func clean(s string) string { return text.Shorten(secret.Mask(strings.TrimSpace(s)), MaxTextBytes) }

// Filter chooses events. Its zero fields choose all.
type Filter struct {
	Agent string
	Kind  Kind
	// AnyOf keeps the events that hold one of these, in any ASCII letter case.
	AnyOf []string
	Limit int
}

// Events lists the newest events that pass a filter, newest first, and counts
// all that do.
func (b *Store) Events(ctx context.Context, filter Filter) (events []Event, total int, err error) {
	clause, args := "WHERE true", []any{}
	if filter.Agent != "" {
		clause, args = clause+" AND agent = ?", append(args, filter.Agent)
	}
	if filter.Kind != "" {
		clause, args = clause+" AND kind = ?", append(args, filter.Kind)
	}
	if len(filter.AnyOf) > 0 {
		clause += " AND (false" + strings.Repeat(" OR instr(lower(text || ' ' || detail), lower(?))", len(filter.AnyOf)) + ")"
		for _, word := range filter.AnyOf {
			args = append(args, word)
		}
	}
	err = b.db.Read(ctx, func(tx *store.Tx) (err error) {
		events, err = selectEvents(tx, clause+" ORDER BY e.id DESC LIMIT ?", append(args, filter.Limit)...)
		if total = len(events); err != nil || total < filter.Limit {
			return err
		}
		return tx.QueryRow("SELECT count(*) "+fromEvents+clause, args...).Scan(&total)
	})
	return events, total, err
}

const fromEvents = "FROM session_events AS e JOIN sessions AS s ON s.id = e.session "

func selectEvents(tx *store.Tx, clause string, args ...any) ([]Event, error) {
	return store.Collect(tx, func(e *Event) []any {
		return []any{&e.ID, &e.Session, &e.Agent, store.Time(&e.Time), &e.Kind, &e.Text, &e.Detail, &e.Origin, &e.Failed}
	}, "SELECT e.id, session, agent, time, kind, text, detail, origin, failed "+fromEvents+clause, args...)
}

// String is the event's text with its detail and origin.
func (e Event) String() string {
	line := e.Text
	if e.Detail != "" {
		line += " — " + e.Detail
	}
	if e.Origin != "" {
		line += " (from " + e.Origin + ")"
	}
	return line
}

// Imported is a session of another product.
type Imported struct {
	Ref
	Title   string
	Started time.Time
	Events  []Event
}

// Adopt stores imported sessions, and counts those that brought something new.
// A session that has grown since it was last adopted gets its new events.
func (b *Store) Adopt(ctx context.Context, sessions []Imported) (added int, err error) {
	err = b.db.Write(ctx, func(tx *store.Tx) error {
		for _, session := range sessions {
			grew, err := adopt(tx, session)
			if err != nil {
				return err
			}
			if grew {
				added++
			}
		}
		return nil
	})
	return added, err
}

func adopt(tx *store.Tx, session Imported) (grew bool, err error) {
	if err := tx.QueryRow(`SELECT NOT EXISTS (SELECT 1 FROM sessions WHERE id = ?)`, session.ID).Scan(&grew); err != nil {
		return false, err
	}
	if grew {
		if err := insert(tx, session.Ref, clean(session.Title), session.Started); err != nil {
			return false, err
		}
	}
	for _, event := range session.Events {
		var known bool
		err := tx.QueryRow(`SELECT EXISTS (SELECT 1 FROM session_events WHERE session = ? AND kind = ? AND time = ? AND text = ?)`,
			session.ID, event.Kind, event.Time.UnixMilli(), clean(event.Text)).Scan(&known)
		if err == nil && !known {
			grew, err = true, insertEvent(tx, session.ID, event)
		}
		if err != nil {
			return false, err
		}
	}
	return grew, nil
}
