package lang

import (
	"pith/internal/base/syntax/facts"
	"pith/internal/base/syntax/lex"
)

var luaDialect = facts.Dialect{
	Ambient:  true,
	Dynamic:  true,
	Builtins: "string table math io os coroutine debug package utf8 bit jit vim ngx love print pairs ipairs next type tostring tonumber select error assert pcall",
}

type luaReader struct{ reader }

func extractLua(out *facts.Builder) error {
	r := luaReader{reader{Builder: out, t: luaLexer.Tokens(out.Text).Paired()}}
	r.keywords = "and break do else elseif end false for function goto if in local nil not or repeat return then true until while"
	for r.block(); r.at < r.t.Len(); r.block() {
		r.at++
	}
	r.strays()
	return nil
}

// block reads statements up to the word that ends them.
func (r *luaReader) block() {
	for r.depth++; r.at < r.t.Len() && !r.is("end else elseif until") && r.depth <= maxReaderDepth; {
		before := r.at
		r.statement()
		r.at = max(r.at, before+1)
	}
	r.depth--
}

func (r *luaReader) scoped() {
	r.Enter(facts.BlockScope, r.from(r.at))
	if r.block(); r.accept("until") {
		r.expression()
	}
	r.leave()
}

func (r *luaReader) statement() {
	switch first := r.at; {
	case r.accept("local"):
		if r.accept("function") {
			r.function(first, r.Declare(r.name(), r.local(facts.Decl{Kind: facts.Function}, first)), false)
			return
		}
		names := r.names()
		for i, value := range r.assigned(len(names)) {
			r.Declare(names[i], r.local(facts.Decl{Value: value}, r.at-1))
		}
	case r.accept("function"):
		r.namedFunction(first)
	case r.accept("for"):
		r.loop()
	case r.accept("if"):
		for more := true; more; more = r.accept("elseif") {
			r.expression()
			r.accept("then")
			r.scoped()
		}
		if r.accept("else") {
			r.scoped()
		}
		r.accept("end")
	case r.accept("while"):
		r.expression()
	case r.accept("do"):
		r.scoped()
		r.accept("end")
	case r.accept("repeat"):
		r.scoped()
	case r.accept("goto ::"):
		r.Claim(r.name())
		r.accept("::")
	case r.accept("return"):
		values := r.expressions()
		if r.Nearest(facts.FunctionScope) == 0 {
			r.Declare(facts.Span{}, facts.Decl{Name: facts.Whole, Value: values[0], In: facts.FileScope})
		} else {
			r.Return(values[0])
		}
	default:
		r.assignment()
	}
}

// local describes a variable that is in sight after a token.
func (r *luaReader) local(d facts.Decl, after int) facts.Decl {
	d.Flags, d.From = facts.Private, r.t.At(after).End
	return d
}

func (r *luaReader) names() (names []facts.Span) {
	for more := true; more && r.isName(r.at); more = r.accept(",") {
		if names = append(names, r.name()); r.is("<") && r.t.Is(r.at+1, "const close") {
			r.Claim(tokenSpan(r.t, r.at+1))
			r.at += 3
		}
	}
	return names
}

// assigned gives the values after an equals sign, one for each of some names.
func (r *luaReader) assigned(count int) []ref {
	values := make([]ref, count)
	if r.accept("=") {
		copy(values, r.expressions())
	} else {
		for i := range values {
			values[i] = r.Null()
		}
	}
	return values
}

func (r *luaReader) loop() {
	names, each := r.names(), ref(0)
	r.accept("in =")
	isPairs := r.is("pairs ipairs")
	if iterator := r.expressions()[0]; isPairs && r.Expr(iterator).Op == facts.OpCall && len(r.Refs(iterator)) > 0 {
		each = r.Each(r.Refs(iterator)[0])
	}
	r.Enter(facts.BlockScope, r.from(r.at))
	for i, name := range names {
		if id := r.Declare(name, facts.Decl{}); i == 1 {
			r.Binding(id).Value = each
		}
	}
	r.accept("do")
	r.block()
	r.accept("end")
	r.leave()
}

