package syntax

import (
	"strings"
	"testing"
)

// checkPlaces holds the outline of each case: a file's name, its text, and its symbols with their lines.
func checkPlaces(t *testing.T, cases [][3]string) {
	t.Helper()
	parser := newParser(t, "")
	for _, c := range cases {
		outline := outlineOf(t, parser, c[0], c[1])
		checkShape(t, c[0], []byte(c[1]), outline)
		if got := places(outline.Symbols); got != c[2] {
			t.Errorf("%s %q:\n got %s\nwant %s", c[0], c[1], got, c[2])
		}
	}
}

var rewrittenSyntax = [][3]string{
	{"a.ts", "export interface Z<\n  out T = unknown,\n  in out U,\n> extends B<T> {\n  parse(): T;\n}\n", "Z 1-6, Z.parse 5"},
	{"a.ts", "class K<\n  in T,\n>\n  extends B<T>\n{\n  go() {}\n}\nexport type * as t from 'a';\n", "K 1-7, K.go 6"},
	{"a.php", "<?php\nclass P {\n  public string $full {\n    get => $this->first;\n  }\n  public private(set) int $age = 0 {\n    set(int $v) { go(); }\n  }\n" +
		"  function __construct(public int $n { set => $value; }) {}\n}\n", "P 2-10, P.full 3-5, P.age 6-8, P.__construct 9, P.n 9"},
	{"a.cs", "static class E {\n  extension(string s) {\n    public bool IsBlank => s == \"\";\n  }\n  extension<T>(List<T> l) where T : class { public T One() => l[0]; }\n}\n",
		"E 1-6, E.IsBlank 3, E.One 5"},
	{"a.kt", "class A\n@Inject\nconstructor(\n  val b: B,\n) {\n  val c: List<B>\n    field = mutableListOf()\n\n  context(_: Tx)\n  fun d() = 0..<3\n}\n",
		"A 1-11, A.b 4, A.c 6-7, A.d 9-10"},
	{"a.swift", "struct F<\n  let n: Int\n>: ~Copyable {\n  nonisolated(unsafe)\n  static var a = 1\n  func `b c`(x: sending X,) throws(E) {\n  }\n  isolated deinit {}\n}\n",
		"F 1-9, F.a 4-5, F.b c 6-7, F.deinit 8"},
	{"a.rs", "unsafe extern \"C\" {\n    pub safe fn a();\n}\nimpl W {\n    fn b(&self) -> impl Sized + use<> {\n    }\n}\n", "a 2, impl W 4-7, W.b 5-6"},
	{"a.java", "import module java.base;\nclass A {\n  A(int x) {\n    check(x);\n    super(x);\n  }\n}\nint b = 1;\nvoid main() {}\n", "A 2-7, A.A 3-6, b 8, main 9"},
	{"a.php", "<?php\nenum S: int {\n  case A = 1;\n  public const self B = self::A;\n  public function c() {}\n}\n", "S 2-6, S.A 3, S.B 4, S.c 5"},
	{"a.cs", "class A {\n  int?[] b = [];\n  int[] C => d ?? [];\n}\n", "A 1-4, A.b 2, A.C 3"},
	{"a.kt", "fun a(x: Any) = when (x) {\n  is String if x.isBlank() -> 1\n  else -> 2\n}\n", "a 1-4"},
	{"a.swift", "#Preview {\n  var on = true\n}\nfunc a() {\n  #expect(b == 1)\n}\n", "a 4-6"},
	{"a.scala", "given ord: [T: Ord] => Ord[List[T]]:\n  def compare(a: T) =\n    0\n\nval b = 1\n", "ord 1-3, ord.compare 2-3, b 5"},
}

func TestSyntaxNewerThanAGrammarIsDisguised(t *testing.T) {
	checkPlaces(t, rewrittenSyntax)
	for _, c := range rewrittenSyntax {
		if syntaxErrors, err := named(Detect(c[0], nil)).SyntaxErrors([]byte(c[1])); err != nil || len(syntaxErrors) > 0 {
			t.Errorf("%s %q: %v, %v", c[0], c[1], syntaxErrors, err)
		}
	}
}

func TestSyntaxThatNothingKnowsCostsNoRange(t *testing.T) {
	checkPlaces(t, [][3]string{
		{"a.ts", "interface Z<\n  novel T,\n> extends B<T> {\n  parse(): T;\n}\nfunction f<\n  novel T,\n>(\n  a: T,\n) {\n}\n", "Z 1-5, Z.parse 4, f 6-11"},
		{"a.rs", "struct W<\n    const N: usize = 3,\n>\nwhere\n    T: X,\n{\n    a: T,\n}\n", "W 1-8, W.a 7"},
		{"a.cs", "class C {\n  void operator +=(int x) { a?.b = x; }\n  void M() {\n    F((out x) => 1);\n  }\n  string raw = \"\";\n  int Last { get; }\n}\n",
			"C 1-8, C.operator += 2, C.M 3-5, C.raw 6, C.Last 7"},
	})
}

