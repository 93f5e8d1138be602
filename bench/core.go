package main

import (
	"context"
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

// details are search's two kinds of reply, with their targets in R.
var details = []struct {
	name            string
	oneShot, served float64
}{{"brief", 1, 1.0 / 15}, {"full", 1.5, 1.0 / 3}}

func runCore(r *rig.Rig, _ []string) error {
	tree := r.GoTree()
	r.Pith()
	r.SpeedHeader()
	measureFirstLookUps(r, tree, identifiers[:11], 2.5)
	cold := firstAnswers(r, tree, 7)
	r.Speed("First ranked answer with no index, brief, whole process", rig.Median(timesOf(cold)), 8)
	var indexed struct{ Bytes int64 }
	rig.Must(json.Unmarshal([]byte(rig.Run(r.Command(tree, "pith", "index", "--json")).Output), &indexed))
	onDisk := rig.DiskSize(filepath.Join(rig.StateDir(tree), "cache", "index"))

	for _, detail := range details {
		var oneShots []time.Duration
		for _, question := range slices.Concat(questions[:21], questions[:21]) {
			oneShots = append(oneShots, rig.Run(r.Command(tree, "pith", "search", question, "--detail", detail.name)).Time)
		}
		r.Speed("One-shot search on an existing index, "+detail.name+", median", rig.Median(oneShots[21:]), detail.oneShot)
	}
	r.Speed("Spawn to `initialize` reply", rig.Median(rig.Repeat(11, func() time.Duration {
		server := r.Serve(tree)
		server.Close()
		return server.Started
	})), 0.5)

	server := r.Serve(tree)
	measureServed(r, server, tree)
	server.Close()
	indexing := slices.MaxFunc(cold, func(a, b rig.Ran) int { return int(a.PeakMemory - b.PeakMemory) }).PeakMemory
	rig.Row("Peak memory, indexing", rig.Megabytes(indexing), nil, "250 MB", rig.Verdict(indexing <= 250e6))
	mixed := memoryOfMixedCalls(r, tree, 1000)
	rig.Row("Peak memory after 1,000 mixed calls, parser workers included", rig.Megabytes(mixed), nil, "400 MB", rig.Verdict(mixed <= 400e6))
	share := 100 * float64(onDisk) / float64(indexed.Bytes)
	rig.Row("Index on disk", rig.Megabytes(onDisk), fmt.Sprintf("%.1f%% of the text", share), "20%", rig.Verdict(share <= 20))
	return nil
}

func firstAnswers(r *rig.Rig, tree string, count int) []rig.Ran {
	asked := 0
	return rig.Repeat(count, func() rig.Ran {
		rig.Must(os.RemoveAll(rig.StateDir(tree)))
		asked++
		return rig.Run(r.Command(tree, "pith", "search", "--root", tree, "--detail", "brief", questions[asked]))
	})
}

// measureFirstLookUps gives each name a new server with no index, and times both.
func measureFirstLookUps(r *rig.Rig, tree string, names []string, target float64) {
	for _, way := range []struct{ tool, argument string }{{"find_symbol", "name_path"}, {"search", "query"}} {
		var times []time.Duration
		for _, name := range names {
			rig.Must(os.RemoveAll(rig.StateDir(tree)))
			start := time.Now()
			server := r.Serve(tree)
			reply, _ := server.Call(way.tool, map[string]any{way.argument: name})
			times = append(times, time.Since(start))
			if server.Close(); !strings.Contains(reply, name) {
				rig.Must(fmt.Errorf("no answer for %s: %s", name, reply))
			}
		}
		r.Speed("From spawning a server with no index to `"+way.tool+"`'s answer for a name", rig.Median(times), target)
	}
}

// memoryOfMixedCalls starts with no index, and asks each of the reading tools in turn.
func memoryOfMixedCalls(r *rig.Rig, tree string, count int) int64 {
	rig.Must(os.RemoveAll(rig.StateDir(tree)))
	files := strings.Fields(rig.Run(r.Command(tree, "rg", "--files", "--sort=path", "-g", "*.{go,c,h,py,js,sh}", "-g", "!testdata")).Output)
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	server, meter := r.Serve(tree), rig.NewMemoryMeter(ctx)
	defer server.Close()
	meter.Watch(server.Cmd.Process.Pid)
	for i := range count / 8 {
		name, file := identifiers[i%len(identifiers)], files[i*7919%len(files)]
		server.Call("search", map[string]any{"query": questions[i%len(questions)]})
		server.Call("search", map[string]any{"query": flows[i%len(flows)]})
		server.Call("search", map[string]any{"query": expressions[i%len(expressions)], "action": "exact"})
		server.Call("find_symbol", map[string]any{"name_path": name})
		server.Call("impact", map[string]any{"target": name})
		server.Call("compress", map[string]any{"file_path": file})
		server.Call("read", map[string]any{"file_path": file})
		server.Call("get_depends", map[string]any{"target": file})
	}
	return meter.Sample()
}

func timesOf(runs []rig.Ran) []time.Duration {
	times := make([]time.Duration, len(runs))
	for i, run := range runs {
		times[i] = run.Time
	}
	return times
}

func measureServed(r *rig.Rig, server *rig.Server, tree string) {
	for _, detail := range details {
		var times []time.Duration
		for range 4 {
			times = append(times, server.Times("search", map[string]any{"detail": detail.name}, "query", questions)...)
		}
		if r.Speed("Served search, "+detail.name+", median of 50 questions", rig.Median(times), detail.served); detail.name == "brief" {
			r.Speed("Served search, brief, 99th percentile", rig.Percentile(times, 0.99), 0.5)
		}
	}
	r.Speed("Served question about a flow, median", rig.Median(server.Times("search", nil, "query", flows)), 1.5)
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
