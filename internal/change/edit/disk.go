package edit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/zeebo/xxh3"

	"pith/internal/base/changeset"
	"pith/internal/base/next"
	"pith/internal/base/safefile"
)

// umaskMode is the mode of a new file's version: the user's umask decides.
const umaskMode fs.FileMode = 0

// onDisk is what a path holds now.
type onDisk struct {
	changeset.Version
	info           fs.FileInfo
	readOnly       bool
	missingFolders int
}

func tooLarge(path string) error {
	return fmt.Errorf("%s is, or would be, over the %d MB that %s can keep for undo; change it with %s", path, MaxFileBytes>>20, next.Edit, next.Shell)
}

// read does not follow a link in the last part of the path.
func (e *Editor) read(file string) (onDisk, error) {
	root := e.Workspace.Root()
	info, err := root.Lstat(file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return onDisk{missingFolders: e.missingFolders(file)}, nil
	case err != nil:
		return onDisk{}, fileError(file, err)
	case info.IsDir():
		return onDisk{}, fmt.Errorf("%s is a folder; name each file by its whole path", file)
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := root.Readlink(file)
		return onDisk{Version: changeset.NewVersion([]byte(target), fs.ModeSymlink), info: info}, err
	case info.Size() > MaxFileBytes:
		return onDisk{}, tooLarge(file)
	}
	data, err := e.Workspace.ReadFile(file)
	// A rename needs no right to the file itself, so that right is checked here.
	readOnly := info.Mode()&0o222 == 0 || !mayWrite(e.Workspace.Abs(file))
	return onDisk{Version: changeset.NewVersion(data, info.Mode()), info: info, readOnly: readOnly}, err
}

func (e *Editor) missingFolders(file string) (count int) {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		if _, err := e.Workspace.Root().Lstat(folder); err == nil {
			break
		}
		count++
	}
	return count
}

// fileError names the file, and not the system call or a temporary file.
func fileError(file string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	} else if linkError, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkError.Err
	}
	return fmt.Errorf("%s: %w", file, err)
}

// stagedName is where a file's new content waits. It is always the same, so
// that recovery can find it; the file's lock makes that safe.
func stagedName(file string) string {
	return path.Join(path.Dir(file), fmt.Sprintf(".pith-%016x.tmp", xxh3.HashString(path.Base(file))))
}

// write takes files from their Before to their After. All that needs space is
// done before the first rename, so a full disk changes nothing.
func (e *Editor) write(files []changeset.File) error {
	root := e.Workspace.Root()
	for _, file := range files {
		if err := e.stage(file); err != nil {
			return fileError(file.Path, err)
		}
	}
	// Other programs take no lock, so look once more at the last moment.
	for _, file := range files {
		if now, err := e.read(file.Path); err != nil {
			return err
		} else if !now.Same(file.Before) {
			return fmt.Errorf("%s %w; repeat the call", file.Path, ErrStale)
		}
	}
	for _, file := range files {
		if file.After.Exists() {
			if err := safefile.WhenFree(func() error { return root.Rename(stagedName(file.Path), file.Path) }); err != nil {
				return fileError(file.Path, err)
			}
		}
	}
	// Removals come last, so that a moved file is always somewhere.
	for _, file := range files {
		if !file.After.Exists() {
			if err := safefile.WhenFree(func() error { return root.Remove(file.Path) }); err != nil {
				return fileError(file.Path, err)
			}
		}
	}
	e.syncFolders(files)
	return nil
}

func (e *Editor) stage(file changeset.File) error {
	if !file.After.Exists() {
		return nil
	}
	root, staged := e.Workspace.Root(), stagedName(file.Path)
	if err := root.MkdirAll(path.Dir(staged), 0o777); err != nil {
		return err
	}
	for i := file.NewFolders; i > 0; i-- {
		safefile.GiveToFolderOwner(e.Workspace.Abs(path.Join(staged, strings.Repeat("../", i))))
	}
	_ = root.Remove(staged)
	if file.After.IsLink() {
		return root.Symlink(string(file.After.Data), staged)
	}
	permissions := file.After.Mode.Perm()
	if file.After.Mode == umaskMode {
		permissions = 0o666
	}
	out, err := root.OpenFile(staged, os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions)
	if err != nil {
		return err
	}
	defer out.Close()
	safefile.GiveToFolderOwner(e.Workspace.Abs(staged))
	if _, err := out.Write(file.After.Data); err != nil {
		return err
	}
	if file.After.Mode != umaskMode {
		e.inheritAttributes(out, file)
		// Some file systems have no modes, and refuse to set one.
		_ = out.Chmod(file.After.Mode)
	}
	return out.Sync()
}

func (e *Editor) inheritAttributes(out *os.File, file changeset.File) {
	source := file.Path
	if file.MovedFrom != "" {
		source = file.MovedFrom
	}
	if original, info, err := e.Workspace.OpenFile(source); err == nil {
		copyAttributes(out, original, info)
		_ = original.Close()
	}
}

// syncFolders makes renames last through a power cut, where the system can.
func (e *Editor) syncFolders(files []changeset.File) {
	synced := map[string]bool{}
	for _, file := range files {
		name := file.Path
		for range file.NewFolders + 1 {
			if name = path.Dir(name); synced[name] {
				continue
			}
			synced[name] = true
			if folder, err := e.Workspace.Root().Open(name); err == nil {
				_ = folder.Sync()
				_ = folder.Close()
			}
		}
	}
}

// removeNewFolders takes away the folders that were made for files, if empty.
func (e *Editor) removeNewFolders(files []changeset.File) {
	root := e.Workspace.Root()
	for _, file := range files {
		folder := file.Path
		for range file.NewFolders {
			folder = path.Dir(folder)
			if info, err := root.Lstat(folder); err == nil && info.IsDir() {
				_ = root.Remove(folder)
			}
		}
	}
}
