package lang

import (
	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/lex"
)

var json = Language{
	Name:       "json",
	IsData:     true,
	Extensions: ".json .jsonc .json5 .webmanifest",
	FileNames:  ".babelrc .eslintrc .swcrc",
	Lexer:      lex.Rules{lex.Quoted(`"`), lex.Quoted(`'`), lex.SlashComment, lex.BlockComment},
	Scan: func(out *decl.Builder, rules lex.Rules) {
		if t := rules.Tokens(out.Text).Paired(); t.Kind(0) == '{' {
			scanJSONObject(out, t, 0, 1)
		}
	},
	Bracketed: true,
}

// scanJSONObject outlines keys. What lies in an array is data, and is left out.
func scanJSONObject(out *decl.Builder, t *lex.Tokens, brace, depth int) {
	for key := brace + 1; key < t.At(brace).Partner; key = t.Next(key) {
		if t.Kind(key+1) != ':' || t.Kind(key) != lex.Text && t.Kind(key) != lex.Word {
			continue
		}
		last := key + 1
		for !t.Is(last+1, ",") && last+1 < t.At(brace).Partner && t.Kind(last+2) != ':' {
			last = t.Next(last+1) - 1
		}
		found := t.Declaration(decl.Key, key, key, last+1, last)
		if found.Name = unquote(found.Name); t.Is(key+2, "{ [") {
			found.Body = t.At(key).End
		}
		if out.Add(found); t.Kind(key+2) == '{' && depth < maxKeyDepth {
			scanJSONObject(out, t, key+2, depth+1)
		}
	}
}
