package tool

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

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
func (c *Call) Locate(ctx context.Context, asked string, kind pathmatch.Kind) (Location, error) {
	location, missing := c.Exactly(asked)
	if !errors.Is(missing, fs.ErrNotExist) {
		return location, missing
	}
	// A guess would take the last of a list, and drop the others.
	if first, _, isList := strings.Cut(asked, ","); isList && first != "" {
		if _, err := c.Exactly(first); err == nil {
			return Location{}, fmt.Errorf("%w; %s takes one path here, so call it for each", missing, c.Tool.Name)
		}
	}
	paths, err := c.Paths(ctx)
	if err != nil {
		return Location{}, err
	}
	match := paths.Resolve(asked, kind)
	if match.Resolved == nil || c.Effect.Has(Writes) {
		return Location{}, fmt.Errorf("%w%s", missing, match.Nearest())
	}
	best := match.Candidates[0]
	if filepath.IsAbs(best.Path) {
		return Location{}, &inOtherRoot{best.Path}
	}
	c.Notice(match.Announce())
	return Location{best.Path, match.Lines, best.IsFolder}, nil
}

// Exactly is Locate without guessing. It needs no index.
func (c *Call) Exactly(asked string) (Location, error) {
	location, err := c.stat(asked)
	if bare, lines := pathmatch.SplitLines(asked); errors.Is(err, fs.ErrNotExist) && lines != "" {
		location, err = c.stat(bare)
		location.Lines = lines
	}
	return location, err
}

// Unsplit mends a list that is one existing path with commas in its name.
func (c *Call) Unsplit(paths []string) []string {
	if whole := strings.Join(paths, ","); len(paths) > 1 {
		if _, err := c.stat(whole); err == nil {
			return []string{whole}
		}
	}
	return paths
}

func (c *Call) stat(asked string) (Location, error) {
	files := c.Project.Workspace
	path, err := files.Rel(asked)
	if errors.Is(err, workspace.ErrOutside) {
		// What really lies outside was meant as asked. Otherwise it may be this
		// project's path on another machine.
		if !filepath.IsAbs(asked) {
			asked = filepath.Join(files.Dir(), asked)
		}
		if _, absent := os.Lstat(asked); absent != nil {
			return Location{}, missingPath{err}
		}
	}
	if err != nil {
		return Location{}, err
	}
	info, err := files.Stat(path)
	if workspace.IsMissing(err) {
		return Location{}, missingPath{errors.New("no such file or folder: " + text.Shorten(asked, 4*longestEcho))}
	}
	if err != nil {
		return Location{}, err
	}
	return Location{Path: path, IsFolder: info.IsDir()}, nil
}

type missingPath struct{ error }

func (e missingPath) Unwrap() []error { return []error{e.error, fs.ErrNotExist} }

// inOtherRoot ends a call whose path was found in another of the caller's
// roots, so that it can be made again there.
type inOtherRoot struct{ path string }

func (e *inOtherRoot) Error() string { return "the nearest path is in another root: " + e.path }

// retryElsewhere makes a call again in the root that holds path.
func (c *Call) retryElsewhere(ctx context.Context, path string) (Result, error) {
	for _, root := range c.otherRoots() {
		if _, inside := workspace.Within(root, path); inside {
			c.Notice("in the root " + root)
			return c.Forward(ctx, Request{Tool: c.request.Tool, Args: c.request.Args, Root: root})
		}
	}
	return nil, &inOtherRoot{path}
}

// PathParam is the name of the argument that takes a tool's path, or "".
func (t *Tool) PathParam() string {
	for _, name := range pathParams {
		if slices.ContainsFunc(t.Params(), func(param Param) bool { return param.Name == name }) {
			return name
		}
	}
	return ""
}
