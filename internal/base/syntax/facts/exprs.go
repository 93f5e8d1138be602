package facts

import "slices"

// An expression gives a type or a value, and the resolver keeps the two apart only
// where it must. A declared type is written as the type's name, with no Instance around it.

func (b *Builder) add(expr Expr) Ref {
	expr.Scope = b.Current
	b.file.Exprs = append(b.file.Exprs, expr)
	return Ref(len(b.file.Exprs) - 1)
}

func (b *Builder) addAt(expr Expr, span Span) Ref {
	b.Claim(span)
	expr.Start, expr.End = int32(span.Start), int32(span.End)
	return b.add(expr)
}

func (b *Builder) use(op Op, of Ref, at Spanned) Ref {
	span := at.Span()
	name := b.internAt(span)
	if name == 0 {
		return 0
	}
	return b.addAt(Expr{Op: op, Of: of, Name: name}, span)
}

// step is an expression that is unknown if its operand is.
func (b *Builder) step(op Op, of Ref, args ListID) Ref {
	if of == 0 {
		return 0
	}
	return b.add(Expr{Op: op, Of: of, Args: args})
}

// Name is a use of a bare name, which is looked up from the current scope out.
func (b *Builder) Name(at Spanned) Ref { return b.use(OpName, 0, at) }

// Member is a use of a name inside a value, a type, a module or a namespace: cart.total, Pump::flow.
func (b *Builder) Member(of Ref, at Spanned) Ref { return b.use(OpMember, of, at) }

// Key is a use of a name as that of an argument to a function, or of a field in a type's literal.
func (b *Builder) Key(callee Ref, at Spanned) Ref { return b.use(OpKey, callee, at) }

// Stray is a name of which nothing is known. It is a possible use of anything so named.
func (b *Builder) Stray(at Spanned) Ref { return b.use(OpStray, 0, at) }

// ImpliedName is a bare name that does not stand in the text.
func (b *Builder) ImpliedName(name string) Ref {
	at := b.Scope(b.Current).End - 1
	return b.add(Expr{Op: OpName, Flags: Implied, Name: b.intern(name), Start: at, End: at})
}

// ImpliedMember is a member that does not stand in the text. If it is called, that is still an edge.
func (b *Builder) ImpliedMember(of Ref, name string) Ref {
	if of == 0 {
		return 0
	}
	at := b.Expr(b.Head(of)).Start
	return b.add(Expr{Op: OpMember, Flags: Implied, Of: of, Name: b.intern(name), Start: at, End: at})
}

// Means gives a use another name than its text spells, as StarIcon for star-icon.
func (b *Builder) Means(name string, use Ref) Ref {
	b.Expr(use).Name = b.intern(name)
	return use
}

// As gives a role to the name that an expression ends in.
func (b *Builder) As(role Role, ref Ref) Ref {
	if use := b.Expr(b.named(ref)); use.Op > OpDeclare && use.Op <= OpStray {
		use.Role = role
	}
	return ref
}

// InSpace confines the name that an expression ends in to some namespaces.
func (b *Builder) InSpace(space Space, ref Ref) Ref {
	b.Expr(b.named(ref)).Space = space
	return ref
}

// With adds flags to an expression.
func (b *Builder) With(flags UseFlags, ref Ref) Ref {
	b.Expr(ref).Flags |= flags
	return ref
}

// named passes over type arguments.
func (b *Builder) named(ref Ref) Ref {
	for b.Expr(ref).Op == OpGeneric {
		ref = b.Expr(ref).Of
	}
	return ref
}

// Head is the last name of a chain, such as route in app.route("/"), or 0.
func (b *Builder) Head(ref Ref) Ref { return b.file.Head(ref) }

// Head is the last name of a chain, such as route in app.route("/"), or 0.
func (f *File) Head(ref Ref) Ref {
	for ref != 0 && f.Exprs[ref].Op > OpStray {
		if f.Exprs[ref].Op == OpScope {
			return 0
		}
		ref = f.Exprs[ref].Of
	}
	return ref
}

// Assign marks a name or a member as written, with the value that it gets.
func (b *Builder) Assign(target, value Ref) {
	if b.takesExpectation(value) {
		b.Expect(value, target)
	}
	if use := b.Expr(target); use.Op == OpName || use.Op == OpMember {
		use.Role, use.Args = Write, ListID(value)
	}
}

// Qualifies tells a bare name the member that is taken from it. A variable that bears
// the name of its type then stands for the type before a Static member, as in C#.
func (b *Builder) Qualifies(name, member Ref) {
	if use := b.Expr(name); use.Op == OpName && use.Role == Read {
		use.Args = ListID(member)
	}
}

