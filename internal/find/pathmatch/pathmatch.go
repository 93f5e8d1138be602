// Package pathmatch finds the path that a mistaken one was meant to be. It never
// touches the disk, and never calls a match clear while another is close.
//
// Each mistake between what was asked and a real path has a cost, which is minus
// the logarithm of how likely that mistake is. A path's confidence is its share of
// the likelihood among its rivals and the chance that no real path was meant.
package pathmatch

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"pith/internal/base/git"
)

const (
	// MaxPathBytes is the longest path that is compared with others.
	MaxPathBytes = 4096

	clearConfidence = 0.85
	maxCandidates   = 5

	leastConfidence = 0.02
)

// Kind says what a path may resolve to.
type Kind int

// The kinds of path.
const (
	FileOrFolder Kind = iota
	File
	Folder
)

// Tree is the files under one root.
type Tree struct {
	// Name, if set, may stand before a path to choose this tree.
	Name string
	// Prefix goes before each of its paths in a result.
	Prefix string
	// Files are slash-separated, relative and sorted.
	Files []string
	// Renames are the files that git saw renamed, oldest first.
	Renames []git.Change
	// IsEmpty reports whether a file has no bytes. It may be nil.
	IsEmpty func(file string) bool
}

// formerPaths leads from paths that are gone, through any number of renames,
// to files of today.
func (t Tree) formerPaths() map[string]string {
	exists := func(file string) bool {
		_, found := slices.BinarySearch(t.Files, file)
		return found
	}
	current := map[string]string{}
	for _, rename := range slices.Backward(t.Renames) {
		target, renamedAgain := current[rename.Path]
		if !renamedAgain {
			target = rename.Path
		}
		if current[rename.From] == "" && exists(target) {
			current[rename.From] = target
		}
	}
	maps.DeleteFunc(current, func(former, _ string) bool { return exists(former) })
	return current
}

// Index holds the files and folders of some trees. It is safe for concurrent use.
type Index struct {
	Counts  Counts
	entries []entry
}

// An entry is one way to spell a target.
type entry struct {
	spelling string
	target   string
	name     name
	isFolder bool
	// alias is the price of a spelling that is not the target's own.
	alias scored
}

func (e *entry) isOf(kind Kind) bool { return kind == FileOrFolder || e.isFolder == (kind == Folder) }

// New indexes trees.
func New(trees ...Tree) *Index {
	index := &Index{Counts: Counts{Roots: len(trees)}}
	for _, tree := range trees {
		folders := foldersOf(tree.Files)
		index.Counts.Files += len(tree.Files)
		index.Counts.Folders += len(folders)
		index.entries = slices.Grow(index.entries, len(tree.Files)+len(folders))
		for _, file := range tree.Files {
			index.add(tree, entry{spelling: file, target: file})
			if module := moduleOf(file); module != "" {
				index.add(tree, entry{spelling: module, target: file, alias: scored{costModuleIsFolder, moduleIsFolder}})
			}
		}
		for _, folder := range folders {
			index.add(tree, entry{spelling: folder, target: folder, isFolder: true})
		}
		index.addFormerPaths(tree)
	}
	return index
}

// addFormerPaths gives a renamed empty file a rival, if there is one. Git pairs
// files by their content, so among empty ones its choice is only a guess.
func (x *Index) addFormerPaths(tree Tree) {
	targets := tree.formerPaths()
	var unsure []string
	for _, former := range slices.Sorted(maps.Keys(targets)) {
		current := targets[former]
		x.add(tree, entry{spelling: former, target: current, alias: scored{costFormerName, renamed}})
		if tree.IsEmpty != nil && path.Base(former) != path.Base(current) && tree.IsEmpty(current) {
			unsure = append(unsure, former)
		}
	}
	for i := 0; len(unsure) > 1 && i < len(unsure); i++ {
		rival := targets[unsure[(i+1)%len(unsure)]]
		x.add(tree, entry{spelling: unsure[i], target: rival, alias: scored{costFormerName + costLetterCase/2, renamed}})
	}
}

func (x *Index) add(tree Tree, e entry) {
	e.name = parseName(path.Base(e.spelling))
	e.target = tree.Prefix + e.target
	x.entries = append(x.entries, e)
	if tree.Name != "" {
		e.spelling = tree.Name + "/" + e.spelling
		x.entries = append(x.entries, e)
	}
}

// moduleOf is the single file that a folder's entry point stands for:
// models.py for models/__init__.py. For other files it is "".
func moduleOf(file string) string {
	switch folder, name := path.Split(file); name {
	case "__init__.py", "mod.rs", "index.ts", "index.tsx", "index.js", "init.lua":
		if folder != "" {
			return strings.TrimSuffix(folder, "/") + path.Ext(name)
		}
	}
	return ""
}

// foldersOf lists, in order, every folder that holds one of files at any depth.
func foldersOf(files []string) []string {
	seen := map[string]bool{}
	var folders []string
	for _, file := range files {
		for end := strings.LastIndexByte(file, '/'); end > 0 && !seen[file[:end]]; end = strings.LastIndexByte(file[:end], '/') {
			seen[file[:end]] = true
			folders = append(folders, file[:end])
		}
	}
	slices.Sort(folders)
	return folders
}

// Resolve ranks the paths that asked may stand for.
func (x *Index) Resolve(asked string, kind Kind) Result {
	result := Result{Asked: asked, Candidates: []Candidate{}}
	if len(asked) > MaxPathBytes {
		return result
	}
	wanted := parseQuery(asked)
	result.Lines = wanted.lines
	matches := x.matches(wanted, kind)
	var total float64
	for _, match := range matches {
		total += math.Exp(matches[0].cost - match.cost)
	}
	for _, match := range matches {
		share := math.Exp(matches[0].cost-match.cost) / total
		confidence := min(share/(1+share*math.Exp(match.doubt)), match.ceiling())
		if confidence >= leastConfidence {
			result.Candidates = append(result.Candidates, match.candidate(confidence))
		}
	}
	result.Candidates = bestOf(result.Candidates)
	if len(result.Candidates) > 0 && result.Candidates[0].Confidence >= clearConfidence {
		result.Resolved = &result.Candidates[0].Path
	}
	return result
}

// matches returns the cheapest few targets, or only those spelled as asked.
func (x *Index) matches(wanted query, kind Kind) []match {
	var all []match
	namesakes := map[string]bool{}
	for i := range x.entries {
		e := &x.entries[i]
		if !e.isOf(kind) {
			continue
		}
		if found, ok := compare(wanted, e); ok {
			all = append(all, found)
			if e.name.lower == wanted.name.lower {
				namesakes[e.target] = true
			}
		}
	}
	slices.SortFunc(all, func(a, b match) int {
		return cmp.Or(cmp.Compare(a.cost, b.cost), strings.Compare(a.target, b.target), strings.Compare(a.spelling, b.spelling))
	})
	var best []match
	for _, found := range all {
		if len(best) == maxCandidates || len(best) > 0 && best[0].cost == 0 && found.cost > 0 {
			break
		}
		if len(namesakes) == 1 && namesakes[found.target] && !isGeneric(found.name.stem) {
			found.doubt, found.unique = found.doubt-evidenceOfUniqueName, true
		}
		if !slices.ContainsFunc(best, func(kept match) bool { return kept.target == found.target }) {
			best = append(best, found)
		}
	}
	return best
}
