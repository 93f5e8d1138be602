package lang

import (
	"strings"

	"pith/internal/base/syntax/facts"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/syntax/lex"
	"pith/internal/base/words"
)

// rubySide is the namespaces of an instance's members, or of a class's own. The names of
// @total and total= are both "total", so that attr_accessor can declare all three as one thing.
type rubySide struct{ methods, setters, variables facts.Space }

var (
	rubyInstance = rubySide{facts.Functions, facts.Tags, facts.Values}
	rubyClass    = rubySide{facts.Macros, facts.Types, facts.Labels}
	rubyEither   = rubySide{facts.Functions | facts.Macros, facts.Tags | facts.Types, facts.Values | facts.Labels}
)

var rubyDialect = facts.Dialect{
	Sharing:         facts.ByNamespace,
	ImplicitSelf:    true,
	Dynamic:         true,
	ClassSpace:      rubyClass.methods | rubyClass.setters | rubyClass.variables,
	Spellings:       namePieces,
	Unknowns:        "Class Module Object SimpleDelegator OpenStruct Mock",
	Evaluators:      "eval class_eval module_eval instance_eval",
	InertBases:      "Object BasicObject Class Module Kernel Struct Data Comparable Enumerable Forwardable Singleton Mutex_m MonitorMixin",
	ReservedMembers: true,
	Reserved: `
		alias and begin break case class def do else elsif end ensure false for if in module next nil not or redo rescue retry return self
		super then true undef unless until when while yield`,
	Conventional: `to_s to_str to_a to_ary to_h to_hash to_i to_int to_f to_sym to_proc to_io to_path to_json as_json inspect hash eql? equal? each call coerce succ
		method_missing respond_to_missing? respond_to? const_missing included extended prepended inherited method_added initialize_copy initialize_dup
		initialize_clone marshal_dump marshal_load deconstruct deconstruct_keys message close read write setup teardown new name freeze dup clone`,
	Builtins: `Object BasicObject Kernel Module Class Comparable Enumerable Enumerator Array Hash String Symbol Integer Float Numeric Range Regexp Proc Method
		Struct Data Set Time Date DateTime File Dir IO StringIO Tempfile Pathname FileUtils Thread Mutex Monitor Queue Process Signal Marshal Math Random
		ENV ARGV STDIN STDOUT STDERR Encoding JSON YAML URI CGI Base64 Digest SecureRandom OpenSSL Zlib Timeout Logger StringScanner ERB
		Exception StandardError RuntimeError ArgumentError TypeError NameError NoMethodError KeyError IndexError IOError NotImplementedError Errno`,
}

var rubyNames = grammar.Names{
	Identifiers: "identifier constant instance_variable class_variable global_variable simple_symbol",
	Rules: map[string]grammar.Visit{
		"identifier":                       rubyIdentifier,
		"constant scope_resolution":        rubyConstant,
		"instance_variable class_variable": rubyField,
		"global_variable":                  rubyGlobal,
		"simple_symbol bare_symbol":        rubySymbol,
		"self":                             func(w *walker, _ *node) ref { return rubySelf(w) },
		"super":                            rubySuper,
		"nil":                              grammar.Null,
		"class module":                     func(w *walker, n *node) ref { return rubyBody(w, n, n.Get("name"), n.Get("superclass").First()) },
		"singleton_class":                  rubySingleton,
		"method singleton_method":          rubyDefinition,
		"alias":                            func(w *walker, n *node) ref { return rubyAlias(w, n.Get("name"), n.Last("alias")) },
		"call":                             rubyCall,
		"block do_block lambda":            func(w *walker, n *node) ref { return rubyBlock(w, n, 0) },
		"assignment operator_assignment":   rubyAssignment,
		"for":                              rubyFor,
		"exception_variable":               rubyRescued,
		"in_clause match_pattern test_pattern": func(w *walker, n *node) ref {
			rubyPattern(w, n.Get("pattern"))
			return w.Rest(n)
		},
		"pair":                             func(w *walker, n *node) ref { return rubyPair(w, n, 0) },
		"return":                           func(w *walker, n *node) ref { w.Return(rubyOnly(w, n.First())); return w.Null() },
		"array":                            func(w *walker, n *node) ref { return w.List("Array", w.VisitAll(n.Parts())...) },
		"element_reference":                rubyElement,
		"binary":                           rubyBinary,
		"if unless conditional":            grammar.Either("consequence alternative"),
		"body_statement begin":             rubyStatements,
		"heredoc_beginning chained_string": grammar.Literal("String"),
		"string delimited_symbol":          rubyString,
		"hash":                             grammar.Literal("Hash"),
		"integer float true false regex":   grammar.Literal(""),
		"parenthesized_statements block_body then else interpolation": grammar.Last,
	},
}

