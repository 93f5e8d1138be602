package lang

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"pith/internal/base/words"
)

var treeOf = flag.String("tree", "", "the file whose syntax tree TestTree prints")

// TestTree is for those who write rules. It also runs the language's rules
// for names in this process, where a panic shows its stack.
func TestTree(t *testing.T) {
	if *treeOf == "" {
		t.Skip("give -tree")
	}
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
			fmt.Println(parser.Tree(code, rules))
		}
		if language.Dialect != nil {
			if _, err := language.Facts(text); err != nil {
				t.Error(err)
			}
		}
	}
}
