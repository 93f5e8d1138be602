package binding

import (
	"sort"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"pith/internal/base/parallel"
	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/facts"
	"pith/internal/base/syntax/lex"
	"pith/internal/find/imports"
)

// File is a file that was read, with its outline. An overlay may hide it.
type File struct {
	*source.Document
	// Family is the same for languages whose files can use each other's names.
	Family string
	// Regions gives its comments and strings.
	Regions func() lex.Regions

	definitions map[facts.BindingID]Definition
}

// File reads a file, once. It is nil if the file cannot be read.
func (r *Resolver) File(path string) *File {
	file, known := r.files[path]
	if !known {
		file = r.read(path)
		r.files[path] = file
	}
	return file
}

// Preload reads in parallel the files that File will be asked for.
func (r *Resolver) Preload(paths []string) error {
	loaded := make([]*File, len(paths))
	err := parallel.Each(r.ctx, len(paths), func(i int) error {
		if loaded[i] = r.files[paths[i]]; loaded[i] == nil {
			loaded[i] = r.read(paths[i])
		}
		return nil
	})
	for i, path := range paths {
		r.files[path] = loaded[i]
	}
	return err
}

func (r *Resolver) read(path string) *File {
	content, err := r.text(path)
	if err != nil {
		return nil
	}
	document, err := r.View.Parse(r.ctx, path, content)
	if err != nil {
		return nil
	}
	language := document.Outline.Language
	return &File{
		Document: document, Family: imports.Family(language), definitions: map[facts.BindingID]Definition{},
		Regions: sync.OnceValue(func() lex.Regions { return syntax.Regions(language, content) }),
	}
}

// unitOf gives the facts of the very text that was read. It is nil if the file
// changed after other facts of it were used, since their offsets would not fit.
func (r *Resolver) unitOf(file *File) *unit {
	u, known := r.units[file.Path]
	if !known {
		u = r.loadUnit(file.Path, file.Text)
		r.keep(file.Path, u)
	}
	if u != nil && u.file != file {
		if u.hash != xxh3.Hash(file.Text) {
			return nil
		}
		u.file = file
	}
	return u
}

// HasFacts reports whether the names in a file can be resolved.
func (r *Resolver) HasFacts(file *File) bool { return r.unitOf(file) != nil }

// Definition is a declared name with its file. Equal definitions are one declaration.
// Its Symbol is the outline's, or else one made for it, as for a parameter.
type Definition struct {
	File *File
	*syntax.Symbol
	def def
}

// Enclosing lists the outline's symbols that hold an offset, innermost first.
func (f *File) Enclosing(offset int) []*syntax.Symbol {
	symbols := f.Outline.Symbols
	var chain []*syntax.Symbol
	for i := sort.Search(len(symbols), func(i int) bool { return symbols[i].StartByte > offset }) - 1; i >= 0; i = symbols[i].Parent {
		if offset < symbols[i].EndByte {
			chain = append(chain, &symbols[i])
		}
	}
	return chain
}

// DefinitionOf gives the definition that a symbol of a file's outline is.
func (r *Resolver) DefinitionOf(file *File, symbol *syntax.Symbol) Definition {
	found := Definition{File: file, Symbol: symbol}
	u := r.unitOf(file)
	if u == nil {
		return found
	}
	best := 0
	named := u.named(symbol.Name, 0)
	if field, isSetter := strings.CutSuffix(symbol.Name, "="); isSetter && len(named) == 0 {
		named = u.named(field, 0) // its uses spell only that
	}
	for _, id := range named {
		d, at := def{u, id}, int(u.Exprs[u.Bindings[id].Site].Start)
		if at < symbol.StartByte || at >= symbol.EndByte {
			continue
		}
		score := 1
		for _, fits := range []bool{file.Lines.At(at) == symbol.Line, !d.isLocal() || d.isCallable() || d.isType(), !d.has(facts.Forwards), d.isType() == decl.HasMembers(symbol.Kind)} {
			if score *= 2; fits {
				score++
			}
		}
		if score > best {
			best, found.def = score, d
		}
	}
	if found.def.id != 0 {
		return found
	}
	// The symbol may be a later assignment, or a block that adds to a type.
	start := max(file.Lines.Offset(symbol.Line), symbol.StartByte)
	end := min(file.Lines.Offset(symbol.Line+1), symbol.EndByte)
	for _, offset := range Occurrences(file.Text[start:max(start, end)], symbol.Name) {
		for _, ref := range u.at(start + offset) {
			if u.Exprs[ref].Role != facts.Write && symbol.Kind != decl.Impl {
				continue
			}
			if res := r.resolve(u, ref); len(res.found) > 0 && res.found[0].u == u {
				found.def = res.found[0].def
				return found
			}
		}
	}
	return found
}

