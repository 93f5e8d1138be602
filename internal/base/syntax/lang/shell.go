package lang

import (
	"bytes"

	"pith/internal/base/scan"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/lex"
	"pith/internal/base/words"
)

var shell = Language{
	Name:         "shell",
	Extensions:   ".sh .bash .zsh .ksh .bats",
	FileNames:    ".bashrc .bash_profile .bash_aliases .profile .zshrc .zprofile .zshenv PKGBUILD APKBUILD",
	Interpreters: "sh bash zsh ksh dash ash mksh bats",
	Lexer:        shellLexer,
	Dialect:      &shellDialect,
	Extract:      extractShell,
	Scan:         scanShell,
}

var shellLexer = lex.Rules{
	lex.SpacedHashComment,
	{Open: `\\`}, {Open: `\"`}, {Open: `\'`}, {Open: "<<<"},
	lex.Long(`'`).With(lex.After("$")), lex.Raw(`'`), lex.Long(`"`, "$(", "${", "$"), lex.Heredoc("<<", "$(", "${", "$"),
}

// scanShell goes by lines, as brackets in a shell need not pair: a case's pattern only closes one.
func scanShell(out *decl.Builder, rules lex.Rules) {
	code := rules.Regions(out.Text).Mask(out.Text)
	functionEnd, assigned := 0, map[string]bool{}
	for at := 0; at < len(code); at = lex.LineEnd(code, at) + 1 {
		end := lex.LineEnd(code, at)
		start := end - len(bytes.TrimLeft(code[at:end], " \t"))
		word, rest := shellWord(code, start)
		found := decl.Found{Start: start, Head: start, Body: end, End: end, NameAt: start, Name: word, Exported: true}
		if words.Among(word, "function export readonly") {
			found.NameAt = rest
			found.Name, rest = shellWord(code, rest)
		}
		switch {
		case word == "source" || word == ".":
			path, _, _ := bytes.Cut(bytes.TrimSpace(out.Text[rest:end]), []byte(" #"))
			out.Import(start, decl.Import{Path: unquote(string(path)), Wildcard: true})
		case word == "function" || lex.HasPrefix(code[rest:], "()") || lex.HasPrefix(code[rest:], "( )"):
			found.Kind = decl.Function
			found.Body, found.End = shellBody(code, start, rest)
			functionEnd = max(functionEnd, found.End)
			out.Add(found)
		case start >= functionEnd && start == at && lex.HasPrefix(code[found.NameAt+len(found.Name):], "=") && !assigned[found.Name]:
			if found.Kind, assigned[found.Name] = decl.Variable, true; word == "readonly" {
				found.Kind = decl.Constant
			}
			found.End = shellValueEnd(code, rest)
			out.Add(found)
		}
	}
}

// shellWord reads a command's or a variable's name, and returns the offset after the blanks that follow.
func shellWord(code []byte, at int) (word string, rest int) {
	end := at
	for end < len(code) && (scan.IsWordByte(code[end]) || bytes.IndexByte([]byte(":-.+@/"), code[end]) >= 0) {
		end++
	}
	return string(code[at:end]), len(code) - len(bytes.TrimLeft(code[end:], " \t"))
}

// shellBody finds a function's body. It closes on its first line, or else at the function's own indentation.
func shellBody(code []byte, start, at int) (body, end int) {
	rest := bytes.TrimPrefix(bytes.TrimPrefix(code[at:], []byte("()")), []byte("( )"))
	body = len(code) - len(bytes.TrimLeft(rest, " \t\r\n"))
	opener, closer := "{", "}"
	if lex.HasPrefix(code[body:], "(") {
		opener, closer = "(", ")"
	}
	indent, depth := lex.Indent(code[lex.LineStart(code, start):]), 0
	for at = body; at < len(code); at = end + 1 {
		previous := end
		end = lex.LineEnd(code, at)
		line := code[at:end]
		trimmed := bytes.TrimSpace(line)
		outdented := at > body && len(trimmed) > 0 && lex.Indent(line) <= indent
		if _, after := shellWord(line, len(line)-len(bytes.TrimLeft(line, " \t"))); outdented && (lex.HasPrefix(line[after:], "()") || lex.HasPrefix(trimmed, "function ")) {
			return body, len(bytes.TrimRight(code[:previous], " \t\r\n"))
		}
		depth += bytes.Count(line, []byte(opener)) - bytes.Count(line, []byte(closer))
		if depth <= 0 && (opener == "{" || at == body) || outdented && opener == "(" && lex.HasPrefix(trimmed, closer) {
			break
		}
	}
	return body, end
}

// shellValueEnd is the end of the line on which an assignment's value ends.
func shellValueEnd(code []byte, at int) int {
	for depth, quoted := 0, false; at < len(code); at++ {
		switch code[at] {
		case '"':
			quoted = !quoted
		case '(':
			depth++
		case ')':
			depth--
		case '\n':
			if depth <= 0 && !quoted && code[at-1] != '\\' {
				return at
			}
		}
	}
	return at
}
