package engine

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pith/internal/base/git"
	"pith/internal/base/next"
	"pith/internal/base/notebook"
	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/text"
	"pith/internal/find/outline"
	"pith/internal/find/pathmatch"
	"pith/internal/find/symbol"
)

// ReadRequest asks for symbols or lines of a file, or with neither for all of it.
type ReadRequest struct {
	Path    string // may end in :10-42
	Symbols []string
	Lines   outline.Ranges
	Since   string // the tag of an earlier read
	Rev     string // a git revision
	Column  int    // the byte at which to start in the first line
	Raw     bool   // a notebook as its JSON
	// Targets are places in any files: path:line, path:A-B, path:Symbol, a path or a symbol.
	Targets  []string
	Numbered bool
	Package  string // a dependency to read in

	isTarget bool
}

// Read gives a file's text, or its map where an overlay or the budget calls for that.
func (p *Project) Read(ctx context.Context, r ReadRequest) (Result, error) {
	result, err := p.readAny(ctx, r)
	if err == nil && !p.Client.Passive && !p.isStep {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		p.endOutdated(ctx, ShownBy(result))
		p.tellOfFacts(ctx, ShownBy(result))
	}
	return result, err
}

func (p *Project) readAny(ctx context.Context, r ReadRequest) (Result, error) {
	switch {
	case r.Path == "" && len(r.Targets)+len(r.Symbols) == 0:
		return nil, Usagef("%s needs file_path, or targets such as tree.go:869 and Context.Next", p.Name)
	case r.Path == "":
		r.Targets = append(r.Targets, r.Symbols...)
		return p.readTargets(ctx, r)
	case len(r.Targets) > 0:
		return nil, Usagef("%s takes file_path or targets, and not both; write a place as path:line, path:A-B or path:Symbol", p.Name)
	}
	// Cart.total is a member, though it is also one typo from Cart.java.
	if targets := p.asTargets(r); len(targets) == 1 && strings.Contains(r.Path, ".") && r.Rev == "" && r.Since == "" {
		if found, err := p.FindSymbol(ctx, FindRequest{Query: symbol.Query{NamePath: r.Path}, Package: r.Package}); err == nil && len(found.Results) > 0 {
			r.Targets = targets
			return p.readTargets(ctx, r)
		}
	}
	result, err := p.read(ctx, r)
	read, isText := result.(readResult)
	if r.Targets = p.asTargets(r); r.Targets != nil && (err != nil || isText && len(read.Notes) > 0) {
		if all, missed := p.readTargets(ctx, r); missed == nil {
			return all, nil
		}
	}
	return result, err
}

func (p *Project) read(ctx context.Context, r ReadRequest) (Result, error) {
	p, err := p.InPackage(ctx, r.Package, r.Path)
	if err != nil {
		return nil, err
	} else if p.library != nil && r.Rev != "" {
		return nil, Usagef("%s is a dependency, which has no revisions here; leave rev out", p.library)
	}
	location, err := p.locateForRead(ctx, r)
	if err != nil {
		return nil, err
	}
	if location.IsFolder {
		return p.maps(ctx, OutlineRequest{Paths: []string{location.Path}, Mode: outline.Smart})
	}
	document, err := p.loadAt(ctx, location.Path, r.Rev, r.Raw)
	if err != nil {
		return nil, err
	}
	selection := outline.Selection{Symbols: r.Symbols, Lines: r.Lines, Column: r.Column, Around: r.isTarget && !strings.Contains(location.Lines, "-")}
	isPlain := len(r.Symbols) == 0 && len(r.Lines) == 0 && location.Lines == ""
	view := ""
	if isPlain {
		view = p.Overlays.Of(location.Path).View
	}
	if view != "" && view != "full" {
		p.Notice("an overlay sets this file's view to " + view + "; symbols= or lines= reads any part")
	}
	if view == outline.Names || view == outline.Signatures {
		return mapsResult{&outline.Maps{Files: []*outline.Map{p.mapOf(document, view, r.Rev)}}}, nil
	}
	if lines, isRange := strings.CutPrefix(view, "lines:"); isRange || len(r.Lines) == 0 {
		if selection.Lines, err = outline.ParseRanges(location.Lines + strings.TrimPrefix(lines, "full")); err != nil {
			return nil, fmt.Errorf("lines %w", err)
		}
	}
	reading, err := outline.Read(document, p.Overlays, selection)
	if err != nil {
		return nil, err
	}
	if reading.Revision, reading.Raw, reading.Numbered = r.Rev, r.Raw, r.Numbered; !r.isTarget {
		outline.Tags(filepath.Join(p.CacheDir, "reads")).Apply(reading, r.Since, p.MaxTokens)
	}
	if line, err := strconv.Atoi(location.Lines); err == nil && !r.isTarget && len(r.Symbols) == 0 && slices.ContainsFunc(document.Outline.Symbols, func(s syntax.Symbol) bool {
		return decl.IsCallable(s.Kind) && s.Start <= line && line <= s.End && s.Start < s.End
	}) {
		reading.Offer = "the function around it: " + next.Read.With("targets", location.Path+":"+location.Lines).String()
	}
	if isPlain && view == "" && len(document.Outline.Symbols) > 1 && !reading.Fits(p.MaxTokens) {
		reading.Tag, reading.Excerpts, reading.Map = "", []outline.Excerpt{}, p.mapOf(document, outline.Names, r.Rev)
	}
	return readResult{reading}, nil
}

func (p *Project) mapOf(document *source.Document, mode, revision string) *outline.Map {
	made := outline.NewMap(document, p.Overlays, mode, nil)
	made.Revision = revision
	return made
}

// locateForRead takes a path as written for a revision, where a file that is
// gone now may still exist.
func (p *Project) locateForRead(ctx context.Context, r ReadRequest) (Location, error) {
	if r.Rev == "" {
		return p.Locate(ctx, r.Path, pathmatch.File)
	}
	bare, lines := pathmatch.SplitLines(r.Path)
	path, err := p.Workspace.Rel(bare)
	return Location{Path: path, Lines: lines}, err
}

// loadAt outlines a file that the agent may see, as it is now or at a revision.
func (p *Project) loadAt(ctx context.Context, path, revision string, raw bool) (*source.Document, error) {
	if revision == "" && !raw {
		return p.Files().Load(ctx, path)
	}
	data, err := p.bytesAt(ctx, path, revision)
	if err != nil {
		return nil, err
	}
	content, _, isText := text.Decode(data)
	if !isText {
		return nil, fmt.Errorf("%s is a binary file at %s", path, cmp.Or(revision, "present"))
	}
	if !raw {
		content = notebook.Show(path, content)
	}
	return p.Files().Parse(ctx, path, content)
}

func (p *Project) bytesAt(ctx context.Context, path, revision string) ([]byte, error) {
	if revision == "" {
		return p.Files().Bytes(path)
	}
	if err := p.Files().Readable(path); err != nil {
		return nil, err
	}
	repo, err := git.Open(p.Root)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s at %s: %w", path, revision, err)
	}
	raw, err := repo.Show(ctx, revision, path)
	if err == nil {
		err = p.Files().CheckContent(path, raw)
	}
	return raw, err
}

type readResult struct{ *outline.Reading }

func (r readResult) Shown() []Shown {
	if r.Map != nil || r.Revision != "" || r.Raw {
		return []Shown{{Path: r.Path}}
	}
	shown := make([]Shown, len(r.Excerpts))
	for i, excerpt := range r.Excerpts {
		shown[i] = Shown{Path: r.Path, Symbol: excerpt.Symbol, Start: excerpt.Start, End: excerpt.End}
	}
	return shown
}
