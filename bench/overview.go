package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pith/bench/fetch"
	"pith/bench/rig"
)

const django = "django==5.2.20"

func runOverview(r *rig.Rig, args []string) error {
	if slices.Contains(args, "show") {
		for _, tree := range []string{r.GoTree(), r.Copy(fetch.PyPI(django), "django"), typeScriptMonorepo(r)} {
			fmt.Println(rig.Run(r.Command(tree, "pith", "get-baseline", "--root", tree)).Output)
		}
		return nil
	}
	tree := r.GoTree()
	r.Pith()
	r.SpeedHeader()
	r.Speed("`get_baseline` with no cache, whole process", rig.Median(rig.Repeat(3, func() time.Duration {
		rig.Must(os.RemoveAll(rig.StateDir(tree)))
		return rig.Run(r.Command(tree, "pith", "get-baseline", "--root", tree)).Time
	})), 25)

	server := r.Serve(tree)
	defer server.Close()
	served := func(tool string) time.Duration {
		_, elapsed := server.Call(tool, nil)
		return elapsed
	}
	served("get_baseline")
	r.Speed("`get_baseline`, served again", rig.Median(rig.Repeat(21, func() time.Duration { return served("get_baseline") })), 0.5)
	first := served("check")
	r.Speed("Served `check` with no change", rig.Median(rig.Repeat(21, func() time.Duration { return served("check") })), 0.1)

	edited, edits := filepath.Join(tree, "net", "http", "client.go"), 0
	original := rig.Get(os.ReadFile(edited))
	rig.Row("Served `check` after one edit", rig.Median(rig.Repeat(7, func() time.Duration {
		edits++
		rig.Must(os.WriteFile(edited, fmt.Appendf(original, "\nfunc added() int { return %d }\n", edits), 0o644))
		reply, elapsed := server.Call("check", nil)
		if !strings.Contains(reply, "name=added") {
			rig.Must(fmt.Errorf("check missed the edit:\n%s", reply))
		}
		return elapsed
	})), nil, nil, nil)
	rig.Row("First `check`, which stores every file and lists 8 MiB of them", first, rig.Megabytes(rig.DiskSize(filepath.Join(rig.StateDir(tree), "tree"))), nil, nil)
	return nil
}

// typeScriptMonorepo lays the sources of TanStack Query's packages out as its
// repository has them.
func typeScriptMonorepo(r *rig.Rig) string {
	root := filepath.Join(r.Scratch, "query")
	for _, name := range []string{"query-core", "react-query", "vue-query", "solid-query", "query-devtools", "query-persist-client-core", "eslint-plugin-query"} {
		fetched, target := fetch.NPM("@tanstack/"+name+"@5"), filepath.Join(root, "packages", name)
		rig.Must(os.CopyFS(filepath.Join(target, "src"), os.DirFS(filepath.Join(fetched, "src"))))
		rig.Must(os.WriteFile(filepath.Join(target, "package.json"), rig.Get(os.ReadFile(filepath.Join(fetched, "package.json"))), 0o644))
	}
	return root
}
