package architecture

import (
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"pith/internal/testkit"
	"pith/internal/testkit/viewkit"
)

func TestRoutesOfEachFramework(t *testing.T) {
	content, err := os.ReadFile("testdata/routes.txtar")
	if err != nil {
		t.Fatal(err)
	}
	archive, files := txtar.Parse(content), map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	view := viewkit.Of(t, testkit.Tree(t, files))
	found, err := routes(t.Context(), view, view.Paths())
	var got strings.Builder
	for _, route := range found {
		got.WriteString(route.String() + "\n")
	}
	if err != nil || got.String() != string(archive.Comment) {
		t.Errorf("error %v; got:\n%s", err, &got)
	}
}
