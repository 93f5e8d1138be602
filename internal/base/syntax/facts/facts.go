// Package facts holds what one file says about its names: its scopes, what each
// binds, and every use, with the expression that leads to it. An extractor fills
// a Builder, and package binding reads the result. A file's facts never depend
// on another file or on its own path, so they are cached by a hash of its text.
//
// Facts are flat tables of numbers. Row 0 of each is empty, so 0 means "none" or
// "unknown" everywhere, and may be passed wherever one of these IDs is wanted.
package facts

import (
	"cmp"
	"slices"
	"sort"
)

// The IDs of rows.
type (
	ScopeID   int32
	BindingID int32
	Ref       int32 // of an Expr
	NameID    int32
	ListID    int32
)

// FileScope is the scope of the whole file.
const FileScope ScopeID = 1

// Whole is the name of the value that a module is replaced by, as with module.exports = x.
const Whole = "="

// AnyKey is the name of the member that stands for all those that a type does not name.
const AnyKey = "[key]"

// File is the facts of one text. Files are shared: never change one.
type File struct {
	Scopes   []Scope
	Bindings []Binding
	Exprs    []Expr
	Opens    []Open
	Rewrites []Rewrite
	// Package is what, with its folder, names the scope that the file shares under ByFolder.
	Package NameID
	// Partial says that some of the text did not parse, so a word with no fact may still be a use.
	Partial bool

	lists    []int32     // each is its length and then its items
	byName   []BindingID // sorted by name, then scope, then ID
	nameEnds []int32
	names    string // all of them, sorted
	size     int
}

// ScopeKind is what a scope is the inside of.
type ScopeKind uint8

// The kinds of scope.
const (
	ModuleScope    ScopeKind = iota // a file, or a module written inside one
	NamespaceScope                  // all with one full name are one scope, in whatever files
	TypeScope                       // the members of a class, struct, interface or enum
	ExtensionScope                  // members added to a type or namespace that is declared elsewhere
	ObjectScope                     // the members of an object literal
	FunctionScope                   // parameters and locals; also a function's type
	BlockScope
)

// Scope is a stretch of text with names of its own.
type Scope struct {
	Kind ScopeKind
	// Leaks says that its bindings can also be named as those of the scope around it:
	// C's enums, anonymous unions, companion objects, extension functions.
	Leaks bool
	// Structural says that any type with its members is one of it, with no need to say so.
	Structural bool
	// HidesSelf says that Self is unknown inside it, as in JavaScript's plain functions.
	HidesSelf  bool
	Start, End int32
	Parent     ScopeID
	// Owner is the binding whose body this is, if any.
	Owner BindingID
	// Name is a namespace's full name, with dots between its parts.
	Name NameID
	// Extends is what an extension adds to.
	Extends Ref
	// Bases are the types that a type or extension inherits, embeds or implements, nearest
	// first. For an object literal or a lambda, it is what its place expects.
	Bases ListID
	// Result is the type that a function declares, and Returns what its body gives back.
	Result, Returns Ref
	// Members are its bindings, in the order in which they were declared.
	Members ListID
}

// Kind is what a binding declares.
type Kind uint8

// The kinds of binding.
const (
	Variable      Kind = iota // also a constant, a field, and a member of an enum
	Parameter                 // one without a name still counts
	Receiver                  // a parameter that takes no argument: self, or Go's receiver
	Function                  // also a method and a macro with parameters
	Property                  // a function that is called by naming it
	Constructor               // whatever its name; it is found by that name only where a call may spell it, as of __init__
	Type                      // a class, struct or enum; with no body, a new type made from Binding.Type
	Interface                 // also a trait or a protocol
	Alias                     // another name for the type in Binding.Value, and a symbol in its own right
	TypeParameter             // Binding.Type is its bound
	Object                    // a type and its only instance, or a module written in the file
	Import                    // a name for what Binding.Value names; it always Forwards
)

// Space is a set of namespaces. A use can mean a binding only if their sets meet. The empty set is all of them.
type Space uint8

// The namespaces. A language uses only those that it keeps apart.
const (
	Values Space = 1 << iota
	Types
	Functions
	Macros
	Tags // as in C's "struct node"
	Labels
	Constants
)

// Meets reports whether two sets share a namespace.
func (s Space) Meets(other Space) bool { return s == 0 || other == 0 || s&other != 0 }

// Flags qualify a binding.
type Flags uint16

// The flags of a binding.
const (
	// Private: other files cannot see it, but for those that share its folder or include it.
	Private Flags = 1 << iota
	// Sealed: a member that no subtype overrides and no library can reach, or an item that a wildcard brings only to its module's children.
	Sealed
	// Outward: only other files see it, as y in "export { x as y }".
	Outward
	// Global: every file sees it with no import, in a language whose files are modules.
	Global
	// Forwards: a use of it is a use of what its Value names.
	Forwards
	// Assigned: made by an assignment or a key, so if a base has such a member, it is that one.
	Assigned
	// Overrides: declared as overriding, so a base has the member even if none is in sight.
	Overrides
	// Prototype: declared here and defined elsewhere.
	Prototype
	// Reopened: a type that may have more parts, in any file.
	Reopened
	// Optional: a parameter with a default, or a member that an implementation may lack, or an import that may fail.
	Optional
	// Variadic: a parameter that takes all further arguments.
	Variadic
	// Static: a member that overrides and implements nothing, and has no Self if it is an object literal's.
	Static
	// Injected: a library hands it to the parameters that bear its name, as pytest does a fixture.
	Injected
	// Implicit: the language calls it without naming it, as it does main or an operator.
	Implicit
)

