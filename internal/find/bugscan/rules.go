package bugscan

import (
	"bytes"

	"pith/internal/base/syntax/lex"
)

const (
	scripts    = "javascript typescript vue svelte astro html"
	secretRule = "secret"

	swallowed = "the error is dropped without a trace"
	evaluated = "runs a string as code"
	// arguments is up to the closing parenthesis, with calls one level deep.
	arguments = `(?:[^()]|\([^()]*\))*`
)

var rules = []rule{
	{name: "conflict-marker", reason: "a merge conflict is unresolved", find: conflictMarkers},
	{name: secretRule, reason: "a credential is written into the file", find: knownTokens, fineInTests: true},
	{name: secretRule, reason: "a credential is written into the file", find: namedSecrets, fineInTests: true},
	{name: "sql-from-strings", reason: "a value is pasted into SQL, which allows injection; pass it as a parameter", find: builtSQL, fineInTests: true},

	{name: "swallowed-error", reason: swallowed, languages: scripts + " java csharp kotlin swift dart php cpp scala", fineInTests: true,
		needs: "catch", pattern: `\bcatch\s*(?:\([^()]*\))?\s*\{\s*\}`, unless: func(f *file, match []int) bool {
			return isExplained(f, match) || matches(`\b(?:ignored?|expected|_)\s*[):]`)(f, match)
		}},
	{name: "swallowed-error", reason: swallowed, languages: scripts, fineInTests: true,
		pattern: `\.catch\(\s*(?:(?:\(\w*\)|\w+)\s*=>|function\s*\(\w*\))\s*\{\s*\}\s*\)`, unless: isExplained},
	{name: "swallowed-error", reason: swallowed, languages: "go",
		pattern: `rr != nil \{\s*\}[ \t]*\r?\n`, unless: isExplained},
	{name: "swallowed-error", reason: "the error is checked, and then success is returned", languages: "go",
		pattern: ` err != nil \{\s*return\s+(?:[^{}\n]*,\s*)?nil\s*\}`, unless: isNoErrorResult},
	{name: "swallowed-error", reason: swallowed, languages: "python notebook", fineInTests: true,
		needs: "except", pattern: `\bexcept\s+(?:Base)?Exception(?:\s+as\s+\w+)?\s*:\s*(?:pass\b|continue\b|\.\.\.)[ \t]*`, unless: matches(`#`)},
	{name: "swallowed-error", reason: swallowed, languages: "ruby", fineInTests: true,
		needs: "rescue", pattern: `(?m)\brescue(?:[ \t]+(?:StandardError|Exception))?(?:[ \t]*=>[ \t]*\w+)?[ \t\r]*[\n;]\s*end\b`, unless: matches(`#`)},

	{name: "bare-except", reason: "also catches KeyboardInterrupt and SystemExit; name the exception", languages: "python notebook",
		needs: "except", pattern: `\bexcept\s*:`, unless: raisesAgain},
	{name: "mutable-default", reason: "the default is made once, and shared by every call", languages: "python notebook", find: mutableDefaults},

	{name: "unwrap", reason: "panics on None or Err; use ? or say why with expect", languages: "rust", fineInTests: true,
		needs: ".unwrap()", pattern: `(?:\.(?:lock|read|write|join)\(\)\s*)?(\.unwrap\(\))`, unless: matches(`^\.(?:lock|read|write|join)`)},
	{name: "unwrap", reason: "crashes on an error; use try", languages: "swift", needs: "try!", pattern: `\btry!`, fineInTests: true},

	{name: "eval", reason: evaluated, languages: "python notebook", fineInTests: true, needs: "eval( exec(", pattern: `(?m)(?:^|[^\w.])(eval|exec)\(`, unless: isDeclared},
	{name: "eval", reason: evaluated, languages: scripts + " php", fineInTests: true, needs: "eval( Function(", pattern: `(?m)(?:^|[^\w.$>:])(eval|new Function)\(`, unless: isDeclared},
	{name: "eval", reason: evaluated, languages: "ruby", fineInTests: true, needs: "eval", pattern: `(?m)(?:^|[^\w.:])(eval)[ (]`, unless: isDeclared},
	{name: "eval", reason: evaluated, languages: "lua", fineInTests: true, needs: "loadstring", pattern: `(?m)(?:^|[^\w.:])(loadstring)\(`, unless: isDeclared},
	{name: "eval", reason: "runs an argument as code", languages: "shell", fineInTests: true, needs: "eval", pattern: `\beval\s+(?:"+|\$)[1-9@*]`},

	{name: "shell-injection", reason: "a built string goes to a shell; pass a list of arguments", languages: "python notebook", fineInTests: true,
		needs: "os.system os.popen shell", pattern: `\bos\.(?:system|popen)\((?:f"|"[^"]*"\s*[%+])|\bsubprocess\.\w+\(\s*(?:f"|"[^"]*"\s*[%+])` + arguments + `shell\s*=\s*True`},
	{name: "unverified-tls", reason: "the server's certificate is not checked", languages: "go python " + scripts, fineInTests: true,
		needs: "InsecureSkipVerify rejectUnauthorized verify", pattern: `\bInsecureSkipVerify:\s*true\b|\brejectUnauthorized:\s*false\b|\b(?:requests|httpx)\.\w+\(` + arguments + `\bverify\s*=\s*False`},
	{name: "unbounded-input", reason: "gets cannot limit what it reads; use fgets", languages: "c cpp", needs: "gets", pattern: `(?m)(?:^|[^\w.>:])(gets)\s*\(`, unless: isDeclared},
	{name: "debugger", reason: "a breakpoint was left in", languages: "python ruby " + scripts,
		needs: "debugger breakpoint set_trace .pry", pattern: `(?m)^[ \t]*(?:debugger;?|breakpoint\(\)|(?:import pdb; )?pdb\.set_trace\(\)|binding\.pry)[ \t\r]*$`},
}

