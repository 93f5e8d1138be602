// Package workflow answers a larger question with several operations, in one
// call and one budget. It never needs a model, and never gets round a guard:
// each operation is an engine.Step.
package workflow

import (
	"context"
	"slices"

	"pith/internal/base/budget"
	"pith/internal/base/next"
	"pith/internal/engine"
	"pith/internal/find/outline"
)

// Workflow is a named series of steps.
type Workflow struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`

	steps func(*run) error
}

// All is every workflow.
func All() []Workflow {
	return []Workflow{
		{"review_changes", "Changed symbols, their callers and tests, and suspicious patterns.", reviewChanges},
		{"prepare_context", "Pins, facts, the best symbols for a task, and the signatures that they depend on.", prepareContext},
		{"investigate", "Search, outlines, a summary, and the next calls to make.", investigate},
		{"preflight", "Pins, facts, status and recent changes, before starting work.", preflight},
		{"validate_compress", "Each file's check and map.", validateCompress},
	}
}

// List is the answer to the workflow named available.
type List struct {
	Workflows []Workflow `json:"workflows"`
}

// Render prints a line for each.
func (l List) Render(page *budget.Page) {
	page.List(len(l.Workflows), func(i int) string { return l.Workflows[i].Name + ": " + l.Workflows[i].Summary },
		budget.More(len(l.Workflows), "raise max_tokens"))
}

// Request is what a workflow is asked about.
type Request struct {
	Workflow string
	// Scope is paths with commas, or a topic in words. Context adds to the topic.
	Scope, Context string
	Base           string
	Backend        string
}

// Run carries out a workflow. For any other name it lists them.
func Run(ctx context.Context, p *engine.Project, request Request) (engine.Result, error) {
	at := slices.IndexFunc(All(), func(w Workflow) bool { return w.Name == request.Workflow })
	if at < 0 {
		return List{All()}, nil
	}
	r := &run{ctx: ctx, p: p, Request: request, report: &Report{Workflow: request.Workflow}}
	if err := r.readScope(); err != nil {
		return nil, err
	}
	if err := All()[at].steps(r); err != nil {
		return nil, err
	}
	return r.report, ctx.Err()
}

// Report is a workflow's answer.
type Report struct {
	Workflow string    `json:"workflow"`
	Sections []Section `json:"sections"`
}

// Section is the results of one step.
type Section struct {
	Title   string          `json:"title"`
	Results []engine.Result `json:"results"`

	// leads is set for a first section that may take two thirds of the budget.
	leads bool
}

// Render shares the budget among the sections.
func (r *Report) Render(page *budget.Page) {
	var parts []func(*budget.Page)
	for _, section := range r.Sections {
		parts = append(parts, section.render)
	}
	if len(parts) > 1 && r.Sections[0].leads {
		rest := budget.Fit(page.Left()/3, func(rest *budget.Page) { rest.Share(parts[1:]...) })
		page.Within(page.Left()-budget.Count(rest), parts[0])
		parts = parts[1:]
	}
	page.Share(parts...)
}

func (s Section) render(page *budget.Page) {
	page.Must("## " + s.Title)
	var parts []func(*budget.Page)
	for _, result := range s.Results {
		parts = append(parts, result.Render)
	}
	page.Share(parts...)
}

// Shown is the parts of files that the sections carry.
func (r *Report) Shown() (shown []engine.Shown) {
	for _, section := range r.Sections {
		for _, result := range section.Results {
			shown = append(shown, engine.ShownBy(result)...)
		}
	}
	return shown
}

// lines is a result of plain lines, and the way to those that do not fit.
type lines struct {
	Lines []string `json:"lines"`
	how   string
}

func (l lines) Render(page *budget.Page) { page.Lines(l.Lines, l.how) }

// run is one workflow under way.
type run struct {
	ctx context.Context
	p   *engine.Project
	Request
	// paths are the files and folders of the scope, and topic its other words.
	paths  []string
	topic  string
	report *Report
}

// add appends a section, unless it has nothing to say.
func (r *run) add(title string, results ...engine.Result) {
	results = slices.DeleteFunc(results, func(result engine.Result) bool {
		plain, isLines := result.(lines)
		return result == nil || isLines && len(plain.Lines) == 0
	})
	if len(results) > 0 {
		r.report.Sections = append(r.report.Sections, Section{Title: title, Results: results})
	}
}

// orError puts a step's error in the place of its result, since the other steps
// are worth having without it.
func orError(result engine.Result, err error) engine.Result {
	if err != nil {
		return engine.Message{Text: err.Error()}
	}
	return result
}

func (r *run) maps(files []string) engine.Result {
	return orError(engine.Step(r.ctx, r.p, next.Outline, (*engine.Project).Outline, engine.OutlineRequest{Paths: files, Mode: outline.Names}))
}
