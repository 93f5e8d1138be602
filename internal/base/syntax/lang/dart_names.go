package lang

import (
	"bytes"
	"cmp"

	"pith/internal/base/syntax/facts"
	"pith/internal/base/syntax/lex"
)

var dartDialect = facts.Dialect{
	Ambient:      true, // a part sees what its library imports
	ImplicitSelf: true,
	Extensions:   true,
	CallMember:   "call",
	Unknowns:     "dynamic Object",
	Wrappers:     "Future FutureOr",
	InertMarks:   "override protected visibleForTesting deprecated Deprecated immutable mustCallSuper internal pragma",
	InertBases:   "Object",
	Conventional: "toString hashCode noSuchMethod call toJson",
	Builtins:     "String int double num bool void Set Stream Duration DateTime Function Exception Error print",
	Prelude: `
class Iterable<T> {
	T get first; T get last; T get single; T firstWhere(bool Function(T) test); T elementAt(int i); T removeLast(); T removeAt(int i);
	Iterable<U> map<U>(U Function(T) f); Iterable<T> where(bool Function(T) test); Iterable<T> get reversed; List<T> toList();
	void forEach(void Function(T) f); bool any(bool Function(T) test); bool every(bool Function(T) test);
}
class List<T> extends Iterable<T> {}
class Map<K, V> { Iterable<K> get keys; Iterable<V> get values; void forEach(void Function(K, V) f); }
`,
}

const (
	dartModifiers = "static final const var late external abstract covariant required factory"
	// dartText stands for each stretch of a string, so that the code in its holes is read as any other.
	dartText = '`'
)

type dartReader struct {
	reader
	// paths are the strings by where they start.
	paths map[int]string
}

func extractDart(out *facts.Builder) error {
	code, paths := bytes.Clone(out.Text), map[int]string{}
	for _, region := range dartLexer.Regions(code) {
		if lex.Blank(code[region.Start:region.End]); region.Kind == lex.String {
			code[region.Start] = dartText
			if bytes.Contains(out.Text[region.Start:region.End], []byte(":")) || bytes.Contains(out.Text[region.Start:region.End], []byte(".dart")) {
				paths[region.Start] = unquote(string(out.Text[region.Start:region.End]))
			}
		}
	}
	r := dartReader{reader{Builder: out, t: lex.Rules{}.Tokens(code).Paired()}, paths}
	r.keywords = "as assert async await break case catch class const continue default do else enum extends false final finally for if implements in is new null " +
		"rethrow return super switch sync this throw true try var when while with yield"
	for r.at < r.t.Len() {
		before := r.at
		r.statement(r.t.Len())
		r.at = max(r.at, before+1)
	}
	r.strays()
	return nil
}

func (r *dartReader) isDeclaring() bool {
	kind := r.Scope(r.Current).Kind
	return kind != facts.BlockScope && kind != facts.FunctionScope
}

func (r *dartReader) statement(limit int) {
	t, first := r.t, r.at
	var marks []ref
	for r.accept("@") {
		mark := r.Name(r.name())
		for r.accept(".") {
			mark = r.Member(mark, r.name())
		}
		if marks = append(marks, mark); r.touches(r.at, '(') {
			r.arguments(mark)
		}
	}
	keyword := r.at
	for t.Is(keyword, "abstract base final sealed interface") || t.Is(keyword, "mixin") && t.Is(keyword+1, "class") {
		keyword++
	}
	switch {
	case r.Current == facts.FileScope && r.is("import export part library") && t.Kind(r.at+1) != '(':
		r.directive(t.Seek(r.at, limit, ";"))
	case r.Current == facts.FileScope && t.Is(keyword, "class mixin enum extension"):
		r.class(first, keyword, marks)
	case r.Current == facts.FileScope && r.is("typedef") && t.Kind(r.afterAngles(r.at+2)) == '=':
		r.Claim(r.name())
		id := r.Declare(r.name(), facts.Decl{Kind: facts.Alias})
		r.EnterBody(id, facts.BlockScope, r.from(first))
		r.typeParameters()
		r.accept("=")
		value := r.typeName()
		r.Binding(id).Value = value
		r.leave()
	case r.is("{"):
		r.block()
	case r.is("for if while switch catch"):
		r.control(limit)
	case r.is("on") && !r.isDeclaring() && t.Kind(r.at-1) == '}':
		r.Claim(r.name())
		r.typeName()
	case r.accept("return"):
		r.Return(r.expression(limit, ";"))
	case r.accept("case"):
		r.expression(limit, ":")
	case r.accept("else do try finally default : ; await yield"):
	case !r.declaration(first, limit, marks):
		r.expression(limit, ";")
	}
}

