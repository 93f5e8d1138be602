package lang

import (
	"bytes"
	"strings"

	"pith/internal/base/scan"
	"pith/internal/base/syntax/decl"
)

// Mention is a word in a file's code that is spelled as some symbol's name, in a language with no facts.
type Mention struct {
	Path   string
	Text   []byte
	Offset int
	// Symbol is defined in the file at Home.
	Symbol *decl.Symbol
	Home   string
}

// qualifier is the word before the dot that the mention follows, or "".
func (m Mention) qualifier() string {
	end := m.Offset - 1
	if end < 0 || m.Text[end] != '.' {
		return ""
	}
	start := end
	for start > 0 && (scan.IsWordByte(m.Text[start-1]) || m.Text[start-1] == '-' && start > 1 && scan.IsWordByte(m.Text[start-2])) {
		start--
	}
	return string(m.Text[start:end])
}

// owner is the last part of what qualifies the symbol, or "".
func (m Mention) owner() string {
	owner := m.Symbol.Owner()
	return owner[strings.LastIndexByte(owner, '.')+1:]
}

func (m Mention) holds(text string) bool { return bytes.Contains(m.Text, []byte(text)) }

// visibleOutside is MayMean for a language in which no other file can name what is not exported.
func visibleOutside(m Mention) bool { return m.Path == m.Home || m.Symbol.Exported }
