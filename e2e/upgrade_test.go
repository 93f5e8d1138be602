//go:build upgrade

package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"pith/internal/testkit"
)

// Building the release takes too long for CI, so this runs only as
//
//	PITH_RELEASED_BINARY=FILE go test -tags upgrade ./e2e -run Upgrade
func TestUpgradeBesideAReleasedServer(t *testing.T) {
	user := newSandbox(t, smallRepo(t))
	released := user.connect(user.command(os.Getenv("PITH_RELEASED_BINARY"), "mcp"))
	released.ok("control", object{"action": "exclude", "target": "vendor/"})
	released.ok("edit", object{"file_path": "kept.txt", "old_string": "one", "new_string": "two"})
	released.ok("memory", object{"action": "add", "fact": "Totals are whole"})

	// It goes on adding facts while its data moves, until it is told to stop.
	accepted := make(chan int)
	go func() {
		for count := 1; ; count++ {
			if reply, failed := released.call("memory", object{"action": "add", "fact": fmt.Sprint("Fact ", count)}); failed {
				if !strings.Contains(reply, "upgrade pith") {
					t.Errorf("refused with: %s", reply)
				}
				accepted <- count
				return
			}
		}
	}()
	user.wantOneOfEach()
	count := <-accepted
	user.says("memory list", fmt.Sprint(count, " fact"))
	if reply, _ := released.call("read", object{"file_path": "vendor/lib.py"}); !strings.Contains(reply, "excluded") {
		t.Errorf("it has lost its exclusion:\n%s", reply)
	}
	released.ok("control", object{"action": "pin", "target": "kept.txt"})
	user.says("control list", "pin kept.txt")

	testkit.Git(t, user.Dir, "clean", "-qfdx")
	released.ok("memory", object{"action": "add", "fact": "Noted after the clean"})
	released.ok("edit", object{"file_path": "kept.txt", "old_string": "two", "new_string": "three"})
	user.says("memory list", fmt.Sprint(count+1, " facts"), "after the clean")
	user.says("control list", "exclude vendor/")
	user.ok("edits", "undo", "--id", "2")
	user.ok("edits", "undo", "--id", "1")
	if text := user.fileText("kept.txt"); text != "one\n" {
		t.Errorf("kept.txt holds %q", text)
	}
}
