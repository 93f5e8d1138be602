package main

import (
	"time"

	"pith/bench/rig"
)

// runShell measures what shell adds to `bash -c COMMAND`, in the Go tree.
func runShell(r *rig.Rig, _ []string) error {
	const runs, target = 41, 1.0 / 8
	tree := r.GoTree()
	r.SpeedHeader()
	server := r.Serve(tree)
	defer server.Close()
	server.Call("search", map[string]any{"query": questions[0]}) // so that the first indexing is over
	for _, command := range []struct{ about, line string }{
		{"cannot write", "echo hello"},
		{"may write", "uname"},
		{"writes a file", "date +%N > stamp.txt"},
		{"prints 1,000 lines", "seq 1000"},
	} {
		added := func(through func() time.Duration) time.Duration {
			return rig.Median(rig.Repeat(runs, func() time.Duration {
				return through() - rig.Run(r.Command(tree, "bash", "-c", command.line)).Time
			}))
		}
		r.Speed("served, added to a command that "+command.about, added(func() time.Duration {
			_, elapsed := server.Call("shell", map[string]any{"cmd": command.line})
			return elapsed
		}), target)
		r.Speed("`pith run`, with pith's own start, added to the same", added(func() time.Duration {
			return rig.Run(r.Command(tree, "pith", "run", "--", command.line)).Time
		}), target)
	}
	return nil
}
