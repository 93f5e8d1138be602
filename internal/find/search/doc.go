// Package search finds code by what it is about, by a regular expression, or
// by its path. It never keeps anything between calls, so an answer is the same
// warm or cold.
//
// # Ranked search
//
// [Code] ranks files from the index alone, and then reads only the best of them
// to rank their symbols. Take this query, in examples/shop:
//
//	where is the sales tax calculated
//
// First the query is parsed (query.go). The filler words "where", "is" and
// "the" are dropped, and each of the other three becomes a concept. A concept
// holds the terms that can stand for it: the word's stem, its usual
// abbreviations, and the word joined to its neighbour, so that "sales tax" also
// finds salestax. A query in another European language also gets the project's
// other forms of its words. A word that is written as code, such as Cart.Tax, would also
// be kept as a name. This query has none.
//
// Next every file is scored from the postings of those terms (candidates.go).
// Each concept gets a share of the query, which is larger for a rarer word and
// zero for one that no file holds. A file scores by BM25 over its text, and
// gains if the terms are in the names that it seems to declare, in its own name
// or in its folder. Here cart/cart.go gets 0.43 for its text and 0.05 for
// declaring Tax. The score is multiplied by a weight for the kind of file and
// for its overlays (ranking.go), which halves that of cart/cart_test.go.
//
// Then the best files, twenty unless more hits are wanted, are read and
// outlined (code.go). Each occurrence of a concept (termmatcher.go) goes to the
// innermost symbol around it. That symbol, or a stretch of text outside any
// symbol, is a passage (passages.go). A passage scores for the concepts in its
// text, and gains for those in its name, in its owner's name, in its doc comment
// and close to each other. Cart.Tax has "tax" in its name and "sales tax" in its
// comment, and adds 0.86 to its file's score.
//
// Last, the passages of all files are sorted together. Each further passage of
// one file loses a part of its score, so that the top hits come from several
// files. A hit shows its signature and the lines that add the most of the query
// (lines.go). With --explain, the reply gives the sum:
//
//	cart/cart.go:26-32 Cart.Tax
//	  score 1.410 = file text 0.43 + declared names 0.05 + other symbols and header 0.07 + symbol 0.86
//
// A query that is only a name, such as Cart.Tax, is a look-up (names.go). The
// name is tried in each case style, and its definition gains enough to come
// before its uses. A query that matches no file is tried again as a literal. A
// semantic search is the same ranking with one more part in each score, which
// [Meaning] supplies. [Ranking] holds the weights.
//
// A query of several lines or many words, a complaint or a frame of a stack trace is ranked
// by package localize instead (pasted.go), and its result says how sure it is of
// its first hit.
//
// Package answer then turns the hits into a full reply.
//
// # Patterns and paths
//
// [Exact] takes from a pattern the literals that every match must hold: for
// `func \w+Total`, these are "func " and "Total". The index names the files
// whose identifiers hold those words, and only they are read and matched.
//
// [Files] matches a glob or words against the paths in the index, and reads no
// file.
package search
