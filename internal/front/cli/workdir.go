package cli

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pith/internal/base/workspace"
	"pith/internal/find/pathmatch"
	"pith/internal/tool"
)

// typedPaths are the arguments that may hold a path as a shell completes it.
var typedPaths = []string{"file_path", "path", "relative_path", "file", "cwd", "move_to", "target", "targets", "scope"}

// workdir is the working folder, where it lies below the project's root. Tools
// take paths from the root, but people type them from where they stand.
type workdir struct {
	root, below string
}

// rebasePaths rewrites the paths among the flags so that they start at the root.
// With --root they do already, and a gateway's or a server's are not this project's.
func (a *app) rebasePaths(declared *tool.Tool, flags []*argumentFlag) {
	here, err := os.Getwd()
	if err != nil || len(a.options.Roots) > 0 || declared.Gateway || declared.Name == "bitbucket" {
		return
	}
	here = workspace.RealPath(here)
	dir := workdir{root: workspace.FindRoot(here)}
	if dir.below, _ = workspace.Within(dir.root, here); dir.below == "." {
		return
	}
	for _, flag := range flags {
		isSymbol := declared.Name == "impact" && flag.param.Name == "target"
		if !slices.Contains(typedPaths, flag.param.Name) || len(flag.param.Enum) > 0 || isSymbol {
			continue
		}
		for i, value := range flag.values {
			items := []string{value}
			if (flag.param.Names || flag.param.Name == "scope") && !dir.has(value) {
				items = strings.Split(value, ",")
			}
			for j, item := range items {
				items[j] = dir.fromRoot(item, declared.Name == "edit")
			}
			flag.values[i] = strings.Join(items, ",")
		}
	}
}

// fromRoot leaves alone a path that is not here, so that one copied from a reply
// still works. For a file that may be created, its folder decides.
func (w workdir) fromRoot(typed string, mayCreate bool) string {
	if typed == "" || filepath.IsAbs(typed) {
		return typed
	}
	slashed := filepath.ToSlash(typed)
	first, _, _ := strings.Cut(slashed, "/")
	file, _ := pathmatch.SplitLines(slashed)
	if first == "." || first == ".." || w.has(slashed) || w.has(file) || mayCreate && w.has(path.Dir(slashed)) {
		return path.Join(w.below, slashed)
	}
	return typed
}

func (w workdir) has(relative string) bool {
	_, err := os.Lstat(filepath.Join(w.root, w.below, relative))
	return err == nil
}
