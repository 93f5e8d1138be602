package e2e

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"pith/internal/testkit"
)

// Where testdata/formats/make-released ran, and the server that it logged in to.
const (
	releasedFolder = "/tmp/pith-released-state"
	releasedServer = "http://127.0.0.1:17990"
)

// releasedUser has all that pith at commit c60a85a stored for one user, and works
// in one of their projects. The tests ask for it only through commands, so they
// hold wherever a later pith keeps it.
func releasedUser(t *testing.T, project string) *sandbox {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("the state holds Unix paths")
	}
	top := testkit.Tree(t, nil)
	if out, err := exec.Command(testkit.Need(t, "tar"), "-xzf", "testdata/formats/released.tar.gz", "-C", top).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/bitbucket/rest/api/1.0/projects/SHOP/repos/cart/branches" || r.Header.Get("Authorization") != "Bearer only-for-this-test" {
			http.NotFound(w, r)
			return
		}
		paged(object{"displayId": "rounding"})(w, r)
	}))
	t.Cleanup(server.Close)

	user := newSandbox(t, filepath.Join(top, project))
	user.Env = append(user.Env, "PITH_BITBUCKET_TOKEN=only-for-this-test")
	relocateHome(t, top, user.Home, server.URL)
	testkit.Git(t, user.Dir, "init", "-q", "-b", "main")
	if strings.HasSuffix(project, "trusted") {
		testkit.Git(t, user.Dir, "add", "--force", ".pith")
	}
	return user
}

// relocateHome copies top/home to home, as it would be had it been made under top.
// Receipts, trust records and state in the cache folder are named by a path's hash.
func relocateHome(t *testing.T, top, home, server string) {
	var hashes []string
	for path := range everythingIn(t, top) {
		before, after := sha256.Sum256([]byte(releasedFolder+strings.TrimPrefix(path, top))), sha256.Sum256([]byte(path))
		for _, size := range []int{16, 8, 6} {
			hashes = append(hashes, fmt.Sprintf("%x", before[:size]), fmt.Sprintf("%x", after[:size]))
		}
	}
	names, contents := strings.NewReplacer(hashes...), strings.NewReplacer(releasedFolder, top, releasedServer, server)
	saved := filepath.Join(top, "home")
	for path := range everythingIn(t, saved) {
		if content, err := os.ReadFile(path); err == nil {
			testkit.Write(t, home, names.Replace(strings.TrimPrefix(path, saved)), contents.Replace(string(content)))
		}
	}
}

// says runs a command, whose reply must hold each of wants.
func (s *sandbox) says(command string, wants ...string) {
	s.t.Helper()
	got := s.ok(strings.Fields(command)...)
	for _, want := range wants {
		if !strings.Contains(got, want) {
			s.t.Errorf("pith %s does not say %q:\n%s", command, want, got)
		}
	}
}

var releasedFacts = []string{
	"f1 [convention] Prices are kept in cents", "f2 [architecture] count in cart.py ignores quantities", "f3 [general] Crème brûlée has no tax",
}

func TestReleasedMemoryOpens(t *testing.T) {
	user := releasedUser(t, "shop")
	user.says("memory list", releasedFacts...)
	user.says("memory add Refunds", "f4")
	testkit.Write(t, user.Dir, "cart.py", "def total(prices):\n    return 0\n")
	user.says("memory recall quantities", "count", "gone")
}

func TestReleasedMemoryExportImports(t *testing.T) {
	user := releasedUser(t, "billing")
	user.ok("memory", "import", textOf(t, user.Dir, "..", "facts.json"))
	for _, fact := range releasedFacts {
		_, withoutID, _ := strings.Cut(fact, " ")
		user.says("memory list", withoutID)
	}
}

func TestReleasedSessionRestores(t *testing.T) {
	releasedUser(t, "shop").says("session restore",
		"Round once, at the end", "Keep cents as integers — floats drift", "The total is rounded — Round the tax next", "cart.py: total")
}

func TestReleasedEditsUndo(t *testing.T) {
	user := releasedUser(t, "shop")
	user.says("edits history", `cart.py:2 in total "Round the total" [pricing] on main@`, "undo of 5")
	for _, id := range []string{"1", "2", "3", "4", "6"} {
		user.ok("edits", "undo", "--id", id)
	}
	for file, want := range map[string]string{
		"cart.py":   "def total(prices):\n    return sum(prices)\n\n\ndef count(prices):\n    return len(prices)\n",
		"notes.txt": "\ufeffone\r\ntwo",
		"gone.txt":  "kept for undo\n",
		"made.py":   "",
		"tax.py":    "def rate():\n    return 21\n",
	} {
		if got := user.fileText(file); got != want {
			t.Errorf("%s holds %q, want %q", file, got, want)
		}
	}
}

func TestReleasedOverlaysApply(t *testing.T) {
	user := releasedUser(t, "shop")
	user.says("control list", "exclude legacy.py (project) — kept for old invoices", "pin tax.py (project)",
		"set_view cart.py signatures (project)", "set_priority made.py high (global)", "exclude tax.py (agent reviewer)")
	user.says("control history", "cli: pin tax.py")
	user.says("read tax.py", "return 20")
	for _, args := range [][]string{{"read", "legacy.py"}, {"read", "tax.py", "--agent", "reviewer"}} {
		if got := user.run(args...); !strings.Contains(got.Stdout+got.Stderr, "excluded") {
			t.Errorf("pith %q: %+v", args, got)
		}
	}
}

func TestReleasedSnapshotsGoOn(t *testing.T) {
	user := releasedUser(t, "shop")
	user.says("get-revs", "cfca1ae5 changed function total cart.py:1", "b3137a03 added constant LIMIT made.py:1")
	user.says("get-text cfca1ae5", "return round(sum(prices))")
	user.says("check", "latest_after=0002", "(no new rev)")
	testkit.Write(t, user.Dir, "tax.py", "def rate():\n    return 5\n")
	user.says("check", "latest_after=0003")
	user.says("get-revs", "changed function rate tax.py:1")
}

func TestReleasedRegistryOpens(t *testing.T) {
	user := releasedUser(t, "shop")
	user.says("project list", "accounts ", "/zoekt")
	user.says("project search accounts invoice", "issue_invoice")
}

func TestReleasedBitbucketAccountAndDefaultApply(t *testing.T) {
	releasedUser(t, "shop").says("bitbucket list_branches", "rounding")
}

func TestReleasedTrustHolds(t *testing.T) {
	releasedUser(t, "trusted").says("memory list", "1 fact", "This note came with the clone")
}

func TestReleasedStateOfAnUntrustedCloneOpens(t *testing.T) {
	user := releasedUser(t, "untrusted")
	user.says("memory list", "1 fact", "This note is my own")
	if user.ok("edits", "undo", "main.py"); user.fileText("main.py") != "print(1)\n" {
		t.Errorf("main.py holds %q", user.fileText("main.py"))
	}
}

func TestReleasedSetupIsRemovedToTheByte(t *testing.T) {
	user := releasedUser(t, "clients")
	user.ok("setup", "--remove")
	if err := os.RemoveAll(filepath.Join(user.Dir, ".git")); err != nil {
		t.Fatal(err)
	}
	want := map[string]string{}
	for path, content := range everythingIn(t, user.Dir+"-before-setup") {
		want[strings.Replace(path, "-before-setup", "", 1)] = content
	}
	wantSameFiles(t, "after removal", everythingIn(t, user.Dir), want)
}
