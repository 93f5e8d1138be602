// Package editing times edit and undo beside sed, and the history of a ledger
// of 100,000 entries. It never changes the Go tree that other suites read.
package editing

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"pith/bench/rig"
	"pith/internal/base/changeset"
	"pith/internal/base/store"
	"pith/internal/keep/editlog"
)

const runs, entries = 31, 100_000

// Run prints both tables.
func Run(r *rig.Rig, _ []string) error {
	root := r.Copy(filepath.Join(r.GoTree(), "net", "http"), "editing")
	fillLedger(root)
	server := r.Serve(root)
	defer server.Close()
	timeEdits(r, server, root)
	timeHistory(r, server)
	return nil
}

// fillLedger gives half of the entries to one file, which is the hard case.
func fillLedger(root string) {
	record := editlog.Log{Store: store.New(root, filepath.Join(root, ".pith"))}
	defer record.Store.Close()
	made := make([]editlog.ImportedEntry, entries)
	for i := range made {
		file := changeset.File{Path: "busy.go", Lines: "10-12", Symbols: []string{"Cart.total"}}
		if i%2 == 1 {
			file.Path = fmt.Sprintf("part%d/file%d.go", i%20, i%1000)
		}
		made[i] = editlog.ImportedEntry{Key: fmt.Sprint(i), Entry: changeset.Entry{
			Time: time.Now().Add(time.Duration(i-entries) * time.Minute), Origin: "edit", Branch: fmt.Sprint("branch", i/1000),
			Summary: "Round the total", Tags: []string{fmt.Sprint("tag", i/100)}, Files: []changeset.File{file},
		}}
	}
	rig.Get(record.Import(context.Background(), made))
}

func timeEdits(r *rig.Rig, server *rig.Server, root string) {
	const before, after = "package http\n", "package web\n"
	rig.Header("File", "`sed -i`", "edit, served", "undo, served", "edit, one-shot")
	for _, file := range []string{"status.go", "server.go"} {
		var sed, edits, undos, oneShots []time.Duration
		for range runs {
			_, elapsed := server.Call("edit", map[string]any{"file_path": file, "old_string": before, "new_string": after})
			edits = append(edits, elapsed)
			_, elapsed = server.Call("edits", map[string]any{"action": "undo", "file": file})
			undos = append(undos, elapsed)
			oneShots = append(oneShots, rig.Run(r.Command(root, "pith", "edit", file, "--old-string", before, "--new-string", after)).Time)
			sed = append(sed, rig.Run(r.Command(root, "sed", "-i.old", "s/^package web$/package http/", file)).Time)
		}
		size := rig.Get(os.Stat(filepath.Join(root, file))).Size()
		rig.Row(fmt.Sprintf("%s, %d KB", file, size>>10), rig.Median(sed), rig.Median(edits), rig.Median(undos), rig.Median(oneShots))
	}
}

func timeHistory(r *rig.Rig, server *rig.Server) {
	r.SpeedHeader()
	for _, query := range []struct {
		name string
		args map[string]any
	}{
		{"history", map[string]any{}},
		{"history of a file", map[string]any{"file": "busy.go"}},
		{"history of a folder", map[string]any{"file": "part1"}},
		{"history of the oldest branch", map[string]any{"branch": "branch0"}},
		{"history of the oldest tag", map[string]any{"tag": "tag0"}},
		{"history of a file on the oldest branch", map[string]any{"file": "busy.go", "branch": "branch0"}},
		{"history of a file with the oldest tag", map[string]any{"file": "busy.go", "tag": "tag0"}},
		{"versions", map[string]any{"action": "versions", "file": "busy.go"}},
	} {
		r.Speed(query.name, rig.Median(rig.Repeat(runs, func() time.Duration {
			_, elapsed := server.Call("edits", query.args)
			return elapsed
		})), 0.25)
	}
}
