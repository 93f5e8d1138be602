// Package peers measures pith and other code search tools at one task: showing the
// definition of a named Go function. Each gets its own copy of the tree and an
// empty home folder, with telemetry and self-update off. It never changes the
// tree that it is given, and leaves no process behind.
package peers

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"pith/bench/rig"
)

// peer is a tool, and the way that its makers mean it to be used.
type peer struct {
	name string
	// work says what it does for its figures, above all where that is more than pith does.
	work string
	// scans is set for a tool that keeps no index.
	scans bool
	// install gives the program. It is not timed.
	install func(*rig.Rig) string
	// start does all that must come before the first query.
	start func(*trial) driver
}

// driver is a peer that is ready for queries.
type driver struct {
	ask func(name string) (reply string)
	// saved tells of a changed file. It is nil for a peer that notices by itself.
	saved func(path string)
}

var all = []peer{pith, ripgrep, astGrep, ctags, zoekt, leanCtx, codegraph, semble, serena}

// notDriven are the peers that have no driver here, and why.
var notDriven = []string{
	"codebase-memory-mcp: not run. Its PyPI package (0.12.1) is only a launcher, which downloads the program from outside the package registries.",
}

// Run is the suite.
func Run(r *rig.Rig, args []string) error {
	flags := flag.NewFlagSet("peers", flag.ContinueOnError)
	limit := flags.Duration("cap", 100*time.Second, "the most time for each tool, all its measures together")
	only := flags.String("only", "", "the peers to run beside pith, with commas between")
	if err := flags.Parse(args); err != nil {
		return err
	}
	chosen, err := choose(*only)
	if err != nil {
		return err
	}
	tree := flags.Arg(0)
	if tree == "" {
		tree = r.GoTree()
	}
	targets := pickTargets(tree)
	fmt.Printf("\n%s; %d functions asked for by name; each tool is stopped after %s.\n", rig.Megabytes(rig.DiskSize(tree)), len(targets), *limit)
	rig.Header("Tool", "First answer from cold", "Query, median", "Shown", "Edit until visible", "Peak memory", "Disk", "Schema tokens")
	var results []result
	for _, p := range chosen {
		measured := result{peer: p}
		measured.err = rig.Attempt(func() { measure(r, &measured, tree, targets, *limit) })
		measured.printRow()
		results = append(results, measured)
	}
	printComparison(results[0], results[1:])
	printNotes(results)
	return results[0].err
}

func choose(only string) ([]peer, error) {
	if only == "" {
		return all, nil
	}
	chosen := []peer{pith}
	for name := range strings.SplitSeq(only, ",") {
		i := slices.IndexFunc(all[1:], func(p peer) bool { return strings.EqualFold(p.name, name) })
		if i < 0 {
			return nil, fmt.Errorf("no peer is called %q: use a name from the table of a whole run", name)
		}
		chosen = append(chosen, all[1+i])
	}
	return chosen, nil
}

// required is the value of a variable that a peer cannot run without.
func required(variable, what string) string {
	value := os.Getenv(variable)
	if value == "" {
		rig.Must(fmt.Errorf("set %s to %s", variable, what))
	}
	return value
}