// rubyContext is what self is in the code that is being read.
type rubyContext struct {
	// self is the side that bare calls go to, and defines the one that "def" adds to.
	self, defines rubySide
	// isLost says that a library may run the code with any self.
	isLost bool
	// locals is the scope of the nearest method, class or file, beyond which no variable is seen.
	locals facts.ScopeID
	method facts.BindingID
}

func rubyNow(w *walker) rubyContext {
	if now, isSet := w.State.(rubyContext); isSet {
		return now
	}
	return rubyContext{self: rubyInstance, defines: rubyInstance, locals: facts.FileScope}
}

// rubyWithin reads the rest of a node in another context.
func rubyWithin(w *walker, n *node, context rubyContext) ref {
	outer := w.State
	defer func() { w.State = outer }()
	w.State = context
	return w.Visit(n.Get("body"))
}

func rubySelf(w *walker) ref {
	switch now := rubyNow(w); {
	case now.isLost:
		return 0
	case now.self == rubyClass:
		return w.SelfType()
	}
	return w.Self()
}

func rubyIsLocal(w *walker, name string) bool {
	for scope := w.Current; scope != 0; scope = w.Scope(scope).Parent {
		if id := w.Declared(scope, name); id != 0 && w.Binding(id).Flags&facts.Private != 0 {
			return true
		}
		if scope == rubyNow(w).locals {
			break
		}
	}
	return false
}

func rubyIdentifier(w *walker, n *node) ref { return rubyBare(w, n, n.Text()) }

// rubyBare reads a word that is a variable if one is in sight, and else a call.
func rubyBare(w *walker, at facts.Spanned, name string) ref {
	if rubyIsLocal(w, name) {
		return w.InSpace(facts.Values, w.Name(at))
	}
	if name == "new" && rubyNow(w).self == rubyClass {
		w.Claim(at)
		return w.New(rubySelf(w))
	}
	return w.Call(rubyOwnMethod(w, at, name))
}

// rubyOwnMethod is a method with no receiver: one of self's, or one that is defined outside any class.
func rubyOwnMethod(w *walker, at facts.Spanned, name string) ref {
	if nearest := w.Binding(w.Visible(name)); w.Nearest(facts.TypeScope, facts.ExtensionScope) == 0 && !rubyNow(w).isLost ||
		nearest.Kind == facts.Function && w.Scope(nearest.Scope).Kind != facts.TypeScope && w.Scope(nearest.Scope).Kind != facts.ExtensionScope {
		return w.InSpace(facts.Functions, w.Name(at))
	}
	return w.InSpace(rubyEither.methods, w.Member(rubySelf(w), at))
}

func rubyConstant(w *walker, n *node) ref {
	if n.Is("constant") {
		return w.InSpace(facts.Constants, w.Name(n))
	}
	return w.InSpace(facts.Constants, w.Member(rubyScopeOf(w, n), n.Last("name")))
}

func rubyScopeOf(w *walker, n *node) ref {
	if n.Get("scope") == nil {
		return w.Namespace("")
	}
	return w.Visit(n.Get("scope"))
}

