package engine

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/syntax"
	"pith/internal/base/text"
	"pith/internal/find/outline"
	"pith/internal/find/pathmatch"
	"pith/internal/find/symbol"
)

// Readings is the answer to a read of several targets.
type Readings struct {
	Targets []*outline.Reading `json:"targets"`
	Errors  []string           `json:"errors,omitempty"`
}

// readTargets fails only if no target can be read.
func (p *Project) readTargets(ctx context.Context, r ReadRequest) (all Readings, err error) {
	const mostTargets = 50
	if len(r.Targets) > mostTargets {
		return all, Usagef("%d targets are more than the %d of one read; ask for the rest in another call", len(r.Targets), mostTargets)
	}
	for _, target := range r.Targets {
		reading, err := p.readTarget(ctx, strings.TrimSpace(target), r)
		if err != nil {
			all.Errors = append(all.Errors, err.Error())
		} else if !slices.ContainsFunc(all.Targets, func(earlier *outline.Reading) bool { return earlier.Absorbs(reading) }) {
			all.Targets = append(all.Targets, reading)
		}
	}
	if len(all.Targets) == 0 {
		return all, errors.New(strings.Join(all.Errors, "\n"))
	}
	return all, ctx.Err()
}

func (p *Project) readTarget(ctx context.Context, target string, r ReadRequest) (*outline.Reading, error) {
	one := ReadRequest{Path: target, Package: r.Package, Rev: r.Rev, Raw: r.Raw, Numbered: true, isTarget: true}
	var others string
	file, lines := pathmatch.SplitLines(target)
	if at := strings.IndexAny(target, ":# "); lines == "" && at > 0 && !p.has(target) && p.isPath(target[:at]) {
		one.Path, one.Symbols = target[:at], []string{strings.TrimLeft(target[at:], ":# ")}
	} else if lines == "" && !p.has(file) {
		found, err := p.FindSymbol(ctx, FindRequest{Query: symbol.Query{NamePath: target, Titles: true}, Package: r.Package})
		switch {
		case err == nil && len(found.Results) > 0:
			best := found.Results[0]
			one.Path, one.Symbols, others = best.Path, []string{best.Qualified}, otherDefinitions(target, found.Results)
		case p.isPath(file):
		case err != nil:
			return nil, err
		default:
			return nil, errors.New(symbol.NotFound(target, found.Nearest))
		}
	}
	result, err := p.read(ctx, one)
	if err != nil {
		return nil, err
	}
	read, isText := result.(readResult)
	if !isText {
		return nil, fmt.Errorf("%s is a folder, or an overlay shows only its map; name a symbol or lines of a file", target)
	}
	if others != "" {
		read.Notes = append(read.Notes, others)
	}
	return read.Reading, nil
}

// isPath tells tree.go from Context.Next.
func (p *Project) isPath(target string) bool {
	return p.has(target) || strings.Contains(target, "/") && path.Ext(target) != "" || syntax.Detect(target, nil) != ""
}

func otherDefinitions(name string, found []symbol.Definition) string {
	const mostListed = 5
	others := slices.DeleteFunc(slices.Clone(found), func(d symbol.Definition) bool { return d.Path == found[0].Path && d.Qualified == found[0].Qualified })
	var places []string
	for _, other := range others[:min(len(others), mostListed)] {
		places = append(places, fmt.Sprintf("%s:%s %s", other.Path, text.Range(other.Start, other.End), other.Qualified))
	}
	if len(others) > mostListed {
		places = append(places, fmt.Sprintf("%d more", len(others)-mostListed))
	}
	if len(others) == 0 {
		return ""
	}
	return name + " is also " + strings.Join(places, ", ")
}

// asTargets takes the words of a command line such as `read tree.go:869
// Context.Next`, which are no file and its symbols.
func (p *Project) asTargets(r ReadRequest) []string {
	words := append([]string{r.Path}, r.Symbols...)
	hasLines := func(word string) bool {
		file, lines := pathmatch.SplitLines(word)
		return lines != "" && p.isPath(file)
	}
	file, _ := pathmatch.SplitLines(r.Path)
	isName := !p.isPath(file) && !strings.Contains(file, "/") && file == r.Path
	if len(r.Lines) == 0 && (isName || slices.ContainsFunc(r.Symbols, hasLines) || len(r.Symbols) > 0 && hasLines(r.Path)) {
		return words
	}
	return nil
}

// Render shares the budget among the targets.
func (r Readings) Render(page *budget.Page) {
	page.Within(page.Left()/3, func(part *budget.Page) { part.Lines(r.Errors, "raise max_tokens") })
	parts := make([]func(*budget.Page), len(r.Targets))
	for i, reading := range r.Targets {
		parts[i] = reading.Render
	}
	page.Share(parts...)
}

// Shown is the lines of every target.
func (r Readings) Shown() (shown []Shown) {
	for _, reading := range r.Targets {
		shown = append(shown, readResult{reading}.Shown()...)
	}
	return shown
}
