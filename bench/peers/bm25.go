package peers

import (
	"cmp"
	"math"
	"slices"

	"pith/internal/base/words"
)

// BM25 ranks whole files by their words, split and in lower case, with the
// usual k1 = 1.2 and b = 0.75.
type BM25 struct {
	paths   []string
	counts  []map[string]float64
	lengths []float64
	holders map[string]float64
	average float64
}

// NewBM25 reads the files.
func NewBM25(paths []string, read func(path string) []byte) *BM25 {
	p := &BM25{paths: paths, holders: map[string]float64{}}
	for _, path := range p.paths {
		split, counts := words.Split(string(read(path))), map[string]float64{}
		for _, word := range split {
			if counts[word]++; counts[word] == 1 {
				p.holders[word]++
			}
		}
		p.counts, p.lengths = append(p.counts, counts), append(p.lengths, float64(len(split)))
		p.average += float64(len(split)) / float64(len(p.paths))
	}
	return p
}

// Rank gives every path, best first.
func (p *BM25) Rank(query string) []string {
	const k1, b = 1.2, 0.75
	scores := map[string]float64{}
	for _, word := range words.Split(query) {
		rarity := math.Log(1 + (float64(len(p.paths))-p.holders[word]+0.5)/(p.holders[word]+0.5))
		for i, path := range p.paths {
			scores[path] += rarity * p.counts[i][word] / (p.counts[i][word] + k1*(1-b+b*p.lengths[i]/p.average))
		}
	}
	return slices.SortedStableFunc(slices.Values(p.paths), func(a, b string) int { return cmp.Compare(scores[b], scores[a]) })
}
