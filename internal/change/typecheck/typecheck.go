// Package typecheck runs a project's own type checkers on a change and on the
// code that depends on it. It never reports a file as checked that the checker
// did not read, and never runs the project's code unless the project is trusted.
//
// The changed files and their dependents are grouped into jobs, one for each
// language and manifest, such as a go.mod or a tsconfig.json (languages.go). A
// job picks its program, runs it, and reads its errors.
//
// An error on a changed line belongs to the change. Any other may be older, so
// the checker runs once more on the base commit, and the errors that it finds
// there too are counted apart (older.go). Where a second run would mean a second
// build, as with cargo or Maven, the caller's Blame decides.
package typecheck

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"pith/internal/base/parallel"
	"pith/internal/base/syntax"
	"pith/internal/base/text"
)

// Request is a change to check. Paths are slash-separated, from the root.
type Request struct {
	Root, CacheDir string
	Env            []string
	Timeout        time.Duration // of each program
	// Forbidden says why no program may start, and Untrusted why none may that
	// runs the project's code.
	Forbidden, Untrusted error
	Offline              bool
	// Changed has deleted files too.
	Changed []string
	// Dependents gives the files that import any of these, directly or not.
	Dependents func(files []string) ([]string, error)
	Blame      func(Error) Blame
	// Base is nil if there is no earlier state to compare with.
	Base *Base
}

// Blame is what the text of a change says of an error.
type Blame int

// The kinds of blame.
const (
	Unsure Blame = iota
	Touched
	Untouched
)

// Error is one error of a checker.
type Error struct {
	Path string `json:"path"`
	syntax.Error
}

// Run is what one checker said of the files under one manifest.
type Run struct {
	Checker string `json:"checker"`
	// Command is for a shell in the root.
	Command string `json:"command,omitempty"`
	// Files is the changed files that the run is for.
	Files []string `json:"files,omitempty"`
	// Ran is false if the checker did not start, or gave no verdict.
	Ran    bool    `json:"ran"`
	Errors []Error `json:"errors,omitempty"`
	// Older is the errors that the change did not cause.
	Older []Error `json:"older,omitempty"`
	// Gap says why the answer is not full, and Unread is the files that it leaves out.
	Gap    string   `json:"gap,omitempty"`
	Unread []string `json:"unread,omitempty"`
	Note   string   `json:"note,omitempty"`
	// DurationMS is the time spent in the checker's own processes.
	DurationMS int64 `json:"duration_ms"`
}

// job is one Run in the making.
type job struct {
	*Request
	Run
	language *language
	folder   string
	// files is the changed files that exist, and their dependents.
	files []string
	// whole asks for all under the manifest, since files may not be all that is affected.
	whole bool
	// program is what starts the checker.
	program string
	check   func(context.Context, tree) (findings, error)
}

// findings is what one pass of a checker found.
type findings struct {
	errors []Error
	unread []string
	// whyUnread completes "it did not check FILES: ".
	whyUnread string
	// stopped says that the errors may hide others.
	stopped bool
	// read is the real paths of all that the checker read, if it tells.
	read map[string]bool
}

// Check gives a run for each checker that the change concerns, in a fixed order.
func Check(ctx context.Context, request Request) ([]Run, error) {
	var jobs []*job
	for _, language := range languages {
		planned, err := request.plan(language)
		if err != nil {
			return nil, err
		}
		jobs = append(jobs, planned...)
	}
	runs := make([]Run, len(jobs))
	err := parallel.Each(ctx, len(jobs), func(i int) error {
		jobs[i].run(ctx)
		runs[i] = jobs[i].Run
		return ctx.Err()
	})
	return runs, err
}

func (r *Request) plan(language *language) ([]*job, error) {
	byFolder := map[string]*job{}
	jobFor := func(file string) *job {
		folder := language.folderOf(r, file)
		if byFolder[folder] == nil {
			byFolder[folder] = &job{Request: r, language: language, folder: folder}
		}
		return byFolder[folder]
	}
	var sources []string
	for _, file := range r.Changed {
		switch isSource := language.checks(r, file); {
		case isSource && r.exists(file):
			j := jobFor(file)
			j.Files, j.files, sources = append(j.Files, file), append(j.files, file), append(sources, file)
		case isSource, language.isSetting(file) && r.hasAny(language.folderOf(r, file), language.proof) != "":
			jobFor(file).whole = true
		case language.mayImport(file):
			sources = append(sources, file)
		}
	}
	if len(sources) > 0 && language.byImports {
		dependents, err := r.Dependents(sources)
		if err != nil {
			return nil, err
		}
		for _, file := range dependents {
			if language.checks(r, file) && !slices.Contains(sources, file) {
				j := jobFor(file)
				j.files = append(j.files, file)
			}
		}
	}
	var jobs []*job
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		jobs = append(jobs, byFolder[folder])
	}
	return jobs, nil
}

func (j *job) run(ctx context.Context) {
	err := j.language.prepare(j)
	if err = cmp.Or(j.Forbidden, err); err != nil {
		j.Gap = err.Error()
		return
	}
	found, err := j.check(ctx, tree{root: j.Root})
	if err != nil {
		j.Gap = j.Checker + " " + err.Error()
		return
	}
	j.Ran, j.Unread = true, found.unread
	slices.SortFunc(found.errors, func(a, b Error) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line, a.Column-b.Column, strings.Compare(a.Message, b.Message))
	})
	j.sortOut(ctx, slices.Compact(found.errors))
	switch {
	case len(j.Errors) > 0 && found.stopped:
	case found.stopped && len(j.Older) > 0:
		j.Gap = "older errors stop " + j.Checker + ", and may hide new ones"
	case len(found.unread) > 0:
		j.Gap = fmt.Sprintf("%s did not check %s: %s", j.Checker, text.SomeOf(found.unread, 3), found.whyUnread)
	}
}

// fromFolder is a file's path as the job's checker takes it, which is never an option.
func (j *job) fromFolder(file string) string {
	return "./" + path.Clean(strings.TrimPrefix(file, j.folder+"/"))
}
