package pathmatch

import (
	"slices"
	"strings"
	"testing"

	"pith/internal/base/git"
)

var shop = []string{
	"README.md", "Makefile", "docs/README.md", "docs/guide/install.md",
	"src/shop/cart.py", "src/shop/cart_test.py", "src/shop/payment_gateway.py", "src/shop/api/views.py",
	"src/admin/api/views.py", "src/admin/migrations/0001_initial.py",
	"web/button/index.ts", "web/components/UserCard.tsx", "web/café/menu.ts",
}

func shopIndex() *Index {
	return New(Tree{Files: slices.Sorted(slices.Values(shop)), Renames: []git.Change{
		{From: "old/trolley.py", Path: "src/shop/basket.py"},
		{From: "src/shop/basket.py", Path: "src/shop/cart.py"},
		{From: "src/shop/microscope.py", Path: "src/shop/deleted_since.py"},
	}})
}

func TestRenamesAmongEmptyFilesAreNotTrusted(t *testing.T) {
	tree := Tree{Files: []string{"x/one.py", "y/two.py"}, Renames: []git.Change{{From: "a/blank.py", Path: "y/two.py"}, {From: "b/void.py", Path: "x/one.py"}}}
	for _, isEmpty := range []bool{false, true} {
		tree.IsEmpty = func(string) bool { return isEmpty }
		if got := New(tree).Resolve("a/blank.py", File); (got.Resolved == nil) != isEmpty || got.Candidates[0].Path != "y/two.py" {
			t.Errorf("empty %v: %+v", isEmpty, got)
		}
	}
}

func TestClearMatches(t *testing.T) {
	index := shopIndex()
	for _, c := range []struct{ asked, want, reason, lines string }{
		{"src/shop/cart.py", "src/shop/cart.py", "", ""},
		{"./src//shop/../shop/cart.py", "src/shop/cart.py", "", ""},
		{`src\shop\cart.py`, "src/shop/cart.py", "", ""},
		{"`src/shop/cart.py:12:5`", "src/shop/cart.py", "", "12"},
		{"src/shop/cart.py#L10-L42", "src/shop/cart.py", "", "10-42"},
		{"src/shop/cart.py(7,1)", "src/shop/cart.py", "", "7"},
		{"src/shop/cart.py:12:5: error: no name", "src/shop/cart.py", "", "12"},
		{"src/shop/cart.py::TestCart::test_total[1.5]", "src/shop/cart.py", "", ""},
		{"src/shop/cart.py:Cart.total", "src/shop/cart.py", "", ""},
		{"src/shop/crat.py", "src/shop/cart.py", "typo", ""},
		{"scr/shpo/cart.py", "src/shop/cart.py", "typo", ""},
		{"src/shop/cartpy", "src/shop/cart.py", "typo", ""},
		{"SRC/Shop/Cart.PY", "src/shop/cart.py", "letter case", ""},
		{"readme.md", "README.md", "letter case", ""},
		{"src/api/shop/views.py", "src/shop/api/views.py", "swapped folders", ""},
		{"src/shop/views.py", "src/shop/api/views.py", "missing folder", ""},
		{"payment_gateway.py", "src/shop/payment_gateway.py", "missing folder", ""},
		{"src/shop/models/cart.py", "src/shop/cart.py", "extra folder", ""},
		{"lib/payment_gateway.py", "src/shop/payment_gateway.py", "missing folder, extra folder", ""},
		{"web/components/UserCard.js", "web/components/UserCard.tsx", "other extension", ""},
		{"web/components/user-card.tsx", "web/components/UserCard.tsx", "typo, letter case", ""},
		{"web/cafe/menu.ts", "web/café/menu.ts", "missing folder, extra folder", ""},
		{"/home/ci/work/shop/docs/README.md", "docs/README.md", "other prefix", ""},
		{`C:\Users\dev\app\src\shop\cart.py:3`, "src/shop/cart.py", "other prefix", "3"},
		{"file:///mnt/app/Makefile", "Makefile", "other prefix", ""},
		{"src/shop/basket.py", "src/shop/cart.py", "renamed", ""},
		{"old/trolly.py", "src/shop/cart.py", "renamed, typo", ""},
		{"shop/crat.py", "src/shop/cart.py", "typo, missing folder", ""},
		{"web/button.ts", "web/button/index.ts", "module is a folder", ""},
		{"src/admn", "src/admin", "typo", ""},
	} {
		got := index.Resolve(c.asked, FileOrFolder)
		if got.Resolved == nil || *got.Resolved != c.want || got.Candidates[0].Reason != c.reason || got.Lines != c.lines {
			t.Errorf("%s: got %+v, want %+v", c.asked, got, c)
		}
	}
}

