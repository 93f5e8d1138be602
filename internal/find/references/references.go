// Package references lists every place of a symbol's name: the uses that package binding
// finds, and the words that no fact covers, in strings, comments and other languages.
// It never drops a place that it cannot show to mean something else.
package references

import (
	"cmp"
	"context"
	"slices"

	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/syntax/facts"
	"pith/internal/find/binding"
	"pith/internal/find/symbol"
)

// Kind is how a place relates to the symbol. The order is from strongest to weakest.
type Kind uint8

// The kinds of reference.
const (
	Certain Kind = iota
	Possible
	InString  // or in a config file, or in code of another language
	InComment // or in prose
	namesake
)

func (k Kind) String() string {
	return [...]string{"certain", "possible", "string", "comment", "namesake"}[k]
}

// Reference is one place. Its Role is Declared for the symbol's own name, a prototype's or a relative's.
type Reference struct {
	binding.Use
	Line int
	Kind Kind
	// Enclosing is the innermost symbol around the place, or nil.
	Enclosing *syntax.Symbol
}

// InCode reports whether the reference is certain or possible.
func (r Reference) InCode() bool { return r.Kind <= Possible }

// IsUse reports whether the reference is in code, and declares nothing.
func (r Reference) IsUse() bool { return r.InCode() && r.Role != facts.Declared }

// File is the references in one file, in order. An overlay may hide the file.
type File struct {
	*binding.File
	References []Reference
}

// HasUses reports whether any of the references is a use.
func (f File) HasUses() bool { return slices.ContainsFunc(f.References, Reference.IsUse) }

// Result is every place of one name.
type Result struct {
	Name string
	// Definitions is empty if the project defines no such name.
	Definitions []binding.Definition
	// TestNamesakes counts the definitions in tests that were left out for those elsewhere.
	TestNamesakes int
	Files         []File // by path
	// Unread lists the files that hold the name but could not be read or outlined.
	Unread []string
	// Unsearched counts the files whose strings and comments were passed over, as the word is so common.
	Unsearched int
	// RuledOut lists the places that seem to mean something else, on weak grounds.
	RuledOut []binding.Use

	Resolver *binding.Resolver

	allMentions bool
}

// Find lists the references to the symbols that a name path names, in one
// defining file, or anywhere if that is "".
func Find(ctx context.Context, resolver *binding.Resolver, namePath, definingFile string) (*Result, error) {
	definitions, inTests, err := Locate(resolver, namePath, definingFile)
	if err != nil {
		return nil, err
	}
	found := &Result{Name: symbol.Name(namePath), Definitions: definitions, TestNamesakes: inTests, Resolver: resolver}
	if len(definitions) > 0 {
		found.Name = definitions[0].Name
	}
	return found, found.search(ctx)
}

// To lists the references to some definitions of one name, with every string and comment however common the word.
func To(ctx context.Context, resolver *binding.Resolver, definitions []binding.Definition) (*Result, error) {
	found := &Result{Name: definitions[0].Name, Definitions: definitions, Resolver: resolver, allMentions: true}
	return found, found.search(ctx)
}

// ToRemoved lists what may still use a name whose definition is gone: all that means nothing else of the project's.
func ToRemoved(ctx context.Context, resolver *binding.Resolver, namePath string) (*Result, error) {
	found := &Result{Name: symbol.Name(namePath), Resolver: resolver}
	return found, found.search(ctx)
}

// Locate gives the definitions that a name path names. Those in tests count only
// where there is no other, and inTests is how many were left out.
func Locate(resolver *binding.Resolver, namePath, definingFile string) (definitions []binding.Definition, inTests int, err error) {
	all, err := resolver.Locate(namePath, definingFile)
	definitions = slices.DeleteFunc(slices.Clone(all), func(d binding.Definition) bool { return source.IsTest(d.File.Path) })
	if len(definitions) == 0 {
		return all, 0, err
	}
	return definitions, len(all) - len(definitions), err
}

// OutsideUse says why the language or a library may use the symbol where its name
// does not stand, or is "". fixed says that it certainly does.
func (r *Result) OutsideUse() (reason string, fixed bool) {
	for _, definition := range r.Definitions {
		why, isFixed := r.Resolver.OutsideUse(definition)
		if isFixed {
			return why, true
		}
		reason = cmp.Or(reason, why)
	}
	return reason, false
}

func referenceAt(file *binding.File, use binding.Use, kind Kind) Reference {
	reference := Reference{Use: use, Line: file.Lines.At(use.Start), Kind: kind}
	if chain := file.Enclosing(use.Start); len(chain) > 0 {
		reference.Enclosing = chain[0]
	}
	return reference
}

func (r *Result) setFiles(found map[*binding.File][]Reference) {
	r.Files = nil
	for file, references := range found {
		slices.SortStableFunc(references, func(a, b Reference) int { return cmp.Or(a.Start-b.Start, int(a.Kind)-int(b.Kind)) })
		r.Files = append(r.Files, File{file, slices.CompactFunc(references, func(a, b Reference) bool { return a.Start == b.Start })})
	}
	slices.SortFunc(r.Files, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
}
