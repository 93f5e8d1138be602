package source_test

import (
	"os"
	"testing"

	"pith/internal/base/source"
	"pith/internal/testkit"
	"pith/internal/testkit/viewkit"
)

func TestReadsRefuseWhatTheAgentMayNotSee(t *testing.T) {
	open := viewkit.Of(t, testkit.Tree(t, map[string]string{"hidden.py": "def f(): pass\n", "shown.py": "def g(): pass\n", ".env": "KEY=1\n"}))
	if err := os.Symlink("hidden.py", open.Workspace.Abs("link.py")); err != nil {
		t.Skip(err)
	}
	if _, err := open.Outline(t.Context(), "hidden.py"); err != nil { // caches it
		t.Fatal(err)
	}
	view := source.NewView(source.NewFiles(open.Workspace, open.Parser, source.Overlays{Mark: func(path string) (mark source.Mark) {
		if path == "hidden.py" {
			mark.HiddenBy = "excluded"
		}
		return mark
	}}), open.Index)
	reads := func(view *source.View, path string) map[string]error {
		errs := map[string]error{}
		_, errs["Bytes"] = view.Bytes(path)
		_, errs["Text"] = view.Text(path)
		_, errs["Load"] = view.Load(t.Context(), path)
		_, errs["Outline"] = view.Outline(t.Context(), path)
		for id := range view.Index.Len() {
			if view.Index.Path(id) == path && view.Index.IsText(id) {
				_, errs["TextAt"] = view.TextAt(nil, id)
			}
		}
		return errs
	}
	for path, refused := range map[string]bool{"shown.py": false, "hidden.py": true, "link.py": true, ".env": true} {
		for read, err := range reads(view, path) {
			if (err != nil) != refused {
				t.Errorf("%s(%s): %v", read, path, err)
			}
		}
		for read, err := range reads(view.Unfiltered(), path) {
			if err != nil {
				t.Errorf("unfiltered %s(%s): %v", read, path, err)
			}
		}
	}
}
