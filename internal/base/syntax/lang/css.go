package lang

import (
	"strings"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/lex"
)

var css = Language{
	Name:       "css",
	IsData:     true,
	Extensions: ".css .scss .less",
	Lexer:      cssLexer,
	Scan: func(out *decl.Builder, rules lex.Rules) {
		t := rules.Tokens(out.Text).Paired()
		scanCSSBlock(out, t, 0, t.Len(), 0)
	},
	Bracketed: true,
}

var cssLexer = lex.Rules{
	lex.BlockComment, lex.SlashComment.With(lex.After(" \t\n;")), lex.Quoted(`"`), lex.Quoted(`'`),
}

func scanCSSBlock(out *decl.Builder, t *lex.Tokens, first, limit, depth int) {
	for first < limit && depth < maxNesting {
		stop := t.Seek(first, limit, "{ ;")
		for t.Kind(stop) == '{' && t.Is(stop-1, "# @") {
			stop = t.Seek(t.Next(stop), limit, "{ ;")
		}
		if stop == limit || t.Kind(stop) == ';' {
			cssStatement(out, t, first, min(stop, limit-1))
			first = stop + 1
			continue
		}
		if cssRule(out, t, first, stop); !strings.HasSuffix(t.Span(first, first+1), "@keyframes") {
			scanCSSBlock(out, t, stop+1, t.At(stop).Partner, depth+1)
		}
		first = t.Next(stop)
	}
}

// cssStatement reads an import, a custom property or a preprocessor's variable.
func cssStatement(out *decl.Builder, t *lex.Tokens, first, last int) {
	if t.Kind(first) == '@' && t.Is(first+1, "import use forward") {
		path := t.Text(first + 2)
		if path == "url" {
			path = t.Span(first+4, t.At(first+3).Partner-1)
		}
		out.Import(t.At(first).Start, decl.Import{Path: unquote(path), Wildcard: true})
		return
	}
	if colon := t.Seek(first, last, ":"); colon < last {
		found := t.Declaration(decl.Variable, first, first, last+1, last)
		if found.Name = t.Span(first, colon-1); !strings.Contains(found.Name, " ") && (strings.HasPrefix(found.Name, "--") || strings.IndexAny(found.Name, "$@") == 0) {
			out.Add(found)
		}
	}
}

// cssRule makes a symbol of each selector before a brace, or of an at-rule.
func cssRule(out *decl.Builder, t *lex.Tokens, first, brace int) {
	found := t.Declaration(decl.Selector, first, first, brace, t.At(brace).Partner)
	found.Transparent = true
	words := func(from, to int) string { return strings.Join(strings.Fields(t.Span(from, to)), " ") }
	switch {
	case t.Kind(first) != '@':
		for part := first; part < brace; {
			comma := t.Seek(part, brace, ",")
			found.Name, found.NameAt, part = words(part, comma-1), t.At(part).Start, comma+1
			out.Add(found)
		}
	case t.Is(first+1, "mixin function keyframes"):
		found.Kind, found.Name = decl.Function, words(first+2, t.Seek(first, brace, "(")-1)
		out.Add(found)
	case !t.Is(first+1, "if else each for while include"):
		found.Kind, found.Name = decl.Rule, words(first, brace-1)
		out.Add(found)
	}
}
