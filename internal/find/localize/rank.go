package localize

import (
	"cmp"
	"math"
	"slices"

	"pith/internal/base/syntax"
	"pith/internal/base/text"
)

// Ranking is the answer for one issue.
type Ranking struct {
	Hits []Hit
	// Confidence is the probability that the fix changes the first hit's file.
	Confidence float64
	// Files is how many share anything with the issue, and Hidden how many of the best an overlay hides.
	Files, Hidden int
}

// Hit is a function, or another part of a file.
type Hit struct {
	Path       string
	Symbol     *syntax.Symbol // nil outside all symbols
	Start, End int
	Score      float64 // what it adds to the hits before it; never more than theirs
	// OfFile is the file's share of the probability, and InFile the hit's share of that.
	OfFile, InFile float64
	Text           text.Lines // of the whole file
	Offsets        []int      // of the lines that matter, best first
	// FileReasons and Reasons say what put the file, and the hit within it, ahead of the average.
	FileReasons, Reasons []Reason
}

// Reason is what one signal added to a score, in log odds.
type Reason struct {
	Signal string
	Value  float64
}

// boost is what overlays add to a file's score. They multiply scores that lie
// close together in a short search, so here they need a higher power to count as much.
func (s *Search) boost(path string) float64 {
	const power = 4
	return power * math.Log(s.view.Overlays.Boost(path))
}

// weighFile sums up a file's units in its signals, and gives each unit's share of it.
func (s *Search) weighFile(f *file, model *Model) []float64 {
	scores := make([]float64, len(f.units))
	copy(f.signals[:], s.files[f.id].signals[:])
	f.signals[fileNoFunctions] = 1
	for i, u := range f.units {
		scores[i] = dot(model.Functions, u.signals[:])
		if u.isTest {
			continue
		}
		f.signals[fileNoFunctions] *= is(!u.isFunction())
		for _, pair := range [...][2]int{
			{fileBestRare, funcRare}, {fileBestLines, funcBestLines}, {fileBestPhrases, funcPhrases}, {fileBestNames, funcNames},
			{fileNameAndOwner, funcNameAndOwner}, {fileCopiedCode, funcCopiedCode}, {fileMessage, funcMessage}, {fileMember, funcNamedMember},
			{fileOwner, funcOwnerNamed}, {fileFrame, funcInnermost}, {fileCallee, funcCallee}, {fileTested, funcTested},
		} {
			raise(&f.signals[pair[0]], u.signals[pair[1]]*is(u.symbol != nil || pair[0] == fileMessage))
		}
	}
	f.signals[fileBest] = float32(slices.Max(scores)) / 5
	Softmax(scores)
	return scores
}

type candidate struct {
	*unit
	ofFile, inFile, score float64
}

// Rank scores the files that were read, and chooses the hits.
func (s *Search) Rank(model *Model) *Ranking {
	ranking := &Ranking{Files: s.matching, Hidden: s.hidden}
	if len(s.read) == 0 {
		return ranking
	}
	ofFile, queues := make([]float64, len(s.read)), make([][]candidate, len(s.read))
	for i, f := range s.read {
		for j, inFile := range s.weighFile(f, model) {
			queues[i] = append(queues[i], candidate{unit: f.units[j], inFile: inFile})
		}
		slices.SortStableFunc(queues[i], func(a, b candidate) int { return cmp.Compare(b.inFile, a.inFile) })
		ofFile[i] = dot(model.Files, f.signals[:]) + s.boost(f.path)
	}
	Softmax(ofFile)
	ranking.Confidence = 1 / (1 + math.Exp(-dot(model.Confidence, ConfidenceOf(slices.Max(ofFile)))))
	for i, queue := range queues {
		for j := range queue {
			queue[j].ofFile = ofFile[i]
		}
	}
	for _, c := range choose(queues, s.request.Hits) {
		ranking.Hits = append(ranking.Hits, s.hit(c, model))
	}
	return ranking
}

