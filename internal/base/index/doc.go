// Package index keeps a project's words and identifiers searchable, and up to
// date with its files. It never parses, never holds a file's text, and is never
// the only copy of anything: whatever is damaged is built again.
//
// The index is a set of immutable segments and a list of records, one for each
// file. A record says which segment holds the file, and under which number. A
// [Snapshot] is one such list, so a query needs no lock.
//
// # From a write to a query
//
// Suppose that a user saves cart/price.go, which holds this line:
//
//	func taxRate(order Order) int { return order.taxRate }
//
// The next call asks for [Index.Snapshot]. The workspace's scanner reports the
// file, from its watcher or from a sweep, and the update compares the file's
// stamp with that in its record (update.go). The stamps differ, so the file is
// read and hashed (read.go). If the hash were the same as before, only the stamp
// would change. A file that is binary, minified, too large or unreadable gets a
// record that says so, and nothing else.
//
// The builder (builder.go) cuts the text into identifiers, and counts each as
// it is written: taxRate twice, order twice, Order once. The first taxRate
// follows "func", so it is marked as declared (declaration.go). That is a guess
// from a few bytes, and only decides which files are worth parsing.
//
// The first time that the builder meets an identifier, it splits it into words
// and stems them. These are its terms: those of taxRate are the stems of "tax"
// and "rate". At the end of the file, each identifier passes its count and its
// mark on to its terms, so the term for "order" has a count of three. The words
// of the path become terms too, with a "/" before them to keep them apart.
//
// The builder's two dictionaries, of identifiers and of terms, become the two
// tables of a new, small segment (table.go, segment.go). The file's record now
// points there. Its old postings stay in the old segment, but no record points
// to them, so they are dead.
//
// A query for the term "tax" looks it up in each segment, drops the dead
// postings, and turns the others' numbers into file IDs (query.go). The names of
// a table are stored as one text, so a search for a part of an identifier is a
// substring search over that text.
//
// # Before there is an index
//
// A call that only looks for a literal asks for [Index.Preview] (preview.go). On a
// large project with no index, that reads each file once, indexes the few that hold
// the literal, and finds any other word by reading files again. After three such
// calls the next one waits for the index, so that a burst of them cannot starve it.
//
// # Saving and compacting
//
// The answer does not wait for the disk. In the background, the saver writes the
// new segment and then replaces the manifest, which lists the records (saver.go,
// disk.go, manifest.go). If another process is saving, this one leaves it at
// that, and the only cost is that the file may be read again later.
//
// Segments are never merged. When there are too many small ones, or one is
// mostly dead, an update retires them by reading their live files again.
package index
