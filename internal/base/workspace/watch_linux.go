package workspace

import (
	"bytes"
	"encoding/binary"
	"errors"
	"sync"

	"golang.org/x/sys/unix"
)

// watcher is an inotify queue that is read only when a call comes. The kernel
// queues an event before the write that caused it returns, so an empty queue
// proves that nothing changed, and an idle server does no work at all.
type watcher struct {
	fd     int
	buffer [64 << 10]byte

	mutex            sync.Mutex
	folders, earlier map[int32]string
	blind            string // why some change could go unseen
}

func newWatcher() *watcher {
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		return nil
	}
	return &watcher{fd: fd}
}

func (w *watcher) close() { _ = unix.Close(w.fd) }

func (w *watcher) problem() string { return w.blind }

// restart begins a sweep, which adds every folder again.
func (w *watcher) restart() {
	if w.earlier == nil {
		w.earlier = map[int32]string{}
	}
	for watch, rel := range w.folders {
		w.earlier[watch] = rel
	}
	w.folders, w.blind = map[int32]string{}, ""
}

// prune ends a sweep, and drops the folders that it did not meet.
func (w *watcher) prune() {
	for watch := range w.earlier {
		if _, kept := w.folders[watch]; !kept {
			_, _ = unix.InotifyRmWatch(w.fd, uint32(watch))
		}
	}
	w.earlier = nil
}

// add must come before the folder is read, or a write in between is lost.
func (w *watcher) add(path, rel string, folder openFolder) {
	const events = unix.IN_MODIFY | unix.IN_CLOSE_WRITE | unix.IN_ATTRIB | unix.IN_CREATE | unix.IN_DELETE |
		unix.IN_MOVE | unix.IN_ONLYDIR | unix.IN_DONT_FOLLOW | unix.IN_EXCL_UNLINK
	watch, err := unix.InotifyAddWatch(w.fd, path, events)
	remote := isRemote(folder.fd)
	w.mutex.Lock()
	defer w.mutex.Unlock()
	other, twice := w.folders[int32(watch)]
	switch {
	case errors.Is(err, unix.ENOSPC):
		w.blind = "too few inotify watches; raise fs.inotify.max_user_watches"
	case err != nil:
		w.blind = "cannot watch " + path + ": " + err.Error()
	case twice && other != rel:
		w.blind = path + " is mounted twice"
	default:
		if w.folders[int32(watch)] = rel; remote {
			w.blind = path + " is on a network or user-space file system"
		}
	}
}

func isRemote(fd int) bool {
	const vboxsfMagic, lustreMagic, gfs2Magic = 0x786F4256, 0x0BD00BD0, 0x01161970
	var stat unix.Statfs_t
	if unix.Fstatfs(fd, &stat) != nil {
		return true
	}
	switch uint32(stat.Type) {
	case unix.NFS_SUPER_MAGIC, unix.SMB_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.FUSE_SUPER_MAGIC,
		unix.V9FS_MAGIC, unix.CEPH_SUPER_MAGIC, unix.AFS_SUPER_MAGIC, unix.AFS_FS_MAGIC, unix.OCFS2_SUPER_MAGIC,
		vboxsfMagic, lustreMagic, gfs2Magic:
		return true
	}
	return false
}

// drain empties the queue, and adds the names that changed in each folder to
// changed. It reports false if that may not be all of them.
func (w *watcher) drain(changed map[string][]string) (complete bool) {
	// A program that never stops writing must not hold the call forever.
	const mostReads = 64
	complete = w.blind == ""
	for range mostReads {
		size, err := unix.Read(w.fd, w.buffer[:])
		if size <= 0 {
			return complete && errors.Is(err, unix.EAGAIN)
		}
		for events := w.buffer[:size]; len(events) > 0; {
			watch, mask := int32(binary.NativeEndian.Uint32(events)), binary.NativeEndian.Uint32(events[4:])
			end := unix.SizeofInotifyEvent + int(binary.NativeEndian.Uint32(events[12:]))
			name := bytes.TrimRight(events[unix.SizeofInotifyEvent:end], "\x00")
			folder, known := w.folders[watch]
			if mask&unix.IN_Q_OVERFLOW != 0 || known && len(name) == 0 {
				complete = false
			} else if known {
				changed[folder] = append(changed[folder], string(name))
			}
			events = events[end:]
		}
	}
	return false
}
