package syntax

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pith/internal/base/syntax/lang"
	"pith/internal/base/text"
)

func places(symbols []Symbol) string {
	var described []string
	for _, symbol := range symbols {
		described = append(described, symbol.Qualified+" "+text.Range(symbol.Start, symbol.End))
	}
	return strings.Join(described, ", ")
}

// checkShape holds what every user of an outline relies on, whatever the text.
func checkShape(t *testing.T, name string, content []byte, outline *Outline) {
	t.Helper()
	if strings.Contains(outline.Problem, "parser") {
		t.Fatalf("%s: %s, on %q", name, outline.Problem, content)
	}
	lines := text.NewLines(content)
	for i, s := range outline.Symbols {
		fits := 0 <= s.StartByte && s.StartByte < s.EndByte && s.EndByte <= len(content) &&
			s.Start == lines.At(s.StartByte) && s.End == lines.At(s.EndByte-1) && s.Start <= s.Line && s.Line <= s.End &&
			strings.HasSuffix(s.Qualified, s.Name) && s.Parent < i && (i == 0 || outline.Symbols[i-1].StartByte <= s.StartByte) &&
			(s.Parent < 0 || s.EndByte <= outline.Symbols[s.Parent].EndByte)
		if !fits {
			t.Fatalf("%s: symbol %d is %+v, in %q", name, i, s, content)
		}
	}
}

func TestEverySymbolIsFoundByItsName(t *testing.T) {
	parser := newParser(t, "")
	for name, content := range examples(t) {
		outline, lines := outlineOf(t, parser, name, content), text.NewLines([]byte(content))
		checkShape(t, name, []byte(content), outline)
		for i, symbol := range outline.Symbols {
			for _, path := range []string{symbol.Name, symbol.Qualified, "/" + symbol.Qualified} {
				if !slices.Contains(outline.FindIndexes(path), i) {
					t.Errorf("%s: %q does not find %s", name, path, symbol.Qualified)
				}
			}
			if !MayDeclare(outline.Language, lines.Line(symbol.Line), symbol.Name) {
				t.Errorf("%s: the prefilter rules out %s", name, symbol.Qualified)
			}
		}
	}
}

func TestMayDeclareRulesOutUses(t *testing.T) {
	for _, line := range []string{"x := errors.New(a)", "return New()", "a = New", "func Newer() {}", "func reNew() {}"} {
		if MayDeclare("go", []byte(line), "New") {
			t.Errorf("%q may declare New", line)
		}
	}
}

func TestLineEndingsChangeNothing(t *testing.T) {
	parser := newParser(t, "")
	for name, content := range examples(t) {
		want := describe(outlineOf(t, parser, name, content))
		for _, variant := range []string{strings.ReplaceAll(content, "\n", "\r\n"), strings.TrimSuffix(content, "\n")} {
			if got := describe(outlineOf(t, parser, name, variant)); got != want {
				t.Errorf("%s:\n%s\nwant:\n%s", name, got, want)
			}
		}
	}
}

func TestASpanIsTheWholeDeclaration(t *testing.T) {
	parser := newParser(t, "")
	// The span is between « and ».
	for _, c := range [][2]string{
		{"a.ts", "a();\n\n«/** Doc. */\nexport const f = () => 1;» // remark\n"},
		{"a.ts", "class A {\n  «@Input()\n  f = 1;»\n}"},
		{"a.js", "let a = 1, «f = () => 2», b = 3;"},
		{"a.js", "«exports.f = function () {};»\n"},
		{"a.py", "class A:\n    «# Why.\n    @cached\n    def f(self):\n        pass»\n\n    # Next.\n    x = 1\n"},
		{"a.rs", "//! File.\n«/// Doc.\n#[inline]\npub fn f() {}»\n"},
		{"a.go", "package a\n\nvar a = 1 // remark\n«func f() {}» // remark\n"},
		{"a.c", "int a; /* remark */\n«int f(void) { return 1; }»\n"},
		{"a.md", "# a\n\n«## f\n\nText.»\n\n## b\n"},
	} {
		content := strings.NewReplacer("«", "", "»", "").Replace(c[1])
		found := outlineOf(t, parser, c[0], content).Find("f")
		if len(found) != 1 || content[:found[0].StartByte]+"«"+content[found[0].StartByte:found[0].EndByte]+"»"+content[found[0].EndByte:] != c[1] {
			t.Errorf("%q: got %+v", c[1], found)
		}
	}
}

