// Package workspace knows which files belong to a project, reads them, and
// notices when they change. It never reaches outside the root for a file's
// text, and never writes to the project's files.
package workspace

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"

	"pith/internal/base/next"
)

// StateFolder is the name of pith's own folder in a project.
const StateFolder = ".pith"

// MaxReadSize is the size of the largest file that is read whole.
const MaxReadSize = 64 << 20

// ErrOutside marks a path that leaves the root.
var ErrOutside = errors.New("outside the project")

// Workspace is the files under one root.
type Workspace struct {
	dir    string
	root   *os.Root
	folder *os.File
	mount  Mount

	gitIndexes  sync.Map // git folder to knownIndex
	gitSettings sync.Map // git folder to knownSettings
	watched     watchedTree
}

// FindRoot is the project that encloses dir: the nearest repository, else the
// nearest folder that pith has been used in, else dir.
func FindRoot(dir string) string {
	for _, markers := range [][]string{{".git"}, {".pith.toml", StateFolder}} {
		for candidate := dir; !isTooWide(candidate); candidate = filepath.Dir(candidate) {
			if slices.ContainsFunc(markers, func(name string) bool { return exists(filepath.Join(candidate, name)) }) {
				return candidate
			}
		}
	}
	return dir
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isTooWide(dir string) bool {
	if filepath.Dir(dir) == dir {
		return true
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return false
	}
	homeInfo, homeErr := os.Stat(home)
	info, err := os.Stat(dir)
	return homeErr == nil && err == nil && os.SameFile(homeInfo, info)
}

// RealRoot is the absolute path of a root, with no symlinks in it.
func RealRoot(dir string) (string, error) {
	absolute, err := filepath.Abs(dir)
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	if err != nil {
		return "", fmt.Errorf("cannot open the project %s: %w; name a folder with --root DIR", dir, cause(err))
	}
	if isTooWide(absolute) {
		return "", fmt.Errorf("%s is the home folder or the top of a disk, not a project; start pith in a project, or name one with --root DIR", absolute)
	}
	return absolute, nil
}

// Open opens the workspace at dir.
func Open(dir string) (*Workspace, error) {
	dir, err := RealRoot(dir)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot open the project %s: %w; name a folder with --root DIR", dir, cause(err))
	}
	folder, err := root.Open(".")
	if err != nil {
		return nil, errors.Join(err, root.Close())
	}
	return &Workspace{dir: dir, root: root, folder: folder}, nil
}

// Close releases the root.
func (w *Workspace) Close() error { return errors.Join(w.folder.Close(), w.root.Close()) }

// Dir is the root's real path.
func (w *Workspace) Dir() string { return w.dir }

// Root gives access that cannot leave the workspace.
func (w *Workspace) Root() *os.Root { return w.root }

// Abs is the absolute form of a path relative to the root.
func (w *Workspace) Abs(rel string) string {
	return filepath.Join(w.dir, filepath.FromSlash(w.onDisk(rel)))
}

// Moved reports whether the root's path no longer leads to the opened folder.
func (w *Workspace) Moved() bool {
	opened, err := w.folder.Stat()
	if err != nil {
		return true
	}
	named, err := os.Stat(w.dir)
	return err != nil || !os.SameFile(opened, named)
}

// Rel turns a path from a caller into a clean, slash-separated one relative to
// the root, which itself is ".". It does not follow symlinks inside the root.
func (w *Workspace) Rel(path string) (string, error) {
	rel, err := w.relative(path)
	if err != nil || runtime.GOOS == "linux" {
		return rel, err
	}
	return w.spelledAsOnDisk(rel), nil
}

// spelledAsOnDisk gives a file one name where the disk ignores letter case, so
// that its overlays and its history are found under any spelling.
func (w *Workspace) spelledAsOnDisk(rel string) string {
	names, folder := strings.Split(rel, "/"), w.dir
	for i, name := range names {
		if !exists(filepath.Join(folder, name)) {
			break
		}
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if strings.EqualFold(entry.Name(), name) {
				if names[i] = entry.Name(); names[i] == name {
					break
				}
			}
		}
		folder = filepath.Join(folder, names[i])
	}
	return strings.Join(names, "/")
}