// rubyWord is the name in :total, :total=, @total or $total.
func rubyWord(w *walker, n *node) facts.Span {
	w.Claim(n)
	at, text := n.Span(), n.Text()
	at.Start += len(text) - len(strings.TrimLeft(text, `:@$"'`))
	if word := strings.TrimRight(text, `"'`); len(word) > 1 && strings.HasSuffix(word, "=") && !strings.ContainsAny(word[len(word)-2:len(word)-1], "=<>!]") {
		at.End -= len(text) - len(word) + 1
	} else {
		at.End -= len(text) - len(word)
	}
	return at
}

// rubyFieldSpace keeps @@count apart from @count.
func rubyFieldSpace(w *walker, n *node) facts.Space {
	switch {
	case n.Is("class_variable"):
		return facts.Constants
	case rubyNow(w).isLost:
		return rubyEither.variables
	}
	return rubyNow(w).self.variables
}

func rubyField(w *walker, n *node) ref {
	return w.InSpace(rubyFieldSpace(w, n), w.Member(rubySelf(w), rubyWord(w, n)))
}

func rubyGlobal(w *walker, n *node) ref {
	w.Claim(n)
	return 0
}

// rubySymbol is a possible use of a method, as a library may call one by it.
func rubySymbol(w *walker, n *node) ref {
	w.With(facts.Unsure, rubyNamed(w, 0, n))
	return w.Builtin("Symbol")
}

// rubyString also finds the pieces from which a method's name may be made, as in send("on_#{event}").
func rubyString(w *walker, n *node) ref {
	for _, piece := range n.All("string_content") {
		switch text := piece.Text(); {
		case lex.WordEnd([]byte(text), 0) < len(text):
		case piece.Next().Is("interpolation") && strings.HasSuffix(text, "_"):
			w.Means(text+joint, w.Stray(piece))
		case piece.Previous().Is("interpolation") && strings.HasPrefix(text, "_"):
			w.Means(joint+text, w.Stray(piece))
		}
	}
	return w.Builtin("String")
}

// rubyNamed is the member of a value that a symbol or a string names.
func rubyNamed(w *walker, of ref, n *node) ref {
	space, text := rubyEither.methods, strings.Trim(n.Text(), `:"'`)
	switch {
	case strings.HasPrefix(text, "@"):
		space = rubyEither.variables
	case strings.HasSuffix(text, "="):
		space = rubyEither.setters
	case startsInUpperCase(text):
		space |= facts.Constants
	}
	return w.InSpace(space, w.Member(of, rubyWord(w, n)))
}

func rubyIsWord(n *node) bool {
	return n.Is("simple_symbol") || n.Is("string") && len(n.Parts()) == 1 && n.First().Is("string_content") && !strings.ContainsAny(n.Text(), " %\n")
}

// rubySuper calls the method of the same name in a base, which shows that there is one.
func rubySuper(w *walker, n *node) ref {
	method := w.Binding(rubyNow(w).method)
	if method.Flags |= facts.Overrides; method.Kind != facts.Function {
		return 0
	}
	name, space, base := w.NameOf(method.Site), method.Space, w.Super()
	if rubyNow(w).self == rubyClass {
		w.Expr(base).Role = facts.AsType
	}
	return w.With(facts.Spread, w.Call(w.With(facts.Implied, w.InSpace(space, w.Means(name, w.Member(base, n))))))
}

