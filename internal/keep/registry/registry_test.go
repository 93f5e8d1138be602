package registry

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pith/internal/base/text"
	"pith/internal/base/trust"
	"pith/internal/testkit"
)

func isolate(t *testing.T) (home string) {
	home = testkit.Tree(t, nil)
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_CONFIG_HOME"} {
		t.Setenv(name, home)
	}
	return home
}

func wantError(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want %q", err, cause)
	}
}

func names(t *testing.T) string {
	t.Helper()
	entries, err := Entries()
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for _, entry := range entries {
		all = append(all, entry.Name)
	}
	return strings.Join(all, " ")
}

func TestAnAgentReachesOnlyWhatTheUserHasUsed(t *testing.T) {
	home := isolate(t)
	root := testkit.Tree(t, map[string]string{"used/.pith/x": "", "used/sub/a": "", "plain/a": "", "linked/a": "", "file/.pith": ""})
	cloned := testkit.Repo(t, map[string]string{".pith/x": "", "nested/.pith/x": ""})
	if err := os.Symlink(filepath.Join(root, "used", ".pith"), filepath.Join(root, "linked", ".pith")); err != nil {
		t.Skip(err)
	}
	testkit.Write(t, home, ".pith/x", "")
	for path, cause := range map[string]string{
		filepath.Join(root, "plain"):    "pith has not been used there",
		filepath.Join(root, "used/sub"): "pith has not been used there",
		filepath.Join(root, "linked"):   "pith has not been used there",
		filepath.Join(root, "file"):     "pith has not been used there",
		filepath.Join(root, "absent"):   "is not a folder",
		cloned:                          "came with a clone",
		filepath.Join(cloned, "nested"): "came with a clone",
		home:                            "home folder",
		"../used":                       "no project",
	} {
		_, err := Register(t.Context(), path, "")
		wantError(t, err, cause)
	}
	if err := trust.Grant(cloned); err != nil {
		t.Fatal(err)
	}
	for name, path := range map[string]string{"used": filepath.Join(root, "used"), "trusted": cloned} {
		if _, err := Register(t.Context(), path, name); err != nil {
			t.Error(err)
		}
	}
	if got := names(t); got != "trusted used" {
		t.Errorf("registered: %s", got)
	}
}

func TestALinkInAProjectsPlaceIsNotFollowed(t *testing.T) {
	isolate(t)
	path := testkit.Tree(t, nil)
	if _, err := AddFolder(t.Context(), path, "shop"); err != nil {
		t.Fatal(err)
	}
	if os.Remove(path) != nil || os.Symlink(t.TempDir(), path) != nil {
		t.Skip("needs symlinks")
	}
	_, err := Find("SHOP")
	wantError(t, err, "shop is no longer at")
	if _, err := Remove(t.Context(), "shop"); err != nil {
		t.Error(err)
	}
}

func TestNamesStayDistinct(t *testing.T) {
	isolate(t)
	root := testkit.Tree(t, map[string]string{"a/my app/x": "", "b/My App/x": ""})
	for _, dir := range []string{"a/my app", "b/My App", "a/my app"} {
		if _, err := AddFolder(t.Context(), filepath.Join(root, dir), ""); err != nil {
			t.Fatal(err)
		}
	}
	_, err := AddFolder(t.Context(), root, "MY-APP")
	wantError(t, err, "is taken by")
	_, err = AddFolder(t.Context(), root, "*")
	wantError(t, err, "cannot be a project's name")
	if got := names(t); got != "My-App-2 my-app" {
		t.Errorf("registered: %s", got)
	}
}

func TestTheSavedSampleOpensInAnyEncoding(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the sample has a Unix path")
	}
	sample, err := os.ReadFile("testdata/projects-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	want := []Entry{
		{Name: "everything", URL: "https://zoekt.example.com", TokenVariable: "PITH_ZOEKT_TOKEN", CAFile: "/etc/ssl/example.pem"},
		{Name: "shop", Path: "/srv/shop"},
	}
	isolate(t)
	for _, encoding := range []text.Encoding{text.UTF8, text.UTF8BOM, text.UTF16LE} {
		raw, _ := encoding.Encode(sample)
		testkit.Write(t, filepath.Dir(location()), "projects.json", string(raw))
		if got, err := Entries(); err != nil || !slices.Equal(got, want) {
			t.Errorf("%v: %v, %v", encoding, got, err)
		}
	}
}

func TestAnUnreadableRegistryIsLeftAsItIs(t *testing.T) {
	home := isolate(t)
	for content, cause := range map[string]string{
		`{"version":1,"projects":[{"na`:                      "is damaged",
		`{"version":1,"projects":[{"name":"a","path":"."}]}`: "absolute path",
		`{"version":2,"projects":{}}`:                        "newer pith",
	} {
		testkit.Write(t, home, "pith/projects.json", content)
		_, err := AddFolder(t.Context(), t.TempDir(), "")
		wantError(t, err, cause)
		if after, _ := os.ReadFile(location()); string(after) != content {
			t.Errorf("%s became %s", content, after)
		}
	}
}

func TestScanFindsNearbyProjectsWithinItsBounds(t *testing.T) {
	isolate(t)
	root := testkit.Tree(t, map[string]string{
		"known/.pith/x": "", "used/.pith/x": "", "a/b/old/.c3/x": "",
		"a/b/c/deep/.pith/x": "", "node_modules/p/.pith/x": "", ".hidden/.pith/x": "",
	})
	if _, err := AddFolder(t.Context(), filepath.Join(root, "known"), ""); err != nil {
		t.Fatal(err)
	}
	result, err := Scan(t.Context(), []string{root, root})
	want := []Found{{filepath.Join(root, "used"), "pith"}, {filepath.Join(root, "a/b/old"), "c3"}}
	if err != nil || !slices.Equal(result.Found, want) || result.Stopped {
		t.Errorf("%+v, %v", result, err)
	}
	if result, err = Scan(t.Context(), slices.Repeat([]string{filepath.Join(root, "a/b/c")}, scanFolders+1)); err != nil || !result.Stopped {
		t.Errorf("saw %d folders: %v", result.Folders, err)
	}
}

type transcript []string

func (r *transcript) Count(kind string, found, added int) {
	*r = append(*r, fmt.Sprintf("%s: %d of %d", kind, added, found))
}
func (r *transcript) Skip(what string, _ error) { *r = append(*r, "skipped "+what) }

func TestC3sRegistryIsImportedOnce(t *testing.T) {
	home := isolate(t)
	testkit.Write(t, home, ".c3/projects.json", fmt.Sprintf(
		`{"projects":[{"name":"Web Shop","path":%q,"ide":"claude-code"},{"name":"gone","path":%q}]}`, t.TempDir(), filepath.Join(home, "gone")))
	var report transcript
	for range 2 {
		if err := ImportC3(t.Context(), os.Environ(), &report); err != nil {
			t.Fatal(err)
		}
	}
	want := transcript{"skipped C3 project gone", "C3 projects: 1 of 1", "skipped C3 project gone", "C3 projects: 0 of 1"}
	if !slices.Equal(report, want) || names(t) != "Web-Shop" {
		t.Errorf("%q, with %s", report, names(t))
	}
}
