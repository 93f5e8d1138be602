package workspace

import (
	"bytes"
	"slices"
	"sync"
	"time"
)

// dependencies is what a walk relied on that no watch covers: git's index, its
// configuration, and ignore files outside the root.
type dependencies struct {
	mutex  sync.Mutex
	checks []func() bool
}

// rely adds a check, which reports whether something is still as it was.
func (c *dependencies) rely(check func() bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.checks = append(c.checks, check)
}

func (c *dependencies) hold() bool {
	return !slices.ContainsFunc(c.checks, func(check func() bool) bool { return !check() })
}

func (c *dependencies) read(path string) []byte {
	read, stamp := time.Now(), StampOf(path)
	content := readControlFile(path)
	c.rely(func() bool {
		now, current := time.Now(), StampOf(path)
		if current == stamp && !stamp.RacyAt(read) {
			return true
		}
		read, stamp = now, current
		return bytes.Equal(content, readControlFile(path))
	})
	return content
}

func (c *dependencies) tracked(w *Workspace, repo repository) trackedPaths {
	paths := w.tracked(repo)
	c.rely(func() bool {
		current := w.tracked(repo)
		same := len(current) == len(paths) && (len(paths) == 0 || &current[0] == &paths[0] || slices.Equal(current, paths))
		paths = current
		return same
	})
	return paths
}