func TestAnotherShortWordIsNoTypo(t *testing.T) {
	if got := New(Tree{Files: []string{"tests/test_cli.py"}}).Resolve("tests/test_ctx.py", File); got.Resolved != nil || len(got.Candidates) != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestCloseCallsAreListedAndNotResolved(t *testing.T) {
	index := shopIndex()
	for asked, want := range map[string][]string{
		"api/views.py":                         {"src/admin/api/views.py", "src/shop/api/views.py"},
		"src/shop/forms/views.py":              {"src/shop/api/views.py"},
		"web/modal/index.ts":                   {"web/button/index.ts"},
		"src/shop/payment_gateway_test.py":     {"src/shop/payment_gateway.py"},
		"src/admin/migrations/0002_initial.py": {"src/admin/migrations/0001_initial.py"},
	} {
		got := index.Resolve(asked, File)
		if got.Resolved != nil || !slices.Equal(pathsOf(got), want) {
			t.Errorf("%s: got %+v, want a list of %v", asked, got, want)
		}
	}
}

func TestAPathThatResemblesNothingHasNoCandidates(t *testing.T) {
	for _, asked := range []string{"", ".", "/", "zzz/qqq.xyz", "src/shop/microscope.py", "/etc/hosts", strings.Repeat("a/", MaxPathBytes)} {
		if got := shopIndex().Resolve(asked, FileOrFolder); got.Resolved != nil || len(got.Candidates) > 0 {
			t.Errorf("%.40s: got %+v", asked, got.Candidates)
		}
	}
}

func TestKindChoosesBetweenAFileAndAFolder(t *testing.T) {
	index := New(Tree{Files: []string{"app/models.py", "app/models/user.py"}})
	for kind, want := range map[Kind]string{File: "app/models.py", Folder: "app/models"} {
		if got := index.Resolve("app/modles", kind); got.Resolved == nil || *got.Resolved != want {
			t.Errorf("got %+v, want %s", got, want)
		}
	}
}

func TestARootsNameChoosesAmongRoots(t *testing.T) {
	files := []string{"src/server.go"}
	index := New(Tree{Name: "api", Files: files}, Tree{Name: "web", Prefix: "/code/web/", Files: files})
	if got := index.Resolve("web/src/sevrer.go", File); got.Resolved == nil || *got.Resolved != "/code/web/src/server.go" {
		t.Errorf("with the root's name: got %+v", got)
	}
	if got := index.Resolve("src/sevrer.go", File); got.Resolved != nil || len(got.Candidates) != 2 {
		t.Errorf("without it: got %+v", got)
	}
}

func pathsOf(result Result) []string {
	var paths []string
	for _, candidate := range result.Candidates {
		paths = append(paths, candidate.Path)
	}
	return paths
}

func FuzzResolve(f *testing.F) {
	f.Add(`C:\src\shop\crat.py:12-14`)
	f.Add("file://host/%zz/../cart#L1")
	index := shopIndex()
	f.Fuzz(func(t *testing.T, asked string) {
		for _, candidate := range index.Resolve(asked, File).Candidates {
			if !slices.Contains(shop, candidate.Path) || !(candidate.Confidence > 0 && candidate.Confidence <= 1) {
				t.Fatalf("%q gave %+v", asked, candidate)
			}
		}
	})
}
