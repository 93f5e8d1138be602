package search

import (
	"math"
	"path"
	"slices"
	"strings"

	"pith/internal/base/index"
	"pith/internal/base/source"
	"pith/internal/base/words"
)

// evidence is what the index says of one file. Each part is from 0 to 1: the
// share of the query that it accounts for.
type evidence struct {
	text, declared, fileName, folder, spelled float32
}

// candidate is a file that is worth reading.
type candidate struct {
	id int
	evidence
	nameCover, meaning float64
	score              float64 // of the file alone
	weight             float64 // for its kind, and its overlays
	lead               float64 // what a likely definition adds when files are chosen
}

func (c candidate) rank() float64 { return (c.score + c.lead) * c.weight }

// ranker ranks one query.
type ranker struct {
	*Ranking
	*query
	view     *source.View
	request  Request
	files    []evidence      // by ID
	scale    float64         // turns evidence into shares of the query
	postings []index.Posting // a buffer
}

// weigh gathers the evidence for every file, and settles the concepts' weights.
func (r *ranker) weigh() {
	snapshot := r.view.Index
	r.files = make([]evidence, snapshot.Len())
	averageLength := float64(snapshot.Terms)/float64(max(snapshot.TextFiles, 1)) + 1
	tallies := make([]tally, snapshot.Len())
	var total float64
	var held []int32
	inflector := words.NewInflector(r.words, snapshot.TermsStarting)
	for i := range r.concepts {
		c := &r.concepts[i]
		for _, term := range inflector.Forms(c.word, slices.ContainsFunc(c.forms, func(f form) bool { return snapshot.HasTerm(f.term) })) {
			c.add(term, r.Abbreviation)
		}
		var files float64
		held, files = r.tally(c, tallies, held[:0])
		if len(held) > 0 {
			c.weight = math.Pow(math.Log(1+(float64(snapshot.TextFiles)-files+0.5)/(files+0.5)), r.Rarity)
		}
		total += c.weight
		for _, id := range held {
			t, file := tallies[id], &r.files[id]
			norm := r.Saturation * (1 - r.LengthNorm + r.LengthNorm*float64(snapshot.Length(int(id)))/averageLength)
			weight := float32(c.weight)
			file.text += weight * t.count / (t.count + float32(norm))
			file.declared += weight * t.declared / (t.declared + 1)
			file.fileName += weight * t.fileName
			file.folder += weight * max(t.folder-t.fileName, 0)
			tallies[id] = tally{}
		}
	}
	if total > 0 {
		r.scale = 1 / total
	}
	for i := range r.concepts {
		r.concepts[i].weight *= r.scale
	}
	r.weighNames()
	r.wanted &^= r.rolesInNames()
}

// tally is one concept in one file.
type tally struct {
	count, declared, fileName, folder float32
	certainty                         float32 // of its surest form there
}

// tally adds up a concept's forms. It gives the files that hold any, and their
// number, in which an unsure form counts for less.
func (r *ranker) tally(c *concept, tallies []tally, held []int32) ([]int32, float64) {
	for _, form := range c.forms {
		certainty := float32(form.certainty)
		for _, field := range []index.Field{index.TextTerms, index.PathTerms} {
			r.postings = r.view.Index.Postings(r.postings[:0], field, form.term)
			for _, posting := range r.postings {
				t := &tallies[posting.ID]
				if t.certainty == 0 {
					held = append(held, posting.ID)
				}
				t.certainty = max(t.certainty, certainty)
				switch {
				case field == index.TextTerms:
					t.count += certainty * float32(posting.Count)
					t.declared += certainty * float32(posting.Declared)
				case posting.Declared > 0:
					t.fileName = max(t.fileName, certainty)
				default:
					t.folder = max(t.folder, certainty)
				}
			}
		}
	}
	// Whole numbers, so that the sum does not depend on the order of segments.
	const steps = 16
	files := 0
	for _, id := range held {
		files += int(tallies[id].certainty * steps)
	}
	return held, float64(files) / steps
}

// best gives the limit most promising files, best first, with the number that
// match at all, and the number among the best that overlays hide.
func (r *ranker) best(limit int) (chosen []candidate, matching, hidden int) {
	// Only an overlay can raise a file, and then no further than this.
	mostWeight := 1.0
	if r.view.Overlays.Mark != nil {
		mostWeight = 16
	}
	var hiddenRanks []float64
	for id := range r.files {
		c := r.candidate(id)
		if c.score+c.lead <= 0 || !r.request.Scope.Match(r.view.Index.Path(id)) {
			continue
		}
		matching++
		isFull := len(chosen) == limit
		if isFull && (c.score+c.lead+r.FileNameCover)*mostWeight <= chosen[limit-1].rank() {
			continue
		}
		if c.weight = r.weightOf(r.view, id, r.wanted); c.fileName > 0 {
			c.nameCover = r.coverOfFileName(id)
			c.score += r.FileNameCover * c.nameCover
		}
		if r.view.Overlays.Hidden(r.view.Index.Path(id)) {
			hiddenRanks = append(hiddenRanks, c.rank())
			continue
		}
		at := len(chosen)
		for at > 0 && chosen[at-1].rank() < c.rank() {
			at--
		}
		chosen = slices.Insert(chosen, at, c)
		chosen = chosen[:min(len(chosen), limit)]
	}
	for _, rank := range hiddenRanks {
		if shown := r.request.wanted(); len(chosen) < shown || rank >= chosen[shown-1].rank() {
			hidden++
		}
	}
	return chosen, matching, hidden
}

func (r *ranker) candidate(id int) candidate {
	c := candidate{id: id, evidence: r.files[id]}
	if r.request.Meaning != nil {
		c.meaning = r.request.Meaning.OfFile(id)
	}
	if c.evidence == (evidence{}) && c.meaning == 0 {
		return c
	}
	scale := float32(r.scale)
	c.text, c.declared, c.fileName, c.folder = c.text*scale, c.declared*scale, c.fileName*scale, c.folder*scale
	c.score = float64(c.text) + r.Declared*float64(c.declared) + r.FileName*float64(c.fileName) + r.Folder*float64(c.folder) + r.Meaning*c.meaning
	c.lead = r.nameWeight() * float64(c.spelled)
	return c
}

// coverOfFileName is the share of a file's name that the query accounts for.
func (r *ranker) coverOfFileName(id int) float64 {
	name := path.Base(r.view.Index.Path(id))
	terms := words.Terms(strings.TrimSuffix(name, path.Ext(name)))
	covered := 0
	for _, term := range terms {
		if slices.ContainsFunc(r.concepts, func(c concept) bool {
			return slices.ContainsFunc(c.forms, func(f form) bool { return f.term == term })
		}) {
			covered++
		}
	}
	return float64(covered) / float64(max(len(terms), 1))
}
