//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"pith/internal/base/budget"
	"pith/internal/testkit"
)

type shellResult struct {
	ExitCode       int `json:"exit_code"`
	Stdout, Stderr string
	DurationMS     *int `json:"duration_ms"`
	TimedOut       bool `json:"timed_out"`
	Note           string
}

func shellUser(t *testing.T) *sandbox {
	t.Parallel()
	return newSandbox(t, testkit.Repo(t, map[string]string{"a.txt": "a\n", "sub/b.txt": "b\n"}))
}

func wantMatch(t *testing.T, got, pattern string) []string {
	t.Helper()
	groups := regexp.MustCompile(pattern).FindStringSubmatch(got)
	if groups == nil {
		t.Fatalf("want %s in:\n%s", pattern, got)
	}
	return groups
}

func TestShellPassesOnTheStatus(t *testing.T) {
	user := shellUser(t)
	var result shellResult
	user.json(&result, "shell", "--cwd", "sub", "cat; cat b.txt; echo $PAGER >&2; exit 3")
	if result.ExitCode != 3 || result.Stdout != "b\n" || result.Stderr != "cat\n" || result.DurationMS == nil {
		t.Errorf("got %+v", result)
	}
	for want, words := range map[int][]string{
		0: {"A=b c", "sh", "-c", `test "$A" = "$0"`, "b c"}, 7: {"exit 7"}, 127: {"no-such-program"}, 143: {"kill -TERM $$"},
	} {
		if got := user.run(append([]string{"run", "--"}, words...)...); got.Code != want {
			t.Errorf("%q: got %+v, want %d", words, got, want)
		}
	}
	// Output that reads as a success cannot hide the status, on any budget.
	wantMatch(t, user.ok("shell", "--max-tokens", "30", "yes PASS | head -99; exit 1"), `^exit 1 `)
}

func TestShellTimeoutKeepsTheOutputSoFar(t *testing.T) {
	var result shellResult
	shellUser(t).json(&result, "shell", "--timeout", "2", "trap 'exit 0' TERM; echo begun; sleep 60 & wait")
	if !result.TimedOut || result.ExitCode != 124 || result.Stdout != "begun\n" {
		t.Errorf("got %+v", result)
	}
}

func TestShellFiltersOnlyWhatIsReadAndSavesTheRest(t *testing.T) {
	user := shellUser(t)
	wantMatch(t, user.ok("shell", "seq 30"), `\n15\n(?s:.*)\n30\n$`)
	reply := user.ok("shell", "seq 200 > copy; seq 200")
	copied, _ := os.ReadFile(filepath.Join(user.Dir, "copy"))
	call := wantMatch(t, reply, `\n200\n… 197 of 200 lines left out: (.*)\n$`)[1]
	if whole := user.ok(strings.Fields(call)...); whole != string(copied) || strings.Count(whole, "\n") != 200 {
		t.Errorf("%s gave:\n%s\nand the file has:\n%s", call, whole, copied)
	}
	for _, args := range [][]string{{"cat copy"}, {"--filter-output=false", "seq 200"}} {
		if got := user.ok(append([]string{"shell"}, args...)...); !strings.HasSuffix(got, "\n"+string(copied)) {
			t.Errorf("%q was changed:\n%s", args, got)
		}
	}
}

func TestShellStaysWithinEveryBudget(t *testing.T) {
	client := shellUser(t).serve()
	const noisy = `for i in $(seq 200); do echo "FAIL case_$i"; echo "error in part_$i" >&2; done; exit 1`
	for _, tokens := range []int{1, 20, 60, 150, 700} {
		reply := client.ok("shell", map[string]any{"cmd": noisy, "max_tokens": tokens})
		if used := budget.Count(reply); used > tokens {
			t.Errorf("%d tokens of %d", used, tokens)
		}
		if tokens >= 150 {
			wantMatch(t, reply, `(?s)^exit 1 .*case_1\n.*stderr:\n.*part_1\n.*\n… \d+ more failures: [^\n]* stderr: \d+ more failures[^\n]*\n?$`)
		}
	}
}

