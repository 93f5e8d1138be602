package cscan

import "pith/internal/base/syntax/lex"

// head is the part of a declaration before its body or its value.
type head struct {
	first, signature int // where it starts, with and without annotations
	stop             int // the token that ended it
	keyword          int // of a class, struct, union or enum, or -1
	call             call
	typedef, static  bool
	constant, friend bool
}

// call is a name with parameters. Of several in a head, all but one are macros.
type call struct {
	name, parameters int
	likelihood       int // that this one is the function; 0 for none
	pointer          bool
}

// These take parentheses, and yet never name a function.
const notNames = "__attribute__ __attribute __declspec __asm__ __asm asm alignas _Alignas decltype typeof __typeof__ sizeof _Atomic " +
	"noexcept throw requires explicit Function void int char long short unsigned double float bool const final static late if while for switch"

// readHead goes as far as a semicolon, a brace, a value, a comma or a colon.
func (s *scanner) readHead(first, signature int, in block) head {
	h := head{first: first, signature: signature, keyword: -1}
	for i := signature; ; {
		switch h.stop = i; {
		case i >= in.limit, s.Is(i, "; { = , : =>"):
			h.stop = min(i, in.limit)
			return h
		case s.Kind(i) == '<':
			i = s.afterAngles(i, in.limit)
			continue
		case s.Is(i, "requires") && s.Is(i-1, "requires & |") && s.Kind(s.afterCall(i)) == '{' && (s.Kind(i-1) != '&' || s.Seek(signature, i, "requires") < i):
			// These braces hold requirements, and the body is still to come.
			i = s.afterCall(i)
		case s.Is(i, "operator") && s.Seek(i, min(i+12, in.limit), "( ;") < min(i+12, in.limit):
			parameters := s.Seek(i+2, min(i+12, in.limit), "( ;")
			if s.Kind(i+1) == '(' {
				parameters = s.Next(i + 1)
			}
			if s.Kind(parameters) == '(' {
				h.call, i = call{name: i, parameters: parameters, likelihood: 5}, parameters
			}
		case s.Kind(i) == '(':
			if found := s.readCall(i, signature); found.likelihood > h.call.likelihood || found.likelihood == 1 && h.call.likelihood == 1 {
				h.call = found
			}
		case s.Is(i, "class struct union enum") && h.keyword < 0:
			h.keyword = i
		case s.Kind(i) == lex.Word:
			h.typedef, h.static = h.typedef || s.Is(i, "typedef using concept"), h.static || s.Is(i, "static")
			h.constant, h.friend = h.constant || s.Is(i, "const constexpr"), h.friend || s.Is(i, "friend")
		}
		i = s.Next(i)
	}
}

// readCall judges the parentheses at a token.
func (s *scanner) readCall(open, first int) call {
	closer, name := s.At(open).Partner, s.beforeAngles(open-1)
	if !s.dart && (s.Kind(closer+1) == '(' || s.Kind(closer+1) == '[' && s.Kind(open+1) == '*') {
		if inner, found := s.parenthesized(open, closer); found {
			return inner
		}
	}
	if name < first || s.Kind(name) != lex.Word || s.Is(name, notNames) {
		return call{}
	}
	// As in zlib's "int inflate OF((int flush))".
	if s.Kind(open+1) == '(' && s.At(open+1).Partner == closer-1 && !s.dart {
		if name-1 > first && s.Kind(name-1) == lex.Word && s.Kind(closer+1) == ';' && isMacro(s.Text(name)) {
			return call{name: name - 1, parameters: open, likelihood: 3}
		}
		return call{}
	}
	found := call{name: name, parameters: open, likelihood: 1}
	if !isMacro(s.Text(name)) || s.dart {
		found.likelihood += 2
	}
	if name > first && s.Kind(name-1) != ')' || found.likelihood > 1 && (name > first || s.Is(closer+1, "const noexcept override")) {
		found.likelihood++
	}
	return found
}

// parenthesized reads (*name)(int), (name)(int) and (*name(int))(int).
func (s *scanner) parenthesized(open, closer int) (call, bool) {
	inner := s.Seek(open+1, closer, "( [")
	star := s.Seek(open+1, inner, "* & ^")
	switch name := inner - 1; {
	case s.Kind(name) != lex.Word || star == inner && (closer != open+2 || isMacro(s.Text(open-1)) && s.Kind(open-2) != lex.Word):
		return call{}, false
	case s.Kind(inner) == '(':
		return call{name: name, parameters: inner, likelihood: 4}, true
	default:
		return call{name: name, parameters: closer + 1, likelihood: 4, pointer: star < inner}, true
	}
}

// lastName is the word that a variable's declarator, up to a token, declares; or -1.
func (s *scanner) lastName(from, stop int) int {
	name := -1
	for i := from; i < stop; i = s.Next(i) {
		switch {
		case s.Kind(i) == '<':
			i = s.afterAngles(i, stop) - 1
		case s.Kind(i) != lex.Word, s.Is(i, notNames), s.Kind(i+1) == '(' && name >= 0:
		case name > from && !s.Is(name-1, "struct enum union class const static extern unsigned typedef volatile ::") && s.isTrailingMacro(name, i):
		default:
			name = i
		}
	}
	return name
}

// isTrailingMacro recognises the UNUSED of "int count UNUSED".
func (s *scanner) isTrailingMacro(name, word int) bool {
	text := s.Text(word)
	return !s.dart && s.Kind(word-1) != '*' && !isMacro(s.Text(name)) && len(text) > 2 && (text[:2] == "__" && s.Text(name)[0] != '_' || word > name+1 && s.Kind(word-1) == ']')
}
