package lang

import (
	"pith/internal/base/syntax/cscan"
	"pith/internal/base/syntax/lex"
)

var dart = Language{
	Name:         "dart",
	Extensions:   ".dart",
	Interpreters: "dart",
	Lexer:        dartLexer,
	Dialect:      &dartDialect,
	Extract:      extractDart,
	NeverAfter:   "( < = ! @ return await extends implements with",
	Scan:         cscan.ScanDart,
	Bracketed:    true,
}

var dartLexer = lex.Rules{
	lex.SlashComment, lex.NestedBlockComment,
	lex.Long(`"""`).With(dartString), lex.Long(`'''`).With(dartString),
	lex.Quoted(`"`).With(dartString), lex.Quoted(`'`).With(dartString),
}

// dartString gives holes to every string but a raw one.
func dartString(form lex.Form, text []byte, at int) (lex.Form, bool) {
	if at > 0 && text[at-1] == 'r' {
		form.Escapes = false
	} else {
		form.Holes = []string{"${", "$"}
	}
	return form, true
}
