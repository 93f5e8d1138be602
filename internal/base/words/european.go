package words

import (
	"slices"
	"strings"
	"unicode"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/hungarian"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/norwegian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/romanian"
	"github.com/blevesearch/snowballstem/russian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/swedish"
	"golang.org/x/text/unicode/norm"

	"pith/internal/base/scan"
)

// plainLetters spells the letters that Unicode does not take apart into a base and a mark.
var plainLetters = strings.NewReplacer("ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ı", "i", "ς", "σ", "ё", "е")

// Fold takes the accents off a lower-case text's Latin and Greek letters. In other
// scripts a mark makes another letter, and stays.
func Fold(text string) string {
	if scan.IsASCII(text) {
		return text
	}
	var base rune
	return plainLetters.Replace(norm.NFC.String(strings.Map(func(r rune) rune {
		if !unicode.Is(unicode.Mn, r) {
			base = r
		} else if unicode.In(base, unicode.Latin, unicode.Greek) {
			return -1
		}
		return r
	}, norm.NFD.String(text))))
}

type snowball func(*snowballstem.Env) bool

func (stem snowball) of(word string) string {
	env := snowballstem.NewEnv(word)
	stem(env)
	return Fold(env.Current())
}

// stemPastASCII stems Cyrillic as Russian, and a word with accents as if it had none.
func stemPastASCII(word string) string {
	// Ideographs are many, and have neither accents nor endings.
	if word[0] > 0xE1 {
		return word
	}
	word = Fold(word)
	if strings.ContainsFunc(word, func(r rune) bool { return unicode.Is(unicode.Cyrillic, r) }) {
		return snowball(russian.Stem).of(word)
	}
	return Trim(word)
}

// languages is those that share their alphabet with English. A word alone does
// not say which it is in, so the index stems them all as English, and a query
// makes up for it. common is words that neither English nor code has.
var languages = []struct {
	stem   snowball
	common string
}{
	{german.Stem, "und nicht wird werden wo wie ein eine einer mit von für ist beim"},
	{french.Stem, "le les une où est dans pour avec sont qui quand"},
	{spanish.Stem, "los las una dónde donde cómo cuando para por que"},
	{portuguese.Stem, "uma onde não quando para por que são"},
	{italian.Stem, "il gli una dove viene della delle che quando"},
	{dutch.Stem, "het een waar wordt worden niet voor"},
	{swedish.Stem, "och inte hur att för när"},
	{danish.Stem, "og ikke hvor hvordan af"},
	{norwegian.Stem, "og ikke hvor hvordan av"},
	{finnish.Stem, "missä miten että kun"},
	{hungarian.Stem, "hol hogyan egy és az"},
	{romanian.Stem, "unde este și pentru"},
}

// Inflector finds the other forms of a query's words, in European languages.
type Inflector struct {
	evident []snowball // the languages that the query shows signs of
	// termsStarting lists the project's terms that start with a prefix.
	termsStarting func(prefix string) []string
}

// NewInflector takes all the words of a query, in lower case.
func NewInflector(query []string, termsStarting func(prefix string) []string) *Inflector {
	in := &Inflector{termsStarting: termsStarting}
	for _, language := range languages {
		// One word in a long English text is an accident.
		const oneIn = 25
		signs := 0
		for _, word := range query {
			if Among(word, language.common) {
				signs++
			}
		}
		if signs > len(query)/oneIn {
			in.evident = append(in.evident, language.stem)
		}
	}
	return in
}

// Forms gives the project's terms that share a word's Snowball stem. Where the
// query shows no language, any may be meant, but only by a word that has accents
// or that the project lacks: English is left as it is.
func (in *Inflector) Forms(word string, isInProject bool) (forms []string) {
	const shortestStem, mostForms = 4, 8
	stemmers := in.evident
	if len(stemmers) == 0 && (!isInProject || Fold(word) != word) {
		for _, language := range languages {
			stemmers = append(stemmers, language.stem)
		}
	}
	starting := map[string][]string{}
	for _, stemmer := range stemmers {
		stem := stemmer.of(word)
		if len(stem) < shortestStem || !scan.IsASCII(stem) {
			continue
		}
		if _, known := starting[stem]; !known {
			starting[stem] = append(in.termsStarting(stem), Stem(stem))
		}
		for _, term := range starting[stem] {
			// English stemming has cut some endings short, such as the Spanish "ación".
			if len(forms) < mostForms && term != Stem(word) && !slices.Contains(forms, term) &&
				(term == Stem(stem) || stemmer.of(term) == stem || stemmer.of(term+"ión") == stem || stemmer.of(term+"e") == stem) {
				forms = append(forms, term)
			}
		}
	}
	return forms
}
