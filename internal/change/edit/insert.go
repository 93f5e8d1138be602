package edit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/text"
)

// insert puts new text beside a symbol, with its indentation, the gap that it
// has to its neighbours, and a comma if it is the member of a list.
func (e *Editor) insert(ctx context.Context, doc *document, step Step) ([]splice, error) {
	symbol, outline, err := e.findSymbol(ctx, doc, step.Symbol)
	if err != nil {
		return nil, err
	}
	added := strings.Trim(plainEndings(step.New), "\n")
	if isBlank(added) {
		return nil, errors.New("new_string has nothing to insert")
	}
	lines, code := text.NewLines(doc.text), syntax.Mask(outline.Language, doc.text)
	lead := string(doc.text[lines.Offset(symbol.Start):max(symbol.StartByte, lines.Offset(symbol.Start))])
	member := memberAt(code, span{symbol.StartByte, symbol.EndByte})
	isListed := member.ownComma >= 0 || member.commaBefore >= 0 && member.isLast || outline.Language == "json"
	tail := code[min(symbol.EndByte, lines.Offset(symbol.End+1)):lines.Offset(symbol.End+1)]
	if !isBlank(lead) || len(bytes.Trim(tail, " \t\r\n,;")) > 0 {
		if !isListed {
			return nil, fmt.Errorf("%s shares its line with other code; insert with old_string", step.Symbol)
		}
		if added = strings.TrimSuffix(strings.TrimSpace(added), ","); step.Kind == InsertBefore {
			return []splice{doc.inserted(symbol.StartByte, added+", ")}, nil
		}
		return []splice{doc.inserted(member.end, ", "+added)}, nil
	}
	if indentOf(added) == "" && lead != "" {
		if body := bodyOf(outline.Language, added); len(body.movable) < 2 || body.isFlushLeft(lead) || indentOf(body.lines[body.movable[1]]) == "" {
			added = body.indented(lead)
		}
		added = lead + added
	}
	var splices []splice
	if isListed {
		added, splices = member.separate(outline.Language, added, step.Kind)
	}
	gap := strings.Repeat("\n", gapAround(lines, symbol, outline.Language))
	if step.Kind == InsertBefore {
		return []splice{doc.inserted(lines.Offset(symbol.Start), added+"\n"+gap)}, nil
	}
	return append(splices, doc.inserted(lines.Offset(symbol.End)+len(lines.Line(symbol.End)), "\n"+gap+added)), nil
}

func (doc *document) inserted(at int, added string) splice {
	return splice{span{at, at}, withEndingsOf(doc.text, span{at, at}, added)}
}

// gapAround is the number of blank lines that part a symbol from its like.
func gapAround(lines text.Lines, symbol syntax.Symbol, language string) int {
	blank := func(from, step int) (count int) {
		for n := from; n >= 1 && n <= lines.Count(); n += step {
			if !isBlank(string(lines.Line(n))) {
				return count
			}
			count++
		}
		return 0
	}
	above, below := blank(symbol.Start-1, -1), blank(symbol.End+1, 1)
	switch isBlock := decl.IsCallable(symbol.Kind) || decl.HasMembers(symbol.Kind) || symbol.Kind == decl.Heading; {
	case symbol.Start == symbol.End && (!isBlock || above+below == 0), above > 0 && below > 0:
		return min(above, below)
	case above+below > 0, !isBlock:
		return above + below
	case language == "python" && symbol.Parent < 0:
		return 2
	}
	return 1
}

// member is a symbol as one of a list. An offset is -1 where there is no such mark.
type member struct {
	// end is that of its code, without a comma or a semicolon.
	end                             int
	commaBefore, ownComma, terminal int
	isLast                          bool
}

// memberAt looks at the marks around a symbol, in a text whose comments are blanked.
func memberAt(code []byte, symbol span) member {
	const space = " \t\r\n"
	m := member{end: len(bytes.TrimRight(code[:symbol.end], space+",;")), commaBefore: -1, ownComma: -1, terminal: -1}
	if before := bytes.TrimRight(code[:symbol.start], space); bytes.HasSuffix(before, []byte(",")) {
		m.commaBefore = len(before) - 1
	}
	rest := bytes.TrimLeft(code[m.end:], space)
	switch at := len(code) - len(rest); {
	case len(rest) == 0:
	case rest[0] == ',':
		m.ownComma = at
	case rest[0] == ';' && !bytes.Contains(code[m.end:at], []byte("\n")):
		m.terminal, m.isLast = at, true
	default:
		m.isLast = strings.IndexByte(")]};", rest[0]) >= 0
	}
	return m
}

// separate gives the added member, and if need be this one, the mark that its new place calls for.
func (m member) separate(language, added string, kind Kind) (string, []splice) {
	code := syntax.Mask(language, []byte(added))
	bare, end := len(bytes.TrimRight(code, " \t\n,;")), len(bytes.TrimRight(code, " \t\n"))
	with := func(mark string) string { return added[:bare] + mark + added[end:] }
	switch {
	case kind == InsertBefore || m.ownComma >= 0:
		return with(","), nil
	case m.terminal >= 0:
		return with(";"), []splice{{span{m.terminal, m.terminal + 1}, ","}}
	}
	return with(""), []splice{{span{m.end, m.end}, ","}}
}

// mended is a removal, after a splice for the comma that it would leave at the end of a list.
func mended(language string, content []byte, symbol syntax.Symbol, removal span) []splice {
	m := memberAt(syntax.Mask(language, content), span{symbol.StartByte, symbol.EndByte})
	if !m.isLast || m.commaBefore < 0 || m.commaBefore >= removal.start {
		return []splice{{span: removal}}
	}
	comma := splice{span: span{m.commaBefore, m.commaBefore + 1}}
	if m.terminal >= 0 && m.terminal < removal.end {
		comma.text = ";"
	}
	return []splice{comma, {span: removal}}
}
