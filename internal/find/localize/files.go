package localize

import (
	"maps"
	"math"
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
	isSource bool // the project's own code, and no test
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
		f.signals[fileTestName] = is(f.isTest && source.IsTest(base))
		f.signals[fileTestFolder] = is(f.isTest && source.IsTest(folder))
		f.signals[fileExample] = is(role&source.Example != 0 || strings.HasPrefix(folder, "doc/") || strings.HasPrefix(folder, "docs/"))
		f.signals[fileCopied] = is(role&(source.Vendored|source.Generated) != 0 || file.Generated)
		f.signals[fileShim] = is(role&source.Shim != 0)
		f.signals[fileNoCode] = is(role&(source.Prose|source.Data) != 0 || languages[id] == "")
		f.signals[fileLength], f.signals[fileSmall] = log1p(min(length, 30_000))/10, max(1-length/200, 0)
		f.signals[fileDepth] = log1p(float32(strings.Count(folder, "/")))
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

// addForms lets words meet as compounds, as abbreviations and in other languages.
func (s *Search) addForms() {
	var said []string
	for _, t := range s.terms {
		if t.counts[issue.Title]+t.counts[issue.Prose] > 0 {
			said = append(said, t.word)
		}
	}
	const mostInflected = 40
	inflector := words.NewInflector(said, s.view.Index.TermsStarting)
	for i, t := range s.terms {
		var forms []string
		if Knob("ABBR", 1) > 0 {
			for _, other := range words.OtherSpellings(t.word) {
				forms = append(forms, words.Stem(other))
			}
		}
		if i < mostInflected && !t.inName && !isGeneric(t.word) {
			forms = append(forms, inflector.Forms(t.word, s.view.Index.HasTerm(t.stem))...)
		}
		for _, form := range forms {
			if _, isTaken := s.termAt[form]; !isTaken {
				t.forms, s.termAt[form] = append(t.forms, form), i
			}
		}
	}
	for _, n := range s.names {
		if _, declarers := s.countSources(s.lookUp(index.Identifiers, n.text)); declarers > 0 && n.isCode {
			for _, stem := range words.Terms(n.text) {
				if at, found := s.termAt[stem]; found {
					s.terms[at].inDeclared = true
				}
			}
		}
	}
	const mostCompounds = 32
	limit := len(s.terms) + mostCompounds
	for _, key := range slices.Sorted(maps.Keys(s.spelled)) {
		stem, n := words.Stem(key), s.spelled[key]
		if _, isTaken := s.termAt[stem]; !isTaken && len(key) > 4 && !words.IsStop(key) && len(s.terms) < limit && s.view.Index.HasTerm(stem) {
			first := len(s.terms)
			for _, t := range s.terms {
				if strings.HasPrefix(key, t.stem) {
					first = min(first, t.first)
				}
			}
			s.termAt[stem] = len(s.terms)
			s.terms = append(s.terms, &term{counts: n.counts, stem: stem, word: key, first: first, isJoined: true})
		}
	}
}

// match is one term in one file. Each part is from 0 to 1.
type match struct {
	id                           int32
	text, declared, name, folder float32
}

// matches gives the files that hold a term, and measures the term by them. They
// hold until the next call.
func (s *Search) matches(t *term) []match {
	saturation, lengthNorm := k1, b1
	s.matched = s.matched[:0]
	for _, stem := range append([]string{t.stem}, t.forms...) {
		for _, field := range []index.Field{index.TextTerms, index.PathTerms} {
			for _, posting := range s.lookUp(field, stem) {
				if s.matchAt[posting.ID] == 0 {
					s.matched = append(s.matched, match{id: posting.ID})
					s.matchAt[posting.ID] = int32(len(s.matched))
				}
				switch m := &s.matched[s.matchAt[posting.ID]-1]; {
				case field == index.TextTerms:
					m.text, m.declared = m.text+float32(posting.Count), m.declared+float32(posting.Declared)
				case posting.Declared > 0:
					m.name = 1
				default:
					m.folder = 1
				}
			}
		}
	}
	// Whole numbers, so that the sums do not depend on the order of segments.
	var holders, uses, declarers, named int
	for i := range s.matched {
		m := &s.matched[i]
		s.matchAt[m.id] = 0
		if s.files[m.id].isSource {
			holders, uses, declarers, named = holders+1, uses+int(min(m.text, 50)), declarers+int(min(m.declared, 1)), named+int(m.name)
		}
		m.text /= m.text + saturation*(1-lengthNorm+lengthNorm*float32(s.view.Index.Length(int(m.id)))/s.averageLength)
		m.declared /= m.declared + 1
	}
	t.signals = [termSignals]float32{
		termRarity: float32(math.Log(float64(s.rarity(holders)) + 0.1)), termInTitle: min(t.counts[issue.Title], 1),
		termInProse: log1p(t.counts[issue.Prose]), termInInline: log1p(t.counts[issue.Inline]), termInCode: log1p(min(t.counts[issue.Code], 8)),
		termInError: log1p(min(t.counts[issue.Error], 4)), termInLog: log1p(min(t.counts[issue.Log], 8)), termEarly: -log1p(float32(t.first) / 10),
		termInName: is(t.inName), termDeclared: sqrt(float32(declarers) / float32(holders+1)), termBursty: log1p(float32(uses) / float32(holders+1)),
		termInFileName: is(named > 0), termGeneric: is(isGeneric(t.word)), termShort: is(len(t.stem) < 3),
		termInDeclaredName: is(t.inDeclared), termJoined: is(t.isJoined), termCapital: is(t.isCapital), termRare2: s.rarity(holders) / s.rarity(0),
		termInflected: is(strings.HasSuffix(t.word, "ly") || strings.HasSuffix(t.word, "ed")), termOnlyCode: is(t.counts[issue.Title]+t.counts[issue.Prose]+t.counts[issue.Inline] == 0),
		termSaid: log1p(t.counts[issue.Title] + t.counts[issue.Prose] + t.counts[issue.Inline] + t.counts[issue.Code]/2 + t.counts[issue.Error]/2),
	}
	return s.matched
}

func (s *Search) lookUp(field index.Field, name string) []index.Posting {
	s.postings = s.view.Index.Postings(s.postings[:0], field, name)
	return s.postings
}

// rarity is BM25's inverse frequency among the source files.
func (s *Search) rarity(holders int) float32 {
	return log1p((s.sources - float32(holders) + 0.5) / (float32(holders) + 0.5))
}

func (s *Search) weighTerms(model *Model) {
	var top float32
	for _, t := range s.terms {
		matches := s.matches(t)
		if len(matches) == 0 {
			continue
		}
		t.weight = float32(math.Exp(dot(model.Terms, t.signals[:])))
		top = max(top, t.weight)
		all, title := t.weight, t.titleWeight()
		for _, m := range matches {
			f := &s.files[m.id].signals
			f[fileText], f[fileTitle] = f[fileText]+all*m.text, f[fileTitle]+title*m.text
			f[fileDeclared], f[fileDeclaredTitle] = f[fileDeclared]+all*m.declared, f[fileDeclaredTitle]+title*m.declared
			f[fileName], f[fileNameTitle] = f[fileName]+all*m.name, f[fileNameTitle]+title*m.name
			f[fileFolder], f[fileFolderTitle] = f[fileFolder]+all*m.folder, f[fileFolderTitle]+title*m.folder
		}
	}
	// Against the best text, so that a weak match of a name stays weak where there is no better.
	s.scale(s.best(fileText), fileText, fileDeclared)
	s.scale(s.best(fileTitle), fileTitle, fileDeclaredTitle)
	s.scale(top, fileName, fileNameTitle, fileFolder, fileFolderTitle)
	for _, t := range s.terms {
		t.weight /= max(top, 1e-9)
	}
	for id := range s.files {
		if f := &s.files[id].signals; f[fileName]+f[fileFolder] > 0 {
			_, _, f[fileNameCover], f[fileNameCoverTitle] = s.inName(stemOf(s.view.Index.Path(id)))
			for _, signal := range []int{fileName, fileNameTitle, fileFolder, fileFolderTitle} {
				f[signal] = log1p(2 * f[signal])
			}
		}
	}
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

// inName weighs the terms of a name, and says how much of the name they are.
func (s *Search) inName(name string) (weight, titleWeight, cover, titleCover float32) {
	var count float32
	s.stemmer.Each([]byte(name), func(stem []byte) {
		at, found := s.termAt[string(stem)]
		if !found {
			count += is(!words.IsStop(string(stem)))
			return
		}
		t := s.terms[at]
		count, weight, titleWeight = count+1, weight+t.weight, titleWeight+t.titleWeight()
		cover, titleCover = cover+sqrt(t.weight), titleCover+sqrt(t.titleWeight())
	})
	count = max(count, 1)
	return weight, titleWeight, cover / count, titleCover / count
}

// weighNames marks the files that hold or declare the issue's identifiers.
func (s *Search) weighNames() {
	for _, n := range s.names {
		postings := s.lookUp(index.Identifiers, n.text)
		holders, declarers := s.countSources(postings)
		rarity := s.rarity(holders) / s.rarity(0)
		n.weight = n.prominence() * rarity * (0.2 + 0.8*is(n.isCode))
		// A name that many files declare says little of any.
		sure := sqrt(rarity / float32(max(declarers, 1)))
		for _, posting := range postings {
			f := &s.files[posting.ID].signals
			if count := float32(posting.Count); n.isCode {
				f[fileHoldsNames] += n.weight * count / (count + 0.5 + float32(s.view.Index.Length(int(posting.ID)))/s.averageLength/2)
			}
			switch {
			case posting.Declared == 0:
			case !n.isCode:
				f[fileDefinesWord] += sure * (min(n.counts[issue.Title], 1) + 0.2*min(n.counts[issue.Prose], 2))
			default:
				f[fileDefinesTitle] += sure * min(n.counts[issue.Title], 1)
				f[fileDefinesProse] += sure * log1p(n.counts[issue.Prose]+n.counts[issue.Inline])
				f[fileDefinesCode] += sure * log1p(min(n.counts[issue.Code]+n.counts[issue.Error], 4))
			}
		}
	}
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
	for _, pair := range s.pairs {
		s.weighPair(pair)
	}
	s.scale(s.best(fileHoldsNames)+0.5, fileHoldsNames)
	for id := range s.files {
		for _, signal := range []int{fileHoldsPairs, fileDefinesTitle, fileDefinesProse, fileDefinesCode, fileDefinesWord} {
			if f := &s.files[id].signals; f[signal] > 0 {
				f[signal] = log1p(2 * f[signal])
			}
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

// weighPair lets "help text" find help_text, helpText and HelpText.
func (s *Search) weighPair(pair [2]string) {
	capital := func(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
	weight, _, _, _ := s.inName(pair[0] + " " + pair[1])
	for _, joined := range []string{pair[0] + "_" + pair[1], pair[0] + capital(pair[1]), capital(pair[0]) + capital(pair[1]), pair[0] + pair[1]} {
		if _, isWritten := s.nameAt[joined]; isWritten {
			continue
		}
		postings := s.lookUp(index.Identifiers, joined)
		holders, _ := s.countSources(postings)
		for _, posting := range postings {
			s.files[posting.ID].signals[fileHoldsPairs] += weight * float32(1+min(posting.Declared, 1)) / sqrt(float32(holders+1))
		}
	}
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