func (w *Workspace) relative(path string) (string, error) {
	if strings.ContainsRune(path, 0) {
		return "", fmt.Errorf("the path %q holds a NUL byte", path)
	}
	absolute := path
	if !filepath.IsAbs(path) {
		absolute = w.Abs(path)
	}
	if rel, inside := w.within(absolute); inside {
		return rel, nil
	}
	if rel, inside := w.within(RealPath(absolute)); inside {
		return rel, nil
	}
	return "", w.outside(path)
}

// Real is Rel with every symlink followed. The file need not exist.
func (w *Workspace) Real(path string) (string, error) {
	rel, err := w.relative(path)
	if err != nil {
		return "", err
	}
	if rel, inside := w.within(RealPath(w.Abs(rel))); inside {
		return rel, nil
	}
	return "", w.outside(path)
}

func (w *Workspace) outside(path string) error {
	return fmt.Errorf("%s is %w %s; give a path inside it", path, ErrOutside, w.dir)
}

// Within gives an absolute path relative to dir, if it is inside it.
func Within(dir, path string) (string, bool) {
	rel, err := filepath.Rel(dir, path)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// RealPath follows the symlinks in as much of an absolute path as exists.
func RealPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	path = filepath.Clean(path)
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(RealPath(parent), filepath.Base(path))
	}
	return path
}

// IsMissing reports whether an error says that nothing is at a path, or can be.
func IsMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, errImpossibleName)
}

// Stat describes a file or folder inside the root, following symlinks.
func (w *Workspace) Stat(rel string) (fs.FileInfo, error) {
	info, err := w.root.Stat(filepath.FromSlash(w.onDisk(rel)))
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		return info, err
	}
	// os.Root refuses every absolute symlink, also one that stays inside.
	if rel, err = w.Real(rel); err != nil {
		return nil, err
	}
	return w.root.Stat(filepath.FromSlash(w.onDisk(rel)))
}

// OpenFile opens a regular file inside the root for reading. It never waits on
// a FIFO or a device.
func (w *Workspace) OpenFile(rel string) (*os.File, fs.FileInfo, error) {
	file, err := w.root.OpenFile(filepath.FromSlash(w.onDisk(rel)), os.O_RDONLY|nonBlocking, 0)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		target, outside := w.Real(rel)
		if outside != nil {
			return nil, nil, outside
		}
		file, err = w.root.OpenFile(filepath.FromSlash(w.onDisk(target)), os.O_RDONLY|nonBlocking, 0)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", rel, cause(err))
	}
	info, err := file.Stat()
	switch {
	case err != nil:
	case info.IsDir():
		err = fmt.Errorf("%s is a folder; %s lists its files", rel, next.Outline)
	case !info.Mode().IsRegular():
		err = fmt.Errorf("%s is not a regular file", rel)
	default:
		return file, info, nil
	}
	_ = file.Close()
	return nil, nil, err
}

// ReadFile returns the bytes of a regular file inside the root.
func (w *Workspace) ReadFile(rel string) ([]byte, error) { return w.ReadInto(nil, rel) }

// ReadInto is ReadFile that uses buffer's memory when it is large enough.
func (w *Workspace) ReadInto(buffer []byte, rel string) ([]byte, error) {
	if data, ok := w.readFast(buffer, w.onDisk(rel)); ok {
		return data, nil
	}
	file, info, err := w.OpenFile(rel)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info.Size() > MaxReadSize {
		return nil, fmt.Errorf("%s has %d MB, and the limit is %d MB; %s streams a file of any size", rel, info.Size()>>20, MaxReadSize>>20, next.Filter)
	}
	data := slices.Grow(buffer[:0], int(info.Size()))[:info.Size()]
	length, err := io.ReadFull(file, data)
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: %w", rel, cause(err))
	}
	return data[:length], nil
}

// cause drops the system call's name and the path, which the caller words better.
func cause(err error) error {
	if pathError := new(fs.PathError); errors.As(err, &pathError) {
		return pathError.Err
	}
	return err
}
