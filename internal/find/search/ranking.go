package search

import "pith/internal/base/source"

// Ranking is the weight of each rule. A weight of 0 turns its rule off, which is
// how the benchmark measures what each is worth.
type Ranking struct {
	// BM25 over a file's text. Rarity is the power of a word's inverse frequency.
	Rarity, Saturation, LengthNorm float64
	// A file's score, beside 1 for its text.
	Declared, FileName, FileNameCover, Folder, Meaning float64
	// A symbol's score, beside 1 for its text.
	Name, NameCover, Owner, Doc, Proximity, SymbolMeaning float64
	// A hit's score, beside 1 for its file's.
	Symbol, Support, Header, Mentioned, Definition float64
	// A word's weight, beside 1 for the word as it was asked.
	Abbreviation, Compound float64
	// The share of its score that a hit loses.
	Test, Vendored, Example, Prose, Shim, Member, Repeat float64
}

// DefaultRanking is tuned as docs/benchmarks.md describes.
var DefaultRanking = Ranking{
	Rarity: 0.6, Saturation: 2, LengthNorm: 0.6,
	Declared: 0.3, FileName: 1.1, FileNameCover: 0.22, Folder: 0.3, Meaning: 0.35,
	Name: 0.6, NameCover: 0.1, Owner: 0.2, Doc: 0.3, Proximity: 0.2, SymbolMeaning: 0.15,
	Symbol: 0.6, Support: 0.25, Header: 0.1, Mentioned: 0.5, Definition: 8,
	Abbreviation: 0.75, Compound: 1,
	Test: 0.5, Vendored: 0.5, Example: 0.4, Prose: 0.3, Shim: 0.3, Member: 0.4, Repeat: 0.45,
}

// forFunctions suits a function's description: only source counts, and one file may have all the best hits.
func forFunctions(r Ranking) *Ranking {
	r.Test, r.Vendored, r.Example, r.Prose, r.Repeat = 0.9, 0.9, 0.9, 0.9, 0.1
	return &r
}

// weightOf is the factor for what kind of file this is, and for its overlays.
func (r *Ranking) weightOf(view *source.View, id int, wanted source.Role) float64 {
	file := view.Index.At(id)
	role := source.RoleOf(file.Path)
	if file.Generated {
		role |= source.Generated
	}
	weight := view.Overlays.Boost(file.Path)
	for _, rule := range [...]struct {
		role source.Role
		loss float64
	}{
		{source.Test, r.Test}, {source.Vendored, r.Vendored}, {source.Generated, r.Vendored}, {source.Example, r.Example},
		{source.Prose, r.Prose}, {source.Data, r.Prose}, {source.Shim, r.Shim},
	} {
		// A file of the kind that was asked for comes before those of no kind.
		if has := role&rule.role != 0; has && wanted&rule.role == 0 {
			weight *= 1 - rule.loss
		} else if !has && wanted&rule.role != 0 {
			weight *= 1 - rule.loss/2
		}
	}
	return weight
}

// rolesAskedFor reads stems such as "test" as a wish for files of that kind.
func rolesAskedFor(stems []string) (wanted source.Role) {
	for _, stem := range stems {
		switch stem {
		case "test", "fixtur", "mock":
			wanted |= source.Test
		case "vend":
			wanted |= source.Vendored
		case "exampl", "benchmark", "demo":
			wanted |= source.Example
		case "readm", "doc", "changelog", "tutor", "guid":
			wanted |= source.Prose
		}
	}
	return wanted
}