// conflictMarkers wants all three marks in order, as one alone may be a heading's underline.
// It reads the text as it is, since a conflict may lie anywhere, a comment included.
func conflictMarkers(f *file) (offsets []int) {
	if !bytes.Contains(f.Text, []byte("<<<<<<<")) {
		return nil
	}
	for _, match := range compiled(`(?ms)^<{7}(?: [^\n]*)?\r?$.*?^={7}\r?$.*?^>{7}(?: |\r?$)`).FindAllIndex(f.Text, -1) {
		isQuoted := f.regions.At(match[0]) == lex.String && f.isTest(f.Lines.At(match[0]))
		isFenced := f.Outline.Language == "markdown" && bytes.Count(f.Text[:match[0]], []byte("\n```"))%2 == 1
		if !isQuoted && !isFenced {
			offsets = append(offsets, match[0])
		}
	}
	return offsets
}

// isNoErrorResult excuses a nil that is not the function's error, or that a comment explains.
func isNoErrorResult(f *file, match []int) bool {
	const lookBack = 1 << 16
	before := f.code[max(0, match[0]-lookBack):match[0]]
	function := before[max(0, bytes.LastIndex(before, []byte("func"))):]
	signature, _, _ := bytes.Cut(function, []byte(" {"))
	line := f.Lines.At(match[0])
	return !compiled(`\) error$|, (?:\w+ )?error\)$`).Match(signature) || bytes.Contains(signature, []byte("err error")) ||
		compiled(`//|&&|\|\||\berr\b.*\breturn\b.*\berr\b`).Match(bytes.ReplaceAll(f.Text[f.Lines.Offset(line-1):match[1]], []byte("\n"), nil))
}

// raisesAgain excuses a handler that cleans up and then lets the exception go on.
func raisesAgain(f *file, match []int) bool {
	line := f.Lines.At(match[0])
	indent := lex.Indent(f.Lines.Line(line))
	for next := line; next <= f.Lines.Count(); next++ {
		code := f.code[f.Lines.Offset(next):f.Lines.Offset(next+1)]
		if trimmed := bytes.TrimSpace(code); next > line && len(trimmed) > 0 && lex.Indent(code) <= indent {
			break
		} else if bytes.HasSuffix(trimmed, []byte("raise")) {
			return true
		}
	}
	return false
}

// mutableDefaults finds a list, a dict or a set as the default of a parameter.
func mutableDefaults(f *file) (offsets []int) {
	for _, match := range compiled(`\bdef\s+\w+\s*(?:\[[^()]*\])?\(`).FindAllIndex(f.code, -1) {
		for at, depth := match[1], 1; at < len(f.code) && depth > 0; at++ {
			switch f.code[at] {
			case '(', '[', '{':
				depth++
			case ')', ']', '}':
				depth--
			case '=':
				if depth == 1 && compiled(`^=\s*(?:[\[{]|(?:list|dict|set|bytearray|defaultdict|deque)\()`).Match(f.code[at:min(at+40, len(f.code))]) {
					offsets = append(offsets, at)
				}
			}
		}
	}
	return offsets
}
