// Package scope works out what a name in the code stands for, from local
// declarations, imports, and the types that are written next to variables. It
// never checks types as a compiler does, so it says when it does not know.
package scope

import (
	"context"
	"path"
	"slices"
	"strings"

	"pith/internal/base/parallel"
	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
	"pith/internal/find/imports"
)

// maxSteps bounds the names that are looked up to resolve one, since types and
// assignments can refer to each other in a circle.
const maxSteps = 64

// Kind is the sort of thing that a name stands for.
type Kind uint8

// The kinds of meaning.
const (
	Unknown Kind = iota
	Defined      // symbols of the project
	Local        // a variable or parameter
	Module       // a module of the project, or an import that leads outside it
	Foreign      // something else that is no symbol of the project
)

// Meaning is what a name stands for.
type Meaning struct {
	Kind        Kind
	Definitions []Definition
	// Doubtful says that the name may stand for something else too.
	Doubtful bool
	// Import is the path of a Module.
	Import syntax.Import

	file     *File // that declares a Local, or imports a Module
	declared int   // the offset of a Local's declaration
}

// Bodies is the definitions without their prototypes, unless there are only those.
func (m Meaning) Bodies() []Definition {
	bodies := slices.DeleteFunc(slices.Clone(m.Definitions), func(d Definition) bool { return d.Kind == decl.Prototype })
	if len(bodies) == 0 {
		return m.Definitions
	}
	return bodies
}

func defined(definitions []Definition) Meaning {
	if len(definitions) == 0 {
		return Meaning{}
	}
	return Meaning{Kind: Defined, Definitions: definitions}
}

// oneOf is the meaning of a name that is bound in several ways, of which any may be in force.
func oneOf(meanings []Meaning) Meaning {
	all := Meaning{Kind: Defined}
	for _, meaning := range meanings {
		all.Definitions = append(all.Definitions, meaning.Definitions...)
		all.Doubtful = all.Doubtful || meaning.Doubtful || meaning.Kind != Defined
	}
	switch {
	case len(all.Definitions) > 0:
		return all
	case len(meanings) == 0 || slices.ContainsFunc(meanings, func(m Meaning) bool { return m.Kind == Unknown }):
		return Meaning{}
	}
	return meanings[0]
}

// Definition is a symbol with its file.
type Definition struct {
	File *File
	*syntax.Symbol
}

// Same reports whether two definitions are parts of one thing: overloads, the
// variants of a Go function for each system, or the pieces of a partial class.
func (d Definition) Same(other Definition) bool {
	if d.File.Family != other.File.Family {
		return false
	}
	// C++ declares a method in its class, and defines it wherever the class is in scope.
	if d.File.Family == "c" && d.IsMember() && other.IsMember() && (d.Kind == decl.Method || d.Kind == decl.Constructor) {
		return strings.HasSuffix("."+d.Qualified, "."+other.Qualified) || strings.HasSuffix("."+other.Qualified, "."+d.Qualified)
	}
	if d.fullName() != other.fullName() {
		return false
	}
	if d.IsLocal() || other.IsLocal() {
		return d.Symbol == other.Symbol
	}
	if d.File == other.File {
		return true
	}
	switch d.File.Family {
	case "go":
		return d.File.inPackageOf(other.File)
	case "c":
		return (d.Kind == decl.Prototype || other.Kind == decl.Prototype) && d.isGlobal() && other.isGlobal()
	case "csharp", "ruby":
		return decl.HasMembers(d.Kind)
	}
	return false
}

// fullName is the same whether C# declares the namespace as a block or for the whole file.
func (d Definition) fullName() string {
	if d.File.Family != "csharp" || strings.HasPrefix(d.Qualified, d.File.Outline.Package) {
		return d.Qualified
	}
	return d.File.Outline.Package + "." + d.Qualified
}

// IsMember reports whether the symbol belongs to a type or an object.
func (d Definition) IsMember() bool {
	if parent := d.parent(); parent != nil && d.Kind != decl.Method && d.Kind != decl.Constructor {
		return !isNamespace(parent.Kind) && !decl.IsCallable(parent.Kind)
	}
	return d.Owner() != "" && d.Owner() != d.File.Outline.Package || d.Kind == decl.Method
}

// IsLocal reports whether the symbol is declared directly inside a function.
func (d Definition) IsLocal() bool {
	return d.parent() != nil && decl.IsCallable(d.parent().Kind) && d.Kind != decl.Field
}

// Head is the code before the symbol's name: its decorators, modifiers and keywords.
func (d Definition) Head() string {
	return string(d.File.code[d.StartByte:max(d.StartByte, d.File.NameOffset(d.Symbol))])
}

// MayExtendAnyType reports whether the symbol may be a member of a type from outside
// the project, as an extension, a trait's method or one of a reopened class is.
func (d Definition) MayExtendAnyType() bool {
	switch parent := d.parent(); {
	case !d.IsMember() || d.File.Family == "go" || d.File.Family == "c":
		return false
	case parent == nil || parent.Name != lastPart(d.Owner()) || parent.Kind == decl.Extension:
		return true
	case d.File.Family == "rust":
		return parent.Kind == decl.Trait || d.ImplementsTrait()
	}
	return d.File.Family == "ruby" || d.File.Family == "csharp" && strings.Contains(d.Signature, "(this ") || strings.Contains(Definition{d.File, d.parent()}.Head(), "implicit ")
}

