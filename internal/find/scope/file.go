package scope

import (
	"bytes"
	"context"
	"path"
	"sort"
	"strings"

	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/lex"
	"pith/internal/find/imports"
)

// File is a document whose code is told from its comments and strings.
type File struct {
	*source.Document
	Family  string
	Regions lex.Regions
	code    []byte // the text, with comments and the insides of strings blanked
	dialect

	// These are filled on first need, by name.
	symbols   map[string][]int
	variables map[string][]int
}

func load(ctx context.Context, view *source.View, path string) *File {
	document, err := view.Unfiltered().Load(ctx, path)
	if err != nil {
		return nil
	}
	language := document.Outline.Language
	regions := syntax.Regions(language, document.Text)
	return &File{
		Document: document, Family: imports.Family(language), Regions: regions, code: regions.Mask(document.Text), dialect: dialectOf(language),
		symbols: map[string][]int{}, variables: map[string][]int{},
	}
}

// Form is the position in which a name stands.
type Form uint8

// The forms.
const (
	Bare   Form = iota
	Member      // cart.total, or const { total } = cart
	Key         // {total: 1} or f(total=1)
)

// FormAt tells the form of the name at an offset.
func (f *File) FormAt(offset int, name string) Form {
	if f.isDestructured(offset, name) && !f.Imports(offset, name) {
		return Member
	}
	return f.writtenForm(offset, name)
}

func (f *File) writtenForm(offset int, name string) Form {
	if _, ok := f.receiverEnd(offset); ok {
		return Member
	}
	if f.isJSXAttribute(offset, name) {
		return Key
	}
	after := f.skipBlanks(offset + len(name))
	if f.keyMark == 0 || f.at(after) != f.keyMark || f.at(after+1) == '=' || f.at(after+1) == f.keyMark {
		return Bare
	}
	if before := f.byteBefore(offset); before != '{' && before != '(' && before != ',' {
		return Bare
	}
	opener, line := f.opener(offset), f.lineStart(offset)
	if opener < line && f.wordAt(line) == "case" {
		return Bare
	}
	if opener < 0 || f.isParameterList(opener) || f.keyMark == '=' && f.at(opener) == '{' && f.Family != "lua" {
		return Bare
	}
	return Key
}

// receiverEnd is where the expression ends whose member is named at an offset.
func (f *File) receiverEnd(offset int) (int, bool) {
	if f.Family == "shell" || f.Family == "awk" {
		return 0, false
	}
	before := f.code[:f.backOverSpace(offset)]
	operators := []string{"?.", "!.", "&.", "."}
	switch f.Family {
	case "php":
		before, operators = bytes.TrimSuffix(before, []byte("$")), []string{"?->", "->", "::", `\`}
	case "c":
		operators = []string{"->", "::", "."}
	case "rust", "ruby", "java":
		operators = append(operators, "::")
	case "lua":
		operators = []string{":", "."}
	}
	for _, operator := range operators {
		if rest, ok := bytes.CutSuffix(before, []byte(operator)); ok && !bytes.HasSuffix(rest, []byte(".")) {
			if operator == "::" || operator == `\` { // alone, these name the global scope
				return len(rest), f.isWord(len(rest)-1) || f.at(len(rest)-1) == '>'
			}
			return f.backOverSpace(len(rest)), true
		}
	}
	return 0, false
}

// Occurrences lists the offsets of a whole name in the text.
func (f *File) Occurrences(name string) []int {
	var offsets []int
	isWord := func(at int) bool { return at >= 0 && at < len(f.Text) && f.isWordByte(f.Text[at]) }
	for at := 0; name != ""; at += len(name) {
		next := bytes.Index(f.Text[at:], []byte(name))
		if next < 0 {
			break
		}
		if at += next; !isWord(at-1) && !isWord(at+len(name)) {
			offsets = append(offsets, at)
		}
	}
	return offsets
}

// EachName calls visit for every name in the code between two offsets.
func (f *File) EachName(start, end int, visit func(offset int, name string)) {
	for at := start; at < end; at++ {
		if name := f.wordAt(at); name != "" {
			if name[0] > '9' || name[0] == '$' {
				visit(at, name)
			}
			at += len(name)
		}
	}
}

// NameOffset is where a symbol's own name stands, or -1.
func (f *File) NameOffset(symbol *syntax.Symbol) int {
	start := max(symbol.StartByte, f.Lines.Offset(symbol.Line))
	end := min(symbol.EndByte, f.Lines.Offset(symbol.Line+1))
	first := f.next(symbol.Name, start, end)
	// The same word may come earlier, as a receiver's or a result's type.
	if decl.IsCallable(symbol.Kind) && (f.typeFirst || f.Family == "go") {
		for at := first; at >= 0; at = f.next(symbol.Name, at+1, end) {
			if f.at(at+len(symbol.Name)) == '(' {
				return at
			}
			if f.at(at+len(symbol.Name)) == '[' && symbol.Kind == decl.Function {
				break
			}
		}
	}
	return first
}

// DeclaredAt is the symbol whose own name stands at an offset, or nil. The head
// of an extension uses a name, and declares none.
func (f *File) DeclaredAt(offset int, name string) *syntax.Symbol {
	line := f.Lines.At(offset)
	for _, i := range f.symbolsNamed(name) {
		if symbol := &f.Outline.Symbols[i]; symbol.Line == line && symbol.Kind != decl.Extension && f.NameOffset(symbol) == offset {
			return symbol
		}
	}
	return nil
}

// Enclosing lists the symbols that hold an offset, innermost first.
func (f *File) Enclosing(offset int) []Definition {
	symbols := f.Outline.Symbols
	var chain []Definition
	for i := sort.Search(len(symbols), func(i int) bool { return symbols[i].StartByte > offset }) - 1; i >= 0; i = symbols[i].Parent {
		if offset < symbols[i].EndByte {
			chain = append(chain, Definition{f, &symbols[i]})
		}
	}
	return chain
}

// function is the innermost function that holds an offset, or nil.
func (f *File) function(offset int) *syntax.Symbol {
	for _, enclosing := range f.Enclosing(offset) {
		if decl.IsCallable(enclosing.Kind) || enclosing.Kind == decl.Property {
			return enclosing.Symbol
		}
	}
	return nil
}

// named lists the file's symbols of one name that pass a test.
func (f *File) named(name string, keep func(Definition) bool) []Definition {
	if f == nil {
		return nil
	}
	var found []Definition
	for _, i := range f.symbolsNamed(name) {
		if definition := (Definition{f, &f.Outline.Symbols[i]}); keep(definition) {
			found = append(found, definition)
		}
	}
	return found
}

func (f *File) symbolsNamed(name string) []int {
	indexes, known := f.symbols[name]
	if !known {
		for i := range f.Outline.Symbols {
			if f.Outline.Symbols[i].Name == name && !decl.IsTitled(f.Outline.Symbols[i].Kind) {
				indexes = append(indexes, i)
			}
		}
		f.symbols[name] = indexes
	}
	return indexes
}

func (f *File) inPackageOf(other *File) bool {
	own, theirs := f.Outline.Package, other.Outline.Package
	switch f.Family {
	case "go":
		return own == theirs && path.Dir(f.Path) == path.Dir(other.Path)
	case "csharp":
		return theirs == "" || strings.HasPrefix(own+".", theirs+".")
	}
	return own == theirs
}
