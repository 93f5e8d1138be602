package verifying

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pith/bench/rig"
	"pith/internal/base/environ"
	"pith/internal/base/proc"
)

// stopwatch stands before a checker on PATH, and logs when it starts and ends.
const stopwatch = `#!/usr/bin/env bash
start=$EPOCHREALTIME
%q "$@"
status=$?
echo "$start $EPOCHREALTIME" >> %q
exit $status
`

// Overhead is the time of a served validate, less that of the checkers that it starts.
func Overhead(r *rig.Rig, args []string) error {
	sample, kept := chosen(args, 11)
	r.SpeedHeader()
	for _, p := range kept {
		c := p.checkOut(r, "overhead")
		folder, log := rig.Get(os.MkdirTemp(r.Scratch, "stopwatch")), filepath.Join(r.Scratch, "times")
		for _, name := range []string{"go", "python3", "mypy", "tsc", "cargo", "rustfmt"} {
			if program, err := proc.LookPathIn(c.Env, name); err == nil {
				rig.Must(os.WriteFile(filepath.Join(folder, name), fmt.Appendf(nil, stopwatch, program, log), 0o755))
			}
		}
		c.Env = append(c.Env, "PATH="+folder+string(os.PathListSeparator)+environ.Get(c.Env, "PATH"), "LC_NUMERIC=C")
		server := c.Serve(c.root)
		var added []time.Duration
		seeds := c.seeds(sample.draw, typeErrors)
		for _, seed := range seeds[:min(sample.count, len(seeds))] {
			c.with(seed.path, seed.content, func() {
				write(r.Scratch, "times", "")
				_, elapsed := server.Call("validate", nil)
				for line := range strings.Lines(string(rig.Get(os.ReadFile(log)))) {
					var start, end float64
					rig.Get(fmt.Sscan(line, &start, &end))
					elapsed -= time.Duration((end - start) * float64(time.Second))
				}
				added = append(added, elapsed)
			})
		}
		server.Close()
		r.Speed("added to the checkers, "+p.name, rig.Median(added), 1)
	}
	if len(kept) == len(projects) || slices.Contains(args, "go") {
		timeOnGoTree(r, sample)
	}
	return nil
}

// timeOnGoTree times all but the type checker, which has no module to work in there.
func timeOnGoTree(r *rig.Rig, sample sample) {
	c := checkout{project{sources: "net/http", extension: ".go"}, r, r.Copy(r.GoTree(), "go-repository")}
	commit(r, c.root)
	server := r.Serve(c.root)
	defer server.Close()
	var times []time.Duration
	for _, seed := range c.seeds(sample.draw, faults)[:sample.count] {
		c.with(seed.path, seed.content, func() {
			_, elapsed := server.Call("validate", map[string]any{"types": false})
			times = append(times, elapsed)
		})
	}
	r.Speed("without types, a change in net/http of the Go tree", rig.Median(times), 1)
}
