package localization

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pith/bench/rig"
	"pith/internal/base/budget"
)

// Shown measures how often the default reply to a task's whole text shows code of every labelled function.
func Shown(r *rig.Rig, args []string) error {
	trees, tasks := Load(args)
	var tokens []int
	all, labelled, shown := 0, 0, 0
	for _, tree := range trees {
		server := r.Serve(tree)
		for _, t := range tasks[tree] {
			reply, _ := server.Call("search", map[string]any{"query": t.Query})
			lines := numberedLines(reply)
			if all, tokens = all+1, append(tokens, budget.Count(reply)); len(t.Functions) == 0 {
				continue
			}
			if labelled++; !slices.ContainsFunc(t.Functions, func(f function) bool { return !f.isAmong(lines[f.Path]) }) {
				shown++
			}
		}
		server.Close()
	}
	rig.Header("Tasks", "With labelled functions", "Code of all is shown", "Median tokens")
	rig.Row(all, labelled, shown, rig.Median(tokens))
	return nil
}

// numberedLines gives the numbers of the lines that a reply shows, by file.
func numberedLines(reply string) map[string][]int {
	heading := regexp.MustCompile(`^(\S+):\d+(-\d+)?( |$)`)
	lines, file := map[string][]int{}, ""
	for line := range strings.SplitSeq(reply, "\n") {
		before, _, hasTab := strings.Cut(line, "\t")
		if number, err := strconv.Atoi(before); err == nil && hasTab {
			lines[file] = append(lines[file], number)
		} else if parts := heading.FindStringSubmatch(line); parts != nil {
			file = parts[1]
		}
	}
	return lines
}

// isAmong asks for more than a signature, as the outline of a class would show.
func (f function) isAmong(lines []int) bool {
	const least = 3
	inside := slices.DeleteFunc(slices.Clone(lines), func(line int) bool { return line < f.Start || line > f.End })
	return len(inside) >= min(least, f.End-f.Start+1)
}