func TestHalfWrittenFilesKeepTheirSymbols(t *testing.T) {
	checkPlaces(t, [][3]string{
		{"a.go", "package a\nfunc a() {\n\tif x {\n\n// Doc.\nfunc (c *C) b() {}\ntype D struct {\n\te int\nfunc f(", "a 2-3, C.b 5-6, D 7-8, D.e 8, f 9"},
		{"a.go", "package a\nvar a = \"open\nfunc b() { `open\n}\nfunc c() {}", "a 2, b 3-4, c 5"},
		{"a.py", "def a(x,\n\nclass B:\n    def c(self)\n        pass\n\n    def d(self):\n        pass\n", "a 1, B 3-8, B.c 4-5, B.d 7-8"},
		{"a.py", "def a():\n    \"\"\"Open\n\ndef b():\n    pass\n", "a 1-2, b 4-5"},
		{"a.ts", "class A {\n  b() {\n    if (x) {\n      go(\n  }\n\n  c() {}\n}\nexport const d = () => 1;\n", "A 1-8, A.b 2-5, A.c 7, d 9"},
		{"a.js", "function a() {\n  go();\n\nfunction b() {}\n}\n}\nclass C {", "a 1-5, a.b 4, C 7"},
		{"a.rs", "impl A {\n    fn b(&self) {\n        let x = \n\n    fn c() {}\n}\npub struct D", "impl A 1-6, A.b 2-3, A.c 5, D 7"},
		{"a.java", "class A {\n  void b() {\n    go(\n  }\n  void c() {\n", "A 1-5, A.b 2-4, A.c 5"},
		{"a.java", "class A\n    extends B {\n  int c;\n  void d() {\n    if (", "A 1-5, A.c 3, A.d 4-5"},
		{"a.rb", "class A\n  def b(\n    go\n  end\n\n  def c\n  end\nend\n", "A 1-8, A.b 2-4, A.c 6-7"},
		{"a.cpp", "namespace a {\n\nvoid b() {\n  if (x) {\n}\n\nvoid c() {}\n", "a 1-7, a.b 3-5, a.c 7"},
		{"a.swift", "func a() {}\n/** Open\nfunc b() {}\n", "a 1, b 3"},
		{"a.lua", "function a()\n  if x then\nend\n\nfunction b()\nend\n", "a 1-3, b 5-6"},
		{"a.sh", "a() {\n  go\n\nb() {\n  go\n}\n", "a 1-2, b 4-6"},
		{"a.json", "{\n  \"a\": {\n    \"b\": 1,\n  \"c\": [", "a 2-3, a.b 3, c 4"},
	})
}

func TestEveryPrefixOfAnExampleHasAShapelyOutline(t *testing.T) {
	const step = 37
	parser := newParser(t, "")
	for name, content := range examples(t) {
		for length := 0; length < len(content); length += step {
			checkShape(t, name, []byte(content[:length]), outlineOf(t, parser, name, content[:length]))
		}
	}
}

