package notebook

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/zeebo/xxh3"
)

// Updated is a notebook's new JSON, and what became of its outputs.
type Updated struct {
	JSON []byte
	// Stale counts the changed cells that keep outputs of their old source, and
	// Dropped the removed cells that had outputs or attachments.
	Stale, Dropped int
}

// New makes a Python notebook of a script.
func New(script []byte) []byte {
	const empty = "{\n \"cells\": [],\n \"metadata\": {\n  \"language_info\": {\n   \"name\": \"python\"\n  }\n },\n \"nbformat\": 4,\n \"nbformat_minor\": 5\n}\n"
	book, _ := Parse([]byte(empty)) // a constant
	return book.Update(script, nil).JSON
}

// Update gives the notebook the cells of a script. A cell that it lacks is taken
// whole from an earlier version of it, if one is given and has that cell.
func (n *Notebook) Update(script []byte, earlier *Notebook) Updated {
	cells := cellsOf(script)
	from, fromEarlier := origins(n.cells, cells), slices.Repeat([]int{-1}, len(cells))
	if earlier != nil {
		fromEarlier = origins(earlier.cells, cells)
	}
	var updated Updated
	w, kept := n.writer(), make([]bool, len(n.cells))
	values := make([]hujson.Value, len(cells))
	for i, c := range cells {
		switch {
		case from[i] >= 0:
			if values[i], kept[from[i]] = n.list.Elements[from[i]], true; c != n.cells[from[i]] {
				values[i] = w.withSource(values[i], c.source)
				updated.Stale += count(hasAny(&values[i], "outputs"))
			}
		case fromEarlier[i] >= 0 && !w.ids[idOf(&earlier.list.Elements[fromEarlier[i]])]:
			if values[i] = earlier.list.Elements[fromEarlier[i]]; c != earlier.cells[fromEarlier[i]] {
				values[i] = w.withSource(values[i], c.source)
			}
		default:
			values[i] = w.newCell(c)
		}
	}
	for i := range n.list.Elements {
		old := &n.list.Elements[i]
		updated.Dropped += count(!kept[i] && (hasAny(old, "outputs") || hasAny(old, "attachments")))
	}
	root := n.root.Clone()
	member(&root, "cells").Value = w.refill(n.list, values, 1)
	updated.JSON = root.Pack()
	return updated
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func hasAny(cell *hujson.Value, key string) bool {
	switch held := valueOf(member(cell, key)).(type) {
	case *hujson.Array:
		return len(held.Elements) > 0
	case *hujson.Object:
		return len(held.Members) > 0
	}
	return false
}

func idOf(cell *hujson.Value) string {
	id, _ := stringOf(member(cell, "id"))
	return id
}

// writer writes JSON as the notebook's own is laid out.
type writer struct {
	newline, indent string // both empty for JSON on one line
	ids             map[string]bool
	needsIDs        bool
}

func (n *Notebook) writer() *writer {
	const firstWithIDs = 5
	w := &writer{ids: map[string]bool{}}
	blanks := string(n.root.Value.(*hujson.Object).Members[0].Name.BeforeExtra)
	if at := strings.LastIndexByte(blanks, '\n'); at >= 0 {
		if w.newline, w.indent = "\n", blanks[at+1:]; strings.HasSuffix(blanks[:at], "\r") {
			w.newline = "\r\n"
		}
	}
	for i := range n.list.Elements {
		if id := idOf(&n.list.Elements[i]); id != "" {
			w.ids[id] = true
		}
	}
	minor, _ := valueOf(member(&n.root, "nbformat_minor")).(hujson.Literal)
	w.needsIDs = minor.Int() >= firstWithIDs
	return w
}

func (w *writer) lineAt(depth int) hujson.Extra {
	return hujson.Extra(w.newline + strings.Repeat(w.indent, depth))
}

// refill gives a list other elements. The blanks stay with the places, not with the elements.
func (w *writer) refill(old *hujson.Array, values []hujson.Value, depth int) *hujson.Array {
	list := &hujson.Array{Elements: values, AfterExtra: old.AfterExtra}
	if len(values) == 0 && len(old.Elements) > 0 {
		list.AfterExtra = nil
	} else if len(values) > 0 && len(old.Elements) == 0 {
		list.AfterExtra = w.lineAt(depth)
	}
	for i := range values {
		values[i].BeforeExtra, values[i].AfterExtra = w.lineAt(depth+1), nil
		if len(old.Elements) > 0 {
			place := old.Elements[min(i, len(old.Elements)-1)]
			// Blanks after the last element would be written as a comma.
			if values[i].BeforeExtra = place.BeforeExtra; i < len(values)-1 {
				values[i].AfterExtra = place.AfterExtra
			}
		}
	}
	return list
}

// withSource copies a cell. A line that it had keeps its spelling, and the source its last line endings.
func (w *writer) withSource(cell hujson.Value, source string) hujson.Value {
	const depthOfSource = 3
	old, _ := sourceOf(&cell)
	if source != "" && trimEndings(old) != "" {
		source += old[len(trimEndings(old)):]
	}
	cell = cell.Clone()
	value := member(&cell, "source")
	list, isList := value.Value.(*hujson.Array)
	if !isList {
		value.Value = hujson.String(source)
		return cell
	}
	spellings := map[string][]hujson.Value{}
	for _, element := range list.Elements {
		line, _ := stringOf(&element)
		spellings[line] = append(spellings[line], element)
	}
	var lines []hujson.Value
	for line := range strings.Lines(source) {
		if known := spellings[line]; len(known) > 0 {
			lines, spellings[line] = append(lines, known[0]), known[1:]
		} else {
			lines = append(lines, hujson.Value{Value: hujson.String(line)})
		}
	}
	value.Value = w.refill(list, lines, depthOfSource)
	return cell
}

// newCell has its keys in the order that Jupyter writes them.
func (w *writer) newCell(c cell) hujson.Value {
	const depthOfCell = 2
	fields := map[string]any{"cell_type": c.kind, "metadata": struct{}{}, "source": []string{}}
	if c.kind == Code {
		fields["execution_count"], fields["outputs"] = nil, []string{}
	}
	for seed := uint64(len(w.ids)); w.needsIDs && fields["id"] == nil; seed++ {
		if id := fmt.Sprintf("%08x", uint32(xxh3.HashStringSeed(c.source, seed))); !w.ids[id] {
			fields["id"], w.ids[id] = id, true
		}
	}
	// None of these can fail on such plain values.
	written, _ := json.Marshal(fields)
	if w.newline != "" {
		written, _ = json.MarshalIndent(fields, strings.Repeat(w.indent, depthOfCell), w.indent)
		written = bytes.ReplaceAll(written, []byte("\n"), []byte(w.newline))
	}
	value, _ := hujson.Parse(written)
	return w.withSource(value, c.source)
}

// DiffersOnlyInCells reports whether an earlier version's script is enough to bring that version back.
func (n *Notebook) DiffersOnlyInCells(earlier *Notebook) bool {
	return bytes.Equal(n.Update(earlier.Script(), earlier).JSON, earlier.root.Pack())
}
