// Package references measures the files that impact lists without a language
// server, against the references that a language's own tools give. It never takes
// its symbols or its truth from pith.
package references

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"pith/bench/rig"
	"pith/internal/base/text"
	"pith/internal/client/lsp"
)

const symbolsPerGroup = 50

// symbol is a definition, as the language's own parser sees it.
type symbol struct {
	Path, Owner, Name string
	// Group is function, method, type or value. Each has an equal share.
	Group string
	// Line counts from 1, and Column in bytes from 0.
	Line, Column int
}

// corpus is a project with its judge.
type corpus struct {
	name, judge string
	// root is the copy that pith reads.
	root string
	// judged is the files that the judge sees. No other is true or false.
	judged  map[string]bool
	symbols []symbol
	// ignoresOverrides says that the judge does not follow a call of one member to those that override it.
	ignoresOverrides bool
	// references asks the judge for the files that use each of some symbols.
	references func([]symbol) [][]string
}

// languages gives each one's corpus for a release, and the release that is measured by default.
var languages = []struct {
	name, release string
	corpus        func(r *rig.Rig, release string) corpus
}{
	{"go", "std", goCorpus},
	{"python", "django==5.2.20", pythonCorpus},
	{"typescript", "@tldraw/editor@3.15.4", typescriptCorpus},
	{"rust", "regex-syntax@0.8.5", rustCorpus},
	{"cpp", "leveldb", cppCorpus},
}

// Run takes a seed, and the languages to measure, each alone or as LANGUAGE:RELEASE. The default is all of them.
func Run(r *rig.Rig, args []string) error {
	seed := uint64(1)
	var chosen, all []func() corpus
	for _, arg := range args {
		name, release, _ := strings.Cut(arg, ":")
		known := len(chosen)
		for _, language := range languages {
			if language.name == name {
				chosen = append(chosen, func() corpus { return language.corpus(r, cmp.Or(release, language.release)) })
			}
		}
		if number, err := strconv.ParseUint(arg, 10, 64); err == nil {
			seed = number
		} else if len(chosen) == known {
			return fmt.Errorf("references takes languages, such as go or python:flask==3.1.3, and a seed, not %q", arg)
		}
	}
	for _, language := range languages {
		all = append(all, func() corpus { return language.corpus(r, language.release) })
	}
	if len(chosen) == 0 {
		chosen = all
	}
	rig.Header("Corpus", "Symbols", "True files", "Listed (target 99%)", "Listed as certain (90%)", "Certain that are true (99%)",
		"All listed that are true (70%)", "`git grep -w` that are true", "Targets")
	for _, load := range chosen {
		measure(r, load(), seed)
	}
	return nil
}

// tally counts pairs of a symbol and a file other than its own.
type tally struct {
	symbols, truth          int
	listed, listedAndTrue   int
	certain, certainAndTrue int
	grepped, greppedAndTrue int
}

func measure(r *rig.Rig, c corpus, seed uint64) {
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(c.symbols), func(i, j int) { c.symbols[i], c.symbols[j] = c.symbols[j], c.symbols[i] })
	var sample []symbol
	var grepped []map[string]bool
	taken := map[string]int{}
	for _, s := range c.symbols {
		if taken[s.Group] == symbolsPerGroup {
			continue
		}
		// A name that no other file holds has nothing to get right or wrong.
		if files := c.grep(r, s); len(files) > 0 {
			taken[s.Group]++
			sample, grepped = append(sample, s), append(grepped, files)
		}
	}
	var total tally
	for i, files := range c.answers(sample) {
		// impact is asked by name, so it answers for overloads, or a static and an instance member, together.
		if slices.ContainsFunc(c.symbols, func(s symbol) bool {
			return s != sample[i] && s.Path == sample[i].Path && s.namePath() == sample[i].namePath()
		}) {
			continue
		}
		truth := map[string]bool{}
		for _, file := range files {
			if c.counts(sample[i], file) {
				truth[file] = true
			}
		}
		total.add(sample[i], truth, c.listed(r, sample[i], truth), grepped[i])
	}
	share := func(part, whole int) string { return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(max(whole, 1))) }
	met := 100*total.listedAndTrue >= 99*total.truth && 10*total.certainAndTrue >= 9*total.truth &&
		100*total.certainAndTrue >= 99*total.certain && 10*total.listedAndTrue >= 7*total.listed
	rig.Row(c.name+", by "+c.judge, total.symbols, total.truth, share(total.listedAndTrue, total.truth), share(total.certainAndTrue, total.truth),
		share(total.certainAndTrue, total.certain), share(total.listedAndTrue, total.listed), share(total.greppedAndTrue, total.grepped), rig.Verdict(met))
}

