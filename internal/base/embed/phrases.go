package embed

import (
	"context"
	"sync"
)

// maxPhrases bounds what is kept: 26 MB for a model of 256 dimensions.
const maxPhrases = 100_000

// Phrases compares short texts, such as names, and embeds each only once. It is
// safe for concurrent use.
type Phrases struct {
	mutex   sync.Mutex
	model   Model
	vectors map[string]Packed
}

// Use sets the model, and forgets the vectors of any other.
func (p *Phrases) Use(model Model) *Phrases {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.model == nil || p.model.ID() != model.ID() {
		p.vectors = map[string]Packed{}
	}
	p.model = model
	return p
}

// Similarities gives the cosine between asked and each of texts. An empty text is
// near nothing.
func (p *Phrases) Similarities(ctx context.Context, asked string, texts []string) ([]float64, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if err := p.learn(ctx, append([]string{asked}, texts...)); err != nil {
		return nil, err
	}
	similarity := make([]float64, len(texts))
	for i, text := range texts {
		if asked != "" && text != "" {
			similarity[i] = float64(p.vectors[asked].Cosine(p.vectors[text]))
		}
	}
	if len(p.vectors) > maxPhrases {
		clear(p.vectors)
	}
	return similarity, nil
}

func (p *Phrases) learn(ctx context.Context, texts []string) error {
	var unknown []string
	listed := map[string]bool{"": true}
	for _, text := range texts {
		if p.vectors[text] == nil && !listed[text] {
			unknown, listed[text] = append(unknown, text), true
		}
	}
	if len(unknown) == 0 {
		return nil
	}
	vectors, err := p.model.Embed(ctx, unknown)
	for i, vector := range vectors {
		p.vectors[unknown[i]] = vector.AppendPacked(nil)
	}
	return err
}
