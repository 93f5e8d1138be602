package lang

import (
	"strings"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/lex"
)

var toml = Language{
	Name:       "toml",
	IsData:     true,
	Extensions: ".toml",
	FileNames:  "Pipfile",
	Lexer: lex.Rules{
		lex.HashComment, lex.Long(`"""`), lex.Raw(`'''`), lex.Quoted(`"`),
		{Kind: lex.String, Open: "'", Close: "'", OneLine: true},
	},
	Scan:      scanTOML,
	Bracketed: true,
}

func scanTOML(out *decl.Builder, rules lex.Rules) {
	t := rules.Tokens(out.Text).Paired()
	var found []decl.Found
	table := -1
	for first, next := 0, 0; first < t.Len(); first = next {
		for next = t.Next(first); !t.At(next).First; {
			next = t.Next(next)
		}
		line := t.Declaration(decl.Key, first, first, next, next-1)
		if equals := t.Seek(first, next, "="); t.Kind(first) == '[' {
			line.Kind, table = decl.Table, len(found)
			found = append(found, withTOMLName(line, t, first, next))
		} else if equals < next {
			line.Body = min(line.Body, lex.LineEnd(t.Source, line.Start))
			found = append(found, withTOMLName(line, t, first, equals))
		}
		if table >= 0 {
			found[table].End = line.End
		}
	}
	out.AddAll(found)
}

// withTOMLName reads a dotted key, whose last part is the name.
func withTOMLName(found decl.Found, t *lex.Tokens, first, limit int) decl.Found {
	parts := []string{""}
	for i := first; i < limit; i++ {
		if t.Kind(i) == '.' {
			parts = append(parts, "")
		} else if !t.Is(i, "[ ]") {
			parts[len(parts)-1] += unquote(t.Text(i))
		}
	}
	found.Owner, found.Name = strings.Join(parts[:len(parts)-1], "."), parts[len(parts)-1]
	return found
}