func (r *dartReader) block() {
	r.Enter(facts.BlockScope, r.from(r.at))
	r.items(r.statement)
	r.leave()
}

// control reads a statement's head, whose variables its body sees.
func (r *dartReader) control(limit int) {
	isCatch := r.is("catch")
	r.Enter(facts.BlockScope, r.from(r.at))
	if r.at++; r.is("(") && isCatch {
		r.items(r.parameter)
	} else if r.is("(") {
		r.items(r.statement)
	}
	if r.depth++; r.depth <= maxReaderDepth && r.at < limit {
		r.statement(limit)
	}
	r.depth--
	r.leave()
}

func (r *dartReader) directive(end int) {
	t, first := r.t, r.at
	path := first + 1
	if t.Is(path, "of") {
		path++
	}
	module, reach := r.Module(r.paths[t.At(path).Start]), facts.Inside
	binding := facts.Decl{Kind: facts.Import, Flags: facts.Private}
	if t.Is(first, "export") {
		reach, binding.Flags = facts.Onward, facts.Outward
	} else if t.Is(first, "part") && path == first+1 {
		reach = facts.Through
	}
	prefix, show, hide := t.Seek(first, end, "as"), t.Seek(first, end, "show"), t.Seek(first, end, "hide")
	for i := min(show, hide) + 1; i < end; i += 2 {
		if binding.Value = r.As(facts.Imported, r.Member(module, tokenSpan(t, i))); show < i && prefix == end && (i < hide || hide < show) {
			r.Declare(tokenSpan(t, i), binding)
		}
	}
	if binding.Value = module; prefix < end {
		r.Declare(tokenSpan(t, prefix+1), binding)
	} else if show == end && t.Kind(path) == dartText {
		r.Open(module, reach)
	}
	for ; r.at < end; r.at++ {
		r.Claim(tokenSpan(t, r.at))
	}
}

func (r *dartReader) class(first, keyword int, marks []ref) {
	t := r.t
	for ; r.at <= keyword || r.is("type const") && t.Is(keyword, "extension"); r.at++ {
		r.Claim(tokenSpan(t, r.at))
	}
	isExtension := t.Is(keyword, "extension") && r.at == keyword+1
	var id facts.BindingID
	if !isExtension || !r.is("on") {
		id = r.Declare(r.name(), facts.Decl{Kind: facts.Type, Marks: marks})
	}
	if isExtension {
		r.EnterExtension(0, r.from(first))
	} else {
		r.EnterBody(id, facts.TypeScope, r.from(first))
	}
	r.typeParameters()
	for r.is("extends with implements on , = (") {
		if r.is("(") {
			r.items(func(limit int) { r.declaration(r.at, limit, nil) })
			continue
		}
		r.Claim(tokenSpan(t, r.at))
		if r.at++; isExtension {
			extended := r.typeName()
			r.Scope(r.Current).Extends = extended
		} else {
			r.Inherit(r.typeName())
		}
	}
	if values := t.Seek(r.at+1, t.Next(r.at)-1, ";"); r.is("{") {
		r.items(func(limit int) {
			if !t.Is(keyword, "enum") || r.at >= values {
				r.statement(limit)
			} else if r.accept("@") {
				r.Name(r.name())
			} else if r.Declare(r.name(), facts.Decl{Type: r.Self(), Flags: facts.Static}); !r.is(", ; }") {
				r.expression(values, ",")
			}
		})
	}
	r.leave()
}

