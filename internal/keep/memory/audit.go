package memory

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/next"
	"pith/internal/base/text"
)

// Review is the facts that need a look.
type Review struct {
	Total      int      `json:"total"`
	Stale      []Scored `json:"stale"`
	Conflicts  []Pair   `json:"conflicts"`
	Duplicates []Pair   `json:"duplicates"`
	// Similar facts are alike, but may each say something of their own.
	Similar []Pair   `json:"similar"`
	Faded   []Scored `json:"faded"`
}

// Review finds stale, conflicting, duplicate and faded facts. It changes none.
func (m *Memory) Review(ctx context.Context, code *Codebase, category string) (*Review, error) {
	entries, err := m.active(ctx, category)
	if err != nil {
		return nil, err
	}
	facts := m.score(entries)
	if err := code.Check(ctx, facts); err != nil {
		return nil, err
	}
	review := &Review{Total: len(facts), Stale: []Scored{}, Conflicts: []Pair{}, Duplicates: []Pair{}, Similar: []Pair{}, Faded: []Scored{}}
	for _, fact := range facts {
		if fact.Grounding.Stale() {
			review.Stale = append(review.Stale, fact)
		} else if fact.Salience < faded {
			review.Faded = append(review.Faded, fact)
		}
	}
	for _, pair := range pairs(entries) {
		switch {
		case pair.Differs != "":
			review.Conflicts = append(review.Conflicts, pair)
		case pair.isDuplicate():
			review.Duplicates = append(review.Duplicates, pair)
		default:
			review.Similar = append(review.Similar, pair)
		}
	}
	return review, nil
}

// Render gives the counts, then each finding, the gravest first.
func (r *Review) Render(page *budget.Page) {
	counts := fmt.Sprintf("%s: %d stale, %s, %s, %d faded", text.Plural(r.Total, "fact"), len(r.Stale),
		text.Plural(len(r.Conflicts), "conflict"), text.Plural(len(r.Duplicates), "duplicate"), len(r.Faded))
	if len(r.Similar) > 0 {
		counts += fmt.Sprintf(", %d similar", len(r.Similar))
	}
	page.Must(counts)
	var lines []string
	for _, fact := range r.Stale {
		lines = append(lines, Grounded(fact))
	}
	for _, pair := range r.Conflicts {
		lines = append(lines, "conflict: "+pair.Earlier.short()+" / "+pair.Later.short()+pair.note())
	}
	for _, pair := range r.Duplicates {
		lines = append(lines, "duplicate: "+pair.Earlier.short()+" / "+pair.Later.short())
	}
	for _, pair := range r.Similar {
		lines = append(lines, "similar: "+pair.Earlier.short()+" / "+pair.Later.short())
	}
	for _, fact := range r.Faded {
		lines = append(lines, "faded: "+WithSalience(fact))
	}
	if len(r.Stale) > 0 {
		page.Footer(howToMend())
	}
	page.Lines(lines, "raise max_tokens, or give a category")
}

// Trends is how memory has grown and been used.
type Trends struct {
	Total      int            `json:"total"`
	Categories map[string]int `json:"categories"`
	// Weeks runs back from now.
	Weeks    []Week   `json:"weeks"`
	MostUsed []Scored `json:"most_used"`
	Fading   []Scored `json:"fading"`
}

// Week counts the facts that were added, and last used, in seven days.
type Week struct {
	Added    int `json:"added"`
	LastUsed int `json:"last_used"`
}

