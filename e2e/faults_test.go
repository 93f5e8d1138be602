package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"pith/internal/testkit"
)

func shopFiles() map[string]string {
	return map[string]string{
		"shop/cart.py": "def total():\n    return 1\n",
		"shop/till.py": "from shop.cart import total\n\n\ndef charge():\n    return total()\n",
		"notes.txt":    "draft\n",
	}
}

// An everydayCall has a right answer in the shop. Those that need only the files
// must give it whatever else is wrong.
type everydayCall struct {
	tool, args, want string
	needsOnlyFiles   bool
}

var everydayCalls = []everydayCall{
	{"search", `{"query": "total"}`, "shop/cart.py:1-2", true},
	{"search", `{"query": "return t", "action": "exact"}`, "5:     return total()", true},
	{"read", `{"file_path": "cart.py"}`, "return 1", true},
	{"compress", `{"file_path": "shop"}`, "charge", true},
	{"find_symbol", `{"name_path": "charge"}`, "shop/till.py:4-5", true},
	{"impact", `{"target": "total"}`, "shop/till.py", true},
	{"get_baseline", `{}`, "charge", true},
	{"shell", `{"cmd": "echo ready"}`, "ready", true},
	{"read", `{"file_path": "notes.txt", "rev": "HEAD"}`, "draft", false},
	{"compress", `{"mode": "diff"}`, "", false},
	{"agent", `{"workflow": "review_changes"}`, "", false},
	{"check", `{}`, "latest_after=", false},
	{"control", `{"action": "pin", "target": "notes.txt"}`, "pin notes.txt", false},
	{"memory", `{"action": "add", "fact": "Totals are whole"}`, "added", false},
	{"session", `{"action": "plan", "data": "Round the total"}`, "plan", false},
	{"edit", `{"file_path": "notes.txt", "old_string": "draft", "new_string": "final"}`, "notes.txt:1", false},
	{"status", `{}`, "", false},
}

// wantRightOrExplained accepts only errors that match cause; none if it is empty.
func wantRightOrExplained(t *testing.T, client *mcpClient, cause string) {
	t.Helper()
	for _, call := range everydayCalls {
		reply, failed := client.call(call.tool, json.RawMessage(call.args))
		explained := cause != "" && !call.needsOnlyFiles && regexp.MustCompile(cause).MatchString(reply)
		if failed && !explained || !failed && !strings.Contains(reply, call.want) {
			t.Errorf("%s %s:\n%s", call.tool, call.args, reply)
		}
	}
}

// wantSeen has write put one name after another in a file, all of one length.
func wantSeen(t *testing.T, client *mcpClient, write func(content string)) {
	t.Helper()
	for round := range 3 {
		name := fmt.Sprint("fresh_", round)
		write("def " + name + "(): pass\n")
		if reply := client.ok("search", map[string]any{"query": name, "action": "exact"}); !strings.Contains(reply, "def "+name) {
			t.Errorf("%s was written, but:\n%s", name, reply)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWithoutGit(t *testing.T) {
	t.Parallel()
	user := newSandbox(t, testkit.Repo(t, shopFiles()))
	user.onlyPrograms("sh")
	wantRightOrExplained(t, user.serve(), "git is not installed")
}

func TestStateDeletedWhileServing(t *testing.T) {
	t.Parallel()
	user := newSandbox(t, testkit.Repo(t, shopFiles()))
	client := user.serve()
	wantRightOrExplained(t, client, "")
	testkit.Git(t, user.Dir, "checkout", "-q", ".")
	if err := os.RemoveAll(filepath.Join(user.Dir, ".git", "pith")); err != nil {
		t.Skip("this system keeps open files:", err)
	}
	wantRightOrExplained(t, client, "")
	wantSeen(t, client, func(content string) { testkit.Write(t, user.Dir, "shop/new.py", content) })
}

func TestAMovedProjectKeepsItsData(t *testing.T) {
	t.Parallel()
	user := newSandbox(t, testkit.Repo(t, shopFiles()))
	client := user.serve()
	wantRightOrExplained(t, client, "")
	wantSeen(t, client, func(content string) { testkit.Write(t, user.Dir, "new.py", content) }) // leaves the index to be saved
	before := user.Dir
	if user.Dir += "-moved"; os.Rename(before, user.Dir) != nil {
		t.Skip("this system moves no folder that is in use")
	}
	for _, call := range everydayCalls {
		if reply, failed := client.call(call.tool, json.RawMessage(call.args)); !failed || !strings.Contains(reply, "cannot open the project "+before) {
			t.Errorf("%s in a project that is gone:\n%s", call.tool, reply)
		}
	}
	must(t, client.Close())
	if _, err := os.Stat(before); err == nil {
		t.Error("the server made the old folder again")
	}
	user.ok("edits", "undo", "notes.txt")
	if facts := user.ok("memory", "list"); user.fileText("notes.txt") != "draft\n" || !strings.Contains(facts, "Totals are whole") {
		t.Errorf("after the move, notes.txt holds %q, and the facts are:\n%s", user.fileText("notes.txt"), facts)
	}
}

// To pith, a clock that jumps leaves files whose times are far from now.
func TestFileTimesFarFromNow(t *testing.T) {
	t.Parallel()
	for _, year := range []int{1970, 2200, 2400} {
		t.Run(fmt.Sprint(year), func(t *testing.T) {
			t.Parallel()
			user := newSandbox(t, testkit.Repo(t, shopFiles()))
			when := time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC)
			jump := func(path string, _ os.DirEntry, _ error) error { return os.Chtimes(path, when, when) }
			user.ok("search", "total")
			must(t, filepath.WalkDir(user.Dir, jump))
			client := user.serve()
			wantRightOrExplained(t, client, "")
			wantSeen(t, client, func(content string) {
				testkit.Write(t, user.Dir, "new.py", content)
				must(t, jump(filepath.Join(user.Dir, "new.py"), nil, nil))
				if reply := user.ok("find-symbol", content[4:11]); !strings.Contains(reply, "def "+content[4:11]) {
					t.Errorf("a command missed %q:\n%s", content, reply)
				}
			})
		})
	}
}
