package facts

import (
	"cmp"
	"slices"
	"strings"
)

// Span is a stretch of the text. An empty one makes no fact.
type Span struct{ Start, End int }

// Spanned is anything with a place in the text, such as a node of a syntax tree.
type Spanned interface{ Span() Span }

// Span gives the span itself.
func (s Span) Span() Span { return s }

// Builder gathers the facts of one text. Each new fact lies in the current scope.
type Builder struct {
	Text []byte
	// Current is the scope that facts go to. Enter and Leave move it, and it may be set.
	Current ScopeID
	// KeepsConversions is for a language in which a type can pass for another without saying so.
	KeepsConversions bool

	file     File
	names    []string
	nameIDs  map[string]NameID
	members  [][]BindingID // by scope
	declared map[nameIn]BindingID
	spaces   map[nameIn]Space
	claimed  []uint64 // a bit for each offset at which a name starts
}

type nameIn struct {
	scope ScopeID
	name  NameID
}

// NewBuilder starts in the file's scope.
func NewBuilder(text []byte) *Builder {
	const bytesPerExpr = 12
	b := &Builder{
		Text: text, names: []string{""}, nameIDs: map[string]NameID{"": 0}, members: make([][]BindingID, 1),
		declared: map[nameIn]BindingID{}, spaces: map[nameIn]Space{}, claimed: make([]uint64, len(text)/64+1),
		file: File{Scopes: make([]Scope, 1), Bindings: make([]Binding, 1), Exprs: make([]Expr, 1, 1+len(text)/bytesPerExpr), lists: []int32{0}},
	}
	b.Enter(ModuleScope, Span{0, len(text)})
	return b
}

// Scope gives a row to change. The pointer lasts until the next scope is made,
// so work out what is to be stored before asking for it.
func (b *Builder) Scope(id ScopeID) *Scope { return &b.file.Scopes[id] }

// Binding gives a row to change. The pointer lasts until the next binding is made.
func (b *Builder) Binding(id BindingID) *Binding { return &b.file.Bindings[id] }

// Expr gives a row to change. The pointer lasts until the next expression is made.
func (b *Builder) Expr(ref Ref) *Expr { return &b.file.Exprs[ref] }

// NameOf is the name that an expression means, or "".
func (b *Builder) NameOf(ref Ref) string { return b.names[b.Expr(ref).Name] }

// SetPackage names the file's package, for ByFolder.
func (b *Builder) SetPackage(name string) { b.file.Package = b.intern(name) }

// SetPartial says that some of the text did not parse.
func (b *Builder) SetPartial() { b.file.Partial = true }

// Claim says that the name at a place is accounted for. Every fact claims its own.
func (b *Builder) Claim(at Spanned) {
	if span := at.Span(); span.Start < span.End && span.Start < len(b.Text) {
		b.claimed[span.Start/64] |= 1 << (span.Start % 64)
	}
}

// IsClaimed reports whether the name that starts at a place is accounted for.
func (b *Builder) IsClaimed(at Spanned) bool {
	start := at.Span().Start
	return start < len(b.Text) && b.claimed[start/64]&(1<<(start%64)) != 0
}

// Enter starts a scope inside the current one.
func (b *Builder) Enter(kind ScopeKind, at Spanned) ScopeID {
	span := at.Span()
	b.file.Scopes = append(b.file.Scopes, Scope{Kind: kind, Start: int32(span.Start), End: int32(span.End), Parent: b.Current})
	b.members = append(b.members, nil)
	b.Current = ScopeID(len(b.file.Scopes) - 1)
	return b.Current
}

// EnterNamespace starts a namespace, such as "a.b", inside the current one.
func (b *Builder) EnterNamespace(name string, at Spanned) ScopeID {
	if outer := b.Scope(b.Nearest(NamespaceScope)).Name; outer != 0 {
		name = strings.TrimSuffix(b.names[outer]+"."+name, ".")
	}
	id := b.Enter(NamespaceScope, at)
	b.Scope(id).Name = b.intern(name)
	return id
}

