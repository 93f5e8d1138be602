package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"pith/bench/rig"
)

func runCore(r *rig.Rig, _ []string) error {
	tree := r.GoTree()
	r.Pith()
	r.SpeedHeader()
	cold := firstAnswers(r, tree, 7)
	r.Speed("First `search` answer with no index, whole process", rig.Median(timesOf(cold)), 8)
	var indexed struct{ Bytes int64 }
	rig.Must(json.Unmarshal([]byte(rig.Run(r.Command(tree, "pith", "index", "--json")).Output), &indexed))
	onDisk := rig.DiskSize(filepath.Join(rig.StateDir(tree), "cache", "index"))

	var oneShots []time.Duration
	for _, question := range questions[:21] {
		oneShots = append(oneShots, rig.Run(r.Command(tree, "pith", "search", question)).Time)
	}
	r.Speed("One-shot `pith search` on an existing index, median", rig.Median(oneShots), 1)
	r.Speed("Spawn to `initialize` reply", rig.Median(rig.Repeat(11, func() time.Duration {
		server := r.Serve(tree)
		server.Close()
		return server.Started
	})), 0.5)

	server := r.Serve(tree)
	measureServed(r, server, tree)
	serving := server.Close()
	indexing := slices.MaxFunc(cold, func(a, b rig.Ran) int { return int(a.PeakMemory - b.PeakMemory) }).PeakMemory
	rig.Row("Peak memory, indexing", rig.Megabytes(indexing), nil, "250 MB", rig.Verdict(indexing <= 250e6))
	rig.Row("Peak memory, serving all of the above", rig.Megabytes(serving), nil, "120 MB", rig.Verdict(serving <= 120e6))
	share := 100 * float64(onDisk) / float64(indexed.Bytes)
	rig.Row("Index on disk", rig.Megabytes(onDisk), fmt.Sprintf("%.1f%% of the text", share), "20%", rig.Verdict(share <= 20))
	return nil
}

func firstAnswers(r *rig.Rig, tree string, count int) []rig.Ran {
	asked := 0
	return rig.Repeat(count, func() rig.Ran {
		rig.Must(os.RemoveAll(rig.StateDir(tree)))
		asked++
		return rig.Run(r.Command(tree, "pith", "search", "--root", tree, questions[asked]))
	})
}

func timesOf(runs []rig.Ran) []time.Duration {
	times := make([]time.Duration, len(runs))
	for i, run := range runs {
		times[i] = run.Time
	}
	return times
}

func measureServed(r *rig.Rig, server *rig.Server, tree string) {
	var code []time.Duration
	for range 4 {
		code = append(code, server.Times("search", nil, "query", questions)...)
	}
	r.Speed("Served `code` search, median of 50 questions", rig.Median(code), 1.0/12)
	r.Speed("Served `code` search, 99th percentile", rig.Percentile(code, 0.99), 0.5)
	measurePasted(r, server, tree)
	exact := map[string]any{"action": "exact"}
	r.Speed("Served `exact` search for an identifier, median", rig.Median(server.Times("search", exact, "query", identifiers)), 0.1)

	var ratios []float64
	for i, ours := range server.Times("search", exact, "query", expressions) {
		theirs := rig.Median(rig.Repeat(3, func() time.Duration { return rig.RunAny(r.Command(tree, "rg", "-c", "-e", expressions[i], ".")).Time }))
		ratios = append(ratios, ours.Seconds()/theirs.Seconds())
	}
	median, worst := rig.Median(ratios), slices.Max(ratios)
	rig.Row("Served `exact`, 30 regexes, median", nil, fmt.Sprintf("%.2f of ripgrep's time", median), 0.2, rig.Verdict(median <= 0.2))
	rig.Row("Served `exact`, 30 regexes, worst", nil, fmt.Sprintf("%.2f of ripgrep's time", worst), 5, rig.Verdict(worst <= 5))
	r.Speed("A saved file, until it is in an answer, median", rig.Median(timesUntilVisible(server, filepath.Join(tree, "net", "http", "client.go"))), 0.1)
	if runtime.GOOS == "linux" {
		const settle, idle = 4 * time.Second, 5 * time.Second
		time.Sleep(settle)
		before := server.CPUTime()
		time.Sleep(idle)
		used := server.CPUTime() - before
		rig.Row("CPU time of an idle server in 5 s", used, nil, "under 1 ms", rig.Verdict(used < time.Millisecond))
	}
}

// timesUntilVisible appends a function to a file, again and again, and times the
// search that finds each.
func timesUntilVisible(server *rig.Server, file string) []time.Duration {
	original := rig.Get(os.ReadFile(file))
	defer func() { rig.Must(os.WriteFile(file, original, 0o644)) }()
	saves := 0
	return rig.Repeat(21, func() time.Duration {
		saves++
		name := fmt.Sprintf("freshlySaved%c", 'A'+saves)
		rig.Must(os.WriteFile(file, fmt.Appendf(slices.Clone(original), "\nfunc %s() {}\n", name), 0o644))
		reply, elapsed := server.Call("search", map[string]any{"query": name})
		if !strings.Contains(reply, "func "+name) {
			rig.Must(fmt.Errorf("a stale answer for %s: %s", name, reply))
		}
		return elapsed
	})
}