// afterAngles passes type arguments, if some start at a token.
func (r *dartReader) afterAngles(i int) int {
	const maxTokens = 200
	for at, depth := i, 0; r.t.Kind(i) == '<' && at < i+maxTokens; at = r.t.Next(at) {
		switch kind := r.t.Kind(at); {
		case kind == '<':
			depth++
		case kind == '>' && depth == 1:
			return at + 1
		case kind == '>':
			depth--
		case kind != lex.Word && !r.t.Is(at, ", . ? ("):
			return i
		}
	}
	return i
}

// afterType passes a type, if one starts at a token.
func (r *dartReader) afterType(i int) int {
	t := r.t
	for first := i; i == first && (r.isName(i) || t.Kind(i) == '(') || t.Is(i, "Function"); {
		isFunction := t.Is(i, "Function")
		for i = t.Next(i); t.Kind(i) == '.' && r.isName(i+1); {
			i += 2
		}
		if i = r.afterAngles(i); isFunction && t.Kind(i) == '(' {
			i = t.Next(i)
		}
		if r.touches(i, '?') {
			i++
		}
	}
	return i
}

func (r *dartReader) typeName() (named ref) {
	for end := r.afterType(r.at); r.at < end; {
		switch {
		case r.is("Function") && r.t.Is(r.at+1, "( <"):
			r.Claim(r.name())
			scope := r.Enter(facts.FunctionScope, r.from(r.at))
			r.SetResult(named)
			if r.typeParameters(); r.is("(") {
				r.items(r.unnamedParameter)
			}
			r.leave()
			named = r.ScopeValue(scope)
		case r.is("("):
			r.Enter(facts.BlockScope, r.from(r.at))
			r.items(r.unnamedParameter)
			r.leave()
		case r.is("<"):
			named = r.Generic(named, r.typeArguments()...)
		case r.accept("."):
			named = r.As(facts.AsType, r.Member(named, r.name()))
		case r.t.Kind(r.at) == lex.Word:
			named = r.As(facts.AsType, r.Name(r.name()))
		default:
			r.at++
		}
	}
	return named
}

func (r *dartReader) typeArguments() (arguments []ref) {
	end := r.afterAngles(r.at)
	for r.at++; r.at < end; r.at++ {
		arguments = append(arguments, r.typeName())
	}
	return arguments
}

func (r *dartReader) typeParameters() {
	for end := r.afterAngles(r.at); r.at < end; {
		if r.at++; r.at < end {
			if id := r.Declare(r.name(), facts.Decl{Kind: facts.TypeParameter}); r.accept("extends") {
				bound := r.typeName()
				r.Binding(id).Type = bound
			}
		}
	}
}

func (r *dartReader) unnamedParameter(int) {
	if r.is("{ [") {
		r.items(r.unnamedParameter)
		return
	}
	if r.is("required") {
		r.Claim(r.name())
	}
	r.Declare(facts.Span{}, facts.Decl{Kind: facts.Parameter, Type: r.typeName()})
}

func (r *dartReader) parameter(limit int) {
	t, parameter := r.t, facts.Decl{Kind: facts.Parameter}
	if r.is("{ [") {
		r.items(r.parameter)
		return
	}
	if t.Is(limit, "} ]") {
		parameter.Flags = facts.Optional
	}
	for r.is(dartModifiers) || r.accept("@") {
		r.Claim(r.name())
	}
	if t.Kind(r.afterType(r.at)) == lex.Word && r.afterType(r.at) > r.at {
		parameter.Type = r.typeName()
	}
	if r.is("this super") && t.Kind(r.at+1) == '.' {
		r.at += 2
		parameter.Type = r.As(facts.Write, r.Member(r.Self(), r.name()))
		r.Declare(facts.Span{}, parameter)
	} else {
		r.Declare(r.name(), parameter)
	}
	r.expression(limit, ",")
}

