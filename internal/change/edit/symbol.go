package edit

import (
	"context"
	"fmt"
	"strings"

	"pith/internal/base/syntax"
	"pith/internal/base/text"
)

func (e *Editor) findSymbol(ctx context.Context, doc *document, name string) (syntax.Symbol, *syntax.Outline, error) {
	outline, err := e.Parser.Outline(ctx, doc.path, doc.text)
	if err != nil {
		return syntax.Symbol{}, nil, err
	}
	symbol, err := FindSymbol(outline, doc.path, name, doc.hidden)
	return symbol, outline, err
}

// FindSymbol gives the one definition that a name means. Among several, NAME:LINE
// chooses. An error names other symbols only if the file is not hidden.
func FindSymbol(outline *syntax.Outline, path, name string, hidden bool) (syntax.Symbol, error) {
	found, qualified := outline.Find(name), name
	if colon := strings.LastIndexByte(name, ':'); len(found) == 0 && colon > 0 {
		qualified = name[:colon]
		for _, symbol := range outline.Find(qualified) {
			if fmt.Sprint(symbol.Line) == name[colon+1:] {
				found = append(found, symbol)
			}
		}
	}
	var exact []syntax.Symbol
	for _, symbol := range found {
		if symbol.Qualified == qualified {
			exact = append(exact, symbol)
		}
	}
	if len(exact) > 0 {
		found = exact
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case hidden:
		return syntax.Symbol{}, fmt.Errorf("%s does not name one symbol in %s, which is excluded or secret, so its symbols are not shown", name, path)
	case len(found) > 1:
		var choices []string
		for _, symbol := range found {
			choices = append(choices, fmt.Sprintf("%s:%d", symbol.Qualified, symbol.Line))
		}
		return syntax.Symbol{}, fmt.Errorf("%s names %d symbols in %s; set symbol to one of %s", name, len(found), path, text.SomeOf(choices, 12))
	}
	return syntax.Symbol{}, fmt.Errorf("no symbol %s in %s; %s", name, path, whatItHas(outline, name))
}

// whatItHas suggests symbols only if one is close: a far guess could lead to a wrong edit.
func whatItHas(outline *syntax.Outline, name string) string {
	var names []string
	for _, symbol := range outline.Symbols {
		names = append(names, symbol.Qualified)
	}
	switch {
	case len(text.Nearest(name, names, 1)) > 0:
		return outline.Suggest(name)
	case len(names) > 0:
		return "it has " + text.SomeOf(names, 8)
	case outline.Problem != "":
		return outline.Problem + "; use old_string"
	}
	return "it has none, so use old_string"
}
