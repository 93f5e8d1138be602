package localize

import (
	"slices"
)

// Example is one choice that a stage makes, for fitting its weights.
type Example struct {
	Rows  [][]float32 // the signals of each candidate
	Right []int       // the rows that a fix changed
}

func (e *Example) add(signals []float32, isRight bool) {
	if isRight {
		e.Right = append(e.Right, len(e.Rows))
	}
	e.Rows = append(e.Rows, signals)
}

// TermExample is the choice of a file by the weights of terms alone. A row
// holds how well the file matches each term, and last its length.
type TermExample struct {
	Example
	Terms [][]float32 // the signals of each term
}

// TermExample comes before Weigh. Its files are the right ones and their closest rivals.
func (s *Search) TermExample(right []string, rivals int) (e TermExample) {
	var columns [][]match
	files := make([]scored, len(s.files))
	value := func(m match) float32 { return m.text + m.declared/4 + m.name/2 + m.folder/4 }
	for _, t := range s.terms {
		if matches := s.matches(t); len(matches) > 0 {
			columns, e.Terms = append(columns, slices.Clone(matches)), append(e.Terms, t.signals[:])
			for _, m := range matches {
				files[m.id].score += float64(value(m) * t.prominence() * s.rarity(min(len(matches), int(s.sources))) * is(s.files[m.id].isSource))
			}
		}
	}
	rowOf := map[int32][]float32{}
	s.eachRival(files, right, rivals, func(id int, isRight bool) {
		rowOf[int32(id)] = append(make([]float32, len(columns)), s.files[id].signals[fileLength])
		e.add(rowOf[int32(id)], isRight)
	})
	for i, matches := range columns {
		for _, m := range matches {
			if row := rowOf[m.id]; row != nil {
				row[i] = value(m)
			}
		}
	}
	return e
}

func (s *Search) eachRival(files []scored, right []string, rivals int, visit func(id int, isRight bool)) {
	for id := range files {
		files[id].id = id
	}
	slices.SortFunc(files, byScore)
	for i, f := range files {
		if isRight := slices.Contains(right, s.view.Index.Path(f.id)); isRight || i < rivals && f.score > 0 {
			visit(f.id, isRight)
		}
	}
}

// ShortlistExample comes after Weigh.
func (s *Search) ShortlistExample(right []string, rivals int) (e Example) {
	files := make([]scored, len(s.files))
	for id := range files {
		f := &s.files[id].signals
		files[id].score = float64((f[fileText] + f[fileNameCover]/4 + f[fileDefinesTitle]/4 + f[fileInTrace] + f[filePath] + f[fileModule]) * (0.7 + 0.3*is(s.files[id].isSource)))
	}
	s.eachRival(files, right, rivals, func(id int, isRight bool) { e.add(s.files[id].signals[:], isRight) })
	return e
}

// FunctionExamples comes after Read, and has one example for each right file that was read.
func (s *Search) FunctionExamples(right []string, isRight func(Hit) bool) (examples []Example) {
	for _, f := range s.read {
		if slices.Contains(right, f.path) {
			var e Example
			for _, u := range f.units {
				e.add(u.signals[:], isRight(Hit{Path: f.path, Symbol: u.symbol, Start: u.start, End: u.end}))
			}
			examples = append(examples, e)
		}
	}
	return examples
}

// FileExample comes after Read, and needs Model.Functions.
func (s *Search) FileExample(right []string, model *Model) (e Example) {
	for _, f := range s.read {
		s.weighFile(f, model)
		e.add(slices.Clone(f.signals[:]), slices.Contains(right, f.path))
	}
	return e
}
