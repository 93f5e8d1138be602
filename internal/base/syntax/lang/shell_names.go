package lang

import (
	"bytes"

	"pith/internal/base/scan"
	"pith/internal/base/syntax/facts"
	"pith/internal/base/syntax/lex"
	"pith/internal/base/words"
)

// A script may be sourced by a path that only the shell can work out, so any unbound name is a possible use.
var shellDialect = facts.Dialect{Ambient: true, Dynamic: true}

// extractShell tells each word's part by the marks beside it.
func extractShell(out *facts.Builder) error {
	text := out.Text
	code := shellLexer.Regions(text).Mask(text)
	command, last := "", "" // the current command's name, and the word before
	for at, gap := 0, 0; at < len(code); at++ {
		if !scan.IsWordByte(code[at]) && (code[at] != '.' || !lex.HasPrefix(code[at:], ". ")) {
			continue
		}
		if out.Current != facts.FileScope && at >= int(out.Scope(out.Current).End) {
			out.Leave()
		}
		before := text[max(0, at-3):at]
		if between := bytes.ReplaceAll(code[gap:at], []byte("\\\n"), nil); bytes.ContainsAny(between, "\n;|&()`") || bytes.Contains(between, []byte("{ ")) || bytes.HasSuffix(before, []byte("$(")) {
			command, last = "", ""
		}
		word, rest := shellWord(code, at)
		whole, name := facts.Span{Start: at, End: at + len(word)}, facts.Span{Start: at, End: lex.WordEnd(code, at)}
		switch after := code[name.End:]; {
		case bytes.HasSuffix(before, []byte("$")) || bytes.HasSuffix(bytes.TrimRight(before, "#!"), []byte("${")):
			out.InSpace(facts.Values, out.Name(name))
			whole = name
		case len(before) > 0 && !bytes.ContainsAny(before[len(before)-1:], " \t\n;|&({`"):
			out.Stray(name)
			whole = name
		case lex.HasPrefix(after, "=") || lex.HasPrefix(after, "+="), last == "for", words.Among(command, "local read"):
			shellVariable(out, name, words.Among(command, "local declare typeset"))
			whole = name
		case last == "function" || command == "" && (lex.HasPrefix(code[rest:], "()") || lex.HasPrefix(code[rest:], "( )")):
			id := out.Declare(whole, facts.Decl{Kind: facts.Function, Space: facts.Functions, In: facts.FileScope})
			if out.Current == facts.FileScope {
				_, end := shellBody(code, at, rest)
				out.EnterBody(id, facts.FunctionScope, facts.Span{Start: at, End: end})
				out.Declare(facts.Span{}, facts.Decl{Kind: facts.Parameter, Flags: facts.Variadic})
			}
		case command != "":
			// It may be a function that is passed on, as to trap, or a variable in arithmetic.
			if out.Stray(whole); whole != name {
				out.Stray(name)
			}
		case words.Among(word, "if then elif else while until do time exec function"):
		case bytes.HasSuffix(bytes.TrimRight(text[max(0, at-8):at], " "), []byte("((")), lex.HasPrefix(code[whole.End:], ")") && !bytes.Contains(code[gap:at], []byte("(")):
			command = word
			out.Stray(name)
		default:
			if command = word; word == "source" || word == "." {
				path, _, _ := bytes.Cut(bytes.TrimSpace(text[rest:lex.LineEnd(text, rest)]), []byte(" #"))
				out.Open(out.Module(unquote(string(path))), facts.Through)
			}
			out.With(facts.Spread, out.Call(out.InSpace(facts.Functions, out.Name(whole))))
		}
		last, gap, at = word, whole.End, max(at, whole.End-1)
	}
	return nil
}

// shellVariable reads an assignment. Unless it is local, it may be to any other script's variable too.
func shellVariable(out *facts.Builder, name facts.Span, isLocal bool) {
	text, variable := string(out.Text[name.Start:name.End]), facts.Decl{Space: facts.Values}
	switch {
	case out.HasMember(out.Current, text, facts.Values), !isLocal && out.HasMember(facts.FileScope, text, facts.Values):
		out.Assign(out.InSpace(facts.Values, out.Name(name)), 0)
	case isLocal && out.Current != facts.FileScope:
		out.Declare(name, variable)
	default:
		variable.In = facts.FileScope
		out.Declare(name, variable)
		out.Stray(name)
	}
}
