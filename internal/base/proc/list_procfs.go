//go:build unix && !darwin

package proc

import (
	"bytes"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

func listProcesses(mark string) []processInfo {
	var processes []processInfo
	for _, pid := range processIDs() {
		if process, live := describe(pid); live {
			environment, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
			process.marked = bytes.Contains(environment, []byte(mark))
			processes = append(processes, process)
		}
	}
	return processes
}

// familyLives runs after every command, so it opens only the files of the session's own processes.
func familyLives(leader int) bool {
	for _, pid := range processIDs() {
		if session, _ := unix.Getsid(pid); session == leader {
			if _, live := describe(pid); live {
				return true
			}
		}
	}
	return false
}

func processIDs() (pids []int) {
	entries, _ := os.ReadDir("/proc") // without it, only the process group is ended
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

func describe(pid int) (process processInfo, live bool) {
	// "pid (name) state parent group session ...", and a name may hold ")".
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) < 4 || fields[0] == "Z" {
		return process, false
	}
	parent, _ := strconv.Atoi(fields[1])
	session, _ := strconv.Atoi(fields[3])
	return processInfo{pid: pid, parent: parent, family: session}, true
}
