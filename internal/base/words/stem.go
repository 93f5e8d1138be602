package words

import (
	"bytes"

	"pith/internal/base/scan"
)

// Stem cuts the endings off a lower-case word, so that its forms meet: validate,
// validator and validation are all valid. The stem of an ASCII word is a start
// of it, which lets a scan of text reject words by their first letters.
func Stem(word string) string {
	if !scan.IsASCII(word) {
		return stemPastASCII(word)
	}
	return Trim(word)
}

// Trim cuts off only English endings. What is left is a start of the word in any
// script, for a search by substrings.
func Trim(word string) string { return word[:stemLength([]byte(word))] }

// ending is a suffix, and the fewest letters that must stay before it.
type ending struct {
	suffix string
	least  int
}

// endings lists them by their last letter, longest first.
var endings = [26][]ending{
	'c' - 'a': {{"ic", 5}},
	'd' - 'a': {{"ied", 3}, {"ed", 3}},
	'e' - 'a': {{"able", 4}, {"ible", 4}, {"ance", 5}, {"ence", 5}, {"ive", 5}, {"ie", 4}, {"e", 3}},
	'g' - 'a': {{"ing", 3}},
	'i' - 'a': {{"enci", 5}, {"iti", 5}, {"i", 3}},
	'l' - 'a': {{"al", 5}},
	'n' - 'a': {{"ion", 4}},
	'r' - 'a': {{"er", 3}, {"or", 3}},
	't' - 'a': {{"ment", 4}, {"icat", 5}, {"ent", 6}, {"at", 4}},
	'y' - 'a': {{"ency", 5}, {"ity", 5}, {"y", 3}},
	'z' - 'a': {{"iz", 4}},
}

func stemLength(word []byte) int {
	word = word[:singularLength(word)]
	for len(word) > 3 && word[len(word)-1]-'a' < 26 {
		length := withoutEnding(word)
		if length == len(word) {
			break
		}
		word = word[:length]
	}
	// Endings double a last consonant: logging, mapper, cancelled.
	if n := len(word); n > 3 && word[n-1] == word[n-2] && bytes.IndexByte([]byte("bdglmnprt"), word[n-1]) >= 0 && (n > 5 || word[n-1] != 'l') {
		return n - 1
	}
	return len(word)
}

func singularLength(word []byte) int {
	n := len(word)
	switch {
	case n < 4 || word[n-1] != 's' || word[n-2] == 's' || word[n-2] == 'u':
		return n
	case n > 5 && string(word[n-3:]) == "ies":
		return n - 2
	default:
		return n - 1
	}
}

func withoutEnding(word []byte) int {
	for _, ending := range endings[word[len(word)-1]-'a'] {
		length := len(word) - len(ending.suffix)
		if length >= ending.least && string(word[length:]) == ending.suffix && hasVowel(word[:length]) {
			return length
		}
	}
	return len(word)
}

func hasVowel(letters []byte) bool {
	for _, b := range letters {
		if b == 'a' || b == 'e' || b == 'i' || b == 'o' || b == 'u' || b == 'y' {
			return true
		}
	}
	return false
}
