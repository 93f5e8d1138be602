package filter

import (
	"bytes"
	"io"
	"maps"
	"slices"

	"pith/internal/base/pattern"
)

// contextLines is how many lines on each side explain an error of unknown kind.
const contextLines = 2

// leadReach is how far below a lead its block may start.
const leadReach = 4

// maxHeldTests bounds the tests that have started and not ended.
const maxHeldTests = 20_000

// scanner sorts lines into a digest.
type scanner struct {
	*digest
	rules, general []*rule
	bytesRead      int
	open           *block
	heading        line
	headingRule    *rule
	lead           line
	// repeating is the rule whose tool is listing its failures again.
	repeating *rule
	// held is the output of the tests that are running, and holding the one that speaks now.
	held      map[string]*block
	holding   *block
	heldBytes int
	// prints is what each test printed, by its name. It counts towards heldBytes.
	prints map[string][]line
	// explained is the last error of unknown kind, while it wants the lines after it.
	explained *item
	spares    spareBlocks
}

// unknownBlocks take the indented lines after an error or a warning.
var unknownBlocks = [kinds]blockRule{failure: {Kind: failure}, warning: {Kind: warning}, entry: {Kind: entry}, message: {Kind: message}}

func digestOf(stream io.Reader, sample []byte, search *pattern.Matcher, fromLine int) (*digest, error) {
	s := &scanner{digest: newDigest(fromLine), held: map[string]*block{}, prints: map[string][]line{}}
	visit := s.visit
	if search == nil {
		s.rules, s.general = rulesFor(sample)
	} else {
		visit = func(next *scanned) {
			search.Lines(next.text, false, func(focus int) { s.addMatch(next.number, next.text, focus) })
		}
	}
	lines, err := eachLine(stream, visit)
	s.closeBlock()
	s.giveUpHeld()
	s.finish(lines)
	return s.digest, err
}

func (s *scanner) visit(next *scanned) {
	number, text := next.number, next.text
	if s.bytesRead += len(text); s.bytesRead > 2*sampleSize && !s.recognised {
		s.rules = nil // their signs were there by chance, and would only slow a long log down
	}
	if s.open != nil && s.continueBlock(number, text) {
		return
	}
	if len(text) == 0 {
		return
	}
	if len(s.rules) > 0 && s.applyRules(number, text) {
		s.recognised = true
		return
	}
	switch {
	case s.holding != nil:
		s.hold(number, text)
	case next.severity != plain:
		s.startUnknown(next.severity, number, text)
	case !next.progress && !isStrayLibraryFrame(text):
		s.headTail.add(number, text, plain)
		s.unclaimed.add(number, text)
		if s.explained != nil && !s.addContext(s.explained, number, text) {
			s.explained = nil
		}
	}
}

// continueBlock reports whether the open block took the line, and closes the block at its end.
func (s *scanner) continueBlock(number int, text []byte) bool {
	open, spec := s.open, s.open.spec
	var takes, last bool
	if len(spec.Until)+len(spec.Last) > 0 && !open.pastLast {
		takes, last = spec.Also.match(text) || !spec.Until.match(text) && !spec.Start.match(text), spec.Last.match(text)
	} else {
		takes = len(text) == 0 && spec.rule != nil ||
			(isIndented(text) || spec.Also.match(text) || isCause(text) || len(text) > 0 && open.awaitsMessage()) && !s.interrupts(text)
	}
	if spec.Kind == printed {
		// After a blank line, another program may be speaking.
		open.ended = !takes
		takes = takes && (number == open.lines[0].number+len(open.lines) || !s.interrupts(text))
	}
	if takes && spec.Kind != noise {
		open.add(number, text)
	}
	// In a log, the line that ends a trace may be only the first of its message.
	if open.pastLast = open.pastLast || last; !takes || last && !open.unknown && len(spec.Also) == 0 {
		s.closeBlock()
	}
	return takes
}

// awaitsMessage reports an error of unknown kind whose only line ends with a colon.
func (b *block) awaitsMessage() bool {
	return b.unknown && len(b.lines) == 1 && bytes.HasSuffix(b.lines[0].text, []byte(":"))
}

func isIndented(text []byte) bool { return len(text) > 0 && (text[0] == ' ' || text[0] == '\t') }
func isCause(text []byte) bool    { return bytes.HasPrefix(text, []byte("Caused by: ")) }

// interrupts reports an indented line that stands for itself.
func (s *scanner) interrupts(text []byte) bool {
	if s.open.spec.rule == nil && isIndented(s.open.lines[0].text) {
		// Where everything is indented, only deeper lines belong to an error.
		if indentation(text) <= indentation(s.open.lines[0].text) {
			return true
		}
	}
	for _, rule := range s.rules {
		if rule.tallyOf(text) != "" || rule.Totals.match(text) || rule.Releases.match(text) || rule.blockAt(text) != nil {
			return true
		}
	}
	if s.open.spec.rule == nil {
		severity, _ := severityOf(text)
		return severity == failure && !isCause(text) && !bytes.HasPrefix(bytes.TrimSpace(text), []byte("at "))
	}
	return false
}

func indentation(text []byte) int { return len(text) - len(bytes.TrimLeft(text, " \t")) }

func (r *rule) tallyOf(text []byte) string {
	for _, tally := range r.tallies {
		if tally.match(text) {
			return tally.label
		}
	}
	return ""
}

func (r *rule) blockAt(text []byte) *blockRule {
	for _, spec := range r.Blocks {
		if spec.Start.match(text) {
			return spec
		}
	}
	return nil
}