func (r *luaReader) namedFunction(first int) {
	owner, name, isMethod := ref(0), r.name(), false
	if !r.is(". :") {
		r.function(first, r.define(0, name, facts.Decl{Kind: facts.Function}), false)
		return
	}
	for owner = r.Name(name); r.is(". :"); {
		isMethod = r.is(":")
		if r.at++; r.t.Is(r.at+1, ". :") {
			owner = r.Member(owner, r.name())
		} else {
			name = r.name()
		}
	}
	r.EnterExtension(owner, r.from(first))
	r.function(first, r.define(owner, name, facts.Decl{Kind: facts.Function}), isMethod)
	r.leave()
}

// define declares a global or a table's field, or writes to a local. Any file may
// define the same, so where the owner is no table of this one's, the name is also a stray.
func (r *luaReader) define(owner ref, name facts.Span, d facts.Decl) facts.BindingID {
	text := string(r.Text[name.Start:name.End])
	if owner == 0 && r.Binding(r.Visible(text)).Flags&facts.Global == 0 && r.Visible(text) != 0 {
		r.Assign(r.Name(name), d.Value)
		return 0
	}
	if owner == 0 {
		d.Flags, d.In = facts.Global, facts.FileScope
	} else if len(text) > 2 && text[:2] == "__" {
		d.Flags = facts.Implicit
	}
	if r.Expr(owner).Op != facts.OpName || r.Expr(r.Binding(r.Visible(r.NameOf(owner))).Value).Op != facts.OpScope {
		r.Stray(name)
	}
	return r.Declare(name, d)
}

func (r *luaReader) function(first int, id facts.BindingID, isMethod bool) ref {
	scope := r.EnterBody(id, facts.FunctionScope, r.from(first))
	if isMethod {
		r.Declare(facts.Span{}, facts.Decl{Kind: facts.Receiver, Name: "self", Value: r.Self()})
	}
	if r.is("(") {
		r.items(func(limit int) {
			parameter := facts.Decl{Kind: facts.Parameter, Flags: facts.Optional}
			if r.is(".") {
				parameter.Flags = facts.Variadic
			}
			r.Declare(r.name(), parameter)
			r.at = r.t.Seek(r.at, limit, ",")
		})
	}
	r.block()
	r.accept("end")
	r.leave()
	return r.ScopeValue(scope)
}

func (r *luaReader) assignment() {
	t, first := r.t, r.at
	isSimple := r.isName(first) && t.Kind(first+1) == '='
	if isField := r.isName(first) && t.Kind(first+1) == '.' && t.Kind(first+3) == '='; !isSimple && (!isField || !r.ownsFields(first)) {
		targets := r.expressions()
		for i, value := range r.assigned(len(targets)) {
			if r.Expr(targets[i]).Op != facts.OpCall {
				r.Assign(targets[i], value)
			}
		}
		return
	}
	owner, name := ref(0), r.name()
	if !isSimple {
		owner = r.Name(name)
		r.at++
		name = r.name()
		r.EnterExtension(owner, r.from(first))
		defer r.leave()
	}
	if r.at++; r.accept("function") {
		r.function(first, r.define(owner, name, facts.Decl{Kind: facts.Function}), false)
		return
	}
	// The value lies outside the table, so that self keeps its meaning.
	inside := r.Current
	if !isSimple {
		r.Current = r.Scope(inside).Parent
	}
	value := r.expressions()[0]
	r.Current = inside
	r.define(owner, name, facts.Decl{Value: value})
}

// ownsFields reports whether assigning to a field of a name declares it: the name is self, or the file's own.
func (r *luaReader) ownsFields(name int) bool {
	owner := r.Binding(r.Visible(r.t.Text(name)))
	return owner.Kind == facts.Receiver || owner.Scope == facts.FileScope && r.Current == facts.FileScope
}

func (r *luaReader) expressions() []ref {
	values := []ref{r.expression()}
	for r.accept(",") {
		values = append(values, r.expression())
	}
	return values
}

