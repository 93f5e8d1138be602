package edit

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"pith/internal/base/text"
)

// tagNormalized marks a match that overlooked typographic characters.
const tagNormalized = "unicode-normalized"

func (doc *document) tag(tag string) {
	if !slices.Contains(doc.tags, tag) {
		doc.tags = append(doc.tags, tag)
	}
}

func (e *Editor) replace(ctx context.Context, doc *document, step Step) ([]splice, error) {
	within := span{0, len(doc.text)}
	if step.Symbol != "" {
		symbol, _, err := e.findSymbol(ctx, doc, step.Symbol)
		if err != nil {
			return nil, err
		}
		lines := text.NewLines(doc.text)
		within = span{lines.Offset(symbol.Start), lines.Offset(symbol.End + 1)}
	}
	matches, rule := findMatches(doc.text[within.start:within.end], step.Old)
	for i, match := range matches {
		matches[i] = span{within.start + match.start, within.start + match.end}
	}
	switch {
	case len(matches) == 0:
		return nil, notFound(doc, within, step)
	case len(matches) > mostMatches:
		return nil, fmt.Errorf("old_string matches more than %d times in %s, which is the limit; quote more text", mostMatches, doc.path)
	case len(matches) > 1 && !step.All:
		return nil, ambiguous(doc, matches)
	case len(matches)*len(step.New) > MaxFileBytes:
		return nil, tooLarge(doc.path)
	case rule == anyLookalike:
		doc.tag(tagNormalized)
	}
	// Texts that differ only in their endings are meant to change them, and a
	// CRLF that only the new text has is meant as written.
	literal := rule == exactly && plainEndings(step.Old) == plainEndings(step.New) ||
		strings.Contains(step.New, "\r\n") && !strings.Contains(step.Old, "\r") && !bytes.Contains(doc.text, []byte("\r\n"))
	var splices []splice
	for _, match := range matches {
		switch {
		case len(splices) > 0 && match.start < splices[len(splices)-1].end:
		case literal:
			splices = append(splices, splice{match, step.New})
		case rule == anyLookalike:
			kept := keepingShared(string(doc.text[match.start:match.end]), step.Old, step.New)
			splices = append(splices, splice{match, withEndingsOf(doc.text, match, kept)})
		default:
			splices = append(splices, splice{match, withEndingsOf(doc.text, match, step.New)})
		}
	}
	return splices, nil
}

func ambiguous(doc *document, matches []span) error {
	lines := text.NewLines(doc.text)
	var numbers []string
	for _, match := range matches {
		numbers = append(numbers, strconv.Itoa(lines.At(match.start)))
	}
	numbers = slices.Compact(numbers)
	noun := "lines"
	if len(numbers) == 1 {
		noun = "line"
	}
	return fmt.Errorf("old_string matches %d times in %s, at %s %s; quote more of the text around one, or set replace_all",
		len(matches), doc.path, noun, text.SomeOf(numbers, 20))
}

// rename replaces a name at places that were found before the lock was taken.
func rename(doc *document, step Step) ([]splice, error) {
	if xxh3.Hash(doc.text) != step.TextHash {
		return nil, fmt.Errorf("%s %w; repeat the call", doc.path, ErrStale)
	}
	var splices []splice
	for _, name := range slices.SortedFunc(slices.Values(step.Names), func(a, b Name) int { return a.Offset - b.Offset }) {
		if len(splices) > 0 && name.Offset < splices[len(splices)-1].end {
			return nil, fmt.Errorf("%s in %s is renamed twice; give it one new name", name.Old, doc.path)
		}
		place := span{name.Offset, name.Offset + len(name.Old)}
		splices = append(splices, splice{place, withEndingsOf(doc.text, place, name.New)})
	}
	return splices, nil
}
