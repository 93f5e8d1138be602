package search

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"pith/internal/base/index"
	"pith/internal/base/parallel"
	"pith/internal/base/pattern"
	"pith/internal/base/scan"
	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/text"
)

const (
	// mostOutlined bounds the files that are parsed only to name enclosing symbols.
	mostOutlined = 200
	// mostListed bounds the matching lines that one result holds.
	mostListed = 250_000
)

// Grep is the options that grep has for a pattern.
type Grep struct {
	IgnoreCase, Literal, Word bool
	// Multiline lets a match span lines, and a dot match a line break.
	Multiline     bool
	Before, After int // lines of context
	// FilesOnly and Count leave the lines out. Count keeps each file's number of them.
	FilesOnly, Count bool
	// Offset and Limit page the matches, or the files where no lines are shown.
	Offset, Limit int
}

// MatchingFile is a file with its number of matches.
type MatchingFile struct {
	Path  string `json:"path"`
	Count int    `json:"count"`

	id     int
	isTest bool // every match is in tests that stand in a source file
	isOwn  bool // the matches are in the project's own source
}

// Exact finds the lines that match a regular expression. It lists those of TopK
// files, or if that is 0, of as many as MaxTokens could show.
func Exact(ctx context.Context, view *source.View, request Request) (*Result, error) {
	if err := request.check(maxPatternLength); err != nil {
		return nil, err
	}
	result := newResult(view, request, ActionExact)
	result.grep = request.Grep
	compiled, note, err := compileGrep(request.Query, request.Grep)
	if err != nil {
		return nil, fmt.Errorf("%w; search for a part of it", err)
	} else if note != "" {
		result.Notes = append(result.Notes, note)
	}
	files := candidatesFor(view.Index, compiled.Pattern, request)
	if err := countMatches(ctx, view.Unfiltered(), compiled, files); err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(file MatchingFile) bool {
		if file.Count > 0 && view.Overlays.Hidden(file.Path) {
			result.Hidden++
			return true
		}
		result.Matches += file.Count
		return file.Count == 0
	})
	rankMatches(view, request, files)
	result.Files, result.MatchingFiles = len(files), files
	if request.FilesOnly || request.Count {
		result.MatchingFiles = page(files, request.Offset, request.Limit)
		return result, nil
	}
	skip := request.Offset
	for len(files) > 0 && skip >= files[0].Count {
		files, skip = files[1:], skip-files[0].Count
	}
	result.MatchingFiles = files
	listed := result.filesToList(request, skip)
	hits, err := listMatches(ctx, view, compiled, request.Grep, files[:listed])
	result.Results = page(hits, skip, request.Limit)
	return result, err
}

// page has no limit if that is 0.
func page[T any](items []T, offset, limit int) []T {
	items = items[min(offset, len(items)):]
	return items[:min(cmp.Or(limit, len(items)), len(items))]
}

func (r *Result) filesToList(request Request, skipped int) (listed int) {
	// No file or line of a reply costs less than this, so the rest need not be outlined.
	const fileTokens, lineTokens, mostCounted = 20, 10, 8
	lines, tokens := -skipped, 0
	for _, file := range r.MatchingFiles {
		isEnough := listed == request.TopK || request.TopK == 0 && tokens > request.MaxTokens || request.Limit > 0 && lines >= request.Limit
		if listed > 0 && isEnough {
			break
		}
		if lines += file.Count; lines > mostListed && listed > 0 {
			r.Notes = append(r.Notes, fmt.Sprintf("only the first %s fit the limit of %d lines; narrow path", text.Plural(listed, "file"), mostListed))
			break
		}
		listed, tokens = listed+1, tokens+fileTokens+lineTokens*min(file.Count, mostCounted)*(1+request.Before+request.After)
	}
	return listed
}

// asLiteral answers a query that has no whole word in the project, such as a
// number or a part of a name.
func asLiteral(ctx context.Context, view *source.View, request Request, nothing *Result) (*Result, error) {
	request.Query = "(?i)" + pattern.Quote(strings.TrimSpace(request.Query))
	result, err := Exact(ctx, view, request)
	if err != nil || len(result.Results) == 0 {
		return nothing, ctx.Err()
	}
	result.Notes = append(result.Notes, "no whole word matches, so searched as a literal")
	return result, nil
}

// candidatesFor narrows the files by the words in the pattern's literals.
func candidatesFor(snapshot *index.Snapshot, compiled *pattern.Pattern, request Request) []MatchingFile {
	// Each fragment costs a scan of the vocabulary.
	const mostClauses = 3
	possible := snapshot.AllFiles()
	for _, clause := range compiled.Required[:min(len(compiled.Required), mostClauses)] {
		either := index.NewSet(snapshot.Len())
		for _, literal := range clause {
			all := snapshot.AllFiles()
			for _, fragment := range fragmentsOf(literal) {
				all.Intersect(snapshot.Containing(fragment))
			}
			either.Unite(all)
		}
		possible.Intersect(either)
	}
	var candidates []MatchingFile
	for id := range snapshot.Len() {
		if (possible.Has(id) || snapshot.HasOddCase(id)) && snapshot.IsText(id) && request.Scope.Match(snapshot.Path(id)) {
			candidates = append(candidates, MatchingFile{Path: snapshot.Path(id), id: id})
		}
	}
	return candidates
}

