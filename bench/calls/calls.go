// Package calls measures the call graph against the calls that a project's own
// functions make to each other while its tests run. It never takes a call from pith.
package calls

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"pith/bench/rig"
)

// function is one outside the tests. Its Name has its owners', with dots between, and Line lies in it.
type function struct {
	Path, Name string
	Line       int
}

// call is from the outermost function around the place that made it.
type call struct{ From, To function }

var (
	tracers  = map[string]func(r *rig.Rig, release string) (root string, calls []call){"go": traceGo, "python": tracePython}
	defaults = []string{"go:github.com/spf13/cobra@v1.9.1", "go:github.com/yuin/goldmark@v1.7.8", "python:click==8.1.8", "python:marshmallow==3.26.1"}
)

// Run takes releases, each as LANGUAGE:RELEASE.
func Run(r *rig.Rig, args []string) error {
	if len(args) == 0 {
		args = defaults
	}
	rig.Header("Project", "Calls that ran", "Are edges (target 90%)", "Are certain edges", "Edges to functions that ran there", "Target")
	for _, arg := range args {
		language, release, _ := strings.Cut(arg, ":")
		if tracers[language] == nil {
			return fmt.Errorf("calls takes releases such as %s, not %q", strings.Join(defaults, " "), arg)
		}
		root, calls := tracers[language](r, release)
		if len(calls) == 0 {
			return fmt.Errorf("the tests of %s made no call", release)
		}
		measure(r, release, root, calls)
	}
	return nil
}

// edge is a symbol that get_depends says another one uses.
type edge struct {
	Path, Name, Kind string
	Start, End       int
	Possible         bool
}

func (e edge) leadsTo(f function) bool {
	last := func(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }
	return e.Path == f.Path && e.Start <= f.Line && f.Line <= e.End && last(e.Name) == last(f.Name)
}

// measure prints each missed call on standard error.
func measure(r *rig.Rig, name, root string, calls []call) {
	callees := map[function][]function{}
	for _, c := range calls {
		if c.From.Line = 0; !slices.Contains(callees[c.From], c.To) {
			callees[c.From] = append(callees[c.From], c.To)
		}
	}
	var ran, found, certain, listed int
	for _, from := range slices.SortedFunc(maps.Keys(callees), func(a, b function) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Name, b.Name)) }) {
		edges := edgesOf(r, root, from)
		listed += len(edges)
		for _, to := range callees[from] {
			ran++
			at := slices.IndexFunc(edges, func(e edge) bool { return e.leadsTo(to) })
			if at < 0 {
				fmt.Fprintf(os.Stderr, "missed: %s of %s calls %s of %s\n", from.Name, from.Path, to.Name, to.Path)
			} else if found++; !edges[at].Possible {
				certain++
			}
		}
	}
	share := func(part, whole int) string { return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(max(whole, 1))) }
	rig.Row(name, ran, share(found, ran), share(certain, ran), share(found, listed), rig.Verdict(10*found >= 9*ran))
}

func edgesOf(r *rig.Rig, root string, from function) []edge {
	var report struct{ Uses []edge }
	ran := rig.RunAny(r.Command(root, "pith", "get-depends", "--root", root, "--json", "--direction", "uses", "--depth", "1", "--file-path", from.Path, "/"+from.Name))
	if ran.Code != 0 {
		fmt.Fprint(os.Stderr, ran.Errors) // its calls count as missed
		return nil
	}
	rig.Must(json.Unmarshal([]byte(ran.Output), &report))
	return slices.DeleteFunc(report.Uses, func(e edge) bool {
		return !slices.Contains([]string{"function", "method", "constructor", "property"}, e.Kind)
	})
}
