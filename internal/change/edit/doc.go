// Package edit changes a project's files, all or nothing, and takes changes
// back. It never alters a byte that it was not asked to, writes outside the
// root or into .git or .pith, or guesses which file is meant.
//
// # One edit
//
// Suppose that cart.py is saved with CRLF line endings, and that a [Request] has
// one [Replace] step, whose texts are written with LF:
//
//	Old: "def total(self):\n"
//	New: "def total(self, tax):\n"
//
// [Editor.Apply] first resolves each path, and refuses one that may not be
// written (paths.go). It locks the files, in an order that is the same for every
// process (lock.go), and reads them into a draft (draft.go). Every step works on
// the draft, in memory, and sees what the steps before it did. If any step
// fails, the draft is dropped and no file has changed.
//
// The step decodes the file and looks for the old text (match.go). CRLF matches
// LF, so it is found. Failing that, typographic quotes, dashes and spaces would
// match plain ones. With no match, the error shows the closest lines
// (closest.go), and with several it lists them, unless the step asks for all.
// The one match becomes a splice: a range of bytes, and the text to put there,
// which takes the file's CRLF (endings.go). The draft makes the splice, and
// encodes the result as the file was encoded.
//
// Both versions are then outlined and compared (describe.go). The [Result] says
// which lines and symbols changed, that total has a new signature, and which
// syntax errors the file did not have before. A dry run takes no lock, and ends
// here.
//
// The commit has three steps (commit.go). The [Journal] records the intent, with
// both versions of each file. Then each new version is written beside its file,
// and only when all are written are they renamed into place (disk.go). Last, the
// journal marks the intent as done, which makes it an entry that can be undone.
//
// # After a crash
//
// An intent that is not done, and whose locks are free, has lost its process.
// [Editor.Recover], or the next edit of one of its files, compares each file
// with the two recorded versions. If no file is still waiting for its new
// version, the intent is marked as done. Otherwise the files that were written
// get their old version back. A file that holds neither version is left alone.
//
// # Undo, and new kinds of step
//
// [Editor.Undo] goes through the same draft and commit, and is an entry of its
// own (undo.go). If cart.py has changed since, a three-way merge keeps the later
// changes, and the undo is refused if they touch the same lines.
//
// A new kind of step is a [Kind] and a case in applyStep that returns splices.
// The locks, encodings, description, journal and undo then apply to it as they
// are.
package edit
