package filter

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/text"
)

const (
	// firmEdges is how many lines of the start and of the end outrank failures.
	firmEdges = 3
	// maxWarnings is how many warnings a first page shows.
	maxWarnings = 5
	// gapTokens is set aside for each mark of a gap.
	gapTokens = 9
	// blankLines is the longest gap that is not worth a mark.
	blankLines = 2
)

// selection is the lines of a digest that fit a budget.
type selection struct {
	*digest
	room   int
	chosen []choice
	taken  map[lineKey]int // where each is in chosen
	listed []*item
	// shown counts the blocks that are listed or repeat one that is, and folded
	// those that appear only as "similar".
	shown, folded [kinds]int
	// next is the line of the first block that is not shown.
	next [kinds]int
	// unfolded is set when similar failures are listed, however many they are.
	unfolded bool
	// squeezed is set when an item's lines were cut to fit.
	squeezed bool
}

// choice is a line with its place: that of its item, and its place within that.
type choice struct {
	line
	group, index int
	suffix       string
	owner        *item
	folded       int // similar lines just before it
}

// lineKey tells lines apart by number, and remarks, which have none, by their place.
type lineKey struct {
	number, index int
	text          string
}

// choose lists every failure if room allows, and otherwise folds those that are similar.
func (d *digest) choose(room int, failed bool) *selection {
	if d.firstUnstored[failure] == 0 && slices.ContainsFunc(d.items, func(i *item) bool { return i.kind == failure && i.folds() }) {
		if s := d.fillByRank(room, failed, true); s.shown[failure] == d.counts[failure] {
			return s
		}
	}
	return d.fillByRank(room, failed, false)
}

// fillByRank takes the totals and the very start and end, then each failure's
// name, place and message, then their details, and then the rest.
func (d *digest) fillByRank(room int, failed, unfolded bool) *selection {
	s := &selection{digest: d, room: room, taken: map[lineKey]int{}, unfolded: unfolded}
	var edges []foldedLine
	var notable, unusual []line
	warnings := maxItems
	if d.fromLine == 0 {
		edges, notable, unusual, warnings = d.headTail.all(), d.notable, d.unusual, maxWarnings
		s.within(room/3, s.takeTotals)
		s.within(room/5, func() { s.takeHeadTail(edges, firmEdges) })
	}
	s.within(min(s.room, room/5), s.takeReruns)
	if s.takeKind(failure) {
		s.takeReruns()
		for _, item := range s.listed {
			s.take(s.linesOf(item, detail))
		}
		// Without every one of these, their details would only hold up the next page.
		complete := s.takeKind(message) && s.takeKind(entry)
		for _, item := range s.listed {
			if complete && item.kind != failure {
				s.take(s.linesOf(item, detail))
			}
		}
		s.takeHeadTail(edges, endLines)
		for _, l := range notable {
			s.take([]choice{{line: l, group: l.number}})
		}
		listed := s.listed
		s.takeItems(warnings, func(i *item) bool { return i.kind == warning && i.like == nil })
		s.fill(listed, detail)
		s.fill(listed, filler)
		if !d.described && (failed || d.counts[failure] > 0) {
			s.takeUnusual(unusual, failed)
		}
	}
	s.findNext()
	return s
}

// takeKind takes one item of each shape first, so that a flood cannot hide a
// rare one. It reports whether all of them fit.
func (s *selection) takeKind(wanted kind) bool {
	return s.takeItems(maxItems, func(i *item) bool { return i.kind == wanted && i.like == nil }) &&
		s.takeItems(maxItems, func(i *item) bool { return i.kind == wanted && i.like != nil && !s.folds(i.like) })
}

func (s *selection) folds(i *item) bool { return i.folds() && (!s.unfolded || i.kind != failure) }

func (s *selection) takeReruns() {
	for _, item := range s.items {
		if item.kind == recap && item.rerun != nil && !s.take([]choice{{line: line{number: item.number, text: item.rerun}, group: item.number}}) {
			return
		}
	}
}

