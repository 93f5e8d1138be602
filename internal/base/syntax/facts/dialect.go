package facts

// Sharing is how the files of a language come to see each other's names.
type Sharing uint8

// The ways of sharing.
const (
	// ByImport: each file is a module, and sees what it imports.
	ByImport Sharing = iota
	// ByFolder: the files of a folder with one File.Package are one module.
	ByFolder
	// ByNamespace: every file adds to one global scope, and to the namespaces inside that.
	ByNamespace
)

// Dialect is all that the resolver knows of a language. Lists are words with spaces between.
type Dialect struct {
	Sharing Sharing
	// Includes: an import pastes a file in, so the importer sees its Private names and its Opens.
	Includes bool
	// NestedNamespaces: code in a.b sees the names of a and of the global scope.
	// Otherwise it sees those of a.b, and of the scopes that are written around it.
	NestedNamespaces bool
	// ClosedGlobal: code in a namespace does not see the global scope's names, as in Java.
	ClosedGlobal bool
	// BareModules: a name that nothing binds may be a module's, as a crate's is.
	BareModules bool
	// Ambient: a name that nothing binds may still be the project's: some bindings are Global, or a tool imports them.
	Ambient bool
	// Declarers, if any, are words of which one stands before each name that is declared
	// directly in a namespace or is Global, on its line. They spare files from being parsed.
	Declarers string
	// PlainComment, if any, starts a comment that lasts for its line and holds no fact. That spares files too.
	PlainComment string
	// Everywhere, if any, are words that all stand in a file that has an Open with that reach.
	Everywhere string

	// ImplicitSelf: a method reaches its type's members by their bare names.
	ImplicitSelf bool
	// ClassBody: without ImplicitSelf, code that stands directly in a type's body still does.
	ClassBody bool
	// Extensions: a type may get members from an ExtensionScope in another file.
	Extensions bool
	// Conforms: such a scope may also give the type more bases.
	Conforms bool
	// PlainResults: a library's function that is given none of the project's values returns none.
	PlainResults bool
	// IsPlain, with that, says of a library's path that its functions return none whatever they are given.
	IsPlain func(path string) bool
	// Classes: they are like Java's. A library's method may return what it is given, a member that is
	// Private and Sealed is hidden from other files, and types of one name differ by their type parameters.
	Classes bool
	// Embeds: bases only lend their members, so that nothing overrides them but by an interface.
	Embeds bool
	// Overloads: methods of one name differ by their parameters, and one hides only those like it.
	Overloads bool
	// Dynamic: nothing enforces a type, and a variable holds whatever is assigned to it.
	Dynamic bool
	// Structural: a type is only the members that it has, and an object literal takes those of
	// what its place expects. A Key is an attribute: a member of its callee's first parameter.
	Structural bool
	// ClassSpace are the namespaces of a class's own members, which its instances lack. Where there
	// are any, every member is reached by a call, and calling one that is no function gives its value.
	ClassSpace Space
	// FoldCase are the namespaces in which the case of letters does not count.
	FoldCase Space

	// Prelude is source text that declares as much of the standard library as it takes to follow
	// a value through it, such as what a list's methods return. Its names are outside the project.
	// A method "__each__" or "__index__" gives what a loop or an index takes from a type, where
	// that is not its first or its last type argument.
	Prelude string
	// PreludeLanguage is the language of that text, where several share the dialect.
	PreludeLanguage string
	// Reserved are the words that cannot be names, though with ReservedMembers a member may bear one.
	Reserved        string
	ReservedMembers bool
	// Builtins are further names that every file sees.
	Builtins string
	// Wrappers are library types that pass for their first type argument, as Box or Optional do.
	Wrappers string
	// Derefs: any other library type with type arguments may do so too.
	Derefs bool
	// Unknowns are the types that say nothing of a value, as any does.
	Unknowns string
	// CallMember is the method that calling an instance runs.
	CallMember string

	// Spellings gives the other words by which code in this language may use a name. A fact
	// that is written so and means the name is a use like any other. One that means the other
	// word, and resolves to nothing, is a possible use.
	Spellings func(name string) []string
	// ForeignSpellings is Spellings for a name that another language of its family declares.
	ForeignSpellings func(name string) []string
	// Respell gives what takes the place of such a word in a rename.
	Respell func(written, oldName, newName string) string

	// Conventional are the methods that the language or its library calls on any type that has them.
	Conventional string
	// Contracts is source text with the standard library's interfaces that a type implements by
	// having their methods, which fixes those names. An underscore in a name stands for a dot.
	Contracts string
	// IsForeign says of an import's path that the library may have such interfaces too.
	IsForeign func(path string) bool
	// Loaded are the names that a framework takes from a module, which it finds by its path. One may end in *.
	Loaded string
	// BlindCallees are the library's functions, and objects of them, that mind none of the names in what they are given.
	BlindCallees string
	// Evaluators are the functions that run a string as code.
	Evaluators string
	// WithExamples gives a text of the same length in which the examples in its comments are code.
	WithExamples func(text []byte) []byte
	// InertMarks are the decorators that hand a definition to no one.
	InertMarks string
	// TestMarks are those that hand it to a test runner, which takes it whatever its name.
	TestMarks string
	// InertBases are the library types that call no method of a subtype, but for a conventional one.
	InertBases string
	// Ignores says of more bases that they have no use for one member.
	Ignores func(base, member string) bool
	// MarksOverrides: a member that overrides always says so.
	MarksOverrides bool
}
