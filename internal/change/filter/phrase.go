package filter

import (
	"bytes"
	"regexp"
	"strings"

	"pith/internal/base/scan"
)

// phrase is an expression that is a literal, perhaps with ^ before it and with
// `(\S+)` or ` +(\S*)` after it. Test runners print such a line or two for
// every test. Package pattern cannot capture the name, and leaving that to
// regexp makes BenchmarkRead/go_test take 2.7 times the processor time.
type phrase struct {
	literal                   []byte
	finder                    *scan.Finder
	atStart                   bool
	needsWord, wordAfterBlank bool
}

// asPhrase returns nil for any other expression.
func asPhrase(source string) *phrase {
	p := &phrase{}
	source, p.atStart = strings.CutPrefix(source, "^")
	if source, p.needsWord = strings.CutSuffix(source, `(\S+)`); !p.needsWord {
		source, p.wordAfterBlank = strings.CutSuffix(source, ` +(\S*)`)
	}
	if source == "" || regexp.QuoteMeta(source) != source {
		return nil
	}
	if p.wordAfterBlank {
		source += " "
	}
	p.literal, p.finder = []byte(source), scan.NewFinder(source, false)
	return p
}

// find returns what the expression would capture.
func (p *phrase) find(text []byte) (word []byte, found bool) {
	if p.atStart {
		if !bytes.HasPrefix(text, p.literal) {
			return nil, false
		}
		return p.wordOf(text[len(p.literal):])
	}
	for {
		at := p.finder.Index(text)
		if at < 0 {
			return nil, false
		}
		if word, found = p.wordOf(text[at+len(p.literal):]); found {
			return word, true
		}
		text = text[at+1:]
	}
}

func (p *phrase) wordOf(rest []byte) (word []byte, found bool) {
	if p.wordAfterBlank {
		for len(rest) > 0 && rest[0] == ' ' {
			rest = rest[1:]
		}
	} else if !p.needsWord {
		return nil, true
	}
	const regexpSpaces = " \t\n\f\r"
	end := 0
	for end < len(rest) && (rest[end] > ' ' || strings.IndexByte(regexpSpaces, rest[end]) < 0) {
		end++
	}
	return rest[:end], end > 0 || !p.needsWord
}
