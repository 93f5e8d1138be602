package cmdline

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Join writes words as a command line, so that bash reads each back as it is.
func Join(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		// Quote guards a "=" that could assign, which it cannot after the first word.
		plain := word
		if i > 0 {
			plain = strings.ReplaceAll(word, "=", "-")
		}
		if quoted[i], _ = syntax.Quote(plain, syntax.LangBash); quoted[i] == plain {
			quoted[i] = word
		} else {
			quoted[i], _ = syntax.Quote(word, syntax.LangBash) // only a NUL fails, and no argument can hold one
		}
	}
	return strings.Join(quoted, " ")
}
