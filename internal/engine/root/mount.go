package root

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/zeebo/xxh3"

	"pith/internal/base/workspace"
)

// LibraryDir holds the indexes of mounted folders, and unpacked source jars.
func (s *State) LibraryDir() string { return filepath.Join(s.CacheDir, "libraries") }

// Mount opens a folder for reading, with an index of its own that is kept under
// key. It shares this root's parser and stores. Call unmount after use.
func (s *State) Mount(mount workspace.Mount, key string) (mounted *State, unmount func(), err error) {
	files, err := workspace.OpenMount(mount)
	if err != nil {
		return nil, nil, err
	}
	dir := filepath.Join(s.LibraryDir(), fmt.Sprintf("%016x", xxh3.HashString(mount.Dir+"\x00"+mount.Prefix+"\x00"+key)))
	if now := time.Now(); os.Chtimes(dir, now, now) != nil {
		s.pruneLibraries()
	}
	mounted = &State{
		Root: files.Dir(), StateDir: dir, CacheDir: filepath.Join(dir, "cache"), Workspace: files, Config: s.Config, Store: s.Store,
		pool: s.pool, parts: []any{files},
		slots: map[any]func() any{&parserSlot: func() any { return s.Parser() }},
	}
	return mounted, func() { _ = mounted.close() }, nil // only a cache could fail to be saved
}

func (s *State) pruneLibraries() {
	const unusedFor = 30 * 24 * time.Hour
	entries, _ := os.ReadDir(s.LibraryDir())
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > unusedFor {
			_ = os.RemoveAll(filepath.Join(s.LibraryDir(), entry.Name())) // it is made again on need
		}
	}
}
