package notebook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/tailscale/hujson"
)

// The types of cell.
const (
	Code     = "code"
	Markdown = "markdown"
	Raw      = "raw"
)

// Notebook is a notebook's JSON, with every blank in it.
type Notebook struct {
	root  hujson.Value
	list  *hujson.Array
	cells []cell
}

// cell has its source without the line endings after it, which a script does not show.
type cell struct{ kind, source string }

// Is reports whether a file has a notebook's name.
func Is(file string) bool { return strings.EqualFold(path.Ext(file), ".ipynb") }

// Show is the script of a notebook. Any other file's text comes back as it is,
// and so does that of a notebook that cannot be parsed.
func Show(file string, text []byte) []byte {
	if book := Open(file, text); book != nil {
		return book.Script()
	}
	return text
}

// Open is nil for all but a notebook that can be parsed.
func Open(file string, text []byte) *Notebook {
	if !Is(file) {
		return nil
	}
	book, _ := Parse(text) // the outline and validate say what is wrong
	return book
}

// Parse reads a notebook of format 4.
func Parse(text []byte) (*Notebook, error) {
	// The other parser also takes comments, and has no limit on nesting.
	if !json.Valid(text) {
		return nil, errors.New("it is not valid JSON")
	}
	root, err := hujson.Parse(text)
	if err != nil {
		return nil, err
	}
	n := &Notebook{root: root}
	if n.list, _ = valueOf(member(&root, "cells")).(*hujson.Array); n.list == nil {
		return nil, errors.New(`it has no list of "cells", as format 4 has`)
	}
	for i := range n.list.Elements {
		kind, _ := stringOf(member(&n.list.Elements[i], "cell_type"))
		source, isText := sourceOf(&n.list.Elements[i])
		if kind != Code && kind != Markdown && kind != Raw || !isText || strings.ContainsRune(source, 0) {
			return nil, fmt.Errorf("cell %d is not code, markdown or raw with a source of text", i+1)
		}
		n.cells = append(n.cells, cell{kind, trimEndings(source)})
	}
	return n, nil
}

func trimEndings(source string) string { return strings.TrimRight(source, "\r\n") }

// member follows keys through objects, or gives nil. Of two with one key the last counts, as in Python.
func member(value *hujson.Value, keys ...string) *hujson.Value {
	for _, key := range keys {
		object, _ := valueOf(value).(*hujson.Object)
		if value = nil; object == nil {
			return nil
		}
		for i := range object.Members {
			if name, _ := stringOf(&object.Members[i].Name); name == key {
				value = &object.Members[i].Value
			}
		}
	}
	return value
}

func valueOf(value *hujson.Value) hujson.ValueTrimmed {
	if value == nil {
		return nil
	}
	return value.Value
}

func stringOf(value *hujson.Value) (text string, isString bool) {
	if literal, _ := valueOf(value).(hujson.Literal); literal.Kind() == '"' {
		return literal.String(), true
	}
	return "", false
}

// sourceOf joins a cell's source, which is one string or a list of them.
func sourceOf(cell *hujson.Value) (source string, isText bool) {
	list, isList := valueOf(member(cell, "source")).(*hujson.Array)
	if !isList {
		return stringOf(member(cell, "source"))
	}
	var joined strings.Builder
	for i := range list.Elements {
		line, isString := stringOf(&list.Elements[i])
		if !isString {
			return "", false
		}
		joined.WriteString(line)
	}
	return joined.String(), true
}

// language is the kernel's, in one word.
func (n *Notebook) language() string {
	ofKernel, _ := stringOf(member(&n.root, "metadata", "kernelspec", "language"))
	ofInfo, _ := stringOf(member(&n.root, "metadata", "language_info", "name"))
	words := strings.FieldsFunc(strings.ToLower(cmp.Or(ofInfo, ofKernel)), func(r rune) bool { return r <= ' ' || r == ')' })
	if len(words) == 0 || strings.Contains(words[0], "python") {
		return "python"
	}
	return words[0]
}

// Script is the cells' source, each after a marker.
func (n *Notebook) Script() []byte {
	var script bytes.Buffer
	script.WriteString(headerStart + n.language() + headerEnd + "\n")
	for _, c := range n.cells {
		script.WriteString("\n" + markerOf(c.kind) + "\n")
		for line := range strings.Lines(c.source) {
			if looksLikeMarker(line) {
				script.WriteByte('#')
			}
			script.WriteString(line)
		}
		if c.source != "" {
			script.WriteByte('\n')
		}
	}
	return script.Bytes()
}
