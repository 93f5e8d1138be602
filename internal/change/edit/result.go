package edit

import (
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/changeset"
	"pith/internal/base/next"
	"pith/internal/base/syntax"
	"pith/internal/base/text"
)

// Result is what an edit or an undo did, or would do.
type Result struct {
	// ID is the new entry in the ledger, or 0 if nothing was written.
	ID     int64        `json:"id,omitempty"`
	DryRun bool         `json:"dry_run,omitempty"`
	Undoes int64        `json:"undoes,omitempty"`
	Files  []FileResult `json:"files"`
	// Renames says of each rename whether it is whole.
	Renames []Renamed `json:"renames,omitempty"`
	// Left holds the possible references that a rename did not touch, and the uses of what was deleted.
	Left      []Uses     `json:"left,omitempty"`
	Rewritten *Rewritten `json:"rewritten,omitempty"`
}

// FileResult is the change to one path.
type FileResult struct {
	Path       string   `json:"path"`
	ChangeType string   `json:"change_type"`
	MovedFrom  string   `json:"moved_from,omitempty"`
	MovedTo    string   `json:"moved_to,omitempty"`
	Lines      string   `json:"lines,omitempty"`
	Added      int      `json:"added"`
	Removed    int      `json:"removed"`
	Symbols    []string `json:"symbols,omitempty"`
	Tags       []string `json:"tags,omitempty"`
	Warnings   []string `json:"warnings,omitempty"`
	// SyntaxErrors are those that the edit brought in, as Checker sees them.
	SyntaxErrors []syntax.Error    `json:"syntax_errors,omitempty"`
	Checker      string            `json:"checker,omitempty"`
	Signatures   []SignatureChange `json:"changed_signatures,omitempty"`
	// Before is the text that had the old signatures.
	Before []byte `json:"-"`
	// Diff is given by a dry run.
	Diff string `json:"diff,omitempty"`
}

// SignatureChange is a function that its callers may no longer fit.
type SignatureChange struct {
	Symbol    string `json:"symbol"`
	Line      int    `json:"line"`
	Signature string `json:"signature"`
	// Callers is filled in by whoever can search the project.
	Callers *Uses `json:"callers,omitempty"`
	// Declarations are the prototypes, overrides and implementations that must agree with it.
	Declarations *Uses `json:"declarations,omitempty"`
	// Fits says that each call that fitted the old signature fits the new.
	Fits bool `json:"calls_fit,omitempty"`
	// Doubt says why there may be callers that are not listed.
	Doubt string `json:"doubt,omitempty"`
}

// Uses is places that name a symbol.
type Uses struct {
	Symbol string  `json:"symbol"`
	Places []Place `json:"places"`
	// Hidden counts those in excluded files.
	Hidden int `json:"hidden,omitempty"`
}

// Place is one line that names a symbol.
type Place struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Text string `json:"text"`
	// Kind is certain, possible, string or comment.
	Kind string `json:"kind"`
}

func (f *FileResult) withholdText() {
	f.Symbols, f.Signatures, f.Diff = nil, nil, ""
	for i := range f.SyntaxErrors {
		f.SyntaxErrors[i].Message = "not shown, as the file is excluded or secret"
	}
}

// Render prints the outcome first, then what needs attention, then the rest.
func (r *Result) Render(page *budget.Page) {
	if r.Rewritten != nil && len(r.Files) > 0 {
		r.renderRewritten(page)
		return
	}
	// A move is told once, under its new path.
	files := slices.DeleteFunc(slices.Clone(r.Files), func(f FileResult) bool { return f.MovedTo != "" && f.MovedFrom == "" && f.Lines == "" })
	var verdicts string
	for _, rename := range r.Renames {
		verdicts += rename.verdict()
	}
	if len(files) == 1 {
		page.Must(r.outcome() + ": " + files[0].summary(len(r.Renames) == 0) + verdicts)
	} else if len(files) == 0 {
		page.Must("no change: the files already hold that text" + verdicts)
	} else {
		page.Must(r.outcome() + ": " + text.Plural(len(files), "file") + verdicts)
	}
	r.renderProblems(page)
	for _, rename := range r.Renames {
		rename.render(page)
	}
	r.renderUses(page)
	// Beyond a handful, the lines alone say enough, and of a rename the paths do.
	const handful, most = 5, 20
	if len(files) > handful && len(r.Renames) > 0 && !slices.ContainsFunc(files, func(f FileResult) bool {
		return f.ChangeType != changeset.Modified || f.MovedFrom != "" || len(f.Tags) > 0
	}) {
		var paths []string
		for _, f := range files {
			paths = append(paths, f.Path)
		}
		page.Lines([]string{"changed: " + text.SomeOf(paths, most)}, r.callForRest())
	} else if len(files) > 1 {
		listAtMost(page, len(files), most, func(i int) string { return files[i].summary(len(files) <= handful) }, r.callForRest())
	}
	r.renderDiffs(page, files)
}

// RenderFindings prints only what needs attention, which may be nothing.
func (r *Result) RenderFindings(page *budget.Page) {
	r.renderProblems(page)
	r.renderUses(page)
}