// rubyBody declares a class or a module. Its base may be a call, as of Struct.new.
func rubyBody(w *walker, n, name, base *node) ref {
	class := facts.Decl{Kind: facts.Type, Space: facts.Constants, Flags: facts.Reopened}
	if n.Is("module") {
		class.Kind = facts.Interface
	}
	parent, fields := ref(0), []*node(nil)
	switch base.Get("receiver").Text() + "." + base.Get("method").Text() {
	case "Struct.new", "Data.define":
		parent, fields = w.Visit(base.Get("receiver")), base.All("arguments/simple_symbol")
		w.Claim(base.Get("method"))
	case "Class.new", "Module.new":
		parent = w.Visit(base.Get("arguments").First())
		w.Claim(base.Get("method"))
	default:
		parent = w.Visit(base)
	}
	if name.Is("scope_resolution") {
		w.EnterExtension(rubyScopeOf(w, name), n)
		defer w.Skip(name)
		name = name.Last("name")
	} else if kind := w.Scope(w.Current).Kind; kind == facts.BlockScope || kind == facts.FunctionScope {
		class.In = w.Nearest(facts.TypeScope, facts.ModuleScope)
	}
	scope := w.EnterBody(w.Declare(name, class), facts.TypeScope, n)
	for _, field := range fields {
		w.Declare(rubyWord(w, field), facts.Decl{Space: rubyInstance.methods | rubyInstance.setters})
	}
	if base.Is("call") && !n.Is("class") {
		n = base.Get("block")
	}
	rubyWithin(w, n, rubyContext{self: rubyClass, defines: rubyInstance, locals: scope})
	// What a class includes comes before its superclass.
	if parent != 0 || n.Get("superclass") != nil {
		w.Inherit(parent)
	}
	if fields != nil || base.Get("method").Text() == "new" {
		w.Skip(base.Get("block"))
		w.VisitWith(base, grammar.Last)
	}
	return w.ScopeValue(scope)
}

func rubySingleton(w *walker, n *node) ref {
	context := rubyContext{self: rubyClass, defines: rubyClass}
	if owner := n.Get("value"); !owner.Is("self") || w.Scope(w.Current).Kind != facts.TypeScope {
		w.EnterExtension(w.Visit(owner), n)
	}
	context.locals = w.Current
	return rubyWithin(w, n, context)
}

func rubyDefinition(w *walker, n *node) ref {
	side, name := rubyNow(w).defines, n.Get("name")
	if owner := n.Get("object"); owner != nil {
		if side = rubyClass; !owner.Is("self constant") {
			side = rubyEither
		}
		if !owner.Is("self") || w.Scope(w.Current).Kind != facts.TypeScope {
			w.EnterExtension(w.Visit(owner), n)
		}
	}
	method := facts.Decl{Kind: facts.Function, Space: side.methods}
	switch text := name.Text(); {
	case name.Is("setter"):
		method.Space, name = side.setters, name.First()
	case text == "initialize":
		method.Kind = facts.Constructor
	case name.Is("operator"), strings.HasPrefix(text, "test_"):
		method.Flags = facts.Implicit
	}
	scope := w.EnterBody(rubyDeclare(w, name.Span(), method), facts.FunctionScope, n)
	context := rubyContext{self: side, defines: side, locals: scope, method: w.Scope(scope).Owner, isLost: rubyNow(w).isLost && n.Get("object") == nil}
	outer := w.State
	w.State = context
	rubyParameters(w, n.Get("parameters"), 0)
	w.State = outer
	w.Return(rubyWithin(w, n, context))
	return w.Builtin("Symbol")
}

// rubyDeclare declares a method. One in a block may be added to any class, and so override any method.
func rubyDeclare(w *walker, at facts.Span, method facts.Decl) facts.BindingID {
	if kind := w.Scope(w.Current).Kind; kind == facts.BlockScope || kind == facts.FunctionScope {
		w.Stray(at)
	}
	return w.Declare(at, method)
}

// rubyParameters gives the first a value, if that is known. A local variable is Private, and a method never is.
func rubyParameters(w *walker, list *node, first ref) {
	for _, n := range list.Parts() {
		parameter := facts.Decl{Kind: facts.Parameter, Space: facts.Values, Flags: facts.Private}
		switch {
		case n.Is("identifier") && len(list.Parts()) == 1 && first != 0:
			parameter.Kind, parameter.Value = facts.Variable, first
		case n.Is("destructured_parameter"):
			rubyParameters(w, n, 0)
			continue
		case n.Is("block_parameter"):
			parameter.Kind = facts.Variable
		case n.Is("splat_parameter hash_splat_parameter forward_parameter"):
			parameter.Flags |= facts.Variadic
		case n.Get("value") != nil:
			parameter.Flags |= facts.Optional
			w.Visit(n.Get("value"))
		}
		if !n.Is("identifier") {
			n = n.Get("name")
		}
		w.Declare(n, parameter)
	}
}

