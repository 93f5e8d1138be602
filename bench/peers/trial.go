package peers

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"pith/bench/rig"
	"pith/internal/base/proc"
)

// trial is one peer's folders and processes. Its context ends at the cap, and
// every process with it.
type trial struct {
	ctx                 context.Context
	cancel              context.CancelFunc
	program, root, home string
	env                 []string
	// schemas is an MCP server's reply to tools/list.
	schemas string
	started []*proc.Process
	memory  *rig.MemoryMeter
}

func newTrial(r *rig.Rig, p peer, tree string, limit time.Duration) *trial {
	t := &trial{program: p.install(r), root: r.Copy(tree, filepath.Join(p.name, "tree")), home: filepath.Join(r.Scratch, p.name, "home")}
	rig.Must(os.RemoveAll(rig.StateDir(t.root)))
	rig.Must(os.Mkdir(t.home, 0o755))
	t.env = []string{"DO_NOT_TRACK=1", "HOME=" + t.home}
	for _, kind := range []string{"CONFIG", "CACHE", "DATA", "STATE"} {
		t.env = append(t.env, "XDG_"+kind+"_HOME="+filepath.Join(t.home, kind))
	}
	t.ctx, t.cancel = context.WithTimeout(context.Background(), limit)
	t.memory = rig.NewMemoryMeter(t.ctx)
	return t
}

// onPath installs a program that the system's packages supply.
func onPath(program string) func(*rig.Rig) string {
	return func(*rig.Rig) string { return rig.Get(proc.LookPath(program)) }
}

func (t *trial) diskSize() int64 { return rig.DiskSize(t.root) + rig.DiskSize(t.home) }

// pause waits a little between two tries, and fails once the cap has passed.
func (t *trial) pause() {
	rig.Must(t.ctx.Err())
	time.Sleep(pollPause)
}

// end stops every process, and gives the most memory that they held together.
func (t *trial) end() int64 {
	peak := t.memory.Sample()
	t.cancel()
	for _, process := range t.started {
		process.Wait()
	}
	return peak
}

func (t *trial) remove() { rig.Must(errors.Join(os.RemoveAll(t.root), os.RemoveAll(t.home))) }

func (t *trial) start(command proc.Command) *proc.Process {
	command.Dir, command.Env = t.root, t.env
	process := rig.Get(proc.Start(t.ctx, command))
	t.started = append(t.started, process)
	t.memory.Watch(process.PID())
	return process
}

// run runs a step of the peer's program to its end.
func (t *trial) run(args ...string) {
	if ended := t.start(proc.Command{Program: t.program, Args: args}).Wait(); !ended.OK() {
		rig.Must(fmt.Errorf("%s %v: exit %d: %s%s", filepath.Base(t.program), args, ended.ExitCode, ended.Stdout, ended.Stderr))
	}
}

// query runs a quick program that starts no other. It goes without start, whose
// watchdog would show in so short a time.
func (t *trial) query(program string, args ...string) string {
	cmd := exec.CommandContext(t.ctx, program, args...)
	cmd.Dir, cmd.Env = t.root, append(os.Environ(), t.env...)
	var output strings.Builder
	cmd.Stdout, cmd.Stderr = &output, &output
	rig.Must(cmd.Start())
	t.memory.Watch(cmd.Process.Pid)
	if err := cmd.Wait(); err != nil {
		rig.Must(fmt.Errorf("%s: %w: %s", cmd, err, &output))
	}
	return output.String()
}

// serve starts the peer's program as an MCP server, and lists its tools as a client would.
func (t *trial) serve(args ...string) *rig.Server {
	childInput, input, err := os.Pipe()
	rig.Must(err)
	output, childOutput, err := os.Pipe()
	rig.Must(err)
	process := t.start(proc.Command{Program: t.program, Args: args, Stdin: childInput, Stdout: childOutput})
	go func() {
		<-process.Done()
		for _, end := range []*os.File{childInput, input, childOutput, output} {
			_ = end.Close()
		}
	}()
	server, err := rig.Greet(input, output)
	if err != nil {
		rig.Must(fmt.Errorf("%w: %s", err, process.Stop().Stderr))
	}
	listed, _, err := server.Request("tools/list", map[string]any{})
	rig.Must(err)
	t.schemas = string(listed)
	return server
}

// calling drives a server by one tool, with the name in one of its arguments.
func calling(server *rig.Server, tool, argument string, args map[string]any) driver {
	return driver{ask: func(name string) string {
		args[argument] = name
		reply, _ := server.Call(tool, args)
		return reply
	}}
}