func TestARangeEndsWithAllThatBelongsToIt(t *testing.T) {
	checkPlaces(t, [][3]string{
		{"a.scala", "class A:\n  def b =\n    if c then\n      1\n    end if\n  end b\nend A\nobject D:\n  def e = 1\n  end e\n", "A 1-7, A.b 2-6, D 8-10, D.e 9-10"},
		{"a.rb", "class A\n  B = <<~T.freeze\n    text\n  T\n  def c = <<~T\n    text\n  T\nend\n", "A 1-8, A.B 2-4, A.c 5-7"},
		{"a.cpp", "export module shop;\nimport std;\ntemplate <class T>\n  requires requires(T t) { t.x; }\nT a(T t) {\n}\nvoid b() requires C && requires { v; } {\n}\n", "a 3-6, b 7-8"},
	})
}

func TestNestedNames(t *testing.T) {
	checkPlaces(t, [][3]string{
		{"a.ts", "export const api = { users: { list(){} }, 'posts': router({ list: () => 1 }) };", "api 1, api.users 1, api.users.list 1, api.posts 1, api.posts.list 1"},
		{"a.js", "const config = { limits: { low: 1 } };\nreq.get =\nreq.header = function () {};", "config 1, req.get 2-3, req.header 2-3"},
		{"a.ts", "const store = create((set) => ({\n  inc: () => set({ on: () => 1 }),\n}));", "store 1-3, store.inc 2"},
		{"a.js", "function make() {\n  go({ done: () => 1 });\n  return { stop: () => 1 };\n}", "make 1-4, make.stop 3"},
		{"a.js", "const { a, b: [c = d, ...e], f = g } = x;", "a 1, c 1, e 1, f 1"},
		{"a.py", "a, (b, c) = x\nh, *rest = x\no.p, q[r] = x\n", "a 1, b 1, c 1, h 2, rest 2"},
		{"a.scala", "val (a, b) = x\nenum C:\n  /** Doc. */\n  case D(e: Int)\n", "a 1, b 1, C 2-4, C.D 3-4"},
		{"a.go", "package a\ntype X = struct{ A int }\n", "X 2, X.A 2"},
	})
}

func TestADocBlockReachesAcrossOneBlankLine(t *testing.T) {
	parser := newParser(t, "")
	for above, want := range map[string]string{
		"go();\n/** Section. */\n\n":                      "",
		"go();\r\n/**\r\n * Takes text/*.\r\n */\r\n\r\n": "Takes text/*.",
		"/** Sets it.\n@param a */\n\n":                   "Sets it.\n@param a",
		"go();\n/** Section. */\n\n/** Sets it. */\n":     "Sets it.",
		"go();\n/** Far. */\n\n\n":                        "",
		"go();\n/* Remark. */\n\n":                        "",
		"go();\n// Remark.\n\n":                           "",
		"go();\n/***** Banner *****/\n\n":                 "",
		"go();\n/** @typedef {string} Id */\n\n":          "",
		"go();\n/** Copyright Someone. */\n\n":            "",
		"/** About the file. */\n\n":                      "",
		"/* MIT */\n'use strict';\n/** Header. */\n\n":    "",
	} {
		symbol := outlineOf(t, parser, "a.js", above+"res.status = function () {};\n").Symbols[0]
		if startsAtName := symbol.Start == 1+strings.Count(above, "\n"); symbol.Doc != want || startsAtName != (want == "") {
			t.Errorf("%q: got %+v", above, symbol)
		}
	}
}

func TestWhatOnlyLooksLikeATestOrAMember(t *testing.T) {
	checkPlaces(t, [][3]string{
		{"a.js", "if (re.test('a', () => 1)) it(next);\ntest('no body');\ncontext.save(() => {});", ""},
		{"a.rb", "describe 'no block'\ntable.it 'x' do\nend\nhas_many :outside\n", ""},
		{"a.cs", "class A(int notMember) {}\nrecord struct B(int C);", "A 1, B 2, B.C 2"},
		{"a.java", "record A(int b, String... c) {\n  A(int d) { this(d); }\n}", "A 1-3, A.b 1, A.c 1, A.A 2"},
		{"a.scala", "class A(b: Int, val c: Int)\ncase class D(e: Int)(f: Int)\nclass S {\n  test(\"adds\") {\n  }\n}", "A 1, A.c 1, D 2, D.e 2, S 3-6, S.adds 4-5"},
		{"a.php", "<?php\nit('adds', function () {\n})->skip();\nit('later');", "adds 2-3"},
		{"a.cc", "struct URL {\n  URL(int) {}\n  int a GUARDED_BY(m);\n  const Part GET(int);\n};\nREGISTER(URL);", "URL 1-5, URL.URL 2, URL.a 3, URL.GET 4"},
		{"a.m", "function y = twice(x)\n  y = 2 * x;\nend\n", ""},
		{"a.rs", "fn a() {\n  quote! {\n    outer! { fn b() {} }\n  };\n}", "a 1-5"},
		{"a.ipynb", "# Jupyter notebook (r)\n# %%\nx = 1\n", "cell 1 2-3"},
	})
}
