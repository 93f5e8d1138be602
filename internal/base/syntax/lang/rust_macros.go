package lang

import (
	"bytes"
	"strings"

	"pith/internal/base/syntax/lex"
)

// unwrapRustMacros blanks the "name! {" and "}" around items, as in lazy_static! { static ref A },
// which the grammar would otherwise take for a list of tokens.
func unwrapRustMacros(text []byte, rules lex.Rules) []byte {
	if !bytes.Contains(text, []byte("!")) {
		return text
	}
	u := rustUnwrapper{rules.Tokens(text).Paired(), bytes.Clone(text)}
	for i := 0; i < u.Len(); i++ {
		if u.Is(i, "macro_rules") {
			i = u.Next(i+3) - 1
		}
		if u.Is(i, "ref") && u.Is(i-1, "static") {
			u.blank(i, i)
		}
		bang := i + 1
		for u.At(i).First && u.Is(bang, "::") {
			bang += 2
		}
		if !u.At(i).First || u.Kind(i) != lex.Word || u.Kind(bang) != '!' || !u.Is(bang+1, "{ (") {
			continue
		}
		if name := u.Text(bang - 1); strings.Contains(name, "quote") || name == "stringify" {
			i = u.Next(bang+1) - 1
		} else if u.unwrap(name, bang+1) {
			u.blank(i, bang)
		}
	}
	return u.text
}

type rustUnwrapper struct {
	*lex.Tokens
	text []byte
}

const rustItems = "fn struct enum trait impl mod type use static"

func (u rustUnwrapper) blank(first, last int) {
	start := u.At(first).Start
	lex.Blank(u.text[start:max(start, u.At(last).End)])
}

// unwrap blanks a macro's brackets if items lie between them.
func (u rustUnwrapper) unwrap(name string, opener int) bool {
	closer := u.At(opener).Partner
	switch keyword := u.Seek(opener+1, closer, rustItems); {
	case name == "cfg_if":
		u.branches(opener+1, closer)
	case keyword == closer, u.Seek(opener+1, closer, "if =>") < closer:
		return false
	case u.Kind(opener) == '(' && (u.Seek(opener+1, keyword, ", ; : < &") < keyword || u.Kind(keyword+1) != lex.Word):
		return false
	case name == "bitflags":
		u.flags(opener+1, closer)
	}
	u.blank(opener, opener)
	// The last item may lack its semicolon, as in thread_local!(static A: B = c).
	if u.blank(closer, closer); u.Kind(closer+1) != ';' && !u.Is(closer-1, "; }") && u.At(closer).End > u.At(closer).Start {
		u.text[u.At(closer).Start] = ';'
	}
	return true
}

// branches keeps the items of each "if #[cfg(…)] { … } else { … }".
func (u rustUnwrapper) branches(first, limit int) {
	for brace := u.Seek(first, limit, "{"); brace < limit; brace = u.Seek(first, limit, "{") {
		u.blank(first, brace)
		first = u.Next(brace)
		u.blank(first-1, first-1)
	}
}

// flags turns "struct Mode: u8 { const READ = 1; }" into a struct that has a field for each flag.
func (u rustUnwrapper) flags(first, limit int) {
	for keyword := u.Seek(first, limit, "struct"); keyword < limit; keyword = u.Seek(keyword+1, limit, "struct") {
		brace := u.Seek(keyword, limit, "{ ;")
		if u.Kind(brace) != '{' {
			continue
		}
		u.blank(keyword+2, brace-1)
		closer := u.At(brace).Partner
		for flag := u.Seek(brace+1, closer, "const"); flag < closer; flag = u.Seek(flag+1, closer, "const") {
			if end := u.Seek(flag, closer, ";"); u.Kind(flag+2) == '=' && end > flag+3 && end < closer {
				copy(u.text[u.At(flag).Start:], "pub  ")
				u.text[u.At(flag+2).Start], u.text[u.At(end).Start] = ':', ','
				// The value's last byte stands for a type, so that the field ends where the flag does.
				u.blank(flag+3, end-1)
				u.text[u.At(end-1).End-1] = 'x'
			}
		}
	}
}
