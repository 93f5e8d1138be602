package memory

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pith/internal/base/embed"
	"pith/internal/base/store"
	"pith/internal/base/words"
)

// Scored is a fact as it stands now.
type Scored struct {
	Fact
	Salience float64 `json:"salience"`
	// Score is its rank for a question.
	Score float64 `json:"score,omitempty"`
	// Grounding is empty until the fact is checked against the code.
	Grounding Validity  `json:"grounding,omitempty"`
	Findings  []Finding `json:"findings,omitempty"`
}

func (m *Memory) score(entries []*entry) []Scored {
	now, scored := m.now(), make([]Scored, len(entries))
	for i, e := range entries {
		scored[i] = Scored{Fact: e.Fact, Salience: e.Salience(now)}
	}
	return scored
}

// stemmer remembers stems for one job, since facts share most of their words.
type stemmer map[string]string

// terms is the distinct stems of a text, sorted.
func (s stemmer) terms(text string) []string {
	var terms []string
	for _, word := range words.Split(text) {
		stem, known := s[word]
		if !known {
			if !words.IsStop(word) {
				stem = words.Stem(word)
			}
			s[word] = stem
		}
		if stem != "" {
			terms = append(terms, stem)
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// Query asks for facts.
type Query struct {
	Text, Category string
	Limit          int
	// Model, if there is one, finds facts that share no word with the text.
	Model embed.Model
}

// Recall ranks the facts that bear on a question by relevance and salience, and
// counts them.
func (m *Memory) Recall(ctx context.Context, question Query) (facts []Scored, total int, err error) {
	entries, err := m.active(ctx, question.Category)
	if err != nil {
		return nil, 0, err
	}
	relevance := relevanceByWords(entries, stemmer{}.terms(question.Text))
	if question.Model != nil && len(entries) > 0 {
		if err := m.addMeaning(ctx, relevance, entries, question); err != nil {
			return nil, 0, err
		}
	}
	facts, total = m.rank(entries, relevance, question.Limit)
	return facts, total, nil
}

// Query finds the facts that hold every word of a question, exactly but for
// letter case, the most salient first.
func (m *Memory) Query(ctx context.Context, question Query) (facts []Scored, total int, err error) {
	entries, err := m.active(ctx, question.Category)
	wanted := strings.Fields(strings.ToLower(strings.ReplaceAll(question.Text, `"`, " ")))
	relevance := make([]float64, len(entries))
	for i, e := range entries {
		lower := strings.ToLower(e.Text)
		if !slices.ContainsFunc(wanted, func(word string) bool { return !holdsWord(lower, word) }) {
			relevance[i] = 1
		}
	}
	facts, total = m.rank(entries, relevance, question.Limit)
	return facts, total, err
}

func holdsWord(text, word string) bool {
	// Scripts written without spaces have no edges to their words.
	joins := func(r rune) bool { return r == '_' || unicode.IsDigit(r) || unicode.IsUpper(r) || unicode.IsLower(r) }
	for from := 0; ; from++ {
		at := strings.Index(text[from:], word)
		if at < 0 {
			return false
		}
		from += at
		before, _ := utf8.DecodeLastRuneInString(text[:from])
		after, _ := utf8.DecodeRuneInString(text[from+len(word):])
		if !joins(before) && !joins(after) {
			return true
		}
	}
}

func (m *Memory) rank(entries []*entry, relevance []float64, limit int) (best []Scored, total int) {
	now, order := m.now(), []int{}
	for i, e := range entries {
		if relevance[i] > 0 {
			relevance[i] *= 0.5 + 0.5*e.Salience(now)
			order = append(order, i)
		}
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(relevance[b], relevance[a]), b-a) })
	best = []Scored{}
	for _, i := range order[:min(limit, len(order))] {
		best = append(best, Scored{Fact: entries[i].Fact, Salience: entries[i].Salience(now), Score: relevance[i]})
	}
	return best, len(order)
}

// relevanceByWords is the share of a question's weight that each fact holds,
// where a rare word weighs more and a long fact a little less.
func relevanceByWords(entries []*entry, terms []string) []float64 {
	relevance, whole := make([]float64, len(entries)), 0.0
	var holders []int
	for _, term := range terms {
		holders = holders[:0]
		for i, e := range entries {
			if slices.Contains(e.terms, term) {
				holders = append(holders, i)
			}
		}
		if len(holders) == 0 {
			continue
		}
		weight := math.Log(1 + float64(len(entries))/float64(len(holders)))
		for _, i := range holders {
			relevance[i] += weight
		}
		whole += weight
	}
	for i, e := range entries {
		if relevance[i] > 0 {
			relevance[i] /= whole * (1 + float64(len(e.terms))/200)
		}
	}
	return relevance
}

// related is the least cosine at which a fact is taken to bear on a question.
const related = 0.35

func (m *Memory) addMeaning(ctx context.Context, relevance []float64, entries []*entry, question Query) error {
	m.vectorMutex.Lock()
	defer m.vectorMutex.Unlock()
	// Old texts are dropped once they could outnumber the living.
	if m.vectorModel != question.Model.ID() || len(m.vectors) > 2*len(entries)+1000 {
		m.vectorModel, m.vectors = question.Model.ID(), map[string]embed.Vector{}
	}
	texts := []string{question.Text}
	for _, e := range entries {
		if m.vectors[e.Text] == nil {
			texts = append(texts, e.Text)
		}
	}
	vectors, err := question.Model.Embed(ctx, texts)
	if err != nil {
		return &ModelError{err}
	}
	for i := 1; i < len(texts); i++ {
		m.vectors[texts[i]] = vectors[i]
	}
	for i, e := range entries {
		if similarity := float64(embed.Cosine(vectors[0], m.vectors[e.Text])); similarity >= related {
			relevance[i] += similarity
		}
	}
	return nil
}

// ModelError is a failure of the embedding model, after which recall by words
// still works.
type ModelError struct{ error }

// Fetch returns facts by id, whatever their state.
func (m *Memory) Fetch(ctx context.Context, ids []ID) ([]Scored, error) {
	var found []*entry
	err := m.db.Read(ctx, func(tx *store.Tx) error {
		for _, id := range ids {
			fact, err := selectFact(tx, id)
			if err != nil {
				return err
			}
			found = append(found, &entry{Fact: fact})
		}
		return nil
	})
	return m.score(found), err
}

// List returns the facts in use, newest first.
func (m *Memory) List(ctx context.Context, category string) ([]Scored, error) {
	entries, err := m.active(ctx, category)
	slices.Reverse(entries)
	return m.score(entries), err
}

// BySalience orders facts with the most salient first.
func BySalience(facts []Scored) {
	slices.SortStableFunc(facts, func(a, b Scored) int { return cmp.Compare(b.Salience, a.Salience) })
}

// TiedTo returns the facts in use that name a file, or a symbol in it.
func (m *Memory) TiedTo(ctx context.Context, path string) (facts []Scored, err error) {
	err = m.db.Read(ctx, func(tx *store.Tx) error {
		anchored, err := selectFacts(tx, `WHERE state = 'active' AND id IN (SELECT fact FROM fact_paths WHERE path = ?) ORDER BY id DESC`, path)
		for _, fact := range anchored {
			facts = append(facts, Scored{Fact: fact, Salience: fact.Salience(m.now())})
		}
		return err
	})
	BySalience(facts)
	return facts, err
}
