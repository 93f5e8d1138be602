package lang

import (
	"bytes"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/lex"
)

var astro = Language{
	Name:       "astro",
	Extensions: ".astro",
	Lexer:      append(lex.Rules{{Open: "---", Close: "\n---", Inner: scriptLexer, Adapt: opensFile}}, markupLexer...),
	Embedded:   splitAstro,
	Grammar:    typescript.Grammar,
}

func opensFile(form lex.Form, text []byte, at int) (lex.Form, bool) {
	const mostBlanks = 64
	return form, at < mostBlanks && len(bytes.TrimSpace(text[:at])) == 0
}

// astroScript is the TypeScript between the fences that open a component, and where its template starts.
func astroScript(text []byte) (start, end, template int) {
	const fence = "---"
	start = len(text) - len(bytes.TrimLeft(text, " \t\r\n"))
	if !lex.HasPrefix(text[start:], fence) {
		return 0, 0, 0
	}
	start += len(fence)
	length := bytes.Index(text[start:], []byte("\n"+fence))
	if length < 0 {
		return start, len(text), len(text)
	}
	return start, start + length, start + length + len("\n"+fence)
}

func splitAstro(text []byte) (code []byte, elements []decl.Found) {
	start, end, template := astroScript(text)
	code, elements = splitMarkupFrom(text, template)
	copy(code[start:end], text[start:end])
	return code, elements
}
