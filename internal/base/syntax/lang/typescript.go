package lang

import (
	"bytes"

	"github.com/smacker/go-tree-sitter/typescript/tsx"
	parser "github.com/smacker/go-tree-sitter/typescript/typescript"

	"pith/internal/base/syntax/grammar"
	"pith/internal/base/syntax/lex"
)

var typescript = Language{
	Name:         "typescript",
	Extensions:   ".ts .tsx .mts .cts",
	Interpreters: "deno ts-node tsx",
	Lexer:        scriptLexer,
	NeverAfter:   scriptNeverAfter,
	CountsEnums:  true,
	Grammar:      typescriptGrammar,
	Dialect:      &scriptDialect,
	Names:        &scriptNames,
	Extract:      extractScript(typescriptGrammar, true),
}

var typescriptGrammar = scriptGrammar(typescriptOrTSX)

// The text picks the dialect, not the file's name, so that a text has just one outline.
func typescriptOrTSX(text []byte) grammar.Parsers {
	if bytes.Contains(text, []byte("</")) || bytes.Contains(text, []byte("/>")) {
		return grammar.Parsers{tsx.GetLanguage, parser.GetLanguage}
	}
	return grammar.Parsers{parser.GetLanguage}
}

func newerScript(d rewriter, i int) {
	switch {
	case d.Is(i, "in out") && d.Is(i-1, "< , in const") && d.Kind(i+1) == lex.Word && (d.Is(i+2, ", > = extends") || d.Is(i+1, "out")),
		d.Is(i, "defer type") && d.Kind(i+1) == '*' && d.Is(i-1, "import export"):
		d.Hide(i, i)
	case d.Is(i, "override") && d.Is(i-1, "abstract"):
		d.Hide(i, i)
	case d.Kind(i) == lex.Text && d.Kind(i-1) == '=' && d.At(i-2).End == d.At(i).Start-1 && d.Is(i-2, "href src to"):
		d.Put(i, `""`) // the grammar takes the & in an attribute's address for an entity
	case d.Is(i, "with") && d.Kind(i-1) == lex.Text && d.Is(i-2, "from") && d.Kind(i+1) == '{':
		d.HideCall(i)
	}
}
