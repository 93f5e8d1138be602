package e2e

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"pith/internal/testkit"
)

// serveInNamespace starts a server after a shell command, as a user of namespaces
// of its own. User 0 can mount and set limits there, which the machine does not
// see. Any other is bound by file modes, even if root runs the tests.
func (s *sandbox) serveInNamespace(userID int, before string) *mcpClient {
	s.t.Helper()
	isolated := func(script string) *exec.Cmd {
		cmd := s.command("sh", "-ec", script)
		cmd.SysProcAttr = &syscall.SysProcAttr{
			Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
			UidMappings: []syscall.SysProcIDMap{{ContainerID: userID, HostID: os.Getuid(), Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{ContainerID: userID, HostID: os.Getgid(), Size: 1}},
		}
		return cmd
	}
	if output, err := isolated(before).CombinedOutput(); err != nil {
		s.t.Logf("%v: %s", err, output)
		testkit.Missing(s.t, "a system that allows user namespaces")
	}
	return s.connect(isolated(before + "; exec pith mcp"))
}

func TestAFullDisk(t *testing.T) {
	t.Parallel()
	for _, used := range []bool{false, true} {
		t.Run(fmt.Sprint("used before: ", used), func(t *testing.T) {
			t.Parallel()
			user, original := newSandbox(t, testkit.Tree(t, nil)), testkit.Repo(t, shopFiles())
			client := user.serveInNamespace(0, fmt.Sprintf(`mount -t tmpfs -o size=4m small "$PWD"; cd "$PWD"; cp -R '%s/.' .`, original))
			disk := fmt.Sprintf("/proc/%d/cwd/", client.Server.Process.Pid)
			if used {
				client.ok("memory", map[string]any{"action": "add", "fact": "Written while there was room"})
				client.ok("search", map[string]any{"query": "total"})
			}
			if err := os.WriteFile(disk+".git/filler", make([]byte, 4<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
				t.Fatalf("filling the disk: %v", err)
			}
			wantRightOrExplained(t, client, "no space left|disk is full")
			if notes, _ := os.ReadFile(disk + "notes.txt"); string(notes) != "draft\n" {
				t.Errorf("an edit with no room left %q", notes)
			}
			must(t, os.Remove(disk+".git/filler"))
			wantRightOrExplained(t, client, "")
			if facts := client.ok("memory", map[string]any{"action": "list"}); strings.Contains(facts, "there was room") != used {
				t.Errorf("the facts are:\n%s", facts)
			}
		})
	}
}

func TestAReadOnlyRoot(t *testing.T) {
	t.Parallel()
	for _, used := range []bool{false, true} {
		t.Run(fmt.Sprint("used before: ", used), func(t *testing.T) {
			t.Parallel()
			user := newSandbox(t, testkit.Repo(t, shopFiles()))
			if used {
				user.ok("control", "exclude", "vendor/")
				user.ok("memory", "add", "Written while it could be")
			}
			client := user.serveInNamespace(0, `mount -o bind,ro "$PWD" "$PWD"; cd "$PWD"`)
			reply := client.ok("memory", map[string]any{"action": "list"})
			if strings.Contains(reply, "Written while it could be") != used {
				t.Errorf("the facts are:\n%s", reply)
			}
			wantRightOrExplained(t, client, "read-only")
			wantSeen(t, client, func(content string) { testkit.Write(t, user.Dir, "shop/new.py", content) })
		})
	}
}

func TestAnUnreadableFolderIsCountedUntilItCanBeRead(t *testing.T) {
	t.Parallel()
	user := newSandbox(t, testkit.Repo(t, shopFiles()))
	testkit.Write(t, user.Dir, "locked/safe.py", "def combination(): pass\n")
	locked := filepath.Join(user.Dir, "locked")
	must(t, os.Chmod(locked, 0))
	t.Cleanup(func() { _ = os.Chmod(locked, 0o755) })
	client := user.serveInNamespace(1000, "true")
	wantRightOrExplained(t, client, "")
	query := map[string]any{"query": "combination", "action": "exact"}
	if reply := client.ok("search", query); !strings.Contains(reply, "1 unreadable") {
		t.Errorf("search:\n%s", reply)
	}
	if reply, _ := client.call("read", map[string]any{"file_path": "locked/safe.py"}); !strings.Contains(reply, "permission denied") {
		t.Errorf("read:\n%s", reply)
	}
	must(t, os.Chmod(locked, 0o755))
	if reply := client.ok("search", query); !strings.Contains(reply, "def combination") {
		t.Errorf("once it can be read:\n%s", reply)
	}
}

func TestTooFewWatches(t *testing.T) {
	t.Parallel()
	for limit, want := range map[string]string{"max_inotify_watches=1": "too few inotify watches", "max_inotify_instances=0": "stat sweep"} {
		t.Run(limit, func(t *testing.T) {
			t.Parallel()
			user := newSandbox(t, testkit.Repo(t, shopFiles()))
			name, value, _ := strings.Cut(limit, "=")
			client := user.serveInNamespace(0, "echo "+value+" > /proc/sys/user/"+name) // the namespace's own limit
			wantRightOrExplained(t, client, "")
			wantSeen(t, client, func(content string) { testkit.Write(t, user.Dir, "shop/new.py", content) })
			if health := client.ok("status", map[string]any{"view": "health"}); !strings.Contains(health, want) {
				t.Errorf("health:\n%s", health)
			}
		})
	}
}

func TestAWriteAfterTheWatchQueueOverflowsIsSeen(t *testing.T) {
	t.Parallel()
	setting, _ := os.ReadFile("/proc/sys/fs/inotify/max_queued_events")
	capacity, err := strconv.Atoi(strings.TrimSpace(string(setting)))
	if err != nil || capacity > 1<<20 {
		t.Skipf("the queue holds %q events", setting)
	}
	user := newSandbox(t, testkit.Repo(t, shopFiles()))
	client := user.serve()
	client.ok("search", map[string]any{"query": "total"})
	wantSeen(t, client, func(content string) {
		// The kernel merges an event with the one before it, so two files take turns.
		for i := range capacity + 1 {
			must(t, os.Chmod(filepath.Join(user.Dir, "shop", []string{"cart.py", "till.py"}[i%2]), 0o644))
		}
		testkit.Write(t, user.Dir, "new.py", content)
	})
}
