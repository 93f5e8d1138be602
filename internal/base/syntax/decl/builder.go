package decl

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/text"
)

const (
	maxSymbols        = 50_000
	maxSignatureBytes = 300
	maxNameBytes      = 300
	maxDepth          = 40
)

// Found is a declaration as a language finds it, in byte offsets.
type Found struct {
	Name, Kind string
	Owner      string // qualifies the name further, as a receiver does
	Scope      string // qualifies its members, where the name does not
	Keyword    string // put before the signature, where the text states it once for a group
	Doc        string // where it is not the comment above
	Implied    string // as in Symbol
	Start      int    // of the first decorator or keyword
	Head, Body int    // the signature is the text between these
	NameAt     int
	End        int
	Exported   bool
	// Transparent leaves the name out of those of its members.
	Transparent bool
	// Promoted is a constructor's parameter that is also a field of the type around it.
	Promoted bool
	// Unowned lies in a type's text and is no member of it, as C does in an Objective-C class.
	Unowned bool
	// Bare has no comment above it, whatever the line before looks like.
	Bare bool
}

// Builder gathers one file's declarations, which must come in the order of the text.
type Builder struct {
	Text     []byte
	Comments Comments
	Outline  Outline

	open         []scope
	floor        int // comments before this offset belong to an earlier symbol
	offset, line int // the last answer of LineAt, as lines are asked for nearly in order
}

type scope struct {
	symbol    int
	start     int // without its doc
	qualifier string
}

// AddAll is Add for declarations in any order.
func (b *Builder) AddAll(found []Found) {
	slices.SortStableFunc(found, func(a, b Found) int { return a.Start - b.Start })
	for _, one := range found {
		b.Add(one)
	}
}

// Add records a declaration, inside whichever earlier one holds its name.
func (b *Builder) Add(found Found) {
	if found.Name == "" || found.NameAt >= len(b.Text) {
		return
	}
	twin := b.closeBefore(found)
	if len(b.Outline.Symbols) == maxSymbols || len(b.open) == maxDepth {
		b.Outline.Problem = fmt.Sprintf("only the first %d symbols, up to %d deep, are outlined", maxSymbols, maxDepth)
		return
	}
	if IsTitled(found.Kind) {
		found.Exported = false
	}
	symbol := Symbol{Name: text.Shorten(found.Name, maxNameBytes), Kind: found.Kind, Doc: found.Doc, Parent: -1, Exported: found.Exported, Implied: found.Implied}
	owner := text.Shorten(found.Owner, maxNameBytes)
	if len(b.open) > 0 {
		parent := b.open[len(b.open)-1]
		symbol.Parent, owner = parent.symbol, qualify(b.qualifierFor(found), owner)
		symbol.Kind = kindInside(b.Outline.Symbols[parent.symbol].Kind, found.Kind)
		if found.Unowned {
			symbol.Kind, owner = found.Kind, ""
		}
	}
	symbol.Qualified = qualify(owner, symbol.Name)
	symbol.Signature = signature(found.Keyword, b.Text[found.Head:max(found.Head, found.Body)])
	b.place(&symbol, found, twin)

	qualifier := symbol.Qualified
	if found.Scope != "" || found.Transparent {
		qualifier = qualify(owner, text.Shorten(found.Scope, maxNameBytes))
	}
	b.open = append(b.open, scope{len(b.Outline.Symbols), found.Start, qualifier})
	b.Outline.Symbols = append(b.Outline.Symbols, symbol)
}

// qualifierFor lets a title qualify only other titles, so that a helper in
// describe("Cart") is never taken for a member of Cart.
func (b *Builder) qualifierFor(found Found) string {
	for _, open := range slices.Backward(b.open) {
		kind := b.Outline.Symbols[open.symbol].Kind
		if (!IsTitled(kind) || IsTitled(found.Kind)) && (kind != Constructor || !found.Promoted) {
			return open.qualifier
		}
	}
	return ""
}

