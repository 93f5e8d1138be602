package workspace

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// openFolder stats children by name, which spares the kernel a walk of the
// whole path for each.
type openFolder struct{ fd int }

func (w *Workspace) openFolder(rel string) (openFolder, error) {
	fd, err := unix.Openat(int(w.folder.Fd()), "./"+w.onDisk(rel), unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	return openFolder{fd}, err
}

func (f openFolder) close() { _ = unix.Close(f.fd) }

var direntBuffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

func (f openFolder) children() ([]child, error) {
	const lengthAt, typeAt, nameAt = 16, 18, 19 // in struct linux_dirent64
	buffer := direntBuffers.Get().(*[32 << 10]byte)
	defer direntBuffers.Put(buffer)
	var children []child
	for {
		size, err := unix.Getdents(f.fd, buffer[:])
		if size <= 0 {
			return children, err
		}
		records := string(buffer[:size])
		for at := 0; at < size; at += int(binary.NativeEndian.Uint16(buffer[at+lengthAt:])) {
			name := records[at+nameAt : at+nameAt+bytes.IndexByte(buffer[at+nameAt:], 0)]
			if name != "." && name != ".." {
				children = append(children, child{name, f.kind(name, buffer[at+typeAt])})
			}
		}
	}
}

func (f openFolder) kind(name string, direntType byte) fs.FileMode {
	if direntType == unix.DT_UNKNOWN {
		var stat unix.Stat_t
		_ = unix.Fstatat(f.fd, name, &stat, unix.AT_SYMLINK_NOFOLLOW)
		direntType = byte(stat.Mode & unix.S_IFMT >> 12)
	}
	switch direntType {
	case unix.DT_REG:
		return 0
	case unix.DT_DIR:
		return fs.ModeDir
	case unix.DT_LNK:
		return fs.ModeSymlink
	default:
		return fs.ModeIrregular
	}
}

func (f openFolder) stamp(name string) (stamp Stamp, linked bool, err error) {
	var stat unix.Stat_t
	err = unix.Fstatat(f.fd, name, &stat, unix.AT_SYMLINK_NOFOLLOW)
	return Stamp{stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano(), stat.Ino}, stat.Nlink > 1, err
}

func stampOfInfo(info fs.FileInfo) (stamp Stamp, linked bool) {
	stat := info.Sys().(*syscall.Stat_t)
	return Stamp{stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano(), stat.Ino}, stat.Nlink > 1
}
