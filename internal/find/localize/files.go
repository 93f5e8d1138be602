package localize

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"pith/internal/base/index"
	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/words"
	"pith/internal/find/issue"
)

// indexed is what the index and its path say of one file.
type indexed struct {
	signals  [indexSignals]float32
	length   float32 // in terms
	isSource bool    // the project's own code, and no test
	isTest   bool
}

// describeFiles sets the signals that do not depend on the issue.
func (s *Search) describeFiles() {
	snapshot := s.view.Index
	s.files, s.byStem = make([]indexed, snapshot.Len()), map[string][]int{}
	languages, termsIn := make([]string, snapshot.Len()), map[string]float32{}
	var terms float32
	for id := range s.files {
		if !snapshot.IsText(id) {
			continue
		}
		file, f := snapshot.At(id), &s.files[id]
		folder, base := path.Split(file.Path)
		role, length := source.RoleOf(file.Path), float32(snapshot.Length(id))
		languages[id] = syntax.Detect(base, nil)
		f.isTest = role&source.Test != 0
		f.length, f.signals[fileTest] = length, is(f.isTest)
		f.signals[fileExample] = is(role&source.Example != 0 || strings.HasPrefix(folder, "doc/") || strings.HasPrefix(folder, "docs/"))
		f.signals[fileCopied] = is(role&(source.Vendored|source.Generated) != 0 || file.Generated)
		f.signals[fileShim] = is(role&source.Shim != 0)
		f.signals[fileNoCode] = is(role&(source.Prose|source.Data) != 0 || languages[id] == "")
		f.signals[fileLength], f.signals[fileSmall] = log1p(min(length, 30_000))/10, max(1-length/200, 0)
		if f.isSource = !f.isTest && f.signals[fileExample]+f.signals[fileCopied]+f.signals[fileNoCode] == 0; f.isSource {
			s.sources++
			terms += length
			termsIn[languages[id]] += length
		}
		key := stemKey(stemOf(file.Path))
		s.byStem[key] = append(s.byStem[key], id)
	}
	// A project of prose or tests alone is measured by all that it has.
	if s.sources == 0 {
		s.sources, terms = float32(snapshot.TextFiles), float32(snapshot.Terms)
		for id := range s.files {
			s.files[id].isSource = snapshot.IsText(id)
		}
	}
	s.averageLength = terms/max(s.sources, 1) + 1
	for id := range s.files {
		s.files[id].signals[fileLanguage] = sqrt(termsIn[languages[id]] / (terms + 1))
	}
}

// stemOf is what a file's module is called: its name, or for an index file its folder's.
func stemOf(file string) string { return path.Base(moduleOf(file)) }

func moduleOf(file string) string {
	module := strings.TrimSuffix(file, path.Ext(file))
	if folder, name := path.Split(module); folder != "" && (name == "__init__" || name == "index" || name == "mod") {
		return folder[:len(folder)-1]
	}
	return module
}