// EnterExtension starts a scope whose bindings are members of what an expression names.
func (b *Builder) EnterExtension(of Ref, at Spanned) ScopeID {
	id := b.Enter(ExtensionScope, at)
	b.Scope(id).Extends = of
	return id
}

// EnterBody starts the scope of a binding's members, or of its parameters and locals.
// For the ID 0 it is that of a function or a type with no name.
func (b *Builder) EnterBody(owner BindingID, kind ScopeKind, at Spanned) ScopeID {
	id := b.Enter(kind, at)
	if b.Scope(id).Owner = owner; owner != 0 {
		b.Binding(owner).Body = id
	}
	return id
}

// Leave ends the current scope.
func (b *Builder) Leave() { b.Current = max(FileScope, b.Scope(b.Current).Parent) }

// Sweep gives a function that finds the innermost scope around each of some rising offsets, among the scopes so far.
func (b *Builder) Sweep() func(offset int) ScopeID {
	waiting := make([]ScopeID, 0, len(b.file.Scopes))
	for id := FileScope + 1; int(id) < len(b.file.Scopes); id++ {
		waiting = append(waiting, id)
	}
	slices.SortStableFunc(waiting, func(x, y ScopeID) int { return int(b.Scope(x).Start - b.Scope(y).Start) })
	open := []ScopeID{FileScope}
	return func(offset int) ScopeID {
		for ; len(waiting) > 0 && int(b.Scope(waiting[0]).Start) <= offset; waiting = waiting[1:] {
			open = append(open, waiting[0])
		}
		for len(open) > 1 && int(b.Scope(open[len(open)-1]).End) <= offset {
			open = open[:len(open)-1]
		}
		return open[len(open)-1]
	}
}

// Nearest gives the innermost scope of some kinds, from the current one out, or 0.
func (b *Builder) Nearest(kinds ...ScopeKind) ScopeID {
	id := b.Current
	for id != 0 && !slices.Contains(kinds, b.Scope(id).Kind) {
		id = b.Scope(id).Parent
	}
	return id
}

// Decl describes a binding. See Binding for its fields.
type Decl struct {
	Kind        Kind
	Space       Space
	Flags       Flags
	Type, Value Ref
	From        int
	Marks       []Ref
	// In is its scope, if that is not the current one.
	In ScopeID
	// Name is its name, if the text does not spell that. With an empty span, it stands nowhere in the text.
	Name string
}

// Declare binds the name at a place. With no name it gives 0, but for a parameter.
func (b *Builder) Declare(at Spanned, d Decl) BindingID {
	span, id := at.Span(), BindingID(len(b.file.Bindings))
	name := b.intern(d.Name)
	if name == 0 {
		name = b.internAt(span)
	}
	if name == 0 && d.Kind != Parameter {
		return 0
	}
	if d.Kind == Import {
		d.Flags |= Forwards
	}
	scope, site := cmp.Or(d.In, b.Current), Expr{Op: OpDeclare, Role: Declared, Space: d.Space, Name: name, Of: Ref(id)}
	// In "import { a }" the one word is the use, and it only implies the binding.
	if used := b.Expr(d.Value); span.Start >= span.End || d.Flags&Forwards != 0 && used.IsName() && int(used.Start) == span.Start {
		site.Flags = Implied
	}
	b.file.Bindings = append(b.file.Bindings, Binding{
		Kind: d.Kind, Space: d.Space, Flags: d.Flags, Name: name, Scope: scope, Site: b.addAt(site, span),
		Type: d.Type, Value: d.Value, From: int32(d.From), Marks: b.list(d.Marks),
	})
	b.members[scope], b.declared[nameIn{scope, name}] = append(b.members[scope], id), id
	if d.Space != 0 && name != 0 {
		b.spaces[nameIn{scope, name}] |= d.Space
	}
	if d.Value != 0 && d.Flags&Forwards == 0 {
		b.Expect(d.Value, d.Type)
	}
	return id
}

