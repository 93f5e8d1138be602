package rig

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// Server is a running MCP server. It speaks the protocol directly, so that a
// client library's own costs are not in the figures.
type Server struct {
	Cmd *exec.Cmd
	// Started is the time from the spawn to the reply to initialize.
	Started time.Duration
	// Instructions is what the server tells an agent at the start.
	Instructions string
	input        io.WriteCloser
	output       *bufio.Reader
	calls        int
}

// Serve starts `pith mcp` on a root.
func (r *Rig) Serve(root string, flags ...string) *Server {
	cmd := r.Command(root, "pith", append([]string{"mcp", "--root", root}, flags...)...)
	cmd.Stderr = os.Stderr
	return Get(Connect(cmd))
}

// Connect starts any MCP server that speaks over its standard streams.
func Connect(cmd *exec.Cmd) (*Server, error) {
	input, output := Get(cmd.StdinPipe()), Get(cmd.StdoutPipe())
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	s, err := Greet(input, output)
	s.Cmd, s.Started = cmd, time.Since(start)
	return s, err
}

// Greet opens a session with a server that the caller starts and ends.
func Greet(input io.WriteCloser, output io.Reader) (*Server, error) {
	s := &Server{input: input, output: bufio.NewReader(output)}
	greeting, _, err := s.Request("initialize", map[string]any{
		"protocolVersion": "2025-06-18", "capabilities": map[string]any{}, "clientInfo": map[string]any{"name": "bench", "version": "1"},
	})
	if err == nil {
		var said struct{ Instructions string }
		Must(json.Unmarshal(greeting, &said))
		s.Instructions = said.Instructions
		_, err = io.WriteString(s.input, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n")
	}
	return s, err
}

// Request sends one request, and gives its result with the time until it came.
func (s *Server) Request(method string, params any) (json.RawMessage, time.Duration, error) {
	s.calls++
	request := Get(json.Marshal(map[string]any{"jsonrpc": "2.0", "id": s.calls, "method": method, "params": params}))
	start := time.Now()
	if _, err := s.input.Write(append(request, '\n')); err != nil {
		return nil, 0, err
	}
	for {
		line, err := s.output.ReadBytes('\n')
		elapsed := time.Since(start)
		if err != nil {
			return nil, 0, fmt.Errorf("%s: the server ended: %w", method, err)
		}
		var reply struct {
			ID            int
			Method        string
			Result, Error json.RawMessage
		}
		if json.Unmarshal(line, &reply) != nil || reply.ID != s.calls || reply.Method != "" {
			continue
		}
		if reply.Error != nil {
			return nil, 0, fmt.Errorf("%s: %s", method, reply.Error)
		}
		return reply.Result, elapsed, nil
	}
}

// Try calls a tool. A tool's own error comes back as an error, with its text.
func (s *Server) Try(tool string, args map[string]any) (string, time.Duration, error) {
	raw, elapsed, err := s.Request("tools/call", map[string]any{"name": tool, "arguments": args})
	if err != nil {
		return "", 0, err
	}
	var result struct {
		Content []struct{ Text string }
		IsError bool
	}
	err = json.Unmarshal(raw, &result)
	var reply strings.Builder
	for _, content := range result.Content {
		reply.WriteString(content.Text)
	}
	if result.IsError {
		err = fmt.Errorf("%s %v: %s", tool, args, reply.String())
	}
	return reply.String(), elapsed, err
}

// Call calls a tool that must succeed.
func (s *Server) Call(tool string, args map[string]any) (string, time.Duration) {
	reply, elapsed, err := s.Try(tool, args)
	Must(err)
	return reply, elapsed
}

// Times gives the time of one call for each value of an argument. Each has been
// made once before, so that outlines are cached.
func (s *Server) Times(tool string, fixed map[string]any, argument string, values []string) []time.Duration {
	times := make([]time.Duration, len(values))
	for range 2 {
		for i, value := range values {
			args := map[string]any{argument: value}
			for name, given := range fixed {
				args[name] = given
			}
			_, times[i] = s.Call(tool, args)
		}
	}
	return times
}

// Close ends the server, and gives the most memory that it held.
func (s *Server) Close() int64 {
	_ = s.input.Close()
	overdue := time.AfterFunc(10*time.Second, func() { _ = s.Cmd.Process.Kill() })
	defer overdue.Stop()
	_ = s.Cmd.Wait()
	return peakMemory(s.Cmd.ProcessState)
}

// CPUTime is what the server has used so far. It needs Linux.
func (s *Server) CPUTime() (used time.Duration) {
	tasks := fmt.Sprintf("/proc/%d/task/", s.Cmd.Process.Pid)
	for _, task := range Get(os.ReadDir(tasks)) {
		statistics, _ := os.ReadFile(tasks + task.Name() + "/schedstat")
		running, _, _ := strings.Cut(string(statistics), " ")
		nanoseconds, _ := strconv.ParseInt(running, 10, 64)
		used += time.Duration(nanoseconds)
	}
	return used
}
