//go:build linux || darwin

package edit

import (
	"crypto/rand"
	"encoding/hex"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"pith/internal/testkit"
)

func (f *fixture) path(name string) string { return filepath.Join(f.root, name) }

func (f *fixture) prepare(errs ...error) {
	f.t.Helper()
	for _, err := range errs {
		if err != nil {
			f.t.Fatal(err)
		}
	}
}

func TestSymlinkStaysASymlink(t *testing.T) {
	f := newFixture(t, tree{"real": "one\n"})
	f.prepare(os.Symlink("real", f.path("link")), os.Symlink(f.path("real"), f.path("absolute")))
	f.do(replace("link", "one", "two"), replace("absolute", "two", "three"))
	edited := tree{"real": "three\n", "link": "-> real", "absolute": "-> " + f.path("real")}
	f.holds(edited)
	result := f.do(move("link", "moved"), remove("absolute"))
	f.holds(tree{"real": "three\n", "moved": "-> real"})
	must(f.undo(result.ID))
	f.holds(edited)
}

func TestSymlinksLeadNoWriteAstray(t *testing.T) {
	outside := newFixture(t, tree{"file": "x"})
	f := newFixture(t, tree{".git/config": "x", "dir/a": "x"})
	f.prepare(os.Symlink(outside.root, f.path("out")), os.Symlink(outside.path("file"), f.path("file")),
		os.Symlink(outside.path("new"), f.path("dangling")), os.Symlink(".git", f.path("alias")),
		os.Symlink(".git/config", f.path("config")), os.Symlink("loop", f.path("loop")), unix.Mkfifo(f.path("pipe"), 0o644))
	f.refuses("outside the project", replace("file", "x", "y"))
	f.refuses("outside the project", create("out/new", "y"))
	f.refuses("outside the project", remove("out/file"))
	f.refuses("outside the project", move("dir/a", "out/a"))
	f.refuses("exists", create("dangling", "y"))
	f.refuses("leads to no file", replace("loop", "loop", "y"))
	f.refuses("cannot be edited", create("alias/hooks/x", "y"))
	f.refuses("cannot be edited", replace("config", "x", "y"))
	f.refuses("not a regular file", replace("pipe", "x", "y"))

	deleted := f.do(remove("dir/a"))
	f.prepare(os.Remove(f.path("dir")), os.Symlink(".git", f.path("dir")))
	if _, err := f.undo(deleted.ID); err == nil {
		t.Error("an undo followed a new link into .git")
	}
	outside.holds(tree{"file": "x"})
}

func TestModeStays(t *testing.T) {
	f := newFixture(t, tree{"a": "x"})
	wantMode := func(name string, want fs.FileMode) {
		t.Helper()
		if got := must(os.Stat(f.path(name))).Mode(); got != want {
			t.Errorf("%s has mode %v, want %v", name, got, want)
		}
	}
	defer unix.Umask(unix.Umask(0o027))
	f.prepare(os.Chmod(f.path("a"), 0o775))
	edit := f.do(replace("a", "x", "y"), move("a", "b"), create("c", ""))
	wantMode("b", 0o775)
	wantMode("c", 0o640)
	must(f.undo(f.do(remove("b")).ID))
	wantMode("b", 0o775)
	f.prepare(os.Chmod(f.path("b"), 0o600))
	must(f.undo(edit.ID))
	wantMode("a", 0o600)
}

func TestReadOnlyFileIsRefused(t *testing.T) {
	f := newFixture(t, tree{"a": "x"})
	f.prepare(os.Chmod(f.path("a"), 0o444))
	f.refuses("is read-only", replace("a", "x", "y"))
	f.refuses("is read-only", remove("a"))
}

func TestHardLinkIsPartedAndReported(t *testing.T) {
	f, outside := newFixture(t, tree{"a": "x"}), newFixture(t, nil)
	f.prepare(os.Link(f.path("a"), outside.path("twin")))
	if reply := rendered(f.do(replace("a", "x", "y"))); !strings.Contains(reply, "other hard links") {
		t.Errorf("got %q", reply)
	}
	outside.holds(tree{"twin": "x"})
}

// A limit on file size fails a write part way, as a full disk does, and needs
// no right to mount one.
func TestFailedWriteLeavesTheOldFiles(t *testing.T) {
	const limit = 1 << 20
	f := newFixture(t, tree{"a": "x"})
	testkit.Write(t, f.root, "big", strings.Repeat("filler\n", limit/6)+"end")
	f.do(replace("big", "end", "END"))
	f.prepare(f.ledger.Store.Close())
	var usual unix.Rlimit
	f.prepare(unix.Getrlimit(unix.RLIMIT_FSIZE, &usual), unix.Setrlimit(unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: limit, Max: usual.Max}))
	defer func() { f.prepare(unix.Setrlimit(unix.RLIMIT_FSIZE, &usual)) }()
	f.refuses("nothing was changed; big: file too large", replace("a", "x", "y"), replace("big", "END", "end"), create("a2/new", ""))
	noise := make([]byte, 2*limit) // which no packing shrinks
	_, _ = rand.Read(noise)
	f.refuses("the ledger could not keep", create("huge", hex.EncodeToString(noise)))
	if f.entries() != 1 {
		t.Errorf("got %d entries", f.entries())
	}
}
