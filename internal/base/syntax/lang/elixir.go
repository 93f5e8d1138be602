package lang

import (
	"strconv"
	"strings"

	parser "github.com/smacker/go-tree-sitter/elixir"

	"pith/internal/base/scan"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/syntax/lex"
	"pith/internal/base/words"
)

var elixir = Language{
	Name:         "elixir",
	Extensions:   ".ex .exs",
	Interpreters: "elixir",
	Lexer: lex.Rules{
		lex.HashComment, {Open: "?", Adapt: elixirCharacter}, {Kind: lex.String, Open: "~", Adapt: sigil},
		lex.Long(`"""`, "#{"), lex.Long(`'''`, "#{"), lex.Long(`"`, "#{"), lex.Long(`'`, "#{"),
	},
	NeverAfter: "= > alias import use require",
	MayMean:    elixirMayMean,
	Grammar: &grammar.Grammar{
		Parsers: grammar.Parsers{parser.GetLanguage},
		Rules: []rule{
			{Nodes: "call", Names: elixirDefined, Refine: elixirDefinition},
			{Nodes: "call", Kind: decl.Field, Names: elixirFields, Refine: elixirField},
			{Nodes: "unary_operator", Names: elixirAttributeName, Refine: elixirAttribute},
			{Nodes: "call", Imports: elixirImports},
		},
		Bodies:   "do_block",
		Closures: "anonymous_function",
		Nested:   []string{"def", "alias ", "import ", "describe ", "test ", "property "},
		Keywords: []grammar.Keyword{{Word: "def", Kind: decl.Function}, {Word: "defp", Kind: decl.Function}, {Word: "defmodule", Kind: decl.Module}},
	},
}

