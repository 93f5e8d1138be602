// Package doctor checks that each client can use pith, and says what to fix. It
// never changes a setting, nor runs a program that an untrusted project names.
package doctor

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"pith/internal/base/config"
	"pith/internal/base/proc"
	"pith/internal/base/trust"
	"pith/internal/base/workspace"
	"pith/internal/front/setup"
)

// The statuses of a finding.
const (
	OK      = "ok"
	Note    = "note"
	Problem = "problem"
)

// A Finding is the outcome of one check.
type Finding struct {
	Status  string `json:"status"`
	Subject string `json:"subject"`
	Detail  string `json:"detail"`
	Fix     string `json:"fix,omitempty"`
}

// A Report is every finding, in the order of the checks.
type Report struct {
	Findings []Finding `json:"findings"`
}

// Healthy says that nothing needs a fix.
func (r Report) Healthy() bool {
	return !slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Status == Problem })
}

func (r Report) String() string {
	var out strings.Builder
	for _, f := range r.Findings {
		fmt.Fprintf(&out, "%-8s %s: %s\n", f.Status, f.Subject, f.Detail)
		if f.Fix != "" {
			fmt.Fprintf(&out, "%-8s fix: %s\n", "", f.Fix)
		}
	}
	return out.String()
}

func (r *Report) add(status, subject, detail, fix string) {
	r.Findings = append(r.Findings, Finding{status, subject, detail, fix})
}

// Examine checks the project at root, and these clients or else all that it finds.
func Examine(ctx context.Context, root string, clients []setup.Client) Report {
	var r Report
	self, err := os.Executable()
	if err != nil {
		r.add(Problem, "pith", err.Error(), "install it again")
		return r
	}
	r.checkMachine(root)
	r.checkServer(ctx, "server", root, setup.Launch{Command: self, Args: []string{"mcp"}}, os.Environ(), "see the message, and `pith status --view health`")
	if len(clients) == 0 {
		clients = setup.Target{Root: root}.Detect()
	}
	if len(clients) == 0 {
		r.add(Note, "clients", "none found", "name yours: `pith setup "+strings.Join(setup.ClientNames(), "|")+"`")
	}
	for _, client := range clients {
		inProject := r.checkClient(ctx, client, setup.Target{Root: root}, root, self)
		if forUser := r.checkClient(ctx, client, setup.Target{}, root, self); !inProject && !forUser {
			r.add(Note, client.Title, "does not have pith", "`pith setup "+client.Name+"`")
		}
	}
	return r
}

func (r *Report) checkMachine(root string) {
	if _, err := proc.LookPath("git"); err != nil {
		r.add(Note, "git", "not on PATH, so pith knows no history or branches", "install git")
	}
	_, projectErr := config.ForProject(root).Load()
	_, userErr := config.ForUser().Load()
	for _, err := range []error{projectErr, userErr} {
		if err != nil {
			r.add(Problem, "settings", err.Error(), "mend that line")
		}
	}
}

// checkClient reports whether the client has anything of pith in this scope.
func (r *Report) checkClient(ctx context.Context, client setup.Client, scope setup.Target, root, self string) bool {
	again := "pith setup " + client.Name
	if scope.Root == "" {
		again += " --user"
	}
	found, err := scope.Inspect(client)
	for _, program := range found.HookPrograms {
		if _, err := setup.Locate(program, root); err != nil {
			r.add(Problem, client.Title, "its hooks run "+program+", which is not there", "`"+again+" --hooks`")
		}
	}
	if found.Config == "" {
		return len(found.HookPrograms) > 0
	}
	subject, launch := fmt.Sprintf("%s (%s)", client.Title, found.Config), found.Launch.Expanded(root)
	program, missing := setup.Locate(launch.Command, root)
	reinstall := fmt.Sprintf("`%s --remove`, then `%[1]s`", again)
	mend := reinstall
	if found.Launch.IsGone(root) {
		mend = "`" + again + "`"
	}
	switch {
	case err != nil:
		r.add(Problem, subject, err.Error(), "mend the file, then `"+again+"`")
	case launch.IsOff():
		r.add(Problem, subject, "its entry is switched off", "take out the entry's enabled or disabled key")
	case launch.Command == "":
		r.add(Note, subject, "names no command, so it was not tried", "if it names an address, keep `pith mcp --http` running")
	case missing != nil:
		r.add(Problem, subject, "starts "+found.Launch.Command+", which is not there", mend)
	case scope.Root != "" && !isPlainPith(program, self, launch) && !trust.Has(root):
		r.add(Problem, subject, fmt.Sprintf("does not simply start this pith, so it was not run: %s %s", found.Launch.Command, strings.Join(found.Launch.Args, " ")),
			reinstall+"; or if you mean it, `pith trust`")
	default:
		launch.Command = program
		env, lost := client.Environment(launch, os.Environ())
		r.checkServer(ctx, subject, root, launch, env, reinstall)
		if len(lost) > 0 {
			fix := "name them in the entry's env_vars"
			if found.Outdated {
				fix = "`" + again + "`"
			}
			r.add(Problem, subject, "does not hand on "+strings.Join(lost, ", ")+", so its server misses your settings", fix)
		}
	}
	if found.Outdated {
		r.add(Note, subject, "was set up by an earlier pith", "`"+again+"`")
	}
	if err == nil && !found.Guided {
		r.add(Note, subject, "its instructions do not mention pith, so the agent may forget it", "`"+again+"`")
	}
	return true
}

func isPlainPith(program, self string, launch setup.Launch) bool {
	for name := range launch.Env {
		if !strings.HasPrefix(name, "PITH_") {
			return false
		}
	}
	return workspace.RealPath(program) == workspace.RealPath(self) && len(launch.Args) > 0 && launch.Args[0] == "mcp"
}
