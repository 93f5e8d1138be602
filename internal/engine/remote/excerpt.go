package remote

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"pith/internal/base/glob"
	"pith/internal/base/next"
	"pith/internal/base/source"
	"pith/internal/base/workspace"
	"pith/internal/engine"
	"pith/internal/engine/root"
)

// An excerpt is some files from elsewhere, by path, for an operation to run on as if
// they were a project.
type excerpt map[string]excerptFile

type excerptFile struct {
	content []byte
	mark    source.Mark
}

// runOn runs an operation on a copy of some files, which is gone when it returns.
func runOn[Q, R any](ctx context.Context, p *engine.Project, e excerpt, op next.Op, method func(*engine.Project, context.Context, Q) (R, error), request Q) (none R, err error) {
	dir, err := os.MkdirTemp("", "pith-excerpt-")
	if err != nil {
		return none, err
	}
	defer os.RemoveAll(dir)
	for path, file := range e {
		if err := writeInside(dir, path, file.content); err != nil {
			p.Notice(fmt.Sprintf("left out %q: %v", path, err))
		}
	}
	// A pool of its own, so that the copy is not watched and displaces no project.
	pool := root.NewPool(false)
	defer pool.Close()
	copied, err := pool.Open(dir)
	if err != nil {
		return none, err
	}
	// The files were chosen already: no ignore rule among them is to apply.
	everything, err := glob.Compile("**")
	if err != nil {
		return none, err
	}
	there := p.In(copied)
	there.Overlays = source.Overlays{Forced: []glob.Pattern{everything}, Mark: func(path string) source.Mark { return e[path].mark }}
	return engine.Step(ctx, there, op, method, request)
}

// writeInside takes a path that a server chose.
func writeInside(dir, path string, content []byte) error {
	if !filepath.IsLocal(path) || workspace.IsPrivate(path) {
		return errors.New("it is not a plain path")
	}
	target := filepath.Join(dir, path)
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return err
	}
	return os.WriteFile(target, content, 0o600)
}
