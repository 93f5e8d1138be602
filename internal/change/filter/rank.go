package filter

// rank is how soon a line of a block gets room.
type rank uint8

const (
	// essential lines are shown with the block, or the block waits for the next page.
	essential rank = iota
	// detail is shown once every failure has its essential lines.
	detail
	// filler is the middle of a long block, and gets the room that nothing else wants.
	filler
)

// quota is how many lines of a block keep a rank: at its start and its end, and
// between them, of those that stand out and of its stack frames.
type quota struct{ start, end, outstanding, frames int }

var (
	essentialQuota = quota{start: 8, end: 4, outstanding: 8, frames: 30}
	detailQuota    = quota{start: 22, end: 8, outstanding: 30}
	// readQuota is what stays of a block that outgrows maxReadLines.
	readQuota = quota{start: maxReadLines / 4, end: maxReadLines / 4, outstanding: maxReadLines / 10, frames: 30}
)

// demote gives a lower rank to the lines of one rank that are beyond the quota.
func (q quota) demote(lines []line, from, to rank) {
	var ranked []*line
	for i := range lines {
		if lines[i].rank == from && lines[i].number > 0 {
			ranked = append(ranked, &lines[i])
		}
	}
	if len(ranked) <= q.start+q.end+1 {
		return
	}
	middle := ranked[q.start : len(ranked)-q.end]
	spared, frames := outstanding(middle, q.outstanding), 0
	for _, l := range middle {
		if frames < q.frames && isFrame(l.text) {
			frames++
		} else if !spared[l.number] {
			l.rank = to
		}
	}
}

// outstanding returns the numbers of up to limit lines that are rare, and of as many that report an error.
func outstanding(lines []*line, limit int) map[int]bool {
	numbers := map[int]bool{}
	var all outliers
	for _, l := range lines {
		all.add(l.number, l.text)
		if len(numbers) < limit && reportsFailure(*l) {
			numbers[l.number] = true
		}
	}
	rare := all.rare()
	for _, l := range rare[:min(len(rare), limit)] {
		numbers[l.number] = true
	}
	return numbers
}

func reportsFailure(l line) bool {
	severity, _ := severityOf(l.text)
	return severity == failure
}

func isFiller(l line) bool { return l.rank == filler }

func withoutFiller(lines []line) (kept []line) {
	for i, l := range lines {
		if !isFiller(l) {
			l.afterCut = l.afterCut || i > 0 && isFiller(lines[i-1])
			kept = append(kept, l)
		}
	}
	return kept
}
