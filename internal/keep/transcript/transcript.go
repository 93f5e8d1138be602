// Package transcript searches what was said about a project: in pith's own
// sessions, and in the transcripts that Claude Code and Codex keep. It never
// writes, and never reads a tool's output, which could hold an excluded file.
package transcript

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"pith/internal/base/budget"
	"pith/internal/base/next"
	"pith/internal/base/parallel"
	"pith/internal/base/secret"
	"pith/internal/base/text"
	"pith/internal/base/words"
	"pith/internal/keep/session"
)

// Turn is one thing that was said.
type Turn struct {
	// Source is pith, claude-code or codex.
	Source  string    `json:"source"`
	Session string    `json:"session"`
	Time    time.Time `json:"time"`
	// Who is user, assistant, or the agent of a pith session.
	Who  string `json:"who"`
	Text string `json:"text"`

	matched []int // the query's stems that it holds
	score   float64
}

// Query asks for turns.
type Query struct {
	Text  string
	Limit int
	// Agent, if set, keeps to that agent's pith sessions.
	Agent string
	// Root, if set, adds the clients' transcripts of that project.
	Root string
	// Env is the environment that says where the clients keep them.
	Env []string
}

// Found is the best turns for a query.
type Found struct {
	Results []Turn `json:"results"`
	Total   int    `json:"total"`
	// Transcripts counts the clients' files that were searched.
	Transcripts int      `json:"transcripts"`
	Skipped     []string `json:"skipped,omitempty"`

	query Query
}

const (
	maxEvents    = 20_000
	maxStems     = 32
	excerptBytes = 400
)

// Search ranks turns by the rarer words that they share with the query, then
// the newer. An empty query gives the newest.
func Search(ctx context.Context, sessions *session.Store, query Query) (*Found, error) {
	stems := stemsOf(query.Text)
	found := &Found{query: query}
	events, total, err := sessions.Events(ctx, session.Filter{Agent: query.Agent, AnyOf: stems, Limit: maxEvents})
	if err != nil {
		found.Skipped = append(found.Skipped, "pith's sessions: "+err.Error())
	} else if total > len(events) {
		found.Skipped = append(found.Skipped, fmt.Sprintf("the oldest %d events that match", total-len(events)))
	}
	var turns []Turn
	for _, event := range events {
		turn := Turn{Source: "pith", Session: event.Session, Time: event.Time, Who: event.Agent, Text: string(event.Kind) + ": " + event.String()}
		if turn.match(stems) {
			turns = append(turns, turn)
		}
	}
	if query.Root != "" {
		more, err := found.searchClients(ctx, stems)
		if err != nil {
			return nil, err
		}
		turns = append(turns, more...)
	}
	rank(turns)
	found.Total, found.Results = len(turns), append([]Turn{}, turns[:min(query.Limit, len(turns))]...)
	return found, nil
}

func (f *Found) searchClients(ctx context.Context, stems []string) ([]Turn, error) {
	files := slices.Concat(claudeFiles(f.query.Env, f.query.Root), codexFiles(f.query.Env))
	scans := make([]scan, len(files))
	err := parallel.Each(ctx, len(files), func(i int) error {
		scans[i] = files[i].scan(ctx, f.query.Root, stems)
		return nil
	})
	var turns []Turn
	for i, scan := range scans {
		if turns = append(turns, scan.turns...); scan.ours {
			f.Transcripts++
		}
		if scan.problem != nil {
			f.Skipped = append(f.Skipped, fmt.Sprintf("%s: %v", files[i].path, scan.problem))
		}
	}
	return turns, err
}

// stemsOf gives the query's stems. Each is a start of its word, so a plain
// search for it finds the word's other forms.
func stemsOf(query string) (stems []string) {
	all := words.Split(query)
	telling := slices.DeleteFunc(slices.Clone(all), words.IsStop)
	if len(telling) == 0 {
		telling = all
	}
	if len(telling) == 0 {
		return strings.Fields(query)
	}
	for _, word := range telling {
		if stem := words.Trim(word); !slices.Contains(stems, stem) {
			stems = append(stems, stem)
		}
	}
	return stems[:min(len(stems), maxStems)]
}

// match notes the stems that the turn holds, and cuts its text to the part
// around the longest of them. Secrets are masked first, so no cut splits one.
func (t *Turn) match(stems []string) bool {
	lower := strings.ToLower(t.Text)
	longest := ""
	for i, stem := range stems {
		if strings.Contains(lower, stem) {
			if t.matched = append(t.matched, i); len(stem) > len(longest) {
				longest = stem
			}
		}
	}
	if len(stems) > 0 && t.matched == nil {
		return false
	}
	t.Text = text.OneLine(secret.Mask(t.Text))
	if at := min(strings.Index(strings.ToLower(t.Text), longest), len(t.Text)); at > excerptBytes/2 {
		t.Text = "…" + strings.ToValidUTF8(t.Text[at-excerptBytes/4:], "")
	}
	t.Text = strings.Clone(text.Shorten(t.Text, excerptBytes))
	return true
}

func rank(turns []Turn) {
	holders := map[int]float64{}
	for _, turn := range turns {
		for _, stem := range turn.matched {
			holders[stem]++
		}
	}
	for i, turn := range turns {
		for _, stem := range turn.matched {
			turns[i].score += math.Log(1 + float64(len(turns))/holders[stem])
		}
	}
	slices.SortStableFunc(turns, func(a, b Turn) int { return cmp.Or(cmp.Compare(b.score, a.score), b.Time.Compare(a.Time)) })
}

// Render says when and who for each turn.
func (f *Found) Render(page *budget.Page) {
	if len(f.Skipped) > 0 {
		page.Footer(text.Shorten("not searched: "+strings.Join(f.Skipped, "; "), excerptBytes))
	}
	switch {
	case f.Total == 0 && f.query.Root == "":
		page.Must("no match in this agent's sessions; " + next.Search.Action("transcript").String() + " covers every agent's")
	case f.Total == 0:
		page.Must("no match in pith's sessions, or in " + text.Plural(f.Transcripts, "transcript") + " of Claude Code and Codex for this project")
	case f.Total > len(f.Results):
		page.Footer(fmt.Sprintf("… %d more: raise top_k", f.Total-len(f.Results)))
	}
	page.List(len(f.Results), func(i int) string {
		turn := f.Results[i]
		return fmt.Sprintf("%s %s (%s %s): %s", text.Minute(turn.Time), turn.Who, turn.Source, turn.Session[:min(len(turn.Session), 13)], turn.Text)
	}, budget.More(len(f.Results), "raise max_tokens"))
}
