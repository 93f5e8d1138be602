package syntax

import (
	"context"
	"errors"
	"fmt"

	"github.com/zeebo/xxh3"

	"pith/internal/base/syntax/facts"
	"pith/internal/base/syntax/lang"
	"pith/internal/base/syntax/worker"
)

// factsVersion is part of the name of every file of cached facts. Raise it with
// any change to what a text's facts are, or to their layout.
const factsVersion = 8

const (
	maxFactsInMemory = 64 << 20
	maxFactsOnDisk   = 512 << 20
)

// Dialect says how a language's names resolve. It is nil for a language with no facts.
func Dialect(language string) *facts.Dialect {
	if known := named(language); known != nil {
		return known.Dialect
	}
	return nil
}

// IsProgram reports whether a language has names that refer to definitions, unlike data, markup and prose.
func IsProgram(language string) bool {
	known := named(language)
	return known != nil && !known.IsData
}

// Mention is a word that is spelled as some symbol's name.
type Mention = lang.Mention

// MayMean is false for a mention that a language with no facts would not allow to mean its symbol.
func MayMean(language string, mention Mention) bool {
	known := named(language)
	return known == nil || known.MayMean == nil || known.MayMean(mention)
}

// IsScanned reports whether a language's outlines are made in process, far faster than its facts.
func IsScanned(language string) bool {
	known := named(language)
	return known != nil && known.Scan != nil
}

// CachedFacts gives facts by the xxh3 hash of their text, or nil if they are not at hand.
func (p *Parser) CachedFacts(language string, hash uint64) *facts.File {
	key := cacheKey{language, hash}
	found, _ := p.factsInMemory.get(key)
	if found == nil {
		if found, _ = facts.Decode(p.factsOnDisk.read(key)); found != nil {
			p.factsInMemory.put(key, found)
		}
	}
	return found
}

// Facts gives the facts of a text in a language that has a Dialect.
func (p *Parser) Facts(ctx context.Context, language string, text []byte) (*facts.File, error) {
	known, key := named(language), cacheKey{language, xxh3.Hash(text)}
	if found := p.CachedFacts(language, key.hash); found != nil {
		return found, nil
	}
	var data []byte
	var err error
	switch {
	case known == nil || known.Dialect == nil:
		return nil, errors.New("its language has no rules for names")
	case len(text) > MaxBytes:
		return nil, fmt.Errorf("it is over %d MB", MaxBytes>>20)
	case known.Names == nil:
		data = extractFacts(known, text)
	default:
		data, err = p.ask(ctx, askFacts, known, text)
	}
	// Such a text would fail again, so it is kept as one of which nothing is known.
	if errors.Is(err, worker.ErrCrashed) || errors.Is(err, worker.ErrTimedOut) {
		data = noFacts(text)
	} else if err != nil {
		return nil, err
	} else {
		p.factsOnDisk.write(key, data)
	}
	found, err := facts.Decode(data)
	if err == nil {
		p.factsInMemory.put(key, found)
	}
	return found, err
}

// extractFacts works in this process.
func extractFacts(language *lang.Language, text []byte) (data []byte) {
	defer func() {
		if recover() != nil {
			data = noFacts(text)
		}
	}()
	data, err := language.Facts(text)
	if err != nil {
		return noFacts(text)
	}
	return data
}

func noFacts(text []byte) []byte {
	out := facts.NewBuilder(text)
	out.SetPartial()
	return out.Finish()
}
