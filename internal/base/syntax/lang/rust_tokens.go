package lang

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pith/internal/base/syntax/facts"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/syntax/lex"
	"pith/internal/base/words"
)

// The grammar takes a macro's arguments and rules for mere tokens. They are parsed
// again as what they most often are, and the names in what is left are possible uses.

// Macros that take expressions, by the position of their format string.
var rustFormatters = []string{
	"format format_args print println eprint eprintln panic unreachable todo unimplemented bail anyhow eyre trace debug info warn error",
	"write writeln assert debug_assert ensure",
	"assert_eq assert_ne debug_assert_eq debug_assert_ne",
}

func rustMacroCall(w *walker, n *node) ref {
	tokens := n.Get("token_tree")
	macro := w.VisitWith(n.Get("macro"), func(w *walker, n *node) ref { return w.As(facts.Call, rustPath(w, n, facts.Macros)) })
	name := w.NameOf(macro)
	if tokens == nil || tokens.End-tokens.Start < len("()") {
		return 0
	}
	inside := func(before, after string) grammar.Fragment {
		return grammar.Fragment{Code: []byte(tokens.Text())[1 : tokens.End-tokens.Start-1], Offset: tokens.Span().Start + 1, Before: before, After: after}
	}
	var value ref
	var parsed bool
	switch commas := tokens.All("','"); {
	case words.Among(name, "cfg env option_env"):
		w.Ignore(tokens)
		return 0
	case strings.Contains(name, "quote") || name == "stringify":
		return 0
	case strings.HasSuffix(name, "matches") && len(commas) > 0:
		match := inside("match ", "=>()}")
		match.Code[commas[0].Span().Start-match.Offset] = '{'
		match.Code = bytes.TrimRight(match.Code, ", \t\r\n")
		_, parsed = w.VisitFragment(n, match, grammar.Last)
	default:
		value, parsed = w.VisitFragment(n, inside("[", "];"), func(w *walker, root *node) ref { return rustMacroArguments(w, name, root.First().First()) })
	}
	if code := []byte(n.Text()); !parsed {
		items := grammar.Fragment{Code: unwrapRustMacros(code, rustLexer), Offset: n.Span().Start}
		if bytes.Equal(items.Code, code) {
			items = inside("{", "}")
		}
		w.VisitFragment(n, items, grammar.Last)
	}
	switch {
	case name == "format":
		return w.Builtin("String")
	case words.Among(name, "panic unreachable todo unimplemented bail"):
		return w.Null()
	}
	return value
}

func rustMacroArguments(w *walker, macro string, list *node) ref {
	arguments := list.Parts()
	format := slices.IndexFunc(rustFormatters, func(macros string) bool { return words.Among(macro, macros) })
	isKnown := format >= 0 || words.Among(macro, "vec dbg try concat")
	var named []string
	for _, argument := range arguments {
		switch {
		case argument.Is("assignment_expression") && argument.Get("left").Is("identifier") && format >= 0:
			named = append(named, argument.Get("left").Text())
			w.Claim(argument.Get("left"))
		case argument.Is("identifier") && !isKnown:
			// The macro may put it after a dot, or declare it.
			if w.Visit(argument); w.Visible(argument.Text()) == 0 {
				w.Stray(argument)
			}
		}
	}
	for i, argument := range arguments {
		switch {
		case !argument.Is("string_literal raw_string_literal"):
		case i == format:
			rustCaptures(w, argument, named, func(at facts.Span) { w.InSpace(facts.Values, w.Name(at)) })
		case isKnown:
			rustCaptures(w, argument, nil, func(at facts.Span) { w.Claim(at) })
		}
	}
	switch w.Rest(list); macro {
	case "vec":
		return w.Visit(list)
	case "dbg":
		return w.Visit(list.First())
	}
	return 0
}

var (
	rustPlaceholder = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\{\{|\\u\{|\{([\pL_][\pL\pN_]*)?\s*(?::(?:[^{}]*?([\pL_][\pL\pN_]*)\$)?(?:\.([\pL_][\pL\pN_]*)\$)?[^{}]*)?\}`)
	})
	rustQuotedPath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^"(?:\w+::)*([\pL_]\w*)"$`) })
)

// rustCaptures finds the names in a format string, as in "{total:width$}", but for those of some arguments.
func rustCaptures(w *walker, literal *node, arguments []string, use func(at facts.Span)) {
	text, start := literal.Text(), literal.Span().Start
	for _, match := range rustPlaceholder().FindAllStringSubmatchIndex(text, -1) {
		for group := 2; group < len(match); group += 2 {
			at := facts.Span{Start: start + match[group], End: start + match[group+1]}
			switch {
			case match[group] < 0 || w.IsClaimed(at):
			case slices.Contains(arguments, text[match[group]:match[group+1]]):
				w.Claim(at)
			default:
				use(at)
			}
		}
	}
}

