package search

import (
	"context"
	"errors"
	"fmt"
	"math"
	regexp "regexp/syntax"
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

// Exact finds the lines that match a regular expression.
func Exact(ctx context.Context, view *source.View, request Request) (*Result, error) {
	if err := request.check(maxPatternLength); err != nil {
		return nil, err
	}
	result := newResult(view, request, ActionExact)
	compiled, err := pattern.Compile(request.Query)
	if invalid := new(regexp.Error); errors.As(err, &invalid) {
		result.Notes = append(result.Notes, fmt.Sprintf("not a valid regex (%s), so searched as a literal", invalid.Code))
		compiled, err = pattern.Compile(pattern.Quote(request.Query))
	}
	if err != nil {
		return nil, fmt.Errorf("%w; search for a part of it", err)
	}
	if strings.Contains(request.Query, "\n") && !strings.Contains(request.Query, "(?x") {
		result.Notes = append(result.Notes, "a match never spans lines: search for one line of the text")
	}
	files, err := countMatches(ctx, view.Unfiltered(), compiled, candidatesFor(view.Index, compiled, request))
	if err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(file scored) bool {
		if file.score > 0 && view.Overlays.Hidden(view.Index.Path(file.id)) {
			result.Hidden++
			return true
		}
		result.Matches += int(file.score)
		return file.score == 0
	})
	result.Files = len(files)
	listed, lines := 0, 0
	for _, file := range rankMatches(view, request, files)[:min(request.TopK, len(files))] {
		if lines += int(file.score); lines > mostListed && listed > 0 {
			result.Notes = append(result.Notes, fmt.Sprintf("only the first %s fit the limit of %d lines; narrow path", text.Plural(listed, "file"), mostListed))
			break
		}
		listed++
	}
	result.Results, err = listMatches(ctx, view, compiled, files[:listed])
	return result, err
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
func candidatesFor(snapshot *index.Snapshot, compiled *pattern.Pattern, request Request) []scored {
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
	var candidates []scored
	for id := range snapshot.Len() {
		if (possible.Has(id) || snapshot.HasOddCase(id)) && snapshot.IsText(id) && request.Scope.Match(snapshot.Path(id)) {
			candidates = append(candidates, scored{id: id})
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

// countMatches scores each file with its number of matching lines.
func countMatches(ctx context.Context, view *source.View, compiled *pattern.Pattern, files []scored) ([]scored, error) {
	matchers := make([]*pattern.Matcher, parallel.Workers())
	return files, parallel.EachOn(ctx, len(matchers), len(files), func(worker, i int) error {
		if matchers[worker] == nil {
			matchers[worker] = compiled.NewMatcher()
		}
		return withText(view, files[i].id, func(content []byte) error {
			count := 0
			matchers[worker].Lines(content, !view.Index.HasOddCase(files[i].id), func(int) { count++ })
			files[i].score = float64(count)
			return nil
		})
	})
}

// rankMatches puts the file that declares a name first, then source before tests.
func rankMatches(view *source.View, request Request, files []scored) []scored {
	declares := index.NewSet(view.Index.Len())
	for _, posting := range view.Index.Postings(nil, index.Identifiers, strings.ReplaceAll(request.Query, `\b`, "")) {
		if posting.Declared > 0 {
			declares.Add(int(posting.ID))
		}
	}
	const declared = 10
	ranks := make([]float64, view.Index.Len())
	for _, file := range files {
		score := 1 + math.Log2(1+file.score)/16
		if declares.Has(file.id) {
			score *= declared
		}
		ranks[file.id] = score * DefaultRanking.weightOf(view, file.id, 0)
	}
	slices.SortFunc(files, func(a, b scored) int { return byScore(scored{a.id, ranks[a.id]}, scored{b.id, ranks[b.id]}) })
	return files
}

func listMatches(ctx context.Context, view *source.View, compiled *pattern.Pattern, files []scored) ([]Hit, error) {
	hits := make([][]Hit, len(files))
	err := parallel.Each(ctx, len(files), func(i int) error {
		path := view.Index.Path(files[i].id)
		return withText(view, files[i].id, func(content []byte) error {
			lines := text.NewLines(content)
			compiled.NewMatcher().Lines(content, !view.Index.HasOddCase(files[i].id), func(offset int) {
				number := lines.At(offset)
				hits[i] = append(hits[i], Hit{Path: path, Start: number, End: number, Lines: []Line{excerpt(lines, number, offset-lines.Offset(number))}})
			})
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
