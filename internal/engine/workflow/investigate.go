package workflow

import (
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/next"
	"pith/internal/base/syntax"
	"pith/internal/base/text"
	"pith/internal/engine"
	"pith/internal/find/search"
	"pith/internal/task/review"
)

func investigate(r *run) error {
	const mostHits, mostOutlines = 4, 2
	if err := r.needScope(); err != nil {
		return err
	}
	var hits []search.Hit
	var files []string
	if r.topic != "" {
		var searches []engine.Result
		searches, hits = r.search(mostHits)
		r.add("search", searches...)
		files = filesOf(hits)
		files = files[:min(len(files), mostOutlines)]
	} else {
		scoped, err := r.files()
		if err != nil {
			return err
		}
		files = first(r, scoped, 2*mostOutlines, "files")
	}
	if len(files) > 0 {
		r.add("outline", r.maps(files))
	}
	r.add("facts", r.facts())
	summary := []engine.Result{lines{r.summary(hits, files), "raise max_tokens"}}
	if written := r.p.Summarize(r.ctx, r.Backend, "Explain from this material: "+r.topic+" "+strings.Join(r.paths, ", "), r.report); written != "" {
		summary = append(summary, engine.Message{Text: written})
	}
	r.add("summary", summary...)
	r.add("next", nextCalls(hits, files))
	return nil
}

// summary says what the best hit is for and who uses it, or what each file is.
func (r *run) summary(hits []search.Hit, files []string) (summary []string) {
	if len(files) == 0 {
		return []string{"nothing was found"}
	}
	if len(hits) == 0 || hits[0].Symbol == "" {
		for _, file := range files {
			if document, err := r.p.Files().Load(r.ctx, file); err == nil {
				summary = append(summary, strings.TrimSpace(fmt.Sprintf("%s has %s. %s", file,
					text.Plural(len(document.Outline.Symbols), "symbol"), syntax.FirstSentence(document.Outline.Doc))))
			}
		}
		return summary
	}
	best := hits[0]
	line := fmt.Sprintf("The best match is the %s %s in %s.", best.Kind, best.Symbol, best.Path)
	if document, err := r.p.Files().Load(r.ctx, best.Path); err == nil {
		if symbols := document.Outline.Find(best.Symbol); len(symbols) > 0 {
			line += " " + syntax.FirstSentence(symbols[0].Doc)
		}
	}
	summary = append(summary, strings.TrimSpace(line))
	if report, _ := r.impactOf(best.Symbol, best.Path); report != nil {
		summary = append(summary, "risk "+report.Risk+"; "+review.UsersOf(report))
	}
	return summary
}

func nextCalls(hits []search.Hit, files []string) lines {
	const mostReads = 2
	var calls []string
	add := func(call next.Call) { calls = append(calls, call.String()) }
	for _, hit := range hits[:min(len(hits), mostReads)] {
		if hit.Symbol != "" {
			add(next.Read.With("file_path", hit.Path, "symbols", next.Quoted(hit.Symbol)))
		} else {
			add(next.Read.With("file_path", hit.Path, "lines", text.Range(hit.Start, hit.End)))
		}
	}
	switch {
	case len(hits) > 0 && hits[0].Symbol != "":
		add(next.Depends.With("target", next.Quoted(hits[0].Symbol), "file_path", hits[0].Path))
	case len(files) > 0:
		add(next.Read.With("file_path", files[0]))
		add(next.Depends.With("target", files[0]))
	default:
		add(next.Search.Action("exact", "query", "WORD"))
		add(next.Overview.With())
	}
	return lines{slices.Compact(calls), "raise max_tokens"}
}
