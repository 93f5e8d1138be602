package lang

import (
	"strings"

	parser "github.com/smacker/go-tree-sitter/ruby"

	"pith/internal/base/scan"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/syntax/lex"
	"pith/internal/base/words"
)

var ruby = Language{
	Name:         "ruby",
	Extensions:   ".rb .rake .gemspec .ru .podspec",
	FileNames:    "Gemfile Rakefile Guardfile Vagrantfile Podfile Brewfile Fastfile",
	Interpreters: "ruby jruby",
	Lexer: lex.Rules{
		lex.HashComment,
		{Kind: lex.Comment, Open: "=begin", Close: "\n=end", Adapt: lex.After("\n")},
		{Open: `$"`}, {Open: `$'`}, {Open: "$`"}, {Open: "$/"},
		{Open: `?"`, Operand: true}, {Open: `?'`, Operand: true}, {Open: `?#`, Operand: true},
		lex.Long(`"`, "#{"), lex.Long(`'`), lex.Quoted("`", "#{"), lex.Heredoc("<<", "#{"),
		{Kind: lex.String, Open: "%", Escapes: true, Adapt: percentLiteral},
		{Kind: lex.String, Open: "/", Close: "/", Holes: []string{"#{"}, Escapes: true, OneLine: true, Operand: true},
	},
	NeverAfter: "< return include extend raise",
	Dialect:    &rubyDialect,
	Names:      &rubyNames,
	Grammar: &grammar.Grammar{
		Parsers: grammar.Parsers{parser.GetLanguage},
		Rules: []rule{
			{Nodes: "class", Kind: decl.Class, Refine: rubyScope},
			{Nodes: "module", Kind: decl.Module, Refine: rubyScope},
			{Nodes: "method singleton_method alias", Kind: decl.Function, Refine: rubyMethod},
			{Nodes: "assignment", Kind: decl.Constant, Name: "left", Refine: func(_ *node, f *found) bool { return f.NameNode.Is("constant") }},
			{Nodes: "call", Kind: decl.Property, Name: "arguments/simple_symbol", Each: true, Refine: rubyMacro},
			{Nodes: "call", Names: rubyTitle, Refine: rubyTest},
			{Nodes: "call", Imports: rubyRequire},
		},
		Trailer:  rubyHeredocsEnd,
		Bodies:   "'end'",
		Nested:   []string{"def ", "class ", "require", " do", "{", "Struct.new", "Data.define"},
		Keywords: []grammar.Keyword{{Word: "def", Kind: decl.Function}, {Word: "class", Kind: decl.Class}, {Word: "module", Kind: decl.Module}},
	},
}

// percentLiteral reads %w[a b], %q(text) and their kin.
func percentLiteral(form lex.Form, text []byte, at int) (lex.Form, bool) {
	const openers, closers = "([{<|!/", ")]}>|!/"
	open := at + 1
	if open < len(text) && strings.IndexByte("qQwWiIrsx", text[open]) >= 0 {
		open++
	}
	if open == len(text) || strings.IndexByte(openers, text[open]) < 0 || at > 0 && (scan.IsWordByte(text[at-1]) || text[at-1] == ')') {
		return form, false
	}
	form.Open, form.Close = string(text[at:open+1]), string(closers[strings.IndexByte(openers, text[open])])
	if form.Nests = string(text[open]); strings.IndexByte("qwis", text[at+1]) < 0 {
		form.Holes = []string{"#{"}
	}
	return form, true
}

// rubyHeredocsEnd passes the heredocs that a statement's last line opens.
func rubyHeredocsEnd(n *node) (end int) {
	for n.Next() == nil && n.Parent != nil {
		n = n.Parent
	}
	for n = n.Next(); n.Is("heredoc_body comment"); n = n.Next() {
		if n.Is("heredoc_body") {
			end = n.End
		}
	}
	return end
}

func rubyScope(_ *node, f *found) bool {
	splitOwner(&f.Found, "::")
	return true
}

func rubyMethod(n *node, f *found) bool {
	f.Name = strings.TrimPrefix(f.Name, ":")
	if receiver := n.Get("object").Text(); receiver != "" && receiver != "self" && n.Parent.Is("program") {
		f.Owner = receiver
	}
	// As in "private def total".
	if call := n.Parent.Up(); n.Parent.Is("argument_list") && call.Is("call") {
		f.Start, f.Head, f.Exported = call.Start, call.Start, call.Get("method").Text() != "private"
	}
	for owner := n.Parent; owner != nil; owner = owner.Parent {
		if owner.Is("module class") {
			f.Kind = decl.Method
		}
	}
	return true
}

func rubyRequire(n *node) []decl.Import {
	method := n.Get("method").Text()
	if !words.Among(method, "require require_relative load autoload") || n.Get("receiver") != nil {
		return nil
	}
	return []decl.Import{{Path: n.Get("arguments/string").Unquoted(), Wildcard: true, Relative: method == "require_relative"}}
}
