package codepattern

import (
	"slices"
	"strings"
	"testing"
)

func matchesOf(t *testing.T, language, pattern, source string) File {
	t.Helper()
	compiled, err := Compile(pattern)
	if err != nil {
		t.Fatal(err)
	}
	file, err := compiled.In("file", language, []byte(source))
	if err != nil {
		t.Fatalf("%s: %v", pattern, err)
	}
	return file
}

func TestHolesTakeWholeExpressions(t *testing.T) {
	for _, c := range []struct{ language, pattern, source, want string }{
		{"go", "f($A, $B)", "f(g(1, 2), \"a, b)\"); f(1); f(1, 2, 3) // f(1, 2)\nx.f(1, 2)", `f(g(1, 2), "a, b)")`},
		{"go", "f($A, $B)", "f(\n\ta, // first\n\tb,\n)", "f(\n\ta, // first\n\tb,\n)"},
		{"go", "f($$$)", "func f(a int) {}\nfunc (r T) f() {}\ntype I interface {\n\tf(a int)\n}\nvar x = f()", "f()"},
		{"go", "f($A, $$$)", "f(); f(1); f(1, 2, 3)", "f(1)|f(1, 2, 3)"},
		{"go", "f($$$, $Z)", "f(); f(1); f(1, 2, 3)", "f(1)|f(1, 2, 3)"},
		{"go", "f(f($A))", "f(f(f(1)))", "f(f(f(1)))|f(f(1))"},
		{"go", "$A == nil", "if ok && find(a, b).next == nil { // or == nil\n}\nx\n*p == nil", "find(a, b).next == nil|*p == nil"},
		{"go", "$A == $A", "a.b == a.b; a == b", "a.b == a.b"},
		{"go", "a + b", "a + b * c; x * a + b; a + b + c; a + b.c", "a + b"},
		{"go", "return $A", "return\nx()\nreturn a, b\ny()", "return a, b"},
		{"go", "return nil", "return nil, err\nreturn nil\n", "return nil"},
		{"go", "$A := f()", "x()\na, b := f()", "a, b := f()"},
		{"go", "if $C { $$$ }", "if a > 1 {\n\tb()\n\tc()\n}\nif d {\n}", "if a > 1 {\n\tb()\n\tc()\n}|if d {\n}"},
		{"python", "sorted($A, key=$K)", "sorted(a, key=lambda x, y: x) # sorted(a, key=b)", "sorted(a, key=lambda x, y: x)"},
		{"python", "len($A)", "def len(a): pass\nf\"{len(b)} len(c)\"", "len(b)"},
		{"python", "$A is None", "if not a.b is None or c is not None: pass", "a.b is None"},
		{"python", "with $A:\n  $$$", "with a:\n    b()\n    c()\nd()", "with a:\n    b()\n    c()"},
		{"typescript", "f($A)", "f(new Map<string, number>()); f(a < b, c > d); f(`x${y}, ${z}`)", "f(new Map<string, number>())|f(`x${y}, ${z}`)"},
		{"typescript", "f($$$)", "class A {\n  f(a): void {}\n}\nnew f(1); /f(2)/; const o = { f(b) {} }; c ? f(3) : 0", "f(3)"},
		{"typescript", "$A.then($B)", "await new P(1)\n  .then(a)\n  .then(b)", "new P(1)\n  .then(a)\n  .then(b)|new P(1)\n  .then(a)"},
		{"typescript", "<Row $$$>", "f(<p>a<Row on={() => b > c}\n  wide\n>\n<Row /></Row><Rows/></p>)", "<Row on={() => b > c}\n  wide\n>|<Row />"},
		{"typescript", "$A < $B", "for (;i <n && j<k;) f(<b>x</b>)", "i <n|j<k"},
		{"rust", "$A.unwrap()", "let a = &b::c::<D>()?.e.unwrap(); f(|x, y| vec![x].pop().unwrap())", "b::c::<D>()?.e.unwrap()|vec![x].pop().unwrap()"},
		{"rust", "$A == 1", "f(|a| a.b == 1); g(|| c == 1); d | e == 1", "a.b == 1|c == 1|d | e == 1"},
		{"python", "$A is None", "if func is None or val is None: pass", "func is None|val is None"},
		{"rust", "Vec<$T>", "let a: Vec<Vec<(u8, u8)>>;", "Vec<Vec<(u8, u8)>>|Vec<(u8, u8)>"},
		{"java", "log($$$)", "void log(String a) { log(a, 1); }", "log(a, 1)"},
		{"c", "free($A)", "void free(void *p);\nif (a) free(a->b);", "free(a->b)"},
		{"php", `get(\$_GET, $A)`, "<?php get($_GET, $b); get($c, $b);", "get($_GET, $b)"},
		{"ruby", "puts($A)", "puts(\"a #{b}, c\") # puts(d)", `puts("a #{b}, c")`},
	} {
		var got []string
		for _, match := range matchesOf(t, c.language, c.pattern, c.source).Matches {
			got = append(got, c.source[match.Start:match.End])
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%s in %q: got %q, want %q", c.pattern, c.source, got, c.want)
		}
	}
}

func apply(source string, changes []Change) string {
	for _, change := range slices.Backward(changes) {
		source = source[:change.Start] + change.Text + source[change.End:]
	}
	return source
}

