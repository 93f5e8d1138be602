package workflow

import (
	"slices"
	"strings"

	"pith/internal/base/next"
	"pith/internal/engine"
	"pith/internal/find/changes"
	"pith/internal/find/impact"
	"pith/internal/task/review"
)

func reviewChanges(r *run) error {
	changed, err := r.changes()
	if err != nil {
		return err
	}
	if strings.TrimSpace(r.Scope) != "" && len(r.paths) == 0 {
		r.p.Notice("scope names no path, so every change is reviewed; a branch to compare with goes in base")
	}
	if r.add("changes", changed); len(changed.Files) == 0 {
		return nil
	}
	r.report.Sections[0].leads = true
	broken, err := review.BrokenImports(r.ctx, r.p.View, r.p.Imports(), changed.Files)
	r.add("broken imports", orError(lines{broken, "raise max_tokens"}, err))
	r.add("callers and tests", r.callers(changed.Files))
	r.add("suspicious patterns", lines{review.Suspicious(r.ctx, r.p.Files(), changed.Files), next.Outline.With("mode", "bug_scan").String()})
	return nil
}

// changes is those in the scope. A clean tree has none.
func (r *run) changes() (*changes.Result, error) {
	query := changes.Query{Base: r.Base}
	if len(r.paths) == 1 && !strings.Contains(r.paths[0], "*") {
		query.Path = r.paths[0]
	}
	changed, err := engine.Step(r.ctx, r.p, next.Outline, (*engine.Project).Changes, query)
	if err == nil {
		changed.Files = slices.DeleteFunc(changed.Files, func(file changes.File) bool { return !r.inScope(file.Path) })
	}
	return changed, err
}

func (r *run) callers(files []changes.File) engine.Result {
	if err := r.p.Bans.Check(next.Impact.String(), next.Impact, 0); err != nil {
		return orError(nil, err)
	}
	symbols := first(r, review.EditedSymbols(files), review.MostFollowed, "changed symbols were followed to their callers")
	return lines{review.Callers(symbols, r.impactOf), next.Impact.With("target", "SYMBOL").String()}
}

// impactOf gives no report, and no error, for a name that nothing defines or uses.
func (r *run) impactOf(symbol, path string) (*impact.Report, error) {
	return engine.Step(r.ctx, r.p, next.Impact, (*engine.Project).Follow, engine.ImpactRequest{Target: symbol, Path: path})
}
