package proc

import (
	"bytes"
	"slices"

	"golang.org/x/sys/unix"
)

const zombie = 5 // SZOMB in sys/proc.h

func listProcesses(mark string) []processInfo {
	entries, _ := unix.SysctlKinfoProcSlice("kern.proc.all") // without it, only the process group is ended
	var processes []processInfo
	for _, entry := range entries {
		if entry.Proc.P_stat == zombie {
			continue
		}
		pid := int(entry.Proc.P_pid)
		// This holds the arguments too, and the watchdog has the mark among its own.
		startup, _ := unix.SysctlRaw("kern.procargs2", pid)
		marked := bytes.Contains(startup, []byte(mark)) && !bytes.Contains(startup, []byte(watchdogScript))
		processes = append(processes, processInfo{pid, int(entry.Eproc.Ppid), int(entry.Eproc.Pgid), marked})
	}
	return processes
}

func familyLives(leader int) bool {
	entries, _ := unix.SysctlKinfoProcSlice("kern.proc.pgrp", leader) // an empty group is no error
	return slices.ContainsFunc(entries, func(entry unix.KinfoProc) bool { return entry.Proc.P_stat != zombie })
}
