package workflow

import (
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/glob"
	"pith/internal/base/next"
	"pith/internal/base/syntax"
	"pith/internal/engine"
	"pith/internal/find/pathmatch"
	"pith/internal/find/search"
	"pith/internal/keep/overlay"
)

// readScope tells paths from words. A part that can only be a path must exist,
// so that a typo does not pass for a topic.
func (r *run) readScope() error {
	var words []string
	for part := range strings.SplitSeq(r.Scope, ",") {
		if part = strings.TrimSpace(part); part == "" {
			continue
		}
		location, err := r.p.LocateExact(part)
		isOneWord := !strings.ContainsAny(part, " \t\n")
		switch {
		case err == nil:
		case isOneWord && strings.Contains(part, "*"):
			if _, err := glob.Compile(part); err != nil {
				return err
			}
			location.Path, location.IsFolder = part, true
		case isOneWord && (strings.ContainsAny(part, `/\`) || syntax.Detect(part, nil) != ""):
			if location, err = r.p.Locate(r.ctx, part, pathmatch.FileOrFolder); err != nil {
				return fmt.Errorf("scope: %w", err)
			}
		default:
			words = append(words, part)
			continue
		}
		if !slices.Contains(r.paths, location.Path) {
			r.paths = append(r.paths, location.Path)
		}
	}
	r.topic = strings.TrimSpace(strings.Join(words, ", ") + " " + r.Context)
	return nil
}

// inScope reports whether a file is among the scope's paths, if it has any.
func (r *run) inScope(file string) bool {
	return len(r.paths) == 0 || slices.ContainsFunc(r.paths, func(path string) bool { return len(overlay.Matching([]string{file}, path)) > 0 })
}

// files is the visible text files that the scope's paths name.
func (r *run) files() (files []string, err error) {
	view, err := r.p.View(r.ctx)
	if err != nil {
		return nil, err
	}
	for _, path := range r.paths {
		matching := overlay.Matching(view.Paths(), path)
		if len(matching) == 0 {
			if err := view.Readable(path); err != nil {
				r.p.Notice(err.Error())
			} else {
				r.p.Notice(path + " holds no text file that is searched")
			}
		}
		files = append(files, matching...)
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

// first keeps the first most of some items, and says what was left out.
func first[T any](r *run, items []T, most int, what string) []T {
	if len(items) > most {
		r.p.Notice(fmt.Sprintf("only the first %d of %d %s; narrow the scope for the rest", most, len(items), what))
	}
	return items[:min(most, len(items))]
}

// search looks for the topic in each of the scope's paths, or everywhere.
func (r *run) search(count int) (results []engine.Result, hits []search.Hit) {
	const mostPaths = 5
	paths := first(r, r.paths, mostPaths, "paths were searched")
	if len(paths) == 0 {
		paths = []string{""}
	}
	for _, path := range paths {
		found, err := engine.Step(r.ctx, r.p, next.Search, (*engine.Project).Search, engine.SearchRequest{Query: r.topic, Path: path, TopK: max(count/len(paths), 1)})
		if results = append(results, orError(found, err)); err == nil {
			hits = append(hits, found.Results...)
		}
	}
	return results, hits
}

func (r *run) needScope() error {
	if r.topic == "" && len(r.paths) == 0 {
		return engine.Usagef("%s needs scope: paths with commas, or a topic in words", r.report.Workflow)
	}
	return nil
}

func filesOf(hits []search.Hit) (files []string) {
	for _, hit := range hits {
		if !slices.Contains(files, hit.Path) {
			files = append(files, hit.Path)
		}
	}
	return files
}