// fragmentsOf gives the longest runs of ASCII word characters in a literal. A
// neighbour from past ASCII may belong to the same word, so it anchors nothing.
func fragmentsOf(literal pattern.Literal) []index.Fragment {
	const most, shortest = 2, 3
	var fragments []index.Fragment
	s := literal.Text
	for start := 0; start < len(s); start++ {
		end := start
		for end < len(s) && s[end] < 0x80 && scan.IsWordByte(s[end]) {
			end++
		}
		fragment := index.Fragment{Text: s[start:end], FoldCase: literal.Fold, AtStart: start > 0 && s[start-1] < 0x80, AtEnd: end < len(s) && s[end] < 0x80}
		if end-start >= shortest || end > start && fragment.AtStart && fragment.AtEnd {
			fragments = append(fragments, fragment)
		}
		start = end
	}
	slices.SortStableFunc(fragments, func(a, b index.Fragment) int { return len(b.Text) - len(a.Text) })
	return fragments[:min(most, len(fragments))]
}

func countMatches(ctx context.Context, view *source.View, compiled grepPattern, files []MatchingFile) error {
	matchers := make([]*pattern.Matcher, parallel.Workers())
	return parallel.EachOn(ctx, len(matchers), len(files), func(worker, i int) error {
		if matchers[worker] == nil {
			matchers[worker] = compiled.NewMatcher()
		}
		file := &files[i]
		return withText(view, file.id, func(content []byte) error {
			compiled.each(matchers[worker], content, !view.Index.HasOddCase(file.id), func(start, _ int) {
				if file.Count++; file.Count == 1 {
					file.isTest = source.InInlineTests(file.Path, content, start)
				}
			})
			return nil
		})
	})
}

// rankMatches puts source before all else, and a file that declares the name
// first among its kind.
func rankMatches(view *source.View, request Request, files []MatchingFile) {
	declares := index.NewSet(view.Index.Len())
	for _, posting := range view.Index.Postings(nil, index.Identifiers, strings.ReplaceAll(request.Query, `\b`, "")) {
		if posting.Declared > 0 {
			declares.Add(int(posting.ID))
		}
	}
	const declared, inlineTest, translation = 1.3, 0.5, 0.05
	ranks := make([]float64, view.Index.Len())
	for i, file := range files {
		files[i].isOwn = !file.isTest && source.RoleOf(file.Path) == 0 && !source.IsTranslation(file.Path)
		rank := (1 + min(math.Log2(1+float64(file.Count)), 8)/32) * DefaultRanking.weightOf(view, file.id, 0)
		if declares.Has(file.id) {
			rank *= declared
		}
		if file.isTest {
			rank *= inlineTest
		} else if source.IsTranslation(file.Path) {
			rank *= translation
		}
		ranks[file.id] = rank
	}
	slices.SortFunc(files, func(a, b MatchingFile) int { return byScore(scored{a.id, ranks[a.id]}, scored{b.id, ranks[b.id]}) })
}

func listMatches(ctx context.Context, view *source.View, compiled grepPattern, grep Grep, files []MatchingFile) ([]Hit, error) {
	hits := make([][]Hit, len(files))
	err := parallel.Each(ctx, len(files), func(i int) error {
		path := files[i].Path
		return withText(view, files[i].id, func(content []byte) error {
			lines := text.NewLines(content)
			compiled.each(compiled.NewMatcher(), content, !view.Index.HasOddCase(files[i].id), func(start, end int) {
				hit := Hit{Path: path, Start: lines.At(start), End: lines.At(end)}
				for number := hit.Start; number <= hit.End; number++ {
					hit.Lines = append(hit.Lines, excerpt(lines, number, max(start-lines.Offset(number), 0)))
				}
				hits[i] = append(hits[i], hit)
			})
			addContext(hits[i], lines, grep)
			if i >= mostOutlined || syntax.IsCostly(path, content) {
				return nil
			}
			outline, err := view.Parser.Outline(ctx, path, content)
			for j := 0; err == nil && j < len(hits[i]); j++ {
				if symbol := outline.Enclosing(hits[i][j].Start); symbol != nil {
					hits[i][j].Symbol, hits[i][j].Kind, hits[i][j].enclosing = symbol.Qualified, symbol.Kind, text.Range(symbol.Start, symbol.End)
				}
			}
			return err
		})
	})
	return append([]Hit{}, slices.Concat(hits...)...), err
}

// addContext gives each line to one match only, so that none is shown twice.
func addContext(hits []Hit, lines text.Lines, grep Grep) {
	taken := 0
	for i := range hits {
		hit, last := &hits[i], lines.Count()
		if i+1 < len(hits) {
			last = hits[i+1].Start - 1
		}
		for number := max(hit.Start-grep.Before, taken+1); number <= min(hit.End+grep.After, last); number++ {
			if taken = number; number < hit.Start || number > hit.End {
				hit.Context = append(hit.Context, excerpt(lines, number, 0))
			}
		}
	}
}
