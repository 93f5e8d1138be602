package root

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"pith/internal/base/userdir"
	"pith/internal/base/workspace"
)

// maxIdle bounds the projects that stay open with no call in them. The one that
// was opened first, the caller's own, is never closed for room.
const maxIdle = 8

// Pool shares open projects between calls.
type Pool struct {
	watch bool
	mutex sync.Mutex
	open  []*State // the first opened, then the least recently used first
}

// NewPool makes a pool. With watch, its roots watch their files.
func NewPool(watch bool) *Pool { return &Pool{watch: watch} }

// Open returns the project at dir. Release it after use.
func (pool *Pool) Open(dir string) (*State, error) {
	pool.mutex.Lock()
	defer pool.mutex.Unlock()
	s := pool.take(dir)
	if s == nil {
		root, err := workspace.RealRoot(dir)
		if err != nil {
			return nil, err
		}
		if s = pool.take(root); s == nil {
			if s, err = open(root, pool); err != nil {
				return nil, err
			}
			pool.open = append(pool.open, s)
		}
	}
	s.users++
	return s, nil
}

// OpenEmpty returns a project with no files, for tools that need none.
func (pool *Pool) OpenEmpty() (*State, error) {
	dir := filepath.Join(userdir.Cache(), "no-project")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	return pool.Open(dir)
}

// take finds an open project and marks it as just used.
func (pool *Pool) take(root string) *State {
	i := slices.IndexFunc(pool.open, func(s *State) bool { return s.Root == root })
	if i < 0 {
		return nil
	}
	s := pool.open[i]
	if s.Workspace.Moved() || s.place.Outdated() {
		pool.drop(i)
		return nil
	}
	s.place.Restore()
	s.reportUntaken(s.takeOver())
	if i > 0 {
		pool.open = append(slices.Delete(pool.open, i, i+1), s)
	}
	return s
}

// drop closes a project now, or leaves that to its last user.
func (pool *Pool) drop(i int) {
	s := pool.open[i]
	if pool.open = slices.Delete(pool.open, i, i+1); s.users == 0 {
		_ = s.close()
	}
}

// Release ends one use of the project.
func (s *State) Release() {
	pool := s.pool
	pool.mutex.Lock()
	defer pool.mutex.Unlock()
	if s.users--; s.users == 0 && !slices.Contains(pool.open, s) {
		_ = s.close()
	}
	if len(pool.open) > maxIdle {
		if i := slices.IndexFunc(pool.open[1:], func(other *State) bool { return other.users == 0 }); i >= 0 {
			pool.drop(i + 1)
		}
	}
}

// Close closes every project, also those in use.
func (pool *Pool) Close() (err error) {
	pool.mutex.Lock()
	closing := pool.open
	pool.open = nil
	pool.mutex.Unlock()
	for _, s := range closing {
		err = errors.Join(err, s.close())
	}
	return err
}
