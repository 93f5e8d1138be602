package index

import (
	"context"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"pith/internal/base/glob"
	"pith/internal/base/parallel"
	"pith/internal/base/progress"
	"pith/internal/base/workspace"
)

const (
	reportEvery = 100 * time.Millisecond
	// largeUpdate is the bytes of text past which an update is saved at once,
	// and the memory that it took is given back.
	largeUpdate = 4 << 20
)

// Index is one project's index.
type Index struct {
	files   *workspace.Workspace
	serving bool
	disk    disk
	saver   saver
	meter   meter
	status  atomic.Pointer[Status]

	previews atomic.Int32 // how many calls have asked for one

	life context.Context
	end  context.CancelFunc

	turn    chan struct{} // its holder owns the fields below
	scanner *workspace.Scanner
	current *Snapshot

	closing sync.Once
}

// Open starts nothing until the first Snapshot. An index that is serving
// watches the files; any other sweeps them on each call.
func Open(files *workspace.Workspace, stateDir string, serving bool) *Index {
	x := &Index{files: files, serving: serving, turn: make(chan struct{}, 1), scanner: files.NewScanner(serving)}
	x.disk = disk{stateDir, filepath.Join(stateDir, "cache", "index")}
	x.saver.disk = x.disk
	x.life, x.end = context.WithCancel(context.Background())
	return x
}

// Close stops any indexing, and saves what is not saved yet.
func (x *Index) Close() error {
	x.closing.Do(func() {
		x.end()
		x.turn <- struct{}{}
		x.scanner.Close()
		x.saver.flush()
	})
	return nil
}

// Snapshot returns an index that holds every write that was finished before the
// call. Forced names files to index even though a rule hides them. If ctx ends
// first, the work goes on for the next caller.
func (x *Index) Snapshot(ctx context.Context, forced []glob.Pattern) (*Snapshot, error) {
	var snapshot *Snapshot
	done := make(chan error, 1)
	ticker := time.NewTicker(reportEvery)
	defer ticker.Stop()
	for turn := x.turn; ; {
		select {
		case turn <- struct{}{}:
			turn = nil
			go func() {
				defer func() { <-x.turn }()
				done <- x.refresh(forced, &snapshot)
			}()
		case err := <-done:
			return snapshot, err
		case <-ticker.C:
			progress.Report(ctx, x.meter.done.Load(), x.meter.total.Load(), "indexing")
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-x.life.Done():
			return nil, x.life.Err()
		}
	}
}

func (x *Index) refresh(forced []glob.Pattern, into **Snapshot) error {
	err := parallel.Safely(func() error { return x.catchUp(forced) })
	if err != nil {
		x.scanner.Forget()
		return err
	}
	*into = x.current
	x.status.Store(&Status{Snapshot: x.current, Freshness: x.scanner.Method()})
	return nil
}

func (x *Index) catchUp(forced []glob.Pattern) error {
	steps := 1
	if x.current == nil || x.saver.isOutrun() || slices.ContainsFunc(x.current.segments, liveSegment.wasOverwritten) {
		x.scanner.Forget()
		steps = 2
	}
	var changes workspace.Changes
	err := parallel.EachOn(x.life, steps, steps, func(_, step int) (err error) {
		if step == 0 {
			changes, err = x.scanner.Scan(x.life, forced)
		} else {
			x.current = x.saver.load()
		}
		return err
	})
	if err != nil {
		return err
	}
	next, err := apply(x.life, x.files, x.current, changes, &x.meter)
	if err != nil || next == x.current {
		return err
	}
	large := x.meter.total.Load() > largeUpdate
	x.current = next
	if x.saver.offer(next, large || !x.serving); large && x.serving {
		time.AfterFunc(reportEvery, debug.FreeOSMemory)
	}
	return nil
}

// Status is the state of an index, for people.
type Status struct {
	Snapshot  *Snapshot // the latest
	Freshness string    // how changes are noticed
	SaveError error     // why the index is only in memory
}

// Status reports false until the first Snapshot has been made.
func (x *Index) Status() (Status, bool) {
	status := x.status.Load()
	if status == nil {
		return Status{}, false
	}
	return Status{status.Snapshot, status.Freshness, x.saver.lastError()}, true
}

// Exists reports whether there is an index, so that a Snapshot will be quick.
func (x *Index) Exists() bool {
	return x.status.Load() != nil || workspace.StampOf(x.disk.manifestPath()).Size > 0
}
