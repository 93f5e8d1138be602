// Package root holds what pith keeps open for one root: its workspace,
// index, parser and stores, each started on first need. It never runs a tool.
package root

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"pith/internal/base/config"
	"pith/internal/base/index"
	"pith/internal/base/store"
	"pith/internal/base/syntax"
	"pith/internal/base/trust"
	"pith/internal/base/userdir"
	"pith/internal/base/workspace"
)

// State is one open root.
type State struct {
	Root      string
	StateDir  string // user data: .pith, or a folder in the user's cache
	CacheDir  string // disposable data
	watch     bool
	Workspace *workspace.Workspace
	Config    *config.File[config.Project]
	Store     *store.Store // opens its database on first use

	pool  *Pool
	users int // guarded by the pool

	treeOnce sync.Once
	tree     Tree

	mutex   sync.Mutex
	slots   map[any]func() any
	parts   []any
	notices []string
}

func open(dir string, pool *Pool) (*State, error) {
	files, err := workspace.Open(dir)
	if err != nil {
		return nil, err
	}
	s := &State{Root: files.Dir(), watch: pool.watch, Workspace: files, pool: pool, slots: map[any]func() any{}}
	s.StateDir = s.chooseStateDir()
	s.CacheDir = filepath.Join(s.StateDir, "cache")
	s.Config = config.ForProject(s.Root)
	s.Store = store.New(s.Root, s.StateDir)
	s.parts = []any{files, s.Store}
	return s, nil
}

// chooseStateDir is .pith, unless that came with the clone or cannot be written.
func (s *State) chooseStateDir() string {
	state := s.Workspace.Abs(workspace.StateFolder)
	sum := sha256.Sum256([]byte(s.Root))
	fallback := filepath.Join(userdir.Cache(), "projects", fmt.Sprintf("%s-%x", filepath.Base(s.Root), sum[:6]))
	_, err := os.Lstat(state)
	if err == nil && (hasLinks(state) || s.Workspace.TracksState()) && !trust.Has(s.Root) {
		s.notice(".pith/ came with this checkout, so it is not used, and state goes to " + fallback + "; `pith trust` accepts it")
		return fallback
	}
	// A full disk passes, and what was stored elsewhere meanwhile would seem lost.
	if err := workspace.MakeStateDir(state); errors.Is(err, syscall.ENOSPC) || err == nil && isWritable(state) {
		return state
	}
	if stored, _ := os.ReadDir(state); slices.ContainsFunc(stored, isUserData) {
		s.notice(".pith/ cannot be written, so its overlays, memory and history are not used, and state goes to " + fallback)
	}
	return fallback
}

func isUserData(entry fs.DirEntry) bool {
	return entry.Name() != "cache" && entry.Name() != ".gitignore"
}

// hasLinks reports whether writes under the state folder could be led elsewhere.
func hasLinks(state string) bool {
	isLink := func(entry fs.DirEntry) bool { return entry.Type()&fs.ModeSymlink != 0 }
	if info, err := os.Lstat(state); err == nil && !info.IsDir() {
		return true
	}
	entries, _ := os.ReadDir(state)
	cached, _ := os.ReadDir(filepath.Join(state, "cache"))
	return slices.ContainsFunc(entries, isLink) || slices.ContainsFunc(cached, isLink)
}

// Trusted reports whether the user lets this project's code be run unasked.
func (s *State) Trusted() bool { return trust.Has(s.Root) }

// notice adds a line to the next reply from this project.
func (s *State) notice(line string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !slices.Contains(s.notices, line) {
		s.notices = append(s.notices, line)
	}
}

// TakeNotices returns the lines that no reply has carried yet.
func (s *State) TakeNotices() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	taken := append(s.notices, s.Store.TakeNotices()...)
	s.notices = nil
	return taken
}

// Slot is a part of every project that is made on first need. A part with a
// Close method is closed with its project, before the parts that it used.
type Slot[T any] struct {
	Make func(*State) T
}

// Get returns a project's part.
func (slot *Slot[T]) Get(s *State) T {
	s.mutex.Lock()
	get := s.slots[slot]
	if get == nil {
		get = sync.OnceValue(func() any {
			part := any(slot.Make(s))
			s.mutex.Lock()
			defer s.mutex.Unlock()
			s.parts = append(s.parts, part)
			return part
		})
		s.slots[slot] = get
	}
	s.mutex.Unlock()
	return get().(T)
}

func (s *State) close() (err error) {
	s.mutex.Lock()
	parts := s.parts
	s.parts = nil
	s.mutex.Unlock()
	for _, part := range slices.Backward(parts) {
		switch closer := part.(type) {
		case io.Closer:
			err = errors.Join(err, closer.Close())
		case interface{ Close() }:
			closer.Close()
		}
	}
	return err
}

var (
	parserSlot = Slot[*syntax.Parser]{func(s *State) *syntax.Parser {
		return syntax.NewParser(s.CacheDir)
	}}
	indexSlot = Slot[*index.Index]{func(s *State) *index.Index {
		return index.Open(s.Workspace, s.StateDir, s.watch)
	}}
)

// Parser outlines the project's files.
func (s *State) Parser() *syntax.Parser { return parserSlot.Get(s) }

// Index is the project's lexical index.
func (s *State) Index() *index.Index { return indexSlot.Get(s) }
