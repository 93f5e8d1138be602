package overview

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/next"
	"pith/internal/base/parallel"
	"pith/internal/base/text"
)

// A layout fits a ranked tree to a budget. All that is shown follows from one number,
// the bar: what has a value above it gets a line, what comes close is named in
// a fold, and the rest is counted there. Fitting finds the lowest bar that fits.
type layout struct {
	Request
	tree     *rankedTree
	notes    notes
	template template
}

const (
	// The bar is lowered by this factor until the budget is passed, and the last
	// step is then halved a few times. So little is parsed that is not shown.
	barStep    = 0.6
	bisections = 8
	lowestBar  = 1e-12
)

func (l layout) fit(ctx context.Context) (*Overview, error) {
	if err := l.annotate(ctx, math.Inf(1)); err != nil {
		return nil, err
	}
	heading := l.heading()
	fitting := 2 * max(l.tree.root.value, 1) * folderNameReach
	best, _, err := l.at(ctx, heading, fitting)
	var tooLow float64
	for left := bisections; err == nil && left > 0 && fitting > lowestBar; {
		bar := fitting * barStep
		if tooLow > 0 {
			bar = math.Sqrt(fitting * tooLow)
			left--
		}
		var tried *Overview
		var complete bool
		switch tried, complete, err = l.at(ctx, heading, bar); {
		case err != nil:
		case tried.Tokens > l.MaxTokens:
			tooLow = bar
		case complete:
			return tried, nil
		default:
			best, fitting = tried, bar
		}
	}
	return best, err
}

// at is the overview for one bar, and whether a lower one would add nothing.
func (l layout) at(ctx context.Context, heading string, bar float64) (*Overview, bool, error) {
	if err := l.annotate(ctx, bar); err != nil {
		return nil, false, err
	}
	drawn := renderer{layout: l, bar: bar, rows: []Row{}}
	if !l.tree.root.isFolder() && len(l.tree.files) == 1 {
		drawn.file(l.tree.root, l.tree.root.value, 0)
	} else {
		drawn.contents(l.tree.root, 0)
	}
	body := l.template.body(heading, drawn.rows)
	// The count includes its own line, whose length depends on the count.
	tokens := budget.Count(body)
	tokens += budget.Count(l.template.ending(tokens + budget.Count(l.template.ending(tokens))))
	return &Overview{
		Path: cmp.Or(l.Path, "."), Files: len(l.tree.files), Tokens: tokens, Text: body + l.template.ending(tokens), Rows: drawn.rows,
	}, !drawn.folded, nil
}

// annotate makes the notes of all that may get a line, in parallel.
func (l layout) annotate(ctx context.Context, bar float64) error {
	var bare []*node
	var visit func(n *node)
	visit = func(n *node) {
		if n.note == nil {
			bare = append(bare, n)
		}
		for _, child := range l.entries(n)[:l.countAbove(n, bar)] {
			visit(child)
		}
	}
	visit(l.tree.root)
	return parallel.Each(ctx, len(bare), func(i int) error {
		// What a cancelled call could not read must not be kept as all there is.
		if made := l.notes.of(ctx, bare[i]); ctx.Err() == nil {
			bare[i].note = made
		}
		return ctx.Err()
	})
}

// entries are a folder's children, less those that the request skips.
func (l layout) entries(folder *node) []*node {
	if folder == l.tree.root {
		return folder.children[min(l.Skip, len(folder.children)):]
	}
	return folder.children
}

// countAbove is how many entries of a folder get a line. The first of the path
// that was asked for always does, so that following the folds gets somewhere.
func (l layout) countAbove(folder *node, bar float64) (count int) {
	entries := l.entries(folder)
	for count < len(entries) && (rankedValue(entries[count], count) >= bar || count == 0 && folder == l.tree.root) {
		count++
	}
	return count
}

// rankedValue lets a long list thin out, and parts entries of equal value, which
// would otherwise all fit or all not.
func rankedValue(child *node, rank int) float64 {
	const thinning = 0.02
	return child.value / (1 + thinning*float64(rank))
}

func (l layout) heading() string {
	s := l.tree
	heading := text.Plural(len(s.files), "file")
	if l.Path != "" {
		heading = text.Word(l.Path) + ": " + heading
	}
	if languages := mainLanguages(s.files); languages != "" {
		heading += " (" + languages + ")"
	}
	if about := shorten(s.root.note.words, *l.Scope.StrongWords); about != "" && s.root.note.isDoc {
		heading += ": " + about
	}
	var gaps []string
	for _, gap := range []struct {
		count int
		why   string
	}{{s.excluded, "by the scope"}, {s.hidden, "by overlays"}, {s.skipped, "not indexed"}} {
		if gap.count > 0 {
			gaps = append(gaps, fmt.Sprintf("%d %s", gap.count, gap.why))
		}
	}
	if gaps != nil {
		heading += "; left out: " + strings.Join(gaps, ", ")
	}
	if len(s.files) == 0 && s.excluded > 0 {
		return heading + ". Widen include, exclude or syntax."
	}
	if len(s.files) == 0 {
		return heading + "."
	}
	return heading + ". (N) counts files or symbols; open any entry with " + next.Overview.With("path", "…").String()
}

func mainLanguages(files []*node) string {
	const most = 3
	counts := map[string]int{}
	for _, file := range files {
		if file.language != "" {
			counts[file.language]++
		}
	}
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	names = slices.DeleteFunc(names, func(name string) bool { return counts[name]*50 < len(files) })
	return strings.Join(names[:min(len(names), most)], ", ")
}
