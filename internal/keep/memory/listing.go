package memory

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"pith/internal/base/budget"
	"pith/internal/base/next"
	"pith/internal/base/text"
)

// Style is how a Listing prints a fact.
type Style func(Scored) string

// Listing is facts in answer to a call.
type Listing struct {
	Facts []Scored `json:"facts"`
	// Total counts those that matched, of which Facts may be a part.
	Total int `json:"total"`

	Style   Style  `json:"-"`
	Heading string `json:"-"`
	// Offset is how many facts come before these.
	Offset int `json:"-"`
}

// Render prints as many facts as fit, and how to get the rest.
func (l *Listing) Render(page *budget.Page) {
	if l.Heading != "" {
		page.Must(l.Heading)
	}
	rest := func(shown int) string {
		return fmt.Sprintf("… %d more: offset=%d", l.Total-l.Offset-shown, l.Offset+shown)
	}
	if len(l.Facts) > 0 && !page.Fits(l.Style(l.Facts[0])+"\n"+rest(1)) {
		if l.Total > l.Offset+1 {
			page.Footer(rest(1))
		}
		page.Must(l.Style(l.Facts[0]))
		return
	}
	lines := len(l.Facts)
	if l.Offset+lines < l.Total {
		lines++
	}
	page.List(lines, func(i int) string {
		if i == len(l.Facts) {
			return rest(i)
		}
		return l.Style(l.Facts[i])
	}, rest)
}

func (f Fact) short() string {
	const width = 80
	return f.ID.String() + " " + text.Shorten(text.OneLine(f.Text), width)
}

// Short is a fact's id and its start.
func Short(f Scored) string { return f.short() }

// Full is a fact with its category, and what makes it doubtful.
func Full(f Scored) string {
	line := fmt.Sprintf("%s [%s] %s", f.ID, f.Category, f.withoutCategory())
	switch f.State {
	case Merged:
		line += " (merged into " + f.MergedInto.String() + ")"
	case Archived:
		line += " (archived)"
	}
	if f.Grounding.Stale() {
		stale := slices.DeleteFunc(slices.Clone(f.Findings), func(finding Finding) bool { return !finding.Validity.Stale() })
		line += " [stale: " + join(stale, "; ") + "]"
	}
	return line
}

// Grounded is a fact's validity, and that of each thing that it names.
func Grounded(f Scored) string {
	line := string(f.Grounding) + ": " + f.short()
	if len(f.Findings) > 0 {
		line += "\n  " + join(f.Findings, "; ")
	}
	return line
}

// WithSalience is a fact's salience and what it comes from.
func WithSalience(f Scored) string {
	return fmt.Sprintf("%.2f %s (%s, last %s)", f.Salience, f.short(), text.Plural(f.Uses, "use"), date(f.Used))
}

// WithLifespan is when a fact was written and used, and when it will fade.
func WithLifespan(f Scored) string {
	fades := "fades"
	if f.Salience < faded {
		fades = "faded"
	}
	return fmt.Sprintf("%s (added %s, last used %s, %s %s)", f.short(), date(f.Created), date(f.Used), fades, date(f.FadesAt()))
}

func date(t time.Time) string { return t.Local().Format(time.DateOnly) }

func join[T fmt.Stringer](items []T, separator string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = item.String()
	}
	return strings.Join(parts, separator)
}

// WorstFirst orders checked facts by validity, and says how many have each.
func WorstFirst(facts []Scored) (summary string) {
	slices.SortStableFunc(facts, func(a, b Scored) int {
		return slices.Index(worstFirst, a.Grounding) - slices.Index(worstFirst, b.Grounding)
	})
	counts := map[Validity]int{}
	for _, fact := range facts {
		counts[fact.Grounding]++
	}
	summary = text.Plural(len(facts), "fact")
	for _, validity := range worstFirst {
		if counts[validity] > 0 {
			summary += fmt.Sprintf(", %d %s", counts[validity], validity)
		}
	}
	if len(facts) > 0 && facts[0].Grounding.Stale() {
		summary += "\n" + howToMend()
	}
	return summary
}

func howToMend() string {
	return next.Memory.Action("update", "fact_id", "ID").String() + " confirms a fact; add fact=TEXT to correct it"
}
