package lang

import (
	"bytes"
	"strings"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/lex"
	"pith/internal/base/words"
)

var html = Language{Name: "html", IsData: true, Extensions: ".html .htm .xhtml", Lexer: markupLexer, Embedded: splitMarkup, Grammar: javascript.Grammar}

// Attributes are left as code: in a template, they are.
var markupLexer = lex.Rules{
	{Kind: lex.Comment, Open: "<!--", Close: "-->"},
	{Open: "<script", Close: "</script", Inner: scriptLexer},
	{Open: "<style", Close: "</style", Inner: cssLexer},
}

// maxUnclosed is how far a closing tag looks for its partner.
const maxUnclosed = 1000

type openElement struct {
	tag    string
	symbol int // its place among those found, or -1
}

// splitMarkup keeps the scripts of a page, and gives its elements that have an id.
func splitMarkup(text []byte) (code []byte, elements []decl.Found) {
	return splitMarkupFrom(text, 0)
}

func splitMarkupFrom(text []byte, from int) (code []byte, elements []decl.Found) {
	code, lower := bytes.Clone(text), lowerASCII(text)
	lex.Blank(code)
	var open []openElement
	for at := skipPast(lower, from, "<"); at < len(text); at = skipPast(lower, at, "<") {
		start := at - 1
		if lex.HasPrefix(lower[at:], "!--") {
			at = skipPast(lower, at, "-->")
			continue
		}
		tag := readTag(text, start)
		switch at = tag.end; {
		case tag.name == "":
			continue
		case tag.name[0] == '/':
			open = closeElement(open, elements, tag.name[1:], at)
			continue
		case tag.name == "script" || tag.name == "style":
			at = min(skipPast(lower, at, "</"+tag.name)-len("</"+tag.name), len(text))
			if at = max(at, tag.end); tag.name == "script" && isScriptType(tag.kind) {
				copy(code[tag.end:at], text[tag.end:at])
			}
		}
		element := openElement{tag.name, -1}
		if tag.id != "" && !strings.ContainsAny(tag.id, "{<\n") {
			element.symbol = len(elements)
			elements = append(elements, decl.Found{Name: tag.id, Kind: decl.Element, Transparent: true, Exported: true, Start: start, NameAt: tag.idAt, Head: start, Body: tag.end, End: tag.end})
		}
		if text[tag.end-2] != '/' && !words.Among(tag.name, voidElements) {
			open = append(open, element)
		}
	}
	return code, elements
}

func isScriptType(kind string) bool {
	return kind == "" || kind == "module" || strings.HasSuffix(kind, "script") || strings.HasSuffix(kind, "babel")
}

// skipPast is the offset after the next mark, or that of one just past the end of the text.
func skipPast(text []byte, at int, mark string) int {
	if length := bytes.Index(text[min(at, len(text)):], []byte(mark)); length >= 0 {
		return at + length + len(mark)
	}
	return len(text) + len(mark)
}

// closeElement ends the innermost element with a tag, and those inside it that were never closed.
func closeElement(open []openElement, elements []decl.Found, tag string, end int) []openElement {
	for i := len(open) - 1; i >= max(0, len(open)-maxUnclosed); i-- {
		if open[i].tag == tag {
			if open[i].symbol >= 0 {
				elements[open[i].symbol].End = end
			}
			return open[:i]
		}
	}
	return open
}

type markupTag struct {
	name, id, kind string
	idAt, end      int
}

// readTag reads the tag at a "<". Its name is empty if there is none.
func readTag(text []byte, start int) markupTag {
	word := func(at int, stops string) int {
		for at < len(text) && text[at] > ' ' && strings.IndexByte(stops, text[at]) < 0 {
			at++
		}
		return at
	}
	if first := text[start+1] | 0x20; text[start+1] != '/' && (first < 'a' || first > 'z') {
		return markupTag{end: start + 1}
	}
	at := word(start+2, "<>/")
	tag := markupTag{name: strings.ToLower(string(text[start+1 : at]))}
	for at < len(text) && text[at] != '>' && text[at] != '<' {
		end := word(at, "<>=")
		attribute := strings.ToLower(string(text[at:end]))
		if at = max(end, at+1); end == len(text) || text[end] != '=' {
			continue
		}
		value := end + 1
		if at = word(value, ">"); value < len(text) && (text[value] == '"' || text[value] == '\'') {
			at = min(skipPast(text, value+1, string(text[value])), len(text))
		}
		switch attribute {
		case "id":
			tag.id, tag.idAt = unquote(string(text[value:at])), value
		case "type":
			tag.kind = strings.ToLower(unquote(string(text[value:at])))
		}
	}
	if tag.end = at; at < len(text) && text[at] == '>' {
		tag.end++
	}
	return tag
}
