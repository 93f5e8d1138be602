package pathmatch

import (
	"fmt"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/text"
)

// Result is what an asked path may stand for.
type Result struct {
	Asked string `json:"check_path"`
	// Resolved is the first candidate, if it is clearly the one.
	Resolved   *string     `json:"resolved"`
	Candidates []Candidate `json:"candidates"`
	// Lines is the asked path's line suffix, as "12" or "12-40".
	Lines string `json:"lines,omitempty"`
}

// Candidate is a real path, and how sure it is that it was meant.
type Candidate struct {
	Path       string  `json:"path"`
	Confidence float64 `json:"confidence"`
	// Reason names the mistakes that lead to it.
	Reason   string `json:"reason,omitempty"`
	IsFolder bool   `json:"is_folder,omitempty"`
}

// Exact is the result for a path that exists.
func Exact(asked, path, lines string, isFolder bool) Result {
	candidates := []Candidate{{Path: path, Confidence: 1, IsFolder: isFolder}}
	return Result{Asked: asked, Resolved: &candidates[0].Path, Candidates: candidates, Lines: lines}
}

// longestEcho bounds how much of an asked path a reply repeats.
const longestEcho = 200

// Announce says that a clear match was taken for the asked path.
func (r Result) Announce() string {
	announcement := fmt.Sprintf("resolved %s to %s", text.Shorten(r.Asked, longestEcho), r.Candidates[0].shown())
	if reason := r.Candidates[0].Reason; reason != "" {
		announcement += " (" + reason + ")"
	}
	return announcement
}

func (c Candidate) shown() string {
	if c.IsFolder {
		return c.Path + "/"
	}
	return c.Path
}

func (c Candidate) describe(lines string) string {
	if lines != "" && !c.IsFolder {
		c.Path += ":" + lines
	}
	return strings.TrimSuffix(fmt.Sprintf("%s (confidence %.2f; %s", c.shown(), c.Confidence, c.Reason), "; ") + ")"
}

// Nearest names the candidates, for the end of an error. Without any it is empty.
func (r Result) Nearest() string {
	var paths []string
	for _, candidate := range r.Candidates {
		paths = append(paths, candidate.shown())
	}
	if len(paths) == 0 {
		return ""
	}
	return "; nearest: " + strings.Join(paths, ", ")
}

// Render prints the clear match, or the short list.
func (r Result) Render(page *budget.Page) {
	switch asked := text.Shorten(r.Asked, longestEcho); {
	case r.Resolved != nil:
		page.Must(r.Candidates[0].describe(r.Lines))
	case len(r.Candidates) == 0:
		page.Must("no match for " + asked)
	default:
		page.Must("no clear match for " + asked + "; candidates:")
		page.List(len(r.Candidates), func(i int) string { return r.Candidates[i].describe(r.Lines) }, budget.More(len(r.Candidates), "raise max_tokens"))
	}
}

// Counts is the size of an index.
type Counts struct {
	Roots   int `json:"roots"`
	Files   int `json:"files"`
	Folders int `json:"folders"`
}

// Render prints one line.
func (c Counts) Render(page *budget.Page) {
	page.Must(fmt.Sprintf("indexed %s and %s in %s", text.Plural(c.Files, "file"), text.Plural(c.Folders, "folder"), text.Plural(c.Roots, "root")))
}
