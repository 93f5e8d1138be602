package importer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"pith/internal/base/changeset"
	"pith/internal/base/next"
	"pith/internal/base/text"
	"pith/internal/keep/editlog"
	"pith/internal/keep/memory"
	"pith/internal/keep/session"
)

const (
	// c3 is the agent of imported sessions, and the origin of imported edits.
	c3        = "c3"
	factsFile = ".c3/facts/facts.json"
)

// stamp is a time of C3's, or zero where it gave none.
type stamp struct{ time.Time }

func (s *stamp) UnmarshalJSON(content []byte) error {
	s.Time, _ = text.ParseTime(strings.Trim(string(content), `"`))
	return nil
}

type c3Fact struct {
	ID                        any
	Fact, Category, Lifecycle string
	Timestamp                 stamp
	Accessed                  stamp   `json:"last_accessed_at"`
	Uses                      float64 `json:"relevance_count"`
}

func (s sources) facts() (facts []memory.Fact) {
	var items []json.RawMessage
	if content := s.read(factsFile); content != nil {
		if err := json.Unmarshal(content, &items); err != nil {
			s.report.Skip(factsFile, err)
		}
	}
	renamed := map[string]int{}
	for i, item := range items {
		var old c3Fact
		err := json.Unmarshal(item, &old)
		fact := memory.Fact{Text: old.Fact, Category: memory.KnownCategory(old.Category), Created: old.Timestamp.Time, Used: old.Accessed.Time, Uses: int(old.Uses)}
		if err = cmp.Or(err, fact.Check()); err != nil {
			s.report.Skip(fmt.Sprintf("%s fact %d", factsFile, i+1), err)
			continue
		}
		if id := scalar(old.ID); id != "" {
			fact.ImportKey = "c3:" + id
		}
		if old.Lifecycle == "archived" {
			fact.State = memory.Archived
		}
		if old.Category != "" && !strings.EqualFold(old.Category, fact.Category) {
			renamed[old.Category]++
		}
		facts = append(facts, fact)
	}
	for _, category := range slices.Sorted(maps.Keys(renamed)) {
		s.report.Changed = append(s.report.Changed, fmt.Sprintf("C3's category %q is general here (%s)", category, text.Plural(renamed[category], "fact")))
	}
	return facts
}

// c3Session is a saved session, or a snapshot of one. C3 saves a session only
// when it ends, so a snapshot may be all that there is.
type c3Session struct {
	ID, Description, Summary string
	Started, Ended           stamp
	Decisions                []struct {
		Decision, Reasoning string
		Timestamp           stamp
	}
	Files []struct {
		File, Type, Summary string
		Timestamp           stamp
	} `json:"files_touched"`

	SnapshotOf string `json:"session_id"`
	Created    stamp
	Task       string `json:"task_description"`
	Notes      string `json:"custom_notes"`
}

func (s sources) sessions() (sessions []session.Imported) {
	place := map[string]int{}
	for _, name := range s.glob(".c3/archive/session_*.json.gz", ".c3/sessions/session_*.json", ".c3/snapshots/snap_*.json") {
		content := s.read(name)
		if content == nil {
			continue
		}
		var old c3Session
		err := json.Unmarshal(content, &old)
		id := cmp.Or(old.ID, old.SnapshotOf)
		if err != nil || id == "" {
			s.report.Skip(name, cmp.Or(err, errors.New("it names no session")))
			continue
		}
		if _, seen := place[id]; !seen {
			place[id] = len(sessions)
			sessions = append(sessions, session.Imported{
				Ref: session.Ref{ID: c3SessionID(id), Agent: c3}, Title: cmp.Or(old.Description, old.Task), Started: cmp.Or(old.Started, old.Created).Time,
			})
		}
		sessions[place[id]].Events = append(sessions[place[id]].Events, old.events()...)
	}
	if len(s.glob(".c3/conversations/*.jsonl*")) > 0 {
		s.report.Skip(".c3/conversations", fmt.Errorf("%s reads the clients' own transcripts instead", next.Search.Action("transcript")))
	}
	return sessions
}

