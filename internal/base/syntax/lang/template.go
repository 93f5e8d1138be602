package lang

import (
	"bytes"
	"strings"

	"pith/internal/base/syntax/facts"
	"pith/internal/base/syntax/lex"
	"pith/internal/base/words"
)

// markup is a tag of a component's template, or with no name the code between a pair of braces.
type markup struct {
	facts.Span
	name       facts.Span
	isClosing  bool
	isEmpty    bool // it has no closing tag
	attributes []markupAttribute
	// body is the text of a script, a style or another element that holds no markup.
	body facts.Span
}

// markupAttribute has no name if it is all in braces.
type markupAttribute struct {
	name, value facts.Span
	// code is the insides of the braces in it.
	code []facts.Span
}

// markupScanner splits a template. Vue writes code in double braces and in the values
// of its directives; Svelte and Astro write it in single braces, anywhere.
type markupScanner struct {
	text, lower []byte
	isVue       bool
	depth       int // of Vue's template tags
	found       []markup
}

const voidElements = "area base br col embed hr img input link meta source track wbr"

func scanMarkup(text []byte, at int, isVue bool) []markup {
	s := markupScanner{text: text, lower: lowerASCII(text), isVue: isVue}
	for at < len(text) {
		switch rest := text[at:]; {
		case lex.HasPrefix(rest, "<!--"):
			at = skipPast(text, at, "-->")
		case isVue && lex.HasPrefix(rest, "{{"):
			end := skipPast(text, at, "}}")
			s.found, at = append(s.found, markup{Span: facts.Span{Start: at + 2, End: end - 2}}), end
		case !isVue && rest[0] == '{':
			end := braceEnd(text, at)
			s.found, at = append(s.found, markup{Span: facts.Span{Start: at + 1, End: end}}), end+1
		case rest[0] == '<' && len(rest) > 1 && (rest[1] == '/' || (rest[1]|0x20)-'a' < 26):
			at = s.tag(at)
		default:
			at++
		}
	}
	return s.found
}

// until is the offset of the next blank, or of one of some marks.
func (s *markupScanner) until(at int, marks string) int {
	for at < len(s.text) && s.text[at] > ' ' && strings.IndexByte(marks, s.text[at]) < 0 {
		at++
	}
	return at
}

func (s *markupScanner) afterBlanks(at int) int {
	return len(s.text) - len(bytes.TrimLeft(s.text[min(at, len(s.text)):], " \t\r\n"))
}

// tag reads the one at a "<", and gives the offset at which markup goes on.
func (s *markupScanner) tag(start int) int {
	tag, at := markup{isClosing: s.text[start+1] == '/'}, start+1
	if tag.isClosing {
		at++
	}
	tag.name = facts.Span{Start: at, End: s.until(at, "/>")}
	name, isRaw := string(s.text[at:tag.name.End]), false
	for at = s.afterBlanks(tag.name.End); at < len(s.text) && s.text[at] != '>'; at = s.afterBlanks(at) {
		if tag.isEmpty = s.text[at] == '/'; tag.isEmpty {
			at++
			continue
		}
		var attribute markupAttribute
		attribute, at = s.attribute(at)
		tag.attributes = append(tag.attributes, attribute)
		isRaw = isRaw || words.Among(string(s.text[attribute.name.Start:attribute.name.End]), "v-pre is:raw")
	}
	tag.Span, tag.isEmpty = facts.Span{Start: start, End: min(at+1, len(s.text))}, tag.isEmpty || words.Among(name, voidElements)
	switch at = tag.End; {
	case tag.isEmpty || name == "":
	case name == "template" && tag.isClosing:
		s.depth--
	case name == "template" && !isRaw:
		s.depth++
	case !tag.isClosing && (isRaw || name == "script" || name == "style" || s.isVue && s.depth == 0):
		closing := "</" + strings.ToLower(name)
		at = skipPast(s.lower, at, closing) - len(closing)
		tag.body = facts.Span{Start: tag.End, End: at}
	}
	if name != "" {
		s.found = append(s.found, tag)
	}
	return at
}

func (s *markupScanner) attribute(at int) (attribute markupAttribute, end int) {
	if s.isVue || s.text[at] != '{' {
		attribute.name = facts.Span{Start: at, End: s.until(at+1, "=/>")}
		if at = s.afterBlanks(attribute.name.End); at == len(s.text) || s.text[at] != '=' {
			return attribute, attribute.name.End
		}
		at = s.afterBlanks(at + 1)
	}
	var quote byte
	if at < len(s.text) && strings.IndexByte("\"'`", s.text[at]) >= 0 {
		quote, at = s.text[at], at+1
	}
	for end = at; end < len(s.text); end++ {
		if c := s.text[end]; c == quote || quote == 0 && (c <= ' ' || c == '>' || lex.HasPrefix(s.text[end:], "/>")) {
			break
		} else if c == '{' && !s.isVue {
			inside := facts.Span{Start: end + 1, End: braceEnd(s.text, end)}
			attribute.code, end = append(attribute.code, inside), inside.End
		}
	}
	if attribute.value = (facts.Span{Start: at, End: min(end, len(s.text))}); quote != 0 {
		end++
	}
	return attribute, end
}

// braceEnd is the offset of the brace that closes one which opens code, or the end of the text.
func braceEnd(text []byte, start int) int {
	var open []byte // braces and backticks
	for at := start; at < len(text); at++ {
		c, rest := text[at], text[at+1:]
		inTemplate := len(open) > 0 && open[len(open)-1] == '`'
		switch {
		case c == '\\':
			at++
		case c == '}' && !inTemplate, c == '`' && inTemplate:
			if open = open[:len(open)-1]; len(open) == 0 {
				return at
			}
		case c == '{' && (!inTemplate || text[at-1] == '$'), c == '`':
			open = append(open, c)
		case inTemplate:
		case c == '/' && lex.HasPrefix(rest, "*"):
			at = skipPast(text, at+2, "*/") - 1
		case c == '/' && lex.HasPrefix(rest, "/") && text[at-1] <= ' ':
			at = lex.LineEnd(text, at)
		case c == '"', c == '\'' && (text[at-1]|0x20)-'a' >= 26: // after a letter it is an apostrophe in JSX
			at = quoteEnd(text, at)
		}
	}
	return len(text)
}

// quoteEnd is the offset of the quote that closes one on its line, or else its own.
func quoteEnd(text []byte, start int) int {
	for at := start + 1; at < len(text) && text[at] != '\n'; at++ {
		switch text[at] {
		case text[start]:
			return at
		case '\\':
			at++
		}
	}
	return start
}
