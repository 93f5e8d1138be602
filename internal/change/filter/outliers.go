package filter

import (
	"bytes"
	"cmp"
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
)

// outliers finds the lines that differ from those around them. It needs no
// word of any language, so it sees the errors that have no keyword.
type outliers struct {
	clusters map[uint64]*cluster
	lines    int
	shape    []byte
}

// cluster is the lines of one shape, or those that one place in the code printed.
type cluster struct {
	first  line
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
		known.add(number, text)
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
	largest := 0
	for _, family := range c.clusters {
		largest = max(largest, family.count)
	}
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

// placeOf returns the "cart.go:12:" that a line starts with, or nil.
func placeOf(text []byte) []byte {
	word, _, _ := bytes.Cut(text[indentation(text):], []byte(" "))
	file, number, _ := bytes.Cut(word, []byte(":"))
	if len(number) < 2 || string(bytes.TrimLeft(number, "0123456789")) != ":" || bytes.IndexByte(file, '.') < 0 {
		return nil
	}
	return word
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