// definition gives a binding's public form, which is the zero Definition if its file cannot be read.
func (r *Resolver) definition(d def) Definition {
	file := r.File(d.u.path)
	if file == nil || r.unitOf(file) != d.u {
		return Definition{}
	}
	found, known := file.definitions[d.id]
	if known {
		return found
	}
	found = Definition{File: file, def: d}
	start := int(d.site().Start)
	chain := file.Enclosing(start)
	for _, symbol := range chain {
		if symbol.Name == d.name() && r.DefinitionOf(file, symbol).def == d {
			found.Symbol = symbol
			break
		}
	}
	if found.Symbol == nil {
		found.Symbol = symbolFor(d, file, chain)
	}
	file.definitions[d.id] = found
	return found
}

func symbolFor(d def, file *File, around []*syntax.Symbol) *syntax.Symbol {
	site := d.site()
	symbol := &syntax.Symbol{Name: d.name(), Qualified: d.name(), Kind: decl.Variable, StartByte: int(site.Start), EndByte: int(site.End), Parent: -1}
	if body := d.body(); body.id != 0 {
		symbol.StartByte, symbol.EndByte = min(symbol.StartByte, int(body.scope().Start)), max(symbol.EndByte, int(body.scope().End))
	}
	symbol.Start, symbol.Line, symbol.End = file.Lines.At(symbol.StartByte), file.Lines.At(int(site.Start)), file.Lines.At(max(symbol.EndByte-1, symbol.StartByte))
	switch {
	case d.isCallable() && d.isMember():
		symbol.Kind = decl.Method
	case d.isCallable():
		symbol.Kind = decl.Function
	case d.isType() || d.kind() == facts.Alias || d.kind() == facts.TypeParameter:
		symbol.Kind = decl.Type
	case d.isMember():
		symbol.Kind = decl.Field
	}
	for _, outer := range around {
		if !d.isMember() || !decl.IsCallable(outer.Kind) {
			symbol.Qualified = outer.Qualified + "." + symbol.Name
			break
		}
	}
	symbol.Exported = !d.isLocal() && !d.has(facts.Private|facts.Sealed)
	return symbol
}

func (r *Resolver) definitions(defs []def) (found []Definition) {
	for _, d := range defs {
		if definition := r.definition(d); definition.File != nil {
			found = append(found, definition)
		}
	}
	return found
}

// IsBound reports whether the facts know the definition. One that they do not, such
// as a heading or a symbol in a language with no extractor, has no uses but its word.
func (d Definition) IsBound() bool { return d.def.id != 0 }

// Binding gives its facts, which are all zero if it is not bound.
func (d Definition) Binding() facts.Binding {
	if !d.IsBound() {
		return facts.Binding{}
	}
	return *d.def.binding()
}

// Offset is where its name stands, or where the symbol starts if the name is not in the text.
func (d Definition) Offset() int {
	if d.IsBound() && d.def.site().End > d.def.site().Start {
		return int(d.def.site().Start)
	}
	const farthest = 1000 // a minified line holds thousands of symbols
	start := max(d.File.Lines.Offset(d.Line), min(d.StartByte, d.File.Lines.Offset(d.Line+1)))
	for _, offset := range Occurrences(d.File.Text[start:min(d.File.Lines.Offset(d.Line+1), start+farthest)], d.Name) {
		return start + offset
	}
	return d.StartByte
}

// IsMember reports whether it belongs to a type or an object.
func (d Definition) IsMember() bool {
	if d.IsBound() {
		return d.def.isMember()
	}
	return d.Parent >= 0 && decl.HasMembers(d.File.Outline.Symbols[d.Parent].Kind)
}

// IsLocal reports whether it can be named only inside one function or block.
func (d Definition) IsLocal() bool {
	if d.IsBound() {
		return d.def.isLocal()
	}
	return d.Parent >= 0 && decl.IsCallable(d.File.Outline.Symbols[d.Parent].Kind)
}

// Arity gives the fewest and the most arguments that a function takes.
func (d Definition) Arity() (least, most int, isFunction bool) {
	if !d.IsBound() || !d.def.isCallable() || d.def.binding().Body == 0 {
		return 0, 0, false
	}
	least, most = arity(d.def)
	return least, most, true
}

// Parameter is one of a function's.
type Parameter struct {
	Name string
	// Optional says that a call may pass nothing for it.
	Optional bool
}

// Parameters gives a function's, without its receiver.
func (d Definition) Parameters() (found []Parameter) {
	if _, _, isFunction := d.Arity(); isFunction {
		for _, parameter := range parameters(d.def.body()) {
			found = append(found, Parameter{parameter.name(), parameter.has(facts.Optional | facts.Variadic)})
		}
	}
	return found
}

