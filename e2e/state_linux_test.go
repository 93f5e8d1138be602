package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestAReadOnlyGitFolderOrHome(t *testing.T) {
	t.Parallel()
	for _, folders := range []string{".git", "$HOME", ".git $HOME"} {
		t.Run(folders, func(t *testing.T) {
			t.Parallel()
			user := newSandbox(t, smallRepo(t))
			user.storeOneOfEach()
			client := user.serveInNamespace(0, "for folder in "+folders+`; do mount -o bind,ro "$folder" "$folder"; done`)
			if reply, _ := client.call("read", object{"file_path": "vendor/lib.py"}); !strings.Contains(reply, "excluded") {
				t.Errorf("the exclusion does not hold:\n%s", reply)
			}
			client.ok("memory", object{"action": "add", "fact": "Noted in the sandbox"})
			client.ok("memory", object{"action": "update", "fact_id": "f1", "fact": "Totals are whole cents"})
			client.ok("edit", object{"file_path": "kept.txt", "old_string": "two", "new_string": "three"})
			user.says("memory list", "2 facts", "whole cents", "sandbox")
			user.ok("memory", "delete", "--fact-id", "f2")
			client.ok("memory", object{"action": "add", "fact": "Noted there again"})
			for _, facts := range []string{client.ok("memory", object{"action": "list"}), user.ok("memory", "list")} {
				if !strings.Contains(facts, "2 facts") || !strings.Contains(facts, "again") {
					t.Errorf("the facts are:\n%s", facts)
				}
			}
			user.ok("edits", "undo", "--id", "2")
			user.ok("edits", "undo", "--id", "1")
			if text := user.fileText("kept.txt"); text != "one\n" {
				t.Errorf("kept.txt holds %q", text)
			}
		})
	}
}

func TestRootLeavesNothingThatTheOwnerCannotChange(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		t.Skip("only root can make a project of another user's")
	}
	const owner = 54321
	user := newSandbox(t, smallRepo(t))
	for _, dir := range []string{user.Dir, user.Home} {
		if got := user.wait(user.command("chown", "-R", "54321", dir)); got.Code != 0 {
			t.Skip("there is no other user here:", got.Stderr)
		}
	}
	user.storeOneOfEach()
	user.ok("edit", "new/deep/file.txt", "--old-string", "", "--new-string", "x")
	user.ok("search", "borrowed")
	user.ok("check")
	for _, dir := range []string{user.Dir, user.Home} {
		must(t, filepath.Walk(dir, func(path string, info os.FileInfo, err error) error {
			if err == nil && info.Sys().(*syscall.Stat_t).Uid != owner {
				t.Errorf("%s is root's", path)
			}
			return err
		}))
	}
}
