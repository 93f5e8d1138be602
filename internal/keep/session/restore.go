package session

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"pith/internal/base/next"
	"pith/internal/base/source"
	"pith/internal/base/store"
)

// These bound a Resumption, whose reply has room for far fewer.
const (
	maxLineage     = 50
	maxDecisions   = 200
	maxCheckpoints = 10
	maxFiles       = 200
	maxCommands    = 500
)

// Resumption is what an agent needs to go on with a session.
type Resumption struct {
	Session string `json:"session"`
	// From is the earlier session that this one picks up, if any.
	From     string `json:"from,omitempty"`
	Plan     *Event `json:"plan"`
	Snapshot *Event `json:"snapshot"`
	// Decisions and Files have the newest first.
	Decisions []Event  `json:"decisions"`
	Pins      []string `json:"pins"`
	Files     []File   `json:"files"`
	// Failing is the last command that failed, and has not passed since.
	Failing *Event `json:"failing_command"`
	// Since is the time of the snapshot, or else of the last thing recorded.
	Since   time.Time `json:"since,omitzero"`
	Changes []Change  `json:"changes"`
	// Earlier is the agent's session before those restored, given when they have no plan.
	Earlier string `json:"earlier,omitempty"`
	// Others is other agents' sessions, given when this agent has none.
	Others []Session `json:"other_sessions,omitempty"`

	// taken is the newest snapshot, which may have no text, as a hook's has not.
	taken Event
}

// Change is a file that is not as the session left it.
type Change struct {
	Path    string `json:"path"`
	Deleted bool   `json:"deleted,omitempty"`
}

// hasWork is true of a session that holds anything to restore.
const hasWork = `(continues != ''
	OR EXISTS (SELECT 1 FROM session_events WHERE session = sessions.id AND (kind IN ('plan', 'decision', 'snapshot') OR failed))
	OR EXISTS (SELECT 1 FROM session_files WHERE session = sessions.id AND in_hand))`

// PickUp makes a session continue an earlier one: the one named, or else the
// agent's previous one, if this has not yet noted or continued anything.
func (b *Store) PickUp(ctx context.Context, ref Ref, named string) error {
	return b.db.WriteLog(ctx, func(tx *store.Tx) error {
		if err := insert(tx, ref, "", b.now()); err != nil {
			return err
		}
		earlier, err := earlierSession(tx, ref, named)
		if err == nil && earlier != "" && earlier != ref.ID {
			_, err = tx.Exec(`UPDATE sessions SET continues = ? WHERE id = ?`, earlier, ref.ID)
		}
		return err
	})
}

func earlierSession(tx *store.Tx, ref Ref, named string) (string, error) {
	if named != "" {
		return lookUp(tx, named)
	}
	var busy bool
	err := tx.QueryRow(`SELECT continues != '' OR EXISTS (SELECT 1 FROM session_events WHERE session = ?1 AND kind IN ('plan', 'decision', 'snapshot'))
		FROM sessions WHERE id = ?1`, ref.ID).Scan(&busy)
	if err != nil || busy {
		return "", err
	}
	return previous(tx, ref)
}

func previous(tx *store.Tx, ref Ref) (id string, err error) {
	err = tx.QueryRow(`SELECT coalesce((SELECT id FROM sessions WHERE agent = ? AND number < (SELECT number FROM sessions WHERE id = ?)
		AND `+hasWork+` ORDER BY number DESC LIMIT 1), '')`, ref.Agent, ref.ID).Scan(&id)
	return id, err
}

func lookUp(tx *store.Tx, named string) (string, error) {
	ids, err := store.Column[string](tx, `SELECT id FROM sessions WHERE id IN (?1, 'c3-' || ?1)`, named)
	if err != nil || len(ids) == 0 {
		return "", cmp.Or(err, fmt.Errorf("no session %q; %s lists them", named, next.Status.With("view", "sessions")))
	}
	return ids[0], nil
}

// Find returns the id of a session that the user named.
func (b *Store) Find(ctx context.Context, named string) (id string, err error) {
	err = b.db.Read(ctx, func(tx *store.Tx) (err error) {
		id, err = lookUp(tx, named)
		return err
	})
	return id, err
}

