package workspace

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"pith/internal/base/git"
	"pith/internal/base/glob"
	"pith/internal/base/parallel"
)

// sweepEvery bounds how long the one write that a watch cannot see stays
// unseen: one through a hard link that was made outside the root since.
const sweepEvery = time.Minute

// watchedTree is a workspace's folders as last read, with the watcher that says
// which to read again.
type watchedTree struct {
	mutex   sync.Mutex
	readers []*Scanner
	watcher *watcher
	forced  []glob.Pattern

	last         *walk // nil if the next update must be a sweep
	swept        time.Time
	folders      map[string]*folder
	linked       []string // folders that hold a file with several hard links
	linksChecked time.Time
	// written is the names that events gave in each folder. It outlasts an
	// update that is cancelled, since another reader still needs them.
	written map[string][]string
}

// join reports false if there can be no watcher.
func (t *watchedTree) join(reader *Scanner) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.watcher == nil {
		if t.watcher = newWatcher(); t.watcher == nil {
			return false
		}
		t.written = map[string][]string{}
	}
	t.readers = append(t.readers, reader)
	return true
}

func (t *watchedTree) leave(reader *Scanner) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.readers = slices.DeleteFunc(t.readers, func(other *Scanner) bool { return other == reader }); len(t.readers) == 0 {
		t.watcher.close()
		t.watcher, t.last, t.folders = nil, nil, nil
	}
}

// report tells every reader that a file changed, came or went.
func (t *watchedTree) report(path string, written bool) {
	for _, reader := range t.readers {
		reader.pending[path] = reader.pending[path] || written
	}
}

func (t *watchedTree) update(ctx context.Context, w *Workspace) error {
	isFollowing := t.watcher.drain(t.written) && t.last != nil && time.Since(t.swept) < sweepEvery &&
		slices.Equal(t.forced, t.last.forced) && t.last.dependencies.hold()
	if !isFollowing || !t.rescan(ctx) {
		if err := t.sweep(ctx, w); err != nil {
			return err
		}
	}
	for folder, names := range t.written {
		for _, name := range names {
			if entry, found := t.entry(prefixOf(folder) + name); found {
				t.report(entry.Path, true)
			}
		}
	}
	clear(t.written)
	return nil
}

func (t *watchedTree) sweep(ctx context.Context, w *Workspace) error {
	t.last, t.linksChecked = nil, time.Now()
	pass := &walk{workspace: w, forced: t.forced, watcher: t.watcher}
	t.watcher.restart()
	root, err := pass.run(ctx)
	if err != nil {
		return err
	}
	t.watcher.prune()
	t.last, t.swept, t.folders, t.linked = pass, time.Now(), map[string]*folder{}, nil
	t.remember(root)
	for _, reader := range t.readers {
		reader.listAll = true
		// An idle reader would otherwise gather every name that ever came and went.
		maps.DeleteFunc(reader.pending, func(path string, _ bool) bool { _, found := t.entry(path); return !found })
	}
	return nil
}

func (t *watchedTree) remember(f *folder) {
	t.folders[f.path] = f
	if slices.ContainsFunc(f.entries, func(entry Entry) bool { return entry.linked }) {
		t.linked = append(t.linked, f.path)
	}
	for _, subfolder := range f.subfolders {
		t.remember(subfolder)
	}
}

func (t *watchedTree) entry(path string) (Entry, bool) {
	if f := t.folders[path[:max(strings.LastIndexByte(path, '/'), 0)]]; f != nil {
		if i, found := findEntry(f.entries, path); found {
			return f.entries[i], true
		}
	}
	return Entry{}, false
}

func findEntry(entries []Entry, path string) (int, bool) {
	return slices.BinarySearchFunc(entries, path, func(entry Entry, path string) int { return strings.Compare(entry.Path, path) })
}

// rescan reads just the folders in which something happened. It reports false
// for a change that reaches further, to a subfolder or to the rules.
func (t *watchedTree) rescan(ctx context.Context) bool {
	changed, now := make([]bool, len(t.linked)), time.Now()
	if parallel.Each(ctx, len(changed), func(i int) error { changed[i] = t.linksChanged(t.folders[t.linked[i]]); return nil }) != nil {
		return false
	}
	t.linksChecked = now
	for i, path := range t.linked {
		if _, due := t.written[path]; changed[i] && !due && !t.rescanFolder(t.folders[path], nil) {
			return false
		}
	}
	for path, names := range t.written {
		if !t.rescanFolder(t.folders[path], names) {
			return false
		}
	}
	return true
}

// linksChanged checks a folder's files with several names, since a write through
// another name raises no event here.
func (t *watchedTree) linksChanged(f *folder) bool {
	opened, err := t.last.workspace.openFolder(f.path)
	if err != nil {
		return true
	}
	defer opened.close()
	nameStart := len(prefixOf(f.path))
	return slices.ContainsFunc(f.entries, func(entry Entry) bool {
		if !entry.linked {
			return false
		}
		stamp, _, err := opened.stamp(entry.Path[nameStart:])
		return err != nil || stamp != entry.Stamp || stamp.RacyAt(t.linksChecked)
	})
}

func (t *watchedTree) rescanFolder(f *folder, names []string) bool {
	if f == nil || f.foreign {
		return f != nil && !slices.Contains(names, gitName)
	}
	fresh := *f
	t.last.read(&fresh, false)
	for _, name := range names {
		isNamed := func(subfolder *folder) bool { return subfolder.path[len(prefixOf(f.path)):] == name }
		if name == gitName || name == gitIgnoreName || name == pithIgnoreName || git.Installed(f.path, name) != nil ||
			slices.ContainsFunc(f.subfolders, isNamed) || slices.ContainsFunc(fresh.subfolders, isNamed) {
			return false
		}
	}
	for _, entry := range fresh.entries {
		var old Entry
		if i, found := findEntry(f.entries, entry.Path); found {
			old = f.entries[i]
		}
		if entry.linked && !old.linked {
			// The file's other names may be in folders that no event points to.
			return false
		}
		if entry != old || entry.linked {
			t.report(entry.Path, false)
		}
	}
	for _, old := range f.entries {
		if _, found := findEntry(fresh.entries, old.Path); !found {
			t.report(old.Path, false)
		}
	}
	f.entries = fresh.entries
	return true
}
