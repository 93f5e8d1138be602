package cscan

import (
	"strings"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/lex"
)

// function reads a definition or a prototype, and returns the token after it.
func (s *scanner) function(h head, in block) int {
	body, last := h.stop, s.functionEnd(h, in)
	defined := s.Kind(last) == '}' || s.Kind(last-1) == '}' || s.dart || s.Is(last-1, "default") && !in.inClass
	if s.Kind(body) != '{' && !in.inClass && s.oldStyleBody(h, in.limit) >= 0 {
		body = s.Next(h.call.parameters)
	}
	found := s.declare(decl.Function, h, h.call.name, body, last, in)
	s.nameFunction(&found, h, in)
	// Without a type before it, this is a macro's call.
	if bare := h.call.name == h.signature && found.Kind != decl.Constructor; !defined && (bare || h.friend) {
		return last + 1
	}
	if !defined && !in.inClass {
		found.Kind = decl.Prototype
	}
	if s.found = append(s.found, found); defined && !s.dart {
		s.localTypes(body, last, block{hidden: true, depth: in.depth})
	}
	return last + 1
}

// localTypes reads the types that a function's body defines.
func (s *scanner) localTypes(i, limit int, in block) {
	for ; i < limit; i++ {
		if !s.At(i).First || !s.Is(i, "class struct union enum typedef") {
			continue
		}
		// The statement must not run out of the block that it is in.
		for in.limit = i; in.limit < limit && !s.Is(in.limit, ") ] } ;"); {
			in.limit = s.Next(in.limit)
		}
		if s.Kind(in.limit) == ';' {
			in.limit++
		}
		if h := s.readHead(i, i, in); h.typedef || s.typeBody(h, in) >= 0 {
			s.declaration(i, i, in)
		}
		i = in.limit - 1
	}
}

func (s *scanner) nameFunction(found *decl.Found, h head, in block) {
	name := h.call.name
	switch {
	case s.Is(name, "operator"):
		operator := strings.Join(strings.Fields(s.Span(name+1, h.call.parameters-1)), " ")
		if found.Name = "operator" + operator; s.Kind(name+1) == lex.Word {
			found.Name = "operator " + operator
		}
	case s.Kind(name-1) == '~':
		found.Name, found.Owner = "~"+found.Name, s.owner(name-1)
	}
	switch owner := found.Owner[strings.LastIndexByte(found.Owner, '.')+1:]; {
	case found.Name == in.owner, found.Name == owner, s.dart && s.Kind(name-1) == '.' && s.Text(name-2) == in.owner:
		found.Kind = decl.Constructor
	case owner != "":
		found.Kind = decl.Method
	}
}

// functionEnd is a function's last token, past its initialisers and its body.
func (s *scanner) functionEnd(h head, in block) int {
	i := h.stop
	switch s.Kind(i) {
	case ':':
		// In "Cart() : items{1}, size(0) {}", only the last braces are the body.
		for i = s.Seek(i, in.limit, "{ ;"); i < in.limit && s.Kind(i) == '{' && s.Is(s.Next(i), ", { ."); {
			i = s.Seek(s.Next(i), in.limit, "{ ;")
		}
	case ';', ',':
		if i = s.oldStyleBody(h, in.limit); i < 0 || in.inClass {
			return s.statementEnd(h, in)
		}
	}
	if s.Kind(i) != '{' || i >= in.limit {
		h.stop = i
		return s.statementEnd(h, in)
	}
	last := s.At(i).Partner
	for s.Is(last+1, "catch") && s.Kind(s.afterCall(last+1)) == '{' {
		last = s.At(s.afterCall(last + 1)).Partner
	}
	if s.Kind(last+1) == ';' && !s.At(last+1).First {
		last++
	}
	return last
}

// oldStyleBody is the brace of "int add(a, b) int a, b; {", or -1.
func (s *scanner) oldStyleBody(h head, limit int) int {
	const maxTokens = 200
	after := s.Next(h.call.parameters)
	for i := h.call.parameters + 1; i < after-1; i += 2 {
		if s.Kind(i) != lex.Word || !s.Is(i+1, ", )") {
			return -1
		}
	}
	limit = min(limit, after+maxTokens)
	if brace := s.Seek(after, limit, "{"); s.Kind(after) == lex.Word && brace < limit && s.Kind(brace-1) == ';' {
		return brace
	}
	return -1
}
