package trial

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"pith/bench/rig"
	"pith/internal/base/budget"
)

// tally is what some tasks of one run took.
type tally struct{ tasks, calls, tokens, fallbacks, right int }

// score prints each run's issues, its flow questions, and both with what the agent was told of pith.
func score(dirs []string) {
	rig.Header("Run", "Arm", "Kind", "Tasks", "Calls", "Tokens", "Calls without pith", "Right")
	for _, dir := range dirs {
		p, log := readPlan(dir), readLog(dir)
		kinds := map[string]*tally{"issues": {}, "flows": {}, "all": {tokens: p.Standing}}
		for i, t := range p.Tasks {
			kind := "issues"
			if t.IsFlow {
				kind = "flows"
			}
			own := slices.DeleteFunc(slices.Clone(log), func(e entry) bool { return e.Task != i+1 })
			kinds[kind].add(t, own)
			kinds["all"].add(t, own)
		}
		for _, kind := range []string{"issues", "flows", "all"} {
			sum := kinds[kind]
			rig.Row(filepath.Base(dir), p.Arm, kind, sum.tasks, sum.calls, sum.tokens, fmt.Sprintf("%d%%", 100*sum.fallbacks/max(sum.calls, 1)), sum.right)
		}
	}
}

func readLog(dir string) (log []entry) {
	for line := range bytes.Lines(rig.Get(os.ReadFile(filepath.Join(dir, ".log")))) {
		var e entry
		rig.Must(json.Unmarshal(line, &e))
		log = append(log, e)
	}
	return log
}

// add counts a call's input as well as its output, since the agent writes that.
func (sum *tally) add(t placed, log []entry) {
	answer := ""
	for _, e := range log {
		if e.Tool == "answer" {
			answer = e.Input
			continue
		}
		sum.calls, sum.tokens = sum.calls+1, sum.tokens+budget.Count(e.Input)+budget.Count(e.Output)
		if e.fallsBack() {
			sum.fallbacks++
		}
	}
	if sum.tasks++; t.isAnsweredBy(answer) {
		sum.right++
	}
}

// isAnsweredBy asks for a place in every labelled function.
func (t placed) isAnsweredBy(answer string) bool {
	most := 3
	if t.IsFlow {
		most = 12
	}
	places := regexp.MustCompile(`(?:\./)?([^\s:,]+):(\d+)`).FindAllStringSubmatch(answer, most)
	for _, f := range t.Functions {
		if !slices.ContainsFunc(places, func(place []string) bool {
			line, _ := strconv.Atoi(place[2])
			return place[1] == f.Path && f.Start <= line && line <= f.End
		}) {
			return false
		}
	}
	return true
}
