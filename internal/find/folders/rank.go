package folders

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"pith/internal/base/embed"
	"pith/internal/base/text"
	"pith/internal/base/words"
)

// How well a word of a query fits a folder, from its name down to its meaning.
const (
	fitName         = 1.0
	fitStartOfName  = 0.85
	fitPartOfPath   = 0.65
	fitTypo         = 0.6
	fitLettersTight = 0.55
	fitTerm         = 0.45
	fitMeaning      = 0.5 // times the cosine

	minSimilarity = 0.3
)

// Rank orders the folders that fit a query, best first. phrases may be nil.
// If the model fails, the folders that fit by their words come with the error.
func (l *Listing) Rank(ctx context.Context, query string, phrases *embed.Phrases) (ranked []*Folder, err error) {
	asked := strings.Fields(strings.ToLower(query))
	if len(asked) == 0 {
		return l.Folders, nil
	}
	similarity := make([]float64, len(l.Folders))
	if phrases != nil {
		err = l.measureMeaning(ctx, query, phrases, similarity)
	}
	terms := make([][]string, len(asked))
	for i, word := range asked {
		terms[i] = words.Terms(word)
	}
	scores := map[*Folder]float64{}
	for i, folder := range l.Folders {
		score := folder.fit(asked, terms)
		if similarity[i] >= minSimilarity {
			score = max(score, fitMeaning*similarity[i])
		}
		if score > 0 {
			scores[folder], ranked = score, append(ranked, folder)
		}
	}
	slices.SortFunc(ranked, func(a, b *Folder) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), len(a.Label)-len(b.Label), strings.Compare(a.Path, b.Path))
	})
	return ranked, err
}

// measureMeaning takes the nearer of each folder's name and its description.
func (l *Listing) measureMeaning(ctx context.Context, query string, phrases *embed.Phrases, similarity []float64) error {
	var texts []string
	for _, folder := range l.Folders {
		texts = append(texts, folder.name, folder.description)
	}
	near, err := phrases.Similarities(ctx, query, texts)
	for i, cosine := range near {
		similarity[i/2] = max(similarity[i/2], cosine)
	}
	return err
}

// fit is the mean of the words' fits, or 0 unless most of them fit at all.
func (f *Folder) fit(asked []string, terms [][]string) float64 {
	label := strings.ToLower(f.Label)
	var sum float64
	fitting := 0
	for i, word := range asked {
		fit := nameFit(word, label)
		lacks := func(term string) bool {
			_, found := slices.BinarySearch(f.terms, term)
			return !found
		}
		if len(terms[i]) > 0 && !slices.ContainsFunc(terms[i], lacks) {
			fit = max(fit, fitTerm)
		}
		if sum += fit; fit > 0 {
			fitting++
		}
	}
	if 2*fitting <= len(asked) {
		return 0
	}
	return sum / float64(len(asked))
}

func nameFit(word, label string) float64 {
	name := path.Base(label)
	switch {
	case word == label || strings.HasSuffix(label, "/"+word):
		return fitName
	case strings.HasPrefix(name, word):
		return fitStartOfName
	case strings.Contains(name, word):
		return (fitStartOfName + fitPartOfPath) / 2
	case strings.Contains(label, word):
		return fitPartOfPath
	case len(word) >= 4 && max(len(word)-len(name), len(name)-len(word)) <= 2 && text.Distance(word, name) <= 1+len(word)/8:
		return fitTypo
	default:
		return fitLettersTight * tightness(word, label)
	}
}

// tightness is 0 unless word's letters come in label in order, and nears 1 as
// they come close together and close to its end.
func tightness(word, label string) float64 {
	position := len(label)
	for i := len(word) - 1; i >= 0; i-- {
		if position = strings.LastIndexByte(label[:position], word[i]); position < 0 {
			return 0
		}
	}
	return float64(len(word)) / float64(len(label)-position)
}