// choose takes, from each file's units in their order, the one that adds most to
// the chance of showing the right file and the right function. So a file that is
// likely gets several hits, and where none is they are spread.
func choose(queues [][]candidate, count int) (chosen []candidate) {
	// A reader looks at about ten hits. Room is kept among them for five files,
	// unless those are very unlikely.
	const page, filesOnPage, repeat, crowding = 10, 5, 0.7, 0.03
	taken, files, ceiling := make([]int, len(queues)), 0, 1.0
	for len(chosen) < count {
		best, most := -1, -1.0
		for i, queue := range queues {
			if taken[i] == len(queue) {
				continue
			}
			c := queue[taken[i]]
			gain := c.ofFile
			if taken[i] > 0 || files >= filesOnPage {
				gain *= c.inFile * repeat
			}
			if left := page - len(chosen); taken[i] > 0 && left > 0 && left <= filesOnPage-files {
				gain *= crowding
			}
			if gain > most {
				best, most = i, gain
			}
		}
		if best < 0 {
			break
		}
		if taken[best] == 0 {
			files++
		}
		c := queues[best][taken[best]]
		ceiling = min(ceiling, most)
		c.score, taken[best] = ceiling, taken[best]+1
		chosen = append(chosen, c)
	}
	return chosen
}

// ConfidenceOf is the signals of Model.Confidence, from the first file's probability.
func ConfidenceOf(probability float64) []float32 {
	probability = min(probability, 0.99)
	return []float32{1, float32(math.Log(probability / (1 - probability)))}
}

func (s *Search) hit(c candidate, model *Model) Hit {
	f := c.file
	hit := Hit{Path: f.path, Symbol: c.symbol, Start: c.start, End: c.end, Score: c.score,
		OfFile: c.ofFile, InFile: c.inFile, Text: f.lines, Offsets: s.linesThatMatter(c.unit)}
	if s.request.Explain {
		hit.FileReasons = reasons(FileSignals[:], model.Files, f, s.read, func(f *file) []float32 { return f.signals[:] })
		hit.Reasons = reasons(FunctionSignals[:], model.Functions, c.unit, f.units, func(u *unit) []float32 { return u.signals[:] })
	}
	return hit
}

// reasons gives what each signal adds for one item beyond the average of its rivals, largest first.
func reasons[T any](signals []Signal, weights []float64, item T, rivals []T, of func(T) []float32) (all []Reason) {
	for i, signal := range signals {
		var average float64
		for _, rival := range rivals {
			average += float64(of(rival)[i]) / float64(len(rivals))
		}
		all = append(all, Reason{signal.Name, weights[i] * (float64(of(item)[i]) - average)})
	}
	slices.SortStableFunc(all, func(a, b Reason) int { return cmp.Compare(math.Abs(b.Value), math.Abs(a.Value)) })
	return all
}

// linesThatMatter is a unit's signature, then each line that adds the most of
// the issue to those before it.
func (s *Search) linesThatMatter(u *unit) (offsets []int) {
	const most = 4
	lines := u.file.lines
	covered := make([]bool, len(s.terms))
	choose := func(offset int) {
		offsets = append(offsets, offset)
		line := lines.At(offset)
		for _, found := range u.occurrences {
			if int(found.offset) >= lines.Offset(line) && int(found.offset) < lines.Offset(line+1) {
				covered[found.term] = true
			}
		}
	}
	if u.symbol != nil {
		choose(lines.Offset(u.symbol.Line))
	} else if len(u.occurrences) == 0 {
		choose(lines.Offset(u.start))
	}
	for len(offsets) < most {
		var best, gain float32
		var bestAt, start, end int
		var inLine []int16
		for _, found := range u.occurrences {
			if int(found.offset) >= end {
				start, end, gain, inLine = int(found.offset), lines.Offset(lines.At(int(found.offset))+1), 0, inLine[:0]
			}
			if !covered[found.term] && !slices.Contains(inLine, found.term) {
				inLine = append(inLine, found.term)
				if gain += s.terms[found.term].weight * (1 - is(found.inComment)/2); gain > best {
					best, bestAt = gain, start
				}
			}
		}
		if best == 0 {
			break
		}
		choose(bestAt)
	}
	return offsets
}
