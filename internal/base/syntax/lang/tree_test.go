package lang

import (
	"cmp"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"pith/internal/base/words"
)

var treeOf = flag.String("tree", "../testdata/examples/cart.py", "the file whose syntax tree TestTree prints")

// TestTree is for those who write rules. It also runs the language's rules
// for names in this process, where a panic shows its stack.
func TestTree(t *testing.T) {
	text, err := os.ReadFile(*treeOf)
	if err != nil {
		t.Fatal(err)
	}
	for _, language := range All {
		if !words.Among(filepath.Ext(*treeOf), language.Extensions) {
			continue
		}
		parser := language.Grammar
		if language.Names != nil {
			parser = cmp.Or(language.Names.Grammar, parser)
		}
		if code, rules, _ := language.code(text); parser != nil {
			t.Log(parser.Tree(code, rules))
		}
		if language.Dialect != nil {
			if _, err := language.Facts(text); err != nil {
				t.Error(err)
			}
		}
	}
}
