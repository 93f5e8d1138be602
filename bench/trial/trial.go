// Package trial measures a real agent at work. It lays out some tasks, meters
// each call that the agent makes, and scores the answers. It never runs a model:
// whoever runs the trial gives a fresh agent the PROMPT.md that it writes.
package trial

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pith/bench/localization"
	"pith/bench/rig"
	"pith/internal/base/budget"
	"pith/plugin"
)

// The arms: what the agent is given.
const (
	withGrep  = "rg"    // a shell
	withTools = "pith"  // pith's reading tools, and a shell to fall back on
	withBlock = "block" // a shell with pith in it, and the guidance that setup writes
)

// plan is one run of one arm.
type plan struct {
	Arm   string
	Tasks []placed
	// Standing is the tokens that the agent is told of pith, once.
	Standing int
}

type placed struct {
	*localization.Task
	Tree   string
	IsFlow bool
}

// Run does one of a trial's three steps.
func Run(r *rig.Rig, args []string) error {
	switch {
	case len(args) == 7 && args[0] == "lay" && slices.Contains([]string{withGrep, withTools, withBlock}, args[2]):
		lay(r, rig.Get(filepath.Abs(args[1])), args[2], args[3], args[4], rig.Get(strconv.Atoi(args[5])), rig.Get(strconv.ParseUint(args[6], 10, 64)))
		return nil
	case len(args) >= 4 && args[0] == "call":
		return call(args[1], args[2], args[3], args[4:])
	case len(args) >= 2 && args[0] == "score":
		score(args[1:])
		return nil
	}
	return errors.New("give `lay DIR rg|pith|block ISSUES FLOWS COUNT SEED`, and later `score DIR…`")
}

func readPlan(dir string) (p plan) {
	rig.Must(json.Unmarshal(rig.Get(os.ReadFile(filepath.Join(dir, ".plan"))), &p))
	return p
}

func tasksIn(file string, areFlows bool) (all []placed) {
	trees, tasks := localization.Load([]string{file})
	for _, tree := range trees {
		for _, t := range tasks[tree] {
			if len(t.Functions) > 0 {
				all = append(all, placed{t, tree, areFlows})
			}
		}
	}
	return all
}

// lay draws count issues by a seed, and takes every flow question.
func lay(r *rig.Rig, dir, arm, issues, flows string, count int, seed uint64) {
	drawn := tasksIn(issues, false)
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(drawn), func(i, j int) { drawn[i], drawn[j] = drawn[j], drawn[i] })
	p := plan{Arm: arm, Tasks: append(drawn[:min(count, len(drawn))], tasksIn(flows, true)...)}
	rig.Must(os.MkdirAll(filepath.Join(dir, ".bin"), 0o755))
	// The run keeps its own programs, so that a later build does not change it halfway.
	for name, built := range map[string]string{"pith": r.Pith(), "bench": rig.Get(os.Executable())} {
		rig.Must(os.WriteFile(filepath.Join(dir, ".bin", name), rig.Get(os.ReadFile(built)), 0o755))
	}
	rig.Must(os.WriteFile(filepath.Join(dir, "call"), []byte("#!/bin/sh\nhere=$(dirname \"$0\")\nexec \"$here/.bin/bench\" trial call \"$here\" \"$@\"\n"), 0o755))
	var prompt strings.Builder
	fmt.Fprintf(&prompt, instructions, dir)
	switch arm {
	case withTools:
		var listed string
		listed, p.Standing = describeTools(r, p.Tasks[0].Tree)
		fmt.Fprintf(&prompt, "\nThese are tools too. Their input is a JSON object, as in `%s/call 1 search '{\"query\":\"…\"}'`.\n\n%s", dir, listed)
	case withBlock:
		p.Standing = budget.Count(plugin.Guidance)
		fmt.Fprintf(&prompt, "\nEach project's AGENTS.md says:\n\n%s", plugin.Guidance)
	}
	for i, t := range p.Tasks {
		kind := "Issue"
		if t.IsFlow {
			kind = "Flow question"
		}
		fmt.Fprintf(&prompt, "\n# Task %d: %s about %s\n\n%s\n", i+1, kind, t.Package, strings.TrimSpace(t.Query))
	}
	rig.Must(os.WriteFile(filepath.Join(dir, ".plan"), rig.Get(json.Marshal(p)), 0o644))
	rig.Must(os.WriteFile(filepath.Join(dir, "PROMPT.md"), []byte(prompt.String()), 0o644))
	fmt.Println("give a fresh agent", filepath.Join(dir, "PROMPT.md"))
}

const instructions = `Each task below is about the source of one project. Work on it as you would for a user: look at the code until you are sure, and then answer.

- For an issue, find the functions that a fix must change. Answer with up to 3 places, each as path:line with a line inside the function.
- For a flow question, answer with every hop in order, each as path:line with the line of its call to the next, and last a line of the final function. Give at most 12.

Reach the code only through the tools of a task, as %[1]s/call TASK TOOL INPUT. Without INPUT it is read from standard input. Open no other file of this folder.

- sh: runs a shell command in the project's root, such as rg or sed: %[1]s/call 1 sh 'rg -n name'
- answer: records your answer: %[1]s/call 1 answer 'src/a.py:10 src/b.py:20'
`

// describeTools lists the tools that only read, and counts every tool that a client would be sent.
func describeTools(r *rig.Rig, tree string) (listed string, tokens int) {
	server := r.Serve(tree)
	defer server.Close()
	greeting, _, err := server.Request("tools/list", map[string]any{})
	rig.Must(err)
	var reply struct {
		Tools []struct {
			Name, Description string
			InputSchema       json.RawMessage
			Annotations       struct{ ReadOnlyHint bool }
		}
	}
	rig.Must(json.Unmarshal(greeting, &reply))
	listed = server.Instructions + "\n\n"
	for _, tool := range reply.Tools {
		if tool.Annotations.ReadOnlyHint {
			listed += fmt.Sprintf("- %s: %s %s\n", tool.Name, tool.Description, tool.InputSchema)
		}
	}
	return listed, budget.Count(server.Instructions) + budget.Count(string(greeting))
}
