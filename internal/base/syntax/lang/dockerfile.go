package lang

import (
	"strings"

	parser "github.com/smacker/go-tree-sitter/dockerfile"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/syntax/lex"
)

var dockerfile = Language{
	Name:       "dockerfile",
	IsData:     true,
	Extensions: ".dockerfile .containerfile",
	FileNames:  "Dockerfile Containerfile dockerfile",
	Lexer: lex.Rules{
		{Kind: lex.Comment, Open: "#", Close: "\n", Adapt: startsItsLine},
		lex.Quoted(`"`, "${", "$"), lex.Quoted(`'`), lex.Heredoc("<<", "${", "$"),
	},
	Grammar: &grammar.Grammar{
		Parsers: grammar.Parsers{parser.GetLanguage},
		Prepare: withFinalLineFeed,
		Rules: []rule{
			{Nodes: "from_instruction", Kind: decl.Stage, Names: stageName, Refine: dockerStage},
			{Nodes: "arg_instruction", Kind: decl.Variable, Each: true},
			{Nodes: "env_instruction", Kind: decl.Variable, Name: "env_pair/name", Each: true},
		},
	},
}

func startsItsLine(form lex.Form, text []byte, at int) (lex.Form, bool) {
	return form, decl.StartsLine(text, at)
}

// withFinalLineFeed is for a grammar that wants one after each instruction, and no carriage return before it.
func withFinalLineFeed(text []byte, _ lex.Rules) []byte {
	return []byte(strings.NewReplacer("\\\r\n", " \\\n", "\r\n", "\n\n").Replace(string(text)) + "\n")
}

// stageName is what follows AS, or else the image.
func stageName(n *node) []*node {
	if alias := n.All("as"); alias != nil {
		return alias
	}
	return n.All("image_spec/name")
}

// dockerStage runs to the next FROM.
func dockerStage(n *node, f *found) bool {
	for next := n.Next(); next != nil && !next.Is("from_instruction"); next = next.Next() {
		if !next.Is("comment") && strings.TrimSpace(next.Text()) != "" {
			f.End = next.End
		}
	}
	return true
}
