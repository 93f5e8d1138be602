// Package verify says whether a change broke anything: its syntax, the types of
// it and of what depends on it, and the tests that reach it. Its verdict never
// claims more than what ran.
package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"pith/internal/base/git"
	"pith/internal/base/next"
	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/change/filter"
	"pith/internal/change/typecheck"
	"pith/internal/change/validate"
	"pith/internal/find/callgraph"
	"pith/internal/find/changes"
	"pith/internal/find/imports"
)

// DefaultTimeout is the time that each checker, and the tests together, may take.
const DefaultTimeout = 2 * time.Minute

// Request says what to check.
type Request struct {
	// Paths are files to check whole. Without any, the changes are checked.
	Paths []string
	// Base, such as "main", compares with the merge base in place of HEAD.
	Base         string
	Types, Tests bool
	// Advisory makes type errors advice, and leaves the tests out.
	Advisory bool
	Timeout  time.Duration
}

// Verifier works on one project, for one call.
type Verifier struct {
	Files   *source.Files
	View    func(context.Context) (*source.View, error)
	Graph   func(context.Context) (*callgraph.Graph, error)
	Imports *imports.Cache
	Locate  validate.Locate
	// Programs says where and whether checkers and tests may run.
	Programs typecheck.Request
	// Archive keeps test output that a reply leaves out.
	Archive filter.Archive
}

// check is one request under way.
type check struct {
	Verifier
	Request
	*Result
	// all is everything that differs from the base, and changed the part of it to check.
	all, changed []changes.File
	withheld     int
}

// Verify checks a change. A failure of the code is an answer, and no error.
func (v Verifier) Verify(ctx context.Context, request Request) (*Result, error) {
	if request.Timeout <= 0 {
		request.Timeout = DefaultTimeout
	}
	c := &check{Verifier: v, Request: request, Result: &Result{named: len(request.Paths) > 0, advisory: request.Advisory}}
	start := c.checkChanged
	if c.named {
		start = c.checkNamed
	}
	if err := start(ctx); err != nil {
		return nil, err
	}
	if request.Types {
		if err := c.checkTypes(ctx); err != nil {
			return nil, err
		}
	}
	if !request.Advisory || request.Tests {
		if err := c.checkTests(ctx); err != nil {
			return nil, err
		}
	}
	c.conclude()
	return c.Result, ctx.Err()
}

func (c *check) compare(ctx context.Context) error {
	found, err := changes.Compare(ctx, c.Verifier.Files, changes.Query{Base: c.Base})
	if err == nil {
		c.all, c.withheld, c.Against = found.Files, found.Withheld, found.Against
	}
	return err
}

func (c *check) checkChanged(ctx context.Context) (err error) {
	if err := c.compare(ctx); git.Unavailable(err) {
		return fmt.Errorf("%w; name the files: %s", err, next.Validate.With("file_path", next.Verbatim("FILE")))
	} else if err != nil {
		return err
	}
	var paths []string
	for _, file := range c.all {
		if info, err := c.Verifier.Files.Workspace.Root().Lstat(file.Path); err == nil && info.Mode().IsRegular() {
			paths = append(paths, file.Path)
		}
	}
	c.changed, c.Changed, c.Withheld = c.all, len(c.all), c.withheld
	c.Unchecked = max(len(paths)-validate.MaxFiles, 0)
	c.Result.Files, err = validate.Files(ctx, c.Verifier.Files, paths[:len(paths)-c.Unchecked], c.Locate)
	return err
}

func (c *check) checkNamed(ctx context.Context) (err error) {
	if c.Result.Files, err = validate.Files(ctx, c.Verifier.Files, c.Paths, c.Locate); err != nil {
		return err
	}
	var unread []error
	isCode := false
	for _, verdict := range c.Result.Files {
		unread, isCode = append(unread, verdict.Unread), isCode || c.isProgram(verdict.Path)
	}
	if !slices.Contains(unread, nil) {
		return errors.Join(unread...)
	}
	// Named files need no history, but with one, less is put down to them.
	if isCode && (c.Types || !c.Advisory) || c.Request.Tests || c.Base != "" {
		if err := c.compare(ctx); err != nil && c.Base != "" {
			return err
		}
	}
	for _, verdict := range c.Result.Files {
		if at := slices.IndexFunc(c.all, func(file changes.File) bool { return file.Path == verdict.Path }); at >= 0 {
			c.changed = append(c.changed, c.all[at])
		} else if verdict.Unread == nil {
			c.changed = append(c.changed, changes.File{Path: verdict.Path})
		}
	}
	return nil
}

func (c *check) isProgram(path string) bool { return syntax.IsProgram(c.Verifier.Files.Language(path)) }
