package lang

import (
	"bytes"
	"strings"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/lex"
)

var lua = Language{
	Name:         "lua",
	Extensions:   ".lua .luau .rockspec",
	Interpreters: "lua luajit resty",
	Lexer:        luaLexer,
	Dialect:      &luaDialect,
	Extract:      extractLua,
	NeverAfter:   "( = if and or not",
	Scan:         scanLua,
	Bracketed:    true,
}

var luaLexer = lex.Rules{
	{Kind: lex.Comment, Open: "--[", Close: "]]", Adapt: longBracket}, {Kind: lex.Comment, Open: "--", Close: "\n"},
	{Kind: lex.String, Open: "[", Adapt: longBracket}, lex.Quoted(`"`), lex.Quoted(`'`),
}

// longBracket reads [[...]] and [==[...]==].
func longBracket(form lex.Form, text []byte, at int) (lex.Form, bool) {
	rest := text[at+len(form.Open):]
	level := string(rest[:len(rest)-len(bytes.TrimLeft(rest, "="))])
	form.Open, form.Close = form.Open+level+"[", "]"+level+"]"
	return form, lex.HasPrefix(text[at:], form.Open)
}

func scanLua(out *decl.Builder, rules lex.Rules) {
	out.Comments.Open = "--[["
	t := rules.Tokens(out.Text).Paired()
	ends, balanced := luaBlockEnds(t)
	blockEnd := 0
	for i := range t.Len() {
		switch {
		case t.Is(i, "function"):
			if found, first := luaFunction(t, i); first >= 0 {
				if found.End = t.At(ends[i]).End; !balanced {
					found.End = t.BlockEnd(first)
				}
				out.Add(found)
			}
		case t.Is(i, "require"):
			luaRequire(out, t, i)
		case t.At(i).First && t.At(i).Indent == 0 && (i > blockEnd || i == 0 || !balanced):
			luaVariable(out, t, i)
		}
		blockEnd = max(blockEnd, ends[i])
	}
}

// luaBlockEnds pairs each keyword that opens a block with its "end" or "until".
func luaBlockEnds(t *lex.Tokens) (ends map[int]int, balanced bool) {
	ends, balanced = map[int]int{}, true
	var open []int
	for i := range t.Len() {
		switch {
		case t.Kind(i) != lex.Word:
		case t.Is(i, "function if do repeat"):
			open = append(open, i)
		case !t.Is(i, "end until"):
		case len(open) == 0:
			balanced = false
		default:
			ends[open[len(open)-1]], open = i, open[:len(open)-1]
		}
	}
	return ends, balanced && len(open) == 0
}

// luaFunction reads "function M.f()" and "M.f = function()". first is -1 for one without a name.
func luaFunction(t *lex.Tokens, keyword int) (found decl.Found, first int) {
	first, path, name, parameters := keyword, keyword+1, keyword+1, keyword+1
	switch {
	case t.Kind(name) == lex.Word:
		for t.Is(name+1, ". :") {
			name += 2
		}
		parameters = name + 1
	case t.Kind(keyword-1) == '=' && t.Kind(keyword-2) == lex.Word:
		name = keyword - 2
		for path = name; t.Kind(path-1) == '.' && t.Kind(path-2) == lex.Word; {
			path -= 2
		}
		first = path
	case t.Kind(keyword-1) == '=' && t.Kind(keyword-2) == ']' && t.Kind(keyword-3) == lex.Text:
		path, name, first = keyword-3, keyword-3, keyword-4
		if t.Kind(first-1) == lex.Word && !t.At(first).First {
			first--
		}
	default:
		return found, -1
	}
	for t.Kind(first-1) == '.' && t.Kind(first-2) == lex.Word {
		first -= 2
	}
	if t.Is(first-1, "local") {
		first--
	}
	found = t.Declaration(decl.Function, first, name, t.Next(parameters), parameters)
	found.Name, found.Exported = unquote(found.Name), !t.Is(first, "local")
	if found.Owner = strings.Join(strings.Fields(t.Span(path, name-2)), ""); t.Kind(name-1) == ':' {
		found.Kind = decl.Method
	}
	return found, first
}

func luaVariable(out *decl.Builder, t *lex.Tokens, first int) {
	path := first
	if t.Is(first, "local") {
		path++
	}
	name := path
	for t.Kind(name+1) == '.' {
		name += 2
	}
	if t.Kind(name) != lex.Word || t.Kind(name+1) != '=' || t.Is(name+2, "function require") {
		return
	}
	found := t.Declaration(decl.Variable, first, name, name, name)
	found.End = t.BlockEnd(first)
	found.Owner, found.Exported, found.Body = t.Span(path, name-2), path == first, min(found.End, lex.LineEnd(t.Source, found.Start))
	out.Add(found)
}

func luaRequire(out *decl.Builder, t *lex.Tokens, keyword int) {
	path := keyword + 1
	if t.Kind(path) == '(' {
		path++
	}
	if t.Kind(path) == lex.Text {
		module := decl.Import{Path: unquote(t.Text(path))}
		if t.Kind(keyword-1) == '=' {
			module.Alias = t.Text(keyword - 2)
		}
		out.Import(t.At(keyword).Start, module)
	}
}
