package shell

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"pith/internal/base/changeset"
	"pith/internal/base/git"
	"pith/internal/base/words"
	"pith/internal/base/workspace"
	"pith/internal/change/cmdline"
)

// Tracker finds the files that commands write. It goes by the file system's
// stamps and reads no file, so it needs no index.
type Tracker struct {
	files *workspace.Workspace

	mutex   sync.Mutex
	scanner *workspace.Scanner
	stamps  map[string]workspace.Stamp
	watches map[*Watch]bool
}

// NewTracker makes a tracker, which for a server watches the files.
func NewTracker(files *workspace.Workspace, serving bool) *Tracker {
	return &Tracker{files: files, scanner: files.NewScanner(serving), watches: map[*Watch]bool{}}
}

// Close stops watching.
func (t *Tracker) Close() error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.scanner.Close()
	return nil
}

// Watch is the changes since one command started.
type Watch struct {
	Since time.Time

	tracker *Tracker
	// existed says of each file written since, whether it was there before. It
	// is nil for a command that cannot write.
	existed map[string]bool
	git     *gitWatch
}

// Watch is called just before a command starts. End it with Changes or Cancel.
func (t *Tracker) Watch(ctx context.Context, command Command) (*Watch, error) {
	script := command.parse()
	watch := &Watch{Since: time.Now(), tracker: t}
	if onlyReads(script) {
		return watch, nil
	}
	watch.git = watchGit(ctx, t.files.Dir(), script)
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if err := t.catchUp(ctx); err != nil {
		return nil, err
	}
	watch.existed, t.watches[watch] = map[string]bool{}, true
	return watch, nil
}

// catchUp tells every watch of the changes since the last scan.
func (t *Tracker) catchUp(ctx context.Context) error {
	changes, err := t.scanner.ScanUnforced(ctx)
	if err != nil {
		return err
	}
	previous := t.stamps
	note := func(path string, existed bool) {
		for watch := range t.watches {
			if _, noted := watch.existed[path]; !noted {
				watch.existed[path] = existed
			}
		}
	}
	if changes.Complete {
		t.stamps = make(map[string]workspace.Stamp, len(changes.Entries))
	}
	for _, entry := range changes.Entries {
		// A file that was only opened for writing is Written too, so only the stamp counts.
		if stamp, existed := previous[entry.Path]; stamp != entry.Stamp && !strings.HasSuffix(entry.Path, "/") {
			note(entry.Path, existed)
		}
		t.stamps[entry.Path] = entry.Stamp
	}
	for _, path := range changes.Removed {
		if _, existed := t.stamps[path]; existed {
			delete(t.stamps, path)
			note(path, true)
		}
	}
	if changes.Complete {
		for path := range previous {
			if _, exists := t.stamps[path]; !exists {
				note(path, true)
			}
		}
	}
	return nil
}

// Cancel ends a watch, which may be nil, without a look at the files.
func (w *Watch) Cancel() {
	if w != nil {
		w.tracker.mutex.Lock()
		defer w.tracker.mutex.Unlock()
		delete(w.tracker.watches, w)
	}
}

// Changes ends the watch. It returns the files that were written, created or
// deleted, and those that a git command committed or staged, by path.
func (w *Watch) Changes(ctx context.Context) (written, versioned []changeset.File, err error) {
	if w.existed == nil {
		return nil, nil, nil
	}
	if written, err = w.written(ctx); err != nil {
		return nil, nil, err
	}
	if versioned, err = w.git.changes(ctx, w.Since); git.Unavailable(err) {
		err = nil
	}
	return written, versioned, err
}

func (w *Watch) written(ctx context.Context) (files []changeset.File, err error) {
	t := w.tracker
	defer w.Cancel()
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if err := t.catchUp(ctx); err != nil {
		return nil, err
	}
	for _, path := range slices.Sorted(maps.Keys(w.existed)) {
		// A file also comes and goes when an ignore rule changes.
		stamp, exists := t.stamps[path]
		switch existed := w.existed[path]; {
		case existed && exists:
			files = append(files, changeset.File{Path: path, ChangeType: changeset.Modified})
		case exists && (stamp.ChangeTime > w.Since.UnixNano() || stamp.RacyAt(w.Since) || stamp.ChangeTime == 0):
			files = append(files, changeset.File{Path: path, ChangeType: changeset.Created})
		case existed && workspace.StampOf(t.files.Abs(path)) == workspace.Stamp{}:
			files = append(files, changeset.File{Path: path, ChangeType: changeset.Deleted})
		}
	}
	return files, nil
}

// onlyReads reports a script of programs that cannot write, whatever their
// arguments. It spares the most common commands two scans.
func onlyReads(script *cmdline.Script) bool {
	const readers = ": true false exit echo printf pwd cd test [ sleep seq date which whoami ls cat head tail wc cut tr nl grep egrep rg jq diff cmp stat du df ps"
	return script.Problem == nil && !slices.ContainsFunc(script.Calls, func(call *cmdline.Call) bool {
		if call.Program == "" {
			return slices.ContainsFunc(call.Writes, func(target string) bool { return target != "/dev/null" })
		}
		if subcommand, git := call.Git(); git != nil {
			return git.Has("--output") || !words.Among(subcommand, "status log diff show blame grep rev-parse ls-files")
		}
		return call.ByPath || !words.Among(call.Program, readers)
	})
}
