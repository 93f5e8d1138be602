package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"pith/bench/rig"
	"pith/internal/base/words"
)

const (
	keepFacts     = 10_000
	keepEdits     = 100_000
	keepDecisions = 200
	keepSamples   = 50
)

// runKeep fills a copy of the Go tree through `pith import`, and times a server.
// The facts are sentences of the tree's own comments, so they name real code.
func runKeep(r *rig.Rig, _ []string) error {
	root, random := r.Copy(r.GoTree(), "keep"), rand.New(rand.NewPCG(1, 2))
	files := rig.Get(filepath.Glob(filepath.Join(root, "*", "*", "*.go")))
	sentences := commentLines(files)
	random.Shuffle(len(sentences), func(i, j int) { sentences[i], sentences[j] = sentences[j], sentences[i] })
	for i, file := range files {
		files[i] = filepath.ToSlash(rig.Get(filepath.Rel(root, file)))
	}
	writeC3State(root, sentences[:keepFacts], files, random)
	imported := rig.Run(r.Command(root, "pith", "import"))
	rig.Must(os.RemoveAll(filepath.Join(root, ".c3")))
	fmt.Printf("%sin %.1f s\n\n", imported.Output, imported.Time.Seconds())

	earlier := r.Serve(root)
	earlier.Call("session", map[string]any{"action": "plan", "data": sentences[0]})
	for i := range keepDecisions {
		earlier.Call("session", map[string]any{"action": "log", "data": sentences[2*i], "reasoning": sentences[2*i+1]})
		earlier.Call("read", map[string]any{"file_path": files[random.IntN(len(files))], "lines": "1-5"})
	}
	earlier.Close()

	var questions, paths []string
	for i := range keepSamples {
		questions = append(questions, strings.Join(words.Split(sentences[random.IntN(keepFacts)])[:5], " "))
		paths = append(paths, files[i*len(files)/keepSamples])
	}
	server := r.Serve(root)
	defer server.Close()
	median := func(tool, action, argument string, values []string) time.Duration {
		return rig.Median(server.Times(tool, map[string]any{"action": action}, argument, values))
	}
	const target = 0.25
	unnamed := make([]string, keepSamples)
	r.SpeedHeader()
	r.Speed("memory recall, median of 50 questions", median("memory", "recall", "query", questions), target)
	r.Speed("session restore of 200 decisions and files", median("session", "restore", "data", unnamed), target)
	r.Speed("edits history", median("edits", "history", "file", unnamed), target)
	r.Speed("edits history of one file, median of 50", median("edits", "history", "file", paths), target)
	r.Speed("control history", median("control", "history", "target", unnamed), target)
	for _, when := range []string{"the first time", "again"} {
		_, elapsed := server.Call("memory", map[string]any{"action": "ground"})
		rig.Row("memory ground, "+when, elapsed, rig.InR(elapsed.Seconds()/r.R().Seconds()), nil, nil)
	}
	return nil
}

// commentLines is the distinct lines of comment that read as prose.
func commentLines(files []string) (sentences []string) {
	seen := map[string]bool{}
	for _, file := range files {
		for line := range strings.Lines(string(rig.Get(os.ReadFile(file)))) {
			sentence, isComment := strings.CutPrefix(strings.TrimSpace(line), "// ")
			if isComment && len(words.Split(sentence)) >= 8 && len(sentence) < 200 && !seen[sentence] {
				seen[sentence], sentences = true, append(sentences, sentence)
			}
		}
	}
	return sentences
}

func writeC3State(root string, sentences, files []string, random *rand.Rand) {
	start := time.Now().Add(-keepEdits * time.Minute)
	var facts []map[string]any
	for i, sentence := range sentences {
		facts = append(facts, map[string]any{"id": fmt.Sprint(i), "fact": sentence, "timestamp": start.Add(time.Duration(10*i) * time.Minute)})
	}
	var ledger bytes.Buffer
	for i := range keepEdits {
		rig.Must(json.NewEncoder(&ledger).Encode(map[string]any{
			"id": fmt.Sprint(i), "timestamp": start.Add(time.Duration(i) * time.Minute),
			"file": files[random.IntN(len(files))], "summary": sentences[i%len(sentences)],
		}))
	}
	rig.Must(os.MkdirAll(filepath.Join(root, ".c3", "facts"), 0o755))
	rig.Must(os.WriteFile(filepath.Join(root, ".c3", "facts", "facts.json"), rig.Get(json.Marshal(facts)), 0o644))
	rig.Must(os.WriteFile(filepath.Join(root, ".c3", "edit_ledger.jsonl"), ledger.Bytes(), 0o644))
}