// stemKey is a name in no case style.
func stemKey(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// best is the highest value of a signal among the source files, or else among all.
func (s *Search) best(signal int) float32 {
	var ofSources, ofAll float32
	for id := range s.files {
		f := &s.files[id]
		ofSources, ofAll = max(ofSources, f.signals[signal]*is(f.isSource)), max(ofAll, f.signals[signal])
	}
	return max(ofSources, ofAll/2)
}

func (s *Search) scale(by float32, signals ...int) {
	for id := 0; by > 0 && id < len(s.files); id++ {
		for _, signal := range signals {
			s.files[id].signals[signal] /= by
		}
	}
}

// weighNames marks the files that hold or declare the issue's identifiers.
func (s *Search) weighNames() {
	for _, n := range s.names {
		postings := s.lookUp(index.Identifiers, n.text)
		holders, declarers := s.countSources(postings)
		rarity := s.rarity(holders) / s.rarity(0)
		n.weight = n.prominence() * rarity * (0.2 + 0.8*is(n.isCode))
		if !n.isCode {
			continue
		}
		// A name that many files declare says little of any.
		sure := sqrt(rarity / float32(max(declarers, 1)))
		for _, posting := range postings {
			f := &s.files[posting.ID].signals
			count := float32(posting.Count)
			f[fileHoldsNames] += n.weight * count / (count + 0.5 + s.files[posting.ID].length/s.averageLength/2)
			if posting.Declared > 0 {
				f[fileDefinesTitle] += sure * min(n.counts[issue.Title], 1)
				f[fileDefinesProse] += sure * log1p(n.counts[issue.Prose]+n.counts[issue.Inline])
			}
		}
	}
	s.scale(s.best(fileHoldsNames)+0.5, fileHoldsNames)
	for id := range s.files {
		if f := &s.files[id].signals; f[fileDefinesTitle]+f[fileDefinesProse] > 0 {
			f[fileDefinesTitle], f[fileDefinesProse] = log1p(2*f[fileDefinesTitle]), log1p(2*f[fileDefinesProse])
		}
	}
}

// weighFileNames marks the files whose whole name the issue says.
func (s *Search) weighFileNames() {
	for key, n := range s.spelled {
		namesakes := s.byStem[key]
		if len(namesakes) == 0 {
			continue
		}
		// A file called "utils" is named by chance, and one called "multivalue" is not.
		var holders int
		if n.text != "" {
			holders, _ = s.countSources(s.lookUp(index.Identifiers, n.text))
		}
		var rivals float32
		for _, id := range namesakes {
			rivals += is(s.files[id].isSource)
		}
		sure := s.rarity(holders) / s.rarity(0) * (0.5 + 0.5*is(n.isCode)) / sqrt(max(rivals, 1))
		for _, id := range namesakes {
			s.files[id].signals[fileNamed], s.files[id].signals[fileNamedTitle] = log1p(sure*n.prominence()), sure*min(n.counts[issue.Title], 1)
		}
	}
}

func (s *Search) countSources(postings []index.Posting) (holders, declarers int) {
	for _, posting := range postings {
		if s.files[posting.ID].isSource {
			holders, declarers = holders+1, declarers+int(min(posting.Declared, 1))
		}
	}
	return holders, declarers
}

// weighQuotes marks the few files that hold most of a quote's words.
func (s *Search) weighQuotes(quotes []string) {
	const mostQuotes, mostWords = 12, 16
	held := make([]float32, len(s.files))
	for _, quote := range quotes[:min(len(quotes), mostQuotes)] {
		var seen []string
		var whole, top, rivals float32
		clear(held)
		eachName(quote, func(_, word, _ string) {
			if len(seen) == mostWords || slices.Contains(seen, word) || words.IsStop(word) {
				return
			}
			seen = append(seen, word)
			postings := s.lookUp(index.Identifiers, word)
			if holders, _ := s.countSources(postings); holders > 0 {
				rarity := s.rarity(holders)
				whole += rarity
				for _, posting := range postings {
					held[posting.ID] += rarity
				}
			}
		})
		for id, share := range held {
			top = max(top, share*is(s.files[id].isSource))
		}
		for id, share := range held {
			rivals += is(share >= 0.9*top && s.files[id].isSource)
		}
		for id, share := range held {
			if top > 0 && share >= 0.9*top {
				raise(&s.files[id].signals[fileQuote], share/whole*min(float32(len(seen))/4, 1)/sqrt(rivals))
			}
		}
	}
}

// weighTests passes a test's match on to the file that it is named after.
func (s *Search) weighTests() {
	var top float32
	for id := range s.files {
		top = max(top, s.testMatch(id))
	}
	for id := range s.files {
		share := s.testMatch(id) / max(top, 0.5)
		if share < 0.5 {
			continue
		}
		stem, _, _ := strings.Cut(stemKey(stemOf(s.view.Index.Path(id))), ".")
		for _, mark := range []string{"tests", "test", "spec"} {
			stem = strings.TrimSuffix(strings.TrimPrefix(stem, mark), mark)
		}
		twins := slices.DeleteFunc(slices.Clone(s.byStem[stem]), func(id int) bool { return !s.files[id].isSource })
		for _, twin := range twins {
			raise(&s.files[twin].signals[fileTestTwin], share*share*share/sqrt(float32(len(twins))))
		}
	}
}

func (s *Search) testMatch(id int) float32 {
	f := &s.files[id]
	return is(f.isTest) * (1 - f.signals[fileNoCode]) * (f.signals[fileText] + f.signals[fileHoldsNames]/2 + f.signals[fileDefinesTitle] + f.signals[fileInTrace] + f.signals[filePath])
}