// Trends sums up the last four weeks.
func (m *Memory) Trends(ctx context.Context, category string) (*Trends, error) {
	const weeks, named = 4, 5
	facts, err := m.List(ctx, category)
	trends := &Trends{Total: len(facts), Categories: map[string]int{}, Weeks: make([]Week, weeks), MostUsed: []Scored{}, Fading: []Scored{}}
	slices.SortStableFunc(facts, func(a, b Scored) int { return b.Uses - a.Uses })
	now := m.now()
	for _, fact := range facts {
		trends.Categories[fact.Category]++
		if week := max(now.Sub(fact.Created), 0) / (7 * day); week < weeks {
			trends.Weeks[week].Added++
		}
		if week := max(now.Sub(fact.Used), 0) / (7 * day); week < weeks && fact.Uses > 0 {
			trends.Weeks[week].LastUsed++
		}
		if now.Sub(fact.Used) >= halfLife {
			trends.Fading = append(trends.Fading, fact)
		} else if fact.Uses > 0 && len(trends.MostUsed) < named {
			trends.MostUsed = append(trends.MostUsed, fact)
		}
	}
	return trends, err
}

// Render prints the counts, then the facts that rise and fade.
func (t *Trends) Render(page *budget.Page) {
	head := text.Plural(t.Total, "fact")
	for _, category := range slices.Sorted(maps.Keys(t.Categories)) {
		head += fmt.Sprintf(", %d %s", t.Categories[category], category)
	}
	lines := []string{head}
	for i, week := range t.Weeks {
		if week != (Week{}) {
			lines = append(lines, fmt.Sprintf("%d-%d days ago: %d added, %d last recalled", 7*i, 7*i+6, week.Added, week.LastUsed))
		}
	}
	for _, fact := range t.MostUsed {
		lines = append(lines, "most used: "+WithSalience(fact))
	}
	for _, fact := range t.Fading {
		lines = append(lines, "fading: "+WithSalience(fact))
	}
	page.Lines(lines, next.Memory.Action("lifespan").String())
}

// Graph is facts, linked through the files and symbols that they name.
type Graph struct {
	Links []Link `json:"links"`
	Facts []Fact `json:"facts"`
}

// Link is a file or symbol, and the facts that meet there.
type Link struct {
	Path   string `json:"path"`
	Symbol string `json:"symbol,omitempty"`
	Facts  []ID   `json:"facts"`
}

// NewGraph links facts. With ids, it keeps the links that hold one of them.
func NewGraph(facts []Scored, ids []ID) *Graph {
	meeting := map[Anchor][]ID{}
	for _, fact := range slices.Backward(facts) {
		for _, anchor := range fact.Anchors {
			for _, place := range []Anchor{{Path: anchor.Path}, {Path: anchor.Path, Symbol: anchor.Symbol}} {
				if here := meeting[place]; len(here) == 0 || here[len(here)-1] != fact.ID {
					meeting[place] = append(here, fact.ID)
				}
			}
		}
	}
	graph, linked := &Graph{Links: []Link{}, Facts: []Fact{}}, map[ID]bool{}
	for place, here := range meeting {
		if len(ids) == 0 || slices.ContainsFunc(ids, func(id ID) bool { return slices.Contains(here, id) }) {
			graph.Links = append(graph.Links, Link{place.Path, place.Symbol, here})
			for _, id := range here {
				linked[id] = true
			}
		}
	}
	slices.SortFunc(graph.Links, func(a, b Link) int {
		return cmp.Or(len(b.Facts)-len(a.Facts), strings.Compare(a.Path, b.Path), strings.Compare(a.Symbol, b.Symbol))
	})
	for _, fact := range slices.Backward(facts) {
		if linked[fact.ID] {
			graph.Facts = append(graph.Facts, fact.Fact)
		}
	}
	return graph
}

// Render prints the busiest links first, then the facts that they name.
func (g *Graph) Render(page *budget.Page) {
	if len(g.Links) == 0 {
		page.Must("no links: no such fact names a file or symbol of this project")
		return
	}
	page.Within(page.Left()*2/3, func(part *budget.Page) {
		part.List(len(g.Links), func(i int) string {
			link := g.Links[i]
			return text.Shorten(Anchor{Path: link.Path, Symbol: link.Symbol}.String()+": "+join(link.Facts, " "), 300)
		}, budget.More(len(g.Links), "give a fact_id"))
	})
	page.List(len(g.Facts), func(i int) string { return g.Facts[i].short() }, budget.More(len(g.Facts), next.Memory.Action("fetch", "fact_id", "ID").String()))
}
