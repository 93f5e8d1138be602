package cscan

import (
	"strings"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/lex"
)

// declaration reads a type, a function or variables, and returns the token after it.
func (s *scanner) declaration(first, signature int, in block) int {
	h := s.readHead(first, signature, in)
	if h.stop == signature {
		return s.Next(h.stop)
	}
	if brace := s.typeBody(h, in); brace >= 0 {
		return s.typeDefinition(h, brace, in)
	}
	if h.call.likelihood > 0 && !h.call.pointer && !h.typedef && !s.Is(signature, "using") && s.isFunction(h) {
		return s.function(h, in)
	}
	return s.variables(h, in)
}

// isFunction tells "Cart total(int)" from "Cart cart(1)" and from "LIST(int) items".
func (s *scanner) isFunction(h head) bool {
	if s.Kind(h.stop) == '{' || s.dart {
		return true
	}
	if s.annotatesVariable(h) {
		return false
	}
	after, argument := s.Next(h.call.parameters), s.Kind(h.call.parameters+1)
	isType := h.call.likelihood <= 2 && after < h.stop && (s.Kind(after) == '*' || s.Kind(after) == lex.Word && !s.Is(after, "const override noexcept") && s.oldStyleBody(h, s.Len()) < 0)
	return argument != lex.Number && argument != lex.Text && !isType
}

// annotatesVariable recognises the macro in "int count GUARDED_BY(lock)", which follows both a type and a name.
func (s *scanner) annotatesVariable(h head) bool {
	const specifiers = "struct enum union class const static extern inline virtual volatile constexpr friend typename ::"
	name := h.call.name - 1
	return h.call.likelihood <= 2 && name > h.signature && s.Kind(name) == lex.Word && !s.Is(name, notNames) && !isMacro(s.Text(name)) &&
		!s.Is(name-1, specifiers) && !isMacro(s.Text(name-1)) && (s.Kind(name-1) == lex.Word || s.Is(name-1, "* & >"))
}

// typeBody is the brace of a class, struct, union or enum that a head defines, or -1.
func (s *scanner) typeBody(h head, in block) int {
	if h.keyword < 0 || h.call.likelihood > 2 && h.call.name > h.keyword+1 || !s.Is(h.stop, "{ :") {
		return -1
	}
	if h.call.likelihood > 0 && s.Next(h.call.parameters) == h.stop && h.call.name > h.keyword+1 {
		return -1
	}
	if brace := s.Seek(h.stop, in.limit, "{ ;"); brace < in.limit && s.Kind(brace) == '{' {
		return brace
	}
	return -1
}

func (s *scanner) typeDefinition(h head, brace int, in block) int {
	kind, closer := strings.Replace(s.Text(h.keyword), "union", decl.Struct, 1), s.At(brace).Partner
	tag := -1
	for i := h.keyword + 1; i < h.stop; i = s.Next(i) {
		if s.Kind(i) == '<' {
			i = s.afterAngles(i, h.stop) - 1
		} else if s.Kind(i) == lex.Word && s.Kind(i+1) != '(' && !s.Is(i, "class struct final sealed") && (tag < 0 || isMacro(s.Text(tag)) || !isMacro(s.Text(i))) {
			tag = i
		}
	}
	last := closer
	if !s.At(closer+1).First || s.Kind(closer+1) == ';' || h.typedef && s.At(closer+1).Indent > 0 || h.typedef && s.Is(closer+2, "; ,") {
		last = min(s.Seek(closer+1, in.limit, ";"), in.limit-1)
	}
	// The members belong to the last name: the tag, or else the first that a typedef gives.
	names := s.declarators(closer+1, last)
	for i := len(names) - 1; i >= 0; i-- {
		found := s.declare(decl.Variable, h, names[i], brace, last, in)
		if h.typedef {
			if found.Kind = decl.Type; i == 0 && tag < 0 {
				found.Kind = kind
			}
		}
		if found.Name != s.Text(tag) {
			s.found = append(s.found, found)
		}
	}
	if tag >= 0 {
		s.found = append(s.found, s.declare(kind, h, tag, brace, last, in))
	}
	if kind == decl.Enum {
		s.enumerators(brace+1, closer)
	} else {
		s.body(brace, block{owner: s.Text(tag), inClass: true, hidden: in.hidden || kind == decl.Class, depth: in.depth})
	}
	return last + 1
}

func (s *scanner) declare(kind string, h head, name, body, last int, in block) decl.Found {
	found := s.Declaration(kind, h.first, name, body, last)
	found.Head, found.Owner = s.At(h.signature).Start, s.owner(name)
	if found.Exported = !in.hidden && (!h.static || in.inClass); s.dart {
		found.Exported = !strings.HasPrefix(found.Name, "_")
	}
	return found
}

func (s *scanner) enumerators(first, limit int) {
	for first < limit {
		comma, name := s.Seek(first, limit, ","), s.afterAnnotations(first)
		if name < comma && s.Kind(name) == lex.Word && (s.dart || s.Kind(name+1) != '(') {
			s.found = append(s.found, s.Declaration(decl.Constant, first, name, comma, comma-1))
		}
		first = comma + 1
	}
}

// declarators finds the names in "a = 1, *b, c[2]".
func (s *scanner) declarators(first, limit int) (names []int) {
	for first < limit {
		h := s.readHead(first, first, block{limit: limit})
		if h.call.pointer {
			names = append(names, h.call.name)
		} else if name := s.lastName(first, h.stop); name >= 0 {
			names = append(names, name)
		}
		first = s.valueEnd(h.stop, limit) + 1
	}
	return names
}

// valueEnd is the comma after a declarator's value, or the limit.
func (s *scanner) valueEnd(i, limit int) int {
	for i < limit && s.Kind(i) != ',' {
		if s.Kind(i) == '<' {
			i = s.afterAngles(i, limit)
		} else {
			i = s.Next(i)
		}
	}
	return i
}

func (s *scanner) variables(h head, in block) int {
	last := s.statementEnd(h, in)
	name := s.lastName(h.signature, h.stop)
	if h.call.pointer || h.typedef && h.call.likelihood > 2 || h.call.likelihood > 2 && name < h.call.name {
		name = h.call.name
	}
	isForward := h.keyword >= 0 && !h.typedef && (name == h.keyword+1 || s.Is(name-1, "class struct") || isMacro(s.Text(name-1)) && name == h.keyword+2)
	if name <= h.signature || isForward || h.friend || s.Is(h.signature, "template") && s.Kind(h.signature+1) != '<' {
		return last + 1
	}
	kind := decl.Variable
	if h.typedef {
		kind = decl.Type
	} else if h.constant && s.Kind(name-1) != '*' {
		kind = decl.Constant
	}
	names := []int{name}
	if !s.Is(name-1, "using") {
		names = append(names, s.declarators(s.valueEnd(h.stop, last)+1, last)...)
	}
	for _, name := range names {
		found := s.declare(kind, h, name, last+1, last, in)
		found.Body = lex.LineEnd(s.Source[:max(found.Body, found.NameAt)], found.NameAt)
		s.found = append(s.found, found)
	}
	return last + 1
}

// statementEnd is a statement's semicolon or, if that is missing, the last token before the next statement.
func (s *scanner) statementEnd(h head, in block) int {
	i := h.stop
	for ; i < in.limit && s.Kind(i) != ';'; i = s.Next(i) {
		if token := s.At(i); token.First && token.Kind == lex.Word && token.Indent <= s.At(h.first).Indent && s.Kind(i+1) == lex.Word {
			return i - 1
		}
	}
	return min(i, in.limit-1)
}
