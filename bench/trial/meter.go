package trial

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"pith/bench/rig"
	"pith/internal/base/text"
)

// mostOutput is where clients cut a command's output.
const mostOutput = 30_000

// entry is one call in a run's log.
type entry struct {
	Task                int
	Tool, Input, Output string
}

// call runs one tool in a task's tree, and logs it.
func call(dir, number, tool string, words []string) error {
	dir = rig.Get(filepath.Abs(dir))
	p, e := readPlan(dir), entry{Tool: tool, Input: strings.Join(words, " ")}
	if e.Task, _ = strconv.Atoi(number); e.Task < 1 || e.Task > len(p.Tasks) {
		return fmt.Errorf("no task %s; they are 1 to %d", number, len(p.Tasks))
	}
	if len(words) == 0 {
		e.Input = strings.TrimSpace(string(rig.Get(io.ReadAll(os.Stdin))))
	}
	var cmd *exec.Cmd
	switch {
	case tool == "answer":
	case tool == "sh":
		cmd = exec.Command("bash", "-c", e.Input)
	case p.Arm == withTools:
		cmd = exec.Command(filepath.Join(dir, ".bin", "pith"), "call", tool, e.Input, "--read-only")
	default:
		return fmt.Errorf("no tool %s; they are sh and answer", tool)
	}
	if cmd != nil {
		if cmd.Dir, cmd.Env = p.Tasks[e.Task-1].Tree, os.Environ(); p.Arm == withBlock {
			cmd.Env = append(cmd.Env, "PATH="+filepath.Join(dir, ".bin")+string(filepath.ListSeparator)+os.Getenv("PATH"))
		}
		ran := rig.RunAny(cmd)
		e.Output = text.Shorten(ran.Output+ran.Errors, mostOutput)
	}
	log := rig.Get(os.OpenFile(filepath.Join(dir, ".log"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644))
	defer log.Close()
	fmt.Print(e.Output)
	return json.NewEncoder(log).Encode(e)
}

// fallsBack reports whether a call reads files with anything but pith. A filter on pith's output does not.
func (e entry) fallsBack() bool {
	script, err := syntax.NewParser().Parse(strings.NewReader(e.Input), "")
	if e.Tool != "sh" || err != nil {
		return e.Tool == "sh"
	}
	found := false
	var visit func(syntax.Node) bool
	visit = func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.BinaryCmd:
			if node.Op == syntax.Pipe {
				syntax.Walk(node.X, visit)
				return false
			}
		case *syntax.CallExpr:
			found = found || len(node.Args) > 0 && !slices.Contains([]string{"pith", "cd", "echo"}, node.Args[0].Lit())
		}
		return true
	}
	syntax.Walk(script, visit)
	return found
}
