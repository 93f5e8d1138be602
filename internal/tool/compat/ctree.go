package compat

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"pith/internal/base/config"
	"pith/internal/engine"
	"pith/internal/engine/root"
	"pith/internal/find/overview"
)

// CtreeTools are all that pith serves in the place of ctree.
var CtreeTools = []string{"check", "get_baseline", "get_revs", "get_text", "get_depends"}

// Ctree is how pith was started in the place of ctree. The zero value is for
// pith itself, which only falls back on a project's .ctree.toml.
type Ctree struct {
	Flags config.TreeSettings
	// Config, if set, is the file that stands in for .ctree.toml.
	Config string
}

var ctreeFileSlot = root.Slot[*config.File[config.Ctree]]{Make: func(s *root.State) *config.File[config.Ctree] {
	return config.Inside[config.Ctree](s.Root, config.CtreeFileName)
}}

// Layers puts ctree's flags and settings file in order with the project's own settings.
func (c *Ctree) Layers(s *root.State, own config.TreeSettings) ([]config.TreeSettings, error) {
	if c.Config != "" {
		chosen, err := config.At[config.ChosenCtree](c.Config).Load()
		if err != nil {
			return nil, err
		}
		return []config.TreeSettings{c.Flags, chosen.Table.Under("."), own}, nil
	}
	inherited, err := ctreeFileSlot.Get(s).Load()
	if err != nil {
		return nil, err
	}
	folder, err := s.Workspace.Rel(inherited.Table.Root)
	if err != nil {
		return nil, fmt.Errorf("%s: root: %w", config.CtreeFileName, err)
	}
	return []config.TreeSettings{c.Flags, own, inherited.Table.Under(folder)}, nil
}

// Apply makes the engine keep its revisions and settings where ctree does. The
// settings file says where the project is, unless the options have a root.
func (c *Ctree) Apply(options *engine.Options, mayBeMissing bool) (err error) {
	if c.Config != "" {
		if c.Config, err = filepath.Abs(c.Config); err != nil {
			return err
		}
	}
	options.Tree = root.TreeOptions{Layers: c.Layers, Folder: overview.CtreeFolder, File: cmp.Or(c.Config, config.CtreeFileName)}
	if c.Config == "" {
		if _, err := os.Stat(config.CtreeFileName); err == nil && len(options.Roots) == 0 {
			options.Roots = []string{"."}
		}
		return nil
	}
	file := config.At[config.ChosenCtree](c.Config)
	if !file.Exists() && !mayBeMissing {
		return fmt.Errorf("--config: no file %s; `ctree init --config FILE` writes one", c.Config)
	}
	chosen, err := file.Load()
	if err != nil || len(options.Roots) > 0 || chosen.Table.Root == "" {
		return err
	}
	dir := chosen.Table.Root
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(filepath.Dir(c.Config), dir)
	}
	options.Roots = []string{dir}
	return nil
}