func TestFind(t *testing.T) {
	parser, texts := newParser(t, ""), examples(t)
	for _, c := range [][3]string{
		{"cart.py", "Cart/total", "Cart.total 22-35"},
		{"cart.py", "Cart::total", "Cart.total 22-35"},
		{"cart.py", " total() ", "Cart.total 22-35"},
		{"cart.py", "/Cart/total", "Cart.total 22-35"},
		{"cart.py", "/total", ""},
		{"cart.py", "art.total", ""},
		{"cart.py", "", ""},
		{"cart.go", "(*Cart).Total", "Cart.Total 40-51"},
		{"cart.ts", "parse", "parse 38, parse 39-41"},
		{"cart.rs", "Cart", "Cart 10-16"},
		{"cart.rb", "Shop::Cart#total", "Shop.Cart.total 13-18"},
		{"cart.lua", "M.Cart:clear", "M.Cart.clear 15-20"},
		{"Cart.cs", "/Cart/Name", "Shop.Orders.Cart.Name 17"},
		{"Cart.kt", "Cart/Companion/empty", "Cart.empty 26"},
		{"guide.md", "Shop/Install v1.2", "Shop.Install v1.2 11-23"},
		{"guide.md", "## Input/Output", "Shop.Input/Output 25-29"},
		{"guide.md", "`cart.total()` and rates", "Shop.Install v1.2.cart.total() and rates 17-23"},
		{"guide.md", "2", ""},
		{"cart.test.ts", "Cart/with %i items/sums", "Cart.with %i items.sums 12"},
		{"cart.test.ts", "Cart.total", ""},
		{"cart_test.cc", "CartTest.AddsAnItem", "CartTest.AddsAnItem 16-19"},
		{"shop.tf", "var.region", "var.region 11-14"},
		{"Cart.m", "addItem:count:", "Cart.addItem 38-42"},
	} {
		if got := places(outlineOf(t, parser, c[0], texts[c[0]]).Find(c[1])); got != c[2] {
			t.Errorf("%q in %s: got %q, want %q", c[1], c[0], got, c[2])
		}
	}
}

func TestEnclosingAndChildren(t *testing.T) {
	outline := outlineOf(t, newParser(t, ""), "cart.rs", examples(t)["cart.rs"])
	if got := []string{outline.Enclosing(25).Qualified, outline.Enclosing(26).Qualified, fmt.Sprint(outline.Enclosing(9))}; !slices.Equal(got, []string{"Cart.total.round", "Cart.total", "<nil>"}) {
		t.Errorf("got %q", got)
	}
	var names []string
	for _, child := range outline.Children()(outline.FindIndexes("Cart")[0]) {
		names = append(names, outline.Symbols[child].Name)
	}
	if !slices.Equal(names, []string{"items", "owner", "total", "fmt"}) {
		t.Errorf("got %q", names)
	}
}

func TestFirstSentence(t *testing.T) {
	for doc, want := range map[string]string{
		"Sums the\nprices. Then more.": "Sums the prices.",
		"Reads v1.2, e.g. a file. No.": "Reads v1.2, e.g. a file.",
		"A title\n\nA body.":           "A title",
		"Sums\n@param a the tax.":      "Sums",
		"合計する。次。":                      "合計する。",
	} {
		if got := FirstSentence(doc); got != want {
			t.Errorf("%q: got %q", doc, got)
		}
	}
}

func TestDetect(t *testing.T) {
	for _, c := range [][3]string{
		{"a/B.PY", "", "python"},
		{"a.d.ts", "", "typescript"},
		{"sub/Gemfile", "", "ruby"},
		{".bashrc", "", "shell"},
		{"bin/tool", "#!/usr/bin/env -S python3.12 -u\r\n", "python"},
		{"tool.cgi", "#! /bin/sh\n", "shell"},
		{"tool", "#!/usr/bin/gawk -f", "awk"},
		{"tool", "#!/usr/bin/perl\n# python", ""},
		{"ci/Dockerfile.dev", "", "dockerfile"},
		{"Dockerfile.dockerignore", "", ""},
		{"Dockerfile.md", "", "markdown"},
		{"notes.txt", "", ""},
	} {
		if got := Detect(c[0], []byte(c[1])); got != c[2] {
			t.Errorf("%s %q: got %q", c[0], c[1], got)
		}
	}
}

// Grammars are left out, as they would take the fuzzer down with them; all that runs in process is in.
func FuzzScanners(f *testing.F) {
	for name, content := range examples(f) {
		f.Add(uint8(slices.Index(Languages(), Detect(name, nil))), []byte(content))
	}
	f.Fuzz(func(t *testing.T, choice uint8, content []byte) {
		language := lang.All[int(choice)%len(lang.All)]
		end := 0
		for _, region := range Regions(language.Name, content) {
			if region.Start < end || region.End <= region.Start || region.End > len(content) {
				t.Fatalf("%s: region %v after %d, in %q", language.Name, region, end, content)
			}
			end = region.End
		}
		if language.Scan != nil {
			checkShape(t, language.Name, content, extract(language, content))
		} else {
			checkShape(t, language.Name, content, &Outline{Symbols: language.Guess(content)})
		}
	})
}
