package memory

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"pith/internal/base/budget"
	"pith/internal/base/next"
	"pith/internal/base/store"
	"pith/internal/base/text"
	"pith/internal/base/words"
)

// duplicateOverlap is the share of their words that near duplicates have in common.
const duplicateOverlap = 0.6

// Pair is two facts that say nearly the same.
type Pair struct {
	Earlier Fact `json:"earlier"`
	Later   Fact `json:"later"`
	// Differs names what makes them conflict: a negation, a number, an operator or a name.
	Differs string `json:"differs_in,omitempty"`
}

func (p Pair) note() string {
	if p.Differs == "" {
		return ""
	}
	return " (they differ in " + p.Differs + ")"
}

func overlap(a, b []string) float64 {
	shared := 0
	for _, term := range a {
		if _, found := slices.BinarySearch(b, term); found {
			shared++
		}
	}
	return float64(shared) / float64(max(len(a), len(b), 1))
}

func nearest(fact Fact, others []*entry) *Pair {
	terms := stemmer{}.terms(fact.Text)
	var best *entry
	closest := duplicateOverlap
	for _, other := range others {
		if share := overlap(terms, other.terms); share >= closest {
			best, closest = other, share
		}
	}
	if best == nil {
		return nil
	}
	return &Pair{best.Fact, fact, difference(best.Text, fact.Text)}
}

// wording is a fact's words in order, without articles and outer punctuation.
// Signs, operators and inner punctuation stay, since they carry meaning.
func wording(fact string) []string {
	var kept []string
	for i, word := range strings.Fields(fact) {
		bare := strings.TrimLeft(strings.TrimRight(word, `.,;:!?"')`), `"'(`)
		switch strings.ToLower(bare) {
		case "", "the", "an", "our", "we", "is", "are":
			continue
		case "a":
			if i == 0 || bare == "a" {
				continue
			}
		}
		kept = append(kept, bare)
	}
	return kept
}

func foldWord(word string) string { return strings.ToLower(strings.Trim(word, "`(")) }

func isNumber(word string) bool {
	return strings.ContainsFunc(word, unicode.IsDigit) ||
		words.Among(foldWord(word), "zero one two three four five six seven eight nine ten once twice")
}

func isNegation(word string) bool {
	word = strings.ReplaceAll(foldWord(word), "’", "'")
	return strings.HasSuffix(word, "n't") || words.Among(word, "not no never none nor cannot without avoid dont")
}

func hasOperator(word string) bool { return strings.ContainsAny(word, "<>=!") }

// difference names the first kind of word that two alike facts disagree on.
func difference(a, b string) string {
	first, second := wording(a), wording(b)
	// lacks reports whether from has a word of some kind that other has not.
	lacks := func(from, other []string, kind func(string) bool) bool {
		return slices.ContainsFunc(from, func(word string) bool {
			return kind(word) && !slices.ContainsFunc(other, func(o string) bool { return foldWord(o) == foldWord(word) })
		})
	}
	isName := func(word string) bool { return looksLikeCode(word) || strings.ContainsFunc(word, unicode.IsUpper) }
	switch {
	case slices.ContainsFunc(first, isNegation) != slices.ContainsFunc(second, isNegation):
		return "a negation"
	case lacks(first, second, isNumber) && lacks(second, first, isNumber):
		return "a number"
	case lacks(first, second, hasOperator) || lacks(second, first, hasOperator):
		return "an operator"
	case lacks(first, second, isName) && lacks(second, first, isName), differInCase(first, second):
		return "a name"
	}
	return ""
}

// differInCase reports whether two wordings are the same but for the letter case
// of what may be a name: Foo is not foo, nor is -v the same flag as -V.
func differInCase(a, b []string) bool {
	if len(a) == 0 || !slices.EqualFunc(a, b, func(x, y string) bool { return foldWord(x) == foldWord(y) }) {
		return false
	}
	hasCapital := func(word string) bool { return strings.ContainsFunc(word, unicode.IsUpper) }
	// One who starts without a capital, and uses none, may mean nothing by it.
	careless := a[0] != b[0] && (!slices.ContainsFunc(a, hasCapital) || !slices.ContainsFunc(b, hasCapital))
	for i := range a {
		isCode := looksLikeCode(a[i]) && looksLikeCode(b[i]) || a[i][0] == '-'
		if strings.Trim(a[i], "`(") != strings.Trim(b[i], "`(") && (isCode || i > 0 && !careless) {
			return true
		}
	}
	return false
}

// Consolidated is the merges that were made.
type Consolidated struct {
	Merged []Fact `json:"merged"`
}

// statement is the words of a fact that a rewording must keep, in order. Of the
// common words only those go whose absence changes no meaning.
func statement(fact Fact) (said []string) {
	for _, word := range wording(fact.withoutCategory()) {
		switch folded := foldWord(word); {
		case words.Among(folded, "as at be been by do does for has have it its of should that this with you your"):
		case strings.HasSuffix(folded, "s"), looksLikeCode(word): // users may be another table than user
			said = append(said, folded)
		default:
			said = append(said, words.Stem(folded))
		}
	}
	return said
}