func rubyBlock(w *walker, n *node, first ref) ref {
	scope, context := w.Enter(facts.BlockScope, n), rubyNow(w)
	rubyParameters(w, n.Get("parameters"), first)
	// Outside a method, a block is most often kept and run on an instance.
	switch method := n.Parent.Get("method").Text(); {
	case method == "define_method" && n.Parent.Get("receiver") == nil:
		context.self = context.defines
	case strings.HasSuffix(method, "_eval"), strings.HasSuffix(method, "_exec"), context.method == 0 && context.locals != facts.FileScope && !words.Among(method, rubyLoops):
		context.isLost = true
	}
	rubyWithin(w, n, context)
	return w.ScopeValue(scope)
}

func rubyStatements(w *walker, n *node) (last ref) {
	for _, statement := range n.Parts() {
		if value := w.Visit(statement); statement.Is("rescue") {
			last = w.Union(last, 0)
		} else if !statement.Is("ensure") {
			last = value
		}
	}
	return last
}

func rubyOnly(w *walker, list *node) ref {
	if values := w.VisitAll(list.Parts()); len(values) == 1 {
		return values[0]
	} else if len(values) > 1 {
		return w.Tuple(values...)
	}
	return w.Null()
}

func rubyBinary(w *walker, n *node) ref {
	if w.Rest(n); n.Get("'||' 'or'") != nil {
		return w.Union(w.Visit(n.Get("left")), w.Visit(n.Get("right")))
	}
	return 0
}

func rubyElement(w *walker, n *node) ref {
	for _, key := range n.All("simple_symbol") {
		w.Claim(key)
	}
	w.Rest(n)
	return w.Index(w.Visit(n.Get("object")))
}

// rubyPair reads an item of a hash, or with a callee, a named argument.
func rubyPair(w *walker, n *node, callee ref) (key ref) {
	name := n.Get("key")
	if name.Is("simple_symbol") {
		w.Claim(name)
	} else if name.Is("hash_key_symbol") && callee != 0 {
		key = w.InSpace(facts.Values, w.Key(callee, name))
	}
	if w.Rest(n); name.Is("hash_key_symbol") && n.Get("value") == nil {
		w.Rewrite(w.Head(rubyBare(w, name, name.Text())), n, n.Text()+" ", "")
		w.Rewrite(key, n, "", ": "+name.Text())
	}
	return key
}

func rubyAssignment(w *walker, n *node) ref {
	left, right := n.Get("left"), n.Get("right")
	if maker := right.Get("receiver").Text() + "." + right.Get("method").Text(); left.Is("constant scope_resolution") && words.Among(maker, rubyMakers) {
		return rubyBody(w, n, left, right)
	}
	if left.Is("identifier") && !rubyIsLocal(w, left.Text()) {
		// It is in sight in its own value.
		id := w.Declare(left, facts.Decl{Space: facts.Values, Flags: facts.Private})
		value := w.Visit(right)
		w.Binding(id).Value = value
		return value
	}
	value := w.Visit(right)
	if right.Is("right_assignment_list") {
		value = rubyOnly(w, right)
	}
	if n.Is("operator_assignment") && n.Get("'||='") == nil {
		value = 0
	}
	rubyTarget(w, left, value)
	return value
}

const rubyMakers = "Struct.new Data.define Class.new Module.new"

