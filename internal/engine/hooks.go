package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/changeset"
	"pith/internal/base/text"
	"pith/internal/change/edit"
	"pith/internal/find/issue"
	"pith/internal/find/search"
)

// ExternalEdit is a change to a file that the client made with a tool of its own.
type ExternalEdit struct {
	edit.Reported
	Summary string
}

// ExternalResult puts a file in the session's hand, as an edit of pith's own would.
type ExternalResult struct {
	Message
	// Findings holds the new syntax errors, and the uses that may no longer fit.
	Findings edit.Result
}

// Shown is the edited file.
func (e ExternalResult) Shown() []Shown { return []Shown{{Path: e.Text}} }

// RecordExternalEdit adds the client's own edit to the edit log, and checks it.
func (p *Project) RecordExternalEdit(ctx context.Context, e ExternalEdit) (none ExternalResult, err error) {
	external, err := p.editor(ctx).DescribeExternal(ctx, e.Reported)
	if err != nil {
		return none, err
	}
	if _, err = p.EditLog(ctx).Record(ctx, changeset.Entry{Origin: "hook", Summary: e.Summary, Files: []changeset.File{external.Change}}); err != nil {
		return none, err
	}
	result := ExternalResult{Message{external.Change.Path}, edit.Result{Files: []edit.FileResult{external.FileResult}}}
	// The edit is recorded by now, and its syntax errors are worth telling in any case.
	planner := p.planner()
	if err := errors.Join(planner.AddCallers(ctx, &result.Findings), planner.AddDangling(ctx, &result.Findings, external)); err != nil {
		p.Notice("the uses of what changed could not be found: " + err.Error())
	}
	file := &result.Findings.Files[0]
	file.Signatures = slices.DeleteFunc(file.Signatures, func(change edit.SignatureChange) bool {
		return change.Callers != nil && len(change.Callers.Places)+change.Callers.Hidden == 0
	})
	return result, nil
}

// Places is where the fix for an issue probably belongs.
type Places struct {
	Hits []search.Hit `json:"hits"`
}

// LocateIssue gives no place unless a text is an issue or a trace, and its ranking is sure.
func (p *Project) LocateIssue(ctx context.Context, pasted string) (none Places, err error) {
	if !issue.IsPasted(pasted) {
		return none, nil // and the index need not be opened
	}
	view, err := p.View(ctx)
	if err != nil {
		return none, err
	}
	hits, err := search.Hint(ctx, view, pasted, p.Imports())
	return Places{hits}, err
}

// Render gives a line to each place, as far as there is room.
func (p Places) Render(page *budget.Page) {
	for _, hit := range p.Hits {
		if !page.Add(strings.TrimSpace(fmt.Sprintf("%s:%s %s", hit.Path, text.Range(hit.Start, hit.End), text.Shorten(hit.Symbol, 80)))) {
			return
		}
	}
}
