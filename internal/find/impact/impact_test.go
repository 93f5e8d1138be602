package impact

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pith/internal/base/budget"
	"pith/internal/find/binding"
	"pith/internal/find/imports"
	"pith/internal/find/references"
	"pith/internal/testkit"
	"pith/internal/testkit/viewkit"
)

func assess(t *testing.T, root string) *Report {
	const target = "total"
	t.Helper()
	view := viewkit.Of(t, root)
	found, err := references.Find(t.Context(), binding.New(t.Context(), view, new(imports.Cache)), target, "")
	if err != nil {
		t.Fatal(err)
	}
	return Assess(t.Context(), found, Options{Target: target, Method: ByScope})
}

func TestRiskGrowsWithTheOtherFiles(t *testing.T) {
	root := testkit.Tree(t, map[string]string{"cart.go": "package shop\nfunc total() { total() }\n"})
	for users, want := range []string{Safe, Low, Low, Medium, Medium, Medium, Medium, High} {
		if got := assess(t, root).Risk; got != want {
			t.Errorf("with %d other files: %s, want %s", users, got, want)
		}
		testkit.Write(t, root, fmt.Sprintf("user%d.go", users), "package shop\nvar _, _ = total, total\n")
	}
}

func TestSmallBudgetKeepsTheVerdictAndTheTests(t *testing.T) {
	files := map[string]string{"cart.go": "package shop\nfunc total() {}\n", "z_test.go": "package shop\nfunc TestZ() { total() }\n"}
	for i := range 60 {
		files[fmt.Sprintf("user%d.go", i)] = "package shop\nvar _ = total\n"
	}
	reply := budget.Fit(150, assess(t, testkit.Tree(t, files)).Render)
	for _, want := range []string{"risk HIGH, 61 other files", "more files: raise max_tokens", "z_test.go:2 in TestZ", "go test . -run"} {
		if !strings.Contains(reply, want) {
			t.Errorf("no %q in:\n%s", want, reply)
		}
	}
}

func TestGoCommandRunsJustTheTestsThatUseTheSymbol(t *testing.T) {
	testkit.Need(t, "sh")
	root := testkit.Tree(t, map[string]string{
		"my app/go.mod":       "module app\n",
		"my app/shop/cart.go": "package shop\nfunc total() {}\n",
		"my app/shop/cart_test.go": "package shop\nimport \"testing\"\n" +
			"func TestTotal(t *testing.T) { total() }\nfunc TestTotalNot(t *testing.T) { t.Fatal() }\n",
	})
	commands := assess(t, root).TestCommands
	if len(commands) != 1 {
		t.Fatalf("commands: %q", commands)
	}
	shell := exec.Command("sh", "-c", commands[0])
	shell.Dir = root
	if output, err := shell.CombinedOutput(); err != nil || strings.Contains(string(output), "no tests to run") {
		t.Errorf("%s: %v\n%s", commands[0], err, output)
	}
}

func TestCommandOfEachRunner(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"go test .": {"a.go": "package a\nfunc total() {}", "a_test.go": "package a\nfunc helper() { total() }"},
		"python -m pytest 'tests/test_$(a).py::test_a'": {"a.py": "def total(): ...", "tests/test_$(a).py": "from a import total\ndef test_a(): total()"},
		"python -m unittest tests.test_a.Sums.test_a": {
			"a.py": "def total(): ...", "tests/test_a.py": "import a, unittest\nclass Sums(unittest.TestCase):\n  def test_a(self): a.total()",
		},
		"(cd web && npx vitest run a.test.ts)": {
			"web/package.json": `{"devDependencies":{"vitest":"3"}}`, "web/a.ts": "export function total() {}", "web/a.test.ts": "import {total} from './a'",
		},
		"cargo test --lib -- sums": {"Cargo.toml": "", "src/lib.rs": "fn total() {}\nmod tests {\n#[test]\nfn sums() { super::total() }\n}"},
		"mvn test -Dtest=CartTest": {
			"pom.xml": "", "Cart.java": "class Cart { static void total() {} }", "CartTest.java": "class CartTest { void sums() { Cart.total(); } }",
		},
		"rspec spec/a_spec.rb": {"a.rb": "def total; end", "spec/a_spec.rb": "it('sums') { total }"},
	} {
		if got := assess(t, testkit.Tree(t, files)).TestCommands; !slices.Equal(got, []string{want}) {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}
