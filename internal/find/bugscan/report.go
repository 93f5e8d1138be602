package bugscan

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/parallel"
	"pith/internal/base/source"
	"pith/internal/base/text"
)

// Report is the findings in some files.
type Report struct {
	Findings []Finding `json:"results"`
	Files    int       `json:"files"`
	// LeftOut counts a folder's files that are not the project's own, or not text that can be searched.
	LeftOut int      `json:"left_out,omitempty"`
	Errors  []string `json:"errors,omitempty"`
}

// NewReport starts an empty report.
func NewReport() *Report { return &Report{Findings: []Finding{}} }

// AddFile scans one file.
func (r *Report) AddFile(document *source.Document) {
	r.Findings, r.Files = append(r.Findings, Scan(document)...), r.Files+1
}

// AddFolder scans the files under a folder, but for vendored and generated ones, unless it is such a folder itself.
func (r *Report) AddFolder(ctx context.Context, view *source.View, folder string) error {
	prefix := strings.TrimPrefix(folder+"/", "./")
	foreign := (source.Vendored | source.Generated) &^ source.RoleOf(prefix+"file")
	var paths []string
	for _, path := range view.Index.Paths() {
		if !strings.HasPrefix(path, prefix) {
			continue
		}
		if view.Overlays.Hidden(path) || source.RoleOf(path)&foreign != 0 {
			r.LeftOut++
		} else {
			paths = append(paths, path)
		}
	}
	for _, skip := range view.Skipped() {
		if strings.HasPrefix(skip.Path, prefix) {
			r.LeftOut++
		}
	}
	findings, failures := make([][]Finding, len(paths)), make([]string, len(paths))
	err := parallel.Each(ctx, len(paths), func(i int) error {
		if document, err := view.Load(ctx, paths[i]); err != nil {
			failures[i] = err.Error()
		} else {
			findings[i] = Scan(document)
		}
		return nil
	})
	failures = slices.DeleteFunc(failures, func(failure string) bool { return failure == "" })
	r.Findings, r.Errors = append(r.Findings, slices.Concat(findings...)...), append(r.Errors, failures...)
	r.Files += len(paths) - len(failures)
	return err
}

// Render gives each finding on two lines: its place and reason, and its code.
func (r *Report) Render(page *budget.Page) {
	summary := fmt.Sprintf("%s in %s", text.Plural(len(r.Findings), "suspicious pattern"), text.Plural(r.Files, "file"))
	if len(r.Findings) == 0 {
		summary = "nothing suspicious in " + text.Plural(r.Files, "file")
	}
	if r.LeftOut > 0 {
		summary += fmt.Sprintf("; %d not scanned (vendored, generated, hidden or unindexed; name one to scan it)", r.LeftOut)
	}
	page.Must(summary)
	page.List(len(r.Errors), func(i int) string { return r.Errors[i] }, budget.More(len(r.Errors), "errors: raise max_tokens"))
	page.List(len(r.Findings), func(i int) string { return r.Findings[i].describe() }, budget.More(len(r.Findings), "raise max_tokens, or name fewer files"))
}

func (f Finding) describe() string {
	line := fmt.Sprintf("%s:%d %s", f.Path, f.Line, f.Rule)
	if f.Symbol != "" {
		line += " in " + f.Symbol
	}
	return strings.TrimSuffix(line+": "+f.Reason+"\n  "+f.Code, "\n  ")
}
