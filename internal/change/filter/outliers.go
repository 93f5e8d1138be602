package filter

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/zeebo/xxh3"
)

const (
	// Counting stops at these sizes, so that it costs a long log nothing.
	maxCensusLines, maxFamilies = 50_000, 2000
	// A line is rare beside a family that is this many times the size of its own.
	rarity = 8
	// maxFields is how many of a line's numbers are compared.
	maxFields = 16
	// A cluster of more than maxMembers lines is routine, as is one of more than
	// rarity lines that has over half the size of the largest.
	maxMembers = 50
)

// outliers finds the lines that differ from those around them. It needs no
// word of any language, so it sees the errors that have no keyword.
type outliers struct {
	clusters map[uint64]*cluster
	lines    int
	shape    []byte
	// room is how many more bytes of the clusters' later lines are kept.
	room int
}

// cluster is the lines of one shape, or those that one place in the code printed.
type cluster struct {
	first  line
	later  []line
	count  int
	fields []field
}

// field is a word with a digit in a family's first line.
type field struct {
	usual []byte
	// others counts the lines that have another word here, and other is the first of them.
	others int
	other  line
}

func (c *outliers) add(number int, text []byte) {
	if c.lines++; c.lines > maxCensusLines || len(c.clusters) == maxFamilies {
		return
	}
	name := placeOf(text)
	if name == nil {
		c.shape = appendShape(c.shape[:0], text)
		name = c.shape
	}
	key := xxh3.Hash(name)
	if known := c.clusters[key]; known != nil {
		if known.add(number, text); known.count <= maxMembers && c.room > 0 {
			known.later, c.room = append(known.later, line{number: number, text: clip(text, 0)}), c.room-len(text)
		}
		return
	}
	founded := &cluster{first: line{number: number, text: clip(text, 0)}, count: 1}
	for word, rest := nextNumber(founded.first.text); word != nil && len(founded.fields) < maxFields; word, rest = nextNumber(rest) {
		founded.fields = append(founded.fields, field{usual: word})
	}
	if c.clusters == nil {
		c.clusters = map[uint64]*cluster{}
	}
	c.clusters[key] = founded
}

func (f *cluster) add(number int, text []byte) {
	f.count++
	var word, copied []byte
	rest := text
	for i := range f.fields {
		field := &f.fields[i]
		if word, rest = nextNumber(rest); bytes.Equal(word, field.usual) {
			continue
		}
		if field.others++; field.others == 1 {
			if copied == nil {
				copied = clip(text, 0)
			}
			field.other = line{number: number, text: copied}
		}
	}
}

// rare returns a line of each small family, and each line in which a steady number changes, rarest first.
func (c *outliers) rare() []line {
	type candidate struct {
		line
		count int
	}
	var found []candidate
	largest := c.largest()
	for _, family := range c.clusters {
		if family.count*rarity <= largest {
			found = append(found, candidate{family.first, family.count})
		}
		for _, field := range family.fields {
			if field.others > 0 && field.others*rarity <= family.count {
				found = append(found, candidate{field.other, field.others})
			}
		}
	}
	slices.SortFunc(found, func(a, b candidate) int { return cmp.Or(a.count-b.count, a.number-b.number) })
	var lines []line
	seen := map[int]bool{}
	for _, next := range found {
		if !seen[next.number] {
			lines, seen[next.number] = append(lines, next.line), true
		}
	}
	return lines
}

func (c *outliers) largest() (count int) {
	for _, cluster := range c.clusters {
		count = max(count, cluster.count)
	}
	return count
}

// unusual returns the lines of the clusters that are not routine: the smallest
// first, and among equals the latest, since a run ends soon after it fails.
func (c *outliers) unusual() (lines []line) {
	largest := c.largest()
	for _, cluster := range slices.SortedFunc(maps.Values(c.clusters), func(a, b *cluster) int {
		return cmp.Or(a.count-b.count, b.first.number-a.first.number)
	}) {
		routine := cluster.count > maxMembers || cluster.count > rarity && 2*cluster.count > largest
		if !routine && !isPassMarked(cluster.first.text) {
			lines = append(append(lines, cluster.first), cluster.later...)
		}
	}
	return lines
}

// nextNumber returns the first word that holds a digit, or nil.
func nextNumber(text []byte) (word, rest []byte) {
	for start := 0; start < len(text); {
		end, digits := wordEnd(text, start)
		if digits {
			return text[start:end], text[end:]
		}
		start = end + 1
	}
	return nil, nil
}
