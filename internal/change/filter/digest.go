package filter

import (
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"
)

// What a digest may hold. Beyond these, items are only counted, and a later
// page reads the text again.
const (
	maxItems       = 4000 // of each kind
	maxStoredBytes = 8 << 20
	maxTotals      = 200
	// maxFillerBytes is more than a reply can show, and leaves the rest to failures.
	maxFillerBytes = 1 << 20
	// maxRare is how many lines can be said to stand out of a text.
	maxRare = 12
	// maxExplaining bounds the lines that are kept for being just above a failure.
	maxExplaining = 200
	// maxSimilar is how many similar errors of unknown kind are listed before they fold.
	maxSimilar = 40
	// maxUnfolded is how many are stored all the same, for a reply that has room for every one.
	maxUnfolded = 400
	// maxContext bounds the lines after an error of unknown kind that go on with it.
	maxContext = 60
)

// digest is all that may be shown of a text.
type digest struct {
	lines    int
	fromLine int
	// recognised is set once a rule has claimed a line.
	recognised bool
	headTail   headTail
	// unclaimed is the lines that are neither a rule's nor errors. Those that stand
	// out, or explain a failure, are notable.
	unclaimed outliers
	notable   []line
	// unusual is the unclaimed lines that are not routine, rarest first.
	unusual []line
	// described is set once a known tool has described a failure.
	described bool
	totals    []line
	tallies   map[string]*tally
	items     []*item
	// counts includes repeats and the items that were not stored, the first of
	// which is at firstUnstored.
	counts, stored, firstUnstored [kinds]int

	storedBytes int
	byText      map[uint64]*item
	byShape     map[uint64]*item
	testNames   testMatcher
	key         []byte
}

// tally counts lines, and has them all while they are few.
type tally struct {
	count int
	few   []line
}

// item is a block, ready to show.
type item struct {
	kind   kind
	rule   *rule
	number int
	title  string
	lines  []line
	// leading counts the lines above its own: a heading, or context.
	leading int
	// repeats counts the later blocks with the same text.
	repeats int
	// like is the first item of the same shape. That one counts the others in alike.
	like  *item
	alike int
	// named is set when its numbers are parts of names, as in test_17.
	named bool
	// after counts the lines of context, and ordinary the latest of them that did not go on with the error.
	after, ordinary int
	// rerun is the id of a recap's test.
	rerun []byte
	// namesTest is set when it names a test.
	namesTest bool
}

// folds reports whether the items like this one are shown only as its count.
// Failures that differ in a name are listed for as long as there is room.
func (i *item) folds() bool {
	return i.kind == warning && i.alike > 0 || i.alike > maxSimilar && !i.named
}

func newDigest(fromLine int) *digest {
	return &digest{fromLine: fromLine, tallies: map[string]*tally{}, byText: map[uint64]*item{}, byShape: map[uint64]*item{}, testNames: newTestMatcher(),
		unclaimed: outliers{room: maxFillerBytes}}
}

// add counts a block, and returns its item if it was stored.
func (d *digest) add(b *block) *item {
	kind, number, namesTest := b.kind, b.lines[0].number, d.testNames.add(b)
	if kind == noise || number < d.fromLine {
		return nil
	}
	d.counts[kind]++
	d.described = d.described || kind == failure && !b.unknown && !b.spec.Wrapper
	textKey := d.keyOf(b, func(key, text []byte) []byte { return append(key, withoutTime(text)...) })
	if same := d.byText[textKey]; same != nil {
		if same.repeats++; same.like != nil {
			same.like.alike++
		}
		return nil
	}
	var shapeKey uint64
	var like *item
	folds := b.unknown && d.fromLine == 0
	if folds {
		if place := placeOf(b.lines[0].text); kind == message && place != nil {
			shapeKey = xxh3.Hash(place) // a log names the place that printed each line
		} else {
			shapeKey = d.keyOf(b, appendShape)
		}
		if like = d.byShape[shapeKey]; like != nil {
			like.alike++
		}
	}
	if d.isFull(kind, like) {
		d.noteUnstored(kind, number)
		return nil
	}
	added := &item{kind: kind, rule: b.spec.rule, number: number, title: string(b.lines[0].text), lines: b.shown(), leading: len(b.before), like: like, namesTest: namesTest}
	added.rerun = b.first(b.spec.Rerun)
	if kind == warning || d.storedBytes > maxFillerBytes {
		added.lines = withoutFiller(added.lines)
	}
	d.items, d.byText[textKey] = append(d.items, added), added
	d.stored[kind]++
	d.storedBytes += sizeOf(added.lines)
	if folds && like == nil {
		d.byShape[shapeKey], added.named = added, kind != message && hasNumberedName(b.lines[0].text)
	}
	return added
}

