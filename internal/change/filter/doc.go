// Package filter shortens command output and logs to what an agent needs: every
// failure, the totals, the start and the end. It reads a stream once, in
// bounded memory. It never leaves a line out without saying so, and never
// rewords what the user asked to see.
//
// The work has two halves. [Read] turns a stream of any length into a digest,
// which is all that might be shown. [Output.Show] chooses from the digest what
// fits a budget.
//
// # Reading
//
// Take this output of go test -v, with many more passing tests like the first:
//
//	=== RUN   TestTax
//	    cart_test.go:9: rate is 8
//	--- PASS: TestTax (0.00s)
//	=== RUN   TestTotal
//	    cart_test.go:20: got 2, want 3
//	--- FAIL: TestTotal (0.00s)
//	FAIL
//	FAIL	shop/cart	0.007s
//
// The first megabyte is searched for each rule's signs (rule.go). It holds
// "--- FAIL: ", so rules/go-test.toml applies. One goroutine cuts the stream
// into lines, removes colours and redrawn text, and looks for words such as
// "error" (batch.go, lines.go, severity.go). The scanner takes the lines in
// order, and tries the rules on each (scanner.go).
//
// Line 1 matches the rule's holds, so line 2 is held under the name TestTax.
// Line 3 releases that name, which drops what was held, and adds one to the
// tally "tests passed". Lines 4 and 5 are held in the same way. Line 6 starts a
// failure block with the name TestTotal, so the held line joins the block. Line
// 7 ends the block, and is noise. Line 8 is a total.
//
// A finished block ranks its lines as essential, detail or filler (block.go,
// rank.go), and becomes an item of the digest (digest.go). A block with the same
// text as an earlier one only adds to that one's count.
//
// A line that no rule claims is still judged. If it has a word for an error or a
// warning, it starts a block that takes the indented lines after it, and blocks
// that differ only in their numbers are grouped (similar.go). A line that starts
// with a place in a file needs no such word (place.go). It is a message, which
// ranks below the failures, since logs name places too. Of the other lines, the
// digest keeps the first and the last (headtail.go), and those whose shape is
// rare (outliers.go). So a tool with no rule still has its errors shown.
//
// # Showing
//
// The selection spends the budget in a fixed order (selection.go): the totals,
// the very start and end, the essential lines of every failure, their details,
// the messages, more of the start and end, the outliers, a few warnings, and the
// filler. If something failed and no rule described it, what is left goes to all
// lines that are not routine. The chosen lines are printed in the order of their
// blocks. With 200 passing tests, that gives:
//
//	--- FAIL: TestTotal (0.00s)
//	    cart_test.go:20: got 2, want 3
//	FAIL	shop/cart	0.007s
//	[tests passed: 200]
//
// A note after them counts the lines that were left out, and gives the call that
// shows them (excerpt.go) from the saved output (saved.go). If the whole text is
// no longer than the excerpt with its note, it is shown instead.
//
// Text that was asked for, such as a diff or the output of cat, is paged and not
// filtered. [ModeFor] tells such commands from others.
package filter
