// Package pattern matches regular expressions line by line, as ripgrep does
// with --crlf, and says which literal texts a match must hold. It never
// backtracks, so no pattern is slow.
package pattern

import (
	"bytes"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"pith/internal/base/scan"
)

// MaxLength is the size of the longest pattern.
const MaxLength = 8 << 10

// maxInstructions bounds what counted repeats may grow to.
const maxInstructions = 50_000

// Pattern is a compiled expression. Goroutines may share it.
type Pattern struct {
	program *syntax.Prog
	// Required lists what every matching line holds: one literal of each clause.
	Required   []Clause
	finders    []*scan.Finder
	asciiWords bool // \b goes by ASCII, as in Go
}

// Compile reads an expression in ripgrep's dialect.
func Compile(expression string) (*Pattern, error) {
	if len(expression) > MaxLength {
		return nil, fmt.Errorf("the pattern has %d bytes, and the limit is %d", len(expression), MaxLength)
	}
	return compile(Translate(expression))
}

// MustCompileGo reads an expression as package regexp does, and panics if it is invalid.
func MustCompileGo(expression string) *Pattern {
	p, err := compile(expression)
	if err != nil {
		panic(err)
	}
	// Only the automaton knows the letters past ASCII that fold to ASCII ones.
	if p.asciiWords = true; slices.ContainsFunc(bestClause(p.Required), func(l Literal) bool { return l.Fold }) {
		p.finders = nil
	}
	return p
}

func compile(expression string) (*Pattern, error) {
	parsed, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return nil, err
	}
	program, err := syntax.Compile(parsed.Simplify())
	if err != nil {
		return nil, err
	}
	if len(program.Inst) > maxInstructions {
		return nil, fmt.Errorf("the pattern's repeats grow past %d steps", maxInstructions)
	}
	p := &Pattern{program: program, Required: required(parsed)}
	for _, literal := range bestClause(p.Required).searchable() {
		p.finders = append(p.finders, scan.NewFinder(literal.plain(), literal.Fold))
	}
	return p, nil
}

// Quote is the expression that matches just this text.
func Quote(text string) string { return regexp.QuoteMeta(strings.ToValidUTF8(text, "\uFFFD")) }

// Matcher runs a pattern for one goroutine.
type Matcher struct {
	pattern *Pattern
	machine *machine
}

// NewMatcher makes a matcher, which gets faster as it is used.
func (p *Pattern) NewMatcher() *Matcher { return &Matcher{p, newMachine(p.program, p.asciiWords)} }

// Match reports whether one line, without its ending, matches a pattern from MustCompileGo.
func (m *Matcher) Match(line []byte) bool {
	finders := m.pattern.finders
	// An anchored pattern fails sooner than a search for its literals, but only steps on ASCII are quick.
	failsSoon := m.machine.anchored && (len(line) == 0 || line[0] < utf8.RuneSelf)
	if !failsSoon && len(finders) > 0 && !slices.ContainsFunc(finders, func(f *scan.Finder) bool { return f.Index(line) >= 0 }) {
		return false
	}
	return m.machine.find(line) >= 0
}

// DeadStarts marks the bytes that no matching line starts with. A caller that
// shares a matcher can turn most lines away by them, without taking a lock.
func (m *Matcher) DeadStarts() (marks [256]bool) {
	for b := range rune(utf8.RuneSelf) {
		marks[b] = m.machine.step(0, b) == dead
	}
	return marks
}

// Lines calls visit with an offset in each line that matches, at or just after
// the end of its first match. Literals may be used to skip lines only if the
// text has no letter from past ASCII that folds to an ASCII one.
func (m *Matcher) Lines(text []byte, useLiterals bool, visit func(offset int)) {
	finders := m.pattern.finders
	if !useLiterals || len(finders) == 0 {
		m.scanLines(text, 0, visit)
		return
	}
	next := make([]int, len(finders))
	for from := 0; from < len(text); {
		nearest := len(text)
		for i, finder := range finders {
			if next[i] <= from {
				next[i] = len(text)
				if found := finder.Index(text[from:]); found >= 0 {
					next[i] = from + found
				}
			}
			nearest = min(nearest, next[i])
		}
		if nearest == len(text) {
			return
		}
		start := bytes.LastIndexByte(text[:nearest], '\n') + 1
		from = nextLine(text, nearest)
		m.scanLines(text[:from], start, visit)
	}
}

func (m *Matcher) scanLines(text []byte, from int, visit func(offset int)) {
	for from < len(text) {
		found := m.machine.find(text[from:])
		if found < 0 {
			return
		}
		visit(min(from+found, len(text)-1))
		from = nextLine(text, from+found)
	}
}

func nextLine(text []byte, offset int) int {
	if length := bytes.IndexByte(text[offset:], '\n'); length >= 0 {
		return offset + length + 1
	}
	return len(text)
}
