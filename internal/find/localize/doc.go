// Package localize ranks a project's functions by how likely the fix for an
// issue is to change them. It never needs a download or a stored graph, and no
// rule in it names a project. It has no use for a static model, whose signals
// gained nothing in the fit.
//
// Each stage measures some signals (signals.go) and adds them up by weights that
// `go run ./bench localization-fit` has fitted (weights.json). Take this issue,
// in examples/shop:
//
//	Sales tax is a cent too high
//	Calling `Cart.Tax` on a cart of 0.10 gives 0.02.
//
// Package issue has split it into a title, prose and inline code. From those,
// query.go takes the terms (sal, tax, cent, high…), the identifiers as written
// (Cart, Tax), the pairs of neighbouring terms, and from code and error messages
// every three identifiers in a row.
//
// The first stage weighs each term (terms.go). "tax" counts most: it is rare in
// the project, comes early, is said twice and is part of a declared name.
// "calling" and "gives" are in most reports, and count for almost nothing.
//
// The second stage scores every file from the index alone (files.go): by BM25
// over the weighted terms, by its name, by the identifiers that it declares, and
// by its kind. A frame or a path is matched to files by its last names and its
// function (places.go), so it may come from another machine. The call graph
// adds the files that a named function or a failing test calls into (calls.go).
// The best 30 files are read, with the three tests that match best.
//
// The third stage scores the units of each file: its outermost functions, and
// what lies between them (scan.go, functions.go). A word that every function of
// the file has does not choose among them, so rarity is measured again here.
// Cart.Tax is named with its owner, and so passes some of its relevance along its
// edges (edges.go): to Cents.Percent, which it calls. A softmax turns the scores
// into each unit's share of its file.
//
// The fourth stage scores the files again, now with what their best units showed,
// and a softmax gives each file's probability (rank.go). Hits are then taken one
// at a time, each for what it adds to the chance of showing the right function
// and the right file. The first file's probability, calibrated, is the ranking's
// confidence.
package localize
