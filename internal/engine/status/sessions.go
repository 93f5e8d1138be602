package status

import (
	"context"
	"fmt"
	"slices"

	"pith/internal/base/budget"
	"pith/internal/base/next"
	"pith/internal/engine"
	"pith/internal/keep/session"
)

// Sessions is this session, and the recent ones of every agent.
type Sessions struct {
	Current session.Session   `json:"current"`
	Recent  []session.Session `json:"sessions"`
	Total   int               `json:"total"`
}

// NewSessions lists ten sessions, or in detail a hundred.
func NewSessions(ctx context.Context, p *engine.Project, detailed bool) (*Sessions, error) {
	limit := 10
	if detailed {
		limit = 100
	}
	sessions, report := p.Sessions(), &Sessions{}
	ref, err := p.Session(ctx)
	if err != nil {
		return nil, err
	}
	if report.Current, err = sessions.Describe(ctx, ref); err != nil {
		return nil, err
	}
	report.Recent, report.Total, err = sessions.Recent(ctx, limit)
	return report, err
}

// Render prints a line for each session.
func (s *Sessions) Render(page *budget.Page) {
	page.Must("this session: " + s.Current.String())
	if older := s.Total - len(s.Recent); older > 0 {
		page.Footer(fmt.Sprintf("… %d older: detailed=true lists up to 100, and %s searches all", older, next.Search.Action("transcript")))
	}
	others := slices.DeleteFunc(slices.Clone(s.Recent), func(other session.Session) bool { return other.ID == s.Current.ID })
	page.List(len(others), func(i int) string { return others[i].String() }, budget.More(len(others), "raise max_tokens"))
}
