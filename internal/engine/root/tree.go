package root

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"pith/internal/base/config"
	"pith/internal/base/safefile"
	"pith/internal/base/text"
	"pith/internal/find/baseline"
	"pith/internal/find/overview"
)

// TreeOptions lets another product's settings and history stand in for a root's own.
type TreeOptions struct {
	// Layers gives the settings that lie under a call's, the strongest first.
	Layers func(s *State, own config.TreeSettings) ([]config.TreeSettings, error)
	Folder string // where revisions are kept, if not in the state folder
	File   string // the settings file to start, in that product's form
}

// Tree is a root's overview and recorded revisions.
type Tree struct {
	Builder   *overview.Builder
	Baselines *baseline.Store

	state   *State
	options TreeOptions
}

// Tree gives the overview and revisions. A process has one set of options.
func (s *State) Tree(options TreeOptions) Tree {
	s.treeOnce.Do(func() {
		folder := filepath.Join(s.StateDir, "tree")
		if options.Folder != "" {
			folder = s.Workspace.Abs(options.Folder)
		}
		s.tree = Tree{overview.NewBuilder(s.Imports()), baseline.NewStore(s.Root, folder), s, options}
	})
	return s.tree
}

// Coverage fills in what was asked from the settings.
func (t Tree) Coverage(asked config.TreeSettings) (overview.Coverage, error) {
	settings, err := t.state.Config.Load()
	if err != nil {
		return overview.Coverage{}, err
	}
	layers, err := t.options.Layers(t.state, settings.Tree)
	if err != nil {
		return overview.Coverage{}, err
	}
	return overview.NewCoverage(append([]config.TreeSettings{asked}, layers...)...)
}

// WriteStarter adds a coverage to the settings file, which must have none yet, and
// returns the file's name. All else in the file stays as it is.
func (t Tree) WriteStarter(coverage overview.Coverage) (string, error) {
	name, shape := config.ProjectFileName, any(new(config.Project))
	if t.options.File != "" {
		name, shape = t.options.File, new(config.ChosenCtree)
	}
	path, mode := name, fs.FileMode(0o644)
	if !filepath.IsAbs(path) {
		path = t.state.Workspace.Abs(name)
	}
	if info, err := os.Lstat(path); err == nil {
		if mode = info.Mode(); !mode.IsRegular() {
			return "", fmt.Errorf("%s is not a regular file; nothing was written", name)
		}
	}
	raw, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	content, encoding, _ := text.Decode(raw)
	if raw, err = encoding.Encode(coverage.AppendStarter(content, t.options.File != "")); err != nil {
		return "", err
	}
	// The file was sound before, so it fails now only for having the table twice.
	if config.Decode(name, raw, shape) != nil {
		return "", fmt.Errorf("%s has these settings already; nothing was written", name)
	}
	return name, safefile.Write(path, raw, mode)
}
