package overview

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/text"
	"pith/internal/base/words"
)

// A renderer is the rows for one bar.
type renderer struct {
	layout
	bar    float64
	rows   []Row
	folded bool
}

const (
	// A name costs a fraction of a line, so it is given from this much below the bar.
	folderNameReach = 8.0
	fileNameReach   = 1.5
	longSignature   = 160
)

// contents draws the entries of a folder that pass the bar, then its fold.
func (d *renderer) contents(folder *node, depth int) {
	entries := d.entries(folder)
	drawn := d.countAbove(folder, d.bar)
	order := make([]int, drawn)
	for rank := range order {
		order[rank] = rank
	}
	slices.SortFunc(order, func(a, b int) int { return byName(entries[a], entries[b]) })
	for _, rank := range order {
		if entry := entries[rank]; entry.isFolder() {
			d.folder(entry, depth)
		} else {
			d.file(entry, rankedValue(entry, rank), depth)
		}
	}
	if drawn < len(entries) {
		d.fold(folder, entries, drawn, depth)
	}
}

// byName puts a folder's own files before its subfolders.
func byName(a, b *node) int {
	return cmp.Or(min(a.files, 1)-min(b.files, 1), strings.Compare(a.path, b.path))
}

func (d *renderer) fold(folder *node, entries []*node, drawn, depth int) {
	d.folded = true
	var named []*node
	covered := drawn // the entries, from the first on, that have a line or a name
	for rank := drawn; rank < len(entries); rank++ {
		reach := fileNameReach
		if entries[rank].isFolder() {
			reach = folderNameReach
		}
		if rankedValue(entries[rank], rank)*reach < d.bar {
			continue
		}
		if named = append(named, entries[rank]); covered == rank {
			covered++
		}
	}
	if drawn == 0 && len(named) < 2 {
		return // the folder's own line stands for it
	}
	slices.SortFunc(named, byName)
	line := "…"
	for _, entry := range named {
		name, _ := below(folder.path, entry.path)
		if line += " " + text.Word(name); entry.isFolder() {
			line += "/"
		}
	}
	if rest := len(entries) - drawn - len(named); rest > 0 {
		line += fmt.Sprintf(" +%d", rest)
	}
	line += ": path=" + text.Word(cmp.Or(folder.path, "."))
	// The fold of the very path that was asked for opens as a next page.
	if folder == d.tree.root && covered < len(entries) {
		line += fmt.Sprintf(" skip=%d", d.Skip+covered)
	} else if folder == d.tree.root {
		line += fmt.Sprintf(" skip=%d", d.Skip+drawn)
	}
	d.rows = append(d.rows, Row{Kind: "fold", Path: cmp.Or(folder.path, "."), Count: len(entries) - drawn, Depth: depth, Text: line})
}

func (d *renderer) folder(folder *node, depth int) {
	row := Row{Kind: "folder", Path: folder.path, Count: folder.files, Annotation: shorten(folder.note.words, d.wordsFor(folder.level)), Depth: depth}
	d.add(row, fmt.Sprintf("%s/ (%d)", text.Word(folder.path), folder.files))
	if d.isWrapper(folder) {
		folder, d.folded = folder.children[0], true
	}
	d.contents(folder, depth+1)
}

// isWrapper reports a folder that is little but its src or the like. Its line
// can stand for both.
func (d *renderer) isWrapper(folder *node) bool {
	const nearlyAll = 0.8
	first := folder.children[0]
	if !first.isFolder() || !words.Among(path.Base(first.path), "src lib internal") || first.weight < nearlyAll*folder.weight {
		return false
	}
	return d.countAbove(folder, d.bar) == 1 && len(folder.note.words) > 0
}

func (d *renderer) file(file *node, value float64, depth int) {
	row := Row{Kind: "file", Path: file.path, Scope: "weak", Annotation: file.note.within(d.wordsFor(file.level)), Depth: depth}
	label := text.Word(file.path) + d.notes.view.Overlays.Flag(file.path)
	if file.pinned {
		label += " [pinned]"
	}
	if file.level != strong {
		d.add(row, label)
		return
	}
	symbols := d.symbolsOf(file)
	shown := min(len(symbols), d.symbolsAbove(file, value))
	if row.Scope, row.Count = "strong", len(symbols); shown < len(symbols) {
		d.folded = true
		label += fmt.Sprintf(" (%d)", len(symbols))
	}
	d.add(row, label)
	inOrder := slices.SortedStableFunc(slices.Values(symbols[:shown]), func(a, b syntax.Symbol) int { return a.Line - b.Line })
	for _, symbol := range inOrder {
		d.symbol(file, symbol, depth+1)
	}
	if rest := len(symbols) - shown; rest > 0 && file == d.tree.root {
		line := fmt.Sprintf("… +%d: path=%s skip=%d", rest, text.Word(file.path), d.Skip+shown)
		d.rows = append(d.rows, Row{Kind: "fold", Path: file.path, Count: rest, Depth: depth + 1, Text: line})
	}
}

func (d *renderer) symbolsOf(file *node) []syntax.Symbol {
	symbols := file.note.symbols
	if file == d.tree.root {
		return symbols[min(d.Skip, len(symbols)):]
	}
	if !d.Scope.preset().members {
		return slices.DeleteFunc(slices.Clone(symbols), func(s syntax.Symbol) bool {
			return isMember(s) || s.Kind == decl.Variable || s.Kind == decl.Constant
		})
	}
	return symbols
}

// symbolsAbove is how many symbols pass the bar. The nth is worth 1/n of its
// file; a pin brings the file's line forward, not all of its symbols.
func (d *renderer) symbolsAbove(file *node, value float64) int {
	const weightOfPin, most = 10, 1 << 30
	if file.pinned {
		value = weightOfPin * (file.value - valueOfPin)
	}
	if file == d.tree.root {
		value += d.bar
	}
	return int(min(value/d.bar, most))
}

func (d *renderer) symbol(file *node, symbol syntax.Symbol, depth int) {
	label := symbol.Kind + " " + symbol.Qualified
	if d.Scope.preset().signatures && symbol.Signature != "" {
		label = symbol.Signature
	}
	row := Row{
		Kind: symbol.Kind, Path: file.path, Symbol: symbol.Qualified, Line: symbol.Line, Depth: depth,
		Annotation: shorten(summary(symbol.Doc, symbol.Name), d.wordsFor(strong)),
	}
	d.add(row, text.Shorten(text.OneLine(label), longSignature))
}

func (d *renderer) add(row Row, label string) {
	if row.Text = label; row.Annotation != "" {
		row.Text += ": " + row.Annotation
	}
	d.rows = append(d.rows, row)
}

func (d *renderer) wordsFor(l level) int {
	switch l {
	case strong:
		return *d.Scope.StrongWords
	case weak:
		return *d.Scope.WeakWords
	default:
		return 0
	}
}
