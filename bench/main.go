// Command bench measures pith beside its peers, on the same input in one run.
//
//	go run ./bench [SUITE [ARGUMENT…]]
//
// With no suite it runs core. docs/benchmarks.md gives each suite's method.
package main

import (
	"fmt"
	"os"

	"pith/bench/awkward"
	"pith/bench/calls"
	"pith/bench/definitions"
	"pith/bench/editing"
	"pith/bench/localization"
	"pith/bench/peers"
	"pith/bench/references"
	"pith/bench/renames"
	"pith/bench/rig"
	"pith/bench/soak"
	"pith/bench/trial"
	"pith/bench/verifying"
)

type suite struct {
	name, about string
	run         func(*rig.Rig, []string) error
}

var suites = []suite{
	{"core", "first answer, served search, start-up, memory and disk, beside ripgrep", runCore},
	{"peers", "[-cap 100s] [-only NAME,…] [TREE]: first answer, query, edit, memory, disk and schemas, beside other tools", peers.Run},
	{"flow", "the first answer to a question about a flow in Django, beside codegraph", peers.Flow},
	{"scale", "[TREE]: time and memory at 1, 3 and 10 times the Go tree", runScale},
	{"linux", "[TREE]: first answer, served search and memory on Debian's linux-source", runLinux},
	{"ranking", "QUERIES [SOURCES]: NDCG@10 beside plain BM25 and semble, and each rule's worth", runRanking},
	{"localization", "TASKS [RELEASES]: the files and functions found for issues, beside plain BM25", localization.Score},
	{"hints", "TASKS [RELEASES]: how often the prompt hook speaks, and is right", localization.Hints},
	{"localization-fit", "TASKS [RELEASES]: fit the weights for issues, and score them on repositories left out", localization.Fit},
	{"localization-shown", "TASKS [RELEASES]: how often the default reply shows code of every labelled function", localization.Shown},
	{"trial", "lay DIR rg|pith|block ISSUES FLOWS COUNT SEED, then score DIR…: a real agent's calls, tokens and answers", trial.Run},
	{"semantic", "embedding the Go tree, and searching it by meaning", runSemantic},
	{"hook", "each of a client's hooks, as a whole process", runHook},
	{"editing", "edit and undo beside sed, and the history of 100,000 entries", editing.Run},
	{"type-errors", "[SEEDS [DRAW]] [LANGUAGE…]: seeded type errors that validate reports, against each project's checker", verifying.Types},
	{"faults", "[SEEDS [DRAW]] [LANGUAGE…] [with-types]: seeded faults that validate's tests catch, and their time beside the suite's", verifying.Faults},
	{"validate", "[RUNS] [LANGUAGE…]: the time that validate adds to its checkers'", verifying.Overhead},
	{"patterns", "[LANGUAGE…] [quick] [differences]: 30 patterns beside ast-grep, and an edit's tokens beside sed's", verifying.Patterns},
	{"symbols", "the speed of find_symbol and impact", references.Speed},
	{"definitions", "[LANGUAGE…] [differences]: outlines against go/ast, Python's ast, the TypeScript compiler and ctags", definitions.Run},
	{"references", "[LANGUAGE[:RELEASE]…] [SEED]: the files that impact lists, against each language's own tools, beside git grep", references.Run},
	{"renames", "[LANGUAGE|PROJECT…] [COUNT [SEED]] [why]: seeded renames, judged by compilers and projects' tests", renames.Run},
	{"calls", "[LANGUAGE:RELEASE…]: the call graph against a trace of a project's tests", calls.Run},
	{"overview", "get_baseline and check on the Go tree; with `show`, three overviews to read", runOverview},
	{"paths", "2,000 corrupted paths, beside fzf --filter", runPaths},
	{"keep", "recall, restore and history with 10,000 facts and 100,000 ledger entries", runKeep},
	{"filter", "failures kept and tokens saved on real runs, beside tail; a 1 GB log, beside ripgrep", runFilter},
	{"shell", "the time that shell adds to a command", runShell},
	{"awkward", "[-size KB] [-only SHAPE:CALL] [-jobs N]: every tool on one-line, deep, huge and wide files, at two sizes", awkward.Run},
	{"soak", "[CALLS [SEED]]: servers and commands on two projects, through edits, renames, rebases, git clean and kills", soak.Run},
}

func main() {
	name, args := "core", os.Args[1:]
	if len(args) > 0 {
		name, args = args[0], args[1:]
	}
	for _, known := range suites {
		if known.name == name {
			if err := rig.With(func(r *rig.Rig) error { return known.run(r, args) }); err != nil {
				fmt.Fprintln(os.Stderr, "bench:", err)
				os.Exit(1)
			}
			return
		}
	}
	fmt.Fprintln(os.Stderr, "usage: go run ./bench [SUITE [ARGUMENT…]]")
	for _, known := range suites {
		fmt.Fprintf(os.Stderr, "  %-16s %s\n", known.name, known.about)
	}
	os.Exit(2)
}
