// Package safefile replaces files atomically and locks them across processes.
// It never leaves a half-written file under the final name.
package safefile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Write replaces path with data, and returns once both are on disk. It creates
// missing folders.
func Write(path string, data []byte, mode fs.FileMode) error {
	if err := replace(path, data, mode, (*os.File).Sync); err != nil {
		return err
	}
	syncFolder(filepath.Dir(path))
	return nil
}

// Rename gives a file or folder its final name, and returns once that is on disk.
func Rename(from, to string) error {
	err := WhenFree(func() error { return os.Rename(from, to) })
	syncFolder(filepath.Dir(to))
	return err
}

// Some systems cannot sync a folder; a rename is atomic without it.
func syncFolder(path string) {
	if dir, err := os.Open(path); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
}

// CopyFolder copies the regular files of a folder to a new one that only its
// owner can read, and which appears whole or not at all.
func CopyFolder(from, to string) error {
	draft := to + ".incoming"
	if err := errors.Join(os.RemoveAll(draft), MkdirAll(draft, 0o700)); err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	err := fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(from, name))
		if err != nil {
			return err
		}
		return Write(filepath.Join(draft, name), data, 0o600)
	})
	if err != nil {
		return err
	}
	return Rename(draft, to)
}

// WriteCache is Write without waiting for the disk, for data that carries a
// checksum and can be made again.
func WriteCache(path string, data []byte) error {
	return replace(path, data, 0o600, func(*os.File) error { return nil })
}

func replace(path string, data []byte, mode fs.FileMode, flush func(*os.File) error) error {
	dir := filepath.Dir(path)
	if err := MkdirAll(dir, 0o755); err != nil {
		return err
	}
	temporary, err := os.CreateTemp(dir, ".pith-*.tmp")
	if err != nil {
		return err
	}
	GiveToFolderOwner(temporary.Name())
	_, err = temporary.Write(data)
	if err = errors.Join(err, temporary.Chmod(mode), flush(temporary), temporary.Close()); err == nil {
		err = WhenFree(func() error { return os.Rename(temporary.Name(), path) })
	}
	if err != nil {
		_ = os.Remove(temporary.Name())
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}

// Lock waits for the lock file at path, which the system frees if its holder
// dies. It also excludes other callers in this process.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	for pause := 200 * time.Microsecond; ; pause = min(2*pause, 10*time.Millisecond) {
		unlock, held, err := TryLock(path)
		if held || err != nil {
			return unlock, err
		}
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("waiting for the lock %s: %w", path, ctx.Err())
		case <-time.After(pause):
		}
	}
}

// TryLock takes the lock only if it is free.
func TryLock(path string) (unlock func(), held bool, err error) {
	if err := MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, false, err
	}
	// To lock a file it is enough to read it, so another user can share this one.
	lock := flock.New(path, flock.SetPermissions(0o644))
	if held, err = lock.TryLock(); !held {
		return nil, false, err
	}
	GiveToFolderOwner(path)
	return func() { _ = lock.Unlock() }, true, nil
}
