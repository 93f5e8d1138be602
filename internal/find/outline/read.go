package outline

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/text"
	"pith/internal/find/snippet"
)

// Selection is the part of a file to read. An empty one is the whole file.
type Selection struct {
	Symbols []string
	Lines   Ranges
	Column  int // where the first line starts, in bytes from 1
	// Around widens a single line to the function that holds it, and marks it.
	Around bool
}

// Excerpt is some lines of a file, exactly as they are.
type Excerpt struct {
	Symbol string `json:"symbol,omitempty"`
	Start  int    `json:"start"`
	End    int    `json:"end"`
	Text   string `json:"text"`
	Marked []int  `json:"marked,omitempty"`

	skipped int              // bytes of the first line
	snippet *snippet.Snippet // stands in for a long function around a marked line
}

// Reading is the answer to a read.
type Reading struct {
	Path     string    `json:"path"`
	Revision string    `json:"rev,omitempty"`
	Raw      bool      `json:"raw,omitempty"`
	Lines    int       `json:"lines"`
	Tag      string    `json:"tag,omitempty"`
	Excerpts []Excerpt `json:"excerpts"`
	// Unchanged or Diff stands in for the text, for a caller who sent its tag.
	Unchanged bool     `json:"unchanged,omitempty"`
	Diff      string   `json:"diff,omitempty"`
	Map       *Map     `json:"map,omitempty"` // for a file that is too large to come whole
	Notes     []string `json:"notes,omitempty"`
	// Offer is a better call, for the end of the reply.
	Offer string `json:"-"`

	// Numbered puts each line's number before it.
	Numbered bool `json:"-"`

	flag string
}

// maxSymbols bounds the names in one read.
const maxSymbols = 200

// Read picks a selection out of a document. It fails only if nothing is found.
func Read(document *source.Document, overlays source.Overlays, selection Selection) (*Reading, error) {
	if len(selection.Symbols) > maxSymbols {
		return nil, fmt.Errorf("%d symbols are more than the %d of one read; ask for the rest in another call", len(selection.Symbols), maxSymbols)
	}
	r := &Reading{Path: document.Path, Lines: document.Lines.Count(), Excerpts: []Excerpt{}, flag: overlays.Flag(document.Path)}
	if len(selection.Symbols) == 0 && len(selection.Lines) == 0 {
		r.add(document, "", 1, r.Lines)
	}
	for _, name := range rejoined(document.Outline, selection.Symbols) {
		found := findSymbols(document.Outline, name)
		if len(found) == 0 {
			r.Notes = append(r.Notes, noSuchSymbol(document, name))
		}
		for _, symbol := range found {
			r.add(document, symbol.Qualified, symbol.Start, symbol.End)
		}
	}
	for _, lines := range selection.Lines {
		if lines.Start > max(r.Lines, 1) {
			r.Notes = append(r.Notes, fmt.Sprintf("%s has %s, so there is no line %d", r.Path, text.Plural(r.Lines, "line"), lines.Start))
		} else if selection.Around && lines.Start == lines.End && r.Lines > 0 {
			r.addAround(document, lines.Start)
		} else {
			r.add(document, "", lines.Start, min(lines.End, r.Lines))
		}
	}
	if len(r.Excerpts) == 0 {
		return nil, errors.New(strings.Join(r.Notes, "\n"))
	}
	if first := &r.Excerpts[0]; selection.Column > 1 {
		first.skipped = min(selection.Column-1, len(document.Lines.Line(first.Start)))
		first.Text = first.Text[first.skipped:]
	}
	return r, nil
}

// add leaves out lines that an earlier excerpt holds.
func (r *Reading) add(document *source.Document, symbol string, start, end int) {
	if !slices.ContainsFunc(r.Excerpts, func(e Excerpt) bool { return e.Start <= start && end <= e.End }) {
		r.Excerpts = append(r.Excerpts, Excerpt{Symbol: symbol, Start: start, End: end, Text: string(document.Lines.Span(start, end))})
	}
}

// addAround takes the innermost function, else a short symbol, else the lines nearby.
func (r *Reading) addAround(document *source.Document, line int) {
	const nearby, longestType = 12, 80
	e := Excerpt{Start: max(line-nearby, 1), End: min(line+nearby, r.Lines), Marked: []int{line}}
	for _, symbol := range document.Outline.Symbols {
		isFunction, lines := decl.IsCallable(symbol.Kind), symbol.End-symbol.Start+1
		// A field, or a callback of a line or two, says little without what holds it.
		isTiny := lines <= 3 && e.Symbol != "" && (!isFunction || decl.IsCallable(document.Outline.Symbols[max(symbol.Parent, 0)].Kind))
		if symbol.Start <= line && line <= symbol.End && !isTiny && (isFunction || lines <= longestType) {
			e.Symbol, e.Start, e.End = symbol.Qualified, symbol.Start, symbol.End
		}
	}
	e.Text, e.snippet = string(document.Lines.Span(e.Start, e.End)), snippet.New(document, e.Start, e.End, e.Marked)
	e.snippet.Marked = line
	r.Excerpts = append(r.Excerpts, e)
}

// Absorbs reports whether r holds the one excerpt of another reading, whose marks it then takes.
func (r *Reading) Absorbs(other *Reading) bool {
	if r.Path != other.Path || len(other.Excerpts) != 1 {
		return false
	}
	inner := other.Excerpts[0]
	at := slices.IndexFunc(r.Excerpts, func(e Excerpt) bool { return e.Start <= inner.Start && inner.End <= e.End })
	if at >= 0 {
		r.Excerpts[at].Marked = append(r.Excerpts[at].Marked, inner.Marked...)
	}
	return at >= 0
}

// rejoined mends the titles that were split at their commas, as any list of names is.
func rejoined(outline *syntax.Outline, pieces []string) (names []string) {
	const mostPieces = 6
	for len(pieces) > 0 {
		count := min(len(pieces), mostPieces)
		for count > 1 && len(outline.Find(strings.Join(pieces[:count], ", "))) == 0 {
			count--
		}
		names, pieces = append(names, strings.Join(pieces[:count], ", ")), pieces[count:]
	}
	return names
}

// findSymbols also takes a name in another letter case, if only that is wrong.
func findSymbols(outline *syntax.Outline, name string) []syntax.Symbol {
	if found := outline.Find(name); len(found) > 0 {
		return found
	}
	return slices.DeleteFunc(slices.Clone(outline.Symbols), func(symbol syntax.Symbol) bool {
		return !strings.EqualFold(symbol.Qualified, name) && !strings.EqualFold(symbol.Name, name)
	})
}

func noSuchSymbol(document *source.Document, name string) string {
	missing := fmt.Sprintf("no symbol %s in %s", text.Shorten(name, longestSentence), document.Path)
	if len(document.Outline.Symbols) == 0 {
		return strings.TrimSpace(missing + ", which has no outline; read it by lines. " + document.Outline.Problem)
	}
	return missing + "; " + document.Outline.Suggest(name)
}
