package cscan

import (
	"bytes"
	"strings"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/lex"
)

// ScanObjectiveC is ScanC, but finds nothing in MATLAB or Mercury, whose files also end in .m.
func ScanObjectiveC(out *decl.Builder, rules lex.Rules) {
	for line := range bytes.Lines(out.Text) {
		for _, mark := range [...]string{"#import", "#include", "@import", "@interface", "@implementation", "@protocol"} {
			if lex.HasPrefix(line, mark) {
				ScanC(out, rules)
				return
			}
		}
	}
}

// objectiveC reads a statement that C does not have, and returns the token after it, or first.
// A header may hold these, so they are read in any C.
func (s *scanner) objectiveC(first int, in block) int {
	at := first
	for s.Kind(at) == lex.Word && isMacro(s.Text(at)) || s.Is(at, "__attribute__") {
		at = s.afterCall(at)
	}
	switch {
	case in.inObjC && s.Is(first, "- +"):
		return s.method(first, in)
	case s.Kind(at) != '@' || at >= in.limit:
		return first
	case s.Is(at+1, "interface implementation") || s.Is(at+1, "protocol") && !s.Is(at+3, "; ,"):
		return s.objectiveCType(first, at+1, in)
	case s.Is(at+1, "property"):
		return s.property(first, s.afterCall(at+1), in)
	case s.Is(at+1, "import"):
		s.out.Import(s.At(at).Start, decl.Import{Path: s.Span(at+2, s.Seek(at, in.limit, ";")-1), Wildcard: true, System: true})
	case !s.Is(at+1, "class protocol synthesize dynamic compatibility_alias"):
		return at + 2
	}
	return s.Seek(at, in.limit, ";") + 1
}

// objectiveCType reads from @interface to @end.
func (s *scanner) objectiveCType(first, keyword int, in block) int {
	name, end := keyword+1, keyword+1
	for end < in.limit && (s.Kind(end) != '@' || !s.Is(end+1, "end interface implementation")) {
		end = s.Next(end)
	}
	end = min(end, in.limit)
	last := end - 1
	if s.Is(end+1, "end") && end+1 < in.limit {
		last = end + 1
	}
	kind, members := decl.Class, name+1
	// As in GENERIC_CLASS(NSArray, T).
	if s.Kind(name+1) == '(' && s.Kind(name+3) == ',' {
		name, members = name+2, s.Next(name+1)
	}
	if s.Is(keyword, "protocol") {
		kind = decl.Interface
	} else if s.Is(keyword, "implementation") {
		kind = decl.Impl
	}
	for members < end && (s.Is(members, ": < (") || s.Kind(members-1) == ':') {
		if s.Kind(members) == '(' && kind == decl.Class {
			kind = decl.Extension
		}
		if s.Kind(members) == '<' {
			members = s.afterAngles(members, end)
		} else {
			members = s.Next(members)
		}
	}
	if name >= end || s.Kind(name) != lex.Word {
		return last + 1
	}
	found := s.Declaration(kind, first, name, members, last)
	found.Head = s.At(keyword - 1).Start
	s.found = append(s.found, found)
	if s.Kind(members) == '{' && members < end {
		members = s.body(members, block{inClass: true, hidden: true, depth: in.depth})
	}
	inside := len(s.found)
	s.block(members, block{limit: end, inObjC: true, depth: in.depth})
	// Plain C between the methods does not belong to the class.
	for i := inside; i < len(s.found); i++ {
		s.found[i].Unowned = s.found[i].Kind == decl.Function || s.found[i].Kind == decl.Variable || s.found[i].Kind == decl.Constant && !s.found[i].Exported
	}
	return last + 1
}

// method is named by the first word of its selector, which is the word to search for.
func (s *scanner) method(first int, in block) int {
	name := first + 1
	if s.Kind(name) == '(' {
		name = s.Next(name)
	}
	body := name
	for body < in.limit && !s.Is(body, "{ ;") && (!s.At(body).First || !s.Is(body, "- + @")) {
		body = s.Next(body)
	}
	last := body
	if s.Kind(body) == ';' && s.Kind(body+1) == '{' {
		last++
	}
	if last = min(s.Next(last), in.limit) - 1; s.Is(body, "- + @") {
		last = body - 1
	}
	if name < body && name <= last && s.Kind(name) == lex.Word {
		s.found = append(s.found, s.Declaration(decl.Method, first, name, body, last))
	}
	return last + 1
}

func (s *scanner) property(first, typeAt int, in block) int {
	last := min(s.Seek(typeAt, in.limit, ";"), in.limit-1)
	// Availability is written after the name, in capitals.
	stop := last
	for before := s.beforeMacro(stop); before > typeAt+1; before = s.beforeMacro(stop) {
		stop = before
	}
	for _, name := range s.declarators(typeAt, stop) {
		s.found = append(s.found, s.Declaration(decl.Property, first, name, last, last))
	}
	return last + 1
}

// beforeMacro is where the macro such as API_AVAILABLE(…) that ends before a token starts, or -1.
func (s *scanner) beforeMacro(i int) int {
	if i--; s.Kind(i) == ')' {
		i = s.Previous(i)
	}
	if name := s.Text(i); s.Kind(i) == lex.Word && isMacro(name) && strings.Contains(name, "_") {
		return i
	}
	return -1
}
