package pathmatch

import (
	"math"
	"strings"
)

const (
	costLetterCase       = 0.2
	costFormerName       = 0.3
	costModuleIsFolder   = 3.0
	costSeparators       = 1.0
	costKindredExtension = 2.5
	costOtherExtension   = 3.5
	costFolderForFile    = 2.5
	costTypo             = 2.6
	costTypoInShortName  = 3.0
	costStrayCharacter   = 0.6
	costOtherNumber      = 2.0
	costPartOfName       = 7.5
	costSwappedFolders   = 2.5
	costMissingFolder    = 3.0
	costFurtherMissing   = 2.0
	// Once the first folder is left off, more of the start often is too.
	costFurtherLeading = 1.0
	costExtraFolder    = 3.5

	mostTypos = 3

	// What speaks for a match not being chance. Doubt is the cost less these.
	evidenceOfAnyMatch   = 4.5
	evidencePerLetter    = 0.3
	mostLettersCounted   = 12
	evidencePerFolder    = 1.5
	mostFoldersCounted   = 2
	evidenceOfUniqueName = 2.5
)

// mistakes is a set of the kinds of mistake.
type mistakes uint16

const (
	renamed mistakes = 1 << iota
	moduleIsFolder
	foreignPrefix
	typo
	partOfName
	otherNumber
	wrongExtension
	swappedFolders
	missingFolder
	extraFolder
	wrongCase
)

// slipNames follows the order of the constants.
var slipNames = []string{
	"renamed", "module is a folder", "other prefix", "typo", "similar name", "other number", "other extension",
	"swapped folders", "missing folder", "extra folder", "letter case",
}

func (s mistakes) String() string {
	var names []string
	for bit, slipName := range slipNames {
		if s&(1<<bit) != 0 {
			names = append(names, slipName)
		}
	}
	return strings.Join(names, ", ")
}

type scored struct {
	cost     float64
	mistakes mistakes
}

func (p *scored) add(kind mistakes, cost float64) {
	p.cost += cost
	p.mistakes |= kind
}

type match struct {
	*entry
	scored
	// doubt is the logarithm of the odds that this match is chance.
	doubt float64
	// unique is set if no other file has the name that was asked for.
	unique bool
}

// ceiling is the most confidence that a match can have. A name with a word more
// or another number, or a common name in another folder, is as often a file
// that does not exist.
func (m match) ceiling() float64 {
	const otherFolder = missingFolder | extraFolder
	switch {
	case m.mistakes&(partOfName|otherNumber) != 0, m.mistakes&otherFolder == otherFolder && !m.unique:
		return 0.6
	case m.cost > 0:
		return 0.99
	default:
		return 1
	}
}

func (m match) candidate(confidence float64) Candidate {
	return Candidate{Path: m.target, Confidence: math.Round(confidence*100) / 100, Reason: m.mistakes.String(), IsFolder: m.isFolder}
}

func compare(wanted query, e *entry) (match, bool) {
	price, related := compareNames(wanted.name, e.name)
	if !related || e.alias.mistakes == moduleIsFolder && wanted.name.extension != e.name.extension {
		return match{}, false
	}
	if e.alias.mistakes == 0 && e.spelling == wanted.written {
		return match{entry: e, doubt: math.Inf(-1)}, true
	}
	folders := alignFolders(wanted, e.spelling)
	price.add(folders.mistakes, folders.cost)
	price.add(e.alias.mistakes, e.alias.cost)
	if e.isFolder && price.mistakes&wrongExtension != 0 {
		price.cost += costFolderForFile
	}
	if differsInCase(wanted.written, e.spelling) {
		price.add(wrongCase, costLetterCase)
	}
	// Only the path as it was written may cost nothing.
	price.cost = max(price.cost, costLetterCase/2)
	evidence := evidenceOfAnyMatch + evidencePerLetter*float64(min(len(wanted.name.stem), len(e.name.stem), mostLettersCounted)) +
		evidencePerFolder*float64(min(folders.shared, mostFoldersCounted))
	return match{entry: e, scored: price, doubt: price.cost - folders.excused - evidence}, true
}

// differsInCase reports whether the endings of two paths agree for longer when
// letter case is ignored.
func differsInCase(a, b string) bool {
	for i, j := len(a)-1, len(b)-1; i >= 0 && j >= 0; i, j = i-1, j-1 {
		if a[i] != b[j] {
			return strings.EqualFold(a[i:i+1], b[j:j+1])
		}
	}
	return false
}
