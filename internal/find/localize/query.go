package localize

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"pith/internal/base/words"
	"pith/internal/find/issue"
)

// A long log has thousands of words. Those of the title and prose are kept first.
const (
	mostTerms = 320
	mostNames = 400
	mostPaths = 200
)

// counts is how often something occurs in each part of the issue.
type counts [issue.Parts]float32

// prominence is highest for what the reporter chose to say, and lowest for what a program printed.
func (c *counts) prominence() float32 {
	return 2*min(c[issue.Title], 1) + log1p(c[issue.Prose]+c[issue.Inline]) + 0.5*log1p(c[issue.Code]+c[issue.Error]) + 0.2*log1p(c[issue.Log])
}

// said is the count in the reporter's own sentences.
func (c *counts) said() float32 { return c[issue.Title] + c[issue.Prose] + c[issue.Inline] }

// term is a stemmed word of the issue.
type term struct {
	counts
	stem, word string
	forms      []string // other stems that stand for it
	first      int      // the number of terms before it
	isJoined   bool     // from words that the issue writes apart
	// Whether it is a part of an identifier, of one that the project declares, and of another's type of error.
	inName, inDeclaredName, inErrorType bool

	signals [termSignals]float32
	weight  float32 // 0 if no file has it
}

func (t *term) titleWeight() float32 { return t.weight * min(t.counts[issue.Title], 1) }

// name is an identifier of the issue, exactly as written.
type name struct {
	counts
	text   string
	isCode bool     // written as code is, and not as a plain word
	owners []string // what qualifies it, as Cart does in Cart.total
	weight float32  // by its prominence and rarity
}

// query is an issue in the forms that are compared with code.
type query struct {
	terms  []*term
	names  []*name
	termAt map[string]int // by each of its stems
	nameAt map[string]int
	// spelled is the names in no case style, and the words that may be joined into one.
	spelled map[string]*name
	// phrases is the weight of neighbouring terms, by their places in terms.
	phrases map[[2]int16]float32
	// shingles is every three identifiers in a row: pasted code and quoted messages share them with their source.
	shingles map[uint64]bool
	tokens   map[uint64]bool
	// chains is dotted names, which may be modules.
	chains [][]string
}

