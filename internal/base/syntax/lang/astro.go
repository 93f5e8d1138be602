package lang

import (
	"bytes"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/facts"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/syntax/lex"
)

var astro = Language{
	Name:       "astro",
	Extensions: ".astro",
	Lexer:      append(lex.Rules{{Open: "---", Close: "\n---", Inner: scriptLexer, Adapt: opensFile}}, markupLexer...),
	Embedded:   splitAstro,
	Grammar:    typescriptGrammar,
	Dialect:    &scriptDialect,
	Names:      &scriptNames,
	Extract:    extractAstro,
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

func extractAstro(out *facts.Builder) error {
	start, end, template := astroScript(out.Text)
	c := templateNames{Builder: out, state: scriptState{isTyped: true}}
	c.statements(facts.Span{Start: start, End: end})
	c.export(c.Binding(c.Visible("Props")).Site)
	for _, item := range scanMarkup(out.Text, template, false) {
		if item.name.End == 0 {
			c.expression(item.Span)
			continue
		}
		use := c.element(item)
		for _, attribute := range item.attributes {
			// Braces in quotes are plain text here.
			if at := attribute.value.Start; at > 0 && (c.Text[at-1] == '"' || c.Text[at-1] == '\'') {
				attribute.code = nil
			}
			c.bracedAttribute(use, attribute)
		}
		// A script runs in the browser, as a module of its own.
		if c.text(item.name) == "script" && !item.isClosing {
			around := c.Current
			c.Scope(c.Enter(facts.BlockScope, item.body)).Parent = 0
			c.script(item, grammar.Last)
			c.Current = around
		}
	}
	return c.err
}
