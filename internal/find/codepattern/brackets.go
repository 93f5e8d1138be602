package codepattern

import (
	"slices"

	"pith/internal/base/words"
)

// bracketsGroup lists the languages in which round brackets around an expression only group it.
const bracketsGroup = "go python notebook javascript typescript rust java kotlin scala groovy csharp c cpp swift dart php ruby lua elixir zig"

// grip is the level that the code from one token to another must have, so that
// the operators on its two sides take it whole. It is 0 where any will do.
func (c *code) grip(first, last int) (level uint8) {
	if first > 0 && !c.tokens[first].opensStatement {
		if before := c.tokens[first-1]; before.kind == prefix && before.level > conditional {
			level = before.level
		} else if before.kind == infix && before.level > interval && before.level < member {
			level = before.level + 1
		}
	}
	if last+1 == len(c.tokens) || c.tokens[last+1].opensStatement {
		return level
	}
	switch after := c.tokens[last+1]; {
	case after.kind == suffix, after.kind == opener && !c.is(last+1, "{") && c.continues(last+1):
		return member
	case after.kind == infix && after.level > conditional:
		return max(level, after.level)
	case c.is(last+1, "?"):
		return max(level, conditional+1)
	}
	return level
}

// bracketed puts an expression in brackets if its loosest operator is below a
// level, as a + b needs before .size(). What is no expression stays as it is.
func bracketed(language, text string, level uint8) string {
	if level == 0 || !words.Among(language, bracketsGroup) {
		return text
	}
	lead := leadOf(language)
	c, weakest := tokenize(language, []byte(lead+text), len(lead)), uint8(member)
	if !c.isBalanced || len(c.tokens) == 0 || c.tokens[0].kind == infix || c.tokens[0].kind == keyword || !c.endsOperand(len(c.tokens)-1) {
		return text
	}
	for i := 0; i < len(c.tokens); i = c.after(i) {
		switch t := c.tokens[i]; {
		case t.kind == separator && (c.is(i, ",") || c.is(i, ";")), i > 0 && t.opensStatement, t.kind == infix && t.level == assignment:
			return text
		case t.kind == keyword && c.isPython:
			weakest = min(weakest, conditional)
		case t.kind == infix, t.kind == prefix && i == 0:
			weakest = min(weakest, t.level)
		}
	}
	if weakest >= level || int(c.tokens[len(c.tokens)-1].end) != len(lead+text) {
		return text
	}
	return "(" + text + ")"
}

// tightened is the grip on a hole of a replacement, if that is more than the pattern has on it.
func (f *form) tightened(replacement *form, at int) uint8 {
	own := slices.Index(f.holes, replacement.holes[at])
	if level := replacement.grip(at, at); own >= 0 && f.holes[own] != "" && !isMany(f.holes[own]) && level > f.grip(own, own) {
		return level
	}
	return 0
}
