package localize

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"

	"pith/internal/base/glob"
	"pith/internal/base/index"
	"pith/internal/base/parallel"
	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/text"
	"pith/internal/base/words"
	"pith/internal/find/imports"
	"pith/internal/find/issue"
)

// Request is one issue to localize.
type Request struct {
	Text    string
	Scope   glob.Pattern
	Hits    int
	Explain bool
	Imports *imports.Cache
}

// Search is one issue on its way through the stages. Run takes it through all of
// them; the benchmark stops after each, to fit the next.
type Search struct {
	*query
	view    *source.View
	request Request
	parsed  *issue.Issue

	files                  []indexed // by ID
	byStem                 map[string][]int
	sources, averageLength float32
	places                 map[int][]place
	calls                  map[int][]call

	matching, hidden int
	read             []*file
	units            []*unit

	// Buffers.
	postings []index.Posting
	matched  []match
	matchAt  []int32 // by ID, from 1
	stemmer  words.Stemmer
	scanners []*scanner
}

// Run ranks a project's functions by how likely the issue's fix is to change them.
func Run(ctx context.Context, view *source.View, request Request) (*Ranking, error) {
	s, model := NewSearch(view, request), Fitted()
	s.Weigh(ctx, model)
	if err := s.Read(ctx, model); err != nil {
		return nil, err
	}
	return s.Rank(model), nil
}

// NewSearch reads the issue.
func NewSearch(view *source.View, request Request) *Search {
	s := &Search{view: view, request: request, parsed: issue.Parse(request.Text), matchAt: make([]int32, view.Index.Len())}
	s.query = newQuery(s.parsed)
	s.describeFiles()
	s.addForms()
	s.addCompounds()
	s.markDeclaredNames()
	return s
}

// Weigh gathers what the index says of every file.
func (s *Search) Weigh(ctx context.Context, model *Model) {
	s.weighTerms(model)
	s.weighNames()
	s.weighFileNames()
	s.weighPlaces(s.parsed)
	s.weighQuotes(s.parsed.Quotes)
	s.weighTests()
	s.followCalls(ctx)
}

// scored is a file with its score. Ties go to the lower ID, which is the earlier path.
type scored struct {
	id    int
	score float64
}

func byScore(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.id, b.id)) }

// How many files are read: the likeliest, and the tests that match best.
const (
	filesRead = 30
	testsRead = 3
)

func (s *Search) shortlist(model *Model) (ids []int) {
	var files, tests []scored
	for id := range s.files {
		f, path := &s.files[id].signals, s.view.Index.Path(id)
		if f[fileText]+f[fileName]+f[fileFolder]+f[fileInTrace]+f[filePath]+f[fileCalledByNamed]+f[fileCalledByTest] > 0 && s.request.Scope.Match(path) {
			files = append(files, scored{id, dot(model.Shortlist, f[:]) + s.boost(path)})
		}
	}
	slices.SortFunc(files, byScore)
	s.matching = len(files)
	for _, f := range files {
		switch match := s.testMatch(f.id); {
		case len(ids) >= max(filesRead, s.request.Hits) && match == 0:
		case s.view.Overlays.Hidden(s.view.Index.Path(f.id)):
			if len(ids) < s.request.Hits {
				s.hidden++
			}
		case len(ids) < max(filesRead, s.request.Hits):
			ids = append(ids, f.id)
		default:
			tests = append(tests, scored{f.id, float64(match)})
		}
	}
	slices.SortFunc(tests, byScore)
	for _, test := range tests[:min(len(tests), testsRead)] {
		ids = append(ids, test.id)
	}
	return ids
}

// Read outlines the likeliest files, and measures each of their functions.
func (s *Search) Read(ctx context.Context, model *Model) error {
	ids := s.shortlist(model)
	s.read = make([]*file, len(ids))
	for range parallel.Workers() {
		s.scanners = append(s.scanners, &scanner{query: s.query, tokenOf: make(map[string]token, 1<<12)})
	}
	err := parallel.EachOn(ctx, len(s.scanners), len(ids), func(worker, i int) error {
		f := &file{id: ids[i], path: s.view.Index.Path(ids[i]), outline: &syntax.Outline{}}
		var err error
		if f.content, err = s.view.Text(f.path); errors.Is(err, fs.ErrNotExist) {
			return nil // deleted during the call
		} else if err != nil {
			return err
		}
		const alwaysOutlined = 5
		if i < alwaysOutlined || !syntax.IsCostly(f.path, f.content) {
			if f.outline, err = s.view.Parser.Outline(ctx, f.path, f.content); err != nil {
				return err
			}
		}
		f.lines = text.NewLines(f.content)
		if s.scanners[worker].scan(f); len(f.units) > 0 {
			s.read[i] = f
		}
		return nil
	})
	if err != nil {
		return err
	}
	s.read = slices.DeleteFunc(s.read, func(f *file) bool { return f == nil })
	for _, f := range s.read {
		s.units = append(s.units, f.units...)
	}
	s.weighUnits()
	scores := make([]float64, len(s.read))
	for i, f := range s.read {
		scores[i] = dot(model.Shortlist, s.files[f.id].signals[:])
	}
	Softmax(scores)
	for i, f := range s.read {
		f.prior = float32(scores[i])
	}
	s.weighEdges(ctx)
	s.scanners = nil
	return nil
}