// Binding is one declaration of a name. Several in one scope are one thing, such
// as overloads, unless they have a From.
type Binding struct {
	Kind  Kind
	Space Space
	Flags Flags
	Name  NameID
	Scope ScopeID
	// Site is the expression that stands for its name in the text.
	Site Ref
	// Type is its declared type, and Value its initialiser.
	Type, Value Ref
	// Body holds its members, or its parameters and locals.
	Body ScopeID
	// From is the offset from which it can be seen, or 0 for all of its scope.
	From int32
	// Marks are its decorators, annotations and attributes.
	Marks ListID
	// Shape is equal for methods with equal types, where that decides what implements what. 0 fits any.
	Shape uint32
}

// Op is what an expression does.
type Op uint8

// The operations. Those up to OpStray are names in the text; Builder's methods describe each.
const (
	OpNone Op = iota
	OpDeclare
	OpName
	OpMember
	OpKey
	OpStray
	OpCall
	OpInstance
	OpGeneric
	OpList
	OpIndex
	OpEach
	OpTuple
	OpItem
	OpUnion
	OpSelf
	OpSuper
	OpModule
	OpNamespace
	OpBuiltin
	OpScope
	OpParameter
	OpUnwrap
	OpConvert
)

// Role is what a use does with a name.
type Role uint8

// The roles. Passed is never a fact: the resolver gives it to a Read that means a function.
const (
	Read Role = iota
	Write
	Call
	Construct
	Passed
	AsType
	Inherit
	Imported
	Exported
	Declared
)

func (r Role) String() string {
	return [...]string{"read", "write", "call", "construct", "value", "type", "inherit", "import", "export", "declaration"}[r]
}

// UseFlags qualify an expression.
type UseFlags uint8

// The flags of an expression.
const (
	// Implied: the name does not stand in the text, as __enter__ in a "with".
	Implied UseFlags = 1 << iota
	// Unsure: at best a possible use, as a symbol or a name in a string is.
	Unsure
	// OrName: a key that is a plain name if its container is a list or a map.
	OrName
	// Spread: a call whose arguments cannot be counted.
	Spread
	// Relative and System are those of an import's path.
	Relative
	System
)

// Expr is a use of a name, or a step in working out a type.
type Expr struct {
	Op    Op
	Role  Role
	Space Space
	Flags UseFlags
	// Name is the name that is meant, which the text from Start to End may spell otherwise.
	Name       NameID
	Start, End int32
	Scope      ScopeID
	// Of is the operand. For OpDeclare it is a BindingID, and for OpScope a ScopeID.
	Of Ref
	// Args is a list of operands. For OpItem and OpParameter it is a position; for a
	// name that is called, the Ref of the call; and for one that is written, or OpConvert, that of the value.
	Args ListID
}

// IsName reports whether the expression is a name that stands in the text.
func (e *Expr) IsName() bool { return e.Op != OpNone && e.Op <= OpStray && e.Flags&Implied == 0 }

// Reach is who sees the names that an Open brings in.
type Reach int32

// The reaches.
const (
	Inside     Reach = iota // the scope itself
	Through                 // the scope, and whoever imports it
	Onward                  // only whoever imports it, as with "export * from"
	Everywhere              // every file, as with "global using"
)

// Open brings all the members of something into a scope: a wildcard import, or a lambda's receiver.
type Open struct {
	Scope ScopeID
	Of    Ref
	Reach Reach
}

// Rewrite says that to rename a use, the text from Start to End becomes Before, the new name and After.
type Rewrite struct {
	Of            Ref
	Start, End    int32
	Before, After NameID
}

// Name gives a name's text.
func (f *File) Name(id NameID) string {
	if id == 0 {
		return ""
	}
	return f.names[f.nameEnds[id-1]:f.nameEnds[id]]
}

// NameCount is one more than the highest NameID.
func (f *File) NameCount() int { return len(f.nameEnds) }

// Find gives the ID of a name, or 0 if no fact has it.
func (f *File) Find(name string) NameID {
	id, found := sort.Find(len(f.nameEnds), func(i int) int { return cmp.Compare(name, f.Name(NameID(i))) })
	if !found {
		return 0
	}
	return NameID(id)
}

// Refs gives a list of expressions.
func (f *File) Refs(id ListID) []Ref { return cast[Ref](f.list(id)) }

// Members gives a scope's bindings, in order.
func (f *File) Members(id ScopeID) []BindingID { return cast[BindingID](f.list(f.Scopes[id].Members)) }

func (f *File) list(id ListID) []int32 { return f.lists[id+1 : int32(id)+1+f.lists[id]] }

// Named gives the bindings of a name, by scope.
func (f *File) Named(name NameID) []BindingID {
	if name == 0 {
		return nil
	}
	return run(f.byName, func(id BindingID) int { return int(f.Bindings[id].Name - name) })
}

// In gives those of some bindings, as Named gives them, that lie in one scope.
func (f *File) In(named []BindingID, scope ScopeID) []BindingID {
	return run(named, func(id BindingID) int { return int(f.Bindings[id].Scope - scope) })
}

// run gives the stretch of a sorted list for which compare is 0.
func run(ids []BindingID, compare func(BindingID) int) []BindingID {
	start, _ := slices.BinarySearchFunc(ids, 0, func(id BindingID, _ int) int { return compare(id) })
	ids = ids[start:]
	return ids[:sort.Search(len(ids), func(i int) bool { return compare(ids[i]) > 0 })]
}
