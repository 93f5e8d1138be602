package statedir

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// folderID stays when a folder is renamed. An inode's number alone would not do:
// the next new folder gets that of a deleted one.
func folderID(dir string) string {
	var stat unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, dir, 0, unix.STATX_INO|unix.STATX_BTIME, &stat) != nil || stat.Mask&unix.STATX_BTIME == 0 {
		return ""
	}
	return fmt.Sprintf("%d %d.%09d", stat.Ino, stat.Btime.Sec, stat.Btime.Nsec)
}