// takeUnusual is for a failure that no rule describes, whose cause may be in
// any line. Where only a word says that something failed, it takes all or none.
func (s *selection) takeUnusual(lines []line, certain bool) {
	var all []choice
	for _, l := range lines {
		all = append(all, choice{line: l, group: l.number})
	}
	if len(all) == 0 || s.take(all) || !certain {
		return
	}
	for i := 0; i < len(all) && s.take(all[i:i+1]); i++ {
	}
}

func (s *selection) within(room int, take func()) {
	held := s.room - room
	s.room = room
	take()
	s.room += held
}

func (s *selection) takeTotals() {
	var tallies []string
	totals := s.totals
	for _, label := range slices.Sorted(maps.Keys(s.tallies)) {
		if tally := s.tallies[label]; tally.few == nil {
			tallies = append(tallies, fmt.Sprintf("%s: %d", label, tally.count))
		} else {
			totals = slices.Concat(tally.few, totals)
		}
	}
	for _, total := range slices.Backward(totals) {
		s.take([]choice{{line: total, group: total.number}})
	}
	if len(tallies) > 0 {
		s.take([]choice{{line: remark("[%s]", strings.Join(tallies, ", ")), group: s.lines + 1}})
	}
}

// takeHeadTail works inwards from both ends.
func (s *selection) takeHeadTail(edges []foldedLine, depth int) {
	for i := range min(depth, len(edges)) {
		for _, edge := range []foldedLine{edges[len(edges)-1-i], edges[i]} {
			s.take([]choice{{line: edge.line, group: edge.number, folded: edge.folded}})
		}
	}
}

// takeItems takes the essential lines of the wanted items, in order, and
// reports whether all of them fit.
func (s *selection) takeItems(limit int, wanted func(*item) bool) bool {
	for _, item := range s.items {
		if !wanted(item) {
			continue
		}
		choices := s.linesOf(item, essential)
		if limit--; limit < 0 || !s.take(choices) && (len(s.listed) > 0 || !s.squeeze(choices)) {
			return false
		}
		s.listed = append(s.listed, item)
		if s.shown[item.kind] += 1 + item.repeats; s.folds(item) {
			s.folded[item.kind] += item.alike
		}
	}
	return true
}

// fill spends the room that is left on the items' lines of a rank: on those
// items that fit whole, and then line by line.
func (s *selection) fill(items []*item, wanted rank) {
	var rest []choice
	for _, item := range items {
		if choices := s.linesOf(item, wanted); len(choices) > s.room || !s.take(choices) {
			rest = append(rest, choices...)
		}
	}
	for i := range rest {
		if !s.take(rest[i : i+1]) {
			return
		}
	}
}

func (s *selection) findNext() {
	listed := map[*item]bool{}
	for _, item := range s.listed {
		listed[item] = true
	}
	s.next = s.firstUnstored
	for _, item := range s.items {
		if next := &s.next[item.kind]; !listed[item] && (*next == 0 || item.number < *next) {
			*next = item.number
		}
	}
}

func (s *selection) linesOf(item *item, wanted rank) []choice {
	var choices []choice
	for index, l := range item.lines {
		if l.rank != wanted {
			continue
		}
		next := choice{line: l, group: item.number, index: index, owner: item}
		switch {
		case l.number > 0 && (item.rule == nil || index < item.leading):
			next.group = l.number // it may be shared, so it keeps its own place
		case item.rule == nil && index > 0:
			next.group = item.lines[index-1].number
		}
		if l.number == item.number {
			next.covers = item.repeats
			if s.folds(item) {
				next.suffix = fmt.Sprintf(" [+%d similar]", item.alike)
			}
		}
		choices = append(choices, next)
	}
	return choices
}

func (c choice) key() lineKey {
	if c.number == 0 {
		return lineKey{-c.group, c.index, string(c.text)}
	}
	return lineKey{number: c.number, text: string(c.text)}
}

func (c choice) String() string {
	if c.covers > 0 {
		return fmt.Sprintf("%s [×%d]%s\n", c.text, c.covers+1, c.suffix)
	}
	return string(c.text) + c.suffix + "\n"
}

