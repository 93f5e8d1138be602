package syntax

import (
	"strings"
	"testing"
)

func TestRegions(t *testing.T) {
	// A string is between « and », and a comment between ‹ and ›.
	for _, c := range [][2]string{
		{"go", "a(«\"b\\\"//\"», «'\"'», «`c\n\\`») ‹// \"d›\n‹/* e */›"},
		{"python", `f«"a {»b[«'c'»]«} {{d}} {»n:#x«}"» + «"{e}"» ‹# f›`},
		{"python", "«'''a\n'b'\n'''» + r«'\\''»"},
		{"javascript", "«`a ${»b(«`c ${»{d}«}`»)«}`» / 2 / x"},
		{"javascript", "a = «/[/\"]\\//»g; return «/'/»; b / c / d"},
		{"javascript", "a(‹/* b */› «/\"/»)"},
		{"typescript", "<p a={b} />; <b>Don't go to https://x, it's gone</b>"},
		{"rust", `fn a<'b>(c: &'b str) { («'"'», r«#"d"e"#», r«"\"») } ‹/* /* f */ g */›`},
		{"c", `1'000 + «'\''» + R«"x(a")x"»`},
		{"csharp", `$@«"a""{»b«}\"» + «"{c}"»`},
		{"kotlin", "«\"a $»b« ${»c«}\"» + `it's`"},
		{"swift", `«"a \(»b(c)«)"» + «#"d"e"#»`},
		{"dart", `«'a $»b«'» + r«'$c\'»`},
		{"ruby", "a(<<~B, <<~'C') ‹# d›\n«  it's #{»e«}\n  B»\n«  #{f}\nC»\ng << h"},
		{"ruby", `«%w[a [b]]» % c; $" + «"#{»d«}"»`},
		{"php", "«<p>it's<?»php #[A] «\"b $»c«\"»; ‹# d›"},
		{"shell", "echo $# \\' «\"a $(»b «\"c\"»«)\"» «'$d\\'» ‹# e›\ncat <<-EOF\n«it's\n\tEOF»\n$((1<<2))"},
		{"lua", "«[==[a]]]==]» ‹--[[b\n]]› c[d] ‹-- e›"},
		{"sql", "«'it''s'» ‹-- a›"},
		{"yaml", "a: it's b#c ‹# d›\ne: «'f'»"},
		{"vue", "‹<!-- a -->›<p b=\"c\">it's</p><script>«'d'» ‹// e›\n</script>"},
		{"java", "a = \"never closed;\nb = «\"c\"»; /* nor this"},
		{"elixir", `«~r/a"#{»b«}/» <> ?" <> c?(«~S(#{d})») ‹# e›`},
		{"ocaml", `‹(* a (* b *) *)› 'c «'"'» «{d|"|d}» { e }`},
		{"groovy", `«/it's/» + «"$»a«"» / 2 + «'$b'»`},
		{"zig", "«\\\\it's»\n«'\"'» ‹// a›"},
		{"astro", "---\n«'a'» ‹// b›\n---\n<p>it's --- c\n---"},
		{"notebook", "‹# %% [markdown]\nit's›\n‹# %%›\n«'a'»"},
		{"markdown", "it's `all` # code"},
	} {
		content := strings.NewReplacer("«", "", "»", "", "‹", "", "›", "").Replace(c[1])
		got, copied := "", 0
		for _, region := range Regions(c[0], []byte(content)) {
			open, end := "«", "»"
			if region.Kind == Comment {
				open, end = "‹", "›"
			}
			got, copied = got+content[copied:region.Start]+open+content[region.Start:region.End]+end, region.End
		}
		if got += content[copied:]; got != c[1] {
			t.Errorf("%s:\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestMaskKeepsOffsetsAndLines(t *testing.T) {
	if got := string(Mask("python", []byte("a = '''b\nc''' # d\n"))); got != "a = \"   \n   \"    \n" {
		t.Errorf("got %q", got)
	}
}