// Resumption gathers a session, and those that it continues.
func (b *Store) Resumption(ctx context.Context, ref Ref) (*Resumption, error) {
	h := &Resumption{Session: ref.ID, Pins: []string{}, Changes: []Change{}}
	return h, b.db.Read(ctx, func(tx *store.Tx) error {
		ids, err := store.Column[string](tx, `WITH RECURSIVE lineage (id) AS (
			SELECT ? UNION SELECT continues FROM sessions JOIN lineage USING (id) WHERE continues != '' LIMIT ?) SELECT id FROM lineage`, ref.ID, maxLineage)
		if err != nil {
			return err
		}
		if len(ids) > 1 {
			h.From = ids[1]
		}
		lineage, _ := json.Marshal(ids) // strings cannot fail
		if err := cmp.Or(h.readEvents(tx, string(lineage)), h.readFiles(tx, string(lineage))); err != nil {
			return err
		}
		if h.taken.Session == ref.ID || h.taken.Session == h.From && h.From != "" {
			h.Since = h.taken.Time
		}
		if h.Since.IsZero() {
			h.Others, err = selectSessions(tx, `WHERE agent != ? AND `+hasWork+` ORDER BY active DESC LIMIT 3`, ref.Agent)
		} else if h.Plan == nil {
			h.Earlier, err = previous(tx, Ref{ID: ids[len(ids)-1], Agent: ref.Agent})
		}
		return err
	})
}

const inLineage = `WHERE session IN (SELECT value FROM json_each(?)) `

func (h *Resumption) readEvents(tx *store.Tx, lineage string) (err error) {
	newest := func(kind Kind, limit int) []Event {
		events, problem := selectEvents(tx, `WHERE e.id IN (SELECT id FROM session_events INDEXED BY session_events_by_session `+inLineage+
			`AND kind = ? ORDER BY id DESC LIMIT ?) ORDER BY e.id DESC`, lineage, kind, limit)
		if err = cmp.Or(err, problem); len(events) > 0 {
			h.noteTime(events[0].Time)
		}
		return events
	}
	h.Decisions = newest(Decision, maxDecisions)
	if plans := newest(Plan, 1); len(plans) > 0 {
		h.Plan = &plans[0]
	}
	for _, checkpoint := range slices.Backward(newest(Checkpoint, maxCheckpoints)) {
		if h.taken = checkpoint; checkpoint.Text+checkpoint.Detail != "" {
			h.Snapshot = &checkpoint
		}
	}
	passed := map[string]bool{}
	for _, command := range newest(Command, maxCommands) {
		if command.Failed && !passed[command.Text] {
			h.Failing = &command
			break
		}
		passed[command.Text] = true
	}
	return err
}

func (h *Resumption) readFiles(tx *store.Tx, lineage string) error {
	files, err := selectFiles(tx, inLineage+`AND in_hand ORDER BY time DESC, path LIMIT ?`, lineage, maxFiles)
	h.Files = []File{}
	for _, file := range files {
		h.noteTime(file.Time)
		if at := slices.IndexFunc(h.Files, func(newer File) bool { return newer.Path == file.Path }); at >= 0 {
			h.Files[at].Symbols = mergeSymbols(file.Symbols, h.Files[at].Symbols)
		} else {
			h.Files = append(h.Files, file)
		}
	}
	return err
}

func (h *Resumption) noteTime(t time.Time) {
	if t.After(h.Since) {
		h.Since = t
	}
}

// clockTick is how far a file's time may lag behind the clock.
const clockTick = 4 * time.Millisecond

// Compare drops the files that are now hidden, and lists what has changed:
// files in hand by their content, then the others by their time.
func (h *Resumption) Compare(view *source.View) {
	h.Files = slices.DeleteFunc(h.Files, func(file File) bool { return view.Overlays.Hidden(file.Path) })
	inHand := map[string]bool{}
	for _, file := range h.Files {
		inHand[file.Path] = true
		if now, indexed := view.File(file.Path); indexed && now.Hash != file.Hash {
			h.Changes = append(h.Changes, Change{Path: file.Path})
		} else if _, err := view.Workspace.Stat(file.Path); !indexed && err != nil && file.Hash != 0 {
			h.Changes = append(h.Changes, Change{file.Path, true})
		}
	}
	if h.Since.IsZero() {
		return
	}
	since := h.Since.Add(-clockTick)
	for id := range view.Index.Len() {
		if file := view.Index.At(id); file.ModTime.After(since) && view.Index.IsText(id) && !inHand[file.Path] && !view.Overlays.Hidden(file.Path) {
			h.Changes = append(h.Changes, Change{Path: file.Path})
		}
	}
}