// applyRules reports whether a rule claimed the line. Noise is asked last, so
// that one tool's noise cannot hide another's failure.
func (s *scanner) applyRules(number int, text []byte) bool {
	for _, rule := range s.rules {
		if s.apply(rule, number, text) {
			return true
		}
	}
	return slices.ContainsFunc(s.rules, func(rule *rule) bool { return rule.Noise.match(text) })
}

func (s *scanner) apply(rule *rule, number int, text []byte) bool {
	if name, ok := rule.Holds.capture(text); ok {
		if s.holding = s.held[string(name)]; s.holding == nil && len(s.held) < maxHeldTests {
			s.holding = s.spares.newBlock(&unknownBlocks[failure], number, text)
			s.held[string(name)] = s.holding
		}
		return true
	}
	name, released := rule.Releases.capture(text)
	if released {
		if passed := s.takeHeld(name); passed != nil {
			s.spares.keep(passed)
		}
	}
	if label := rule.tallyOf(text); label != "" {
		s.addTally(label, number, text)
		return true
	}
	if len(s.notable) < maxExplaining && rule.Explained.match(text) {
		s.notable = append(s.notable, s.headTail.before(number, contextLines)...)
	}
	if rule.Totals.match(text) {
		s.giveUpHeld()
		s.addTotal(number, text)
		s.repeating = nil
		return true
	}
	if rule.Again.match(text) {
		s.repeating = rule
		return true
	}
	if rule.Lead.match(text) {
		s.lead = line{number: number, text: clip(text, 0)}
	}
	isHeading := rule.Heading.match(text)
	if isHeading {
		s.heading, s.headingRule = line{number: number, text: clip(text, 0)}, rule
	}
	spec := rule.blockAt(text)
	if spec != nil {
		s.startBlock(spec, number, text)
	}
	return released || isHeading || spec != nil
}

func (s *scanner) openBlock(spec *blockRule, number int, text []byte) {
	s.open = s.spares.newBlock(spec, number, text)
	if s.lead.number > 0 && number-s.lead.number <= leadReach {
		s.open.before, s.lead = []line{s.lead}, line{}
	}
}

func (s *scanner) startBlock(spec *blockRule, number int, text []byte) {
	s.openBlock(spec, number, text)
	if s.headingRule == spec.rule {
		s.open.before = append(s.open.before, s.heading)
	}
	if s.repeating == spec.rule && spec.Kind == failure {
		s.open.kind = recap
	}
	if len(s.held) == 0 {
		return
	}
	if name, _ := spec.Start.capture(text); len(name) > 0 {
		if held := s.takeHeld(name); held != nil {
			s.open.lines = append(s.open.lines, held.lines[1:]...)
		}
	}
}

func (s *scanner) startUnknown(severity kind, number int, text []byte) {
	spec := &unknownBlocks[severity]
	for _, rule := range s.general {
		if known := rule.blockAt(text); known != nil {
			spec = known
		}
	}
	s.openBlock(spec, number, text)
	s.open.unknown = true
	if !s.recognised && severity != warning {
		s.headTail.add(number, text, severity)
	}
}

func (s *scanner) closeBlock() {
	if s.open == nil {
		return
	}
	closed := s.open
	s.open, s.explained = nil, nil
	if closed.spec.List {
		for i := 1; i < len(closed.lines); i++ {
			s.add(&block{spec: closed.spec, kind: closed.kind, before: closed.lines[:1:1], lines: closed.lines[i : i+1]})
		}
		return
	}
	if closed.kind == printed {
		s.keepPrints(closed)
		return
	}
	if len(s.prints) > 0 {
		closed.lines = append(closed.lines, s.prints[string(closed.name())]...)
	}
	item := s.add(closed)
	if item == nil {
		s.spares.keep(closed)
		return
	}
	if !closed.unknown {
		return
	}
	if item.kind == warning && item.like == nil && !s.recognised {
		s.headTail.add(item.number, closed.lines[0].text, warning) // it may be the start or the end
	}
	if item.kind == failure {
		above := s.headTail.before(item.number, contextLines)
		item.lines, item.leading = append(above, item.lines...), item.leading+len(above)
		s.explained = item
	}
}

// keepPrints holds what a test printed. Where nothing marked its end, an error
// after a blank line may be the runner's last words, and is a failure.
func (s *scanner) keepPrints(b *block) {
	for i := 1; i < len(b.lines) && !b.ended; i++ {
		if rest := b.lines[i:]; rest[0].number > b.lines[i-1].number+1 {
			if slices.ContainsFunc(rest, reportsFailure) {
				s.add(&block{spec: &unknownBlocks[failure], kind: failure, unknown: true, lines: slices.Clone(rest)})
			}
			break
		}
	}
	if name := string(b.name()); name != "" && s.heldBytes < maxStoredBytes {
		for i := range b.lines {
			b.lines[i].rank = detail
		}
		s.prints[name] = append(s.prints[name], b.lines...)
		s.heldBytes += sizeOf(b.lines)
	}
}

func (s *scanner) hold(number int, text []byte) {
	if s.heldBytes < maxStoredBytes {
		size := s.holding.size
		s.holding.add(number, text)
		s.heldBytes += s.holding.size - size
	}
}

func (s *scanner) takeHeld(name []byte) *block {
	held := s.held[string(name)]
	if held != nil {
		s.heldBytes -= held.size
		s.holding = nil
		delete(s.held, string(name))
	}
	return held
}

// giveUpHeld counts as failed the tests that never ended, if they were running or had spoken.
func (s *scanner) giveUpHeld() {
	unfinished := slices.SortedFunc(maps.Values(s.held), func(a, b *block) int { return a.lines[0].number - b.lines[0].number })
	for _, held := range unfinished {
		if held == s.holding || len(held.lines) > 1 {
			s.add(held)
		}
	}
	clear(s.held)
	clear(s.prints)
	s.holding, s.heldBytes = nil, 0
}
