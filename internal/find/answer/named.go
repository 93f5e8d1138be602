package answer

import (
	"slices"
	"strings"
	"unicode"

	"pith/internal/base/source"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/text"
	"pith/internal/find/search"
	"pith/internal/find/symbol"
)

// name is a word of the query with its definitions, the likeliest first.
type name struct {
	written    string
	places     []Place
	isFunction bool
}

// isQuestion tells what someone asks from what they paste, where the ranking
// knows better which names matter.
func isQuestion(query string) bool {
	const mostWords = 60
	return !strings.Contains(strings.TrimSpace(query), "\n") && len(strings.Fields(query)) <= mostWords
}

// named finds the symbols that a question spells out. The ranking alone answers a look-up of one name.
func (b *builder) named(hits []search.Hit) (names []name) {
	const mostNames = 12
	fields := strings.FieldsFunc(b.Query, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;|", r) })
	if !isQuestion(b.Query) || len(fields) < 2 || len(hits) > 0 && hits[0].IsAsked {
		return nil
	}
	// Among names, a plain word is one too.
	b.isList = !slices.ContainsFunc(fields, search.IsFiller) && 2*count(fields, func(field string) bool { return looksLikeCode(field, false) }) >= len(fields)
	from, goal, _ := endsOf(b.Query, nil)
	for i, field := range fields {
		written := strings.TrimSuffix(strings.Trim(field, "`'\"()[]<>?!.:-→"), "'s")
		written, _, _ = strings.Cut(written, "(")
		isKnown := slices.ContainsFunc(names, func(other name) bool { return other.written == written })
		// So is one that is a whole end of a flow, with no article: "how does render reach flush".
		isEnd := (written == from || written == goal) && (i == 0 || !slices.Contains([]string{"a", "an", "the"}, strings.ToLower(fields[i-1])))
		if written == "" || isKnown || !b.isList && !isEnd && !looksLikeCode(field, i == 0 || strings.HasSuffix(fields[i-1], ".")) {
			continue
		}
		if len(names) == mostNames {
			b.Notes = append(b.Notes, "only the first "+text.Plural(mostNames, "name")+" were looked up")
			break
		}
		found := b.define(written, hits)
		if len(found.places) == 0 && unicode.IsLower(rune(written[0])) && strings.Contains(written, ".") && looksLikeCode(symbol.Name(written), false) {
			found = b.define(symbol.Name(written), hits) // its owner is a variable, as in c.BindJSON
		}
		// "Array" in a sentence is a word, unless the ranking too has come to that definition.
		isWord := !b.isList && !found.isFunction && !looksLikeCode(field, true)
		if len(found.places) > 0 && (!isWord || keysOf(found.places[0], hits) != nil) {
			names = append(names, found)
		}
	}
	return names
}

func count[T any](items []T, passes func(T) bool) (n int) {
	for _, item := range items {
		if passes(item) {
			n++
		}
	}
	return n
}

func looksLikeCode(field string, startsSentence bool) bool {
	word := strings.Trim(field, "'\"[]<>?!.:")
	switch {
	case strings.ContainsAny(word, "`_.:#") || strings.HasSuffix(word, "()"):
		return true
	case !strings.ContainsFunc(word, unicode.IsLower), strings.Contains(word, "-"):
		return false
	case startsSentence:
		word = word[1:]
	}
	return strings.ContainsFunc(word, unicode.IsUpper)
}

// define lets the ranking choose among namesakes, since it has seen the rest of the query.
func (b *builder) define(written string, hits []search.Hit) name {
	const mostNamesakes = 4
	found, _ := symbol.Find(b.ctx, b.view, symbol.Query{ // fails only once the call is cancelled
		NamePath: written, Within: b.Scope, SkipBundles: true, ExceptKinds: []string{decl.Heading, decl.Key, decl.Element, decl.Selector},
	})
	matches := found.Matches
	if own := slices.DeleteFunc(slices.Clone(matches), func(m symbol.Match) bool { return source.RoleOf(m.Path) != 0 }); len(own) > 0 {
		matches = own
	}
	placeOfMatch := func(m symbol.Match) Place {
		return Place{m.Path, m.Symbol().Start, m.Symbol().End, m.Symbol().Qualified}
	}
	rank := func(m symbol.Match) int {
		if at := slices.IndexFunc(hits, func(hit search.Hit) bool { return placeOf(hit) == placeOfMatch(m) }); at >= 0 {
			return at
		}
		return len(hits)
	}
	slices.SortStableFunc(matches, func(x, y symbol.Match) int { return rank(x) - rank(y) })
	defined := name{written: written, isFunction: len(matches) > 0 && decl.IsCallable(matches[0].Symbol().Kind)}
	for _, match := range matches[:min(len(matches), mostNamesakes)] {
		defined.places = append(defined.places, placeOfMatch(match))
	}
	if len(matches) > mostNamesakes {
		b.Notes = append(b.Notes, written+" has "+text.Plural(len(matches), "definition")+"; Owner."+symbol.Name(written)+" picks one")
	}
	return defined
}