// declaration reads variables, a function or a constructor, if one of those comes next.
func (r *dartReader) declaration(first, limit int, marks []ref) bool {
	t, start := r.t, r.at
	d := facts.Decl{Marks: marks}
	for t.Is(start, dartModifiers) && t.Kind(start+1) != '(' {
		if start++; t.Is(start-1, "static") {
			d.Flags = facts.Static
		}
	}
	name := r.afterType(start)
	if !r.isName(name) || t.Is(start, "get set") && r.isName(start+1) {
		name = start
	}
	isTyped := name > start
	switch {
	case !r.isName(name):
		return false
	case r.isDeclaring():
	case !isTyped && (start == r.at || !t.Is(name+1, "= ; , in")), isTyped && !t.Is(name+1, "= ; , ( < in"):
		return false
	}
	for ; r.at < start; r.at++ {
		r.Claim(tokenSpan(t, r.at))
	}
	if r.isDeclaring() && t.Is(name, "get set operator") && t.Kind(name+1) != '(' || t.Is(name+1, "( < .") {
		r.function(first, name, limit, d)
		return true
	}
	if isTyped {
		d.Type = r.typeName()
	}
	for more := true; more && r.isName(r.at); more = r.accept(",") {
		at := r.name()
		if r.accept("in") {
			d.Value = r.Each(r.expression(limit, ";"))
		} else if d.Value = 0; r.accept("=") {
			d.Value = r.expression(limit, ", ;")
		}
		if !r.isDeclaring() {
			d.From = at.Start
		}
		r.Declare(at, d)
	}
	return true
}

func (r *dartReader) function(first, name, limit int, d facts.Decl) {
	t, start, isTyped := r.t, r.at, r.at < name
	class := r.NameOf(r.Binding(r.Scope(r.Current).Owner).Site)
	for _, mark := range d.Marks {
		if r.NameOf(mark) == "override" {
			d.Flags |= facts.Overrides
		}
	}
	var result ref
	switch d.Kind, r.at = facts.Function, name; {
	case r.is("get set") && r.isName(name+1):
		d.Kind = facts.Property
		r.Claim(r.name())
	case r.is("operator") && t.Kind(name+1) != '(':
		r.at = t.Seek(name, limit, "(")
		d.Name, d.Flags = t.Span(name, r.at-1), d.Flags|facts.Implicit
		r.Claim(tokenSpan(t, name))
	case t.Kind(name+1) == '.':
		result, d.Flags = r.As(facts.AsType, r.Name(r.name())), facts.Static
		r.at++
	case t.Text(name) == class && !isTyped:
		d.Kind = facts.Constructor
	case t.Is(name, "main"):
		d.Flags |= facts.Implicit
	}
	r.EnterBody(r.Declare(r.name(), d), facts.FunctionScope, r.from(first))
	r.typeParameters()
	if after := r.at; isTyped {
		r.at = start
		result = r.typeName()
		r.at = after
	}
	r.SetResult(result)
	r.body(limit, ";")
}

// body reads a function from its parameters on, and leaves its scope.
func (r *dartReader) body(limit int, ends string) ref {
	if r.is("(") {
		r.items(r.parameter)
	}
	for r.accept("async sync *") {
	}
	for more := r.accept(":"); more; more = r.accept(",") {
		if r.isName(r.at) && r.t.Kind(r.at+1) == '=' {
			r.As(facts.Write, r.Member(r.Self(), r.name()))
		}
		r.expression(limit, ", ; {")
	}
	if r.is("{") {
		r.block()
	} else if r.accept("=> =") {
		r.Return(r.expression(limit, ends))
	}
	scope := r.Current
	r.leave()
	return r.ScopeValue(scope)
}

