package workspace

import (
	"os"
	"path/filepath"

	"pith/internal/base/git"
	"pith/internal/base/safefile"
)

// MakeStateDir creates pith's folder if it is missing, and has git ignore it.
func MakeStateDir(dir string) error {
	ignore := filepath.Join(dir, ".gitignore")
	// A full disk or a kill can leave it empty.
	if info, err := os.Lstat(ignore); err == nil && info.Size() > 0 {
		return nil
	}
	// A project that was moved or removed must not come back as an empty folder.
	if _, err := os.Stat(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := safefile.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	defer safefile.GiveToFolderOwner(ignore)
	return os.WriteFile(ignore, []byte("*\n"), 0o644)
}

// Checkout is the git checkout that a root lies in.
type Checkout struct {
	git.Folders
	Top    string
	Prefix string // from Top to the root, or "."
	Linked bool   // a linked worktree
}

// CheckoutOf finds the checkout around a real path.
func CheckoutOf(root string) (Checkout, bool) {
	repo, found := enclosingRepository(root)
	prefix, _ := Within(repo.top, root)
	return Checkout{repo.Folders, repo.top, prefix, found && repo.isLinkedWorktree()}, found
}

// TracksState reports whether git tracks files in the project's .pith folder,
// which then came with the clone.
func (w *Workspace) TracksState() bool { return w.tracksUnder(w.Abs(StateFolder)) }

// TracksAny reports whether git tracks files under a root that is below the top of its checkout.
func (w *Workspace) TracksAny() bool { return w.tracksUnder(w.dir) }

func (w *Workspace) tracksUnder(folder string) bool {
	repo, found := enclosingRepository(w.dir)
	if !found {
		return false
	}
	fromTop, _ := Within(repo.top, folder)
	return w.tracked(repo).hasUnder(fromTop)
}
