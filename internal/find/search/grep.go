package search

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"

	"pith/internal/base/pattern"
)

// A grepPattern is a query with its options applied.
type grepPattern struct {
	*pattern.Pattern
	// spanning is set for a pattern whose matches may span lines, which the
	// line-by-line automaton cannot run.
	spanning *regexp.Regexp
}

func compileGrep(query string, grep Grep) (compiled grepPattern, note string, err error) {
	if grep.Literal {
		query = pattern.Quote(query)
	}
	compiled.Pattern, err = pattern.Compile(query)
	if invalid := new(syntax.Error); errors.As(err, &invalid) {
		note, query = fmt.Sprintf("not a valid regex (%s), so searched as a literal", invalid.Code), pattern.Quote(query)
	}
	// Translating takes out the blanks and comments of (?x), which no group may hold half of.
	expression := query
	if hasFlags := strings.Contains(query, "(?") && strings.Contains(query, "x"); hasFlags && (grep.Word || strings.Contains(query, "\n")) {
		expression = pattern.Translate(query)
	}
	spans := grep.Multiline || strings.Contains(expression, "\n")
	if grep.Word {
		expression = `(?:^|\W)(` + expression + `)(?:$|\W)`
	} else if spans {
		expression = "(" + expression + ")"
	}
	if spans {
		// A file's line endings make no difference.
		expression = "(?ms)" + lineBreaks.Replace(expression)
	}
	if grep.IgnoreCase {
		expression = "(?i)" + expression
	}
	if compiled.Pattern, err = pattern.Compile(expression); err == nil && spans {
		compiled.spanning, err = regexp.Compile(pattern.Translate(expression))
	}
	return compiled, note, err
}

var lineBreaks = strings.NewReplacer("\r\n", "\n")

// each calls visit with an offset in the first and in the last line of each
// match. Matches that share a line count as one.
func (g grepPattern) each(matcher *pattern.Matcher, content []byte, useLiterals bool, visit func(start, end int)) {
	if g.spanning == nil {
		matcher.Lines(content, useLiterals, func(offset int) { visit(offset, offset) })
		return
	}
	plain := bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
	// The two texts are walked together, to carry an offset from one to the other.
	inPlain, inContent := 0, 0
	original := func(offset int) int {
		for ; inPlain < offset; inPlain, inContent = inPlain+1, inContent+1 {
			if bytes.HasPrefix(content[inContent:], []byte("\r\n")) {
				inContent++
			}
		}
		return min(inContent, len(content)-1)
	}
	start, end := -1, -1
	for _, match := range g.spanning.FindAllSubmatchIndex(plain, -1) {
		if match[2] >= len(plain) {
			break
		}
		from := original(match[2])
		if start < 0 || bytes.IndexByte(content[end:from], '\n') >= 0 {
			if start >= 0 {
				visit(start, end)
			}
			start = from
		}
		end = original(max(match[3]-1, match[2]))
	}
	if start >= 0 {
		visit(start, end)
	}
}