// rustTokens reads what no other reading has claimed.
func rustTokens(w *walker, n *node) ref {
	var path ref
	for _, token := range n.Children() {
		before, after := token.Previous(), token.Next()
		switch {
		case token.Is("string_literal raw_string_literal"):
			rustCaptures(w, token, nil, func(at facts.Span) { w.Stray(at) })
		case token.Is("'::'"):
			continue
		case token.Is("identifier crate self super") && w.IsClaimed(token):
		case before.Is("''' '$'") || rustWritten(w, token) != "$crate" && strings.HasPrefix(rustWritten(w, token), "$"):
			w.Claim(token)
		case token.Is("identifier") && before.Is("'::'"):
			path = w.InSpace(facts.Values|facts.Types|facts.Macros, w.Member(path, token))
			continue
		case token.Text() == "$crate":
			path = w.Module("crate")
			continue
		case token.Is("identifier crate self super") && after.Is("'::'"):
			path = rustPath(w, token, facts.Types)
			continue
		case token.Is("identifier") && before.Is("'.'"):
			space := rustFields
			if strings.HasPrefix(after.Text(), "(") || after.Is("'::'") {
				space = rustMethods
			}
			w.InSpace(space, w.Member(0, token))
		case token.Is("identifier") && before.Is("'ref' 'let'") || token.Is("identifier") && before.Text() == "ref":
			// It is a variable, or a field's shorthand in a pattern.
			w.InSpace(rustFields, w.Stray(token))
		case token.Is("identifier") && after.Is("'!'"):
			w.As(facts.Call, rustPath(w, token, facts.Macros))
		}
		path = 0
	}
	return 0
}

// rustAttribute gives an attribute's name, or a tuple of the traits that it derives.
func rustAttribute(w *walker, n *node) ref {
	arguments := n.Get("arguments")
	if n.First().Text() == "cfg_attr" {
		for _, condition := range arguments.Children() {
			if w.Ignore(condition); condition.Is("','") {
				break
			}
		}
	}
	if words.Among(n.First().Text(), rustPlainAttributes) {
		w.Visit(n.Get("value"))
		w.Ignore(n)
		return 0
	}
	var derived []ref
	for queue := arguments.Children(); len(queue) > 0; queue = queue[1:] {
		switch token := queue[0]; {
		case token.Is("token_tree"):
			queue = append(slices.Clip(queue), token.Children()...)
		case token.Is("string_literal") && token.Previous().Is("'='"):
			// As in serde's default = "make".
			if at := rustQuotedPath().FindStringSubmatchIndex(token.Text()); at != nil && !words.Among(token.Previous().Previous().Text(), "feature rename alias name") {
				w.Stray(facts.Span{Start: token.Span().Start + at[2], End: token.Span().Start + at[3]})
			}
		case !token.Is("identifier") || w.IsClaimed(token):
		case token.Next().Is("'='") || token.Next().Is("token_tree") && token.Parent == arguments:
			w.Claim(token)
		case token.Parent.Previous().Text() == "derive" && !token.Next().Is("'::'"):
			derived = append(derived, w.InSpace(facts.Macros, w.Name(token)))
		}
	}
	name := w.VisitWith(n.First(), func(w *walker, n *node) ref { return rustPath(w, n, facts.Macros) })
	if len(derived) > 0 {
		return w.Tuple(derived...)
	}
	return name
}

const rustPlainAttributes = "cfg doc allow warn deny forbid expect inline cold must_use deprecated repr non_exhaustive track_caller " +
	"macro_export macro_use path feature no_std default"

// rustMacroDefinition declares a macro for every file, as #[macro_use] may hand it to any.
func rustMacroDefinition(w *walker, n *node) ref {
	macro := facts.Decl{Kind: facts.Function, Space: facts.Macros}
	if w.Nearest(facts.FunctionScope) == 0 {
		macro.Flags = facts.Global
	}
	w.Declare(n.Get("name"), macro)
	for _, rule := range n.All("macro_rule") {
		w.Ignore(rule.Get("left"))
		if body := rule.Get("right"); body != nil && body.End-body.Start >= len("()") {
			code := []byte(body.Text())
			rustWithoutMetavariables(code, body, body, rule.Get("left").Text())
			w.VisitFragment(n, grammar.Fragment{Code: code[1 : len(code)-1], Offset: body.Span().Start + 1, Before: "{", After: "}"}, rustExpansion)
		}
	}
	return 0
}

// rustWithoutMetavariables makes plain code of a rule's body: $(a),* becomes a, and $x becomes _x.
func rustWithoutMetavariables(code []byte, body, n *node, pattern string) {
	for _, token := range n.Children() {
		text := code[token.Start-body.Start : token.End-body.Start]
		is := func(fragment string) bool { return strings.Contains(pattern, string(text)+":"+fragment) }
		switch {
		case token.Is("token_repetition"):
			rustWithoutMetavariables(code, body, token, pattern)
			if open, end := token.Get("'('"), token.Last("')'"); open != nil && end != nil {
				lex.Blank(text[:open.End-token.Start])
				lex.Blank(text[end.Start-token.Start:])
			}
		case token.Is("token_tree"):
			rustWithoutMetavariables(code, body, token, pattern)
		case !token.Is("metavariable"):
		case is("vis"), is("item"):
			lex.Blank(text)
		case is("block"):
			lex.Blank(text)
			copy(text, "{}")
		case is("lifetime"):
			text[0] = '\''
		default:
			text[0] = '_'
		}
	}
}

// rustExpansion reads a rule's body. An item in it may land in any block, and so implement any trait's member.
func rustExpansion(w *walker, root *node) ref {
	w.Rest(root)
	for _, name := range root.All("expression_statement/block/function_item function_signature_item const_item type_item/name") {
		w.Stray(name)
	}
	return 0
}
