package workspace

import (
	"context"
	"maps"
	"slices"

	"pith/internal/base/glob"
)

// Reason says why a file is not searched. The index stores these numbers.
type Reason uint8

// The reasons.
const (
	NotSkipped Reason = iota
	Binary
	Minified
	Oversized
	Symlink
	Special
	Unreadable
	Secret
)

func (r Reason) String() string {
	return [...]string{"", "binary", "minified", "oversized", "symlink", "special", "unreadable", "secret"}[r&7]
}

// MarshalText gives the reason's name.
func (r Reason) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// Entry is a file that belongs to the project, or an unreadable folder, whose
// path ends in a slash.
type Entry struct {
	Path  string
	Stamp Stamp
	Skip  Reason
	// Written says that a watch saw the file change, whatever its stamp says.
	Written bool
	// Named says that it was asked for by name, so it is read even if it holds secrets.
	Named  bool
	linked bool
	forced bool // a rule hides it
}

// Changes is what a scan found.
type Changes struct {
	// Complete says that Entries is every file, and not only those that changed.
	Complete bool
	Entries  []Entry  // sorted by path
	Removed  []string // sorted; it may hold a file that came and went between two scans
}

// Scanner reports the project's files and their changes to one reader, such as
// the index. It takes one call at a time. The scanners of a workspace that watch
// share one watcher, and each is told of every change, whichever scan found it.
type Scanner struct {
	workspace *Workspace
	tree      *watchedTree // nil if every scan is a sweep

	// What this reader has not been told yet. The tree's mutex guards these.
	listAll bool
	pending map[string]bool // by path, whether a watch saw the file written
}

// NewScanner makes a scanner. One that watches makes later scans cheap.
func (w *Workspace) NewScanner(watch bool) *Scanner {
	scanner := &Scanner{workspace: w, listAll: true, pending: map[string]bool{}}
	if watch && w.watched.join(scanner) {
		scanner.tree = &w.watched
	}
	return scanner
}

// Close stops watching.
func (s *Scanner) Close() {
	if s.tree != nil {
		s.tree.leave(s)
		s.tree = nil
	}
}

// Method says in words how changes are noticed.
func (s *Scanner) Method() string {
	if s.tree == nil {
		return "stat sweep on each call"
	}
	s.tree.mutex.Lock()
	defer s.tree.mutex.Unlock()
	if problem := s.tree.watcher.problem(); problem != "" {
		return "stat sweep on each call: " + problem
	}
	return "inotify"
}

// Forget makes the next scan complete, for a caller that lost the last.
func (s *Scanner) Forget() {
	if s.tree != nil {
		s.tree.mutex.Lock()
		defer s.tree.mutex.Unlock()
		s.tree.last = nil
	}
}

// Scan reports every write that was finished before it was called. Forced names
// files to list even though a rule hides them.
func (s *Scanner) Scan(ctx context.Context, forced []glob.Pattern) (Changes, error) {
	if s.tree == nil {
		root, err := (&walk{workspace: s.workspace, forced: forced}).run(ctx)
		if err != nil {
			return Changes{}, err
		}
		return Changes{Complete: true, Entries: root.list()}, nil
	}
	s.tree.mutex.Lock()
	defer s.tree.mutex.Unlock()
	s.tree.forced = forced
	return s.catchUp(ctx)
}

// ScanUnforced is Scan with nothing forced. It leaves the shared tree as another
// reader forces it, since each change to that costs a sweep.
func (s *Scanner) ScanUnforced(ctx context.Context) (Changes, error) {
	if s.tree == nil {
		return s.Scan(ctx, nil)
	}
	s.tree.mutex.Lock()
	defer s.tree.mutex.Unlock()
	changes, err := s.catchUp(ctx)
	changes.Entries = slices.DeleteFunc(changes.Entries, func(entry Entry) bool { return entry.forced })
	for i, entry := range changes.Entries {
		if changes.Entries[i].Named = false; entry.Named && entry.Skip == NotSkipped && IsSecret(entry.Path) {
			changes.Entries[i] = Entry{Path: entry.Path, Skip: Secret}
		}
	}
	return changes, err
}

func (s *Scanner) catchUp(ctx context.Context) (Changes, error) {
	if err := s.tree.update(ctx, s.workspace); err != nil {
		return Changes{}, err
	}
	changes := Changes{Complete: s.listAll}
	if s.listAll {
		changes.Entries = s.tree.folders[""].list()
	} else {
		for _, path := range slices.Sorted(maps.Keys(s.pending)) {
			if entry, found := s.tree.entry(path); found {
				changes.Entries = append(changes.Entries, entry)
			} else {
				changes.Removed = append(changes.Removed, path)
			}
		}
	}
	for path, written := range s.pending {
		if i, found := findEntry(changes.Entries, path); found {
			changes.Entries[i].Written = written
		}
	}
	s.listAll, s.pending = false, map[string]bool{}
	return changes, nil
}