// take adds all of choices or none. A line that is there already gets the
// counts of the new one, since an item knows more of its repeats than an edge does.
func (s *selection) take(choices []choice) bool {
	cost := 0
	for _, next := range choices {
		if _, taken := s.taken[next.key()]; !taken {
			cost += budget.Count(budget.Printable(next.String()))
		}
		if cost > s.room {
			return false
		}
	}
	if cost > 0 && s.marksGaps() && !s.adjoins(choices) {
		cost += gapTokens
	}
	if cost > s.room {
		return false
	}
	s.room -= cost
	for _, next := range choices {
		if at, taken := s.taken[next.key()]; taken {
			earlier := &s.chosen[at]
			earlier.covers, earlier.suffix = max(next.covers, earlier.covers), cmp.Or(next.suffix, earlier.suffix)
			earlier.owner = cmp.Or(earlier.owner, next.owner)
			continue
		}
		s.taken[next.key()] = len(s.chosen)
		s.chosen = append(s.chosen, next)
	}
	return true
}

func (s *selection) adjoins(choices []choice) bool {
	return slices.ContainsFunc(s.chosen, func(c choice) bool {
		return c.number >= choices[0].number-1 && c.number <= choices[len(choices)-1].number+1
	})
}

// squeeze cuts an item's lines to fit, so that every page shows at least one.
func (s *selection) squeeze(choices []choice) bool {
	const leastTokens = 12
	choices = choices[:min(len(choices), max(s.room/(2*leastTokens), 1))]
	share := (s.room-gapTokens)/len(choices) - leastTokens/2
	for i, next := range choices {
		// As an edge, it is there whole already.
		if _, taken := s.taken[next.key()]; taken {
			continue
		}
		if whole := budget.Printable(string(next.text)); !budget.Fits(whole, share) {
			choices[i].text = []byte(budget.Clip(whole, max(share, 0)) + "…")
		}
	}
	s.squeezed = share > 0 && s.take(choices)
	return s.squeezed
}

// marksGaps is for output of unknown kind. In a known tool's, nearly every line has a gap before it.
func (s *selection) marksGaps() bool { return !s.recognised && s.counts[entry] == 0 }

// text prints the lines in their order.
func (s *selection) text() string {
	slices.SortStableFunc(s.chosen, func(a, b choice) int { return cmp.Or(a.group-b.group, a.index-b.index) })
	var out strings.Builder
	reached := max(s.fromLine-1, 0)
	var remarked *item // its own remarks mark its gaps
	var previous choice
	for _, next := range s.chosen {
		gap := next.number - reached - 1
		switch {
		case next.number == 0:
			remarked = next.owner
		case next.folded > 0 && (gap == next.folded || !s.marksGaps()):
			out.WriteString("… " + text.Plural(next.folded, "similar line") + "\n")
		case !s.marksGaps() && next.skipsFrom(previous):
			out.WriteString("… lines " + text.Range(previous.number+previous.covers+1, next.number-1) + "\n")
		case !s.marksGaps() || remarked != nil && next.owner == remarked:
		case gap > blankLines:
			out.WriteString("… lines " + text.Range(reached+1, next.number-1) + "\n")
		}
		if reached = max(reached, next.number); next.owner == nil {
			reached += next.covers
		}
		out.WriteString(next.String())
		if next.number > 0 {
			previous = next
		}
	}
	return budget.Printable(out.String())
}

// skipsFrom reports that filler lies between two lines of one item.
func (c choice) skipsFrom(previous choice) bool {
	if c.owner == nil || c.owner != previous.owner {
		return false
	}
	return c.afterCut || slices.ContainsFunc(c.owner.lines[min(previous.index+1, c.index):c.index], isFiller)
}

// linesShown counts the text's own lines that appear.
func (s *selection) linesShown() int {
	numbers := map[int]bool{}
	for _, next := range s.chosen {
		if next.number > 0 {
			numbers[next.number] = true
		}
	}
	return len(numbers)
}

// cutsLines reports whether a line is shown only in part.
func (s *selection) cutsLines() bool {
	return s.squeezed || slices.ContainsFunc(s.chosen, func(c choice) bool { return isClipped(c.text) })
}