// expression reads up to one of some marks. It knows the value only of a lone operand, or of a cast.
func (r *dartReader) expression(limit int, ends string) (value ref) {
	var cascaded ref
	if r.depth++; r.depth > maxReaderDepth {
		r.at = r.t.Seek(r.at, limit, ends)
	}
	for operands := 0; r.at < limit && (!r.is(ends) || r.is("{") && r.t.Is(r.at-1, "= const >")); {
		switch before := r.at; {
		case r.accept("await new const"):
		case r.accept("as is"):
			r.accept("!")
			if value = r.Instance(r.typeName()); r.t.Is(before, "is") {
				value = 0
			}
		case r.is("var final") && r.declaration(r.at, r.at, nil), r.is("for") && r.t.Kind(r.at+1) == '(' && r.collectionLoop():
		case r.is(".") && r.touches(r.at+1, '.') && r.isName(r.at+2):
			r.at++
			if operands == 1 {
				cascaded = cmp.Or(cascaded, value)
			}
			r.suffixes(cascaded)
		default:
			if value, operands = r.operand(limit, ends), operands+1; operands > 1 {
				value = 0
			}
			r.at = max(r.at, before+1)
		}
	}
	r.depth--
	return cmp.Or(cascaded, value)
}

func (r *dartReader) collectionLoop() bool {
	r.at++
	r.items(r.statement)
	return true
}

func (r *dartReader) operand(limit int, ends string) (value ref) {
	t := r.t
	switch after := t.Next(r.at); {
	case r.is("(") && t.Is(after, "{ => async sync") && !t.Is(r.at-1, "switch") && ends != ", ; {":
		r.Enter(facts.FunctionScope, r.from(r.at))
		return r.body(limit, ends)
	case r.is("("):
		r.items(func(limit int) { value = r.expression(limit, ",") })
	case r.is("<") && t.Is(r.afterAngles(r.at), "[ {"):
		arguments, kind := r.typeArguments(), "List"
		if len(arguments) == 2 {
			kind = "Map"
		}
		r.items(func(limit int) { r.expression(limit, ",") })
		value = r.Generic(r.Builtin(kind), arguments...)
	case r.is("[ {"):
		var elements []ref
		isList := r.is("[")
		if r.items(func(limit int) { elements = append(elements, r.expression(limit, ",")) }); isList {
			value = r.List("List", elements...)
		}
	case r.accept("this"):
		value = r.Self()
	case r.accept("super"):
		value = r.Super()
	case r.is(".") && r.touches(after, '.'):
		r.at += 3
		return 0
	case r.accept(string(dartText)):
		value = r.Builtin("String")
	case t.Kind(r.at) == lex.Number:
		r.at++
		value = r.Builtin("int")
	case r.isName(r.at):
		value = r.Name(r.name())
	case !r.is("."):
		return 0
	}
	return r.suffixes(value)
}

func (r *dartReader) suffixes(value ref) ref {
	for t := r.t; ; {
		switch {
		case r.is("?") && r.touches(r.at+1, '.'), r.touches(r.at, '!') && t.Kind(r.at+1) != '=':
			r.at++
		case r.is(".") && t.Kind(r.at+1) == lex.Word:
			r.at++
			value = r.Member(value, r.name())
		case r.touches(r.at, '<') && t.Is(r.afterAngles(r.at), "( ."):
			value = r.Generic(value, r.typeArguments()...)
		case r.is("("):
			value = r.arguments(value)
		case r.touches(r.at, '['):
			r.items(func(limit int) { r.expression(limit, ",") })
			value = r.Index(value)
		default:
			if r.is("=") && !r.touches(r.at+1, '=') {
				r.Assign(value, 0)
			}
			return value
		}
	}
}

func (r *dartReader) arguments(callee ref) ref {
	var values []ref
	r.items(func(limit int) {
		if r.t.Kind(r.at) == lex.Word && r.t.Kind(r.at+1) == ':' {
			values = append(values, r.Key(callee, r.name()))
			r.at++
			r.expression(limit, ",")
		} else {
			values = append(values, r.expression(limit, ","))
		}
	})
	return r.Call(callee, values...)
}
