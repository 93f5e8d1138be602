// Package outline shows a file at the detail asked for: a map of its symbols,
// some of them whole, or lines. It never rewords source, and never assumes that
// the caller still holds an earlier reply.
package outline

import (
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/next"
	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/text"
)

// The modes of a map.
const (
	Smart      = "smart"
	Names      = "map"
	Dense      = "dense_map"
	Signatures = "signatures"
)

// Map is a file's symbols.
type Map struct {
	Path     string          `json:"path"`
	Revision string          `json:"-"` // if it is not of the file as it is now
	Lines    int             `json:"lines"`
	Language string          `json:"language,omitempty"`
	Symbols  []syntax.Symbol `json:"symbols"`
	Problem  string          `json:"problem,omitempty"`

	mode, flag string
	outline    *syntax.Outline
	shown      []int // places in the outline
}

// NewMap maps the symbols that start within the ranges, or all of them.
func NewMap(document *source.Document, overlays source.Overlays, mode string, within Ranges) *Map {
	outline := document.Outline
	m := &Map{
		Path: document.Path, Lines: document.Lines.Count(), Language: outline.Language, Symbols: []syntax.Symbol{}, Problem: outline.Problem,
		mode: mode, flag: overlays.Flag(document.Path), outline: outline,
	}
	for i, symbol := range outline.Symbols {
		if len(within) == 0 || within.hold(symbol.Start) {
			m.Symbols, m.shown = append(m.Symbols, symbol), append(m.shown, i)
		}
	}
	return m
}

// detail is what a line of a map says beside a symbol's range.
type detail struct{ signature, doc bool }

const longestSignature, longestSentence = 300, 160

func (m *Map) line(place int, level detail) string {
	symbol := &m.outline.Symbols[place]
	name := symbol.Qualified
	if symbol.Parent >= 0 && !decl.IsSection(m.outline.Symbols[symbol.Parent].Kind) {
		name = symbol.Name
	}
	what := symbol.Kind + " " + name
	if level.signature && strings.Contains(symbol.Signature, symbol.Name) {
		what = symbol.Signature
	} else if strings.HasPrefix(name, symbol.Kind+" ") {
		what = name
	}
	line := strings.Repeat(" ", min(m.outline.Depth(place), 8)) + text.Range(symbol.Start, symbol.End) + " " + text.Shorten(what, longestSignature)
	if level.doc && symbol.Doc != "" {
		line += " — " + text.Shorten(syntax.FirstSentence(symbol.Doc), longestSentence)
	}
	return line + "\n"
}

// Render prints the map at the first level of detail that fits.
func (m *Map) Render(page *budget.Page) {
	name := m.Path
	if m.Revision != "" {
		name += " at " + m.Revision
	}
	page.Must(fmt.Sprintf("%s%s (%s)", name, m.flag, text.Plural(m.Lines, "line")))
	if m.Problem != "" {
		page.Must(m.Problem)
	}
	if len(m.shown) == 0 {
		page.Must("no symbols: " + next.Read.With("file_path", next.Quoted(m.Path), "lines", next.Quoted(fmt.Sprint("1-", max(m.Lines, 1)))).String())
		return
	}
	levels := map[string][]detail{
		Names: {{}}, Dense: {{doc: true}}, Signatures: {{signature: true}},
		Smart: {{true, true}, {signature: true}, {doc: true}, {}},
	}[m.mode]
	for _, level := range levels {
		if m.addAll(page, m.shown, level, "") {
			return
		}
	}
	level := levels[len(levels)-1]
	if m.mode == Smart && m.addFolded(page) {
		return
	}
	page.List(len(m.shown), func(i int) string { return m.line(m.shown[i], level) }, func(shown int) string {
		return fmt.Sprintf("… %d more: %s", len(m.shown)-shown, m.callForRest(shown))
	})
}

func (m *Map) callForRest(shown int) string {
	from := m.Symbols[shown].Start
	path, lines := next.Quoted(m.Path), next.Quoted(fmt.Sprint(from, "-"))
	switch {
	case from == m.Symbols[0].Start: // by its lines, the rest is the same again
		return "raise max_tokens"
	case m.Revision != "":
		return next.Read.With("file_path", path, "rev", next.Quoted(m.Revision), "lines", lines).String() + ", or raise max_tokens"
	case m.mode == Dense || m.mode == Signatures:
		return next.Outline.With("file_path", path, "mode", m.mode, "lines", lines).String()
	}
	return next.Outline.With("file_path", path, "lines", lines).String()
}

// addFolded leaves out fields, then all members, so that the whole file shows.
func (m *Map) addFolded(page *budget.Page) bool {
	isField := func(symbol *syntax.Symbol) bool {
		return symbol.Parent >= 0 && !decl.IsCallable(symbol.Kind) && !decl.HasMembers(symbol.Kind) && symbol.Kind != decl.Heading
	}
	isValue := func(symbol *syntax.Symbol) bool {
		return isField(symbol) || symbol.Kind == decl.Constant || symbol.Kind == decl.Variable
	}
	isMember := func(symbol *syntax.Symbol) bool { return symbol.Parent >= 0 }
	const leastLines = 5
	for _, folded := range []func(*syntax.Symbol) bool{isField, isValue, isMember} {
		kept := slices.DeleteFunc(slices.Clone(m.shown), func(place int) bool { return folded(&m.outline.Symbols[place]) })
		rest := fmt.Sprintf("… %d smaller symbols left out: %s", len(m.shown)-len(kept), next.Outline.With("file_path", next.Quoted(m.Path), "mode", "map", "lines", next.Quoted("A-B")))
		if len(kept) >= leastLines && m.addAll(page, kept, detail{}, rest) {
			return true
		}
	}
	return false
}

func (m *Map) addAll(page *budget.Page, places []int, level detail, last string) bool {
	const leastTokensALine = 3
	if leastTokensALine*len(places) > page.Left() {
		return false
	}
	var all strings.Builder
	for _, place := range places {
		all.WriteString(m.line(place, level))
	}
	return page.Add(all.String() + last)
}

// Maps is the outlines of several files and folders.
type Maps struct {
	Files   []*Map    `json:"files"`
	Folders []*Folder `json:"folders,omitempty"`
	Errors  []string  `json:"errors,omitempty"` // for those of several paths that could not be read
}

// Render shares the budget between them.
func (m *Maps) Render(page *budget.Page) {
	page.Lines(m.Errors, "raise max_tokens")
	var parts []func(*budget.Page)
	for _, file := range m.Files {
		parts = append(parts, file.Render)
	}
	for _, folder := range m.Folders {
		parts = append(parts, folder.Render)
	}
	const leastShare = 50
	if room := max(page.Left()/leastShare, 1); len(parts) > room {
		page.Footer(fmt.Sprintf("… the last %s left out: raise max_tokens", text.Plural(len(parts)-room, "path")))
		parts = parts[:room]
	}
	page.Share(parts...)
}
