// Package root holds what pith keeps open for one root: its workspace,
// index, parser and stores, each started on first need. It never runs a tool.
package root

import (
	"errors"
	"io"
	"path/filepath"
	"slices"
	"sync"

	"pith/internal/base/config"
	"pith/internal/base/index"
	"pith/internal/base/statedir"
	"pith/internal/base/store"
	"pith/internal/base/syntax"
	"pith/internal/base/trust"
	"pith/internal/base/workspace"
)

// State is one open root.
type State struct {
	Root      string
	StateDir  string // user data
	CacheDir  string // disposable data
	watch     bool
	Workspace *workspace.Workspace
	Config    *config.File[config.Project]
	Store     *store.Store // opens its database on first use

	place statedir.Place
	facts *store.Store      // Store, or in a linked worktree the main checkout's
	seen  map[string]string // the stamps of the other state folders; guarded by the pool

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
	s := &State{Root: files.Dir(), watch: pool.watch, Workspace: files, pool: pool, slots: map[any]func() any{}, seen: map[string]string{}}
	s.Config = config.ForProject(s.Root)
	s.use(statedir.Choose(files))
	if s.place.Cloned {
		s.notice(".pith/ came with this checkout, so it is not used, and state goes to " + s.shown(s.StateDir) + "; `pith trust` accepts it")
	}
	// What cannot be copied, as on a full disk, is used where it is.
	if other, err := s.takeOver(); err != nil && other.Writable && !s.Store.Exists() {
		_ = s.facts.Close()
		place := s.place
		place.Dir, place.Shared, place.Others = other.Dir, other.Dir, nil
		s.use(place)
	} else {
		s.reportUntaken(other, err)
	}
	s.parts = []any{files, s.facts, s.Store}
	return s, nil
}

func (s *State) use(place statedir.Place) {
	s.place, s.StateDir, s.CacheDir = place, place.Dir, filepath.Join(place.Dir, "cache")
	s.Store = store.New(s.Root, place.Dir)
	if s.facts = s.Store; place.Shared != place.Dir {
		s.facts = store.New(s.Root, place.Shared)
	}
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
	taken := slices.Concat(s.notices, s.Store.TakeNotices(), s.facts.TakeNotices())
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
