package filter

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// maxLineBytes is where a line is cut, unless it is paged.
	maxLineBytes = 1000
	// maxReadLines bounds a block while it is read: its middle gives way.
	maxReadLines = 2000
)

// line is a line to show. Its number is 0 if it is the filter's own.
type line struct {
	number int
	text   []byte
	rank   rank
	// afterCut is set when the lines just above it were not stored.
	afterCut bool
	// covers counts the further lines that it stands for in full, as repeats.
	covers int
}

func remark(format string, args ...any) line {
	return line{text: fmt.Appendf(nil, format, args...), rank: detail}
}

// clip copies a line. A long one keeps its start and the part around focus.
func clip(content []byte, focus int) []byte {
	if len(content) <= maxLineBytes {
		return slices.Clone(content)
	}
	piece := func(start, end int) []byte {
		for ; start < end && !utf8.RuneStart(content[start]); start++ {
		}
		for ; end > start && end < len(content) && !utf8.RuneStart(content[end]); end-- {
		}
		return content[start:end]
	}
	const part = maxLineBytes / 4
	second := min(max(focus-part/2, part), len(content)-3*part)
	joint := ""
	if second > part {
		joint = " … "
	}
	return fmt.Appendf(nil, "%s%s%s … [line of %d bytes]", piece(0, part), joint, piece(second, second+2*part), len(content))
}

func isClipped(content []byte) bool { return bytes.Contains(content, []byte(" … [line of ")) }

// block is the lines of one failure, warning or entry, as they were read.
type block struct {
	spec *blockRule
	kind kind
	// pastLast is set once the line that matches Last has come.
	pastLast bool
	// ended is set when the tool's own next line ended what a test printed.
	ended bool
	// unknown is set when no recognised tool printed it.
	unknown bool
	before  []line
	lines   []line
	size    int
}

// spareBlocks are those that nothing refers to any more. Nearly every block of a
// long log is only counted, and allocating each would take most of the time.
type spareBlocks []*block

func (spares *spareBlocks) newBlock(spec *blockRule, number int, content []byte) *block {
	last := len(*spares) - 1
	if last < 0 || len(content) > maxLineBytes {
		b := &block{spec: spec, kind: spec.Kind}
		b.add(number, content)
		b.size = 0
		return b
	}
	b := (*spares)[last]
	*spares = (*spares)[:last]
	*b = block{spec: spec, kind: spec.Kind, lines: append(b.lines[:0], line{number: number, text: append(b.lines[0].text[:0], content...)})}
	return b
}

func (spares *spareBlocks) keep(b *block) {
	const mostSpares, mostLines = 64, 4
	if len(*spares) < mostSpares && cap(b.lines) <= mostLines {
		*spares = append(*spares, b)
	}
}

func (b *block) add(number int, content []byte) {
	if len(content) == 0 {
		return
	}
	focus := 0
	if len(content) > maxLineBytes {
		_, focus = severityOf(content)
	}
	b.lines = append(b.lines, line{number: number, text: clip(content, focus)})
	b.size += min(len(content), maxLineBytes)
	if len(b.lines) > maxReadLines {
		readQuota.demote(b.lines, essential, filler)
		b.lines = withoutFiller(b.lines)
		b.size = sizeOf(b.lines)
	}
}

func sizeOf(lines []line) (size int) {
	for _, line := range lines {
		size += len(line.text)
	}
	return size
}

// shown is the block's lines as they are to be shown.
func (b *block) shown() []line {
	if len(b.spec.Brief) > 0 {
		return append(b.before, b.brief())
	}
	spec := b.spec
	body := spec.withoutQuotedSource(withoutLibraryFrames(b.lines[1:]))
	body = foldRepeats(slices.DeleteFunc(body, func(l line) bool { return spec.Drop.match(l.text) }))
	inAppendix := false
	for i, l := range body {
		inAppendix = inAppendix || spec.Appendix.match(l.text)
		if inAppendix || spec.Detail.match(l.text) || len(spec.Keep) > 0 && !spec.Keep.match(l.text) {
			body[i].rank = detail
		}
	}
	essentialQuota.demote(body, essential, detail)
	detailQuota.demote(body, detail, filler)
	return slices.Concat(b.before, b.lines[:1], body)
}

// name is that of the block's test, or empty.
func (b *block) name() []byte {
	if len(b.spec.Name) == 0 {
		name, _ := b.spec.Start.capture(b.lines[0].text)
		return name
	}
	return b.first(b.spec.Name)
}

// first is what wanted captures from the first line that it matches.
func (b *block) first(wanted patterns) []byte {
	for _, l := range b.lines {
		if captured, ok := wanted.capture(l.text); ok {
			return captured
		}
	}
	return nil
}

func (b *block) brief() line {
	var parts []string
	for _, part := range b.spec.Brief {
		if captured := b.first(patterns{part}); len(captured) > 0 {
			parts = append(parts, string(captured))
		}
	}
	return line{number: b.lines[0].number, text: []byte(strings.Join(parts, " "))}
}

func foldRepeats(lines []line) []line {
	var folded []line
	for _, l := range lines {
		if last := len(folded) - 1; last >= 0 && slices.Equal(folded[last].text, l.text) {
			folded[last].covers++
		} else {
			folded = append(folded, l)
		}
	}
	return folded
}