// isFull saves half of the room for errors of a new shape, and of the bytes for failures.
func (d *digest) isFull(kind kind, like *item) bool {
	if like != nil && (like.folds() && (kind != failure || like.alike > maxUnfolded) || d.stored[kind] >= maxItems/2) {
		return true
	}
	return d.stored[kind] >= maxItems || d.storedBytes >= maxStoredBytes || (kind == warning || kind == message) && d.storedBytes >= maxStoredBytes/2
}

func (d *digest) keyOf(b *block, appendLine func(key, text []byte) []byte) uint64 {
	d.key = append(d.key[:0], byte(b.kind))
	for _, lines := range [...][]line{b.before, b.lines} {
		for _, l := range lines {
			d.key = append(appendLine(d.key, l.text), '\n')
		}
	}
	return xxh3.Hash(d.key)
}

// addMatch adds a line that the caller's pattern found, with its number, as grep -n would.
func (d *digest) addMatch(number int, text []byte, focus int) {
	if added := d.add(&block{spec: &unknownBlocks[entry], kind: entry, lines: []line{{number: number, text: clip(text, focus)}}}); added != nil {
		added.lines[0].text = fmt.Appendf(nil, "%d: %s", number, added.lines[0].text)
	}
}

func (d *digest) addTally(label string, number int, text []byte) {
	const few = 4
	counted := d.tallies[label]
	if counted == nil {
		counted = &tally{}
		d.tallies[label] = counted
	}
	if counted.count++; counted.count <= few {
		counted.few = append(counted.few, line{number: number, text: clip(text, 0)})
	} else {
		counted.few = nil
	}
}

func (d *digest) addTotal(number int, text []byte) {
	if len(d.totals) == maxTotals {
		d.totals = slices.Delete(d.totals, 0, 1)
	}
	d.totals = append(d.totals, line{number: number, text: clip(text, 0)})
}

// addContext takes a line that follows an error, and reports whether it wants
// more. A diff or an indented value goes on with the error, however it starts.
func (d *digest) addContext(i *item, number int, text []byte) bool {
	if i.after++; (isIndented(text) || text[0] == '+' || text[0] == '-' || text[0] == '@') && !isPassMarked(text) && d.storedBytes < maxFillerBytes {
		i.ordinary = 0
	} else {
		i.ordinary++
	}
	added := line{number: number, text: clip(text, 0), rank: detail}
	if i.after > contextLines {
		added.rank = filler
	}
	i.lines, d.storedBytes = append(i.lines, added), d.storedBytes+len(added.text)
	return i.ordinary < contextLines && i.after < maxContext
}

func (d *digest) finish(lines int) {
	d.lines = lines
	d.promoteRecaps()
	d.unusual = d.unclaimed.unusual()
	if rare := slices.DeleteFunc(d.unclaimed.rare(), d.headTail.has); len(rare) <= maxRare {
		d.notable = append(d.notable, rare...)
	}
	slices.SortStableFunc(d.items, func(a, b *item) int { return a.number - b.number })
	d.byText, d.byShape, d.testNames, d.unclaimed = nil, nil, testMatcher{}, outliers{}
}

// promoteRecaps makes failures of the recaps that are all there is of one, as when the tool was killed.
func (d *digest) promoteRecaps() {
	undescribed := d.testNames.undescribed()
	for _, item := range d.items {
		switch {
		case item.kind != recap:
			continue
		case undescribed[item.number]:
			delete(undescribed, item.number)
		case item.namesTest || d.testNames.describedAny[item.rule]:
			continue
		default:
			d.noteUnstored(failure, d.firstUnstored[recap])
		}
		item.kind = failure
		d.counts[failure] += 1 + item.repeats
	}
	for number := range undescribed {
		if number >= d.fromLine {
			d.counts[failure]++
			d.noteUnstored(failure, number)
		}
	}
}

func (d *digest) noteUnstored(kind kind, number int) {
	if first := &d.firstUnstored[kind]; number > 0 && (*first == 0 || number < *first) {
		*first = number
	}
}
