package status

import (
	"context"
	"fmt"

	"pith/internal/base/budget"
	"pith/internal/base/next"
	"pith/internal/engine"
	"pith/internal/keep/memory"
	"pith/internal/keep/session"
)

// Notifications is the alerts that are pending. Each lasts until its cause is mended.
type Notifications struct {
	Alerts []Alert `json:"notifications"`
}

// Alert is one thing that needs attention.
type Alert struct {
	// Kind is budget, overlay or fact.
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

// NewNotifications checks the budget, the overlays and the facts.
func NewNotifications(ctx context.Context, p *engine.Project) (*Notifications, error) {
	report := &Notifications{Alerts: []Alert{}}
	ref, err := p.Session(ctx)
	if err != nil {
		return nil, err
	}
	usage, err := p.Sessions().Usage(ctx, ref.ID)
	if err != nil {
		return nil, err
	}
	if window := p.Window(); session.IsNear(usage.Held, window) {
		report.add("budget", engine.BudgetWarning(usage.Held, window))
	}
	if err := p.RefreshOverlays(ctx); err != nil {
		return nil, err
	}
	caller := p.OverlayCaller(ctx, p.Active)
	for _, o := range p.Active {
		if o.Stale && o.AppliesTo(caller) {
			report.add("overlay", fmt.Sprintf("stale overlay: %s; set it again to confirm it, or: %s", o, o.Lift()))
		}
	}
	facts, err := p.Memory().List(ctx, "")
	if err == nil {
		err = p.Codebase().Check(ctx, facts)
	}
	for _, fact := range facts {
		if fact.Grounding.Stale() {
			report.add("fact", "stale fact: "+memory.Full(fact))
		}
	}
	return report, err
}

func (n *Notifications) add(kind, message string) { n.Alerts = append(n.Alerts, Alert{kind, message}) }

// Render prints a line for each alert.
func (n *Notifications) Render(page *budget.Page) {
	if len(n.Alerts) == 0 {
		page.Must("no notifications")
	}
	page.List(len(n.Alerts), func(i int) string { return n.Alerts[i].Message }, budget.More(len(n.Alerts), fmt.Sprintf("%s, and %s", next.ListOverlays, next.Memory.Action("ground"))))
}
