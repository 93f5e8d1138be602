package lang

import (
	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/goscan"
	"pith/internal/base/syntax/lex"
)

var golang = Language{
	Name:       "go",
	Extensions: ".go",
	Lexer:      lex.Rules{lex.SlashComment, lex.BlockComment, lex.Quoted(`"`), lex.Raw("`"), lex.Character},
	NeverAfter: ". * & ! = : [ ] < > + - | return case go defer if range chan",
	Scan:       func(out *decl.Builder, _ lex.Rules) { goscan.Scan(out) },
	Bracketed:  true,
	Dialect:    &goDialect,
	Extract:    extractGo,
}
