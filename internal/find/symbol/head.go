package symbol

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/text"
	"pith/internal/find/snippet"
)

// headEnd is the last line of what a caller needs of a definition: its doc and
// its signature, or all of a short type.
func headEnd(lines text.Lines, match Match) int {
	const shortType = 40
	symbol := *match.Symbol()
	if !decl.IsCallable(symbol.Kind) && symbol.End-symbol.Line < shortType {
		return symbol.End
	}
	end := snippet.HeadEnd(lines, symbol, match.Outline.Language)
	body := lines.Span(min(end+1, symbol.End), symbol.End)
	opening := bytes.TrimLeft(body, " \t\r\nrRuU")
	for _, quotes := range [][]byte{[]byte(`"""`), []byte("'''")} {
		if docstring, opens := bytes.CutPrefix(opening, quotes); opens && end < symbol.End {
			return end + 1 + bytes.Count(body[:len(body)-len(docstring)+max(bytes.Index(docstring, quotes), 0)], []byte("\n"))
		}
	}
	return end
}

// withoutCopies keeps, of the builds of one definition, the one that says most.
func withoutCopies(matches []Match, areCopies func(a, b string) bool) []Match {
	worth := func(m Match) (worth int) {
		for i, has := range []bool{source.RoleOf(m.Path)&source.Generated == 0, strings.HasPrefix(syntax.Detect(m.Path, nil), "t") || strings.HasSuffix(m.Path, ".pyi"), m.Symbol().Doc != ""} {
			if has {
				worth += 1 << i
			}
		}
		return worth
	}
	kept := map[string][]string{} // by name, the files that stand for it
	byWorth := slices.SortedStableFunc(slices.Values(matches), func(a, b Match) int { return cmp.Compare(worth(b), worth(a)) })
	for _, match := range byWorth {
		name := match.Symbol().Qualified
		if !slices.ContainsFunc(kept[name], func(file string) bool { return file == match.Path || areCopies(file, match.Path) }) {
			kept[name] = append(kept[name], match.Path)
		}
	}
	return slices.DeleteFunc(matches, func(m Match) bool { return !slices.Contains(kept[m.Symbol().Qualified], m.Path) })
}
