package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pith/internal/testkit"
)

// A large project answers for a literal before it has an index, and just as it does with one.
func TestAnswersBeforeTheIndexAreTheSame(t *testing.T) {
	t.Parallel()
	files := map[string]string{
		"go.mod":           "module shop\n",
		"cart/cart.go":     "package cart\n\nimport \"shop/money\"\n\ntype Cart struct{ sum money.Cents }\n\nfunc (c Cart) Total() string { return c.sum.Format() + suffix() }\n",
		"cart/suffix.go":   "package cart\n\nfunc suffix() string { return \"\" }\n\nfunc Totals() {}\n",
		"money/money.go":   "package money\n\ntype Cents int\n\nfunc (Cents) Format() string { return \"\" }\n",
		"main.go":          "package main\n\nimport \"shop/cart\"\n\nfunc main() { cart.Cart{}.Total() }\n",
		"c/till.c":         "int beep(void);\nint ring(void) { return beep(); }\n",
		"c/beep.c":         "int beep(void) { return 1; }\nint éring;\n",
		"odd.txt":          "Kelvin\n",
		"hidden/cart.go":   "package hidden\n\nfunc Total() {}\n",
		"picture.bin":      "Total\x00",
		"lib/total.min.js": "function Total() {}",
	}
	for i := range 9 {
		files[fmt.Sprintf("notes/%d.txt", i)] = strings.Repeat("words to fill a megabyte with.\n", 1<<15)
	}
	s := newSandbox(t, testkit.Tree(t, files))
	s.ok("control", "exclude", "hidden")
	index := filepath.Join(s.Dir, ".pith", "cache", "index")
	if err := os.RemoveAll(index); err != nil {
		t.Fatal(err)
	}
	calls := [][]string{
		{"search", "Cart.Total"}, {"search", "Total"}, {"search", "ring"}, {"find-symbol", "Total"}, {"read", "--targets", "Cents.Format,suffix"},
		{"search", `Total\w*\(`, "--action", "exact"}, {"search", "-i", "kelvin"}, {"search", "Total", "--count"},
	}
	var early []string
	for _, call := range calls {
		early = append(early, s.ok(call...), s.ok(append(call, "--json")...))
		if _, err := os.Stat(index); err == nil {
			t.Fatalf("%s waited for an index", call)
		}
	}
	served := s.serve()
	if got := served.ok("search", map[string]any{"query": "Cart.Total"}); got != early[0] || !strings.Contains(got, "called by main main.go:5; calls Cents.Format") {
		t.Errorf("a server's first answer:\n%s\na command's:\n%s", got, early[0])
	}
	s.ok("index")
	for i, call := range calls {
		if got := s.ok(call...) + s.ok(append(call, "--json")...); got != early[2*i]+early[2*i+1] {
			t.Errorf("%s with the index:\n%s\nwithout:\n%s", call, got, early[2*i]+early[2*i+1])
		}
	}
}