// Call is what calling a function gives, or an instance if the callee is a type. Pass
// every positional argument, with 0 for an unknown one, and then a Key for each named one.
func (b *Builder) Call(callee Ref, args ...Ref) Ref {
	if callee == 0 {
		return 0
	}
	call := b.step(OpCall, callee, b.list(args))
	if use := b.Expr(b.named(callee)); use.Op > OpDeclare && use.Op <= OpStray {
		use.Role, use.Args = Call, ListID(call)
	}
	for i, arg := range args {
		if b.takesExpectation(arg) {
			b.Expect(arg, b.Parameter(call, i))
		}
	}
	return call
}

// New is an instance that a type's constructor makes.
func (b *Builder) New(of Ref, args ...Ref) Ref {
	call := b.Call(of, args...)
	b.As(Construct, of)
	return call
}

// Parameter is a value of the type that a call's callee wants at a position.
func (b *Builder) Parameter(call Ref, position int) Ref {
	return b.step(OpParameter, call, ListID(position))
}

// Instance is a value of a type, as a cast or a literal gives.
func (b *Builder) Instance(of Ref) Ref { return b.step(OpInstance, of, 0) }

// Generic is a type or a function with type arguments.
func (b *Builder) Generic(of Ref, args ...Ref) Ref { return b.step(OpGeneric, of, b.list(args)) }

// Builtin is an instance of one of the language's own types, such as a literal is. The
// name may be that of a type in the Prelude, or "". It serves as a declared type too.
func (b *Builder) Builtin(name string) Ref { return b.add(Expr{Op: OpBuiltin, Name: b.intern(name)}) }

// List is a builtin container of some elements, or of a type: [a, b] or T[].
func (b *Builder) List(builtin string, elements ...Ref) Ref {
	return b.add(Expr{Op: OpList, Name: b.intern(builtin), Args: b.list(elements)})
}

// Index is what x[i] gives: the last type argument of a library's type.
func (b *Builder) Index(of Ref) Ref { return b.step(OpIndex, of, 0) }

// Each is what a loop takes from a value, or unwrapping it gives: the first type argument of a library's type.
func (b *Builder) Each(of Ref) Ref { return b.step(OpEach, of, 0) }

// Unwrap is what one of the dialect's Wrappers passes for, and any other value itself: what await gives.
func (b *Builder) Unwrap(of Ref) Ref { return b.step(OpUnwrap, of, 0) }

// Result is what calling a value would give, where nothing calls it.
func (b *Builder) Result(of Ref) Ref { return b.With(Spread, b.step(OpCall, of, 0)) }

// Tuple is several values or types, by position.
func (b *Builder) Tuple(items ...Ref) Ref { return b.add(Expr{Op: OpTuple, Args: b.list(items)}) }

// Refs gives the items of a Tuple, or the options of a Union.
func (b *Builder) Refs(of Ref) []Ref { return b.file.Refs(b.Expr(of).Args) }

// Item is what unpacking a tuple or a list gives at a position.
func (b *Builder) Item(of Ref, position int) Ref { return b.step(OpItem, of, ListID(position)) }

// Union is any one of some values or types. Leave out null. An unknown one makes the others doubtful.
func (b *Builder) Union(options ...Ref) Ref {
	switch {
	case !slices.ContainsFunc(options, func(option Ref) bool { return option != 0 }):
		return 0
	case len(options) == 1:
		return options[0]
	}
	return b.add(Expr{Op: OpUnion, Args: b.list(options)})
}

// Null is a value with no members, which adds nothing to a Union.
func (b *Builder) Null() Ref { return b.add(Expr{Op: OpUnion}) }

// Self is an instance of the innermost type, extension or object literal. As a declared
// result, it is the type of the receiver.
func (b *Builder) Self() Ref { return b.add(Expr{Op: OpSelf}) }

// SelfType is that type itself, so that calling it constructs one.
func (b *Builder) SelfType() Ref { return b.add(Expr{Op: OpSelf, Role: AsType}) }

// Super is Self with only the members of its bases.
func (b *Builder) Super() Ref { return b.add(Expr{Op: OpSuper}) }

// Module is the module that an import's path names, as Outline.Imports spells it. Its flags may be Relative or System.
func (b *Builder) Module(path string) Ref { return b.add(Expr{Op: OpModule, Name: b.intern(path)}) }

// Namespace is the namespace with a full name such as "java.util", or the global one for "".
func (b *Builder) Namespace(name string) Ref {
	return b.add(Expr{Op: OpNamespace, Name: b.intern(name)})
}

// ScopeValue is the function, object, type or module that a scope is the inside of, where that has no name.
func (b *Builder) ScopeValue(id ScopeID) Ref { return b.add(Expr{Op: OpScope, Of: Ref(id)}) }

// Convert says that a value is put where a type is wanted, other than by a call or an assignment.
func (b *Builder) Convert(value, wanted Ref) {
	if b.KeepsConversions && b.Expr(value).Op != OpBuiltin {
		b.step(OpConvert, wanted, ListID(value))
	}
}
