package edit

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"pith/internal/base/changeset"
	"pith/internal/testkit"
)

var (
	beforeKill = tree{"a": "old a\n", "b": "old b\n"}
	afterKill  = tree{"a": "new a\n", "dir/b": "old b\n"}
)

// interrupt leaves what a kill leaves: an intent, and some of its files written.
func (f *fixture) interrupt(written int) {
	d := must(f.readDraft([]string{"a", "b", "dir/b"}))
	must(0, errors.Join(f.applyStep(f.t.Context(), d, replace("a", "old", "new")), d.move("b", "dir/b")))
	files := must(d.changes())
	must(f.ledger.Begin(f.t.Context(), changeset.Entry{Origin: "edit", Files: files}))
	inOrder := []changeset.File{files[0], files[2], files[1]}
	for _, file := range inOrder {
		must(0, f.stage(file))
	}
	must(0, f.write(inOrder[:written]))
}

func TestRecoveryAtEveryPointOfAKill(t *testing.T) {
	for written, want := range []tree{beforeKill, beforeKill, beforeKill, afterKill} {
		f := newFixture(t, beforeKill)
		f.interrupt(written)
		must(0, f.Recover(t.Context(), true))
		must(0, f.Recover(t.Context(), true))
		f.holds(want)
		if f.entries() != written/3 || len(f.notices) != 1 {
			t.Errorf("%d written: got %d entries, and the notices %q", written, f.entries(), f.notices)
		}
		if written == 3 {
			must(f.undo(1))
			f.holds(beforeKill)
		}
	}
}

func TestAnEditFirstSettlesItsFile(t *testing.T) {
	f := newFixture(t, beforeKill)
	f.interrupt(2)
	f.do(replace("a", "old a", "newer a"))
	f.holds(tree{"a": "newer a\n", "b": "old b\n"})
}

func TestRecoveryOverwritesNoLaterChange(t *testing.T) {
	f := newFixture(t, beforeKill)
	f.interrupt(2)
	testkit.Write(t, f.root, "a", "by hand\n")
	must(0, f.Recover(t.Context(), true))
	f.holds(tree{"a": "by hand\n", "b": "old b\n"})
}

// pausing runs a function between an edit's intent and its writes.
type pausing struct {
	Journal
	meanwhile func()
}

func (p pausing) Begin(ctx context.Context, entry changeset.Entry) (changeset.Intent, error) {
	defer p.meanwhile()
	return p.Journal.Begin(ctx, entry)
}

func TestAnEditUnderWayHoldsUpOnlyItsOwnFile(t *testing.T) {
	f := newFixture(t, tree{"a": "x", "b": "x", "c": "x"})
	other, free := *f.Editor, "b"
	if f.lockNumbers([]string{"a"})[0] == f.lockNumbers([]string{free})[0] {
		free = "c"
	}
	f.Journal = pausing{f.ledger, func() {
		if err := other.recoverOne(t.Context(), must(f.ledger.Pending(t.Context()))[0], true, time.Now()); err == nil || !strings.Contains(err.Error(), "a may be half changed") {
			t.Errorf("got %v", err)
		}
		must(other.Apply(t.Context(), Request{Steps: []Step{remove(free)}}))
		cancelled, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := other.Apply(cancelled, Request{Steps: []Step{remove("a")}}); err == nil || !strings.Contains(err.Error(), "waiting for the lock") {
			t.Errorf("got %v", err)
		}
	}}
	f.do(replace("a", "x", "y"))
	if f.tree()["a"] != "y" || f.entries() != 2 || len(f.notices) != 0 {
		t.Errorf("got %q, %d entries, and the notices %q", f.tree(), f.entries(), f.notices)
	}
}

func TestAnotherProgramsWriteIsNotLost(t *testing.T) {
	f := newFixture(t, tree{"a": "x"})
	f.Journal = pausing{f.ledger, func() { testkit.Write(t, f.root, "a", "saved in an editor") }}
	if _, err := f.try(replace("a", "x", "y")); !errors.Is(err, ErrStale) {
		t.Errorf("got %v", err)
	}
	f.holds(tree{"a": "saved in an editor"})
}

func TestNestedRootsShareALock(t *testing.T) {
	const each = 15
	outer := newFixture(t, tree{"sub/a": "end"})
	inner := openFixture(t, filepath.Join(outer.root, "sub"))
	userLocks := t.TempDir()
	var editors sync.WaitGroup
	for path, f := range map[string]*fixture{"sub/a": outer, "a": inner} {
		f.LockDirs = append(f.LockDirs, userLocks)
		editors.Go(func() {
			for range each {
				if _, err := f.try(replace(path, "end", "+end")); err != nil {
					t.Error(err)
				}
			}
		})
	}
	editors.Wait()
	inner.holds(tree{"a": strings.Repeat("+", 2*each) + "end"})
}

func TestRecoveryGoesOnWhileAnotherProjectHoldsTheUsersLocks(t *testing.T) {
	f := newFixture(t, beforeKill)
	f.LockDirs = append(f.LockDirs, t.TempDir())
	f.interrupt(1)
	defer must(f.lockIn(t.Context(), f.LockDirs[1:], []string{"a"}, time.Second))()
	if err := f.Recover(t.Context(), false); err == nil || !strings.Contains(err.Error(), "may be half changed") {
		t.Errorf("where nothing may be written: %v", err)
	}
	must(0, f.Recover(t.Context(), true))
	f.holds(beforeKill)
}

func TestOneFolderOfLocksIsEnough(t *testing.T) {
	f := newFixture(t, tree{"a": "x"})
	impossible := filepath.Join(f.root, "a", "locks")
	f.LockDirs = append(f.LockDirs, impossible)
	f.do(replace("a", "x", "y"))
	f.LockDirs = []string{impossible}
	if _, err := f.try(replace("a", "y", "z")); err == nil {
		t.Error("edited with no lock at all")
	}
}