// Declared gives the last binding so far of a name in a scope, or 0.
func (b *Builder) Declared(scope ScopeID, name string) BindingID {
	if id := b.nameIDs[name]; id != 0 {
		return b.declared[nameIn{scope, id}]
	}
	return 0
}

// HasMember reports whether a scope so far binds a name in some namespaces.
func (b *Builder) HasMember(scope ScopeID, name string, space Space) bool {
	return b.spaces[nameIn{scope, b.nameIDs[name]}]&space != 0
}

// NamespaceName is the full name of the innermost namespace.
func (b *Builder) NamespaceName() string { return b.names[b.Scope(b.Nearest(NamespaceScope)).Name] }

// Visible gives the nearest binding so far of a name, from the current scope out, or 0.
func (b *Builder) Visible(name string) BindingID {
	for scope := b.Current; scope != 0; scope = b.Scope(scope).Parent {
		if id := b.Declared(scope, name); id != 0 {
			return id
		}
	}
	return 0
}

// Inherit adds bases to the current scope, and gives their names that role.
func (b *Builder) Inherit(bases ...Ref) {
	for _, base := range bases {
		b.As(Inherit, base)
	}
	b.addBases(b.Current, bases...)
}

// AddBase is Inherit for a base whose name keeps its role, such as an object that is spread into another.
func (b *Builder) AddBase(base Ref) { b.addBases(b.Current, base) }

func (b *Builder) addBases(scope ScopeID, bases ...Ref) {
	b.Scope(scope).Bases = b.list(slices.Concat(b.file.Refs(b.Scope(scope).Bases), bases))
}

// Open brings all the members of a module, a namespace, a type or a value into the current scope.
func (b *Builder) Open(of Ref, reach Reach) {
	b.file.Opens = append(b.file.Opens, Open{b.Current, of, reach})
}

// SetResult gives the innermost function its declared type of result. Call it before Return.
func (b *Builder) SetResult(result Ref) {
	if function := b.Nearest(FunctionScope); function != 0 {
		b.Scope(function).Result = result
	}
}

// Return records a value that the innermost function gives back.
func (b *Builder) Return(value Ref) {
	function := b.Nearest(FunctionScope)
	if function == 0 {
		return
	}
	if result := b.Scope(function).Result; result != 0 {
		b.Expect(value, result)
		return
	}
	if b.takesExpectation(value) {
		b.Expect(value, b.add(Expr{Op: OpItem, Of: b.ScopeValue(function), Args: ExpectedResult}))
	}
	if earlier := b.Scope(function).Returns; earlier != 0 || value == 0 {
		value = b.add(Expr{Op: OpUnion, Args: b.list([]Ref{earlier, value})})
	}
	b.Scope(function).Returns = value
}

// ExpectedResult is the position of an OpItem that stands for the result that a function's place expects of it.
const ExpectedResult = -1

// ExpectedReceiver is that for the Receiver which its place gives it, or null if it gives none.
const ExpectedReceiver = -2

// Expect tells an object literal or a lambda, or those in a list, the type that its place
// wants, which then types its members or parameters. Declare, Assign, Call and Return do so themselves.
func (b *Builder) Expect(value, expected Ref) {
	if expected == 0 {
		return
	} else if !b.takesExpectation(value) {
		b.Convert(value, expected)
		return
	}
	switch expr := *b.Expr(value); expr.Op {
	case OpScope:
		scope := ScopeID(expr.Of)
		b.addBases(scope, expected)
		if b.Scope(scope).Kind != ObjectScope {
			return
		}
		for _, id := range b.members[scope] {
			member := *b.Binding(id)
			if member.Body != 0 {
				member.Value = b.ScopeValue(member.Body)
			}
			if b.takesExpectation(member.Value) {
				b.Expect(member.Value, b.ImpliedMember(expected, b.names[member.Name]))
			}
		}
	case OpList:
		expected = b.Index(expected)
		fallthrough
	default:
		for _, part := range b.file.Refs(expr.Args) {
			b.Expect(part, expected)
		}
	}
}

