package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"pith/bench/peers"
	"pith/bench/rig"
	"pith/internal/base/embed"
	"pith/internal/find/search"
)

// modelVariable names the folder of a static model, for the suites that use one.
const modelVariable = "PITH_BENCH_MODEL"

func labelledSets(r *rig.Rig, args []string) []labelledSet {
	if len(args) == 0 {
		rig.Must(errors.New("name the folder of labelled queries, and optionally a folder of their repositories"))
	}
	return loadLabelled(r, args[0], args[len(args)-1])
}

// method ranks every query of one set.
type method struct {
	name string
	rank func(set int) [][]string
}

func runRanking(r *rig.Rig, args []string) error {
	sets := labelledSets(r, args)
	var model embed.Model
	folder := os.Getenv(modelVariable)
	if folder != "" {
		model = rig.Get(embed.OpenStatic(folder, folder))
	}
	var rankers []*ranker
	for _, set := range sets {
		rankers = append(rankers, newRanker(set, model))
		defer rankers[len(rankers)-1].close()
	}
	each := func(name string, rank func(set int, query string) []string) method {
		return method{name, func(set int) (ranked [][]string) {
			for _, query := range sets[set].queries {
				ranked = append(ranked, rank(set, query.text))
			}
			return ranked
		}}
	}
	pith := func(name string, ranking search.Ranking, byMeaning bool) method {
		return each(name, func(set int, query string) []string { return rankers[set].paths(query, &ranking, byMeaning) })
	}
	plain := make([]*peers.BM25, len(sets))
	for i := range sets {
		plain[i] = peers.NewBM25(rankers[i].view.Paths(), func(path string) []byte { return rig.Get(rankers[i].view.Text(path)) })
	}
	methods := []method{each("Plain BM25", func(set int, query string) []string { return plain[set].Rank(query) }), pith("pith `code`", search.DefaultRanking, false)}
	if model == nil {
		fmt.Printf("no semantic search and no semble: set %s to the folder of a model2vec model\n", modelVariable)
	} else {
		methods = append(methods, pith("pith `semantic`", search.DefaultRanking, true),
			method{"semble, same model", func(set int) [][]string { return sembleRanks(r, sets[set], folder) }})
	}
	printNDCG(sets, methods)
	printAblation(func(ranking search.Ranking) float64 { return score(sets, pith("", ranking, false))["all"].mean() })
	return nil
}

type total struct {
	sum   float64
	count int
}

func (t total) mean() float64 { return t.sum / float64(t.count) }

// score gives NDCG@10 for all queries, and for each group of them.
func score(sets []labelledSet, m method) map[string]total {
	totals := map[string]total{}
	for i, set := range sets {
		use := map[bool]string{false: "repositories: tuned on", true: "repositories: held aside"}[set.heldOut]
		for j, ranked := range m.rank(i) {
			for _, group := range []string{"all", use, "kind: " + set.queries[j].kind, "language: " + set.language} {
				totals[group] = total{totals[group].sum + ndcg(ranked, set.queries[j].files), totals[group].count + 1}
			}
		}
	}
	return totals
}

func printNDCG(sets []labelledSet, methods []method) {
	columns := []string{"NDCG@10", "Queries"}
	var scores []map[string]total
	for _, m := range methods {
		columns, scores = append(columns, m.name), append(scores, score(sets, m))
	}
	rig.Header(columns...)
	for _, group := range slices.Sorted(maps.Keys(scores[0])) {
		row := []any{group, scores[0][group].count}
		for _, totals := range scores {
			row = append(row, fmt.Sprintf("%.3f", totals[group].mean()))
		}
		rig.Row(row...)
	}
}

// printAblation turns off one rule of `code` at a time.
func printAblation(scoreOf func(search.Ranking) float64) {
	rig.Header("Rule turned off", "Change in NDCG@10")
	whole := scoreOf(search.DefaultRanking)
	for _, rule := range reflect.VisibleFields(reflect.TypeFor[search.Ranking]()) {
		if !strings.Contains(rule.Name, "Meaning") {
			ranking := search.DefaultRanking
			reflect.ValueOf(&ranking).Elem().FieldByIndex(rule.Index).SetFloat(0)
			rig.Row(rule.Name, fmt.Sprintf("%+.3f", scoreOf(ranking)-whole))
		}
	}
}
