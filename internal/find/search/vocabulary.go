package search

import "pith/internal/base/words"

// IsFiller is the words that make a question and say nothing of its subject.
func IsFiller(word string) bool {
	return words.IsStop(word) || words.Among(word, "being done them those could would via across between through within using used per each"+
		" other work works happen happens implemented defined")
}

// isLookUpWord is what people write around a name when they want its definition.
func isLookUpWord(word string) bool {
	return words.Among(word, "where is the of find show definition defined declaration declared class func function def fn type struct interface enum trait method")
}
