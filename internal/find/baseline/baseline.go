// Package baseline records how a project's symbols and dependencies change, as
// a baseline and numbered revisions. It never changes a revision once written,
// and never replaces or removes a file that it did not write.
//
// The baseline keeps each file's text rather than its symbols. So only files
// that change are ever compared, both sides by the same parser.
package baseline

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"pith/internal/base/safefile"
	"pith/internal/base/syntax"
	"pith/internal/base/workspace"
)

// Tree is the files of a scope as they are now.
type Tree interface {
	// Version differs whenever Files could.
	Version() string
	// Files gives the xxh3 hash of each file's text, by path.
	Files() map[string]uint64
	// Covers reports whether a path would be in Files if it existed. A file
	// that only left the scope has not been removed.
	Covers(path string) bool
	Text(path string) ([]byte, error)
	ModTime(path string) time.Time
	Parse(ctx context.Context, path string, text []byte) (*syntax.Outline, error)
	Strong(ctx context.Context, path string) (bool, error)
	// Describe is the overview that heads a new baseline.
	Describe(ctx context.Context) (string, error)
}

// Store is the snapshots of all scopes of a project. It is safe for concurrent
// use, also by several processes.
type Store struct {
	root, dir string

	mutex sync.Mutex
	last  *history
}

// NewStore keeps snapshots under dir, and names their files relative to root.
func NewStore(root, dir string) *Store { return &Store{root: root, dir: dir} }

// mostListedBytes bounds the text whose symbols a first check lists, since it
// has to parse all of that.
const mostListedBytes = 8 << 20

// Check records what changed in tree as a new revision. As in ctree, a first
// check has every symbol as added.
func (s *Store) Check(ctx context.Context, key Key, tree Tree) (*Checked, error) {
	return s.update(ctx, key, tree, false)
}

// Reset starts a new baseline. The hashes of earlier revisions still resolve.
func (s *Store) Reset(ctx context.Context, key Key, tree Tree) (*Checked, error) {
	return s.update(ctx, key, tree, true)
}

func (s *Store) update(ctx context.Context, key Key, tree Tree, reset bool) (*Checked, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	at, err := s.locate(key)
	if err != nil {
		return nil, err
	}
	unlock, err := at.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if reset {
		if err := os.Remove(at.baseline()); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	past, err := s.history(at)
	if err != nil {
		return nil, err
	}
	if past != nil {
		return s.advance(ctx, past, tree)
	}
	paths := slices.Sorted(maps.Keys(tree.Files()))
	if reset {
		return s.start(ctx, at, tree, paths)
	}
	return s.first(ctx, at, tree, paths)
}

// first starts a baseline with only the files past the limit, so that all others are new.
func (s *Store) first(ctx context.Context, at storeDir, tree Tree, paths []string) (*Checked, error) {
	room := mostListedBytes
	unlisted := slices.DeleteFunc(paths, func(path string) bool {
		if room >= 0 {
			text, _ := tree.Text(path) // comparing it will meet the same error
			room -= len(text)
		}
		return room >= 0
	})
	started, err := s.start(ctx, at, tree, unlisted)
	if err != nil {
		return nil, err
	}
	s.last = nil
	past, err := s.history(at)
	if err != nil {
		return nil, err
	}
	checked, err := s.advance(ctx, past, tree)
	if err == nil {
		checked.Before, checked.Baseline, checked.Files, checked.Unlisted = "", started.Baseline, len(tree.Files()), started.Files
	}
	return checked, err
}

func (s *Store) start(ctx context.Context, at storeDir, tree Tree, paths []string) (*Checked, error) {
	overview, err := tree.Describe(ctx)
	if err != nil {
		return nil, err
	}
	if err := at.setRevisionsAside(); err != nil {
		return nil, err
	}
	files, err := writeTexts(ctx, at.texts(0), paths, tree.Text)
	if err != nil {
		return nil, err
	}
	if err := safefile.Write(at.baseline(), record{overview: overview, files: files}.encode(), fileMode); err != nil {
		return nil, err
	}
	checked := s.checked(at, 0)
	checked.Baseline, checked.Files = s.display(at.baseline()), len(files)
	return checked, nil
}

func (s *Store) advance(ctx context.Context, past *history, tree Tree) (*Checked, error) {
	checked := s.checked(past.at, past.latest)
	found, err := past.compare(ctx, tree)
	if err != nil || len(found.changes) == 0 {
		return checked, err
	}
	number := past.latest + 1
	if err := past.label(ctx, tree, number, found.changes); err != nil {
		return nil, err
	}
	// The texts go first: a revision exists once its own file does.
	files, err := writeTexts(ctx, past.at.texts(number), slices.Sorted(maps.Keys(found.texts)), found.text)
	if err != nil {
		return nil, err
	}
	revision := record{files: files, gone: found.gone, changes: found.changes}
	if err := safefile.Write(past.at.revision(number), revision.encode(), fileMode); err != nil {
		return nil, err
	}
	past.apply(number, revision)
	past.stamp, past.latest, past.unchangedAt = past.at.stamp(), number, ""
	checked.After, checked.File, checked.Changes = revisionName(number), s.display(past.at.revision(number)), found.changes
	for _, change := range found.changes {
		checked.Hashes = append(checked.Hashes, change.Hash)
	}
	return checked, nil
}

func (s *Store) checked(at storeDir, latest int) *Checked {
	checked := &Checked{
		Frequency: "always", Action: "generate", Before: revisionName(latest), After: revisionName(latest),
		Hashes: []string{}, Changes: []Change{},
	}
	if at.passedOver != "" {
		checked.Foreign = s.display(at.passedOver)
	}
	return checked
}

// display is a file's path relative to the root, if it lies there.
func (s *Store) display(path string) string {
	if relative, inside := workspace.Within(s.root, path); inside {
		return relative
	}
	return path
}