// rubyTarget binds what is assigned to. Only the first assignment to a name declares it.
func rubyTarget(w *walker, n *node, value ref) {
	owner := w.Nearest(facts.TypeScope, facts.ExtensionScope)
	switch {
	case n.Is("left_assignment_list destructured_left_assignment"):
		for i, part := range n.Parts() {
			rubyTarget(w, part, w.Item(value, i))
		}
	case n.Is("rest_assignment"):
		rubyTarget(w, n.First(), w.List("Array"))
	case n.Is("identifier") && !rubyIsLocal(w, n.Text()):
		w.Declare(n, facts.Decl{Space: facts.Values, Flags: facts.Private, Value: value})
	case n.Is("constant"):
		w.Declare(n, facts.Decl{Space: facts.Constants, Value: value, In: w.Nearest(facts.TypeScope, facts.ModuleScope)})
	case n.Is("instance_variable class_variable") && owner != 0 && !rubyNow(w).isLost && !w.HasMember(owner, strings.TrimLeft(n.Text(), "@"), rubyFieldSpace(w, n)):
		w.Declare(rubyWord(w, n), facts.Decl{Space: rubyFieldSpace(w, n), Flags: facts.Assigned, Value: value, In: owner})
	case n.Is("call"):
		space := rubyEither.setters
		if n.Parent.Is("operator_assignment") {
			space |= rubyEither.methods
		}
		w.Assign(w.VisitWith(n, func(w *walker, n *node) ref {
			return w.InSpace(space, w.Member(w.Visit(n.Get("receiver")), n.Get("method")))
		}), value)
	default:
		w.Assign(w.Visit(n), value)
	}
}

func rubyFor(w *walker, n *node) ref {
	rubyTarget(w, n.Get("pattern"), w.Each(w.Visit(n.Get("value").First())))
	return 0
}

func rubyRescued(w *walker, n *node) ref {
	rubyTarget(w, n.First(), w.Instance(w.Union(w.VisitAll(n.Parent.Get("exceptions").Parts())...)))
	return 0
}

func rubyPattern(w *walker, n *node) {
	switch {
	case n.Is("identifier"):
		rubyTarget(w, n, 0)
	case n.Is("keyword_pattern") && n.Get("value") == nil:
		w.Stray(n.Get("key"))
		w.Declare(n.Get("key"), facts.Decl{Space: facts.Values, Flags: facts.Private})
	case n.Is("array_pattern find_pattern hash_pattern keyword_pattern as_pattern alternative_pattern parenthesized_pattern splat_parameter hash_splat_parameter"):
		for _, part := range n.Parts() {
			rubyPattern(w, part)
		}
	}
}

// rubyLoops are the methods whose block takes one element.
const rubyLoops = "each map flat_map collect select reject find detect filter filter_map any? all? none? count sum sort_by group_by min_by max_by reverse_each"

func rubyCall(w *walker, n *node) ref {
	receiver, method, arguments := n.Get("receiver"), n.Get("method"), n.Get("arguments").Parts()
	of, name := w.Visit(receiver), method.Text()
	if receiver == nil {
		of = rubySelf(w)
		rubyDeclarations(w, n, name, arguments)
	}
	var element, callee ref
	if words.Among(name, rubyLoops) {
		element = w.Each(of)
	}
	switch {
	case method.Is("super"):
		w.Rest(n)
		return w.Visit(method)
	case words.Among(name, "send __send__ public_send method respond_to? instance_variable_get instance_variable_set instance_variable_defined?") && len(arguments) > 0 && rubyIsWord(arguments[0]):
		rubyNamed(w, of, arguments[0])
	case name == "new" && (receiver != nil || rubyNow(w).self == rubyClass):
		w.Claim(method)
		callee = of
	}
	switch {
	case callee != 0, name == "new":
	case receiver == nil:
		callee = rubyOwnMethod(w, method, name)
	default:
		callee = w.InSpace(rubyEither.methods, w.Member(of, method))
	}
	values, flags := rubyArguments(w, callee, element, arguments)
	call := w.With(flags, w.Call(callee, values...))
	for _, value := range values {
		if words.Among(name, "include extend prepend") {
			w.As(facts.Inherit, value)
		}
	}
	if block := n.Get("block"); name == "new" && words.Among(receiver.Text()+".new", rubyMakers) && block != nil {
		scope := w.Enter(facts.TypeScope, block)
		w.Inherit(append(values, of)[0])
		rubyWithin(w, block, rubyContext{self: rubyClass, defines: rubyInstance, locals: rubyNow(w).locals})
		return w.ScopeValue(scope)
	}
	w.VisitWith(n.Get("block"), func(w *walker, block *node) ref { return rubyBlock(w, block, element) })
	switch {
	case name == "new" && receiver.Text() == "Class" && len(values) == 1:
		return values[0] // a subclass with nothing of its own
	case name == "new":
		w.As(facts.Construct, callee)
	case name == "class" && receiver.Is("self"):
		return w.SelfType()
	case words.Among(name, "dup clone freeze tap select reject sort sort_by compact uniq reverse"):
		return of
	case words.Among(name, "raise fail") && receiver == nil:
		return w.Null()
	}
	return call
}

