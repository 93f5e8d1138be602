package impact

import (
	"fmt"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/next"
	"pith/internal/base/secret"
	"pith/internal/base/syntax/facts"
	"pith/internal/base/text"
	"pith/internal/find/callgraph"
)

// Paths is how one symbol comes to call another.
type Paths struct {
	Target string `json:"target"`
	To     string `json:"to"`
	// Paths are the shortest, the surest first, or longer ones that rest on safer guesses.
	Paths [][]Hop `json:"paths"`
	// Reverse is the paths the other way, if there is none this way.
	Reverse [][]Hop `json:"reverse,omitempty"`
	// Ends is where the trail ends if there is no path.
	Ends []End `json:"ends,omitempty"`
	// Complete is false if the search stopped at its limit.
	Complete bool     `json:"complete"`
	Notes    []string `json:"notes,omitempty"`

	reached, moreEnds int
	isSurer           bool
}

// Hop is one call of a path: a line of From that leads to To.
type Hop struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	From string `json:"from"`
	Text string `json:"text"`
	// Role is what the line does, such as call. It is dispatch for a call of what To
	// implements or overrides, and callback for that of a variable in which To is put.
	Role    string     `json:"role"`
	Certain bool       `json:"certain"`
	To      Definition `json:"to"`
}

// End is a call that could not be followed.
type End struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	In   string `json:"in"`
	Name string `json:"name"`
	// Outside says that it is a library's. Otherwise what it calls is unknown.
	Outside bool `json:"outside"`
}

// Trace searches for the call paths from some definitions to others.
func Trace(graph *callgraph.Graph, target, to string, from, goals []callgraph.Node) *Paths {
	route := graph.Paths(from, goals, callgraph.Thorough)
	p := &Paths{Target: target, To: to, Paths: hopsOf(route), Complete: route.Complete, reached: route.Reached, moreEnds: route.MoreEnds, isSurer: route.Surer}
	if len(p.Paths) == 0 {
		p.Reverse = hopsOf(graph.Paths(goals, from, callgraph.Thorough/10))
	}
	for _, end := range route.Ends {
		p.Ends = append(p.Ends, End{end.In.File.Path, end.Line, callgraph.Name(end.In), end.Name, end.Outside})
	}
	if route.Hidden {
		p.Notes = append(p.Notes, "calls into excluded files were not followed: "+next.ListOverlays.String())
	}
	if len(from) > 1 || len(goals) > 1 {
		p.Notes = append(p.Notes, "namesakes were searched together; Owner.name picks one")
	}
	return p
}

func hopsOf(route callgraph.Route) [][]Hop {
	paths := [][]Hop{}
	for _, edges := range route.Paths {
		var hops []Hop
		for _, e := range edges {
			line := strings.TrimSpace(string(e.From.File.Lines.Line(e.Line)))
			hops = append(hops, Hop{e.From.File.Path, e.Line, callgraph.Name(e.From), secret.Mask(text.Shorten(line, maxQuotedBytes)), callgraph.Role(e), e.Certain, definitionOf(e.To)})
		}
		paths = append(paths, hops)
	}
	return paths
}

// Render gives the verdict, the paths, and where there are none, the ends.
func (p *Paths) Render(page *budget.Page) {
	title := text.Shorten(p.Target, 100) + " to " + text.Shorten(p.To, 100) + ": "
	switch {
	case p.isSurer:
		title += "a path of " + text.Plural(len(p.Paths[0]), "hop") + "; the shortest rests on wilder guesses"
	case len(p.Paths) > 0 && p.Complete:
		title += "the shortest path has " + text.Plural(len(p.Paths[0]), "hop")
	case len(p.Paths) > 0:
		title += "a path of " + text.Plural(len(p.Paths[0]), "hop") + ", found before the search stopped at its limit"
	case p.Complete:
		title += "no path found among the " + text.Plural(p.reached, "symbol") + " that it leads to"
	default:
		title += "no path found before the search stopped at its limit, after " + text.Plural(p.reached, "symbol")
	}
	page.Must(title)
	for _, note := range p.Notes {
		page.Footer(note)
	}
	renderPaths(page, p.Paths)
	if len(p.Reverse) > 0 {
		page.Add("but there is one the other way:")
		renderPaths(page, p.Reverse[:1])
	}
	if len(p.Ends) == 0 {
		return
	}
	ends := section{heading: "the trail ends at calls whose target is unknown:", unit: "more call"}
	if p.Ends[0].Outside {
		ends.heading = "the trail ends at calls of libraries:"
	}
	for _, end := range p.Ends {
		ends.lines = append(ends.lines, fmt.Sprintf("  %s:%d in %s: %s", end.Path, end.Line, end.In, end.Name))
	}
	if p.moreEnds > 0 {
		ends.lines = append(ends.lines, fmt.Sprintf("  … %d more, farther on", p.moreEnds))
	}
	ends.render(page)
}

func renderPaths(page *budget.Page, paths [][]Hop) {
	var lines []string
	for i, hops := range paths {
		if i > 0 {
			lines = append(lines, "or:")
		}
		for _, hop := range hops {
			lines = append(lines, fmt.Sprintf("  %s:%d in %s: %s%s", hop.Path, hop.Line, hop.From, hop.Text, hop.how()))
		}
		last := hops[len(hops)-1].To
		lines = append(lines, fmt.Sprintf("  %s:%s %s", last.Path, text.Range(last.Start, last.End), last.Name))
	}
	page.Lines(lines, "raise max_tokens")
}

func (h Hop) how() string {
	switch h.Role {
	case callgraph.Dispatch:
		return " (through an interface or a base)"
	case callgraph.Callback:
		return " (a callback)"
	case facts.Passed.String():
		return " (passed as a value)" + possibly(h.Certain)
	}
	return possibly(h.Certain)
}
