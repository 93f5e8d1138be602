package lang

import (
	"bytes"

	parser "github.com/smacker/go-tree-sitter/cpp"

	"pith/internal/base/syntax/cscan"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/syntax/lex"
	"pith/internal/base/words"
)

// C is read as C++, since a header may be either. Macros defeat a grammar, so
// a scanner finds the declarations, and the grammar is shown the code without them.
var (
	c = Language{
		Name: "c", Extensions: ".c .h",
		Lexer: cLexer, NeverAfter: cNeverAfter, Scan: cscan.ScanC, Grammar: &cGrammar, CountsEnums: true,
		Dialect: &cDialect, Names: &cNames, Extract: extractC,
	}
	cpp = Language{
		Name: "cpp", Extensions: ".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .inl .tcc .tpp .cppm .ixx .cu .cuh .ino",
		Lexer: cLexer, NeverAfter: cNeverAfter, Scan: cscan.ScanC, Grammar: &cGrammar, CountsEnums: true,
		Dialect: &cDialect, Names: &cNames, Extract: extractC,
	}
	cGrammar = grammar.Grammar{Parsers: grammar.Parsers{parser.GetLanguage}}
	cLexer   = lex.Rules{lex.SlashComment, lex.BlockComment, lex.Raw(`"`).With(rawCString), lex.Quoted(`"`), lex.Character}
)

const cNeverAfter = ". = ! + | return case sizeof"

// rawCString reads R"tag(...)tag".
func rawCString(form lex.Form, text []byte, at int) (lex.Form, bool) {
	const maxTag = 16
	if at == 0 || text[at-1] != 'R' || !words.Among(string(lex.LastWord(text[:at])), "R LR uR UR u8R") {
		return form, false
	}
	tag, _, opened := bytes.Cut(text[at+1:min(at+2+maxTag, len(text))], []byte("("))
	form.Close = ")" + string(tag) + `"`
	return form, opened
}
