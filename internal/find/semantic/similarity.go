package semantic

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/embed"
	"pith/internal/base/parallel"
	"pith/internal/base/source"
	"pith/internal/base/words"
)

// Similarity is how near each file of a view is to one query. Models differ in
// how near unrelated texts seem, so it is given from 0, for the project's
// average, to 1 for its best.
type Similarity struct {
	// Embedded of Files visible files had their vectors.
	Embedded, Files int

	query         embed.Packed
	files         []fileSimilarity // by ID
	average, best float64
}

type fileSimilarity struct {
	vectors    vectors
	cosine     float64 // of its nearest chunk
	start, end int
}

// Similarity compares a query with the vectors that there are so far.
func (s *Store) Similarity(ctx context.Context, view *source.View, model embed.Model, query string) (*Similarity, error) {
	e := newEmbedder(model)
	if e.bag != nil {
		query = strings.Join(slices.DeleteFunc(words.Split(query), words.IsStop), " ")
	}
	embedded, err := e.embed(ctx, []chunk{{text: []byte(query)}})
	if err != nil {
		return nil, fmt.Errorf("embedding the query with %s: %w", model.Name(), err)
	}
	n := &Similarity{query: embedded[0].AppendPacked(nil), files: make([]fileSimilarity, view.Index.Len())}
	s.lend(view, model, n)
	const batch = 256
	err = parallel.Each(ctx, len(n.files)/batch+1, func(i int) error {
		for id := i * batch; id < min((i+1)*batch, len(n.files)); id++ {
			n.compare(&n.files[id])
		}
		return nil
	})
	for _, file := range n.files {
		n.average += file.cosine / float64(max(n.Embedded, 1))
		n.best = max(n.best, file.cosine)
	}
	return n, err
}

func (s *Store) lend(view *source.View, model embed.Model, n *Similarity) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	isOurs := s.modelID == model.ID()
	for id := range n.files {
		file := view.Index.At(id)
		if !view.Index.IsText(id) || view.Overlays.Hidden(file.Path) {
			continue
		}
		if n.Files++; isOurs && s.byHash[file.Hash] != nil {
			n.files[id].vectors = s.byHash[file.Hash]
			n.Embedded++
		}
	}
}

func (n *Similarity) compare(file *fileSimilarity) {
	file.vectors.each(len(n.query), func(start, end int, vector embed.Packed) {
		if cosine := float64(n.query.Cosine(vector)); cosine > file.cosine {
			file.cosine, file.start, file.end = cosine, start, end
		}
	})
}

// scale puts a cosine between the average and the best. A project of a file or
// two has no spread to go by, so some is assumed.
func (n *Similarity) scale(cosine float64) float64 {
	const leastSpread = 0.1
	floor := max(min(n.average, n.best-leastSpread), 0)
	return max(cosine-floor, 0) / max(n.best-floor, leastSpread)
}

// OfFile is the similarity of a file.
func (n *Similarity) OfFile(id int) float64 { return n.scale(n.files[id].cosine) }

// OfLines is the similarity of the best chunk that has some of the lines.
func (n *Similarity) OfLines(id, start, end int) float64 {
	var best float32
	n.files[id].vectors.each(len(n.query), func(first, last int, vector embed.Packed) {
		if first <= end && start <= last {
			best = max(best, n.query.Cosine(vector))
		}
	})
	return n.scale(float64(best))
}

// BestLines is a file's nearest chunk; 0 and 0 if it has none.
func (n *Similarity) BestLines(id int) (start, end int) { return n.files[id].start, n.files[id].end }
