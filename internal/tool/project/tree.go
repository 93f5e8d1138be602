package project

import (
	"cmp"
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

// Ctree is how pith was started in the place of ctree.
type Ctree struct {
	Flags config.TreeSettings
	// Config, if set, is the file that stands in for .ctree.toml.
	Config string
}

// Tree is a project's overview and snapshots.
type Tree struct {
	Surveyor  *overview.Builder
	Snapshots *baseline.Store

	project     *Project
	ctree       *Ctree
	ctreeConfig *config.File[config.Ctree]
}

var treeSlot = Slot[Tree]{func(p *Project) Tree {
	return Tree{
		Surveyor: overview.NewBuilder(p.Imports()), Snapshots: baseline.NewStore(p.Root, filepath.Join(p.StateDir, "tree")),
		project: p, ctreeConfig: config.Inside[config.Ctree](p.Root, config.CtreeFileName),
	}
}}

var ctreeSnapshotsSlot = Slot[*baseline.Store]{func(p *Project) *baseline.Store {
	return baseline.NewStore(p.Root, p.Workspace.Abs(overview.CtreeFolder))
}}

// Tree gives the overview and snapshots: pith's own if ctree is nil.
func (p *Project) Tree(ctree *Ctree) Tree {
	tree := treeSlot.Get(p)
	if ctree != nil {
		tree.ctree, tree.Snapshots = ctree, ctreeSnapshotsSlot.Get(p)
	}
	return tree
}

// Scope fills in what was asked from ctree's flags, and then from the settings files.
func (t Tree) Scope(asked config.TreeSettings) (overview.Coverage, error) {
	settings, err := t.project.Config.Load()
	if err != nil {
		return overview.Coverage{}, err
	}
	started := cmp.Or(t.ctree, &Ctree{})
	if started.Config != "" {
		chosen, err := config.At[config.ChosenCtree](started.Config).Load()
		if err != nil {
			return overview.Coverage{}, err
		}
		return overview.NewCoverage(asked, started.Flags, chosen.Table.Under("."), settings.Tree)
	}
	inherited, err := t.ctreeConfig.Load()
	if err != nil {
		return overview.Coverage{}, err
	}
	folder, err := t.project.Workspace.Rel(inherited.Table.Root)
	if err != nil {
		return overview.Coverage{}, fmt.Errorf("%s: root: %w", config.CtreeFileName, err)
	}
	return overview.NewCoverage(asked, started.Flags, settings.Tree, inherited.Table.Under(folder))
}

// WriteStarter adds a scope to the settings file, which must have none yet, and
// returns the file's name. All else in the file stays as it is.
func (t Tree) WriteStarter(scope overview.Coverage) (string, error) {
	name, shape := config.ProjectFileName, any(new(config.Project))
	if t.ctree != nil {
		name, shape = cmp.Or(t.ctree.Config, config.CtreeFileName), new(config.ChosenCtree)
	}
	path, mode := name, fs.FileMode(0o644)
	if !filepath.IsAbs(path) {
		path = t.project.Workspace.Abs(name)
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
	if raw, err = encoding.Encode(scope.AppendStarter(content, t.ctree != nil)); err != nil {
		return "", err
	}
	// The file was sound before, so it fails now only for having the table twice.
	if config.Decode(name, raw, shape) != nil {
		return "", fmt.Errorf("%s has these settings already; nothing was written", name)
	}
	return name, safefile.Write(path, raw, mode)
}