func TestRewriteKeepsWhatItIsNotAskedToChange(t *testing.T) {
	for _, c := range []struct{ pattern, replacement, source, want string }{
		{"f($A, $B)", "g(ctx, $A, $B)", "f(\n\ta, // first\n\tb,\n)", "g(\n\tctx, a, // first\n\tb,\n)"},
		{"f($A, $B)", "f(ctx, $A, $B)", "f(\n\ta, // first\n\tb,\n)", "f(\n\tctx, a, // first\n\tb,\n)"},
		{"f($A, $B)", "f($A, $B, nil)", "f(\n\ta,\n\tb, // last\n)", "f(\n\ta,\n\tb,\n\tnil, // last\n)"},
		{"f($A, $B)", "g($B, h(1, 2), $A)", "f(\n\ta,\n\tb,\n)", "g(\n\tb,\n\th(1, 2),\n\ta,\n)"},
		{"f($A, $B)", "f($B, $A)", "f(f(1, 2), 3)", "f(3, f(2, 1))"},
		{"f($A, $B)", "f($B, $A)", "f(a, /* why */ b)", "f(a, /* why */ b)"},
		{"f($$$)", "g(ctx, $$$)", "f(); f(1,  2)", "g(ctx); g(ctx, 1,  2)"},
		{"f($$$ALL)", "f($$$ALL, last)", "f(); f(1)", "f(last); f(1, last)"},
		{"f($A, $$$)", "g($A, $$$)", "f(1); f(1, 2)", "g(1); g(1, 2)"},
		{"f($A)", "f()", "f(\n\ta,\n)", "f()"},
		{"f($A)", "g(\"$A\", \\$A, $b, ${c})", "f(x)", "g(\"x\", $A, $b, ${c})"},
		{"must($A)", "if !$A {\n\tpanic(0)\n}", "\t\tmust(ok)", "\t\tif !ok {\n\t\t\tpanic(0)\n\t\t}"},
		{"$A.f()", "f($A)", "a.f().f()", "f(f(a))"},
	} {
		changes, _, err := matchesOf(t, "go", c.pattern, c.source).Rewrite(c.replacement)
		if got := apply(c.source, changes); err != nil || got != c.want {
			t.Errorf("%s to %s: got %q, %v; want %q", c.pattern, c.replacement, got, err, c.want)
		}
	}
}

func TestRewriteAddsTheBracketsThatKeepTheMeaning(t *testing.T) {
	for _, c := range []struct{ language, pattern, replacement, source, want string }{
		{"go", "f($A)", "$A", "x = a * f(1 + 2) - f(b*c)", "x = a * (1 + 2) - b*c"},
		{"go", "f($A)", "!$A", "g(f(a && b), f(c), f(!d))", "g(!(a && b), !c, !!d)"},
		{"go", "empty($A)", `$A == ""`, "if !empty(s) && empty(t) {\n}", `if !(s == "") && t == "" {` + "\n}"},
		{"go", "$A == nil", "$A.IsNil()", "ok := *p == nil || q.r == nil", "ok := (*p).IsNil() || q.r.IsNil()"},
		{"go", "$A == nil", "$A != nil", "ok := a+b == nil && c", "ok := a+b != nil && c"},
		{"go", "f($A)", `g("-$A", \$x, -$A)`, "f(a + b)", `g("-a + b", $x, -(a + b))`},
		{"go", "f($A)", "a := $A", "f(1 + 2)\n(g)()", "a := 1 + 2\n(g)()"},
		{"python", "len($A)", "$A.size", "len(a if b else c) + len(await d) + len(f'{e}')", "(a if b else c).size + (await d).size + f'{e}'.size"},
		{"python", "none($A)", "$A is None", "if not none(a) or none(b):\n  pass", "if not a is None or b is None:\n  pass"},
		{"typescript", "Array<$A>", "$A[]", "let a: Array<B | C>, d: Array<E>", "let a: (B | C)[], d: E[]"},
		{"typescript", "get($A, $B)", "$A ?? $B", "get(a, b).c; x = get(c, d);", "(a ?? b).c; x = c ?? d;"},
		{"rust", "unwrap($A)", "$A?", "let a = unwrap(b as C);", "let a = (b as C)?;"},
		{"php", "neg($A)", "-$A", "<?php $a = neg($b + 1);", "<?php $a = -($b + 1);"},
	} {
		changes, _, err := matchesOf(t, c.language, c.pattern, c.source).Rewrite(c.replacement)
		if got := apply(c.source, changes); err != nil || got != c.want {
			t.Errorf("%s to %s: got %q, %v; want %q", c.pattern, c.replacement, got, err, c.want)
		}
	}
}

func TestACostlyPatternIsRefused(t *testing.T) {
	pattern, _ := Compile("f($$$, $$$, $$$, $$$, z)")
	if _, err := pattern.In("file", "go", []byte("z; f("+strings.Repeat("a, ", 2000)+"a)")); err == nil {
		t.Error("it ran to the end")
	}
}

// The changes are in order and apart, whatever the two texts are.
func FuzzRewrite(f *testing.F) {
	f.Add("f($A, $$$)", "f(a, `b${c}`, /* d */ e,)")
	f.Add("$A + $B", "a<b, c>(d) + -e ? f : |g| lambda: h")
	f.Add(", $$$", "(,) }")
	f.Fuzz(func(t *testing.T, text, source string) {
		pattern, err := Compile(text)
		if err != nil {
			return
		}
		for _, language := range []string{"go", "python", "typescript", "rust", "php", "kotlin"} {
			file, err := pattern.In("file", language, []byte(source))
			if err != nil || len(file.Matches) == 0 {
				continue
			}
			for _, replacement := range []string{pattern.text, "g(" + pattern.text + ")", "-$A.b + 1", ""} {
				changes, _, _ := file.Rewrite(replacement)
				for i, change := range changes {
					if change.Start >= change.End || i > 0 && change.Start < changes[i-1].End {
						t.Fatalf("%s: changes %v", language, changes)
					}
				}
			}
		}
	})
}
