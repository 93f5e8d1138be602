// Package statedir decides where a root's memory, overlays, history and caches
// are kept. It never reads or moves what is stored there.
//
// The first of these that can be written is used:
//
//	.git/pith/             git clean and git stash leave it, and it moves with the project
//	CACHE/projects/NAME/   in the user's cache folder, if git's folder is read-only
//	.pith/                 in the root; the first choice where there is no git
//
// A linked worktree has pith/ in its own git folder. A root below the top of its
// checkout has pith/roots/NAME/ there.
package statedir

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"pith/internal/base/jsonfile"
	"pith/internal/base/safefile"
	"pith/internal/base/store"
	"pith/internal/base/trust"
	"pith/internal/base/userdir"
	"pith/internal/base/workspace"
)

// Place is where one root's state is.
type Place struct {
	Dir string
	// Shared is the Dir of the repository's main checkout, which holds what its
	// worktrees have in common. Outside a linked worktree it is Dir.
	Shared string
	// Others is the folders that a pith of another release, or with other
	// rights, uses for this root. They need not exist.
	Others []Other
	// Cloned says that a .pith/ came with the checkout, and is passed over.
	Cloned bool

	root   string
	hadGit bool
}

// Other is a state folder that is not the one in use.
type Other struct {
	Dir      string
	Writable bool
}

// Choose finds the place for a workspace's state, and creates its folder.
func Choose(files *workspace.Workspace) Place {
	root := files.Dir()
	inRoot := files.Abs(workspace.StateFolder)
	inCache := keyed(filepath.Join(userdir.Cache(), "projects"), "", root)
	inGit, shared := inGitFolders(files)
	place := Place{root: root, hadGit: hasGit(root)}

	var ranked []string
	foreign := exists(inRoot) && (hasLinks(inRoot) || files.TracksState())
	// The user chose to share such a folder, so nothing private is added to it.
	adopted := foreign && trust.Has(root)
	switch {
	case adopted:
		ranked = []string{inRoot, inCache}
	case foreign:
		ranked, place.Cloned = []string{inGit, inCache}, true
	// Where git's folder is read-only, the home folder is often a container's,
	// which does not last. So what is in the root stays there.
	case inGit == "" || exists(filepath.Join(inRoot, store.FileName)):
		ranked = []string{inGit, inRoot, inCache}
	default:
		ranked = []string{inGit, inCache, inRoot}
	}
	ranked = slices.DeleteFunc(ranked, func(dir string) bool { return dir == "" })
	place.Dir = inCache
	if i := slices.IndexFunc(ranked, create); i >= 0 {
		place.Dir = ranked[i]
	}
	if place.Shared = place.Dir; place.Dir == inGit && shared != inGit && create(shared) {
		place.Shared = shared
	}
	if place.Dir == inCache || place.Dir == inGit && filepath.Base(inGit) != "pith" {
		recordOwner(place.Dir, root)
	}
	for _, dir := range ranked {
		if dir != place.Dir && (!adopted || place.Dir != inRoot) {
			place.Others = append(place.Others, Other{dir, !exists(dir) || isWritable(dir)})
		}
	}
	return place
}

// Outdated reports whether the root has since become a repository, or ceased to be one.
func (p Place) Outdated() bool { return hasGit(p.root) != p.hadGit }

// Restore makes the folder again if it was deleted.
func (p Place) Restore() {
	if workspace.MakeStateDir(p.Dir) != nil {
		create(p.Dir)
	}
}

// Used reports whether pith keeps state for a root, in it or in its git folder.
func Used(root string) bool {
	if info, err := os.Lstat(filepath.Join(root, workspace.StateFolder)); err == nil && info.IsDir() {
		return true
	}
	checkout, found := workspace.CheckoutOf(root)
	return found && exists(filepath.Join(under(checkout.Own, checkout.Prefix), ".gitignore"))
}

// inGitFolders gives nothing for a folder that merely lies inside a repository,
// as under a home folder that has one: it may be moved anywhere.
func inGitFolders(files *workspace.Workspace) (own, shared string) {
	checkout, found := workspace.CheckoutOf(files.Dir())
	if !found {
		return "", ""
	}
	own = under(checkout.Own, checkout.Prefix)
	if checkout.Prefix != "." {
		if own = keyed(filepath.Dir(own), checkout.Top, checkout.Prefix); !exists(own) && !files.TracksAny() {
			return "", ""
		}
	}
	if !checkout.Linked {
		return own, own
	}
	return own, under(checkout.Common, checkout.Prefix)
}

func under(gitFolder, prefix string) string {
	if prefix == "." {
		return filepath.Join(gitFolder, "pith")
	}
	return filepath.Join(gitFolder, "pith", "roots", nameFor(prefix))
}

func nameFor(path string) string {
	sum := sha256.Sum256([]byte(path))
	return fmt.Sprintf("%s-%x", filepath.Base(path), sum[:6])
}

// owner is the root that a folder with a path's hash for its name belongs to.
type owner struct {
	Version int    `json:"version"`
	Root    string `json:"root"`
	// ID tells the folder from others under any name.
	ID string `json:"id"`
}

const ownerFile = "root.json"

// keyed is the folder in parent for the root at base/path. If there is none, it
// takes over that of a root which is the same folder under its former name.
func keyed(parent, base, path string) string {
	dir := filepath.Join(parent, nameFor(path))
	if exists(dir) {
		return dir
	}
	id := folderID(filepath.Join(base, path))
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		var former owner
		candidate := filepath.Join(parent, entry.Name())
		if jsonfile.Read(filepath.Join(candidate, ownerFile), 1, &former) == nil && id != "" && former.ID == id && !exists(former.Root) {
			_ = os.Rename(candidate, dir) // another process may have been first
			break
		}
	}
	return dir
}

func recordOwner(dir, root string) {
	var recorded owner
	path, now := filepath.Join(dir, ownerFile), owner{1, root, folderID(root)}
	if jsonfile.Read(path, 1, &recorded) == nil && recorded != now {
		_ = jsonfile.Write(path, now) // without it, only a move is not followed
	}
}

// create reports whether the folder is there to be written. A full disk counts
// as that, since it passes, and what was stored elsewhere meanwhile would seem lost.
func create(dir string) bool {
	var err error
	if filepath.Base(dir) != workspace.StateFolder {
		err = safefile.MkdirAll(dir, 0o755)
	}
	if err == nil {
		err = workspace.MakeStateDir(dir)
	}
	return errors.Is(err, syscall.ENOSPC) || err == nil && isWritable(dir)
}

// hasLinks reports whether writes under the state folder could be led elsewhere.
func hasLinks(state string) bool {
	isLink := func(entry fs.DirEntry) bool { return entry.Type()&fs.ModeSymlink != 0 }
	if info, err := os.Lstat(state); err == nil && !info.IsDir() {
		return true
	}
	entries, _ := os.ReadDir(state)
	cached, _ := os.ReadDir(filepath.Join(state, "cache"))
	return slices.ContainsFunc(entries, isLink) || slices.ContainsFunc(cached, isLink)
}

func hasGit(root string) bool { return exists(filepath.Join(root, ".git")) }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