func (b *Builder) takesExpectation(value Ref) bool {
	expr := b.Expr(value)
	if expr.Op == OpScope {
		kind := b.Scope(ScopeID(expr.Of)).Kind
		return kind == ObjectScope || kind == FunctionScope
	}
	return (expr.Op == OpList || expr.Op == OpUnion) && slices.ContainsFunc(b.file.Refs(expr.Args), b.takesExpectation)
}

// Rewrite says how to rename a use that cannot simply be replaced, as in the
// shorthand { total }: the text of a span becomes before, the new name and after.
// For a binding, pass its Site.
func (b *Builder) Rewrite(use Ref, at Spanned, before, after string) {
	if span := at.Span(); use != 0 {
		b.file.Rewrites = append(b.file.Rewrites, Rewrite{use, int32(span.Start), int32(span.End), b.intern(before), b.intern(after)})
	}
}

func (b *Builder) intern(name string) NameID {
	id, known := b.nameIDs[name]
	if !known {
		id = NameID(len(b.names))
		b.names, b.nameIDs[name] = append(b.names, name), id
	}
	return id
}

func (b *Builder) internAt(span Span) NameID {
	if span.Start >= span.End || span.End > len(b.Text) {
		return 0
	}
	if id, known := b.nameIDs[string(b.Text[span.Start:span.End])]; known {
		return id
	}
	return b.intern(string(b.Text[span.Start:span.End]))
}

func (b *Builder) list(refs []Ref) ListID {
	if len(refs) == 0 {
		return 0
	}
	id := ListID(len(b.file.lists))
	b.file.lists = append(append(b.file.lists, int32(len(refs))), cast[int32](refs)...)
	return id
}

// Finish gives the facts in the form that Decode reads. The builder is then spent.
func (b *Builder) Finish() []byte {
	f := &b.file
	// An extractor may have written to the row of an ID that was 0.
	f.Scopes[0], f.Bindings[0], f.Exprs[0] = Scope{}, Binding{}, Expr{}
	renumbered := b.sortNames()
	f.Package = renumbered[f.Package]
	for i := range f.Exprs {
		f.Exprs[i].Name = renumbered[f.Exprs[i].Name]
	}
	for i := range f.Rewrites {
		f.Rewrites[i].Before, f.Rewrites[i].After = renumbered[f.Rewrites[i].Before], renumbered[f.Rewrites[i].After]
	}
	for i := range f.Scopes {
		f.Scopes[i].Name, f.Scopes[i].Members = renumbered[f.Scopes[i].Name], b.list(cast[Ref](b.members[i]))
	}
	for i := range f.Bindings {
		if f.Bindings[i].Name = renumbered[f.Bindings[i].Name]; f.Bindings[i].Name != 0 {
			f.byName = append(f.byName, BindingID(i))
		}
	}
	slices.SortFunc(f.byName, func(x, y BindingID) int {
		return int(cmp.Or(int32(f.Bindings[x].Name-f.Bindings[y].Name), int32(f.Bindings[x].Scope-f.Bindings[y].Scope), int32(x-y)))
	})
	return f.encode()
}

// sortNames fills the file's table of names, and gives each old ID's new one.
func (b *Builder) sortNames() []NameID {
	renumbered := make([]NameID, len(b.names))
	slices.Sort(b.names)
	end := 0
	for i, name := range b.names {
		end += len(name)
		renumbered[b.nameIDs[name]], b.file.nameEnds = NameID(i), append(b.file.nameEnds, int32(end))
	}
	b.file.names = strings.Join(b.names, "")
	return renumbered
}
