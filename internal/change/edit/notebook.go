package edit

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"pith/internal/base/linediff"
	"pith/internal/base/notebook"
	"pith/internal/base/text"
)

const (
	// tagJSON marks a change to a notebook that was made to its JSON, and not to its cells' source.
	tagJSON         = "in the notebook's JSON"
	tagStaleOutputs = "its outputs are from before this edit"
)

// isJSON tells the whole text of a notebook from a script of its cells.
func isJSON(content string) bool {
	return strings.HasPrefix(strings.TrimLeft(content, "\ufeff \t\r\n"), "{")
}

// newContent makes a notebook of a script that is given for one.
func newContent(path, content string) []byte {
	if notebook.Is(path) && !isJSON(content) && content != "" {
		return notebook.New([]byte(content))
	}
	return []byte(content)
}

// notebookFor is the notebook whose script a step works on, or nil. A step works
// on the JSON if it gives all of that, or quotes text that only the JSON has.
func notebookFor(step Step, content []byte) (book *notebook.Notebook, onJSON bool) {
	if book = notebook.Open(step.Path, content); book == nil {
		return nil, false
	}
	if step.Kind == Replace && step.Symbol == "" {
		inScript, _ := findMatches(book.Script(), step.Old)
		inJSON, _ := findMatches(content, step.Old)
		onJSON = len(inScript) == 0 && len(inJSON) > 0
	}
	if onJSON = onJSON || step.Kind == Overwrite && isJSON(step.New); onJSON {
		return nil, true
	}
	return book, false
}

// toJSON carries a changed script back into its notebook.
func (doc *document) toJSON(book *notebook.Notebook, script []byte) ([]byte, error) {
	if header, _, _ := bytes.Cut(doc.text, []byte("\n")); !bytes.HasPrefix(script, header) && notebook.Language(script) != "" {
		return nil, fmt.Errorf("line 1 of %s only describes the notebook, and cannot be changed; quote text of a cell", doc.path)
	}
	updated := book.Update(script, nil)
	if updated.Stale > 0 {
		doc.tag(tagStaleOutputs)
	}
	if updated.Dropped > 0 {
		doc.tag("removed " + text.Plural(updated.Dropped, "cell") + " with outputs")
	}
	return updated.JSON, nil
}

// mergeNotebook undoes a change to cells' source, though the notebook has been run or
// changed since. Merging the JSON by lines could leave a comma out, or split a cell.
func mergeNotebook(path string, before, after, now []byte) (merged []byte, err error) {
	var books [3]*notebook.Notebook
	var encoding text.Encoding
	for i, data := range [][]byte{before, after, now} {
		var decoded []byte
		decoded, encoding, _ = text.Decode(data)
		if books[i] = notebook.Open(path, decoded); books[i] == nil {
			return merge(path, before, after, now)
		}
	}
	earlier := books[0].Script()
	if !books[1].DiffersOnlyInCells(books[0]) {
		if merged, err = merge(path, before, after, now); err != nil {
			return nil, errors.New("it conflicts with a later change in the JSON of " + path)
		}
		if decoded, _, _ := text.Decode(merged); notebook.Open(path, decoded) == nil {
			return nil, fmt.Errorf("%s has changed since, and would be no valid notebook", path)
		}
		return merged, nil
	}
	script, conflict := linediff.Merge(string(books[1].Script()), string(earlier), string(books[2].Script()))
	if conflict > 0 {
		return nil, fmt.Errorf("it conflicts with a later change at %s:%d", path, conflict)
	}
	return encoding.Encode(books[2].Update([]byte(script), books[0]).JSON)
}
