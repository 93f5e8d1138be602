package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"pith/bench/rig"
)

func runSemantic(r *rig.Rig, _ []string) error {
	model := os.Getenv(modelVariable)
	if model == "" {
		return fmt.Errorf("set %s to the folder of a model2vec model", modelVariable)
	}
	tree := r.GoTree()
	rig.Run(r.Command(tree, "pith", "model", "pull", model))
	rig.Run(r.Command(tree, "pith", "index"))
	r.SpeedHeader()
	server := r.Serve(tree)
	defer server.Close()
	start := time.Now()
	for isPartial := true; isPartial; {
		reply, _ := server.Call("search", map[string]any{"action": "semantic", "query": questions[0]})
		if isPartial = strings.Contains(reply, "% complete"); !isPartial && strings.Contains(reply, "words alone") {
			return fmt.Errorf("the model was not used: %s", reply)
		}
	}
	r.Speed("Embedding the Go tree, static model", time.Since(start), 150)
	r.Speed("Served `semantic` search, median of 50 questions", rig.Median(server.Times("search", map[string]any{"action": "semantic", "detail": "brief"}, "query", questions)), 1.0/3)
	return nil
}
