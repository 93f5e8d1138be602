package changes

import (
	"cmp"
	"slices"
	"strings"

	"pith/internal/base/git"
	"pith/internal/base/linediff"
	"pith/internal/base/secret"
	"pith/internal/base/source"
	"pith/internal/base/symboldiff"
	"pith/internal/base/syntax"
)

// Symbol is one changed symbol. One with no Name is the lines outside any symbol.
type Symbol struct {
	Name   string   `json:"name"` // qualified
	Kind   string   `json:"kind,omitempty"`
	Change git.Kind `json:"change"`
	// Start and End are in the new text, or in the old for a deleted symbol.
	Start     int    `json:"start"`
	End       int    `json:"end"`
	Signature string `json:"signature,omitempty"`
	// OldName and OldSignature are set if they differ.
	OldName      string `json:"old_name,omitempty"`
	OldSignature string `json:"old_signature,omitempty"`
	// Value and OldValue are set if a constant's place in its list gives it another value.
	Value    string `json:"value,omitempty"`
	OldValue string `json:"old_value,omitempty"`
	// Diff is the lines that went, after "-", and those that came, after "+".
	Diff string `json:"diff,omitempty"`
}

// part is a symbol with the lines that none of its members holds. Comparing
// these, and not whole files, makes code that only moved no change.
type part struct {
	syntax.Symbol
	lines   []string
	numbers []int
	whole   string
	partner *part
}

// partsOf lists a document's symbols, and last the lines outside them.
func partsOf(document *source.Document) []*part {
	symbols := document.Outline.Symbols
	parts := make([]*part, len(symbols)+1)
	owners := symboldiff.Owners(symbols, document.Lines.Count())
	for i, symbol := range slices.Backward(symbols) {
		parts[i] = &part{Symbol: symbol, whole: string(document.Lines.Span(symbol.Start, symbol.End))}
		// The first line of a symbol stays with it, whatever else starts there.
		if symbol.Line >= max(symbol.Start, 1) && symbol.Line <= min(symbol.End, len(owners)) {
			owners[symbol.Line-1] = i
		}
	}
	parts[len(symbols)] = &part{Symbol: syntax.Symbol{Parent: -1}}
	for line := 1; line <= len(owners); line++ {
		if content := string(document.Lines.Line(line)); strings.TrimSpace(content) != "" {
			owner := parts[owners[line-1]]
			owner.lines, owner.numbers = append(owner.lines, content+"\n"), append(owner.numbers, line)
		}
	}
	return parts
}

func compareSymbols(old, current *source.Document) []Symbol {
	before, after := partsOf(old), partsOf(current)
	pairs, removed, _ := symboldiff.Match(before, after,
		func(p *part) string { return p.Qualified + " " + p.Signature },
		func(p *part) string { return p.Qualified },
		func(p *part) string { // renamed
			if p.Start == p.End {
				return "" // one line is too little to tell
			}
			return strings.ReplaceAll(p.whole, p.Name, "")
		})
	for _, pair := range pairs {
		pair.Old.partner, pair.New.partner = pair.New, pair.Old
	}
	changed := []Symbol{}
	for _, p := range after {
		if symbol, differs := p.change(); differs && (p.partner != nil || !p.insideUnpaired(after)) {
			changed = append(changed, symbol)
		}
	}
	slices.SortStableFunc(changed, func(a, b Symbol) int { return cmp.Compare(a.Start, b.Start) })
	for _, p := range removed {
		if !p.insideUnpaired(before) {
			changed = append(changed, p.describe(git.Deleted, marked("-", linediff.Split(p.whole))))
		}
	}
	return changed
}

func (p *part) insideUnpaired(parts []*part) bool {
	return p.Parent >= 0 && parts[p.Parent].partner == nil
}

func (p *part) describe(change git.Kind, diff string) Symbol {
	return Symbol{Name: p.Qualified, Kind: p.Kind, Change: change, Start: p.Start, End: p.End, Signature: secret.Mask(p.Signature), Diff: secret.Mask(diff)}
}

// change describes a part of the new text, and reports whether it differs from the old.
func (p *part) change() (Symbol, bool) {
	old := p.partner
	if old == nil {
		return p.describe(git.Added, marked("+", linediff.Split(p.whole))), true
	}
	hunks := linediff.Compare(old.lines, p.lines)
	var pieces []string
	for _, hunk := range hunks {
		pieces = append(pieces, marked("-", old.lines[hunk.Start:hunk.End])+marked("+", p.lines[hunk.NewStart:hunk.NewEnd]))
	}
	symbol := p.describe(git.Modified, strings.Join(pieces, "…\n"))
	if old.Name != p.Name {
		symbol.Change, symbol.OldName = git.Renamed, old.Qualified
	}
	if old.Signature != p.Signature {
		symbol.OldSignature = secret.Mask(old.Signature)
	}
	if old.Implied != p.Implied && old.Implied != "" && p.Implied != "" {
		symbol.Value, symbol.OldValue = secret.Mask(p.Implied), secret.Mask(old.Implied)
	}
	if p.Name == "" && len(hunks) > 0 {
		symbol.Start, symbol.End = p.lineNumber(hunks[0].NewStart), p.lineNumber(max(hunks[0].NewStart, hunks[len(hunks)-1].NewEnd-1))
	}
	return symbol, len(hunks) > 0 || symbol.Value != ""
}

func (p *part) lineNumber(index int) int {
	if len(p.numbers) == 0 {
		return 1
	}
	return p.numbers[min(index, len(p.numbers)-1)]
}

func marked(mark string, lines []string) string {
	var out strings.Builder
	for _, line := range lines {
		out.WriteString(mark + strings.TrimRight(line, "\r\n") + "\n")
	}
	return out.String()
}
