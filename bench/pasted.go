package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"pith/bench/rig"
)

// measurePasted times made-up issues of 4 KB and logs of 256 KB.
func measurePasted(r *rig.Rig, server *rig.Server, tree string) {
	var issues, logs []string
	for i, question := range questions[:11] {
		issue := question + " fails\n\n" + strings.Join(slices.Concat(questions[i+1:], questions[:i])[:25], ". ") + "\n\n```go\n" + strings.Join(identifiers[i:i+10], "()\n") + "()\n```\n"
		issues, logs = append(issues, withTraces(issue, tree, i, 4<<10)), append(logs, withTraces("", tree, i, 256<<10))
	}
	r.Speed("Served search for a 4 KB issue, median", rig.Median(server.Times("search", nil, "query", issues)), 1)
	r.Speed("Served search for a 256 KB log, median", rig.Median(server.Times("search", nil, "query", logs[:5])), 5)
}

// withTraces fills a text with log lines and frames that name the tree's files.
func withTraces(start, tree string, seed, size int) string {
	files := rig.Get(filepath.Glob(filepath.Join(tree, "*", "*", "*.go")))
	var text strings.Builder
	text.WriteString(start)
	for i := seed; text.Len() < size; i++ {
		file := strings.TrimPrefix(files[i*7919%len(files)], tree)
		fmt.Fprintf(&text, "2025-01-02 03:04:%02d INFO request=%x %s\n%s.%s(0x%x)\n\t/usr/local/go/src%s:%d +0x1d\n",
			i%60, i*2654435761, questions[i%len(questions)], filepath.Dir(file)[1:], identifiers[i%len(identifiers)], i, file, i%300)
	}
	return text.String()[:size]
}
