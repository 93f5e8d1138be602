// Package status reports on a session and on pith's own parts. It never
// repairs anything, and never gives a figure of savings without its baseline.
package status

import (
	"context"
	"fmt"

	"pith/internal/base/budget"
	"pith/internal/base/text"
	"pith/internal/engine"
	"pith/internal/keep/session"
)

// Budget is what pith has sent a session, against the agent's window.
type Budget struct {
	*session.Usage
	Window int `json:"window"`
	// Schemas is the tokens of the profile's tool list and instructions.
	Schemas int      `json:"schema_tokens"`
	Savings *Savings `json:"savings,omitempty"`
}

// Savings compares all that pith cost with a baseline.
type Savings struct {
	Baseline       string `json:"baseline"`
	BaselineTokens int    `json:"baseline_tokens"`
	// Spent is every reply, follow-up reads and all, and the schemas once.
	Spent int `json:"spent"`
	Saved int `json:"saved"`
}

// NewBudget sums up the usage of the session with an id, or of the caller's. In detail it reads the files in hand.
func NewBudget(ctx context.Context, p *engine.Project, id string, detailed bool) (*Budget, error) {
	usage, err := p.Usage(ctx, id)
	if err != nil {
		return nil, err
	}
	report := &Budget{Usage: usage, Window: p.Window(), Schemas: p.Client.SchemaTokens()}
	if !detailed {
		return report, nil
	}
	savings := &Savings{Baseline: "reading once, whole, each file that was read or edited", Spent: usage.Tokens + report.Schemas}
	for i := 0; i < len(usage.Files) && ctx.Err() == nil; i++ {
		if file := usage.Files[i]; file.InHand {
			content, _ := p.Files().Unfiltered().Text(file.Path) // one that is gone counts for nothing
			savings.BaselineTokens += budget.Count(string(content))
		}
	}
	savings.Saved, report.Savings = savings.BaselineTokens-savings.Spent, savings
	return report, ctx.Err()
}

// Render prints the total, then each tool's share.
func (b *Budget) Render(page *budget.Page) {
	head := fmt.Sprintf("session %s: %d tokens in %s", b.Session, b.Tokens, text.Plural(b.Calls, "call"))
	if b.Held != b.Tokens {
		head += fmt.Sprintf(", %d since the last compact or restore", b.Held)
	}
	page.Must(fmt.Sprintf("%s: %d%% of a window of %d (tool schemas add %d)", head, 100*b.Held/b.Window, b.Window, b.Schemas))
	if s := b.Savings; s != nil {
		verdict := fmt.Sprintf("saved %d", s.Saved)
		if s.Saved < 0 {
			verdict = fmt.Sprintf("cost %d more", -s.Saved)
		}
		page.Footer(fmt.Sprintf("baseline: %s, %d tokens; with every reply and the schemas counted, pith %s", s.Baseline, s.BaselineTokens, verdict))
	}
	page.List(len(b.Tools), func(i int) string {
		return fmt.Sprintf("%s: %d tokens, %s", b.Tools[i].Tool, b.Tools[i].Tokens, text.Plural(b.Tools[i].Calls, "call"))
	}, budget.More(len(b.Tools), "raise max_tokens"))
}
