package cscan

import (
	"bytes"
	"strings"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/lex"
)

// conditional is an #if that is being read.
type conditional struct {
	start    int  // how many tokens were kept before its current branch
	skipping bool // the current branch is left out
	settled  bool // an earlier branch opened or closed brackets, which a later one would do again
}

// preprocess takes the directives out of the tokens, and hands on those that are no
// conditionals. It keeps every branch of a conditional, except under "#if 0" and after
// one whose brackets do not balance.
func (s *scanner) preprocess(directive func(hash, last int)) {
	kept := make([]lex.Token, 0, s.Len())
	var open []conditional
	skipped := 0 // how many of the open conditionals are skipping
	for i := 0; i < s.Len(); i++ {
		if s.Kind(i) != '#' || !s.At(i).First {
			if skipped == 0 {
				kept = append(kept, s.At(i))
			}
			continue
		}
		last := i
		for !s.At(last + 1).First {
			last++
		}
		if s.Is(i+1, "if ifdef ifndef") {
			open = append(open, conditional{start: len(kept), skipping: last == i+2 && s.Is(last, "0")})
			skipped += count(open[len(open)-1].skipping)
		} else if s.Is(i+1, "else elif elifdef elifndef endif") && len(open) > 0 {
			current := &open[len(open)-1]
			skipped -= count(current.skipping)
			if s.Is(i+1, "endif") {
				open = open[:len(open)-1]
			} else {
				current.settled = current.settled || !balances(kept[current.start:])
				current.start, current.skipping = len(kept), current.settled
				skipped += count(current.skipping)
			}
		} else if skipped == 0 {
			directive(i, last)
		}
		i = last
	}
	s.List = kept
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func balances(tokens []lex.Token) bool {
	depth := 0
	for _, token := range tokens {
		depth += count(token.Kind == '{' || token.Kind == '(') - count(token.Kind == '}' || token.Kind == ')')
	}
	return depth == 0
}

func (s *scanner) directive(hash, last int) {
	name := hash + 2
	switch {
	case name > last:
	case s.Is(hash+1, "include import include_next"):
		s.out.Import(s.At(hash).Start, decl.Import{Path: strings.Trim(s.Span(name, last), `<>"`), Wildcard: true, System: s.Kind(name) == '<'})
	case s.Is(hash+1, "define") && !s.isIncludeGuard(hash, last):
		found := s.Declaration(decl.Macro, hash, name, last+1, last)
		found.Body = len(bytes.TrimRight(s.Source[:min(found.Body, lex.LineEnd(s.Source, found.Start))], "\\\r"))
		s.found = append(s.found, found)
	}
}

func (s *scanner) isIncludeGuard(hash, last int) bool {
	return last == hash+2 && s.Is(hash-2, "ifndef") && s.Text(hash-1) == s.Text(last)
}
