package workflow

import (
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/text"
	"pith/internal/find/depends"
	"pith/internal/keep/overlay"
	"pith/internal/tool"
)

// prepareSections is how many share prepare_context's budget.
const prepareSections = 4

func prepareContext(r *run) error {
	kept, err := r.addKeptFiles()
	if err != nil {
		return err
	}
	r.add("facts", r.facts())
	var focus []tool.Shown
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
	view, err := r.call.View(r.ctx)
	if err != nil {
		return nil, err
	}
	var pinned, included []string
	if slices.ContainsFunc(r.call.Overlays, func(o overlay.Overlay) bool { return o.Operation == overlay.Pin || o.Operation == overlay.Include }) {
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
	results := r.read(shown, r.call.MaxTokens/prepareSections)
	r.add("pinned and included", append(results, lines{files[len(shown):], "control action=list"})...)
	return shown, nil
}

// read gives each file as a plain read would: whole if its share allows.
func (r *run) read(files []string, tokens int) (results []tool.Result) {
	// With less, a file would get no more than the call for the rest of it.
	const leastShare = 80
	files = first(r, files, max(tokens/leastShare, 1), "files fit in max_tokens")
	for _, file := range files {
		results = append(results, r.invoke("read", args{"file_path": file, "max_tokens": max(tokens/len(files), 1)}))
	}
	return results
}

// holds reports whether the report already has the text of some lines.
func (r *run) holds(path string, start, end int) bool {
	return slices.ContainsFunc(r.report.Shown(), func(part tool.Shown) bool { return part.Path == path && part.Start <= start && end <= part.End })
}

func (r *run) addBestSymbols() (focus []tool.Shown) {
	const most = 4
	searches, hits := r.search(most)
	if len(hits) == 0 {
		r.add("best symbols", searches...)
		return nil
	}
	var results []tool.Result
	for i, hit := range hits {
		focus = append(focus, tool.Shown{Path: hit.Path, Symbol: hit.Symbol, Start: hit.Start, End: hit.End})
		inAnother := false
		for j, other := range hits {
			covers := other.Path == hit.Path && other.Start <= hit.Start && hit.End <= other.End
			inAnother = inAnother || covers && (j < i || other.Start != hit.Start || other.End != hit.End)
		}
		if !inAnother && !r.holds(hit.Path, hit.Start, hit.End) {
			results = append(results, r.invoke("read", args{"file_path": hit.Path, "lines": text.Range(hit.Start, hit.End)}))
		}
	}
	for _, result := range searches {
		if searched, ok := result.(Searched); ok && searched.Found().Hidden > 0 {
			r.call.Notice("overlays hide " + text.Plural(searched.Found().Hidden, "matching file") + ": control action=list")
		}
	}
	r.add("best symbols", results...)
	return focus
}

func (r *run) addScopeFiles(kept []string) (focus []tool.Shown, err error) {
	const mostFiles, mostSymbols = 8, 24
	files, err := r.files()
	if err != nil {
		return nil, err
	}
	files = first(r, files, mostFiles, "files")
	for _, file := range files {
		document, err := r.call.Files().Load(r.ctx, file)
		if err != nil {
			continue // the read below says why
		}
		for _, symbol := range document.Outline.Symbols {
			if decl.IsCallable(symbol.Kind) {
				focus = append(focus, tool.Shown{Path: file, Symbol: symbol.Qualified})
			}
		}
	}
	files = slices.DeleteFunc(files, func(file string) bool { return slices.Contains(kept, file) })
	r.add("files", r.read(files, r.call.MaxTokens/2)...)
	return first(r, focus, mostSymbols, "functions were followed"), nil
}

// signatures lists what the symbols use, but for what the report already shows.
func (r *run) signatures(focus []tool.Shown) tool.Result {
	found := lines{how: "get_depends target=SYMBOL direction=uses"}
	shown := r.report.Shown()
	for _, part := range focus {
		if part.Symbol == "" {
			continue
		}
		result, ok := r.invoke("get_depends", args{"target": part.Symbol, "file_path": part.Path, "direction": "uses"}).(*depends.Result)
		if !ok {
			continue
		}
		for _, used := range result.Uses {
			line := fmt.Sprintf("%s:%s %s", used.Path, text.Range(used.Start, used.End), strings.TrimSpace(used.Signature))
			mapped := slices.Contains(shown, tool.Shown{Path: used.Path})
			if !used.Possible && used.Signature != "" && used.Kind != decl.Field && !mapped && !r.holds(used.Path, used.Start, used.End) && !slices.Contains(found.Lines, line) {
				found.Lines = append(found.Lines, line)
			}
		}
	}
	return found
}
