package e2e

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	_ "github.com/mattn/go-sqlite3"

	"pith/internal/testkit"
)

// storeOneOfEach leaves a fact, an overlay and an edit.
func (s *sandbox) storeOneOfEach() {
	s.ok("memory", "add", "Totals are whole")
	s.ok("control", "exclude", "vendor/")
	s.ok("edit", "kept.txt", "--old-string", "one", "--new-string", "two")
}

func (s *sandbox) wantOneOfEach() {
	s.t.Helper()
	s.says("memory list", "Totals are whole")
	s.says("control list", "exclude vendor/")
	s.says("edits diff kept.txt", "+two")
}

func smallRepo(t *testing.T) string {
	return testkit.Repo(t, map[string]string{"kept.txt": "one\n", "vendor/lib.py": "def borrowed(): pass\n", "api/kept.txt": "one\n", "api/vendor/a": ""})
}

func TestGitCleanAndStashLeaveTheData(t *testing.T) {
	t.Parallel()
	for _, folder := range []string{".", "api"} {
		top := smallRepo(t)
		user := newSandbox(t, filepath.Join(top, folder))
		client := user.connect(user.command("pith", "mcp", "--root", "."))
		client.ok("memory", object{"action": "add", "fact": "Totals are whole"})
		client.ok("edit", object{"file_path": "kept.txt", "old_string": "one", "new_string": "two"})
		for _, command := range []string{"stash -q --all", "stash pop -q", "clean -qffdx"} {
			testkit.Git(t, top, strings.Fields(command)...)
			client.ok("search", object{"query": "one"})
			user.says("--root . memory list", "Totals are whole")
		}
		user.ok("--root", ".", "edits", "undo", "kept.txt")
		if left := testkit.Git(t, top, "status", "--short", "--ignored"); strings.TrimSpace(left) != "" {
			t.Errorf("git sees:\n%s", left)
		}
	}
}

func TestARenamedSubfolderKeepsItsData(t *testing.T) {
	t.Parallel()
	user := newSandbox(t, smallRepo(t))
	user.ok("--root", "api", "memory", "add", "Totals are whole")
	if owners, _ := filepath.Glob(filepath.Join(user.Dir, ".git/pith/roots/*/root.json")); strings.Contains(textOf(t, owners[0]), `"id": ""`) {
		t.Skip("this file system does not record when a folder was made")
	}
	testkit.Git(t, user.Dir, "mv", "api", "service")
	user.says("--root service memory list", "Totals are whole")
	if strings.Contains(user.ok("memory", "list")+user.ok("--root", "vendor", "memory", "list"), "Totals") {
		t.Error("another root has the fact too")
	}
}

func TestDataFollowsGitInitUnderARunningServer(t *testing.T) {
	t.Parallel()
	user := newSandbox(t, testkit.Tree(t, map[string]string{"kept.txt": "one\n", "vendor/a": ""}))
	client := user.serve()
	client.ok("memory", object{"action": "add", "fact": "Noted before git"})
	user.storeOneOfEach()
	testkit.Git(t, user.Dir, "init", "-q")
	user.ok("memory", "add", "Noted after git")
	if facts := client.ok("memory", object{"action": "list"}); !strings.Contains(facts, "3 facts") {
		t.Errorf("the server has:\n%s", facts)
	}
	must(t, client.Close())
	must(t, os.RemoveAll(filepath.Join(user.Dir, ".pith")))
	user.wantOneOfEach()
}

func TestWorktreesShareFactsAndKeepTheirOwnEdits(t *testing.T) {
	t.Parallel()
	user := newSandbox(t, smallRepo(t))
	user.storeOneOfEach()
	main, linked := user.Dir, filepath.Join(testkit.Tree(t, nil), "topic")
	testkit.Git(t, main, "worktree", "add", "-q", linked)
	user.Dir = linked
	user.says("memory list", "Totals are whole")
	user.ok("memory", "add", "Learned on the topic branch")
	if got := user.run("read", "vendor/lib.py"); !strings.Contains(got.Stderr, "excluded") {
		t.Errorf("the main checkout's exclusion: %+v", got)
	}
	user.says("control remove vendor/", "the main checkout's")
	user.ok("control", "include", "vendor/")
	user.says("read vendor/lib.py", "borrowed")
	if got := user.run("edits", "undo", "kept.txt"); got.Code == 0 {
		t.Errorf("undid the main checkout's edit: %+v", got)
	}
	testkit.Git(t, main, "worktree", "remove", linked)
	user.Dir = main
	user.wantOneOfEach()
	user.says("memory list", "topic branch")
}

func TestReleasedStateSurvivesAKillWhileItMoves(t *testing.T) {
	user := releasedUser(t, "shop")
	original := filepath.Join(t.TempDir(), "state")
	must(t, os.CopyFS(original, os.DirFS(filepath.Join(user.Dir, ".pith"))))
	started := time.Now()
	user.says("memory list", "now kept in .git/pith/")
	whole := time.Since(started)
	const steps = 8
	for step := range time.Duration(steps) {
		must(t, os.RemoveAll(filepath.Join(user.Dir, ".git", "pith")))
		must(t, os.RemoveAll(filepath.Join(user.Dir, ".pith")))
		must(t, os.CopyFS(filepath.Join(user.Dir, ".pith"), os.DirFS(original)))
		moving := user.command("pith", "memory", "list")
		must(t, moving.Start())
		time.Sleep(whole * step / steps)
		_ = moving.Process.Kill()
		_ = moving.Wait()
		user.says("memory list", "3 facts")
		testkit.Git(t, user.Dir, "clean", "-qfdx", ".pith")
		user.says("edits stats", "6 entries")
		user.says("control list", "exclude legacy.py")
		user.says("get-text cfca1ae5", "return round(sum(prices))")
	}
}

// A released server checks the version in each transaction, and after git clean
// starts a new database. upgrade_test.go has the same with that server itself.
func TestWhatAnEarlierReleaseStoresLaterIsTakenOver(t *testing.T) {
	user := releasedUser(t, "shop")
	state := filepath.Join(user.Dir, ".pith")
	overlays := user.fileText(".pith/overlays.json")
	server, err := sql.Open("sqlite3", filepath.Join(state, "pith.db"))
	must(t, err)
	_, err = server.Exec("UPDATE facts SET text = 'Still in the log' WHERE id = 3")
	must(t, err)
	user.says("memory list", "f3 [general] Still in the log")
	var version int
	if must(t, server.QueryRow("PRAGMA user_version").Scan(&version)); version <= 3 || user.fileText(".pith/overlays.json") != overlays {
		t.Errorf("the server sees version %d, or has lost its exclusions", version)
	}
	must(t, server.Close())

	user.ok("control", "clear", "legacy.py")
	for range 2 {
		must(t, os.RemoveAll(state))
		testkit.Write(t, state, "pith.db", string(savedDatabase(t)))
		testkit.Write(t, state, "overlays.json", strings.Replace(overlays, "[", `[{"target": "notes.txt", "operation": "exclude"},`, 1))
		user.says("memory list", "4 facts", "f3 [general] Still in the log")
		user.says("edits stats", "8 entries")
	}
	user.says("edits diff --id 7", "Double the total", "+    return 2")
	user.says("session restore", "Keep")
	if listed := user.ok("control", "list"); !strings.Contains(listed, "exclude notes.txt") || strings.Contains(listed, "legacy.py") {
		t.Errorf("the overlays are:\n%s", listed)
	}
}
