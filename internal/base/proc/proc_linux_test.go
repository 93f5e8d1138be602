package proc

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func script(source string) Command { return Command{Program: "sh", Args: []string{"-c", source}} }

func mustRun(t *testing.T, command Command) Result {
	t.Helper()
	result, err := Run(t.Context(), command)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func alive(pid string) bool {
	stat, err := os.ReadFile("/proc/" + pid + "/stat")
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

func wantGone(t *testing.T, pids []string) {
	t.Helper()
	for _, pid := range pids {
		for deadline := time.Now().Add(10 * time.Second); alive(pid); time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("process %s of %v is still running", pid, pids)
			}
		}
	}
}

// family prints the ids of a plain child, one deaf to SIGTERM, an orphan in a
// session of its own, and itself, each once it is set up.
const family = `sleep 60 & echo $!
sh -c 'trap "" TERM; echo $$; exec sleep 60' &
(setsid sh -c 'echo $$; exec sleep 60' &)
echo $$; wait`

func readFamily(t *testing.T, output *os.File) []string {
	t.Helper()
	if _, err := LookPath("setsid"); err != nil {
		t.Fatalf("util-linux's setsid is needed: %v", err)
	}
	var pids []string
	for lines := bufio.NewScanner(output); len(pids) < 4; pids = append(pids, lines.Text()) {
		if !lines.Scan() {
			t.Fatalf("output ended after %v", pids)
		}
	}
	return pids
}

func pipe(t *testing.T) (reader, writer *os.File) {
	t.Helper()
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { reader.Close(); writer.Close() })
	return reader, writer
}

func TestStatusAndStreams(t *testing.T) {
	command := script("cat; echo err >&2; exit 3")
	command.Stdin = strings.NewReader("in")
	if r := mustRun(t, command); r.ExitCode != 3 || string(r.Stdout) != "in" || string(r.Stderr) != "err\n" || r.OK() || r.LeftRunning {
		t.Errorf("got %+v", r)
	}
	if r := mustRun(t, script("kill -KILL $$")); r.ExitCode != 137 || r.Signal != "SIGKILL" {
		t.Errorf("got %+v", r)
	}
}

func TestEndlessOutputIsBoundedAndTimesOut(t *testing.T) {
	r := mustRun(t, Command{Program: "yes", Timeout: 500 * time.Millisecond, MaxOutput: 6})
	if !r.TimedOut || !r.Truncated || string(r.Stdout) != "y\ny\ny\n" {
		t.Errorf("got %+v", r)
	}
}

func TestCancellationEndsTheWholeTree(t *testing.T) {
	reader, writer := pipe(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	command := script(family)
	command.Stdout = writer
	process, err := Start(ctx, command)
	if err != nil {
		t.Fatal(err)
	}
	pids := readFamily(t, reader)
	cancel()
	if r := process.Wait(); !r.Stopped || r.LeftRunning {
		t.Errorf("got %+v", r)
	}
	wantGone(t, pids)
}

func TestChildrenDieWithTheirParent(t *testing.T) {
	if os.Getenv("PROC_TEST_PARENT") != "" {
		command := script(family)
		command.Stdout = os.Stdout
		mustRun(t, command)
		return
	}
	reader, writer := pipe(t)
	parent := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env, parent.Stdout = append(os.Environ(), "PROC_TEST_PARENT=1"), writer
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	pids := readFamily(t, reader)
	time.Sleep(300 * time.Millisecond) // the watchdog starts just after the command
	_ = parent.Process.Kill()
	_ = parent.Wait()
	wantGone(t, pids)
}

func TestWhatAnEndedCommandLeftEndsWithPithButForADaemon(t *testing.T) {
	if os.Getenv("PROC_TEST_PARENT") != "" {
		// Each prints its id once it is set up, and the command ends when all three have.
		const sleeper = ` sh -c 'echo $$ >ready; exec sleep 60' >/dev/null 2>&1 & cat ready; `
		command := script("mkfifo ready; setsid" + sleeper + "timeout 60" + sleeper + "env -i timeout 60" + sleeper)
		command.Dir = os.Getenv("PROC_TEST_PARENT")
		r := mustRun(t, command)
		fmt.Printf("%v %s", r.LeftRunning, r.Stdout)
		os.Exit(0)
	}
	parent := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), "PROC_TEST_PARENT="+t.TempDir())
	output, err := parent.Output()
	words := strings.Fields(string(output))
	if err != nil || len(words) != 4 || words[0] != "true" {
		t.Fatalf("got %q, %v", output, err)
	}
	wantGone(t, words[2:])
	daemon, _ := strconv.Atoi(words[1])
	if !alive(words[1]) {
		t.Fatal("the daemon was ended too")
	}
	_ = syscall.Kill(daemon, syscall.SIGKILL)
}

func TestBackgroundChildDoesNotHoldTheCall(t *testing.T) {
	r := mustRun(t, script("sleep 60 & echo $!"))
	pid := strings.TrimSpace(string(r.Stdout))
	if !r.OK() || !r.LeftRunning || !alive(pid) {
		t.Fatalf("got %+v", r)
	}
	number, _ := strconv.Atoi(pid)
	_ = syscall.Kill(number, syscall.SIGKILL)
}

func TestEnvironment(t *testing.T) {
	t.Setenv("PITH_BITBUCKET_TOKEN", "private")
	t.Setenv("REMOVED", "here")
	t.Setenv("REPLACED", "old")
	command := script(`echo "$PITH_BITBUCKET_TOKEN,$REMOVED,$REPLACED"`)
	command.Env = []string{"REMOVED", "REPLACED=new"}
	if got := string(mustRun(t, command).Stdout); got != ",,new\n" {
		t.Errorf("got %q", got)
	}
	command.Inherit, command.Env = []string{"PATH=" + os.Getenv("PATH"), "REPLACED=theirs"}, nil
	if got := string(mustRun(t, command).Stdout); got != ",,theirs\n" {
		t.Errorf("in another environment, got %q", got)
	}
}

func TestWorkingFolderSuppliesNoProgram(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{"sh", "only-here"} {
		if err := os.WriteFile(filepath.Join(root, name), []byte("#!/bin/sh\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(root)
	t.Setenv("PATH", ".::"+os.Getenv("PATH"))
	if path, err := LookPath("sh"); err != nil || !filepath.IsAbs(path) || strings.HasPrefix(path, root) {
		t.Errorf("sh is %q, %v", path, err)
	}
	if _, err := LookPath("only-here"); !errors.Is(err, exec.ErrNotFound) {
		t.Errorf("only-here: %v", err)
	}
	if _, err := LookPath("./only-here"); err == nil {
		t.Error("a relative path was accepted")
	}
	if found := mustRun(t, script("command -v only-here || true")).Stdout; len(found) > 0 {
		t.Errorf("a child finds %s", found)
	}
}
