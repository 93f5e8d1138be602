package reach

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"pith/internal/base/glob"
	"pith/internal/base/source"
	"pith/internal/base/workspace"
	"pith/internal/tool"
	"pith/internal/tool/project"
)

// An excerpt is some files from elsewhere, by path, for a tool to run on as if
// they were a project.
type excerpt map[string]excerptFile

type excerptFile struct {
	content []byte
	mark    source.Mark
}

// run calls a tool on a copy of the files, which is gone when it returns.
func (e excerpt) run(ctx context.Context, call *tool.Call, name string, args map[string]any) (result tool.Result, err error) {
	dir, err := os.MkdirTemp("", "pith-excerpt-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	for path, file := range e {
		if err := writeInside(dir, path, file.content); err != nil {
			call.Notice(fmt.Sprintf("left out %q: %v", path, err))
		}
	}
	// A pool of its own, so that the copy is not watched and displaces no project.
	pool := project.NewPool(false)
	defer pool.Close()
	copied, err := pool.Open(dir)
	if err != nil {
		return nil, err
	}
	// The files were chosen already: no ignore rule among them is to apply.
	everything, err := glob.Compile("**")
	if err != nil {
		return nil, err
	}
	lens := source.Overlays{Forced: []glob.Pattern{everything}, Mark: func(path string) source.Mark { return e[path].mark }}
	return call.In(copied, lens).Invoke(ctx, name, args)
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
