// Package decl holds a file's declarations: their types, the ways to look one
// up, and the builder that every language fills. It never parses.
package decl

import "strings"

// Symbol is one declaration. Its lines and bytes cover its doc comment,
// decorators and keywords, so that replacing them replaces all of it.
type Symbol struct {
	Name      string `json:"name"`
	Qualified string `json:"qualified"` // with its owners, as in Cart.total
	Kind      string `json:"kind"`
	Signature string `json:"signature,omitempty"` // on one line
	Doc       string `json:"doc,omitempty"`       // without comment marks; long ones are cut
	Start     int    `json:"start"`
	End       int    `json:"end"`
	Line      int    `json:"line"` // of the name
	StartByte int    `json:"-"`    // after the first line's indentation
	EndByte   int    `json:"-"`    // before the last line's ending
	Parent    int    `json:"-"`    // index of the symbol whose text holds this one, or -1
	Exported  bool   `json:"exported"`
	// Implied is the value that a constant takes from its place in a list, as with Go's iota.
	Implied string `json:"-"`
}

// The kinds of symbol.
const (
	Block       = "block"
	Cell        = "cell"
	Class       = "class"
	Constant    = "constant"
	Constructor = "constructor"
	Element     = "element"
	Enum        = "enum"
	Extension   = "extension"
	Field       = "field"
	Function    = "function"
	Heading     = "heading"
	Impl        = "impl"
	Index       = "index"
	Interface   = "interface"
	Key         = "key"
	Macro       = "macro"
	Method      = "method"
	Module      = "module"
	Namespace   = "namespace"
	Object      = "object"
	Property    = "property"
	Prototype   = "prototype"
	Rule        = "rule"
	Selector    = "selector"
	Stage       = "stage"
	Struct      = "struct"
	Suite       = "suite"
	Table       = "table"
	Test        = "test"
	Trait       = "trait"
	Trigger     = "trigger"
	Type        = "type"
	Variable    = "variable"
	View        = "view"
)

// Import is one dependency on another file or module.
type Import struct {
	// Path is as written, without quotes: "net/http", "./cart", "..models",
	// "crate::shop", "java.util", "stdio.h". Where a statement names things
	// inside a module (Java's import java.util.List), they are in Names.
	Path     string         `json:"path"`
	Alias    string         `json:"alias,omitempty"` // a local name given to the whole module
	Names    []ImportedName `json:"names,omitempty"`
	Wildcard bool           `json:"wildcard,omitempty"` // all of its names come into scope
	Reexport bool           `json:"reexport,omitempty"`
	System   bool           `json:"system,omitempty"`   // #include <x>
	Relative bool           `json:"relative,omitempty"` // beside this file by its form: mod x; require_relative; part
	Line     int            `json:"line"`
}

// ImportedName is one name taken from a module. A default import is named "default".
type ImportedName struct {
	Name  string `json:"name"`
	Alias string `json:"alias,omitempty"`
}

// Outline is what one file declares. Outlines are shared: never change one.
type Outline struct {
	Language string   `json:"language,omitempty"`
	Package  string   `json:"package,omitempty"`
	Doc      string   `json:"doc,omitempty"`
	Symbols  []Symbol `json:"symbols"` // in the order of the text, a parent before its children
	Imports  []Import `json:"imports,omitempty"`
	Problem  string   `json:"problem,omitempty"` // why symbols are missing
}

// Error is a place that a parser could not follow. Columns count characters from 1.
type Error struct {
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
}

// Owner is what qualifies the name: Cart for Cart.total.
func (s Symbol) Owner() string {
	return strings.TrimSuffix(strings.TrimSuffix(s.Qualified, s.Name), ".")
}

// IsCallable says whether a kind of symbol has a body that runs.
func IsCallable(kind string) bool {
	return kind == Function || kind == Method || kind == Constructor || kind == Test || kind == Suite
}

// IsTitled says whether a kind of symbol goes by a title, which defines no name:
// describe("Cart") is not where Cart is declared.
func IsTitled(kind string) bool { return kind == Test || kind == Suite || kind == Cell }

// Title is the text of a string that names a test, on one line.
func Title(literal string) string {
	if last := len(literal) - 1; last > 0 && literal[0] == literal[last] && strings.ContainsRune("\"'`", rune(literal[0])) {
		quote := literal[:1]
		literal = strings.ReplaceAll(literal[1:last], `\`+quote, quote)
	}
	return strings.Join(strings.Fields(literal), " ")
}

// IsSection says whether what lies in a kind of symbol is still at the top level.
func IsSection(kind string) bool { return kind == Namespace || kind == Cell }

// HasMembers says whether functions inside a kind of symbol are its methods.
func HasMembers(kind string) bool {
	switch kind {
	case Class, Struct, Interface, Enum, Trait, Impl, Extension, Object, Type:
		return true
	}
	return false
}
