// Package viewkit gives tests an indexed view of a folder. It stands apart from
// testkit, which the tests of the index itself import. The product never imports it.
package viewkit

import (
	"testing"

	"pith/internal/base/index"
	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/workspace"
)

// Of indexes a folder as it is now.
func Of(t testing.TB, root string) *source.View {
	t.Helper()
	files, err := workspace.Open(root)
	if err != nil {
		t.Fatal(err)
	}
	parser, indexed := syntax.NewParser(""), index.Open(files, t.TempDir(), false)
	t.Cleanup(func() {
		parser.Close()
		_ = indexed.Close()
		_ = files.Close()
	})
	snapshot, err := indexed.Snapshot(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return source.NewView(source.NewFiles(files, parser, source.Overlays{}), snapshot)
}