func isNameRune(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// eachName visits the identifiers of a text, with what stands between each and the one before.
func eachName(text string, visit func(gap, name, rest string)) {
	for {
		start := strings.IndexFunc(text, isNameRune)
		if start < 0 {
			return
		}
		length := strings.IndexFunc(text[start:], func(r rune) bool { return !isNameRune(r) })
		if length < 0 {
			length = len(text) - start
		}
		if text[start]-'0' >= 10 {
			visit(text[:start], text[start:start+length], text[start+length:])
		}
		text = text[start+length:]
	}
}

// shingle is the hashes of the last three identifiers.
type shingle [3]uint64

func (s *shingle) push(hash uint64) (key uint64, isFull bool) {
	s[0], s[1], s[2] = s[1], s[2], hash
	return s[0]*9 + s[1]*3 + s[2], s[0] != 0 && s[1] != 0 && s[2] != 0
}

func newQuery(parsed *issue.Issue) *query {
	q := &query{spelled: map[string]*name{}, termAt: map[string]int{}, nameAt: map[string]int{}, phrases: map[[2]int16]float32{}, shingles: map[uint64]bool{}, tokens: map[uint64]bool{}}
	var sequences [][]*term
	termsOf := map[string][]*term{}
	for _, span := range parsed.Spans {
		var sequence []*term
		var recent shingle
		var chain, run []string
		eachName(span.Text, func(gap, text, rest string) {
			if strings.EqualFold(text, "php") {
				return // it ends each path of a trace, and would match only the tag that opens a file
			}
			if !words.Among(gap, `. :: -> # \ /`) {
				chain = nil
			}
			if chain = append(chain, text); len(chain) > 1 && len(chain) < 10 && len(q.chains) < mostPaths {
				q.chains = append(q.chains, chain)
			}
			q.addName(span.Part, gap, rest, chain)
			if gap != "-" && (gap != " " || span.Part > issue.Prose) {
				run = nil
			}
			run = append(run, text)
			q.addJoined(span.Part, gap, run)
			terms, known := termsOf[text]
			if !known {
				terms = q.termsIn(text)
				termsOf[text] = terms
			}
			for _, t := range terms {
				t.counts[span.Part]++
				t.inName = t.inName || len(terms) > 1
			}
			sequence = append(sequence, terms...)
			hash := xxh3.HashString(text)
			q.tokens[hash] = true
			if key, isFull := recent.push(hash); isFull && span.Part > issue.Prose {
				q.shingles[key] = true
			}
		})
		sequences = append(sequences, sequence)
	}
	for _, quote := range parsed.Quotes {
		var recent shingle
		eachName(quote, func(_, text, _ string) {
			if key, isFull := recent.push(xxh3.HashString(text)); isFull {
				q.shingles[key] = true
			}
		})
	}
	q.keepProminent()
	for i, sequence := range sequences {
		q.addPhrases(parsed.Spans[i].Part, sequence)
	}
	return q
}

func (q *query) addName(part issue.Part, gap, rest string, chain []string) {
	text := chain[len(chain)-1]
	at, known := q.nameAt[text]
	if !known {
		at, q.nameAt[text] = len(q.names), len(q.names)
		q.names = append(q.names, &name{text: text, isCode: strings.Contains(text, "_") || strings.ContainsFunc(text[1:], unicode.IsUpper)})
	}
	n := q.names[at]
	n.counts[part]++
	n.isCode = n.isCode || part == issue.Inline || part == issue.Code || gap == "." || gap == "::" || strings.HasSuffix(gap, "`") || strings.HasPrefix(rest, "(")
	const mostOwners = 8
	if len(chain) > 1 && len(n.owners) < mostOwners && !slices.Contains(n.owners, chain[len(chain)-2]) {
		n.owners = append(n.owners, chain[len(chain)-2])
	}
}

// addJoined notes that "prefer-const" and "help text" may be PreferConst and help_text.
func (q *query) addJoined(part issue.Part, gap string, run []string) {
	const mostWords, mostJoined = 3, 4000
	for count := 2; count <= min(len(run), mostWords) && len(q.spelled) < mostJoined; count++ {
		key := stemKey(strings.Join(run[len(run)-count:], ""))
		if q.spelled[key] == nil {
			q.spelled[key] = &name{}
		}
		q.spelled[key].counts[part]++
		q.spelled[key].isCode = q.spelled[key].isCode || gap == "-"
	}
}

// named gives the issue's mention of an identifier, and 1 if that is exact, or less.
func (q *query) named(identifier string) (*name, float32) {
	if at, found := q.nameAt[identifier]; found {
		return q.names[at], 0.4 + 0.6*is(q.names[at].isCode)
	}
	if n := q.spelled[stemKey(identifier)]; n != nil && identifier != "" {
		return n, 0.3 + 0.3*is(n.isCode || n.text == "")
	}
	return nil, 0
}

func (q *query) termsIn(identifier string) (terms []*term) {
	for _, word := range words.Split(identifier) {
		if words.IsStop(word) {
			continue
		}
		for _, stem := range words.Terms(word) {
			at, known := q.termAt[stem]
			if !known {
				at, q.termAt[stem] = len(q.terms), len(q.terms)
				q.terms = append(q.terms, &term{stem: stem, word: word, first: at})
			}
			terms = append(terms, q.terms[at])
		}
	}
	return terms
}

func byProminence(a, b *term) int { return cmp.Compare(b.prominence(), a.prominence()) }

func (q *query) keepProminent() {
	slices.SortStableFunc(q.terms, byProminence)
	q.terms, q.termAt = q.terms[:min(len(q.terms), mostTerms)], map[string]int{}
	for i, t := range q.terms {
		q.termAt[t.stem] = i
	}
	q.names = slices.DeleteFunc(q.names, func(n *name) bool { return len(n.text) < 2 || words.IsStop(strings.ToLower(n.text)) && !n.isCode })
	slices.SortStableFunc(q.names, func(a, b *name) int {
		return cmp.Compare(b.prominence()+is(b.isCode)/2, a.prominence()+is(a.isCode)/2)
	})
	q.names, q.nameAt = q.names[:min(len(q.names), mostNames)], map[string]int{}
	for i, n := range q.names {
		q.nameAt[n.text] = i
		key := stemKey(n.text)
		if q.spelled[key] == nil {
			q.spelled[key] = &name{}
		}
		all := q.spelled[key]
		all.text, all.isCode = n.text, all.isCode || n.isCode
		for part, count := range n.counts {
			all.counts[part] += count
		}
	}
}

func (q *query) addPhrases(part issue.Part, sequence []*term) {
	weight := [issue.Parts]float32{issue.Title: 2, issue.Prose: 1, issue.Inline: 1, issue.Code: 0.5, issue.Error: 1, issue.Log: 0.3}[part]
	for i := 1; i < len(sequence); i++ {
		first, hasFirst := q.termAt[sequence[i-1].stem]
		second, hasSecond := q.termAt[sequence[i].stem]
		if !hasFirst || !hasSecond || first == second {
			continue
		}
		key := phrase(int16(first), int16(second))
		q.phrases[key] = max(q.phrases[key], weight)
	}
}

// phrase leaves out the order, since "the size of a header" is headerSize.
func phrase(a, b int16) [2]int16 { return [2]int16{min(a, b), max(a, b)} }
