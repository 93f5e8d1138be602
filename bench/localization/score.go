package localization

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"pith/bench/peers"
	"pith/bench/rig"
	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/text"
)

// Score asks the built binary for each task's ten best hits, by its whole text and by its title.
func Score(r *rig.Rig, args []string) error {
	trees, tasks := Load(args)
	var whole, titles, plain []answer
	for _, tree := range trees {
		baselines := map[string]*peers.BM25{}
		for _, t := range tasks[tree] {
			whole, titles = append(whole, ask(r, tree, t, t.Query)), append(titles, ask(r, tree, t, text.FirstLine(t.Query)))
			if baselines[t.Language] == nil {
				baselines[t.Language] = baseline(tree, t.Language)
			}
			a, ranked := answer{Task: &Task{Language: t.Language, Files: t.Files}}, baselines[t.Language].Rank(t.Query)
			for _, path := range ranked[:min(len(ranked), 10)] {
				a.hits = append(a.hits, hit{Path: path})
			}
			plain = append(plain, a)
		}
	}
	printAccuracy("pith, whole text", whole)
	printCalibration("Confidence", whole)
	printAccuracy("pith, title alone", titles)
	printCalibration("Confidence", titles)
	printAccuracy("Plain BM25, whole text", plain)
	return nil
}

func ask(r *rig.Rig, tree string, t *Task, query string) answer {
	arguments := rig.Get(json.Marshal(map[string]any{"query": query, "top_k": 10, "detail": "brief"}))
	var reply struct {
		Results    []hit
		Confidence float64
	}
	rig.Must(json.Unmarshal([]byte(rig.Run(r.Command(tree, "pith", "call", "search", string(arguments), "--json", "--root", tree)).Output), &reply))
	return t.answered(reply.Results, reply.Confidence)
}

// baseline is given only the source files of the task's language.
func baseline(tree, language string) *peers.BM25 {
	var paths []string
	rig.Must(filepath.WalkDir(tree, func(path string, entry os.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			paths = append(paths, filepath.ToSlash(rig.Get(filepath.Rel(tree, path))))
		}
		return err
	}))
	paths = slices.DeleteFunc(paths, func(path string) bool {
		return syntax.Detect(path, nil) != language || source.RoleOf(path)&(source.Test|source.Example) != 0
	})
	return peers.NewBM25(paths, func(path string) []byte { return rig.Get(os.ReadFile(filepath.Join(tree, path))) })
}
