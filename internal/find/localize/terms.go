package localize

import (
	"maps"
	"math"
	"slices"
	"strings"

	"pith/internal/base/index"
	"pith/internal/base/words"
	"pith/internal/find/issue"
)

// addForms lets words meet as abbreviations, and in other languages.
func (s *Search) addForms() {
	var said []string
	for _, t := range s.terms {
		if t.counts[issue.Title]+t.counts[issue.Prose] > 0 {
			said = append(said, t.word)
		}
	}
	const mostInflected = 40 // each can cost a scan of the project's terms
	inflector := words.NewInflector(said, s.view.Index.TermsStarting)
	for i, t := range s.terms {
		var forms []string
		for _, other := range words.OtherSpellings(t.word) {
			forms = append(forms, words.Stem(other))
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
}

// addCompounds lets "web socket" and WebSocket find websocket.
func (s *Search) addCompounds() {
	const most, shortest = 32, 5
	var compounds []*term
	for _, key := range slices.Sorted(maps.Keys(s.spelled)) {
		stem := words.Stem(key)
		if _, isTaken := s.termAt[stem]; isTaken || len(key) < shortest || words.IsStop(key) || !s.view.Index.HasTerm(stem) {
			continue
		}
		compound := &term{counts: s.spelled[key].counts, stem: stem, word: key, first: len(s.terms), isJoined: true}
		for _, t := range s.terms {
			if strings.HasPrefix(key, t.word) {
				compound.first = min(compound.first, t.first)
			}
		}
		compounds = append(compounds, compound)
	}
	slices.SortStableFunc(compounds, byProminence)
	for _, t := range compounds[:min(len(compounds), most)] {
		if _, isTaken := s.termAt[t.stem]; !isTaken {
			s.termAt[t.stem], s.terms = len(s.terms), append(s.terms, t)
		}
	}
}

// markDeclaredNames finds the terms of the names that the project declares.
func (s *Search) markDeclaredNames() {
	for _, n := range s.names {
		if !n.isCode {
			continue
		}
		_, declarers := s.countSources(s.lookUp(index.Identifiers, n.text))
		isErrorType := declarers == 0 && (strings.HasSuffix(n.text, "Error") || strings.HasSuffix(n.text, "Exception"))
		for _, stem := range words.Terms(n.text) {
			if at, found := s.termAt[stem]; found {
				t := s.terms[at]
				t.inDeclaredName, t.inErrorType = t.inDeclaredName || declarers > 0, t.inErrorType || isErrorType
			}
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
	const saturation, lengthNorm = 2, 0.75 // BM25's k1 and b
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
	holders, namesAFile := 0, false
	for i := range s.matched {
		m := &s.matched[i]
		s.matchAt[m.id] = 0
		if s.files[m.id].isSource {
			holders, namesAFile = holders+1, namesAFile || m.name > 0
		}
		m.text /= m.text + saturation*(1-lengthNorm+lengthNorm*s.files[m.id].length/s.averageLength)
		m.declared /= m.declared + 1
	}
	c, rarity := &t.counts, s.rarity(max(holders, 1))
	t.signals = [termSignals]float32{
		termRarity: float32(math.Log(float64(rarity) + 0.1)), termRarityShare: rarity / s.rarity(0), termOutsideSource: is(holders == 0),
		termSaid:    log1p(c.said() + min(c[issue.Code]+c[issue.Error], 16)/2),
		termInTitle: min(c[issue.Title], 1), termInProse: log1p(c[issue.Prose]), termInInline: log1p(c[issue.Inline]),
		termInCode: log1p(min(c[issue.Code], 8)), termInError: log1p(min(c[issue.Error], 4)), termOnlyPasted: is(c.said() == 0),
		termEarly: -log1p(float32(t.first) / 10), termInName: is(t.inName), termInDeclaredName: is(t.inDeclaredName),
		termInErrorType: is(t.inErrorType), termJoined: is(t.isJoined), termInFileName: is(namesAFile),
		termInflected: is(strings.HasSuffix(t.word, "ly") || strings.HasSuffix(t.word, "ed")), termGeneric: is(isGeneric(t.word)),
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

// weighTerms settles each term's weight, and adds its matches to the files.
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
			f[fileText] += all * m.text
			f[fileTitle] += title * m.text
			f[fileDeclared] += all * m.declared
			f[fileName] += all * m.name
			f[fileFolder] += all * m.folder
		}
	}
	// Against the best text, so that a weak match of a name stays weak where there is no better.
	s.scale(s.best(fileText), fileText, fileDeclared)
	s.scale(s.best(fileTitle), fileTitle)
	for _, t := range s.terms {
		t.weight /= max(top, 1e-9)
	}
	for id := range s.files {
		if f := &s.files[id].signals; f[fileName]+f[fileFolder] > 0 {
			_, _, f[fileNameCover] = s.inName(stemOf(s.view.Index.Path(id)))
			f[fileName], f[fileFolder] = log1p(2*f[fileName]/top), log1p(2*f[fileFolder]/top)
		}
	}
}

// inName weighs the terms of a name, and says how much of the name they are.
func (s *Search) inName(name string) (weight, titleWeight, cover float32) {
	var count float32
	s.stemmer.Each([]byte(name), func(stem []byte) {
		at, found := s.termAt[string(stem)]
		if !found {
			count += is(!words.IsStop(string(stem)))
			return
		}
		t := s.terms[at]
		count, weight, titleWeight, cover = count+1, weight+t.weight, titleWeight+t.titleWeight(), cover+sqrt(t.weight)
	})
	return weight, titleWeight, cover / max(count, 1)
}

// isGeneric is the words that reports share, whatever they are about. They are
// rare in code, so rarity alone would take them for telling.
func isGeneric(word string) bool {
	return words.Among(word, `able above actual actually add after again already also although always am another anything appear appears
		aren because before behavior behaviour being believe below better both bug bugs calling cannot case cases cause caused causes change
		changes clear consider correct correctly could couldn current currently describe description didn different doesn doing don done due
		either else environment error errors etc even every example examples expect expected fail failed failing fails fine fix fixed fixes following found get gets
		getting github give gives go going good got guess happen happening happens happy here hi however idea incorrect incorrectly instead
		isn issue issues just know last latest like ll look looks looking lot made main make makes many master may maybe might minimal more most
		much must need needed needs never nice note noticed now occurs once one only other otherwise out over please possible pr probably
		problem produce produces proposed provide quite rather re really reason related report reproduce result results right run running same say see
		seem seems seen shouldn show shown shows similar simple since solution some something sometimes steps still such suggest sure take
		thank thanks them thing things think those though tried try trying two under unexpected unfortunately up us use used user users uses
		using ve version versions very via want wanted wasn way well whether while within without won work worked working works would wrong yes yet`)
}
