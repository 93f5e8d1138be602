package cscan

import (
	"strings"

	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/lex"
	"pith/internal/base/words"
)

// Macros whose first argument is a suite or a class, and whose second is the name.
const (
	googleTests  = "TEST TEST_F TEST_P TYPED_TEST TYPED_TEST_P GTEST_TEST GTEST_TEST_F FUZZ_TEST BENCHMARK_F BENCHMARK_DEFINE_F Test"
	methodMacros = "PHP_METHOD ZEND_METHOD"
)

// macroDeclaration reads a statement that is a macro's call and declares its
// argument. It returns the token after it, or first.
func (s *scanner) macroDeclaration(first int, in block) int {
	macro := first
	for s.Is(macro, "static extern inline typedef const") {
		macro++
	}
	name := s.Text(macro)
	if s.Kind(macro+1) != '(' || !isMacro(name) && name != "Test" && !strings.HasPrefix(name, "DEFINE_") || name == in.owner || s.Next(macro+1) > in.limit {
		return first
	}
	call := macroCall{first: first, macro: macro, name: name, after: s.Next(macro + 1)}
	call.arguments = s.arguments(macro + 1)
	switch {
	case len(call.arguments) == 0:
		return first
	case s.Kind(call.after) == '{' && call.after < in.limit:
		return s.macroWithBody(call, in)
	case s.Kind(call.after) == ';' && call.after < in.limit, s.Kind(call.after) == '=':
		return s.macroWithoutBody(call, in)
	case name == "Q_PROPERTY":
		if read := s.Seek(macro+2, call.after-1, "READ MEMBER"); read < call.after-1 {
			s.found = append(s.found, s.Declaration(decl.Property, first, read-1, call.after, call.after-1))
		}
		return call.after
	}
	return first
}

type macroCall struct {
	first, macro, after int
	name                string
	arguments           []int // the first token of each
}

func (s *scanner) arguments(open int) (starts []int) {
	for at, closer := open+1, s.At(open).Partner; at < closer; at = s.valueEnd(at, closer) + 1 {
		starts = append(starts, at)
	}
	return starts
}

// wordArgument is the argument in a place if it is one word, or -1.
func (s *scanner) wordArgument(call macroCall, place int) int {
	if place < len(call.arguments) {
		if word := call.arguments[place]; s.Kind(word) == lex.Word && s.Is(word+1, ", ) :") && !s.Is(word, notNames) {
			return word
		}
	}
	return -1
}

// macroWithBody reads TEST(Suite, Name) {…}, TEST_CASE("title") {…} and HANDLER(on_boot) {…}.
func (s *scanner) macroWithBody(call macroCall, in block) int {
	if words.Among(call.name, "NS_ENUM NS_OPTIONS NS_CLOSED_ENUM NS_ERROR_ENUM CF_ENUM CF_OPTIONS") {
		return s.macroEnum(call, in)
	}
	closer := s.At(call.after).Partner
	kind, name, owner := decl.Function, s.wordArgument(call, 0), ""
	isTest := words.Among(call.name, googleTests)
	switch title := s.title(call); {
	case (isTest || words.Among(call.name, methodMacros)) && name >= 0 && s.wordArgument(call, 1) >= 0:
		if kind, name, owner = decl.Method, call.arguments[1], s.Text(name); isTest {
			kind = decl.Test
		}
	case title >= 0:
		kind, name = decl.Test, title
	case name < 0, call.name == "Test":
		return call.first
	case call.name == "TEST", strings.Contains(call.name, "TEST_CASE"), call.name == "START_TEST":
		kind = decl.Test
	case in.inObjC:
		kind = decl.Method
	}
	found := s.Declaration(kind, call.first, name, call.after, closer)
	found.Name, found.Owner, found.Exported = decl.Title(found.Name), owner, !in.hidden && !s.Is(call.first, "static")
	if strings.HasSuffix(call.name, "TEST_SUITE") {
		found.Kind = decl.Suite
	}
	switch s.found = append(s.found, found); {
	case found.Kind == decl.Suite:
		return s.body(call.after, in)
	case kind == decl.Test:
		s.sections(call.after, closer)
	}
	s.localTypes(call.after, closer, block{hidden: true, depth: in.depth})
	return closer + 1
}

// title is the string that names a test of Catch2 or doctest, or -1.
func (s *scanner) title(call macroCall) int {
	if strings.Contains(call.name, "TEST_") || strings.Contains(call.name, "SCENARIO") {
		for _, argument := range call.arguments[:min(2, len(call.arguments))] {
			if s.Kind(argument) == lex.Text {
				return argument
			}
		}
	}
	return -1
}

// sections finds the parts of such a test, at any depth.
func (s *scanner) sections(i, limit int) {
	for ; i < limit; i++ {
		if s.Kind(i+1) == '(' && s.Kind(i+2) == lex.Text && s.Is(i, "SECTION SUBCASE GIVEN WHEN THEN AND_GIVEN AND_WHEN AND_THEN") && s.Kind(s.Next(i+1)) == '{' {
			brace := s.Next(i + 1)
			found := s.Declaration(decl.Test, i, i+2, brace, s.At(brace).Partner)
			found.Name = decl.Title(found.Name)
			s.found = append(s.found, found)
		}
	}
}

// macroEnum reads typedef NS_ENUM(NSInteger, State) {…}.
func (s *scanner) macroEnum(call macroCall, in block) int {
	closer := s.At(call.after).Partner
	last := max(closer, min(s.Seek(closer+1, in.limit, ";"), in.limit-1))
	if name := s.wordArgument(call, 1); name >= 0 {
		s.found = append(s.found, s.Declaration(decl.Enum, call.first, name, call.after, last))
	}
	s.enumerators(call.after+1, closer)
	return last + 1
}

// macroWithoutBody reads static DEFINE_MUTEX(lock); ABSL_FLAG(int, port, …); and gMock's methods.
func (s *scanner) macroWithoutBody(call macroCall, in block) int {
	kind, place := decl.Variable, 0
	switch {
	case call.name == "MOCK_METHOD":
		kind, place = decl.Method, 1
	case strings.HasPrefix(call.name, "MOCK_METHOD"), strings.HasPrefix(call.name, "MOCK_CONST_METHOD"):
		kind = decl.Method
	case call.name == "ABSL_FLAG", strings.HasPrefix(call.name, "DEFINE_PER_CPU"):
		place = 1
	case !s.Is(call.first, "static") && (!strings.HasPrefix(call.name, "DEFINE_") || in.inClass):
		return call.first
	}
	name := s.wordArgument(call, place)
	if name < 0 {
		return call.first
	}
	last := s.statementEnd(head{first: call.first, stop: call.after}, in)
	found := s.Declaration(kind, call.first, name, call.after, last)
	found.Exported = !in.hidden && !s.Is(call.first, "static")
	s.found = append(s.found, found)
	return last + 1
}
