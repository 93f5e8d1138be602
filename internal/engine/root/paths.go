package root

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"pith/internal/base/embed"
	"pith/internal/base/git"
	"pith/internal/base/source"
	"pith/internal/base/workspace"
	"pith/internal/find/folders"
	"pith/internal/find/pathmatch"
)

var pathsSlot = Slot[*PathCache]{func(*State) *PathCache { return &PathCache{} }}

// PathCache is what resolves mistaken paths for calls in this project.
func (s *State) PathCache() *PathCache { return pathsSlot.Get(s) }

// PathCache keeps the last index of paths until one of its roots changes.
type PathCache struct {
	Phrases embed.Phrases

	mutex sync.Mutex
	key   string
	index *pathmatch.Index
}

// PathRoot is a root as one call sees it.
type PathRoot struct {
	*State
	View *source.View
}

// Index holds the paths of roots. Those of all but the first are absolute.
func (c *PathCache) Index(ctx context.Context, roots []PathRoot, includeBuilds bool) (*pathmatch.Index, error) {
	key := ""
	for _, root := range roots {
		key += fmt.Sprintln(root.Root, root.View.Version(), root.View.Overlays.Key)
		if repo, err := git.Open(root.Root); err == nil {
			key += repo.Stamp()
		}
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	// Nothing watches the ignored build folders, so they are listed each time.
	if c.key == key && !includeBuilds {
		return c.index, nil
	}
	trees := make([]pathmatch.Tree, len(roots))
	for i, root := range roots {
		tree, err := root.tree(ctx, includeBuilds)
		if err != nil {
			return nil, err
		}
		if len(roots) > 1 {
			tree.Name = filepath.Base(root.Root)
		}
		if i > 0 {
			tree.Prefix = filepath.ToSlash(root.Root) + "/"
		}
		trees[i] = tree
	}
	c.key, c.index = key, pathmatch.New(trees...)
	return c.index, nil
}

// Forget drops the index.
func (c *PathCache) Forget() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.key = ""
}

func (r PathRoot) tree(ctx context.Context, includeBuilds bool) (tree pathmatch.Tree, err error) {
	if includeBuilds {
		if tree.Files, err = folders.BuildFiles(ctx, r.Root); err != nil {
			return tree, err
		}
	}
	// A binary or oversized file has a path too.
	for _, skipped := range r.View.Skipped() {
		if skipped.Reason != workspace.Secret {
			tree.Files = append(tree.Files, skipped.Path)
		}
	}
	tree.Files = slices.DeleteFunc(tree.Files, func(file string) bool { return workspace.IsSecret(file) || r.View.Overlays.Hidden(file) })
	tree.Files = append(tree.Files, r.View.Paths()...)
	slices.Sort(tree.Files)
	tree.Files = slices.Compact(tree.Files)
	if repo, err := git.Open(r.Root); err == nil {
		// History only adds to the paths on disk, so a broken one stops nothing.
		tree.Renames, _ = repo.Renames(ctx, filepath.Join(r.CacheDir, "renames.json"))
		tree.IsEmpty = func(path string) bool {
			file, indexed := r.View.File(path)
			return indexed && file.Size == 0
		}
	}
	return tree, ctx.Err()
}
