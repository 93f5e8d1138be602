package overview

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"pith/internal/base/source"
)

// A rankedTree is the files of a scope under one path, as a tree ranked by weight.
type rankedTree struct {
	key   string
	root  *node
	files []*node
	// excluded counts the files under the path that the scope leaves out.
	excluded, hidden, skipped int
}

// A node is a folder or a file.
type node struct {
	path     string
	language string
	size     int64
	level    level // of a folder: the highest within
	pinned   bool
	role     float64 // by roleFactor

	children []*node // by falling value
	files    int
	weight   float64
	// value decides when the node is shown. It is at least that of any child.
	value float64

	note *note // made when first shown
}

func (n *node) isCode() bool   { return n.role == 1 }
func (n *node) isFolder() bool { return n.files > 0 }

const (
	fewestStrongFiles = 8
	valueOfPin        = 1e6
	// A folder's own files count for less than their sum, as many alike ones,
	// such as one for each platform, are one idea.
	crowding = 0.75
	// A folder says more in its line than a file of the same weight.
	valueOfFile = 0.5
)

func newRankedTree(view *source.View, scope Coverage, top string, known signals) *rankedTree {
	s, scope := &rankedTree{}, scope.opening(top)
	for _, file := range view.Index.Paths() {
		if _, inside := below(top, file); !inside {
			continue
		}
		mark, language := view.Overlays.Of(file), view.Language(file)
		switch {
		case mark.HiddenBy != "":
			s.hidden++
		case mark.Pinned || file == top || scope.covers(file) && scope.speaks(language):
			indexed, _ := view.File(file)
			s.files = append(s.files, &node{
				path: file, language: language, size: indexed.Size, level: scope.levelOf(file), pinned: mark.Pinned, role: roleFactor(indexed, language),
			})
		default:
			s.excluded++
		}
	}
	for _, skipped := range view.Skipped() {
		if _, inside := below(top, skipped.Path); inside {
			s.skipped++
		}
	}
	s.weigh(view.Overlays, known)
	s.decideLevels(scope.preset())
	if len(s.files) == 1 && s.files[0].path == top {
		s.root = s.files[0]
		s.root.level = strong
		return s
	}
	s.root = growTree(top, s.files)
	return s
}

func (s *rankedTree) weigh(overlays source.Overlays, known signals) {
	folderSizes := map[string]int64{}
	for _, file := range s.files {
		if file.isCode() {
			folderSizes[path.Dir(file.path)] += file.size + 1
		}
	}
	packageWeights := map[string]float64{}
	for folder := range folderSizes {
		packageWeights[folder] = known.weighPackage(folder)
	}
	for _, file := range s.files {
		weight := known.weigh(file)
		if folder := path.Dir(file.path); file.isCode() {
			weight += packageWeights[folder] * float64(file.size+1) / float64(folderSizes[folder])
		}
		file.weight = weight * file.role * overlays.Boost(file.path)
		if file.level == strong {
			file.weight *= weightOfStrongGlob
		}
		if file.value = valueOfFile * file.weight * byDepth(file.path); file.pinned {
			file.value += valueOfPin
		}
	}
}

// decideLevels makes the heaviest of the undecided files strong.
func (s *rankedTree) decideLevels(detail preset) {
	var undecidedFiles []*node
	code := 0
	for _, file := range s.files {
		if file.level != undecided {
			continue
		}
		if file.level = weak; file.language != "" {
			undecidedFiles = append(undecidedFiles, file)
		}
		if file.isCode() {
			code++
		}
	}
	slices.SortFunc(undecidedFiles, byValue)
	count := max(fewestStrongFiles, int(float64(cmp.Or(code, len(undecidedFiles)))*detail.strongShare))
	for rank, file := range undecidedFiles {
		if rank < count && (file.role >= factorOfProse || code == 0) || file.pinned {
			file.level = strong
		}
	}
}

// byDepth favours the top of the tree, and what a project offers over its insides.
func byDepth(file string) float64 {
	const perLevel, ofInternal = 0.7, 0.5
	factor := math.Pow(perLevel, float64(strings.Count(file, "/")))
	if strings.Contains("/"+file+"/", "/internal/") {
		factor *= ofInternal
	}
	return factor
}

func byValue(a, b *node) int {
	return cmp.Or(cmp.Compare(b.value, a.value), strings.Compare(a.path, b.path))
}

func growTree(top string, files []*node) *node {
	root := &node{path: top}
	folders := map[string]*node{top: root}
	var attach func(child *node)
	attach = func(child *node) {
		parentPath := child.path[:max(0, strings.LastIndexByte(child.path, '/'))]
		if folders[parentPath] == nil {
			folders[parentPath] = &node{path: parentPath}
			attach(folders[parentPath])
		}
		folders[parentPath].children = append(folders[parentPath].children, child)
	}
	for _, file := range files {
		attach(file)
	}
	root.total()
	return root
}

// total sums a folder up. A subfolder that holds only one other gives way to it.
func (n *node) total() {
	var own float64
	for i, child := range n.children {
		if len(child.children) == 0 {
			own += child.weight
			n.files++
		} else {
			if child.total(); len(child.children) == 1 && child.children[0].isFolder() {
				n.children[i] = child.children[0]
			}
			n.weight += child.weight
			n.files += child.files
		}
		n.level, n.value = max(n.level, child.level), max(n.value, child.value)
	}
	n.weight += min(own, math.Pow(own, crowding))
	n.value = max(n.value, n.weight*byDepth(n.path))
	slices.SortFunc(n.children, byValue)
}
