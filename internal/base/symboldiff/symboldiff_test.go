package symboldiff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
)

func TestMatchTriesEachKeyOnWhatIsLeft(t *testing.T) {
	whole := func(s string) string { return s }
	name := func(s string) string { return strings.TrimRight(s, "0123456789") }
	got := fmt.Sprint(Match(strings.Fields("f1 f2 f3 gone 7"), strings.Fields("f4 f2 new f5 8"), whole, name))
	if want := "[{f2 f2 0} {f1 f4 1} {f3 f5 1}] [gone 7] [new 8]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestALineBelongsToTheInnermostSymbol(t *testing.T) {
	got := Owners([]syntax.Symbol{{Start: 2, End: 9}, {Start: 3, End: 4}}, 5)
	if want := []int{2, 0, 1, 1, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestChangedSignatures(t *testing.T) {
	functions := func(list string) (symbols []syntax.Symbol) {
		for signature := range strings.SplitSeq(list, ";") {
			symbols = append(symbols, syntax.Symbol{Kind: decl.Function, Qualified: signature[:1], Signature: signature})
		}
		return symbols
	}
	for _, c := range [][3]string{
		{"f(a)", "f(a,b)", "f(a,b)"},
		{"f(a,b)", "f(a, b)", ""},
		{"f(a)", "g(b)", ""},
		{"f(a)", "f(b);f(a)", ""},
		{"f(a)", "f(b);f(c)", "f(b);f(c)"},
		{"f(a);f(a)", "f(a);f(b)", ""},
		{"f(a);f(b)", "f(a);f(a)", ""},
	} {
		var got []string
		for _, symbol := range ChangedSignatures(functions(c[0]), functions(c[1])) {
			got = append(got, symbol.Signature)
		}
		if strings.Join(got, ";") != c[2] {
			t.Errorf("%s to %s: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}
