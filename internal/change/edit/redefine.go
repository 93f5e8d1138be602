package edit

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"pith/internal/base/syntax"
	"pith/internal/base/syntax/lex"
	"pith/internal/base/text"
)

const (
	// tagIndented marks a definition that was given flush left and moved into place.
	tagIndented = "indented"
	// tagPreamble marks one that was given without what stood above its name.
	tagPreamble = "its comment or decorators are gone"
)

// redefine replaces a definition with its comment and decorators, as read shows
// it. The new text may come with or without what else is on those lines.
func (e *Editor) redefine(ctx context.Context, doc *document, step Step) ([]splice, error) {
	symbol, outline, err := e.findSymbol(ctx, doc, step.Symbol)
	if err != nil {
		return nil, err
	}
	lines := text.NewLines(doc.text)
	whole := span{lines.Offset(symbol.Start), lines.Offset(symbol.End) + len(lines.Line(symbol.End))}
	target := span{max(symbol.StartByte, whole.start), min(symbol.EndByte, whole.end)}
	lead, tail := string(doc.text[whole.start:target.start]), string(doc.text[target.end:whole.end])
	startsLine := isBlank(lead)
	definition := strings.TrimSuffix(plainEndings(step.New), "\n")
	if lost := lostSharers(outline, symbol, definition); len(lost) > 0 {
		others := text.SomeOf(lost, 5)
		if doc.hidden {
			others = "other names"
		}
		return nil, fmt.Errorf("%s is declared in one statement with %s, which would go too; change it with old_string", step.Symbol, others)
	}
	if definition == "" && startsLine && strings.Trim(tail, " \t,;") == "" {
		return mended(outline.Language, doc.text, symbol, withSeparator(lines, symbol)), nil
	} else if definition == "" {
		return mended(outline.Language, doc.text, symbol, withComma(target, lead, tail)), nil
	}
	if symbol.Start < symbol.Line && !startsWithWord(string(doc.text[target.start:target.end])) && startsWithWord(definition) {
		doc.tag(tagPreamble)
	}
	if strings.HasSuffix(definition, tail) {
		target.end = whole.end
	}
	if strings.HasPrefix(definition, lead) || startsLine && indentOf(definition) != "" {
		target.start = whole.start
	} else if body := bodyOf(outline.Language, definition); startsLine && body.isFlushLeft(lead) {
		definition = body.indented(lead)
		doc.tag(tagIndented)
	}
	return []splice{{target, withEndingsOf(doc.text, target, definition)}}, nil
}

// lostSharers names the symbols that have the same text, as x and y have in
// "int x, y;", and that the new text leaves out.
func lostSharers(outline *syntax.Outline, symbol syntax.Symbol, definition string) (lost []string) {
	for _, other := range outline.Symbols {
		shares := other.Parent == symbol.Parent && other.StartByte < symbol.EndByte && symbol.StartByte < other.EndByte
		if shares && other.Name != symbol.Name && !slices.Contains(strings.FieldsFunc(definition, isNotInName), other.Name) {
			lost = append(lost, other.Name)
		}
	}
	return lost
}

func isNotInName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_$#", r)
}

// withComma is one item of a list on a line, with the comma that parts it from the next or last.
func withComma(item span, lead, tail string) span {
	if rest, found := strings.CutPrefix(strings.TrimLeft(tail, " \t"), ","); found {
		item.end += len(tail) - len(strings.TrimLeft(rest, " \t"))
	} else if rest, found := strings.CutSuffix(strings.TrimRight(lead, " \t"), ","); found {
		item.start -= len(lead) - len(rest)
	}
	return item
}

// withSeparator is a symbol's lines, with the blank ones above it if another
// gap or the end of the file follows, so that removing it leaves one gap.
func withSeparator(lines text.Lines, symbol syntax.Symbol) span {
	first := symbol.Start
	if isBlank(string(lines.Line(symbol.End + 1))) {
		for first > 1 && isBlank(string(lines.Line(first-1))) {
			first--
		}
	}
	return span{lines.Offset(first), lines.Offset(symbol.End + 1)}
}

func isBlank(s string) bool { return strings.TrimSpace(s) == "" }

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

func startsWithWord(s string) bool {
	return strings.IndexFunc(strings.TrimSpace(s), unicode.IsLetter) == 0
}

// body is a definition's lines.
type body struct {
	lines []string
	// movable are those whose indentation is layout, and not a string's content.
	movable []int
}

func bodyOf(language, definition string) body {
	b := body{lines: strings.Split(definition, "\n")}
	literals := slices.DeleteFunc(syntax.Regions(language, []byte(definition)), func(region lex.Region) bool {
		before := strings.TrimRight(definition[:region.Start], " \t")
		isDocstring := (language == "python" || language == "notebook") && strings.HasSuffix(before, ":\n")
		return region.Kind != lex.String || isDocstring
	})
	start := 0
	for i, line := range b.lines {
		if !isBlank(line) && literals.At(start-1) == lex.Code {
			b.movable = append(b.movable, i)
		}
		start += len(line) + 1
	}
	return b
}

// isFlushLeft tells a definition that was written as if at the top level from
// one that lacks only its first line's indentation.
func (b body) isFlushLeft(indent string) bool {
	if len(b.movable) < 2 {
		return false
	}
	first := b.lines[b.movable[0]]
	second, last := len(indentOf(b.lines[b.movable[1]])), len(indentOf(b.lines[b.movable[len(b.movable)-1]]))
	opensBlock := strings.HasSuffix(first, ":") || strings.HasSuffix(first, "(")
	return min(second, last) < len(indent) || opensBlock && second == len(indent)
}

// indented leaves the first line, which takes the place of text that is indented already.
func (b body) indented(indent string) string {
	lines := slices.Clone(b.lines)
	for _, i := range b.movable {
		if i > 0 {
			lines[i] = indent + lines[i]
		}
	}
	return strings.Join(lines, "\n")
}
