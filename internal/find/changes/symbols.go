package changes

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"pith/internal/base/git"
	"pith/internal/base/linediff"
	"pith/internal/base/secret"
	"pith/internal/base/source"
	"pith/internal/base/symboldiff"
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

	// minor says for each line of Diff whether it is a comment, spacing or a gap.
	minor []bool
}

// gap stands between the lines of a Diff that are not adjacent.
const gap = "…"

// OnlyComments reports a change to nothing but comments or spacing.
func (s Symbol) OnlyComments() bool {
	return s.Change == git.Modified && s.Value == "" && !slices.Contains(s.minor, false)
}

func compareSymbols(ctx context.Context, old, current *source.Document) ([]Symbol, error) {
	before, after := partsOf(old), partsOf(current)
	pairs, removed, _ := symboldiff.Match(before, after,
		func(p *part) string { return p.Qualified + " " + p.Signature },
		func(p *part) string { return p.Qualified },
		(*part).withoutName)
	for _, pair := range pairs {
		pair.Old.partner, pair.New.partner = pair.New, pair.Old
	}
	changed := []Symbol{}
	for _, p := range after {
		switch {
		case ctx.Err() != nil:
		case p.partner != nil:
			if symbol, differs := p.change(); differs {
				changed = append(changed, symbol)
			}
		case !p.insideUnpaired(after):
			changed = append(changed, p.describe(git.Added, marked("+", p.whole)))
		}
	}
	slices.SortStableFunc(changed, func(a, b Symbol) int { return cmp.Compare(a.Start, b.Start) })
	for _, p := range removed {
		if ctx.Err() == nil && !p.insideUnpaired(before) {
			changed = append(changed, p.describe(git.Deleted, marked("-", p.whole)))
		}
	}
	return changed, ctx.Err()
}

// withoutName is the same for a symbol that was renamed. It has only the start
// of the text, so that nested symbols do not each copy all of it.
func (p *part) withoutName() string {
	const mostPieces = 50
	if len(p.whole) < 2 {
		return "" // one line is too little to tell
	}
	start := strings.Join(texts(p.whole[:min(len(p.whole), mostPieces)]), "\n")
	return strconv.Itoa(len(p.whole)) + " " + strings.ReplaceAll(start, p.Name, "")
}

func (p *part) insideUnpaired(parts []*part) bool {
	return p.Parent >= 0 && parts[p.Parent].partner == nil
}

func (p *part) describe(change git.Kind, diff []piece) Symbol {
	symbol := Symbol{Name: p.Qualified, Kind: p.Kind, Change: change, Start: p.Start, End: p.End, Signature: secret.Mask(p.Signature)}
	if len(diff) > 0 {
		symbol.Diff = secret.Mask(strings.Join(texts(diff), "\n") + "\n")
	}
	for _, piece := range diff {
		symbol.minor = append(symbol.minor, piece.minor)
	}
	return symbol
}

// change describes a part that both texts have, if it differs.
func (p *part) change() (Symbol, bool) {
	old := p.partner
	hunks := linediff.Compare(texts(old.own), texts(p.own))
	revalued := old.Implied != p.Implied && old.Implied != "" && p.Implied != ""
	if len(hunks) == 0 && !revalued {
		return Symbol{}, false
	}
	var diff []piece
	for i, hunk := range hunks {
		if i > 0 {
			diff = append(diff, piece{text: gap, minor: true})
		}
		went, came := marked("-", old.own[hunk.Start:hunk.End]), marked("+", p.own[hunk.NewStart:hunk.NewEnd])
		markRespaced(went, came)
		diff = append(append(diff, went...), came...)
	}
	symbol := p.describe(git.Modified, diff)
	if old.Name != p.Name {
		symbol.Change, symbol.OldName = git.Renamed, old.Qualified
	}
	if old.Signature != p.Signature {
		symbol.OldSignature = secret.Mask(old.Signature)
	}
	if revalued {
		symbol.Value, symbol.OldValue = secret.Mask(p.Implied), secret.Mask(old.Implied)
	}
	if p.Name == "" && len(hunks) > 0 {
		symbol.Start, symbol.End = p.lineNumber(hunks[0].NewStart), p.lineNumber(max(hunks[0].NewStart, hunks[len(hunks)-1].NewEnd-1))
	}
	return symbol, true
}

// markRespaced marks the lines that a formatter only aligned anew. Indentation
// and what follows a quote may have a meaning, so they must be the same.
func markRespaced(went, came []piece) {
	same := func(line string) string {
		line = line[1:]
		indented, quote := len(line)-len(strings.TrimLeft(line, " \t")), strings.IndexAny(line+`"`, "\"'`/")
		return line[:indented] + strings.Join(strings.Fields(line[indented:quote]), " ") + line[quote:]
	}
	for i := 0; len(went) == len(came) && i < len(went); i++ {
		if same(went[i].text) == same(came[i].text) {
			went[i].minor, came[i].minor = true, true
		}
	}
}

func (p *part) lineNumber(index int) int {
	if len(p.own) == 0 {
		return 1
	}
	return p.own[min(index, len(p.own)-1)].line
}

func marked(mark string, pieces []piece) []piece {
	pieces = slices.Clone(pieces)
	for i := range pieces {
		pieces[i].text = mark + pieces[i].text
	}
	return pieces
}

func texts(pieces []piece) []string {
	all := make([]string, len(pieces))
	for i, piece := range pieces {
		all[i] = piece.text
	}
	return all
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