// isDuplicate reports that one fact has all the words of the other, so that the
// fuller one can stand for both. A word in the place of another could be a name.
func (p Pair) isDuplicate() bool {
	brief, full := statement(p.Earlier), statement(p.Later)
	if len(brief) > len(full) {
		brief, full = full, brief
	}
	placesOf := map[string][]int{}
	for i, word := range full {
		placesOf[word] = append(placesOf[word], i)
	}
	// A clause may move. Words that trade places, as in "a calls b" and "b calls a",
	// leave three in reverse order.
	highest, highestPassed := -1, -1
	for _, word := range brief {
		if len(placesOf[word]) == 0 || placesOf[word][0] < highestPassed {
			return false
		}
		if place := placesOf[word][0]; place < highest {
			highestPassed = place
		} else {
			highest = place
		}
		placesOf[word] = placesOf[word][1:]
	}
	return p.Differs == "" && p.Earlier.Category == p.Later.Category
}

// Consolidate merges what Review calls duplicates, each into the fuller one,
// until there are none.
func (m *Memory) Consolidate(ctx context.Context, category string) (*Consolidated, error) {
	result := &Consolidated{Merged: []Fact{}}
	return result, m.db.Write(ctx, func(tx *store.Tx) error {
		entries, err := m.catchUp(tx)
		if err != nil {
			return err
		}
		entries = activeOf(entries, category)
		facts := map[ID]*Fact{}
		for _, e := range entries {
			facts[e.ID] = new(e.Fact)
		}
		for before := -1; before < len(result.Merged) && ctx.Err() == nil; {
			before = len(result.Merged)
			for _, pair := range pairs(entries) {
				keeper, duplicate := facts[pair.Earlier.ID], facts[pair.Later.ID]
				if keeper.State != Active || duplicate.State != Active || !pair.isDuplicate() {
					continue
				}
				if len(statement(*duplicate)) > len(statement(*keeper)) {
					keeper, duplicate = duplicate, keeper
				}
				if err := merge(tx, keeper, duplicate); err != nil {
					return err
				}
				result.Merged = append(result.Merged, *duplicate)
			}
			entries = slices.DeleteFunc(entries, func(e *entry) bool { return facts[e.ID].State != Active })
		}
		return ctx.Err()
	})
}

func merge(tx *store.Tx, keeper, duplicate *Fact) error {
	keeper.Uses += duplicate.Uses
	if duplicate.Used.After(keeper.Used) {
		keeper.Used = duplicate.Used
	}
	duplicate.State, duplicate.MergedInto = Merged, keeper.ID
	return cmp.Or(save(tx, keeper), save(tx, duplicate))
}

// Render lists the merges, and how to take one back.
func (c *Consolidated) Render(page *budget.Page) {
	if len(c.Merged) == 0 {
		page.Must("nothing merged: no fact repeats another; " + next.Memory.Action("review").String() + " lists similar ones")
		return
	}
	page.Must("merged " + text.Plural(len(c.Merged), "duplicate") + "; " + next.Memory.Action("update", "fact_id", "ID").String() + " brings one back")
	page.List(len(c.Merged), func(i int) string { return c.Merged[i].short() + " -> " + c.Merged[i].MergedInto.String() },
		budget.More(len(c.Merged), next.Memory.Action("export").String()+" has them"))
}

// pairs finds for each fact the closest earlier one. It compares only the
// latest few that share one of its rarest words, which keeps the work linear.
func pairs(entries []*entry) []Pair {
	const rarest, latest = 3, 20
	holders := map[string]int{}
	for _, e := range entries {
		for _, term := range e.terms {
			holders[term]++
		}
	}
	var found []Pair
	earlier, firstWorded := map[string][]*entry{}, map[string]*entry{}
	for _, e := range entries {
		// A repeat is paired with the first of its kind, however many alike ones came between.
		key := e.Category + " " + strings.ToLower(strings.Join(wording(e.withoutCategory()), " "))
		if first := firstWorded[key]; first == nil {
			firstWorded[key] = e
		} else if difference(first.Text, e.Text) == "" {
			found = append(found, Pair{Earlier: first.Fact, Later: e.Fact})
			continue
		}
		shared := slices.DeleteFunc(slices.Clone(e.terms), func(term string) bool { return len(earlier[term]) == 0 })
		slices.SortStableFunc(shared, func(a, b string) int { return holders[a] - holders[b] })
		var candidates []*entry
		for _, term := range shared[:min(rarest, len(shared))] {
			candidates = append(candidates, earlier[term][max(len(earlier[term])-latest, 0):]...)
		}
		if pair := nearest(e.Fact, candidates); pair != nil {
			found = append(found, *pair)
		}
		for _, term := range e.terms {
			earlier[term] = append(earlier[term], e)
		}
	}
	return found
}
