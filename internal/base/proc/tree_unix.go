//go:build unix

package proc

import (
	"crypto/rand"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// killGrace lets a program remove its lock files after SIGTERM.
	killGrace = 500 * time.Millisecond
	killPoll  = 10 * time.Millisecond
)

// tree is a command and all that it started. The command leads a new session,
// which has no terminal to prompt on. A descendant that leaves the session and
// loses its parent is still known by the mark in its environment.
type tree struct {
	leader  int
	mark    string
	dismiss func()
}

// processInfo is a live process. Its family is its session, or its process
// group where the system does not tell the session.
type processInfo struct {
	pid, parent, family int
	marked              bool
}

func startTree(cmd *exec.Cmd) (*tree, error) {
	mark := "PITH_CHILD_" + rand.Text() + "=1"
	cmd.Env = append(cmd.Env, mark)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &tree{leader: cmd.Process.Pid, mark: mark, dismiss: startWatchdog(cmd.Process.Pid, mark)}, nil
}

// kill asks every process to end, and then forces those that remain.
func (t *tree) kill() {
	members := t.members(nil)
	t.signal(members, syscall.SIGTERM)
	for waited := time.Duration(0); waited < 2*killGrace; waited += killPoll {
		time.Sleep(killPoll)
		if members = t.members(members); len(members) == 0 {
			break
		}
		if waited >= killGrace {
			t.signal(members, syscall.SIGKILL)
		}
	}
	_ = syscall.Kill(-t.leader, syscall.SIGKILL)
}

func (t *tree) signal(members map[int]bool, signal syscall.Signal) {
	// The leader goes first, or a shell could start its next command.
	if members[t.leader] {
		_ = syscall.Kill(t.leader, signal)
	}
	for pid := range members {
		if pid != t.leader {
			_ = syscall.Kill(pid, signal)
		}
	}
}

// members finds the tree's live processes. Those known from the last look
// count still, though their parents may have died since.
func (t *tree) members(known map[int]bool) map[int]bool {
	processes := listProcesses(t.mark)
	members := map[int]bool{}
	for grew := true; grew; {
		grew = false
		for _, p := range processes {
			if !members[p.pid] && (p.family == t.leader || p.marked || known[p.pid] || members[p.parent]) {
				members[p.pid], grew = true, true
			}
		}
	}
	return members
}

// release lets go of an ended command, and reports whether its family lives on.
// That still ends with pith, even a child in a group of its own, as under
// timeout. A daemon, which left the session, does not.
func (t *tree) release() bool {
	defer t.dismiss()
	lives := familyLives(t.leader)
	if !lives && !t.groupExists() {
		return false
	}
	dismiss := startWatchdog(t.leader, "")
	go func() {
		// An empty family's id can be given to a stranger.
		for t.groupExists() || familyLives(t.leader) {
			time.Sleep(time.Second)
		}
		dismiss()
	}()
	return lives
}

func (t *tree) groupExists() bool { return syscall.Kill(-t.leader, 0) == nil }

// watchdogScript waits for the end of a pipe that only pith holds, so it acts
// however pith died. Its arguments are the leader and the mark. It looks more
// than once, since a process may start another before it is killed.
const watchdogScript = `read -r line
kill -s KILL -- "-$1"
for look in 1 2 3; do
	for file in $(grep -lE "\) [^Z] [0-9]+ [0-9]+ $1 [^)]*$" /proc/[0-9]*/stat; [ -z "$2" ] || grep -lF "$2" /proc/[0-9]*/environ); do
		file=${file#/proc/}
		kill -s KILL "${file%/*}"
	done
done`

// startWatchdog does its best: without one, a command still runs and is still
// ended on time.
func startWatchdog(leader int, mark string) (dismiss func()) {
	watchdog := exec.Command("/bin/sh", "-c", watchdogScript, "pith-watchdog", strconv.Itoa(leader), mark)
	watchdog.Dir, watchdog.Env = "/", []string{"PATH=/usr/bin:/bin:/run/current-system/sw/bin"}
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if _, err := watchdog.StdinPipe(); err != nil || watchdog.Start() != nil {
		return func() {}
	}
	return func() {
		_ = watchdog.Process.Kill()
		go func() { _ = watchdog.Wait() }()
	}
}

func exitStatus(state *os.ProcessState) (code int, signal string) {
	if state == nil {
		return -1, ""
	}
	if status := state.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal()), unix.SignalName(status.Signal())
	}
	return state.ExitCode(), ""
}
