package codepattern

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"pith/internal/base/words"
)

// Match is one place, as byte offsets.
type Match struct {
	Start, End int
	// spans has the bytes that each token of the pattern matched.
	spans []span
	// grip is that of the code around it, as far as the pattern itself stands up to it.
	grip uint8
}

type span struct{ start, end int }

var errTooCostly = errors.New("the pattern takes too many steps there")

type matcher struct {
	*code
	pattern *form
	// taken has the tokens that each of the pattern's has matched so far.
	taken []span
	first int
	steps int
	found []Match
}

// find gives every match, nested ones too, with an outer one before those inside it.
func (f *form) find(c *code) ([]Match, error) {
	const stepsPerToken, leastSteps = 200, 100_000
	m := matcher{code: c, pattern: f, taken: make([]span, len(f.tokens)), steps: leastSteps + stepsPerToken*len(c.tokens)}
	for m.first = 0; m.first < len(c.tokens) && m.steps > 0; m.first++ {
		if (f.holes[0] != "" || bytes.Equal(c.text(m.first), f.text(0))) && m.mayStart() {
			m.from(0, m.first)
		}
	}
	if m.steps <= 0 {
		return nil, errTooCostly
	}
	slices.SortStableFunc(m.found, func(a, b Match) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	return m.found, nil
}

// mayStart is false where the token before would keep a part of the match for itself.
func (m *matcher) mayStart() bool {
	start, own := m.tokens[m.first], m.pattern.tokens[0]
	if m.pattern.holes[0] != "" && start.kind != operand && start.kind != opener && start.kind != prefix {
		return false
	}
	if m.first == 0 || start.opensStatement || start.opensTag || own.kind == infix || own.kind == separator || len(m.pattern.tokens) == 1 {
		return true
	}
	switch before, weakest := m.tokens[m.first-1], m.pattern.weakest; {
	case before.kind == infix && before.level == member:
		return false
	case m.is(m.first-1, "new"):
		return !m.pattern.isCall() && m.pattern.holes[0] == ""
	case own.kind == keyword:
		return true
	case before.kind == infix, before.kind == prefix:
		return before.level < max(weakest, conditional+1) || own.kind == prefix && weakest >= own.level
	case m.is(m.first-1, ","):
		return weakest != assignment || !m.bareTuples || start.inList
	case m.endsOperand(m.first - 1):
		// What follows an operand with no space, or in brackets, belongs to it.
		return start.kind != opener && before.end < start.start || m.is(m.first, "{") && m.pattern.holes[0] == ""
	}
	return true
}

// mayEnd is false where the token at an index would keep a part of the match for itself.
func (m *matcher) mayEnd(at int) bool {
	last := len(m.pattern.tokens) - 1
	if at == len(m.tokens) || m.pattern.weakest == member || !m.pattern.endsOperand(last) || m.pattern.holes[last] != "" ||
		m.tokens[at].opensStatement || m.pattern.is(last, "}") || m.pattern.tokens[0].kind == infix {
		return true
	}
	switch next := m.tokens[at]; next.kind {
	case infix:
		return next.level <= m.pattern.weakest || m.is(at, ":")
	case opener, suffix:
		return !m.continues(at)
	}
	return !m.is(at, ",") || !m.bareTuples || m.tokens[at].inList || m.pattern.weakest > assignment
}

// continues reports whether a token carries on the operand before it, as a call or an index does.
func (c *code) continues(at int) bool {
	return c.tokens[at].kind == suffix || c.tokens[at-1].end == c.tokens[at].start || c.is(at, "(") || c.is(at, "[") || c.is(at-1, "!")
}

// from matches the pattern from one of its tokens on, and records a match that reaches its end.
func (m *matcher) from(p, at int) bool {
	if m.steps--; m.steps <= 0 {
		return false
	}
	if p == len(m.pattern.tokens) {
		return m.mayEnd(at) && m.record()
	}
	name, own := m.pattern.holes[p], m.pattern.tokens[p]
	if isMany(name) {
		return m.many(p, at)
	}
	// With nothing in $$$, the comma beside it is not there either.
	if m.pattern.is(p, ",") && !m.is(at, ",") && (isMany(m.pattern.holes[max(p-1, 0)]) && m.taken[p-1].start == m.taken[p-1].end && p > 0 ||
		p+1 < len(m.pattern.tokens) && (isMany(m.pattern.holes[p+1]) || m.pattern.tokens[p+1].kind == closer) && at < len(m.tokens) && m.tokens[at].kind == closer) {
		m.taken[p] = span{at, at}
		return m.from(p+1, at)
	}
	if own.kind == closer && at+1 < len(m.tokens) && m.tokens[at+1].kind == closer && (m.is(at, ",") || m.is(at, ";")) {
		at++
	}
	if at == len(m.tokens) || m.tokens[at].opensStatement && !m.mayBreakAt(p, at) {
		return false
	}
	if name != "" {
		return m.one(p, at)
	}
	// A comparison is no angle bracket.
	if kind := m.tokens[at].kind; own.kind == infix && (kind == opener || kind == closer) {
		return false
	}
	m.taken[p] = span{at, at + 1}
	return bytes.Equal(m.text(at), m.pattern.text(p)) && m.from(p+1, at+1)
}

// mayBreakAt reports whether a new statement may start at a token of the pattern.
func (m *matcher) mayBreakAt(p, at int) bool {
	return p == 0 || m.pattern.tokens[p].opensLine || isMany(m.pattern.holes[p-1]) || m.is(at, "{") ||
		words.Among(string(m.pattern.text(p-1)), "{ } ; :") || words.Among(string(m.text(at)), "else catch finally end")
}

// bounds gives the loosest operator that a hole may hold, and whether it is one
// expression. If not, it takes whatever is between its neighbours.
func (f *form) bounds(p int) (loosest uint8, isExpression bool) {
	if p > 0 && (f.tokens[p-1].kind == infix || f.tokens[p-1].kind == prefix) {
		if loosest = f.tokens[p-1].level + 1; loosest <= conditional+1 {
			loosest = assignment
		}
	}
	if p+1 < len(f.tokens) {
		switch next := f.tokens[p+1]; {
		case next.kind == infix && next.level <= conditional:
			loosest = max(loosest, conditional+1)
			return loosest, p == 0 || loosest > conditional+1
		case next.kind == infix:
			loosest = max(loosest, next.level)
		case next.kind == suffix, next.kind == opener && f.continues(p+1):
			loosest = max(loosest, member)
		}
	}
	return loosest, loosest > assignment || p == 0
}

// one tries each run of code that a single hole could stand for, shortest first.
// The pattern's last hole takes only the longest, and its first gives a match for each.
func (m *matcher) one(p, start int) (matched bool) {
	isLast := p == len(m.pattern.tokens)-1
	loosest, isExpression := m.pattern.bounds(p)
	takesCommas := m.bareTuples && !m.tokens[start].inList && (m.pattern.is(p-1, "return") || m.pattern.isAssignment(p-1) || m.pattern.isAssignment(p+1))
	longest, colons := 0, 0
	for at := start; at < len(m.tokens) && m.steps > 0; m.steps-- {
		t, follows := m.tokens[at], at > start && m.endsOperand(at-1)
		switch {
		case t.kind == closer, at > start && t.opensStatement, t.kind == separator && (!takesCommas || !m.is(at, ",") || at == start):
		case t.kind == infix && at == start && !m.is(at, "::") && (isExpression || t.level != member):
		case (t.kind == infix || t.kind == prefix && !follows && loosest > unary) && t.level < loosest:
		case t.kind == prefix && at == start && t.level < loosest:
		case isExpression && (t.kind == keyword || follows && t.kind != infix && t.kind != separator && !m.continues(at)):
		case isLast && m.is(at, ":") && colons == 0:
		default:
			if m.is(at, "?") || m.is(at, "lambda") {
				colons++
			} else if m.is(at, ":") {
				colons--
			}
			if at = m.afterUnit(at, follows); isExpression && !m.endsOperand(at-1) {
				continue
			}
			if longest = at; !isLast && m.take(p, start, at) {
				if matched = true; p > 0 {
					return true
				}
			}
			continue
		}
		break
	}
	return matched || isLast && longest > 0 && m.take(p, start, longest)
}

func (f *form) isAssignment(p int) bool { return f.is(p, "=") || f.is(p, ":=") }

// afterUnit is after, but takes the parameters of "lambda a, b:" and "|a, b|" as one.
func (m *matcher) afterUnit(at int, followsOperand bool) int {
	last := ""
	if m.isPython && m.is(at, "lambda") {
		last = ":"
	} else if m.is(at, "|") && !followsOperand {
		last = "|"
	}
	for end := at + 1; last != "" && end < len(m.tokens) && m.tokens[end].kind != closer && m.steps > 0; end = m.after(end) {
		if m.steps--; m.is(end, last) && last == ":" {
			return end
		} else if m.is(end, last) {
			return end + 1
		}
	}
	return m.after(at)
}

// many tries each run for $$$, shortest first. Outside brackets, it keeps to the
// statement and to the lines that are indented under it.
func (m *matcher) many(p, start int) bool {
	isLast, isOuter := p == len(m.pattern.tokens)-1, m.pattern.isOutermost(p)
	for at := start; m.steps > 0; at = m.afterUnit(at, at > start && m.endsOperand(at-1)) {
		m.steps--
		atEnd := at == len(m.tokens) || m.tokens[at].kind == closer || isOuter && (m.is(at, ";") || m.tokens[at].opensStatement && m.tokens[at].indent <= m.tokens[m.first].indent)
		if (atEnd || !isLast) && m.take(p, start, at) {
			return true
		}
		if atEnd {
			break
		}
	}
	return false
}

func (f *form) isOutermost(p int) bool {
	i := 0
	for i < p {
		i = f.after(i)
	}
	return i == p
}

// take gives a hole some tokens, and goes on. A name that comes twice must have the same code.
func (m *matcher) take(p, start, end int) bool {
	name := m.pattern.holes[p]
	if earlier := slices.Index(m.pattern.holes, name); earlier < p && name != "$_" && name != "$$$_" {
		other := m.taken[earlier]
		if other.end-other.start != end-start {
			return false
		}
		for i := range end - start {
			if m.steps--; !bytes.Equal(m.text(start+i), m.text(other.start+i)) {
				return false
			}
		}
	}
	m.taken[p] = span{start, end}
	return m.from(p+1, end)
}

func (m *matcher) record() bool {
	match := Match{spans: make([]span, len(m.taken))}
	for p, taken := range m.taken {
		// What matched nothing lies at the end of the token before it.
		end := int(m.tokens[taken.end-1].end)
		if match.spans[p] = (span{end, end}); taken.start < taken.end {
			match.spans[p].start = int(m.tokens[taken.start].start)
		}
	}
	match.Start, match.End = match.spans[0].start, match.spans[len(match.spans)-1].end
	if m.pattern.tokens[0].kind != infix {
		match.grip = min(m.grip(m.first, m.taken[len(m.taken)-1].end-1), m.pattern.weakest)
	}
	if !m.pattern.isCall() || !m.declares() {
		m.found = append(m.found, match)
	}
	return true
}

// isCall reports a pattern that is one call.
func (f *form) isCall() bool {
	last := len(f.tokens) - 1
	return f.weakest == member && f.tokens[0].kind == operand && f.is(last, ")")
}

// declares reports a match that looks like a call, but is the head of a function:
// it has a keyword or a type before it, or a body after it.
func (m *matcher) declares() bool {
	end := m.taken[len(m.taken)-1].end
	if m.first+1 >= len(m.tokens) || m.after(m.first+1) != end && (!m.is(m.first+1, "<") || m.after(m.after(m.first+1)) != end) {
		return false
	}
	before, isFirst := m.first-1, m.tokens[m.first].opensLine
	switch {
	case before >= 0 && words.Among(string(m.text(before)), "func fn def function fun sub class"):
		return true
	case !isFirst && m.semicolons && !m.isRust && !m.is(before, "php") && (m.tokens[before].kind == operand || m.is(before, "void") || m.is(before, "]") || m.is(before, ">") && m.tokens[before].kind == closer):
		return true
	case m.strictLines:
		// A Go method has its receiver before it, and an interface's has its results after it.
		return !m.isPython && (!isFirst && m.is(before, ")") || isFirst && m.isInInterface())
	case m.isRust || !m.generics && !m.semicolons && !m.isScript:
		return false
	}
	opens := isFirst && (before < 0 || m.tokens[before].kind != infix && !m.tokens[m.first].inList) || m.tokens[before].kind == operand || m.is(before, "async") || m.is(before, "static") ||
		m.is(before, "{") || m.is(before, ",") || m.is(before, "*")
	return opens && (m.isScript && m.is(end, ":") || (m.isScript || m.semicolons) && m.is(end, "{"))
}

func (m *matcher) isInInterface() bool {
	for i := m.first - 1; i > 0 && m.steps > 0; i-- {
		if m.steps--; m.tokens[i].kind == opener {
			return m.is(i-1, "interface")
		} else if m.tokens[i].kind == closer {
			i = int(m.tokens[i].partner)
		}
	}
	return false
}
