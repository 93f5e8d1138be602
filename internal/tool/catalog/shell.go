package catalog

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"strings"
	"time"

	"pith/internal/change/guard"
	"pith/internal/change/shell"
	"pith/internal/tool"
)

type shellArgs struct {
	Cmd          string  `arg:"cmd,positional" alias:"command" doc:"A bash command line, run as it is."`
	Cwd          string  `arg:"cwd,rare" doc:"A folder in the project, or in a linked worktree. By default, the root."`
	Timeout      float64 `arg:"timeout" default:"60" max:"600" help:"seconds" doc:"Seconds until the command is killed. A job has no limit unless this is given. With job, how long to wait for its end."`
	FilterOutput bool    `arg:"filter_output,rare" default:"true" doc:"With false, the output is paged as it is."`
	Log          bool    `arg:"log,unlisted" default:"true" doc:"Record the run in the activity log, and its files in the edit ledger."`
	Background   bool    `arg:"background,rare" doc:"Start a job, and answer at once. Needs the server."`
	Job          string  `arg:"job,rare" help:"get its new output" doc:"Give this job's status and new output."`
	Stop         bool    `arg:"stop,rare" doc:"With job, end it."`
}

var shellTool = tool.Define(tool.Spec{
	Name:    "shell",
	Summary: "Run a command; long output is cut to failures and totals.",
	Doc: "Runs with standard input closed, and pagers and prompts off. Output over 30 lines is filtered, unless it was asked for, " +
		"as with cat or git diff; the last line gives the call that shows the rest. A guard refuses catastrophes, and is no sandbox.",
	Examples:  []string{"pith shell 'go test ./...'", "pith shell --cwd web --timeout 300 'npm run build'"},
	Aliases:   []string{"c3_shell"},
	Effect:    tool.Runs | tool.Writes,
	MaxTokens: 2000,
}, func(ctx context.Context, call *tool.Call, a shellArgs) (tool.Result, error) {
	hasCommand := strings.TrimSpace(a.Cmd) != ""
	switch {
	case a.Timeout <= 0:
		return nil, tool.Usagef("shell: timeout must be over 0 seconds; for no limit, use background=true")
	case hasCommand && a.Job != "":
		return nil, tool.Usagef("shell takes cmd to run a command, or job to look at one that runs, not both")
	case a.Job != "":
		return a.visitJob(ctx, call)
	case a.Stop:
		return nil, tool.Usagef("shell: stop needs job, the id that background=true gave")
	case !hasCommand:
		return nil, tool.Usagef("shell needs cmd, or job")
	case strings.HasPrefix(a.Cmd, `["`): // either a program's arguments or several commands
		return nil, tool.Usagef("shell: cmd is one command line, not a list; join its words with blanks, or its commands with &&")
	case a.Background && !call.Caller.Host.Options.Serving:
		return nil, errors.New("a job ends with its server, and this pith exits now: use background=true through `pith mcp`")
	}
	return a.run(ctx, call)
})

func (a shellArgs) timeout() time.Duration {
	return max(time.Duration(a.Timeout*float64(time.Second)), 1)
}

func (a shellArgs) run(ctx context.Context, call *tool.Call) (tool.Result, error) {
	if err := shell.Acceptable(a.Cmd); err != nil {
		return nil, err
	}
	dir, err := workingFolder(call, a.Cwd)
	if err != nil {
		return nil, err
	}
	verdict := guard.Check(a.Cmd, guard.Place{Dir: dir, Env: os.Environ(), Roots: append([]string{call.Project.Root}, call.Caller.Roots()...)})
	if verdict.Refusal != "" {
		return nil, fmt.Errorf("refused: this command would %s. Nothing was run; name only what is meant", verdict.Refusal)
	}
	command := shell.Command{Line: a.Cmd, Dir: dir, Env: os.Environ(), Archive: savedOutputs(call)}
	if !a.Background || call.Given("timeout") {
		command.Timeout = a.timeout()
	}
	var watch *shell.Watch
	if a.Log {
		if watch, err = call.Project.Tracker().Watch(ctx, command); err != nil {
			return nil, err
		}
	}
	var result *shell.Result
	if a.Background {
		result, err = startJob(ctx, call, command, watch)
	} else {
		result, err = a.runNow(ctx, call, command, watch)
	}
	if err != nil {
		watch.Cancel()
		return nil, err
	}
	result.Warnings = append(verdict.Warnings, result.Warnings...)
	return result, nil
}

func workingFolder(call *tool.Call, cwd string) (string, error) {
	files := call.Project.Workspace
	if cwd == "" {
		return files.Dir(), nil
	}
	path, err := files.Real(cwd)
	if err != nil {
		return "", fmt.Errorf("cwd: %w", err)
	}
	if info, err := files.Stat(path); err != nil || !info.IsDir() {
		return "", fmt.Errorf("cwd: no folder %s in %s", cwd, files.Dir())
	}
	return files.Abs(path), nil
}

func (a shellArgs) runNow(ctx context.Context, call *tool.Call, command shell.Command, watch *shell.Watch) (*shell.Result, error) {
	run, err := shell.Start(ctx, command)
	if err != nil {
		return nil, err
	}
	run.Wait()
	result, err := a.collect(ctx, call, run)
	if err == nil {
		logRun(ctx, call, command.Line, result, watch)
	}
	return result, err
}

func (a shellArgs) collect(ctx context.Context, call *tool.Call, run *shell.Run) (*shell.Result, error) {
	result, err := run.Collect(ctx, a.FilterOutput)
	if err != nil {
		return nil, err
	}
	if a.FilterOutput || call.Given("max_tokens") {
		result.Fill(call.MaxTokens)
	} else {
		result.Fill(math.MaxInt32) // JSON has no budget of its own
	}
	return result, nil
}

func startJob(ctx context.Context, call *tool.Call, command shell.Command, watch *shell.Watch) (*shell.Result, error) {
	job, err := call.Caller.Host.Jobs.Start(command, call.Project.Root, watch)
	if err != nil {
		return nil, err
	}
	if watch != nil {
		logCommand(ctx, call, command.Line, "started as job "+job.ID, false)
	}
	return shell.Started(job.ID), nil
}

func (a shellArgs) visitJob(ctx context.Context, call *tool.Call) (tool.Result, error) {
	job, err := call.Caller.Host.Jobs.Find(a.Job)
	if err != nil {
		return nil, err
	}
	if job.Root != call.Project.Root {
		return call.Forward(ctx, tool.Request{Tool: "shell", Root: job.Root, Args: map[string]any{
			"job": a.Job, "stop": a.Stop, "filter_output": a.FilterOutput, "timeout": call.Args()["timeout"],
		}})
	}
	// New output is given once, so there must be room for the call that shows it again.
	const leastRoom = 80
	if call.MaxTokens < leastRoom {
		return nil, tool.Usagef("job needs max_tokens=%d or more", leastRoom)
	}
	if a.Stop {
		job.Stop()
	} else if call.Given("timeout") {
		if job.WaitFor(ctx, a.timeout()); ctx.Err() != nil {
			return nil, ctx.Err() // nobody would read the output that this call took
		}
	}
	result, err := a.collect(ctx, call, job.Run)
	if err != nil {
		return nil, err
	}
	if result.Job = job.ID; result.Status != shell.Running {
		logRun(ctx, call, job.Line, result, job.End())
	}
	return result, nil
}
