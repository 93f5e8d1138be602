package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"time"
)

const (
	maxFileBytes = 1 << 20
	// A second write in the same clock tick leaves the file's time unchanged,
	// so what was read from a file this young is not kept.
	racyWindow = 2 * time.Second
)

// File is a settings file that is read again whenever it changes. It is safe
// for concurrent use.
type File[T any] struct {
	path string
	name string
	open func() (*os.File, error)

	mutex    sync.Mutex
	seen     fs.FileInfo
	settings *T
}

// Name is what errors call the file.
func (f *File[T]) Name() string { return f.name }

// Exists reports whether the file is there.
func (f *File[T]) Exists() bool {
	_, err := os.Stat(f.path)
	return err == nil
}

// Load returns the settings as they are now, which the caller must not change.
// A missing file gives the zero value; an unchanged one costs one stat.
func (f *File[T]) Load() (*T, error) {
	info, err := os.Stat(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return new(T), nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", f.name, err)
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.seen != nil && unchanged(f.seen, info) {
		return f.settings, nil
	}
	settled := time.Since(info.ModTime()) > racyWindow
	raw, err := f.read(info)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", f.name, err)
	}
	settings := new(T)
	if err := Decode(f.name, raw, settings); err != nil {
		if mistake, isMistake := errors.AsType[*Error](err); isMistake {
			mistake.Exclude = recoverExclusions(raw)
		}
		return nil, err
	}
	if settled {
		f.seen, f.settings = info, settings
	}
	return settings, nil
}

func (f *File[T]) read(info fs.FileInfo) ([]byte, error) {
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	if info.Size() > maxFileBytes {
		return nil, errors.New("it is larger than 1 MiB")
	}
	file, err := f.open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxFileBytes))
}

func unchanged(before, after fs.FileInfo) bool {
	return os.SameFile(before, after) && before.Size() == after.Size() && before.ModTime().Equal(after.ModTime())
}
