package baseline

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"pith/internal/base/parallel"
	"pith/internal/base/syntax"
	"pith/internal/base/words"
)

// history is a baseline with all its revisions applied.
type history struct {
	at     storeDir
	stamp  string
	latest int
	files  map[string]storedFile
	hashes map[string]bool
	// unchangedAt is a version of the tree that was found to hold nothing new.
	unchangedAt string
	// blindUntil is when the newest record was written, if its writer lacked laterLanguages.
	blindUntil time.Time
}

type storedFile struct {
	hash uint64
	// revision is the one whose archive holds the text.
	revision int
}

// history reads a snapshot, unless it is the one last read. Without a baseline
// it returns nil.
func (s *Store) history(at storeDir) (*history, error) {
	stamp := at.stamp()
	if stamp == "" {
		return nil, nil
	}
	if s.last != nil && s.last.at == at && s.last.stamp == stamp {
		return s.last, nil
	}
	past := &history{at: at, stamp: stamp, latest: len(recordsIn(at.revisions())), files: map[string]storedFile{}, hashes: map[string]bool{}}
	for number := range past.latest + 1 {
		file := at.revision(number)
		if number == 0 {
			file = at.baseline()
		}
		r, err := readRecord(file)
		if err != nil {
			return nil, unusable(s.display(file), err)
		}
		if past.apply(number, r); !r.knowsLater {
			if info, err := os.Stat(file); err == nil {
				past.blindUntil = info.ModTime()
			}
		}
	}
	s.last = past
	return past, nil
}

func unusable(file string, cause error) error {
	if errors.Is(cause, errNewer) {
		return fmt.Errorf("cannot use %s: %w; upgrade pith", file, cause)
	}
	return fmt.Errorf("cannot use %s: %w; `pith tree reset` starts a new baseline", file, cause)
}

func (h *history) apply(number int, r record) {
	h.blindUntil = time.Time{}
	for path, hash := range r.files {
		h.files[path] = storedFile{hash, number}
	}
	for _, path := range r.gone {
		delete(h.files, path)
	}
	for _, change := range r.changes {
		h.hashes[change.Hash] = true
	}
}

// difference is what a revision would hold.
type difference struct {
	changes []Change
	texts   map[string][]byte
	gone    []string
}

func (d difference) text(path string) ([]byte, error) { return d.texts[path], nil }

func (h *history) compare(ctx context.Context, tree Tree) (difference, error) {
	if h.unchangedAt == tree.Version() {
		return difference{}, nil
	}
	stored := &textReader{at: h.at, archives: map[int]*zip.ReadCloser{}}
	defer stored.close()
	paths := h.differing(tree)
	pairs := make([]filePair, len(paths))
	err := parallel.Each(ctx, len(paths), func(i int) (err error) {
		pairs[i], err = h.loadPair(ctx, tree, stored, paths[i])
		return err
	})
	if err != nil {
		return difference{}, err
	}
	found := difference{texts: map[string][]byte{}, changes: changesOf(pairs)}
	for i, pair := range pairs {
		if pair.exists {
			found.texts[paths[i]] = pair.text
		} else {
			found.gone = append(found.gone, paths[i])
		}
	}
	if len(found.changes) == 0 {
		h.unchangedAt = tree.Version()
	}
	return found, nil
}

// differing lists the files whose text is not the stored one.
func (h *history) differing(tree Tree) []string {
	current := tree.Files()
	paths := map[string]bool{}
	for path, hash := range current {
		if stored, known := h.files[path]; !known || stored.hash != hash {
			paths[path] = true
		}
	}
	for path := range h.files {
		if _, exists := current[path]; !exists && tree.Covers(path) {
			paths[path] = true
		}
	}
	return slices.Sorted(maps.Keys(paths))
}

// filePair is one file before and now.
type filePair struct {
	before, after []item
	text          []byte
	exists        bool
}

func (h *history) loadPair(ctx context.Context, tree Tree, stored *textReader, path string) (pair filePair, err error) {
	if file, known := h.files[path]; known {
		text, err := stored.read(file)
		if err != nil {
			return pair, unusable(h.at.texts(file.revision), err)
		}
		if pair.before, err = itemsOf(ctx, tree, path, text); err != nil {
			return pair, err
		}
	}
	if _, listed := tree.Files()[path]; !listed {
		return pair, nil
	}
	if pair.text, err = tree.Text(path); errors.Is(err, fs.ErrNotExist) {
		return pair, nil
	} else if err != nil {
		return pair, err
	}
	pair.exists = true
	pair.after, err = itemsOf(ctx, tree, path, pair.text)
	// Such a file was there all along, and is taken in with the next revision.
	if tree.ModTime(path).Before(h.blindUntil) && words.Among(syntax.Detect(path, pair.text), laterLanguages) {
		pair.before = pair.after
	}
	return pair, err
}

// label gives each change its scope, and a hash that no other change has.
func (h *history) label(ctx context.Context, tree Tree, number int, changes []Change) error {
	taken := maps.Clone(h.hashes)
	for i := range changes {
		change := &changes[i]
		strong, err := tree.Strong(ctx, change.Path)
		if err != nil {
			return err
		}
		change.Revision, change.Scope = revisionName(number), "weak"
		if strong {
			change.Scope = "strong"
		}
		identity := strings.Join([]string{change.Revision, string(change.Action), change.Path, change.Qualified, change.Text}, "\x00")
		for seed := uint64(0); change.Hash == "" || taken[change.Hash]; seed++ {
			change.Hash = fmt.Sprintf("%08x", uint32(xxh3.HashStringSeed(identity, seed)))
		}
		taken[change.Hash] = true
	}
	return nil
}
