package cscan

import (
	"bytes"
	"strings"

	"pith/internal/base/syntax/lex"
)

const (
	specifiers   = "static extern inline const volatile constexpr consteval constinit virtual explicit friend typedef mutable register thread_local typename"
	typeKeywords = "void int char long short unsigned signed double float bool auto struct class union enum"
	operators    = "return else do case goto throw new delete sizeof co_return co_await co_yield using namespace operator if while for switch and or not"
	extensions   = "__attribute__ __attribute __declspec __asm__ __asm alignas _Alignas"
	// cppOnly are the keywords of C++ that C code uses as names.
	cppOnly = "new delete class template private public protected namespace operator try catch throw virtual friend explicit using typename " +
		"and or not xor concept requires export mutable"
)

// IsKeyword reports whether a token is a word that C or C++ reserves.
func IsKeyword(t *lex.Tokens, i int) bool {
	const others = "break continue default defined true false nullptr template this public private protected try catch noexcept override final decltype"
	return t.Is(i, specifiers) || t.Is(i, typeKeywords) || t.Is(i, operators) || t.Is(i, extensions) || t.Is(i, others)
}

// Plain copies C or C++ without what defeats a grammar: directives, branches that would
// open a bracket twice, and macros that stand where no name can. Every offset stays.
func Plain(text []byte, rules lex.Rules) []byte {
	p := plainer{scanner: scanner{Tokens: rules.Tokens(text)}, types: map[string]bool{}}
	p.preprocess(func(int, int) {})
	p.Pair()
	isCPP := false
	for i := range p.Len() {
		if p.Is(i, "class struct") {
			p.types[p.Text(i+1)], p.types[p.Text(i+2)] = !p.Is(i+3, "{ :") || p.Kind(i+2) != lex.Word, p.Is(i+3, "{ :")
		}
		isCPP = isCPP || p.isCPP(i)
	}
	code := bytes.Clone(text)
	lex.Blank(code)
	holdsCode := []bool{false} // for each open brace
	for i, before, earlier := 0, -1, -1; i < p.Len(); {
		if after := p.afterMacro(i, before, earlier, holdsCode[len(holdsCode)-1]); after > i {
			i = after
			continue
		}
		token := p.At(i)
		if copy(code[token.Start:], text[token.Start:token.End]); !isCPP && p.Is(i, cppOnly) {
			code[token.Start] = '_'
		}
		if token.Kind == '{' {
			holdsCode = append(holdsCode, holdsCode[len(holdsCode)-1] || !p.opensDeclarations(i))
		} else if token.Kind == '}' && len(holdsCode) > 1 {
			holdsCode = holdsCode[:len(holdsCode)-1]
		}
		if !p.Is(before, "const volatile") {
			earlier = before
		}
		before, i = i, i+1
	}
	return code
}

type plainer struct {
	scanner
	// types are those that the file declares, which are no macros whatever their letters.
	types map[string]bool
}

func (p *plainer) isCPP(i int) bool {
	return p.Is(i, "::") || p.Is(i, "template operator") && p.Is(i+1, "< = (") || p.Is(i, "public private") && p.Kind(i+1) == ':' ||
		p.Is(i, "class namespace new delete throw using virtual explicit try") && (p.Kind(i+1) == lex.Word || p.Kind(i+1) == '{') && !p.Is(i-1, "struct")
}

// opensDeclarations tells the brace of a namespace or a class from that of a function or a value.
func (p *plainer) opensDeclarations(brace int) bool {
	for i := brace - 1; i >= max(0, brace-100) && !p.Is(i, "; { } ="); i = p.Previous(i) {
		if p.Kind(i) == ')' && !isMacro(p.Text(p.At(i).Partner-1)) && !p.Is(p.At(i).Partner-1, extensions) {
			return false
		}
		if p.Is(i, "namespace class struct union extern") {
			return true
		}
	}
	return false
}

// afterMacro gives the token after a macro that a grammar would stumble on, or else i.
// before is the last token that was kept, and earlier the one before that, apart from const.
func (p *plainer) afterMacro(i, before, earlier int, inCode bool) int {
	if p.Kind(i) != lex.Word {
		return i
	}
	name, after := p.Text(i), i+1
	hasArguments := p.Kind(after) == '('
	if hasArguments {
		after = p.Next(after)
	}
	switch {
	case p.Is(i, extensions) && hasArguments, p.Is(i, "restrict __restrict __restrict__ __extension__ __inline __inline__ _Noreturn _Nullable _Nonnull"):
		return after
	case !isMacro(name) && (!strings.HasPrefix(name, "__") || p.Kind(after) != lex.Word) || p.types[name]:
		return i
	}
	isName := func(i int) bool { return p.Kind(i) == lex.Word && !IsKeyword(p.Tokens, i) }
	startsStatement := before < 0 || p.Is(before, "; { }") || p.Kind(before) == ':' && p.Is(before-1, "public private protected")
	var stumbles bool
	switch {
	case p.Is(before, "class struct union enum"):
		stumbles = isName(after) && (hasArguments || p.Is(before, "class") || p.Is(after+1, "{ : final ::"))
	case startsStatement && hasArguments && !inCode:
		stumbles = !p.Is(after, "{ , } : const") || p.Kind(after) == '}' && p.At(after).First
	case startsStatement && p.At(after).First && (after == p.Len() || p.Is(after, "~ [ ::") || p.Kind(after) == '}' && (hasArguments || !inCode)):
		stumbles = true
	case p.Kind(after) == lex.Word && !p.Is(after, "and or override final noexcept") && !p.Is(before, operators):
		// It stands before a type, or between a type and a name.
		stumbles = hasArguments && (startsStatement || !inCode) || p.Is(after, typeKeywords) || p.Is(after, operators) && !p.Is(after, "operator") ||
			p.Is(after, "template public private protected") || p.Is(after, specifiers) && !p.Is(after+1, "* &") ||
			isName(after) && (p.Is(after+1, "* & <") || p.Is(after+1, "::") && !inCode || p.Kind(after+1) == lex.Word && !isMacro(p.Text(after+1))) ||
			isName(before) || p.Is(before, "* & )") || p.Is(before, typeKeywords)
	case !p.Is(after, "; { = , ) : -> override final noexcept"):
	case p.Kind(before) == ')':
		stumbles = !inCode && p.Kind(p.At(before).Partner-1) != '=' && (p.Kind(p.At(before).Partner-1) == lex.Word || !p.Is(after, ", )"))
	case p.Is(before, "const override noexcept final"):
		stumbles = p.Kind(earlier) == ')' || !p.Is(before, "const")
	case isName(before), p.Kind(before) == ']':
		// It follows a declared name, as in "int count GUARDED_BY(lock);".
		stumbles = isName(earlier) || p.Is(earlier, "* & >") || p.Is(earlier, typeKeywords) && !p.Is(earlier, "struct class union enum") || p.Kind(before) == ']'
	}
	if stumbles {
		return after
	}
	return i
}