// Same reports whether two definitions are parts of one thing: overloads, a
// prototype and its body, a function's variants for each system, or the pieces of a class.
func (r *Resolver) Same(a, b Definition) bool {
	if a.IsBound() && b.IsBound() {
		return r.same(a.def, b.def)
	}
	return a.File == b.File && a.Qualified == b.Qualified
}

// Parts gives all the definitions that are the Same as one, itself first.
func (r *Resolver) Parts(d Definition) []Definition {
	if !d.IsBound() {
		return []Definition{d}
	}
	return append([]Definition{d}, r.definitions(r.parts(d.def)[1:])...)
}

// Owner gives the type of which a definition is a member, if that has a name and is the project's.
func (r *Resolver) Owner(d Definition) (Definition, bool) {
	if d.IsBound() && d.def.isMember() {
		for _, owner := range r.selfOf(d.def.place()) {
			if owner.id != 0 && !owner.u.isPrelude {
				found := r.definition(owner.def)
				return found, found.File != nil
			}
		}
	}
	return Definition{}, false
}

// Meaning is what one name in the text stands for.
type Meaning struct {
	// Start and End are the name's place, and Name what it means to say.
	Start, End int
	Name       string
	Role       facts.Role
	// IsBare is false for a member, a key and a declaration.
	IsBare bool
	// Definitions are the project's, with imports followed. Locals are among them.
	Definitions []Definition
	// Outside says that it may be a library's, or a module. Import is the path that leads there, if one does.
	Outside bool
	Import  string
	// Unknown says that it may be anything.
	Unknown bool
	// Certain says that it is one thing of the project's, of which Definitions are the parts.
	Certain bool
}

// At gives the meanings of the name that starts at an offset. A shorthand such as
// { total } has two. Where no name of the program's starts, there is none.
func (r *Resolver) At(file *File, offset int) (meanings []Meaning) {
	if u := r.unitOf(file); u != nil {
		for _, ref := range u.at(offset) {
			meanings = append(meanings, r.publicMeaning(u, ref))
		}
	}
	return meanings
}

// Between gives the meanings of all the names from one offset to another, in order.
func (r *Resolver) Between(file *File, start, end int) (meanings []Meaning) {
	if u := r.unitOf(file); u != nil {
		for _, ref := range u.between(start, end) {
			if u.Exprs[ref].IsName() {
				meanings = append(meanings, r.publicMeaning(u, ref))
			}
		}
	}
	return meanings
}

func (r *Resolver) publicMeaning(u *unit, ref facts.Ref) Meaning {
	use, res := &u.Exprs[ref], r.resolve(u, ref)
	m := Meaning{Start: int(use.Start), End: int(use.End), Name: u.Name(use.Name), Role: use.Role, IsBare: use.Op == facts.OpName}
	m.Certain = len(res.others) == 0 && use.Flags&facts.Unsure == 0
	var defs []def
	for _, b := range res.found {
		defs, m.Certain = append(defs, b.def), m.Certain && r.same(b.def, res.found[0].def)
	}
	if m.Definitions = r.definitions(defs); len(defs) > 0 {
		m.Role = roleOf(use, defs[0])
	}
	for _, v := range res.others {
		if m.Unknown, m.Outside = m.Unknown || v.kind == unknownValue, m.Outside || v.kind != unknownValue; v.kind == libraryValue && v.path != "" {
			m.Import = v.path
		}
	}
	return m
}

// roleOf corrects a use's role by what it turned out to mean.
func roleOf(use *facts.Expr, meant def) facts.Role {
	switch {
	case use.Role == facts.Call && meant.isType():
		return facts.Construct
	case use.Role == facts.Read && meant.isCallable():
		return facts.Passed
	case use.Role == facts.Read && meant.isType() && meant.kind() != facts.Object:
		return facts.AsType
	}
	return use.Role
}

// between gives the names, implied ones too, that start from one offset to another, in order.
func (u *unit) between(start, end int) []facts.Ref {
	if u.ordered == nil {
		for i := range u.Exprs {
			if op := u.Exprs[i].Op; op != facts.OpNone && op <= facts.OpStray {
				u.ordered = append(u.ordered, facts.Ref(i))
			}
		}
		sort.SliceStable(u.ordered, func(i, j int) bool { return u.Exprs[u.ordered[i]].Start < u.Exprs[u.ordered[j]].Start })
	}
	first := func(offset int) int {
		return sort.Search(len(u.ordered), func(i int) bool { return int(u.Exprs[u.ordered[i]].Start) >= offset })
	}
	return u.ordered[first(start):first(max(start, end))]
}

func (u *unit) at(offset int) (refs []facts.Ref) {
	for _, ref := range u.between(offset, offset+1) {
		if u.Exprs[ref].IsName() {
			refs = append(refs, ref)
		}
	}
	return refs
}