// listAtMost keeps a reply short even where the budget has room.
func listAtMost(page *budget.Page, count, most int, line func(i int) string, callForRest string) {
	rest := budget.More(count, callForRest)
	page.List(min(count, most+1), func(i int) string {
		if i == most && count > most+1 {
			return rest(i)
		}
		return line(i)
	}, rest)
}

func (r *Result) outcome() string {
	switch {
	case r.DryRun:
		return "dry run, nothing written"
	case r.ID == 0:
		return "written"
	case r.Undoes != 0:
		return fmt.Sprintf("edit %d undoes %d", r.ID, r.Undoes)
	}
	return fmt.Sprintf("edit %d", r.ID)
}

func (r *Result) callForRest() string {
	if r.ID == 0 {
		return "see the diff, and raise max_tokens for all of it"
	}
	return next.EditLog.Action("diff", "id", r.ID).String()
}

func (f FileResult) summary(withSymbols bool) string {
	line := f.Path
	if f.Lines != "" {
		line += ":" + f.Lines
	}
	switch {
	case f.MovedFrom != "":
		line += " moved from " + f.MovedFrom
	case f.ChangeType != changeset.Modified:
		line += " " + f.ChangeType
	default:
		line += fmt.Sprintf(" (+%d -%d)", f.Added, f.Removed)
		if withSymbols && len(f.Symbols) > 0 {
			line += " in " + text.SomeOf(f.Symbols, 3)
		}
	}
	for _, tag := range f.Tags {
		line += " [" + tag + "]"
	}
	return line
}

func (r *Result) renderProblems(page *budget.Page) {
	var lines []string
	for _, f := range r.Files {
		// The errors after the first mostly follow from it.
		if len(f.SyntaxErrors) > 0 {
			first := f.SyntaxErrors[0]
			lines = append(lines, fmt.Sprintf("new syntax error (%s) %s:%d:%d: %s", f.Checker, f.Path, first.Line, first.Column, text.Shorten(first.Message, 200)))
		}
		if len(f.SyntaxErrors) > 1 {
			lines = append(lines, fmt.Sprintf("… %d more: %s", len(f.SyntaxErrors)-1, next.Validate.With("file_path", f.Path)))
		}
		for _, warning := range f.Warnings {
			lines = append(lines, f.Path+": "+warning)
		}
	}
	page.Lines(lines, next.Validate.String()+" the files")
}

func (r *Result) renderUses(page *budget.Page) {
	const mostLeft = 25
	for _, left := range r.Left {
		left.render(page, "places left as "+left.Symbol, mostLeft, next.Search.Action("exact", "query", left.Symbol))
	}
	for _, f := range r.Files {
		for _, change := range f.Signatures {
			change.render(page)
		}
	}
}

func (c SignatureChange) render(page *budget.Page) {
	const most = 10
	title, all := "signature of "+c.Symbol+" changed; ", next.Impact.With("target", c.Symbol)
	switch {
	case c.Callers == nil:
		page.Must(title + "for callers: " + all.String())
	case len(c.Callers.Places)+c.Callers.Hidden == 0 && c.Doubt != "":
		page.Must(title + "no call was found, but " + c.Doubt)
	case len(c.Callers.Places)+c.Callers.Hidden == 0:
		page.Must(title + "no call was found")
	case c.Fits:
		page.Must(fmt.Sprintf("%sit breaks no call (%d checked)", title, len(c.Callers.Places)+c.Callers.Hidden))
	default:
		c.Callers.render(page, title+"callers", most, all)
	}
	if c.Declarations != nil {
		c.Declarations.render(page, "declarations that must agree with it", most, all)
	}
}

func (u Uses) render(page *budget.Page, title string, most int, callForRest next.Call) {
	title += fmt.Sprintf(": %d", len(u.Places)+u.Hidden)
	if u.Hidden > 0 {
		title += fmt.Sprintf(", of which %d in excluded files", u.Hidden)
	}
	page.Must(title)
	lines := u.lines()
	listAtMost(page, len(lines), most, func(i int) string { return lines[i] }, callForRest.String())
}

// lines gives one for each place in code, and a few for each file's strings and comments.
func (u Uses) lines() (lines []string) {
	const mostMentions = 3
	for rest := u.Places; len(rest) > 0; {
		first, count := rest[0], 1
		for count < len(rest) && rest[count].Path == first.Path && rest[count].Kind == first.Kind {
			count++
		}
		shown := count
		if count > mostMentions && (first.Kind == "string" || first.Kind == "comment") {
			shown = mostMentions - 1
		}
		for _, place := range rest[:shown] {
			line := fmt.Sprintf("  %s:%d %s", place.Path, place.Line, place.Text)
			if place.Kind != "certain" {
				line += " [" + place.Kind + "]"
			}
			lines = append(lines, line)
		}
		if shown < count {
			lines = append(lines, fmt.Sprintf("  %s: %d more, from line %d [%s]", first.Path, count-shown, rest[shown].Line, first.Kind))
		}
		rest = rest[count:]
	}
	return lines
}

func (r *Result) renderDiffs(page *budget.Page, files []FileResult) {
	var lines []string
	for _, f := range files {
		if f.Diff != "" && len(files) > 1 {
			lines = append(lines, "+++ "+f.Path)
		}
		lines = slices.AppendSeq(lines, strings.Lines(f.Diff))
	}
	page.Lines(lines, "raise max_tokens")
}
