package search

import (
	"slices"
	"strings"
	"unicode"

	"pith/internal/base/source"
	"pith/internal/base/words"
)

// maxConcepts bounds the words of a query that count; a set of them is a uint32.
const maxConcepts = 32

// concept is one word of the query, with the terms that can stand for it.
type concept struct {
	word   string
	forms  []form
	weight float64 // its share of the query, by how rare it is
}

// form is a term, and how surely it means its concept.
type form struct {
	term      string
	certainty float64
}

// name is an identifier that the query spells out.
type name struct {
	written string // its last part, as in the query
	bare    string // that part with no case or separators
	owner   string // the part before, bare
}

type query struct {
	concepts []concept
	names    []name
	whole    string // all of it, bare: "cart total" spells Cart.total
	isLookUp bool   // the query is one name and nothing else
	words    []string
	wanted   source.Role
}

func parseQuery(text string, ranking *Ranking) *query {
	q := &query{whole: bare(text)}
	q.readNames(text)
	all := words.Split(text)
	telling := slices.DeleteFunc(slices.Clone(all), IsFiller)
	if q.isLookUp || len(telling) == 0 {
		telling = all
	}
	var stems []string
	for _, word := range telling {
		terms := words.Terms(word)
		if len(terms) == 0 || len(q.concepts) == maxConcepts || slices.Contains(stems, terms[0]) && len(terms) == 1 {
			continue
		}
		stems = append(stems, terms[0])
		q.concepts = append(q.concepts, newConcept(word, terms, ranking))
	}
	q.words = all
	q.joinNeighbours(all, ranking)
	if q.wanted = rolesAskedFor(stems); slices.Contains(all, "generated") {
		q.wanted |= source.Generated
	}
	return q
}

func newConcept(word string, terms []string, ranking *Ranking) concept {
	c := concept{word: word}
	if c.add(terms[len(terms)-1], 1); len(terms) > 1 {
		c.add(terms[0], ranking.Abbreviation)
	}
	for _, other := range words.OtherSpellings(word) {
		c.add(words.Stem(other), ranking.Abbreviation)
	}
	return c
}

func (c *concept) add(term string, certainty float64) {
	if certainty > 0 && !slices.ContainsFunc(c.forms, func(f form) bool { return f.term == term }) {
		c.forms = append(c.forms, form{term, certainty})
	}
}

// joinNeighbours lets "web socket" find websocket, and "server sent events" sse.
func (q *query) joinNeighbours(all []string, ranking *Ranking) {
	join := func(parts []string, term string, certainty float64) {
		for i := range q.concepts {
			if slices.Contains(parts, q.concepts[i].word) {
				q.concepts[i].add(term, certainty)
			}
		}
	}
	for i := range min(len(all), 2*maxConcepts) {
		if i >= 1 {
			join(all[i-1:i+1], words.Stem(all[i-1]+all[i]), ranking.Compound)
		}
		if i >= 2 && !slices.ContainsFunc(all[i-2:i+1], IsFiller) {
			join(all[i-2:i+1], all[i-2][:1]+all[i-1][:1]+all[i][:1], ranking.Abbreviation)
		}
	}
}

// readNames finds the words that are written as code is: Cart.total, max_age.
func (q *query) readNames(text string) {
	const mostNames = 6
	fields := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("`'\"(),;", r) })
	fields = slices.DeleteFunc(fields, func(field string) bool { return len(fields) > 1 && isLookUpWord(field) })
	q.isLookUp = len(fields) == 1
	for i, field := range fields {
		parts := strings.FieldsFunc(field, func(r rune) bool { return strings.ContainsRune(".:/#\\>?!", r) })
		if len(parts) == 0 || len(q.names) == mostNames {
			continue
		}
		found := name{written: parts[len(parts)-1], bare: bare(parts[len(parts)-1])}
		if len(parts) > 1 {
			found.owner, q.whole = bare(parts[len(parts)-2]), ""
		}
		if found.bare != "" && (q.isLookUp || found.owner != "" || looksLikeCode(found.written, i == 0)) {
			q.names = append(q.names, found)
		}
	}
	q.isLookUp = q.isLookUp && len(q.names) > 0
}

func looksLikeCode(word string, startsSentence bool) bool {
	if !strings.ContainsFunc(word, unicode.IsLower) {
		return strings.Contains(word, "_")
	}
	if startsSentence {
		word = word[1:]
	}
	return strings.Contains(word, "_") || !strings.Contains(word, "-") && strings.ContainsFunc(word, unicode.IsUpper)
}

// bare is a name in no case style.
func bare(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// isBare reports whether bare(name) is wanted, and allocates only past ASCII.
func isBare(name, wanted string) bool {
	at := 0
	for i := range len(name) {
		switch b := name[i]; {
		case b >= 0x80:
			return bare(name) == wanted
		case (b|0x20)-'a' >= 26 && b-'0' >= 10:
		case at == len(wanted) || wanted[at] != b|0x20:
			return false
		default:
			at++
		}
	}
	return at == len(wanted)
}
