package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/source"
	"pith/internal/find/architecture"
	"pith/internal/find/bugscan"
	"pith/internal/find/changes"
	"pith/internal/find/outline"
	"pith/internal/find/pathmatch"
)

// OutlineRequest asks for a short form of some files and folders.
type OutlineRequest struct {
	Paths []string
	Mode  string // one of outline's, or diff, bug_scan or ast
	Base  string // for diff, a branch to compare with the merge base of
	Lines outline.Ranges
	// Package is a dependency to outline.
	Package string
}

// Outline gives the maps of files, their changes, their suspicious patterns, or
// a sketch of the whole project.
func (p *Project) Outline(ctx context.Context, r OutlineRequest) (Result, error) {
	const mostPaths = 200
	p, err := p.InPackage(ctx, r.Package, strings.Join(r.Paths[:min(len(r.Paths), 1)], ""))
	if err != nil {
		return nil, err
	}
	switch r.Paths = p.joinIfOnePath(r.Paths); {
	case p.library != nil && r.Mode == "diff":
		return nil, Usagef("%s is a dependency, which has no changes here; use another mode", p.library)
	case r.Mode == "ast" && len(r.Paths) > 1:
		return nil, Usagef("%s mode=ast takes one folder, or none for the whole project", p.Name)
	case len(r.Paths) > mostPaths && r.Mode != "bug_scan":
		return nil, fmt.Errorf("%d paths are more than the %d of one call; name their folder", len(r.Paths), mostPaths)
	case len(r.Paths) > 0:
	case r.Mode == "diff" || r.Mode == "bug_scan" || r.Mode == "ast" || p.library != nil:
		r.Paths = []string{p.top()}
	default:
		return nil, Usagef("%s mode=%s needs file_path: a file or folder, or several with commas", p.Name, r.Mode)
	}
	switch r.Mode {
	case "diff":
		return p.diffs(ctx, r.Paths, r.Base)
	case "bug_scan":
		report := bugscan.NewReport()
		return report, p.visit(ctx, r.Paths, &report.Errors, report.AddFile, func(view *source.View, folder string) error { return report.AddFolder(ctx, view, folder) })
	case "ast":
		return p.architecture(ctx, r.Paths[0])
	}
	return p.maps(ctx, r)
}

func (p *Project) maps(ctx context.Context, r OutlineRequest) (mapsResult, error) {
	maps := &outline.Maps{Files: []*outline.Map{}}
	return mapsResult{maps}, p.visit(ctx, r.Paths, &maps.Errors, func(document *source.Document) {
		maps.Files = append(maps.Files, outline.NewMap(document, p.Overlays, r.Mode, r.Lines))
	}, func(view *source.View, path string) error {
		folder, err := outline.NewFolder(ctx, view, path, p.MaxTokens)
		if err == nil {
			maps.Folders = append(maps.Folders, folder)
		}
		return err
	})
}

// visit calls file or folder for each path. It adds to problems those that
// cannot be read, and fails only if none can.
func (p *Project) visit(ctx context.Context, paths []string, problems *[]string, file func(*source.Document), folder func(*source.View, string) error) error {
	one := func(asked string) error {
		location, err := p.Locate(ctx, asked, pathmatch.FileOrFolder)
		if err != nil {
			return err
		}
		if !location.IsFolder {
			document, err := p.Files().Load(ctx, location.Path)
			if err == nil {
				file(document)
			}
			return err
		}
		view, err := p.View(ctx)
		if err != nil {
			return err
		}
		if location.Path, err = p.Workspace.Real(location.Path); err != nil {
			return err
		}
		return folder(view, location.Path)
	}
	var failures []error
	for _, path := range paths {
		if err := one(path); err != nil {
			failures, *problems = append(failures, err), append(*problems, err.Error())
		}
	}
	if len(failures) == len(paths) {
		return errors.Join(failures...)
	}
	return ctx.Err()
}

type mapsResult struct{ *outline.Maps }

func (r mapsResult) Shown() (shown []Shown) {
	for _, file := range r.Files {
		shown = append(shown, Shown{Path: file.Path})
	}
	return shown
}

// architecture takes a file to stand for the whole project.
func (p *Project) architecture(ctx context.Context, asked string) (*architecture.Result, error) {
	location, err := p.Locate(ctx, asked, pathmatch.FileOrFolder)
	if err != nil {
		return nil, err
	}
	if !location.IsFolder {
		location.Path = "."
	}
	view, err := p.View(ctx)
	if err != nil {
		return nil, err
	}
	return architecture.Of(ctx, view, p.Imports(), location.Path)
}

// Changes compares the project with its git history, symbol by symbol.
func (p *Project) Changes(ctx context.Context, query changes.Query) (*changes.Result, error) {
	return changes.Compare(ctx, p.Files(), query)
}

func (p *Project) diffs(ctx context.Context, paths []string, base string) (Result, error) {
	var all severalDiffs
	for _, asked := range paths {
		path, err := p.changedPath(ctx, asked)
		if err != nil {
			return nil, err
		}
		result, err := p.Changes(ctx, changes.Query{Path: path, Base: base, OrLastCommit: true})
		if err != nil || len(paths) == 1 {
			return result, err
		}
		all.Results = append(all.Results, result)
	}
	return all, nil
}

// changedPath takes the path of a deleted file as it is, and guesses only at others.
func (p *Project) changedPath(ctx context.Context, asked string) (string, error) {
	if _, missing := p.LocateExact(asked); missing != nil {
		if path, err := p.Workspace.Rel(asked); err == nil && changes.WasTracked(ctx, p.Root, path) {
			return path, nil
		}
	}
	location, err := p.locateReadable(ctx, asked, pathmatch.FileOrFolder)
	return location.Path, err
}

type severalDiffs struct {
	Results []*changes.Result `json:"results"`
}

func (s severalDiffs) Render(page *budget.Page) {
	var parts []func(*budget.Page)
	for _, result := range s.Results {
		parts = append(parts, result.Render)
	}
	page.Share(parts...)
}
