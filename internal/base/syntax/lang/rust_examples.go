package lang

import (
	"bytes"
	"regexp"
	"sync"

	"pith/internal/base/syntax/lex"
)

var (
	rustDocBlock = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)(?:^[ \t]*//[/!].*\n)+`) })
	// A block of code with any other label is not compiled.
	rustCompiled = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("^```+(?:rust|no_run|should_panic|edition\\d+|[, ])*$")
	})
	// A function cannot stand among fields or variants, so their examples stay comments.
	rustItemStart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:\s*#\[.*\n)*\s*(?:pub(?:\(.*?\))? )?(?:async|const|enum|extern|fn|impl|macro_rules|mod|static|struct|trait|type|unsafe|use)\b`)
	})
)

// withRustExamples makes a function of each documentation test.
func withRustExamples(text []byte) []byte {
	const opening = "fn _(){"
	if !bytes.Contains(text, []byte("```")) {
		return text
	}
	code := bytes.Clone(text)
	for _, at := range rustDocBlock().FindAllIndex(text, -1) {
		block := code[at[0]:at[1]]
		if bytes.Count(block, []byte("```"))%2 != 0 || !bytes.HasPrefix(bytes.TrimSpace(block), []byte("//!")) && !rustItemStart().Match(text[at[1]:]) {
			continue
		}
		isFenced, isCode := false, false
		for line := range bytes.Lines(block) {
			line = bytes.TrimSpace(line)
			content := bytes.TrimSpace(line[len("///"):])
			switch isFence := bytes.HasPrefix(content, []byte("```")); {
			case isFence && !isFenced:
				if isFenced, isCode = true, rustCompiled().Match(content) && len(line) >= len(opening); isCode {
					lex.Blank(line)
					copy(line, opening)
				}
			case isFence:
				if isCode {
					lex.Blank(line)
					copy(line, "}")
				}
				isFenced, isCode = false, false
			case isCode:
				// A lone # hides a line from the reader.
				if lex.Blank(line[:len("///")]); string(content) == "#" || bytes.HasPrefix(content, []byte("# ")) {
					content[0] = ' '
				}
			}
		}
	}
	return code
}
