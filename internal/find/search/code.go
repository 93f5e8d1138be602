package search

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"pith/internal/base/parallel"
	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/text"
	"pith/internal/find/issue"
)

const (
	// The first hit is usually the answer, so it shows the most lines.
	linesShown, linesAfterFirst = 4, 2
	// filesRead is how many files have their symbols ranked, at least.
	filesRead = 20
	// mostFilesRead bounds it for a huge top_k.
	mostFilesRead = 2000
)

// rankedHit is a hit before the variety rule has been applied.
type rankedHit struct {
	Hit
	defines bool
}

// Code ranks symbols. The index ranks files; only the best of those are read
// and outlined.
func Code(ctx context.Context, view *source.View, request Request) (*Result, error) {
	if err := request.check(MaxQueryLength); err != nil {
		return nil, err
	}
	result := newResult(view, request, ActionCode)
	if request.Meaning != nil {
		result.Action = ActionSemantic
	}
	if !request.IsDescription && (issue.IsPasted(request.Query) || request.Meaning == nil && issue.IsSummary(request.Query)) {
		return result, rankPasted(ctx, view, request, result)
	}
	r := &ranker{Ranking: cmp.Or(request.Ranking, &DefaultRanking), view: view, request: request}
	if request.IsDescription {
		r.Ranking = forFunctions(*r.Ranking)
	}
	r.query = parseQuery(request.Query, r.Ranking)
	r.weigh()
	wanted := request.wanted()
	var files []candidate
	files, result.Files, result.Hidden = r.best(max(filesRead, wanted))
	if result.Files == 0 && strings.TrimSpace(request.Query) != "" {
		return asLiteral(ctx, view, request, result)
	}
	hits, err := r.read(ctx, files, wanted)
	if err == nil && r.isLookUp && len(files) < result.Files && len(r.names) > 0 && !slices.ContainsFunc(hits, func(hit rankedHit) bool { return hit.defines }) {
		var more []rankedHit
		more, err = r.read(ctx, r.mayDeclare(ctx, files), wanted)
		hits = append(hits, more...)
	}
	if err != nil {
		return nil, err
	}
	slices.SortFunc(hits, func(a, b rankedHit) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End))
	})
	for _, hit := range hits[:min(wanted, len(hits))] {
		hit.IsAsked = hit.defines && r.isLookUp
		result.add(hit.Hit, request.TopK)
	}
	return result, nil
}

// wanted is how many hits to rank, with the runners-up.
func (r Request) wanted() int {
	const runnersUp = 3
	return max(min(r.TopK, mostFilesRead)+runnersUp, r.LeastHits)
}

// add takes the next ranked hit.
func (r *Result) add(hit Hit, topK int) {
	for _, line := range hit.Lines {
		hit.KeyLines = append(hit.KeyLines, line.Number)
	}
	if hit.Score = round(hit.Score); len(r.Results) >= topK {
		hit.Lines = nil
		r.RunnersUp = append(r.RunnersUp, hit)
		return
	}
	if len(r.Results) > 0 {
		hit.Lines = hit.Lines[:min(len(hit.Lines), linesAfterFirst)]
	}
	r.Results = append(r.Results, hit)
}

// mayDeclare finds definitions in a form that the index does not recognise,
// among the files that hold the name and were not read.
func (r *ranker) mayDeclare(ctx context.Context, read []candidate) []candidate {
	const mostChecked = 300
	holders, _, _ := r.best(mostChecked)
	holders = slices.DeleteFunc(holders, func(c candidate) bool {
		return c.spelled == 0 || slices.ContainsFunc(read, func(other candidate) bool { return other.id == c.id })
	})
	// A file that cannot be checked is only a missed chance.
	_ = parallel.Each(ctx, len(holders), func(i int) error {
		return withText(r.view, holders[i].id, func(content []byte) error {
			if !syntax.MayDeclare(syntax.Detect(r.view.Index.Path(holders[i].id), content), content, r.names[0].written) {
				holders[i].spelled = 0
			}
			return nil
		})
	})
	holders = slices.DeleteFunc(holders, func(c candidate) bool { return c.spelled == 0 })
	return holders[:min(len(holders), filesRead)]
}

func (r *ranker) read(ctx context.Context, files []candidate, wanted int) ([]rankedHit, error) {
	matcher := newTermMatcher(r.concepts)
	hits := make([][]rankedHit, len(files))
	// With few files, more of the hits must come from each.
	each := max(3, (wanted+len(files)-1)/max(len(files), 1))
	err := parallel.Each(ctx, len(files), func(i int) error {
		return withText(r.view, files[i].id, func(content []byte) (err error) {
			outline, path := &syntax.Outline{}, r.view.Index.Path(files[i].id)
			if i == 0 || files[i].spelled > usesName || !syntax.IsCostly(path, content) {
				if outline, err = r.view.Parser.Outline(ctx, path, content); err != nil {
					return err
				}
			}
			memory := scratches.Get().(*scratch)
			defer scratches.Put(memory)
			file := fileScan{r, matcher, memory, files[i].id, text.NewLines(content), outline.Symbols}
			hits[i] = file.hits(files[i], file.passages(content), outline, each)
			return nil
		})
	})
	return slices.Concat(hits...), err
}

// hits scores a file's best passages. Each after the first loses some, so that
// the top hits come from several files.
func (f *fileScan) hits(file candidate, passages []passage, outline *syntax.Outline, limit int) (hits []rankedHit) {
	if len(passages) == 0 {
		passages = []passage{{start: 1, end: max(min(f.lines.Count(), stretchLines), 1)}}
	}
	var support float64
	for i, p := range passages[1:min(len(passages), 6)] {
		support += p.score / float64(i+2)
	}
	inHeader, _ := f.termMatcher.inName(f.memory, outline.Doc)
	base := file.score + f.Support*support + f.Header*f.share(inHeader)
	weight := file.weight
	if len(f.symbols) == 0 && len(outline.Imports) > 0 {
		weight *= 1 - f.Shim // it only passes on what other files define
	}
	for i, p := range passages[:min(limit, len(passages))] {
		variety := math.Pow(1-f.Repeat, float64(i))
		hit := Hit{Path: f.view.Index.Path(f.id), Start: p.start, End: p.end, Lines: f.linesThatMatter(p)}
		hit.Score = ((base+f.Symbol*p.score)*variety + f.nameWeight()*p.defines*math.Sqrt(variety)) * weight
		if p.symbol != nil {
			hit.Symbol, hit.Kind, hit.Signature = p.symbol.Qualified, p.symbol.Kind, p.symbol.Signature
		}
		if f.request.Explain {
			hit.Explain = explain(hit.Score, []term{
				{"file text", float64(file.text)}, {"declared names", f.Declared * float64(file.declared)},
				{"file name", f.FileName*float64(file.fileName) + f.FileNameCover*file.nameCover}, {"folder", f.Folder * float64(file.folder)},
				{"meaning", f.Meaning*file.meaning + f.Symbol*f.SymbolMeaning*p.meaning}, {"other symbols and header", base - file.score},
				{"symbol", f.Symbol * (p.score - f.SymbolMeaning*p.meaning)}, {"definition", f.nameWeight() * p.defines},
			}, []term{{"kind of file", weight}, {"repeat of a file", variety}})
		}
		hits = append(hits, rankedHit{hit, p.defines > 0})
	}
	return hits
}