func TestShellRecordsRunsAndFiles(t *testing.T) {
	client := shellUser(t).serve()
	for _, command := range []string{
		"echo more >> a.txt; mv sub/b.txt c.txt", "git add a.txt", "git commit -qm Grow",
		"git checkout -qb other HEAD~1 && git checkout -q main", "API_TOKEN=hunter2 sh -c 'echo error: no disk; exit 2'",
	} {
		client.ok("shell", map[string]any{"cmd": command})
	}
	client.ok("shell", map[string]any{"cmd": "touch unlogged; false", "log": false})
	history := client.ok("edits", map[string]any{"action": "history"})
	wantMatch(t, history, `(?s)a.txt committed.*a.txt staged.*a.txt.*c.txt created.*sub/b.txt deleted`)
	if strings.Count(history, "committed") != 1 || strings.Contains(history, "unlogged") {
		t.Errorf("too much in:\n%s", history)
	}
	wantMatch(t, client.ok("session", map[string]any{"action": "restore"}), `API_TOKEN=\[masked\] .*exit 2.*error: no disk`)
}

func TestShellJobGivesNewOutputAndStops(t *testing.T) {
	user := shellUser(t)
	client := user.serve()
	const server = "echo ready; until test -e go.txt; do sleep 0.05; done; echo made > made.txt; echo second; sleep 60"
	job := wantMatch(t, client.ok("shell", map[string]any{"cmd": server, "background": true}), `^job (\w+) started`)[1]
	await := func(line string) (seen string) {
		for deadline := time.Now().Add(30 * time.Second); !strings.Contains(seen, line) && time.Now().Before(deadline); {
			seen += client.ok("shell", map[string]any{"job": job, "timeout": 0.05})
		}
		return seen
	}
	wantMatch(t, await("ready"), `running for .*\nready`)
	client.ok("edit", map[string]any{"file_path": "go.txt", "old_string": "", "new_string": "go\n"})
	if seen := await("second"); strings.Contains(seen, "ready") || !strings.Contains(seen, "second") {
		t.Errorf("got %s", seen)
	}
	wantMatch(t, client.ok("shell", map[string]any{"job": job, "stop": true}), `stopped after`)
	wantMatch(t, client.ok("edits", map[string]any{"action": "history"}), `shell made.txt created "`)
	reply, _ := client.call("shell", map[string]any{"job": "99"})
	wantMatch(t, reply, `no job 99; there are:\njob 1 ended`)
	wantMatch(t, user.run("shell", "--background", "true").Stderr, `a job ends with its server`)
}

func TestShellServesALinkedWorktree(t *testing.T) {
	user := shellUser(t)
	worktree := filepath.Join(testkit.Tree(t, nil), "feature")
	testkit.Git(t, user.Dir, "worktree", "add", "-q", worktree)
	client := user.serve()
	wantMatch(t, client.ok("shell", map[string]any{"cmd": "touch new.txt; git branch --show-current", "cwd": worktree}), `in the worktree (?s:.*)\nfeature`)
	wantMatch(t, user.ok("--root", worktree, "edits", "history"), `new.txt created`)
	client.ok("shell", map[string]any{"cmd": "seq 99", "cwd": worktree, "background": true})
	saved := wantMatch(t, client.ok("shell", map[string]any{"job": 1, "timeout": 30}), `(?s)exit 0 .*saved=(\w+)`)[1]
	wantMatch(t, client.ok("filter", map[string]any{"saved": saved, "raw": true}), `\n50\n`)
}

func TestShellExplainsBadCalls(t *testing.T) {
	user := shellUser(t)
	for args, want := range map[string]string{
		`{}`: "needs cmd", `{"cmd":"true","timeout":0}`: "over 0", `{"stop":true}`: "needs job",
		`{"cmd":"true","cwd":"a.txt"}`: "no folder a.txt", `{"cmd":"true","cwd":".."}`: "outside the project",
	} {
		wantMatch(t, user.run("call", "shell", args).Stderr, want)
	}
	wantMatch(t, user.run("--read-only", "run", "--", "true").Stderr, "refused")
	if got := user.run("shell", "echo ran", "--timeout", "1e300"); got.Code != 0 || !strings.Contains(got.Stdout+got.Stderr, "capped at 600") {
		t.Errorf("with a long timeout: %+v", got)
	}
	wantMatch(t, user.ok("shell", "true --force"), "warning: --force")
}
