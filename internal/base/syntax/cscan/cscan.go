// Package cscan finds the declarations of C, C++, Objective-C and Dart, which put
// the type first. It goes by the shape of a statement, so that unknown macros and
// half-written code cost at most that statement. It never expands a macro.
package cscan

import (
	"slices"
	"strings"

	"pith/internal/base/scan"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/lex"
)

const maxNesting = 40

type scanner struct {
	*lex.Tokens
	out   *decl.Builder
	dart  bool
	found []decl.Found
}

// block is the block whose statements are being read.
type block struct {
	limit   int    // the token that closes it
	owner   string // the name of the class, if it is one's body
	inClass bool
	inObjC  bool // between @interface or @implementation and @end
	hidden  bool // private, or in a namespace without a name
	depth   int
}

// ScanC adds the declarations of C or C++.
func ScanC(out *decl.Builder, rules lex.Rules) {
	s := scanner{Tokens: rules.Tokens(out.Text), out: out}
	s.preprocess(s.directive)
	s.Pair()
	s.block(0, block{limit: s.Len()})
	out.AddAll(withoutForwardDeclarations(s.found))
}

// withoutForwardDeclarations drops the prototypes of functions that the same file defines.
func withoutForwardDeclarations(found []decl.Found) []decl.Found {
	defined := map[string]bool{}
	for _, one := range found {
		defined[one.Name] = defined[one.Name] || one.Kind == decl.Function
	}
	return slices.DeleteFunc(found, func(one decl.Found) bool { return one.Kind == decl.Prototype && defined[one.Name] })
}

func (s *scanner) block(i int, in block) {
	if in.depth++; in.depth > maxNesting {
		return
	}
	for i < in.limit {
		if next := s.label(i, &in); next > i {
			i = next
		} else if s.dart {
			i = max(s.dartStatement(i, in), s.Next(i))
		} else {
			i = max(s.cStatement(i, in), s.Next(i))
		}
	}
}

// label passes "public:" and its kin.
func (s *scanner) label(i int, in *block) int {
	if !s.Is(i, "public private protected signals Q_SIGNALS") {
		return i
	}
	for colon := i + 1; colon <= i+2; colon++ {
		if s.Kind(colon) == ':' {
			in.hidden = s.Is(i, "private")
			return colon + 1
		}
	}
	return i
}

// cStatement reads one statement, and returns the token after it.
func (s *scanner) cStatement(first int, in block) int {
	if next := s.objectiveC(first, in); next > first {
		return next
	}
	if next := s.macroDeclaration(first, in); next > first {
		return next
	}
	keyword := first
	if s.Is(keyword, "inline export") {
		keyword++
	}
	switch {
	case s.Kind(first) == ';', s.Kind(first) == '{':
		return s.Next(first)
	case s.Is(first, "extern") && s.Kind(first+1) == lex.Text && s.Kind(first+2) == '{':
		return s.body(first+2, in)
	case s.Is(keyword, "namespace"):
		return s.namespace(first, keyword, in)
	case s.Is(first, "static_assert _Static_assert return"), in.depth == 1 && s.Is(keyword, "module import") && s.Kind(keyword+1) != '*' && s.Seek(keyword, in.limit, "; ( =") == s.Seek(keyword, in.limit, ";"),
		s.Is(first, "using") && s.Seek(first, s.Seek(first, in.limit, ";"), "=") == s.Seek(first, in.limit, ";"):
		return s.Seek(first, in.limit, ";") + 1
	case s.standsAlone(first, in):
		return s.afterCall(first)
	}
	return s.declaration(first, first, in)
}

// body reads the statements between braces, and returns the token after them.
func (s *scanner) body(brace int, in block) int {
	in.limit = s.At(brace).Partner
	s.block(brace+1, in)
	return in.limit + 1
}

func (s *scanner) namespace(first, keyword int, in block) int {
	brace := s.Seek(keyword, in.limit, "{ ;")
	if s.Kind(brace) != '{' || brace == in.limit {
		return brace + 1
	}
	name := keyword + 1
	for s.Is(name+1, "::") {
		name += 2
	}
	if s.Kind(name) == lex.Word {
		found := s.Declaration(decl.Namespace, first, name, brace, s.At(brace).Partner)
		found.Owner = s.owner(name)
		s.found = append(s.found, found)
	} else {
		in.hidden = true
	}
	return s.body(brace, in)
}

// standsAlone recognises a macro that is a whole statement without a semicolon, as Q_OBJECT is.
func (s *scanner) standsAlone(first int, in block) bool {
	next := s.afterCall(first)
	if !isMacro(s.Text(first)) && !s.Is(first, "_Pragma __pragma") || !s.At(next).First && next < in.limit || s.Is(next, "{ : ; =") {
		return false
	}
	gap := string(s.Source[s.At(next-1).End:s.At(next).Start])
	return next >= in.limit || strings.Count(gap, "\n") > 1 ||
		s.Is(next, "namespace class struct enum typedef template using extern public private protected signals") ||
		isMacro(s.Text(next)) && s.At(s.afterCall(next)).First && s.Kind(s.afterCall(next)) != '{'
}

// afterCall is the token after a word and its arguments, if it has any.
func (s *scanner) afterCall(word int) int {
	if s.Kind(word+1) == '(' {
		return s.Next(word + 1)
	}
	return word + 1
}

// isMacro recognises names such as API, PyAPI_FUNC and __BEGIN_DECLS.
func isMacro(name string) bool {
	if _, tail, found := strings.Cut(strings.TrimLeft(name, "_"), "_"); found && len(tail) > 3 {
		name = tail
	}
	return len(name) > 1 && name == strings.ToUpper(name) && name != strings.ToLower(name) && scan.IsWordByte(name[0])
}

// afterAngles is the token after the template arguments that open at i, or i+1 if they never close.
func (s *scanner) afterAngles(i, limit int) int {
	const maxTokens = 400
	for at, depth := i, 0; at < min(limit, i+maxTokens) && !s.Is(at, "; {"); at = s.Next(at) {
		if s.Kind(at) == '<' {
			depth++
		} else if s.Kind(at) == '>' {
			if depth--; depth == 0 {
				return at + 1
			}
		}
	}
	return i + 1
}

// beforeAngles is the token before the template arguments that end at i, or i if none do.
func (s *scanner) beforeAngles(i int) int {
	const maxTokens = 400
	for at, depth := i, 0; s.Kind(i) == '>' && at > max(0, i-maxTokens) && !s.Is(at, "; }"); at-- {
		if s.Kind(at) == '>' {
			depth++
		} else if s.Kind(at) == '<' {
			if depth--; depth == 0 {
				return at - 1
			}
		}
	}
	return i
}

// owner is the A.B of A::B<T>::name.
func (s *scanner) owner(name int) (owner string) {
	for s.Is(name-1, "::") && s.Kind(s.beforeAngles(name-2)) == lex.Word && !s.Is(name-2, "void int bool const") {
		name = s.beforeAngles(name - 2)
		owner = strings.TrimSuffix(s.Text(name)+"."+owner, ".")
	}
	return owner
}
