package edit

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"pith/internal/base/safefile"
)

// A lock file can never be deleted safely, so files share a fixed number of
// them, by the hash of their real path.
const lockCount = 256

const (
	longestLockWait     = time.Minute
	longestRecoveryWait = 5 * time.Second
	turn                = 20 * time.Millisecond
)

// lockNumbers are in one order for every caller, so no two wait for each other.
func (e *Editor) lockNumbers(paths []string) []uint64 {
	var numbers []uint64
	for _, path := range paths {
		numbers = append(numbers, xxh3.HashString(strings.ToLower(e.Workspace.Abs(path)))%lockCount)
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// lock waits for the locks of all the paths.
func (e *Editor) lock(ctx context.Context, paths []string) (unlock func(), err error) {
	return e.lockIn(ctx, e.LockDirs, paths, longestLockWait)
}

// lockIn passes over a lock file that this user cannot have, as in a read-only
// home folder, so long as each path gets a lock in one of the folders.
func (e *Editor) lockIn(ctx context.Context, dirs, paths []string, wait time.Duration) (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	var releases []func()
	unlock = func() {
		for _, release := range slices.Backward(releases) {
			release()
		}
	}
	numbers, failures := e.lockNumbers(paths), map[uint64]int{}
	for _, dir := range dirs {
		for _, number := range numbers {
			release, err := safefile.Lock(ctx, filepath.Join(dir, fmt.Sprintf("edit-%02x", number)))
			if err == nil {
				releases = append(releases, release)
			} else if failures[number]++; failures[number] == len(dirs) || ctx.Err() != nil {
				unlock()
				return nil, err
			}
		}
	}
	return unlock, nil
}

// lockOrphan waits one turn for an intent's process to finish or die, which the
// project's locks show. The user's locks may be held by an edit in any other project, so
// they are taken only if they come soon.
func (e *Editor) lockOrphan(ctx context.Context, paths []string) (unlock func(), err error) {
	own, err := e.lockIn(ctx, e.LockDirs[:1], paths, turn)
	if err != nil && !errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return e.lockIn(ctx, e.LockDirs, paths, turn)
	} else if err != nil {
		return nil, err
	}
	if shared, err := e.lockIn(ctx, e.LockDirs[1:], paths, time.Second); err == nil {
		return func() { shared(); own() }, nil
	}
	return own, nil
}
