// Package importer reads what lean-ctx and C3 keep in a project, and brings it
// into pith. It never changes their files, and never takes the same item twice.
package importer

import (
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/text"
	"pith/internal/base/workspace"
	"pith/internal/keep/editlog"
	"pith/internal/keep/memory"
	"pith/internal/keep/overlay"
	"pith/internal/keep/session"
)

// Project is where the sources lie, and where their contents go.
type Project struct {
	Workspace *workspace.Workspace
	Overlays  *overlay.Store
	Memory    *memory.Memory
	Codebase  *memory.Codebase
	Sessions  *session.Store
	EditLog   *editlog.Log
}

// Report is what an import did.
type Report struct {
	Imported []Tally `json:"imported"`
	// Skipped says what could not be taken, and why.
	Skipped []string `json:"skipped"`
	// Changed says what was taken in another form.
	Changed []string `json:"changed,omitempty"`
}

// Tally counts one kind of item.
type Tally struct {
	Kind  string `json:"kind"`
	Added int    `json:"added"`
	Known int    `json:"already_here"`
}

// Count records that added of the found items of a kind were new.
func (r *Report) Count(kind string, found, added int) {
	if found > 0 {
		r.Imported = append(r.Imported, Tally{kind, added, found - added})
	}
}

// Skip records something that could not be taken.
func (r *Report) Skip(what string, why error) {
	if wrong, isWrong := errors.AsType[*json.UnmarshalTypeError](why); isWrong {
		why = fmt.Errorf("%s cannot be a JSON %s", cmp.Or(wrong.Field, "it"), wrong.Value)
	}
	r.Skipped = append(r.Skipped, text.Shorten(fmt.Sprintf("%s: %v", what, why), 300))
}

// Render prints the counts, then all that was changed or left behind.
func (r *Report) Render(page *budget.Page) {
	var lines []string
	for _, tally := range r.Imported {
		lines = append(lines, fmt.Sprintf("%s: %d imported, %d already here", tally.Kind, tally.Added, tally.Known))
	}
	lines = append(lines, r.Changed...)
	for _, skipped := range r.Skipped {
		lines = append(lines, "not taken: "+skipped)
	}
	if len(lines) == 0 {
		lines = []string{"nothing to import: found nothing in .lean-ctx/overlays.json or .c3/"}
	}
	page.Lines(lines, "--json lists all")
}

// Run imports all that it finds. A source that cannot be read is reported and
// does not stop the others; the error is for pith's own stores.
func Run(ctx context.Context, p Project) (*Report, error) {
	report := &Report{Imported: []Tally{}, Skipped: []string{}}
	s := sources{p.Workspace, report}
	err := cmp.Or(
		bring(report, "lean-ctx overlays", s.leanOverlays(), func(items []overlay.Overlay) (int, error) { return p.adoptOverlays(ctx, items) }),
		bring(report, "C3 facts", s.facts(), func(items []memory.Fact) (int, error) { return p.Memory.Import(ctx, p.Codebase, items) }),
		bring(report, "C3 sessions", s.sessions(), func(items []session.Imported) (int, error) { return p.Sessions.Adopt(ctx, items) }),
		bring(report, "C3 edits", s.edits(), func(items []editlog.ImportedEntry) (int, error) { return p.EditLog.Import(ctx, items) }),
	)
	if found := present(p.Workspace); err == nil && len(found) > 0 {
		_, _, err = p.Sessions.Tell(ctx, imports, found, len(found))
	}
	return report, err
}

func bring[T any](report *Report, kind string, items []T, store func([]T) (int, error)) error {
	if len(items) == 0 {
		return nil
	}
	added, err := store(items)
	if err != nil {
		return fmt.Errorf("importing %s: %w", kind, err)
	}
	report.Count(kind, len(items), added)
	return nil
}

// sources reads the other products' files, and reports what it cannot.
type sources struct {
	workspace *workspace.Workspace
	report    *Report
}

// read returns a file's text, unzipped if need be, or nil.
func (s sources) read(name string) []byte {
	raw, err := s.workspace.ReadFile(name)
	if err == nil && strings.HasSuffix(name, ".gz") {
		raw, err = unzip(string(raw))
	}
	content, _, isText := text.Decode(raw)
	if err == nil && !isText {
		err = errors.New("not text")
	}
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			s.report.Skip(name, err)
		}
		return nil
	}
	return content
}

func unzip(zipped string) ([]byte, error) {
	reader, err := gzip.NewReader(strings.NewReader(zipped))
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(io.LimitReader(reader, workspace.MaxReadSize+1))
	if len(content) > workspace.MaxReadSize {
		return nil, fmt.Errorf("larger than %d MiB", workspace.MaxReadSize>>20)
	}
	return content, err
}

// glob lists the files that match each pattern in turn.
func (s sources) glob(patterns ...string) (names []string) {
	for _, pattern := range patterns {
		matches, _ := fs.Glob(s.workspace.Root().FS(), pattern) // the patterns are constants
		names = append(names, matches...)
	}
	return names
}
