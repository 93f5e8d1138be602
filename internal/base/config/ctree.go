package config

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"pith/internal/base/glob"
)

// CtreeFileName is the settings file of ctree, which pith reads too.
const CtreeFileName = ".ctree.toml"

// Ctree is a project's .ctree.toml. It arrives with a clone.
type Ctree struct {
	Table CtreeTable `toml:"ctree"`
}

// Check refuses a root that climbs out of the project.
func (c Ctree) Check() error {
	if root := c.Table.Root; root != "" && !filepath.IsAbs(root) && !filepath.IsLocal(root) {
		return Invalid("ctree.root", root, "%q is outside the project; to use it, name it with --root", root)
	}
	return nil
}

// ChosenCtree is such a file that the user named, so its root may be anywhere.
type ChosenCtree Ctree

// CtreeTable is the table [ctree].
type CtreeTable struct {
	TreeSettings
	Watch string `toml:"watch"`
	// Root is the folder that the scope is of, and its globs are relative to.
	Root string `toml:"root"`
}

// Check refuses bad globs and unknown values.
func (c CtreeTable) Check() error {
	return cmp.Or(c.TreeSettings.Check(), checkSyntax("watch", c.Watch))
}

// Under gives the table as the settings of a project in which its root is folder.
func (c CtreeTable) Under(folder string) TreeSettings {
	scope := c.TreeSettings
	scope.Syntax = cmp.Or(c.Syntax, c.Watch)
	if folder == "." {
		return scope
	}
	rebase := func(patterns []string) []string {
		if patterns == nil {
			return nil
		}
		rebased := []string{}
		for _, pattern := range patterns {
			if glob.IsWild(pattern) && !strings.Contains(pattern, "/") {
				pattern = "**/" + pattern
			}
			rebased = append(rebased, path.Join(folder, pattern))
		}
		return rebased
	}
	scope.Include, scope.Exclude, scope.Strong, scope.Weak = rebase(c.Include), rebase(c.Exclude), rebase(c.Strong), rebase(c.Weak)
	if len(scope.Include) == 0 {
		scope.Include = []string{folder}
	}
	return scope
}
