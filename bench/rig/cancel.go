package rig

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Start sends a call and does not wait. It returns the call's id.
func (s *Server) Start(tool string, args any) int {
	s.calls++
	s.send(map[string]any{"id": s.calls, "method": "tools/call", "params": map[string]any{"name": tool, "arguments": args}})
	return s.calls
}

// Cancel tells the server that a call's answer is no longer wanted.
func (s *Server) Cancel(id int) {
	s.send(map[string]any{"method": "notifications/cancelled", "params": map[string]any{"requestId": id}})
}

func (s *Server) send(message map[string]any) {
	message["jsonrpc"] = "2.0"
	Get(s.input.Write(append(Get(json.Marshal(message)), '\n')))
}

// Await reads the answers to calls that were started, which must succeed.
func (s *Server) Await(count int) {
	for count > 0 {
		var reply struct{ Result *struct{ IsError bool } }
		line := Get(s.output.ReadBytes('\n'))
		if Must(json.Unmarshal(line, &reply)); reply.Result != nil && !reply.Result.IsError {
			count--
		} else if !strings.Contains(string(line), `"method"`) {
			Must(fmt.Errorf("a call failed: %s", line))
		}
	}
}

// Work waits until the server's TreeTime reaches a total or stops growing, and returns it.
func (s *Server) Work(total time.Duration) time.Duration {
	used, grew := s.TreeTime(), time.Now()
	for used < total && time.Since(grew) < time.Second {
		time.Sleep(20 * time.Millisecond)
		if now := s.TreeTime(); now > used {
			used, grew = now, time.Now()
		}
	}
	return used
}

// TreeTime is the processor time of the server and all its children, in steps of 10 ms. It needs Linux.
func (s *Server) TreeTime() time.Duration { return treeTime(strconv.Itoa(s.Cmd.Process.Pid)) }

func treeTime(process string) (used time.Duration) {
	const firstTime, lastTime = 11, 14 // utime to cstime, counted from the state
	stat, _ := os.ReadFile("/proc/" + process + "/stat")
	if fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:])); len(fields) > lastTime {
		for _, field := range fields[firstTime : lastTime+1] {
			used += time.Duration(Get(strconv.Atoi(field))) * 10 * time.Millisecond
		}
	}
	for _, listing := range Get(filepath.Glob("/proc/" + process + "/task/*/children")) {
		children, _ := os.ReadFile(listing)
		for child := range strings.FieldsSeq(string(children)) {
			used += treeTime(child)
		}
	}
	return used
}