// ImplementsTrait reports whether the symbol lies in Rust's "impl Trait for Type".
func (d Definition) ImplementsTrait() bool {
	return d.parent() != nil && d.parent().Kind == decl.Impl && strings.Contains(d.parent().Signature, " for ")
}

func (d Definition) isTopLevel() bool {
	inEnum := d.File.Family == "c" && d.parent() != nil && d.parent().Kind == decl.Enum
	return inEnum || !d.IsMember() && !d.IsLocal() && d.Kind != decl.Extension
}

// isGlobal reports whether another file can see the symbol. All of a C header can be seen.
func (d Definition) isGlobal() bool {
	return d.Exported || d.IsMember() || d.File.Family == "swift" || d.File.Family == "c" && slices.Contains([]string{".h", ".hh", ".hpp", ".hxx"}, path.Ext(d.File.Path))
}

func (d Definition) parent() *syntax.Symbol {
	if d.Parent < 0 {
		return nil
	}
	return &d.File.Outline.Symbols[d.Parent]
}

func isNamespace(kind string) bool { return decl.IsSection(kind) || kind == decl.Module }

// Resolver serves one call, on one goroutine.
type Resolver struct {
	View    *source.View
	Imports *imports.Resolver

	ctx       context.Context
	steps     int
	files     map[string]*File
	outlines  map[string]*syntax.Outline // of files that are not loaded
	related   map[relation][]string
	holders   map[string][]string
	fileLevel map[nameIn]Meaning
	lineages  map[Definition][]Definition
}

type nameIn struct {
	file *File
	name string
}

// NewResolver resolves names among all of a view's files, hidden ones too.
func NewResolver(ctx context.Context, view *source.View, cache *imports.Cache) *Resolver {
	return &Resolver{
		View: view, Imports: cache.Resolver(ctx, view), ctx: ctx,
		files: map[string]*File{}, holders: map[string][]string{}, fileLevel: map[nameIn]Meaning{},
		lineages: map[Definition][]Definition{}, outlines: map[string]*syntax.Outline{}, related: map[relation][]string{},
	}
}

// File loads a file, once. It is nil if the file cannot be read.
func (r *Resolver) File(path string) *File {
	file, known := r.files[path]
	if !known {
		file = load(r.ctx, r.View, path)
		r.files[path] = file
	}
	return file
}

// outline is nil if the file cannot be read.
func (r *Resolver) outline(path string) *syntax.Outline {
	if file := r.files[path]; file != nil {
		return file.Outline
	}
	outline, known := r.outlines[path]
	if !known {
		outline, _ = r.View.Unfiltered().Outline(r.ctx, path)
		r.outlines[path] = outline
	}
	return outline
}

// declaring loads a file only if it declares a name. Most that hold one just use it.
func (r *Resolver) declaring(path, name string) *File {
	if file := r.files[path]; file != nil {
		return file
	}
	if outline := r.outline(path); outline == nil || !slices.ContainsFunc(outline.Symbols, func(s syntax.Symbol) bool { return s.Name == name }) {
		return nil
	}
	return r.File(path)
}

// Preload loads in parallel the files that File will be asked for.
func (r *Resolver) Preload(paths []string) error {
	loaded := make([]*File, len(paths))
	err := parallel.Each(r.ctx, len(paths), func(i int) error {
		if loaded[i] = r.files[paths[i]]; loaded[i] == nil {
			loaded[i] = load(r.ctx, r.View, paths[i])
		}
		return nil
	})
	for i, path := range paths {
		r.files[path] = loaded[i]
	}
	return err
}

// Holding lists the files that may hold a name.
func (r *Resolver) Holding(name string) []string {
	files, known := r.holders[name]
	if !known {
		files = r.View.FilesWith(name)
		r.holders[name] = files
	}
	return files
}

// Resolve gives the meaning of the name that starts at an offset in the code.
func (r *Resolver) Resolve(file *File, offset int, name string) Meaning {
	r.steps = 0
	return r.resolveName(file, offset, name)
}

// ResolveBare gives the meaning that a name would have at an offset, with nothing to qualify it.
func (r *Resolver) ResolveBare(file *File, offset int, name string) Meaning {
	r.steps = 0
	return r.bare(file, offset, name)
}

func (r *Resolver) resolve(file *File, offset int) Meaning {
	return r.resolveName(file, offset, file.wordAt(offset))
}

func (r *Resolver) resolveName(file *File, offset int, name string) Meaning {
	if r.steps++; r.steps > maxSteps || name == "" {
		return Meaning{}
	}
	if imported, ok := file.importNaming(offset, name); ok {
		return r.inModule(file, imported, name, visits{})
	}
	if after := file.skipBlanks(offset + len(name)); file.Family == "python" && (file.at(after) == '.' || file.wordAt(after) == "import") && file.InImport(offset) {
		return Meaning{Kind: Foreign} // a part of a module's path
	}
	if word, as := file.wordBefore(offset); word == "as" && file.InExportList(offset) {
		_, original := file.wordBefore(as)
		return r.resolve(file, original)
	}
	if file.isDestructured(offset, name) {
		return r.memberOf(r.destructuredValue(file, file.opener(offset)), name)
	}
	if declared := file.DeclaredAt(offset, name); declared != nil && !file.Imports(offset, name) {
		return defined([]Definition{{file, declared}})
	}
	switch file.writtenForm(offset, name) {
	case Member:
		receiver, _ := file.receiverEnd(offset)
		return r.memberOf(r.valueBefore(file, receiver), name)
	case Key:
		return r.key(file, offset, name)
	}
	return r.bare(file, offset, name)
}
