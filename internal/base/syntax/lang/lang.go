// Package lang describes each language as data, one file a language: how to
// recognise it, its comments and strings, and a scanner or rules for a grammar.
// It never touches the disk or starts a process.
package lang

import (
	"bytes"
	"cmp"
	"strings"

	"pith/internal/base/notebook"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/facts"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/syntax/lex"
)

// All lists the languages, by name.
var All = []*Language{
	&astro, &awk, &c, &cpp, &csharp, &css, &dart, &dockerfile, &elixir, &golang, &groovy, &html, &java, &javascript,
	&json, &kotlin, &lua, &markdown, &jupyter, &objectiveC, &ocaml, &php, &protobuf, &python, &ruby, &rust, &scala,
	&shell, &sql, &svelte, &swift, &terraform, &toml, &typescript, &vue, &yaml, &zig,
}

// Language is all that pith knows of one language. Lists are words with single spaces between.
type Language struct {
	Name         string
	Extensions   string // in lower case
	FileNames    string
	Interpreters string // after #!, without a version
	Lexer        lex.Rules
	// IsData says that it is data, markup or prose, whose words refer to no definition.
	IsData bool
	// NeverAfter lists the words and marks that a declared name never follows on its line.
	NeverAfter string

	// Scan finds the declarations in process. Without it, Grammar does, in a worker.
	Scan    func(out *decl.Builder, rules lex.Rules)
	Grammar *grammar.Grammar
	// Embedded blanks all of a text but the code for Grammar, and gives the rest's declarations.
	Embedded func(text []byte) (code []byte, more []decl.Found)
	// EmbeddedLexer is that of the code, if that is not JavaScript.
	EmbeddedLexer lex.Rules
	// Problem says why a text can have no outline, or gives "".
	Problem func(text []byte) string
	// Bracketed says that without a grammar, a bracket with no partner is still an error.
	Bracketed bool
	// CountsEnums says that a member of an enum is a number, which it may take from its place.
	CountsEnums bool

	// Dialect is how its names resolve. Without one it has no facts, and its words are matched.
	Dialect *facts.Dialect
	// MayMean, where there is no Dialect, rules out the matches that the language would not allow.
	MayMean func(Mention) bool
	// Names finds the facts with a grammar, in a worker.
	Names *grammar.Names
	// Extract finds them in its place: in process, unless the language has Names too.
	Extract func(out *facts.Builder) error
}

// Facts gives a text's facts, encoded. If the language has Names, it runs C code.
func (l *Language) Facts(text []byte) (encoded []byte, err error) {
	out := facts.NewBuilder(text)
	if l.Extract != nil {
		err = l.Extract(out)
	} else {
		code, rules, _ := l.code(text)
		_, err = cmp.Or(l.Names.Grammar, l.Grammar).Extract(out, l.Names, code, 0, rules)
	}
	return out.Finish(), err
}

// Outline finds a text's declarations. Unless the language has Scan, it runs C code.
func (l *Language) Outline(text []byte) (*decl.Outline, error) {
	code, rules, more := l.code(text)
	out := decl.Builder{Text: text, Comments: comments(rules)}
	if l.Scan != nil {
		l.Scan(&out, rules)
	} else if err := l.Grammar.Outline(&out, code, rules, more); err != nil {
		return nil, err
	}
	if l.CountsEnums {
		out.NumberEnums()
	}
	outline := out.Outline
	if l.Problem != nil {
		outline.Problem = cmp.Or(l.Problem(text), outline.Problem)
	}
	if outline.Language = l.Name; outline.Doc == "" && notebook.Language(text) == "" {
		outline.Doc = openingComment(&out, rules)
	}
	return &outline, nil
}

// Guess finds what it can of a text's declarations without running its Grammar.
func (l *Language) Guess(text []byte) []decl.Symbol {
	code, rules, more := l.code(text)
	out := decl.Builder{Text: text, Comments: comments(rules)}
	out.AddAll(append(more, l.Grammar.Guess(rules.Tokens(code).Paired())...))
	return out.Outline.Symbols
}

// SyntaxErrors finds a text's syntax errors. If the language has a Grammar, it runs C code.
func (l *Language) SyntaxErrors(text []byte) ([]grammar.SyntaxError, error) {
	code, rules, _ := l.code(text)
	switch {
	case l.Grammar != nil:
		return l.Grammar.SyntaxErrors(code, rules)
	case l.Bracketed:
		return grammar.Unpaired(code, rules), nil
	}
	return nil, nil
}

// Code is a text with all but the language of its Grammar blanked.
func (l *Language) Code(text []byte) []byte {
	code, _, _ := l.code(text)
	return code
}

func (l *Language) code(text []byte) ([]byte, lex.Rules, []decl.Found) {
	if l.Embedded == nil {
		return text, l.Lexer, nil
	}
	code, more := l.Embedded(text)
	if l.EmbeddedLexer != nil {
		return code, l.EmbeddedLexer, more
	}
	return code, scriptLexer, more
}

func comments(rules lex.Rules) (marks decl.Comments) {
	for _, form := range rules {
		switch {
		case form.Kind != lex.Comment:
		case form.Close == "\n":
			marks.Line = append(marks.Line, form.Open)
		case marks.Open == "" && form.Close != "":
			marks.Open, marks.Close = form.Open, form.Close
		}
	}
	return marks
}

// openingComment is the first comment of a file that is neither its licence nor a symbol's doc.
func openingComment(out *decl.Builder, rules lex.Rules) string {
	const searched = 4096
	head := out.Text[:min(len(out.Text), searched)]
	if len(out.Outline.Symbols) > 0 {
		head = head[:min(len(head), out.Outline.Symbols[0].StartByte)]
	}
	if out.Outline.Package != "" {
		head, _, _ = bytes.Cut(head, []byte("\npackage "))
	}
	regions := rules.Regions(head)
	for i, start, end := 0, 0, 0; i < len(regions) && regions[i].Kind == lex.Comment; i++ {
		if gap := string(bytes.TrimSpace(head[end:regions[i].Start])); gap != "" && gap != "<?php" {
			break
		} else if start == end {
			start = regions[i].Start
		}
		end = regions[i].End
		if i+1 < len(regions) && regions[i+1].Kind == lex.Comment && regions[i+1].Start-end <= len("\n") {
			continue
		}
		prose := out.Comments.Prose(head[start:end])
		if lower := strings.ToLower(prose); prose != "" && !strings.Contains(lower, "copyright") && !strings.Contains(lower, "licen") {
			return prose
		}
		start = end
	}
	return ""
}
