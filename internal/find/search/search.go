package search

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"pith/internal/base/glob"
	"pith/internal/base/index"
	"pith/internal/base/source"
	"pith/internal/find/imports"
)

// The sizes of the longest query, and of the longest pattern or path.
const (
	MaxQueryLength   = 256 << 10
	maxPatternLength = 8 << 10
)

// DefaultTopK is how many hits a brief reply has.
const DefaultTopK = 3

// Request is one search.
type Request struct {
	Query string
	// IsDescription says that Query tells what one function does, however it reads.
	IsDescription bool
	TopK          int
	Scope         glob.Pattern
	Explain       bool
	Ranking       *Ranking       // nil for the default
	Imports       *imports.Cache // for a pasted issue; nil works, but keeps nothing
	Meaning       Meaning        // nil for words alone
	// LeastHits asks for more runners-up, so that there are this many hits in all.
	LeastHits int
	Grep
	// MaxTokens is the reply's budget, past which a pattern's lines need not be listed.
	MaxTokens int
}

// Meaning says how near the text of each file is to the query, by a model.
type Meaning interface {
	// OfFile and OfLines give 0 for no likeness, up to 1 for the best there is.
	OfFile(id int) float64
	OfLines(id, start, end int) float64
	// BestLines is the lines of a file that are most like the query.
	BestLines(id int) (start, end int)
}

func (r Request) check(limit int) error {
	if len(r.Query) > limit {
		return fmt.Errorf("the query has %d bytes, and the limit is %d; search for a part of it", len(r.Query), limit)
	}
	return nil
}

// newResult starts a result, with the files in scope that cannot be searched.
func newResult(view *source.View, request Request, action string) *Result {
	skipped := slices.DeleteFunc(slices.Clone(view.Skipped()), func(skip index.Skip) bool {
		return !request.Scope.Match(skip.Path) || view.Overlays.Hidden(skip.Path)
	})
	return &Result{Action: action, Results: []Hit{}, Skipped: skipped.Counts(), skipped: skipped, scope: request.Scope.String(), overlays: view.Overlays}
}

// scored is a file with its rank. Ties go to the lower ID, which is the earlier path.
type scored struct {
	id    int
	score float64
}

func byScore(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.id, b.id)) }

var textBuffers = sync.Pool{New: func() any { return new([]byte) }}

// withText lends a file's text to use. A file that was deleted during the call
// is passed over.
func withText(view *source.View, id int, use func(content []byte) error) error {
	buffer := textBuffers.Get().(*[]byte)
	defer textBuffers.Put(buffer)
	*buffer = slices.Grow((*buffer)[:0], int(view.Index.At(id).Size))
	content, err := view.TextAt(*buffer, id)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return use(content)
}