func (r *luaReader) expression() ref {
	const operators = "+ - * / % ^ < > & | ~ . and or not #"
	value := r.operand()
	for r.is(operators) || r.is("=") && r.touches(r.at+1, '=') {
		isOr := r.is("or")
		for r.is(operators) || r.is("=") && (r.touches(r.at+1, '=') || r.touches(r.at, '=')) {
			r.at++
		}
		if other := r.operand(); isOr {
			value = r.Union(value, other)
		} else {
			value = 0
		}
	}
	return value
}

func (r *luaReader) operand() (value ref) {
	t := r.t
	switch first := r.at; {
	case r.accept("function"):
		return r.function(first, 0, false)
	case r.accept("nil"):
		return r.Null()
	case r.is("{"):
		return r.table()
	case t.Kind(first) == lex.Text, t.Kind(first) == lex.Number, r.is("true false"):
		r.at++
		return r.Builtin("")
	case r.is(".") && r.touches(first+1, '.') && r.touches(first+2, '.'):
		r.at += 3
		return 0
	case r.is("("):
		r.items(func(int) { value = r.expression() })
	case r.isName(first):
		value = r.Name(r.name())
	default:
		return 0
	}
	for {
		switch {
		case r.is(". :") && r.isName(r.at+1):
			r.at++
			value = r.Member(value, r.name())
		case r.is("[") && t.Kind(r.at+1) == lex.Text && t.Kind(r.at+2) == ']':
			key := tokenSpan(t, r.at+1)
			value, r.at = r.With(facts.Unsure, r.Member(value, facts.Span{Start: key.Start + 1, End: key.End - 1})), r.at+3
		case r.is("["):
			r.items(func(int) { r.expression() })
			value = r.Index(value)
		case r.is("( {"), t.Kind(r.at) == lex.Text:
			value = r.call(value)
		default:
			return value
		}
	}
}

func (r *luaReader) call(callee ref) ref {
	var arguments []ref
	path := r.at
	if r.is("(") {
		path++
		r.items(func(int) { arguments = append(arguments, r.expression()) })
	} else {
		arguments = []ref{r.operand()} // a string or a table, which takes no suffix
	}
	call := r.Call(callee, arguments...)
	switch name := r.NameOf(callee); {
	case name == "require" && r.t.Kind(path) == lex.Text && r.t.Kind(path+1) != '.':
		return r.Module(unquote(r.t.Text(path)))
	case name == "setmetatable" && len(arguments) == 2 && r.Expr(arguments[0]).Op == facts.OpScope:
		r.Expect(arguments[0], r.indexed(arguments[1]))
		return arguments[0]
	case name == "setmetatable" && len(arguments) == 2:
		return r.indexed(arguments[1])
	}
	return call
}

// indexed gives where a metatable sends a missing key: to its __index if it is a literal, or else most often to itself.
func (r *luaReader) indexed(metatable ref) ref {
	if literal := r.Expr(metatable); literal.Op == facts.OpScope {
		return r.Binding(r.Declared(facts.ScopeID(literal.Of), "__index")).Value
	}
	return metatable
}

func (r *luaReader) table() ref {
	var elements []ref
	first, scope := r.at, r.Enter(facts.ObjectScope, r.from(r.at))
	r.items(func(int) {
		switch {
		case r.isName(r.at) && r.t.Kind(r.at+1) == '=' && !r.touches(r.at+2, '='):
			name := r.name()
			if r.at++; r.accept("function") {
				r.function(r.at-3, r.Declare(name, facts.Decl{Kind: facts.Function}), false)
			} else {
				r.Declare(name, facts.Decl{Value: r.expression()})
			}
		case r.is("["):
			r.items(func(int) { r.expression() })
			r.accept("=")
			fallthrough
		default:
			elements = append(elements, r.expression())
		}
	})
	if r.leave(); len(elements) > 0 && r.t.Kind(first+2) != '=' {
		return r.List("table", elements...)
	}
	return r.ScopeValue(scope)
}
