package main

import (
	"context"
	"path/filepath"
	"time"

	"pith/bench/rig"
	"pith/internal/base/embed"
	"pith/internal/base/index"
	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/workspace"
	"pith/internal/find/search"
	"pith/internal/find/semantic"
)

// ranker runs pith's search in this process, where rules can be turned off.
type ranker struct {
	view     *source.View
	meanings map[string]search.Meaning // by query; empty without a model
	close    func()
}

func newRanker(set labelledSet, model embed.Model) *ranker {
	ctx, state := context.Background(), filepath.Join(set.root, workspace.StateFolder)
	files := rig.Get(workspace.Open(set.root))
	lexical, parser := index.Open(files, state, false), syntax.NewParser(filepath.Join(state, "cache"))
	vectors := semantic.NewStore(filepath.Join(state, "cache", "vectors"))
	r := &ranker{meanings: map[string]search.Meaning{}, close: func() { _, _ = lexical.Close(), vectors.Close(); parser.Close() }}
	r.view = source.NewView(source.NewFiles(files, parser, source.Overlays{}), rig.Get(lexical.Snapshot(ctx, nil)))
	if model != nil {
		rig.Must(vectors.Complete(ctx, r.view, model, time.Hour))
		for _, query := range set.queries {
			r.meanings[query.text] = rig.Get(vectors.Similarity(ctx, r.view, model, query.text))
		}
	}
	return r
}

func (r *ranker) paths(query string, ranking *search.Ranking, byMeaning bool) []string {
	request := search.Request{Query: query, TopK: 10, Ranking: ranking}
	if byMeaning {
		request.Meaning = r.meanings[query]
	}
	var paths []string
	for _, hit := range rig.Get(search.Code(context.Background(), r.view, request)).Results {
		paths = append(paths, hit.Path)
	}
	return paths
}
