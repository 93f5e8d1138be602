package workflow

import (
	"cmp"
	"fmt"
	"slices"

	"pith/internal/base/git"
	"pith/internal/base/next"
	"pith/internal/base/text"
	"pith/internal/engine"
	"pith/internal/engine/status"
)

func preflight(r *run) error {
	r.add("pinned", lines{r.p.Pins(r.ctx), next.ListOverlays.String()})
	r.add("facts", r.facts())
	r.add("status", r.status()...)
	r.add("recent changes", r.recentChanges()...)
	return nil
}

// status only counts stale facts, since the facts that matter here are shown.
func (r *run) status() []engine.Result {
	err := r.p.Bans.Check(next.Status.String(), next.Status, 0)
	var spent *status.Budget
	if err == nil {
		spent, err = status.NewBudget(r.ctx, r.p, "", false)
	}
	if err != nil {
		return []engine.Result{orError(nil, err)}
	}
	sent := engine.Message{Text: fmt.Sprintf("%d tokens sent, of a window of %d", spent.Held, spent.Window)}
	pending, err := status.NewNotifications(r.ctx, r.p)
	if err != nil {
		return []engine.Result{sent, orError(nil, err)}
	}
	alerts, staleFacts := lines{how: next.Status.With("view", "notifications").String()}, 0
	for _, alert := range pending.Alerts {
		if alert.Kind == "fact" {
			staleFacts++
		} else {
			alerts.Lines = append(alerts.Lines, alert.Message)
		}
	}
	if staleFacts > 0 {
		alerts.Lines = append(alerts.Lines, text.Plural(staleFacts, "stale fact")+": "+next.Memory.Action("ground").String())
	}
	return []engine.Result{sent, alerts}
}

func (r *run) recentChanges() []engine.Result {
	const most = 5
	repo, err := git.Open(r.p.Root)
	var uncommitted []git.Change
	if err == nil {
		uncommitted, err = repo.Status(r.ctx)
	}
	if err != nil {
		edits := orError(engine.Step(r.ctx, r.p, next.EditLog, (*engine.Project).History, engine.HistoryRequest{Action: "history", Limit: most}))
		return []engine.Result{engine.Message{Text: err.Error() + "; from the edit ledger:"}, edits}
	}
	head, _ := repo.Head(r.ctx) // before the first commit there is no branch to name
	count := len(uncommitted)
	uncommitted = slices.DeleteFunc(uncommitted, func(change git.Change) bool { return r.p.Overlays.Hidden(change.Path) || !r.inScope(change.Path) })
	working := lines{[]string{fmt.Sprintf("on %s, %s", cmp.Or(head.Branch, "no branch"), text.Plural(len(uncommitted), "uncommitted file"))}, next.Workflow.With("workflow", "review_changes").String()}
	if count > len(uncommitted) {
		working.Lines[0] += fmt.Sprintf(", and %d excluded or out of scope", count-len(uncommitted))
	}
	for _, change := range uncommitted {
		working.Lines = append(working.Lines, string(change.Kind)+" "+change.Path)
	}
	options := git.LogOptions{Limit: most}
	if len(r.paths) == 1 {
		options.Path = r.paths[0]
	}
	commits, err := repo.Log(r.ctx, options)
	history := lines{how: next.Shell.With("cmd", next.Verbatim("'git log'")).String()}
	if err != nil {
		history.Lines = []string{err.Error()}
	}
	for _, commit := range commits {
		history.Lines = append(history.Lines, fmt.Sprintf("%.8s %s %s", commit.ID, text.Minute(commit.Time), text.Shorten(commit.Subject, 100)))
	}
	return []engine.Result{working, history}
}
