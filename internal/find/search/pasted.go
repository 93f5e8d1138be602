package search

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"pith/internal/base/source"
	"pith/internal/find/imports"
	"pith/internal/find/localize"
)

// rankPasted fills a result with the functions that an issue's fix is likely to change.
func rankPasted(ctx context.Context, view *source.View, request Request, result *Result) error {
	ranking, err := localize.Run(ctx, view, localize.Request{
		Text: request.Query, Scope: request.Scope, Hits: request.wanted(),
		Explain: request.Explain, Imports: cmp.Or(request.Imports, &imports.Cache{}),
	})
	if err != nil {
		return err
	}
	result.Files, result.Hidden, result.Confidence = ranking.Files, ranking.Hidden, round(ranking.Confidence)
	for _, found := range ranking.Hits {
		hit := Hit{Path: found.Path, Start: found.Start, End: found.End, Score: found.Score, Probability: round(found.OfFile * found.InFile)}
		if found.Symbol != nil {
			hit.Symbol, hit.Kind, hit.Signature = found.Symbol.Qualified, found.Symbol.Kind, found.Symbol.Signature
		}
		for _, offset := range found.Offsets {
			number := found.Text.At(offset)
			hit.Lines = append(hit.Lines, excerpt(found.Text, number, offset-found.Text.Offset(number)))
		}
		if request.Explain {
			hit.Explain = fmt.Sprintf("file %.0f%% (%s); within it %.0f%% (%s)", 100*found.OfFile, largest(found.FileReasons), 100*found.InFile, largest(found.Reasons))
		}
		result.add(hit, request.TopK)
	}
	return nil
}

// largest prints the reasons that count most.
func largest(reasons []localize.Reason) string {
	const most, least = 6, 0.05
	var shown []string
	for _, reason := range reasons[:most] {
		if math.Abs(reason.Value) >= least {
			shown = append(shown, fmt.Sprintf("%s %+.1f", reason.Signal, reason.Value))
		}
	}
	if len(shown) == 0 {
		return "nothing sets it apart"
	}
	return strings.Join(shown, ", ")
}

func round(x float64) float64 { return math.Round(x*1000) / 1000 }
