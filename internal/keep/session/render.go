package session

import (
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/next"
	"pith/internal/base/text"
)

// Render shares the page among the parts, so that a long plan or many decisions
// cannot push out the failing command.
func (h *Resumption) Render(page *budget.Page) {
	switch {
	case h.Since.IsZero():
		page.Must("nothing to restore: no plan, decision or file was recorded for this agent")
	case h.From != "":
		page.Must("session " + h.Session + ", picking up " + h.From + " of " + text.Minute(h.Since))
	default:
		page.Must("session " + h.Session + " as of " + text.Minute(h.Since))
	}
	if h.Earlier != "" {
		page.Footer("no plan here; for the session before: " + next.Session.Action("restore", "data", h.Earlier).String())
	}
	page.Share(
		renderEvent("plan: ", h.Plan),
		renderEvent("snapshot: ", h.Snapshot),
		h.renderDecisions,
		renderList("pinned", h.Pins, func(pin string) string { return pin }, next.ListOverlays.String()),
		renderList("in hand", h.Files, File.withSymbols, next.SentFiles.String()),
		renderEvent("last failing command: ", h.Failing),
		renderList("changed since", h.Changes, Change.String, "raise max_tokens"),
		renderList("other agents' sessions, for "+next.Session.Action("restore", "data", "ID").String(), h.Others, Session.label, next.Status.With("view", "sessions").String()),
	)
}

func renderEvent(label string, event *Event) func(*budget.Page) {
	return func(page *budget.Page) {
		if event != nil {
			page.Must(label + event.String())
		}
	}
}

func (h *Resumption) renderDecisions(page *budget.Page) {
	const longest = 600
	if len(h.Decisions) == 0 {
		return
	}
	page.Must("decisions, newest first:")
	page.List(len(h.Decisions), func(i int) string {
		decision := h.Decisions[i]
		decision.Text, decision.Detail = text.Shorten(decision.Text, longest), text.Shorten(decision.Detail, longest)
		return "- " + decision.String()
	}, budget.More(len(h.Decisions), next.Session.Action("convo_log", "data", "WORDS").String()))
}

func renderList[T any](label string, items []T, show func(T) string, how string) func(*budget.Page) {
	return func(page *budget.Page) {
		if len(items) > 0 {
			page.Must(label + ":")
			page.List(len(items), func(i int) string { return "- " + show(items[i]) }, budget.More(len(items), how))
		}
	}
}

func (f File) withSymbols() string {
	if len(f.Symbols) == 0 {
		return f.Path
	}
	return f.Path + ": " + strings.Join(f.Symbols, ", ")
}

func (c Change) String() string {
	if c.Deleted {
		return c.Path + " (deleted)"
	}
	return c.Path
}

func (s Session) label() string { return s.ID + " " + s.Agent + " " + text.Minute(s.Active) }

// String is the session in a line.
func (s Session) String() string {
	line := fmt.Sprintf("%s: %s, %d tokens, %s, %s", s.label(),
		text.Plural(s.Calls, "call"), s.Tokens, text.Plural(s.Decisions, "decision"), text.Plural(s.Files, "file"))
	if about := slices.DeleteFunc([]string{s.Title, s.Plan}, func(s string) bool { return s == "" }); len(about) > 0 {
		line += "; " + text.Shorten(text.OneLine(strings.Join(about, "; ")), 100)
	}
	return line
}

// History is a part of the activity log, newest first.
type History struct {
	Events []Event `json:"history"`
	Total  int     `json:"total"`
}

// Render says when, who and what.
func (h History) Render(page *budget.Page) {
	if h.Total == 0 {
		page.Must("no changes yet")
	}
	rest := budget.More(h.Total, "raise max_tokens, or give a target")
	if shown := page.List(len(h.Events), func(i int) string {
		return text.Minute(h.Events[i].Time) + " " + h.Events[i].Agent + ": " + h.Events[i].String()
	}, rest); shown == len(h.Events) && shown < h.Total {
		page.Must(rest(shown))
	}
}

// Sent is the files that a session was sent, the dearest first.
type Sent struct {
	Session string `json:"session"`
	Files   []File `json:"files"`
	// Marks says, by path, which are deleted, pinned, excluded or outdated.
	Marks map[string]string `json:"marks,omitempty"`
}

// Render prints each file's cost.
func (s Sent) Render(page *budget.Page) {
	tokens := 0
	for _, file := range s.Files {
		tokens += file.Tokens
	}
	page.Must(fmt.Sprintf("session %s was sent %s, in %d tokens", s.Session, text.Plural(len(s.Files), "file"), tokens))
	page.List(len(s.Files), func(i int) string {
		file := s.Files[i]
		line := fmt.Sprintf("%d tokens, %s: %s", file.Tokens, text.Plural(file.Times, "time"), file.withSymbols())
		if mark := s.Marks[file.Path]; mark != "" {
			line += " [" + mark + "]"
		}
		return line
	}, budget.More(len(s.Files), "raise max_tokens"))
}
