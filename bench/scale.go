package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"pith/bench/rig"
)

// load is what pith needs for one tree. Times are medians, and memory is the peak.
type load struct {
	text                          int64
	first, served                 time.Duration
	indexingMemory, servingMemory int64
}

var brief = map[string]any{"detail": "brief"}

func measureLoad(r *rig.Rig, tree string, queries []string) (l load) {
	rig.Run(r.Command(tree, "sync")) // or the copies would be written out during the runs
	time.Sleep(2 * time.Second)      // until the times of the copies can be trusted
	var times []time.Duration
	for _, query := range queries[:3] {
		rig.Must(os.RemoveAll(rig.StateDir(tree)))
		cold := rig.Run(r.Command(tree, "pith", "search", "--root", tree, "--detail", "brief", query))
		times, l.indexingMemory = append(times, cold.Time), max(l.indexingMemory, cold.PeakMemory)
	}
	var indexed struct{ Bytes int64 }
	rig.Must(json.Unmarshal([]byte(rig.Run(r.Command(tree, "pith", "index", "--root", tree, "--json")).Output), &indexed))
	server := r.Serve(tree)
	l.served = rig.Median(server.Times("search", brief, "query", queries))
	l.text, l.first, l.servingMemory = indexed.Bytes, rig.Median(times), server.Close()
	return l
}

func runScale(r *rig.Rig, args []string) error {
	source, tree := treeOr(args, r.GoTree), filepath.Join(r.Scratch, "scale")
	fmt.Println("\nThe larger trees repeat the same files, so they hold no new identifiers.")
	rig.Header("Copies", "Text", "First answer", "Its peak memory", "Served search, median", "Its peak memory", "Grows no faster than the input")
	var one load
	copied := 0
	for _, copies := range []int{1, 3, 10} {
		for ; copied < copies; copied++ {
			copyTree(source, filepath.Join(tree, fmt.Sprint("copy", copied)))
		}
		l := measureLoad(r, tree, questions)
		if copies == 1 {
			one = l
			rig.Row(copies, rig.Megabytes(l.text), l.first, rig.Megabytes(l.indexingMemory), l.served, rig.Megabytes(l.servingMemory), nil)
			continue
		}
		met := true
		grown := func(cell string, now, before int64) string {
			met = met && now <= int64(copies)*before
			return fmt.Sprintf("%s (×%.1f)", cell, float64(now)/float64(before))
		}
		cells := []any{
			copies, rig.Megabytes(l.text),
			grown(rig.Milliseconds(l.first), int64(l.first), int64(one.first)),
			grown(rig.Megabytes(l.indexingMemory), l.indexingMemory, one.indexingMemory),
			grown(rig.Milliseconds(l.served), int64(l.served), int64(one.served)),
			grown(rig.Megabytes(l.servingMemory), l.servingMemory, one.servingMemory),
		}
		rig.Row(append(cells, rig.Verdict(met))...)
	}
	return nil
}

func treeOr(args []string, usual func() string) string {
	if len(args) > 0 {
		return args[0]
	}
	return usual()
}

// copyTree copies regular files. Hard links would not do: a server stats every
// file that has several on each call, since no watch covers its other names.
func copyTree(source, target string) {
	rig.Must(fs.WalkDir(os.DirFS(source), ".", func(path string, entry fs.DirEntry, err error) error {
		from, to := filepath.Join(source, path), filepath.Join(target, path)
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == ".pith":
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(to, 0o755)
		case entry.Type().IsRegular():
			return os.WriteFile(to, rig.Get(os.ReadFile(from)), 0o644)
		}
		return nil
	}))
}