func rubyArguments(w *walker, callee, element ref, arguments []*node) (values []ref, flags facts.UseFlags) {
	for _, argument := range arguments {
		switch {
		case argument.Is("pair"):
			values = append(values, w.VisitWith(argument, func(w *walker, n *node) ref { return rubyPair(w, n, callee) }))
		case argument.Is("block_argument") && argument.First().Is("simple_symbol"):
			w.Call(rubyNamed(w, element, argument.First()))
		case argument.Is("block_argument"):
			w.Visit(argument)
		case argument.Is("splat_argument hash_splat_argument forward_argument"):
			flags = facts.Spread
			w.Visit(argument)
		default:
			values = append(values, w.Visit(argument))
		}
	}
	return values, flags
}

// rubyDeclarations reads the calls in a class's body that declare its members, or name them.
func rubyDeclarations(w *walker, call *node, name string, arguments []*node) {
	now := rubyNow(w)
	side, owner := now.defines, w.Self()
	if side == rubyClass || strings.HasSuffix(name, "_class_method") {
		owner = w.SelfType()
	}
	if now.method != 0 || now.isLost && !words.Among(name, rubyAttributes) {
		return
	}
	switch isInType := w.Scope(w.Current).Kind == facts.TypeScope; {
	case name == "module_function" && len(arguments) == 0, name == "extend" && len(arguments) == 1 && arguments[0].Is("self"):
		now.defines = rubyEither
		w.State = now
	case words.Among(name, "include extend prepend") && isInType:
		w.Inherit(w.VisitAll(arguments)...)
	case words.Among(name, "private public protected module_function private_class_method public_class_method private_constant autoload undef_method remove_method"):
		for _, argument := range arguments {
			if argument.Is("simple_symbol") && (isInType || name != "autoload") {
				if rubyNamed(w, owner, argument); name == "module_function" {
					w.Binding(w.Declared(w.Current, argument.Text()[1:])).Space = rubyEither.methods
				}
			}
		}
	case name == "alias_method" && len(arguments) == 2 && rubyIsWord(arguments[0]) && rubyIsWord(arguments[1]):
		rubyAlias(w, arguments[0], arguments[1])
	default:
		for _, symbol := range call.All("arguments/simple_symbol") {
			if f := (found{NameNode: symbol}); !strings.Contains(name, "alias") {
				if f.Name = symbol.Text(); rubyMacro(call, &f) {
					rubyDeclare(w, rubyWord(w, symbol), rubyGenerated(w, name, side))
				}
			}
		}
	}
}

// rubyGenerated describes what a call such as attr_reader declares.
func rubyGenerated(w *walker, macro string, side rubySide) facts.Decl {
	switch macro {
	case "attr", "attr_reader":
		return facts.Decl{Space: side.methods | side.variables, Value: w.Null()}
	case "attr_writer":
		return facts.Decl{Space: side.setters | side.variables}
	case "attr_accessor":
		return facts.Decl{Space: side.methods | side.setters | side.variables}
	case "define_method":
		return facts.Decl{Kind: facts.Function, Space: side.methods}
	}
	// A library derives more from the name, such as a column's or that of the method to forward to.
	return facts.Decl{Space: rubyEither.methods | rubyEither.setters, Marks: []ref{w.ImpliedName(macro)}}
}

func rubyAlias(w *walker, name, original *node) ref {
	owner, side := w.Self(), rubyNow(w).defines
	if side == rubyClass {
		owner = w.SelfType()
	}
	alias := facts.Decl{Space: side.methods, Value: rubyNamed(w, owner, original)}
	if strings.HasSuffix(name.Text(), "=") {
		alias.Space = side.setters
	}
	rubyDeclare(w, rubyWord(w, name), alias)
	return 0
}
