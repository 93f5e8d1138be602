package workflow

import (
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/next"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/text"
	"pith/internal/engine"
	"pith/internal/find/depends"
	"pith/internal/find/outline"
	"pith/internal/keep/overlay"
)

// prepareSections is how many share prepare_context's budget.
const prepareSections = 4

func prepareContext(r *run) error {
	kept, err := r.addKeptFiles()
	if err != nil {
		return err
	}
	r.add("facts", r.facts())
	var focus []engine.Shown
	if r.topic != "" {
		focus = r.addBestSymbols()
	} else if focus, err = r.addScopeFiles(kept); err != nil {
		return err
	}
	r.add("signatures that they depend on", r.signatures(focus))
	if len(r.report.Sections) == 0 {
		return r.needScope()
	}
	return nil
}

// addKeptFiles names every pin and include, and shows as many as can be useful.
func (r *run) addKeptFiles() (shown []string, err error) {
	const mostFiles = 8
	view, err := r.p.View(r.ctx)
	if err != nil {
		return nil, err
	}
	var pinned, included []string
	if slices.ContainsFunc(r.p.Active, func(o overlay.Overlay) bool { return o.Operation == overlay.Pin || o.Operation == overlay.Include }) {
		for _, path := range view.Paths() {
			if mark := view.Overlays.Of(path); mark.Pinned {
				pinned = append(pinned, path)
			} else if mark.Included {
				included = append(included, path)
			}
		}
	}
	files := append(pinned, included...)
	shown = files[:min(len(files), mostFiles)]
	results := r.read(shown, r.p.MaxTokens/prepareSections)
	r.add("pinned and included", append(results, lines{files[len(shown):], next.ListOverlays.String()})...)
	return shown, nil
}

// read gives each file as a plain read would: whole if its share allows.
func (r *run) read(files []string, tokens int) (results []engine.Result) {
	// With less, a file would get no more than the call for the rest of it.
	const leastShare = 80
	files = first(r, files, max(tokens/leastShare, 1), "files fit in max_tokens")
	for _, file := range files {
		results = append(results, orError(engine.Step(r.ctx, r.p.WithBudget(tokens/len(files)), next.Read, (*engine.Project).Read, engine.ReadRequest{Path: file})))
	}
	return results
}

// holds reports whether the report already has the text of some lines.
func (r *run) holds(path string, start, end int) bool {
	return slices.ContainsFunc(r.report.Shown(), func(part engine.Shown) bool { return part.Path == path && part.Start <= start && end <= part.End })
}

func (r *run) addBestSymbols() (focus []engine.Shown) {
	const most = 4
	searches, hits := r.search(most)
	if len(hits) == 0 {
		r.add("best symbols", searches...)
		return nil
	}
	var results []engine.Result
	for i, hit := range hits {
		focus = append(focus, engine.Shown{Path: hit.Path, Symbol: hit.Symbol, Start: hit.Start, End: hit.End})
		inAnother := false
		for j, other := range hits {
			covers := other.Path == hit.Path && other.Start <= hit.Start && hit.End <= other.End
			inAnother = inAnother || covers && (j < i || other.Start != hit.Start || other.End != hit.End)
		}
		if !inAnother && !r.holds(hit.Path, hit.Start, hit.End) {
			request := engine.ReadRequest{Path: hit.Path, Lines: outline.Ranges{{Start: hit.Start, End: hit.End}}}
			results = append(results, orError(engine.Step(r.ctx, r.p, next.Read, (*engine.Project).Read, request)))
		}
	}
	for _, result := range searches {
		if searched, ok := result.(engine.SearchResult); ok && searched.Hidden > 0 {
			r.p.Notice("overlays hide " + text.Plural(searched.Hidden, "matching file") + ": " + next.ListOverlays.String())
		}
	}
	r.add("best symbols", results...)
	return focus
}

func (r *run) addScopeFiles(kept []string) (focus []engine.Shown, err error) {
	const mostFiles, mostSymbols = 8, 24
	files, err := r.files()
	if err != nil {
		return nil, err
	}
	files = first(r, files, mostFiles, "files")
	for _, file := range files {
		document, err := r.p.Files().Load(r.ctx, file)
		if err != nil {
			continue // the read below says why
		}
		for _, symbol := range document.Outline.Symbols {
			if decl.IsCallable(symbol.Kind) {
				focus = append(focus, engine.Shown{Path: file, Symbol: symbol.Qualified})
			}
		}
	}
	files = slices.DeleteFunc(files, func(file string) bool { return slices.Contains(kept, file) })
	r.add("files", r.read(files, r.p.MaxTokens/2)...)
	return first(r, focus, mostSymbols, "functions were followed"), nil
}

// signatures lists what the symbols use, but for what the report already shows.
func (r *run) signatures(focus []engine.Shown) engine.Result {
	found := lines{how: next.Depends.With("target", "SYMBOL", "direction", "uses").String()}
	shown := r.report.Shown()
	for _, part := range focus {
		if part.Symbol == "" {
			continue
		}
		result, err := engine.Step(r.ctx, r.p, next.Depends, (*engine.Project).Depends, engine.DependsRequest{Target: part.Symbol, Path: part.Path, Query: depends.Query{Direction: depends.Uses, Depth: 1, OnlyCertain: true}})
		if err != nil {
			r.p.Notice("some signatures are missing: " + err.Error())
			continue
		}
		for _, used := range result.Uses {
			line := fmt.Sprintf("%s:%s %s", used.Path, text.Range(used.Start, used.End), strings.TrimSpace(used.Signature))
			mapped := slices.Contains(shown, engine.Shown{Path: used.Path})
			if !used.Possible && used.Signature != "" && used.Kind != decl.Field && !mapped && !r.holds(used.Path, used.Start, used.End) && !slices.Contains(found.Lines, line) {
				found.Lines = append(found.Lines, line)
			}
		}
	}
	return found
}