// answers keeps what the judge said beside the downloads, since asking it takes minutes.
func (c corpus) answers(sample []symbol) [][]string {
	var kept struct {
		Corpus string
		Sample []symbol
		Files  [][]string
	}
	name := fmt.Sprintf("references-%x.json", sha256.Sum256(fmt.Append(nil, c.name, c.judge, sample)))
	file := filepath.Join(rig.Get(os.UserCacheDir()), "pith-bench", name)
	if content, err := os.ReadFile(file); err != nil || json.Unmarshal(content, &kept) != nil {
		kept.Corpus, kept.Sample, kept.Files = c.name, sample, c.references(sample)
		rig.Must(os.MkdirAll(filepath.Dir(file), 0o755))
		rig.Must(os.WriteFile(file, rig.Get(json.Marshal(kept)), 0o644))
	}
	return kept.Files
}

// add prints each mistake on standard error. Listed maps a file to whether it is certain.
func (t *tally) add(s symbol, truth, listed, grepped map[string]bool) {
	count := func(counter *int, condition bool) {
		if condition {
			*counter++
		}
	}
	t.symbols, t.truth, t.listed, t.grepped = t.symbols+1, t.truth+len(truth), t.listed+len(listed), t.grepped+len(grepped)
	for file := range truth {
		certain, isListed := listed[file]
		count(&t.listedAndTrue, isListed)
		count(&t.certainAndTrue, certain)
		count(&t.greppedAndTrue, grepped[file])
		if !isListed {
			fmt.Fprintf(os.Stderr, "missed: %s of %s in %s\n", s.namePath(), s.Path, file)
		}
	}
	if extra := len(listed) - len(truth); extra > 2 {
		fmt.Fprintf(os.Stderr, "%d files too many: %s of %s\n", extra, s.namePath(), s.Path)
	}
	for file, certain := range listed {
		if count(&t.certain, certain); certain && !truth[file] {
			fmt.Fprintf(os.Stderr, "wrongly certain: %s of %s in %s\n", s.namePath(), s.Path, file)
		}
	}
}

func (s symbol) namePath() string { return "/" + strings.TrimPrefix(s.Owner+"."+s.Name, ".") }

func (c corpus) counts(s symbol, file string) bool { return c.judged[file] && file != s.Path }

func (c corpus) grep(r *rig.Rig, s symbol) map[string]bool {
	files := map[string]bool{}
	for file := range strings.Lines(rig.Run(r.Command(c.root, "git", "grep", "--no-index", "-lwF", "-e", s.Name, "--", ":!target")).Output) {
		if file = strings.TrimSpace(file); c.counts(s, file) {
			files[file] = true
		}
	}
	return files
}

// listed leaves out a file that only declares an override or an implementation, unless
// the judge names it: impact shows those apart, and only some servers call them references. So it
// does a file that names only such a relative, if the judge cannot see that.
func (c corpus) listed(r *rig.Rig, s symbol, truth map[string]bool) map[string]bool {
	type reference struct {
		Role, Through string
		Certain       bool
	}
	var report struct {
		Files, Tests []struct {
			Path       string
			References []reference
		}
	}
	ran := rig.RunAny(r.Command(c.root, "pith", "impact", "--root", c.root, "--json", "--file-path", s.Path, s.namePath()))
	if ran.Code != 0 {
		fmt.Fprint(os.Stderr, ran.Errors) // its true files count as missed
		return nil
	}
	rig.Must(json.Unmarshal([]byte(ran.Output), &report))
	files := map[string]bool{}
	for _, file := range slices.Concat(report.Files, report.Tests) {
		uses := slices.DeleteFunc(file.References, func(found reference) bool {
			return !truth[file.Path] && (found.Role == "implementation" || found.Through != "" && c.ignoresOverrides)
		})
		if c.counts(s, file.Path) && len(uses) > 0 {
			files[file.Path] = slices.ContainsFunc(uses, func(found reference) bool { return found.Certain })
		}
	}
	return files
}

// byServer asks a language server that runs on a folder.
func byServer(server lsp.Server, root string) func([]symbol) [][]string {
	return func(sample []symbol) [][]string {
		pool := lsp.NewPool(root, time.Hour)
		defer pool.Close()
		ctx, cancel := context.WithTimeout(context.Background(), time.Hour)
		defer cancel()
		files := make([][]string, len(sample))
		byPath := map[string][]int{}
		for i, s := range sample {
			byPath[s.Path] = append(byPath[s.Path], i)
		}
		// A server parses a file anew each time that it is opened.
		for turn, path := range slices.Sorted(maps.Keys(byPath)) {
			content := rig.Get(os.ReadFile(filepath.Join(root, path)))
			lines := text.NewLines(content)
			rig.Must(pool.Use(ctx, server, nil, func(session *lsp.Session) error {
				if rig.Must(session.Open(ctx, path, content)); turn == 0 {
					time.Sleep(10 * time.Second) // pyright finds the project's files without reporting progress, and clangd starts late
				}
				for _, i := range byPath[path] {
					at := lsp.PositionAt(lines, lines.Offset(sample[i].Line)+sample[i].Column)
					for _, location := range rig.Get(session.References(ctx, lsp.Location{Path: path, Position: at})) {
						files[i] = append(files[i], location.Path)
					}
				}
				return nil
			}))
		}
		return files
	}
}
