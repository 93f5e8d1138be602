//go:build unix

package safefile

import (
	"os"
	"path/filepath"
	"syscall"
)

// GiveToFolderOwner hands what root has just made to the owner of its folder, who
// would otherwise be locked out after one run under sudo or in a container.
func GiveToFolderOwner(path string) {
	if os.Geteuid() != 0 {
		return
	}
	// Both go through one handle, so that a link put in the folder's place
	// cannot turn this on another user's file.
	folder, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return
	}
	defer folder.Close()
	if info, err := folder.Stat("."); err == nil {
		if owner, ok := info.Sys().(*syscall.Stat_t); ok && owner.Uid != 0 {
			_ = folder.Lchown(filepath.Base(path), int(owner.Uid), int(owner.Gid))
		}
	}
}