func c3SessionID(id string) string {
	if id == "" {
		return ""
	}
	return "c3-" + id
}

func (old c3Session) events() (events []session.Event) {
	add := func(kind session.Kind, when stamp, what, why string) {
		if what != "" {
			events = append(events, session.Event{Kind: kind, Time: cmp.Or(when, old.Started, old.Created).Time, Text: what, Detail: why})
		}
	}
	for _, decision := range old.Decisions {
		if plan, isPlan := strings.CutPrefix(decision.Decision, "PLAN: "); isPlan {
			add(session.Plan, decision.Timestamp, plan, decision.Reasoning)
		} else {
			add(session.Decision, decision.Timestamp, decision.Decision, decision.Reasoning)
		}
	}
	for _, file := range old.Files {
		add(session.Activity, file.Timestamp, strings.TrimSpace(file.Type+" "+file.File), file.Summary)
	}
	add(session.Checkpoint, old.Created, cmp.Or(old.Task, old.Notes), old.Notes)
	add(session.Checkpoint, old.Ended, old.Summary, "")
	return events
}

// c3Edit is a line of the ledger: an edit, a later patch to one, or the mark
// that a rotation leaves.
type c3Edit struct {
	ID, File, Summary string
	Timestamp         stamp
	Session           string `json:"session_id"`
	ChangeType        string `json:"change_type"`
	Lines             any    `json:"lines_changed"`
	Tags              []string
	Git               struct {
		Branch string
		Head   string `json:"head_sha"`
	}

	Patches  string          `json:"target_id"`
	MoreTags []string        `json:"tags_add"`
	Rotation json.RawMessage `json:"_c3_rotation"`
}

func (s sources) edits() (edits []editlog.ImportedEntry) {
	place := map[string]int{}
	for _, name := range s.glob(".c3/archive/edit_ledger.*.jsonl", ".c3/archive/edit_ledger.*.jsonl.gz", ".c3/edit_ledger.jsonl") {
		for i, line := range bytes.Split(s.read(name), []byte("\n")) {
			var old c3Edit
			err := json.Unmarshal(line, &old)
			at, isPatch := place[old.Patches]
			switch {
			case len(bytes.TrimSpace(line)) == 0 || old.Rotation != nil:
			case err == nil && isPatch:
				entry := &edits[at].Entry
				entry.Tags = append(entry.Tags, old.MoreTags...)
				entry.Branch, entry.Head = cmp.Or(old.Git.Branch, entry.Branch), cmp.Or(old.Git.Head, entry.Head)
			case err != nil || old.ID == "" || old.File == "":
				s.report.Skip(fmt.Sprintf("%s line %d", name, i+1), cmp.Or(err, errors.New("neither an edit nor a patch to one")))
			default:
				place[old.ID] = len(edits)
				edits = append(edits, editlog.ImportedEntry{Key: "c3:" + old.ID, Entry: s.entry(old)})
			}
		}
	}
	slices.SortStableFunc(edits, func(a, b editlog.ImportedEntry) int { return a.Entry.Time.Compare(b.Entry.Time) })
	return edits
}

func (s sources) entry(old c3Edit) changeset.Entry {
	entry := changeset.Entry{
		Time: old.Timestamp.Time, Origin: c3, Session: c3SessionID(old.Session),
		Branch: old.Git.Branch, Head: old.Git.Head, Summary: old.Summary, Tags: old.Tags,
	}
	path, err := s.workspace.Rel(strings.ReplaceAll(old.File, `\`, "/"))
	if err != nil || strings.Contains(old.File, "://") {
		entry.Summary = old.File + ": " + old.Summary
		return entry
	}
	lines := scalar(old.Lines)
	if list, isList := old.Lines.([]any); isList {
		lines = strings.ReplaceAll(strings.Trim(fmt.Sprint(list), "[]"), " ", ", ")
	}
	entry.Files = []changeset.File{{Path: path, ChangeType: cmp.Or(old.ChangeType, changeset.Modified), Lines: lines}}
	return entry
}
