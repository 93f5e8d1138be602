package workspace

import (
	"context"
	"slices"
	"time"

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
	linked  bool
}

// Changes is what a scan found.
type Changes struct {
	// Complete says that Entries is every file, and not only those that changed.
	Complete bool
	Entries  []Entry  // sorted by path
	Removed  []string // sorted
}

// sweepEvery bounds how long the one write that a watch cannot see stays
// unseen: one through a hard link that was made outside the root since.
const sweepEvery = time.Minute

// Scanner reports the project's files and their changes. It takes one call at
// a time.
type Scanner struct {
	workspace *Workspace
	watcher   *watcher // nil if every scan is a sweep

	last         *walk // nil if the next scan must be a sweep
	swept        time.Time
	folders      map[string]*folder
	linked       []string // folders that hold a file with several hard links
	linksChecked time.Time
}

// NewScanner makes a scanner. One that watches makes later scans cheap.
func (w *Workspace) NewScanner(watch bool) *Scanner {
	scanner := &Scanner{workspace: w}
	if watch {
		scanner.watcher = newWatcher()
	}
	return scanner
}

// Close stops watching.
func (s *Scanner) Close() {
	if s.watcher != nil {
		s.watcher.close()
	}
}

// Method says in words how changes are noticed.
func (s *Scanner) Method() string {
	switch {
	case s.watcher == nil:
		return "stat sweep on each call"
	case s.watcher.problem() != "":
		return "stat sweep on each call: " + s.watcher.problem()
	default:
		return "inotify"
	}
}

// Forget makes the next scan complete, for a caller that lost the last.
func (s *Scanner) Forget() { s.last = nil }

// Scan reports every write that was finished before it was called. Forced names
// files to list even though a rule hides them.
func (s *Scanner) Scan(ctx context.Context, forced []glob.Pattern) (Changes, error) {
	if s.watcher == nil {
		return s.sweep(ctx, forced, nil)
	}
	written, complete := s.watcher.drain()
	if complete && s.last != nil && time.Since(s.swept) < sweepEvery && slices.Equal(forced, s.last.forced) && s.last.dependencies.hold() {
		if changes, ok := s.rescan(ctx, written); ok {
			return changes, nil
		}
	}
	return s.sweep(ctx, forced, written)
}

func (s *Scanner) sweep(ctx context.Context, forced []glob.Pattern, written map[string][]string) (Changes, error) {
	s.last, s.linksChecked = nil, time.Now()
	pass := &walk{workspace: s.workspace, forced: forced, watcher: s.watcher}
	if s.watcher != nil {
		s.watcher.restart()
	}
	root, err := pass.run(ctx)
	if err != nil {
		return Changes{}, err
	}
	if s.watcher != nil {
		s.watcher.prune()
		s.last, s.swept, s.folders, s.linked = pass, time.Now(), map[string]*folder{}, nil
		s.remember(root, written)
	}
	count := 0
	root.each(func(*Entry) { count++ })
	entries := make([]Entry, 0, count)
	root.each(func(entry *Entry) { entries = append(entries, *entry) })
	return Changes{Complete: true, Entries: entries}, nil
}

func (s *Scanner) remember(f *folder, written map[string][]string) {
	s.folders[f.path] = f
	markWritten(f, written[f.path])
	if slices.ContainsFunc(f.entries, func(entry Entry) bool { return entry.linked }) {
		s.linked = append(s.linked, f.path)
	}
	for _, subfolder := range f.subfolders {
		s.remember(subfolder, written)
	}
}

func markWritten(f *folder, names []string) {
	for _, name := range names {
		if i, found := findEntry(f.entries, prefixOf(f.path)+name); found {
			f.entries[i].Written = true
		}
	}
}
