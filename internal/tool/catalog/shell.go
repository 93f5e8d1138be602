package catalog

import (
	"context"
	"strings"
	"time"

	"pith/internal/base/next"
	"pith/internal/engine"
	"pith/internal/tool"
)

type shellArgs struct {
	Cmd          string   `arg:"cmd,positional" alias:"command" doc:"A bash command line, run as it is."`
	Cwd          string   `arg:"cwd,rare" doc:"A folder in the project, or in a linked worktree. By default, the root."`
	Timeout      *float64 `arg:"timeout" default:"60" help:"seconds" doc:"Seconds until the command is killed, capped at 600. A job has no limit unless this is given, and no cap. With job, how long to wait for its end."`
	FilterOutput bool     `arg:"filter_output,unlisted" default:"true" doc:"With false, the output is paged as it is."`
	Log          bool     `arg:"log,unlisted" default:"true" doc:"Record the run in the activity log, and its files in the edit ledger."`
	Background   bool     `arg:"background,rare" doc:"Start a job, and answer at once. Needs the server."`
	Job          string   `arg:"job,rare" help:"get its output" doc:"Give this job's status and new output."`
	Stop         bool     `arg:"stop,rare" doc:"With job, end it."`
}

var shellTool = tool.Define(tool.Spec{
	Name:    "shell",
	Op:      next.Shell,
	Summary: "Run a command; long output is cut to its failures.",
	Doc: "Runs with standard input closed, and pagers and prompts off. Output over 30 lines is filtered, unless it was asked for, " +
		"as with cat or git diff; the last line gives the call that shows the rest. A guard refuses catastrophes, and is no sandbox.",
	Examples:  []string{"pith shell 'go test ./...'", "pith shell --cwd web --timeout 300 'npm run build'"},
	Effect:    engine.Runs | engine.Writes,
	MaxTokens: 2000,
}, func(ctx context.Context, p *engine.Project, a shellArgs) (engine.Result, error) {
	var timeout time.Duration
	if a.Timeout != nil {
		const longestWait, longestJob = 600, 1e9 // seconds
		seconds := min(*a.Timeout, longestJob)
		if seconds > longestWait && (!a.Background || a.Job != "") {
			seconds = longestWait
			p.Notice("timeout is capped at 600 seconds; background=true runs for longer")
		}
		timeout = max(time.Duration(seconds*float64(time.Second)), 1)
	} else if !a.Background && a.Job == "" {
		timeout = time.Minute
	}
	hasCommand := strings.TrimSpace(a.Cmd) != ""
	switch {
	case a.Timeout != nil && *a.Timeout <= 0:
		return nil, engine.Usagef("shell: timeout must be over 0 seconds; for no limit, use background=true")
	case hasCommand && a.Job != "":
		return nil, engine.Usagef("shell takes cmd to run a command, or job to look at one that runs, not both")
	case a.Job != "":
		return p.Job(ctx, engine.JobRequest{ID: a.Job, Wait: timeout, Stop: a.Stop, Filter: a.FilterOutput})
	case a.Stop:
		return nil, engine.Usagef("shell: stop needs job, the id that background=true gave")
	case !hasCommand:
		return nil, engine.Usagef("shell needs cmd, or job")
	case strings.HasPrefix(a.Cmd, `["`): // either a program's arguments or several commands
		return nil, engine.Usagef("shell: cmd is one command line, not a list; join its words with blanks, or its commands with &&")
	}
	return p.Run(ctx, engine.RunRequest{Line: a.Cmd, Dir: a.Cwd, Timeout: timeout, Filter: a.FilterOutput, Log: a.Log, Background: a.Background})
})