// closeBefore closes the symbols that cannot hold found. Names that share one
// declaration, as in "a, b = 1, 2", are siblings: it returns the earlier one.
func (b *Builder) closeBefore(found Found) (twin *Symbol) {
	for ; len(b.open) > 0; b.open = b.open[:len(b.open)-1] {
		open := b.open[len(b.open)-1]
		symbol := &b.Outline.Symbols[open.symbol]
		switch {
		case found.Start == open.start:
			twin = symbol
		case found.NameAt >= symbol.EndByte:
			b.floor = max(b.floor, symbol.EndByte)
		default:
			return twin
		}
	}
	return twin
}

// place sets a symbol's range, with the comment above it, inside its parent's.
func (b *Builder) place(symbol *Symbol, found Found, twin *Symbol) {
	start := found.Start
	if twin != nil {
		start, symbol.Doc = twin.StartByte, twin.Doc
	} else if start > b.floor && !found.Bare {
		if start = b.Comments.above(b.Text, start, b.floor); start == found.Start {
			start = b.Comments.acrossBlankLine(b.Text, start, b.floor)
		}
		if symbol.Doc == "" && start < found.Start {
			symbol.Doc = b.Comments.Prose(b.Text[start:found.Start])
		}
	}
	if b.floor = max(b.floor, found.Start); found.Kind == Cell {
		b.floor = found.Body
	}
	end := min(max(found.End, found.NameAt+1), len(b.Text))
	if symbol.Parent >= 0 {
		end = min(end, b.Outline.Symbols[symbol.Parent].EndByte)
	}
	end = found.NameAt + max(1, len(bytes.TrimRight(b.Text[found.NameAt:end], " \t\r\n")))
	symbol.StartByte, symbol.EndByte = start, end
	symbol.Start, symbol.Line, symbol.End = b.LineAt(start), b.LineAt(found.NameAt), b.LineAt(end-1)
}

func kindInside(parentKind, kind string) string {
	switch {
	case kind == Function && HasMembers(parentKind):
		return Method
	case kind == Variable && HasMembers(parentKind):
		return Field
	}
	return kind
}

func qualify(owner, name string) string {
	if owner == "" || name == "" {
		return owner + name
	}
	return owner + "." + name
}

// Import records an import that is written at an offset.
func (b *Builder) Import(offset int, found Import) {
	if found.Path != "" {
		found.Line = b.LineAt(offset)
		b.Outline.Imports = append(b.Outline.Imports, found)
	}
}

// DocAbove is the comment that lies directly over an offset.
func (b *Builder) DocAbove(offset int) string {
	return b.Comments.Prose(b.Text[b.Comments.above(b.Text, offset, 0):offset])
}

// LineAt is the line that holds an offset.
func (b *Builder) LineAt(offset int) int {
	if offset >= b.offset {
		b.line += bytes.Count(b.Text[b.offset:offset], []byte("\n"))
	} else {
		b.line -= bytes.Count(b.Text[offset:b.offset], []byte("\n"))
	}
	b.offset = offset
	return b.line + 1
}

// signature puts a declaration's head on one line.
func signature(keyword string, head []byte) string {
	head = bytes.TrimRight(head[:min(len(head), 8*maxSignatureBytes)], " \t\r\n{;,=")
	if keyword != "" {
		keyword += " "
	}
	if bytes.IndexByte(head, '\n') < 0 && bytes.IndexByte(head, '\t') < 0 && !bytes.Contains(head, []byte("  ")) {
		return text.Shorten(keyword+string(head), maxSignatureBytes)
	}
	joined := keyword
	for line := range bytes.Lines(head) {
		words := strings.Join(strings.Fields(string(withoutRemark(line))), " ")
		switch {
		case words == "", strings.HasSuffix(joined, "("), strings.HasSuffix(joined, "["), joined == keyword:
		case words[0] == ')' || words[0] == ']':
			joined = strings.TrimSuffix(joined, ",")
		default:
			joined += " "
		}
		joined += words
	}
	return text.Shorten(joined, maxSignatureBytes)
}

// withoutRemark drops a comment from the end of a line that goes on below,
// where it would swallow the rest once the lines are joined.
func withoutRemark(line []byte) []byte {
	if !bytes.HasSuffix(line, []byte("\n")) {
		return line
	}
	for _, mark := range [...]string{" //", "\t//", " # "} {
		if before, _, found := bytes.Cut(line, []byte(mark)); found && bytes.Count(before, []byte(`"`))%2 == 0 {
			line = before
		}
	}
	return line
}
