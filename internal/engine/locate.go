package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pith/internal/base/glob"
	"pith/internal/base/text"
	"pith/internal/base/workspace"
	"pith/internal/find/pathmatch"
)

// Location is an existing file or folder of the call's project.
type Location struct {
	// Path is slash-separated and relative to the root, which itself is ".".
	Path string
	// Lines is "12" or "12-40", if the asked path ended in that.
	Lines    string
	IsFolder bool
}

// Locate finds the path that a caller named. For one that does not exist it
// takes a clear match of that kind, and says so in the reply, unless the call
// writes. An error for a missing path matches fs.ErrNotExist.
func (p *Project) Locate(ctx context.Context, asked string, kind pathmatch.Kind) (Location, error) {
	location, missing := p.LocateExact(asked)
	if !errors.Is(missing, fs.ErrNotExist) {
		return location, missing
	}
	// A guess would take the last of a list, and drop the others.
	if first, _, isList := strings.Cut(asked, ","); isList && first != "" {
		if _, err := p.LocateExact(first); err == nil {
			return Location{}, fmt.Errorf("%w; %s takes one path here, so call it for each", missing, p.Name)
		}
	}
	paths, err := p.PathIndex(ctx)
	if err != nil {
		return Location{}, err
	}
	match := paths.Resolve(asked, kind)
	if match.Resolved == nil || p.Effect.Has(Writes) {
		return Location{}, fmt.Errorf("%w%s", missing, match.Nearest())
	}
	best := match.Candidates[0]
	for _, other := range p.otherRoots() {
		if _, inside := workspace.Within(other, best.Path); inside && filepath.IsAbs(best.Path) {
			return Location{}, &RerouteError{other, "in the root " + other}
		}
	}
	p.Notice(match.Announce())
	return Location{best.Path, match.Lines, best.IsFolder}, nil
}

// LocateExact is Locate without guessing. It needs no index.
func (p *Project) LocateExact(asked string) (Location, error) {
	location, err := p.stat(asked)
	if bare, lines := pathmatch.SplitLines(asked); errors.Is(err, fs.ErrNotExist) && lines != "" {
		location, err = p.stat(bare)
		location.Lines = lines
	}
	return location, err
}

// joinIfOnePath mends a list that is one existing path with commas in its name.
func (p *Project) joinIfOnePath(paths []string) []string {
	if whole := strings.Join(paths, ","); len(paths) > 1 {
		if _, err := p.stat(whole); err == nil {
			return []string{whole}
		}
	}
	return paths
}

func (p *Project) stat(asked string) (Location, error) {
	const longestEcho = 320
	path, err := p.Workspace.Rel(asked)
	if errors.Is(err, workspace.ErrOutside) {
		// What really lies outside was meant as asked. Otherwise it may be this
		// project's path on another machine.
		if !filepath.IsAbs(asked) {
			asked = filepath.Join(p.Root, asked)
		}
		if _, absent := os.Lstat(asked); absent != nil {
			return Location{}, missingPath{err}
		}
	}
	if err != nil {
		return Location{}, err
	}
	info, err := p.Workspace.Stat(path)
	if workspace.IsMissing(err) {
		return Location{}, missingPath{errors.New("no such file or folder: " + text.Shorten(asked, longestEcho))}
	}
	if err != nil {
		return Location{}, err
	}
	return Location{Path: path, IsFolder: info.IsDir()}, nil
}

type missingPath struct{ error }

func (e missingPath) Unwrap() []error { return []error{e.error, fs.ErrNotExist} }

// within reads a folder, file or glob that narrows a search. A path that does
// not exist is resolved, so that a typo does not pass for an empty answer.
func (p *Project) within(ctx context.Context, asked string) (pattern glob.Pattern, err error) {
	if strings.TrimSpace(asked) == "" {
		return pattern, nil
	}
	var ifEmpty string
	if _, missing := p.LocateExact(asked); errors.Is(missing, fs.ErrNotExist) && glob.IsWild(asked) {
		if rel, err := p.Workspace.Rel(asked); err != nil {
			return pattern, err
		} else if filepath.IsAbs(asked) || p.library != nil && strings.Contains(asked, "/") {
			asked = "/" + rel
		}
		if pattern, err = glob.Compile(filepath.ToSlash(asked)); err != nil {
			return pattern, err
		}
		ifEmpty = "no file matches " + filepath.ToSlash(asked) + "; a glob with a slash starts at the root, and {a,b} is either"
	} else {
		location, err := p.Locate(ctx, asked, pathmatch.FileOrFolder)
		if err == nil {
			location.Path, err = p.Workspace.Real(location.Path)
		}
		if err != nil {
			return pattern, err
		}
		pattern = glob.Exactly(location.Path)
		ifEmpty = fmt.Sprintf("nothing in %s is searched: it is empty, another worktree, or holds no text", text.Word(location.Path))
	}
	view, err := p.View(ctx)
	if err == nil && !slices.ContainsFunc(view.Index.Paths(), pattern.Match) {
		p.Notice(ifEmpty)
	}
	return pattern, err
}

// narrowed is within for a path together with globs and a kind of file.
func (p *Project) narrowed(ctx context.Context, asked string, globs []string, fileType string) (glob.Pattern, error) {
	pattern, err := p.within(ctx, asked)
	if err != nil || len(globs) == 0 && fileType == "" {
		return pattern, err
	}
	if pattern, err = pattern.Narrowed(globs...); err == nil && fileType != "" {
		pattern, err = pattern.Narrowed(glob.OfType(fileType))
	}
	if err != nil {
		return pattern, err
	}
	view, err := p.View(ctx)
	if err == nil && !slices.ContainsFunc(view.Index.Paths(), pattern.Match) {
		p.Notice("no file matches " + pattern.String() + "; a glob with a slash starts at the root, and {a,b} is either")
	}
	return pattern, err
}

// noteOtherRoots tells a search that found nothing which roots it left out.
func (p *Project) noteOtherRoots(pathArgument string) {
	if others := p.otherRoots(); len(others) > 0 {
		p.Notice("only the first root was searched; for another, give " + pathArgument + "=" + strings.Join(others, " or "))
	}
}

// locateReadable is Locate that refuses a file which the agent may not see.
func (p *Project) locateReadable(ctx context.Context, asked string, kind pathmatch.Kind) (Location, error) {
	location, err := p.Locate(ctx, asked, kind)
	if err == nil && !location.IsFolder {
		err = p.Files().Readable(location.Path)
	}
	return location, err
}