// elixirCharacter passes ?" and ?\#, though not the end of empty?.
func elixirCharacter(form lex.Form, text []byte, at int) (lex.Form, bool) {
	end := at + 2
	if lex.HasPrefix(text[at:], `?\`) {
		end++
	}
	form.Open = string(text[at:min(end, len(text))])
	return form, at == 0 || !scan.IsWordByte(text[at-1])
}

// sigil reads ~r/a/, ~w(a b) and ~S"""…""". One in capitals has no holes.
func sigil(form lex.Form, text []byte, at int) (lex.Form, bool) {
	const openers, closers = `([{<|/"'`, `)]}>|/"'`
	open := lex.WordEnd(text, at+1)
	if open == at+1 || open == len(text) || strings.IndexByte(openers, text[open]) < 0 {
		return form, false
	}
	form.Close, form.Escapes = string(closers[strings.IndexByte(openers, text[open])]), true
	if long := strings.Repeat(form.Close, 3); lex.HasPrefix(text[open:], long) && (text[open] == '"' || text[open] == '\'') {
		form.Close = long
	}
	if form.Open = string(text[at : open+len(form.Close)]); text[at+1] >= 'a' {
		form.Holes = []string{"#{"}
	}
	return form, true
}

// All of Elixir is calls, so the callee says what is declared.
func elixirKind(call *node) string {
	target := call.Get("target")
	if !target.Is("identifier") {
		return ""
	}
	switch keyword := target.Text(); keyword {
	case "def", "defp", "defdelegate", "defn", "defnp":
		return decl.Function
	case "defmacro", "defmacrop", "defguard", "defguardp":
		return decl.Macro
	case "defmodule":
		return decl.Module
	case "defprotocol":
		return decl.Interface
	case "defimpl":
		return decl.Impl
	default:
		return testKind(keyword, "describe", "test property")
	}
}

func firstArgument(call *node) *node {
	for _, child := range call.Get("arguments").Children() {
		if !child.Is("'(' comment") {
			return child
		}
	}
	return nil
}

// elixirHeadName is the name in "total(cart) when is_map(cart)", "t(a) :: list" or "a <~> b".
func elixirHeadName(head *node) []*node {
	for head.Is("binary_operator") && words.Among(head.Get("operator").Text(), "when ::") {
		head = head.Get("left")
	}
	switch {
	case head.Is("binary_operator unary_operator"):
		return head.All("operator")
	case head.Is("call") && head.Get("target").Is("identifier") && head.Get("target").Text() != "unquote":
		return head.All("target")
	case head.Is("identifier"):
		return []*node{head}
	}
	return nil
}

func elixirDefined(n *node) []*node {
	switch kind := elixirKind(n); {
	case kind == "":
	case kind == decl.Function, kind == decl.Macro:
		return elixirHeadName(firstArgument(n))
	case decl.IsTitled(kind) && firstArgument(n).Is("string"), !decl.IsTitled(kind) && firstArgument(n).Is("alias dot atom"):
		return []*node{firstArgument(n)}
	}
	return nil
}

func elixirDefinition(n *node, f *found) bool {
	f.Kind, f.Exported = elixirKind(n), !strings.HasSuffix(n.Get("target").Text(), "p")
	takeAttributes(n, f)
	switch f.Kind {
	case decl.Test, decl.Suite:
		return takeTitle(f, f.Kind)
	case decl.Impl:
		f.Scope, f.Name = f.Name, "impl "+f.Name
		if target := keywordValue(n, "for"); target != nil {
			f.Name += " for " + strings.Join(strings.Fields(target.Text()), " ")
		}
	case decl.Module, decl.Interface:
		f.Name = strings.TrimPrefix(f.Name, "__MODULE__.")
		splitOwner(&f.Found, ".")
		for _, attribute := range n.All("do_block/unary_operator") {
			if attributeName(attribute) == "moduledoc" {
				f.Doc = attributeText(attribute)
			}
		}
	default:
		if body := keywordValue(n, "do"); body != nil {
			f.Body = body.Parent.Start
		}
		// The clauses of a function are one symbol.
		for next := clauseBeside(n, (*node).Next); next != nil && clauseBeside(n, (*node).Previous) == nil; next = clauseBeside(next, (*node).Next) {
			f.End = next.End
		}
		return clauseBeside(n, (*node).Previous) == nil
	}
	return true
}

// clauseBeside gives the next or the previous clause of the same function, or nil.
func clauseBeside(clause *node, step func(*node) *node) *node {
	other := step(clause)
	for other.Is("comment") || words.Among(attributeName(other), elixirDecorators) {
		other = step(other)
	}
	if other.Is("call") && clauseKey(other) == clauseKey(clause) {
		return other
	}
	return nil
}

// clauseKey is a definition's keyword, name and number of parameters.
func clauseKey(call *node) string {
	names := elixirHeadName(firstArgument(call))
	if len(names) == 0 {
		return ""
	}
	return call.Get("target").Text() + " " + names[0].Text() + "/" + strconv.Itoa(len(names[0].Parent.All("arguments/','")))
}

// elixirMayMean goes by the module that qualifies a name. A bare one needs an import, which a "use" may hide.
func elixirMayMean(m Mention) bool {
	qualifier, owner := m.qualifier(), m.owner()
	switch {
	case !visibleOutside(m):
		return false
	case startsInUpperCase(qualifier) && owner != "":
		return qualifier == owner || m.holds("as: "+qualifier) || m.Symbol.Kind == decl.Method
	}
	return qualifier != "" || m.Path == m.Home || m.Symbol.Kind == decl.Field || m.holds(owner) || m.holds("use ")
}

func keywordValue(call *node, key string) *node {
	for _, pair := range call.All("arguments/keywords/pair") {
		if strings.TrimSpace(pair.Get("key").Text()) == key+":" {
			return pair.Get("value")
		}
	}
	return nil
}

// attributeName is the doc of @doc "…", or "" for any other node.
func attributeName(n *node) string {
	if !n.Is("unary_operator") || n.Get("operator").Text() != "@" {
		return ""
	}
	return n.Get("operand/target").Text()
}

func attributeText(n *node) string {
	literal := n.Get("operand/arguments/string sigil").Text()
	return decl.Comments{}.Prose([]byte(strings.Trim(strings.TrimLeft(literal, "~Ss"), `"'`)))
}

// These describe the definition after them.
const elixirDecorators = "doc typedoc spec impl deprecated since tag"

// takeAttributes starts a definition at its @doc and @spec.
func takeAttributes(n *node, f *found) {
	for before := n.Previous(); before.Is("comment") || words.Among(attributeName(before), elixirDecorators); before = before.Previous() {
		if before.Is("comment") {
			continue
		}
		if f.Start = before.Start; strings.HasSuffix(attributeName(before), "doc") && f.Doc == "" {
			f.Doc = attributeText(before)
		}
	}
}

func elixirAttributeName(n *node) []*node {
	const builtIn = elixirDecorators + " moduledoc moduletag describetag behaviour derive compile dialyzer enforce_keys optional_callbacks " +
		"external_resource before_compile after_compile after_verify on_definition on_load file vsn"
	switch name := attributeName(n); {
	case name == "", words.Among(name, builtIn), !n.Parent.Is("do_block"):
		return nil
	case words.Among(name, "type typep opaque callback macrocallback"):
		return elixirHeadName(firstArgument(n.Get("operand")))
	}
	return n.All("operand/target")
}

func elixirAttribute(n *node, f *found) bool {
	switch name := attributeName(n); name {
	case "type", "typep", "opaque":
		f.Kind, f.Exported = decl.Type, name != "typep"
	case "callback", "macrocallback":
		f.Kind = decl.Prototype
	default:
		f.Kind, f.Exported = decl.Constant, false
		return true
	}
	takeAttributes(n, f)
	return true
}

func elixirFields(n *node) []*node {
	if !words.Among(n.Get("target").Text(), "defstruct defexception") {
		return nil
	}
	return append(append(n.All("arguments/list/atom"), n.All("arguments/list/keywords/pair/key")...), n.All("arguments/keywords/pair/key")...)
}

func elixirField(_ *node, f *found) bool {
	field := f.NameNode
	if field.Parent.Is("pair") {
		field = field.Parent
	}
	f.Name = strings.Trim(f.Name, ": \t\r\n")
	f.Start, f.Head, f.End = field.Start, field.Start, field.End
	f.Body = min(f.Body, f.End)
	return true
}

func elixirImports(n *node) []decl.Import {
	keyword := n.Get("target").Text()
	if !words.Among(keyword, "alias import use require") {
		return nil
	}
	module := firstArgument(n)
	if module.Is("alias") {
		return []decl.Import{{Path: module.Text(), Alias: keywordValue(n, "as").Text(), Wildcard: keyword == "import" || keyword == "use"}}
	}
	var imports []decl.Import
	for _, name := range module.All("tuple/alias") {
		imports = append(imports, decl.Import{Path: module.Get("left").Text() + "." + name.Text()})
	}
	return imports
}
