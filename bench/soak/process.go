package soak

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"pith/bench/rig"
)

// longestCall is how long a call may take before it counts as a deadlock.
const longestCall = 2 * time.Minute

// errKilled says that the run killed a call, so its effect is unknown.
var errKilled = errors.New("killed")

// A request is one call. If killAfter is not zero, its process is killed then.
type request struct {
	tool      string
	args      arguments
	killAfter time.Duration
}

type arguments = map[string]any

func (s *soak) pith(args ...string) *exec.Cmd {
	return s.rig.Command(s.project.root, s.binary, append([]string{"--root", s.project.root, "--root", s.project.second}, args...)...)
}

// supervise waits for a call's answer. A process that never gives one is made to
// print its stacks and end.
func (s *soak) supervise(process *os.Process, r request, wait func() error) error {
	defer time.AfterFunc(longestCall, func() { _ = process.Signal(syscall.SIGQUIT) }).Stop()
	if r.killAfter == 0 {
		return wait()
	}
	killed := make(chan error)
	time.AfterFunc(r.killAfter, func() { killed <- process.Kill() })
	err := wait()
	if <-killed == nil {
		s.kills.Add(1)
	}
	if err != nil {
		return errKilled
	}
	return nil
}

// command makes a call as a process of its own.
func (s *soak) command(r request) (string, error) {
	s.commands.Add(1)
	cmd := s.pith("call", r.tool, string(rig.Get(json.Marshal(r.args))))
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := cmd.Start(); err != nil {
		return "", err
	}
	if err := s.supervise(cmd.Process, r, cmd.Wait); err != nil {
		return "", fmt.Errorf("%s: %w: %s", cmd, err, &output)
	}
	return output.String(), nil
}

// A server takes one call at a time, and starts again after a kill.
type server struct {
	soak    *soak
	mutex   sync.Mutex
	running *rig.Server
}

func (s *server) call(r request) (reply string, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.running == nil {
		cmd := s.soak.pith("mcp")
		cmd.Stderr = os.Stderr
		if s.running, err = rig.Connect(cmd); err != nil {
			return "", err
		}
	}
	err = s.soak.supervise(s.running.Cmd.Process, r, func() (err error) {
		reply, _, err = s.running.Try(r.tool, r.args)
		return err
	})
	if r.killAfter != 0 {
		s.running.Close()
		s.running = nil
	}
	return reply, err
}

func (s *server) processID() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.running == nil {
		return 0
	}
	return s.running.Cmd.Process.Pid
}

func (s *server) stop() error {
	if s.running == nil {
		return nil
	}
	if s.running.Close(); !s.running.Cmd.ProcessState.Success() {
		return fmt.Errorf("a server ended with %s", s.running.Cmd.ProcessState)
	}
	return nil
}
