package overview

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"pith/internal/base/index"
	"pith/internal/base/source"
	"pith/internal/base/syntax"
)

// baselineTokens is the size of the overview that heads a stored baseline.
const baselineTokens = 4000

// Tracked is the files of a scope that have symbols to follow, as a snapshot
// needs them.
type Tracked struct {
	*source.View
	scope   Coverage
	builder *Builder
	hashes  func() map[string]uint64
	strong  map[string]bool
}

// Track returns the files of scope in view. It does no work until asked.
func (s *Builder) Track(view *source.View, scope Coverage) *Tracked {
	return &Tracked{View: view, scope: scope, builder: s, hashes: sync.OnceValue(func() map[string]uint64 {
		hashes := map[string]uint64{}
		for _, path := range view.Paths() {
			if language := view.Language(path); language != "" && scope.speaks(language) && scope.covers(path) {
				file, _ := view.File(path)
				hashes[path] = file.Hash
			}
		}
		return hashes
	})}
}

// Version differs whenever Files could.
func (t *Tracked) Version() string {
	return fmt.Sprintf("%d %d %s", t.View.Version(), t.Overlays.Key, t.scope.key())
}

// Files gives the hash of each file's text, by path.
func (t *Tracked) Files() map[string]uint64 { return t.hashes() }

// Covers reports whether the scope and the overlays let a path in. A file that
// the index skips, as too large or unreadable, is not gone either.
func (t *Tracked) Covers(path string) bool {
	_, skipped := slices.BinarySearchFunc(t.Skipped(), path, func(skip index.Skip, path string) int { return strings.Compare(skip.Path, path) })
	return !skipped && t.scope.covers(path) && !t.Overlays.Hidden(path)
}

// ModTime is when a file was last written.
func (t *Tracked) ModTime(path string) time.Time {
	file, _ := t.File(path)
	return file.ModTime
}

// Parse outlines any version of a file.
func (t *Tracked) Parse(ctx context.Context, path string, text []byte) (*syntax.Outline, error) {
	return t.Parser.Outline(ctx, path, text)
}

// Strong reports whether the overview of the whole scope gives a file its symbols.
func (t *Tracked) Strong(ctx context.Context, path string) (bool, error) {
	if level := t.scope.levelOf(path); level != undecided {
		return level == strong, nil
	}
	if t.strong == nil {
		t.builder.mutex.Lock()
		defer t.builder.mutex.Unlock()
		ranked, err := t.builder.rankedTree(ctx, t.View, t.scope, "")
		if err != nil {
			return false, err
		}
		t.strong = map[string]bool{}
		for _, file := range ranked.files {
			t.strong[file.path] = file.level == strong
		}
	}
	return t.strong[path], nil
}

// Describe is the overview of the whole scope.
func (t *Tracked) Describe(ctx context.Context) (string, error) {
	plain := t.scope
	plain.Template = "plain"
	overview, err := t.builder.Overview(ctx, t.View, Request{Scope: plain, MaxTokens: baselineTokens})
	if err != nil {
		return "", err
	}
	return overview.Text, nil
}
