package syntax

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"pith/internal/base/syntax/facts"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/syntax/lang"
	"pith/internal/base/syntax/lex"
	"pith/internal/base/syntax/worker"
)

const (
	// MaxBytes is the size of the largest text that is parsed.
	MaxBytes = 4 << 20
	// A parse may take this long, and as long again for each megabyte.
	timeLimit = 4 * time.Second
)

// Parser outlines and checks files. It is safe for concurrent use.
type Parser struct {
	memory        memoryCache[*Outline]
	disk          diskCache
	factsInMemory memoryCache[*facts.File]
	factsOnDisk   diskCache
	workers       *worker.Pool
	timeLimit     time.Duration
}

// NewParser makes a parser that keeps outlines under cacheDir, or only in memory
// if that is empty. It does no work yet.
func NewParser(cacheDir string) *Parser {
	p := &Parser{
		memory:        memoryCache[*Outline]{limit: maxMemoryBytes, footprint: footprint},
		factsInMemory: memoryCache[*facts.File]{limit: maxFactsInMemory, footprint: (*facts.File).Size},
		workers:       worker.NewPool(workerRole), timeLimit: timeLimit,
	}
	if cacheDir != "" {
		p.disk = diskCache{filepath.Join(cacheDir, "outlines"), maxDiskBytes, extractorVersion}
		p.factsOnDisk = diskCache{filepath.Join(cacheDir, "facts"), maxFactsOnDisk, factsVersion}
	}
	return p
}

// Close stops the parser's workers.
func (p *Parser) Close() { p.workers.Close() }

// Cached gives an outline by the xxh3 hash of its text, if it is at hand.
func (p *Parser) Cached(language string, hash uint64) (*Outline, bool) {
	known := named(language)
	if known == nil {
		return nil, false
	}
	key := cacheKey{known.Name, hash}
	outline, found := p.memory.get(key)
	// Scanning a text again is as quick as reading its outline back.
	if !found && known.Scan == nil {
		if outline, found = p.disk.get(key); found {
			p.memory.put(key, outline)
		}
	}
	return outline, found
}

// Outline gives a file's declarations. An unknown language has none, and a text
// that cannot be parsed has a Problem: the only error is the context's.
func (p *Parser) Outline(ctx context.Context, file string, text []byte) (*Outline, error) {
	language := named(Detect(file, text))
	if language == nil {
		return &Outline{}, nil
	}
	key := cacheKey{language.Name, xxh3.Hash(text)}
	if outline, found := p.Cached(key.language, key.hash); found {
		return outline, nil
	}
	if language.Scan != nil || len(text) > MaxBytes {
		outline := extract(language, text)
		p.memory.put(key, outline)
		return outline, nil
	}
	answer, err := p.ask(ctx, askOutline, language, text)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	var outline *Outline
	if err == nil {
		outline, err = decode(answer)
	}
	if err != nil {
		outline = failed(language, err)
		outline.Symbols = guess(language, text)
	}
	if err == nil || errors.Is(err, worker.ErrCrashed) || errors.Is(err, worker.ErrTimedOut) {
		p.memory.put(key, outline)
		p.disk.put(key, outline)
	}
	return outline, nil
}

func failed(language *lang.Language, cause error) *Outline {
	return &Outline{Language: language.Name, Problem: fmt.Sprintf("symbols may be missing (%s parser: %v); the file is still searched as text", language.Name, cause)}
}

// guess gives no symbols where even that fails; the outline's Problem already says so.
func guess(language *lang.Language, text []byte) []Symbol {
	defer func() { _ = recover() }()
	return language.Guess(text)
}

// extract outlines a text in this process.
func extract(language *lang.Language, text []byte) (outline *Outline) {
	defer func() {
		if cause := recover(); cause != nil {
			outline = failed(language, fmt.Errorf("stopped: %v", cause))
		}
	}()
	if len(text) > MaxBytes {
		return failed(language, fmt.Errorf("over %d MB", MaxBytes>>20))
	}
	outline, err := language.Outline(text)
	if err != nil {
		return failed(language, err)
	}
	if cap(outline.Symbols) > len(outline.Symbols)*5/4 {
		outline.Symbols = slices.Clone(outline.Symbols)
	}
	return outline
}

// Errors gives a text's syntax errors, in order. They are advice: a grammar also
// complains of syntax newer than itself. checked is false where finding none
// would prove nothing: the language has no grammar, or its parser failed.
func (p *Parser) Errors(ctx context.Context, file string, text []byte) (found []Error, checked bool, err error) {
	language := named(Detect(file, text))
	if language == nil || len(text) > MaxBytes {
		return nil, false, nil
	}
	var syntaxErrors []grammar.SyntaxError
	if language.Grammar == nil {
		syntaxErrors, err = language.SyntaxErrors(text)
	} else {
		var answer []byte
		if answer, err = p.ask(ctx, askErrors, language, text); err == nil {
			err = json.Unmarshal(answer, &syntaxErrors)
		}
	}
	if err != nil {
		return nil, false, ctx.Err()
	}
	slices.SortStableFunc(syntaxErrors, func(a, b grammar.SyntaxError) int { return a.At - b.At })
	for _, syntaxError := range syntaxErrors {
		before := text[:min(syntaxError.At, len(text))]
		line, column := bytes.Count(before, []byte("\n"))+1, utf8.RuneCount(before[lex.LineStart(before, len(before)):])+1
		found = append(found, Error{Line: line, Column: column, Message: syntaxError.Message})
	}
	return found, len(found) > 0 || language.Grammar != nil && language.Embedded == nil, nil
}

// A request to a worker is one of these bytes, a language's name, a line feed and the text.
const (
	workerRole = "parser"
	askOutline = 'o'
	askErrors  = 'e'
	askFacts   = 'f'
)

func (p *Parser) ask(ctx context.Context, question byte, language *lang.Language, text []byte) ([]byte, error) {
	request := slices.Concat([]byte{question}, []byte(language.Name+"\n"), text)
	return p.workers.Ask(ctx, request, p.timeLimit+p.timeLimit*time.Duration(len(text))>>20)
}

// Any binary that links this package can be its own worker, a test's too.
func init() { worker.Serve(workerRole, answer) }

func answer(request []byte) []byte {
	name, text, _ := bytes.Cut(request[1:], []byte("\n"))
	language := named(string(name))
	switch request[0] {
	case askOutline:
		return encode(extract(language, text))
	case askFacts:
		return extractFacts(language, text)
	}
	syntaxErrors, err := language.SyntaxErrors(text)
	if err != nil {
		return nil
	}
	encoded, _ := json.Marshal(syntaxErrors)
	return encoded
}
