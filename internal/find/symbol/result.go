package symbol

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/next"
	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/text"
)

// Detail is how much to give of each definition.
type Detail struct {
	// Depth is the number of levels of members.
	Depth int
	Body  bool
	// Head gives the whole doc and signature, for code that the reader does not own.
	Head bool
	// AreCopies, if set, tells the files that are builds of one source.
	AreCopies func(a, b string) bool
}

// Result lists definitions.
type Result struct {
	Results []Definition `json:"results"`
	// Nearest suggests other names when nothing matched.
	Nearest  []string `json:"nearest,omitempty"`
	Hidden   int      `json:"hidden,omitempty"`
	Unparsed []string `json:"unparsed,omitempty"`

	namePath string
}

// Definition is one symbol with its file.
type Definition struct {
	Path string `json:"path"`
	syntax.Symbol
	Body     string       `json:"body,omitempty"`
	Head     string       `json:"head,omitempty"`
	Children []Definition `json:"children,omitempty"`

	flag string
}

// mostHeads bounds the definitions that come with their docs.
const mostHeads = 3

// List answers a query for a reader.
func List(ctx context.Context, view *source.View, query Query, detail Detail) (*Result, error) {
	found, err := Find(ctx, view, query)
	if err != nil {
		return nil, err
	}
	result := &Result{Results: []Definition{}, Hidden: found.Hidden, Unparsed: found.Unparsed, namePath: query.NamePath}
	if detail.AreCopies != nil {
		found.Matches = withoutCopies(found.Matches, detail.AreCopies)
	}
	children := map[*syntax.Outline]func(int) []int{}
	for i, match := range found.Matches {
		if children[match.Outline] == nil && detail.Depth > 0 {
			children[match.Outline] = match.Outline.Children()
		}
		definition := describe(match, children[match.Outline], detail.Depth)
		if detail.Depth > 0 {
			definition.Children = append(definition.Children, methodsElsewhere(ctx, view, match)...)
		}
		if definition.flag = view.Overlays.Flag(match.Path); detail.Body || detail.Head && detail.Depth == 0 && i < mostHeads {
			content, err := view.Text(match.Path)
			if err != nil {
				return nil, err
			}
			lines := text.NewLines(content)
			if definition.End > lines.Count() {
				return nil, fmt.Errorf("%s changed during the call; ask again", match.Path)
			} else if detail.Body {
				definition.Body = string(lines.Span(definition.Start, definition.End))
			} else {
				definition.Head = string(lines.Span(definition.Start, headEnd(lines, match)))
			}
		}
		result.Results = append(result.Results, definition)
	}
	if len(result.Results) == 0 {
		result.Nearest = Nearest(ctx, view, query.NamePath)
	}
	return result, nil
}

func describe(match Match, children func(int) []int, depth int) Definition {
	definition := Definition{Path: match.Path, Symbol: *match.Symbol()}
	if depth > 0 {
		for _, child := range children(match.Index) {
			definition.Children = append(definition.Children, describe(Match{Path: match.Path, Outline: match.Outline, Index: child}, children, depth-1))
		}
	}
	return definition
}

// Render lists as many definitions as fit.
func (r *Result) Render(page *budget.Page) {
	if r.Hidden > 0 {
		page.Footer(text.Plural(r.Hidden, "definition") + " in excluded files: " + next.ListOverlays.String())
	}
	if len(r.Unparsed) > 0 {
		page.Footer(fmt.Sprintf("%s with the name could not be outlined, such as %s; %s still covers them", text.Plural(len(r.Unparsed), "file"), r.Unparsed[0], next.Search))
	}
	if len(r.Results) == 0 {
		page.Must(NotFound(r.namePath, r.Nearest))
		return
	}
	rest := r.Results
	// Bodies and members come whole while they fit; the others keep their first line.
	const roomForRest = 60
	for len(rest) > 0 && (rest[0].text() != "" || len(rest[0].Children) > 0) {
		room := page.Left()
		if len(rest) > 1 {
			room -= min(roomForRest, room/3)
		}
		if !budget.Fits(rest[0].full(), room) && len(rest) < len(r.Results) {
			break
		}
		page.Within(room, rest[0].render)
		rest = rest[1:]
	}
	page.List(len(rest), func(i int) string { return rest[i].brief() }, func(shown int) string {
		return fmt.Sprintf("… %d more of %d: narrow with relative_path, include_kinds or Owner.name", len(rest)-shown, len(r.Results))
	})
}

// NotFound says that nothing has a name, and what to try.
func NotFound(namePath string, nearest []string) string {
	if len(nearest) > 0 {
		return fmt.Sprintf("no symbol %s; nearest: %s", text.Shorten(namePath, 200), strings.Join(nearest, ", "))
	}
	return fmt.Sprintf("no symbol %s; try %s with substring_matching=true, or %s", text.Shorten(namePath, 200), next.FindSymbol, next.Search)
}

func (d Definition) text() string { return d.Body + d.Head }

func (d Definition) heading() string {
	return fmt.Sprintf("%s:%s%s %s %s", d.Path, text.Range(d.Start, d.End), d.flag, d.Kind, d.Qualified)
}

func (d Definition) summary() string {
	if d.Signature == "" || d.Signature == d.Name {
		return d.heading()
	}
	return d.heading() + ": " + text.Shorten(d.Signature, 200)
}

// brief is one line, which says so if it leaves out what was asked for.
func (d Definition) brief() string {
	switch {
	case d.Body != "":
		return d.summary() + " (body: read it)"
	case len(d.Children) > 0:
		return d.summary() + " (" + text.Plural(len(d.Children), "member") + " not shown)"
	}
	return d.summary()
}

func (d Definition) lines() []string {
	if d.text() != "" {
		return slices.Insert(slices.Collect(strings.Lines(d.text())), 0, d.heading()+"\n")
	}
	return append([]string{d.summary() + "\n"}, d.memberLines("  ")...)
}

func (d Definition) memberLines(indent string) []string {
	var lines []string
	for _, child := range d.Children {
		place := text.Range(child.Start, child.End)
		if child.Path != d.Path {
			place = child.Path + ":" + place
		}
		shown := text.Shorten(child.Signature, 200)
		if !strings.Contains(shown, child.Name) {
			shown = child.Name
		}
		lines = append(append(lines, indent+place+" "+shown+"\n"), child.memberLines(indent+"  ")...)
	}
	return lines
}

func (d Definition) full() string { return strings.Join(d.lines(), "") }

func (d Definition) render(page *budget.Page) {
	lines := d.lines()
	page.List(len(lines), func(i int) string { return lines[i] }, func(shown int) string {
		if d.text() == "" {
			return fmt.Sprintf("… %d more members: raise max_tokens", len(lines)-shown)
		}
		first := d.Start + max(shown-1, 0)
		return fmt.Sprintf("… %d more lines: %s", d.End-first+1, next.Read.With("file_path", next.Quoted(d.Path), "lines", next.Quoted(text.Range(first, d.End))))
	})
}
