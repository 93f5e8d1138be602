package lang

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pith/internal/base/syntax/facts"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/words"
)

var pythonNames = grammar.Names{
	Identifiers: "identifier",
	Rules: map[string]grammar.Visit{
		"identifier": grammar.Name(0, facts.Read),
		"attribute":  pythonAttribute,
		"call":       pythonCall,
		"subscript":  pythonSubscript,
		"parenthesized_expression await expression_statement decorator": grammar.Last,
		"conditional_expression":                pythonConditional,
		"boolean_operator":                      grammar.Either("left right"),
		"none":                                  grammar.Null,
		"string":                                pythonString,
		"concatenated_string":                   grammar.Literal("str"),
		"integer float true false not_operator": grammar.Literal(""),
		"list set":                              pythonList,
		"tuple expression_list":                 func(w *walker, n *node) ref { return w.Tuple(w.VisitAll(n.Parts())...) },
		"dictionary":                            pythonDictionary,
		"type":                                  pythonType,
		"function_definition":                   pythonFunction,
		"lambda":                                pythonLambda,
		"class_definition":                      pythonClass,
		"type_alias_statement":                  pythonTypeAlias,
		"return_statement":                      pythonReturn,
		"yield":                                 pythonYield,
		"assignment":                            pythonAssignment,
		"augmented_assignment":                  pythonAugmented,
		"named_expression":                      pythonWalrus,
		"for_statement for_in_clause":           pythonFor,
		"with_item":                             pythonWith,
		"comparison_operator":                   pythonComparison,
		"as_pattern":                            pythonAs,
		"case_pattern":                          pythonPattern,
		"global_statement nonlocal_statement":   pythonGlobal,
		"import_statement":                      pythonImportNames,
		"import_from_statement":                 pythonImportFromNames,
		"future_import_statement":               grammar.Skipped,
		"list_comprehension set_comprehension dictionary_comprehension generator_expression": pythonComprehension,
	},
}

var pythonPiece = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(\w*[^\W_]_)(?:$|%|\{)|(?:%s|\{\w*\})?(_[^\W_]\w*)$)`)
})

// pythonString finds the pieces from which a name may be made, as in getattr(self, "on_" + event).
func pythonString(w *walker, n *node) ref {
	w.Rest(n)
	for _, piece := range n.All("string_content") {
		found := pythonPiece().FindStringSubmatch(piece.Text())
		isJoined := n.Parent.Is("binary_operator attribute") || n.Get("interpolation") != nil
		if found == nil || !isJoined && (found[1] == "" || !n.Parent.Is("argument_list assignment")) || !pythonLooksUp().Match(w.Text) {
			continue
		}
		name := found[1] + joint + found[2]
		if bytes.Contains(w.Text, []byte("getattr(self")) && !bytes.Contains(w.Text, []byte("globals()")) {
			w.Means(name, w.Member(0, piece))
		} else {
			w.Means(name, w.Stray(piece))
		}
	}
	return w.Builtin("str")
}

var pythonLooksUp = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(?:getattr|hasattr|globals|vars|dir)\(|__dict__`) })

func pythonAttribute(w *walker, n *node) ref {
	object := n.Get("object")
	of := w.Visit(object)
	if object.Text() != "self" {
		of = cmp.Or(pythonTested(w, object), of)
	}
	if name := n.Last("attribute"); name.Text() == "__class__" && object.Text() == "self" {
		w.Claim(name)
		return w.SelfType()
	}
	return w.Member(of, n.Last("attribute"))
}

// pythonTested gives the class that an isinstance test around a value shows it to have, or 0.
func pythonTested(w *walker, value *node) ref {
	for inner := value; inner.Parent != nil && !inner.Is("function_definition lambda"); inner = inner.Parent {
		var test *node
		if inner.Field == "consequence" {
			test = inner.Parent.Get("condition")
		} else if inner.Field == "right" && inner.Parent.Get("'and'") != nil {
			test = inner.Parent.Get("left")
		}
		for test.Get("'and'") != nil {
			test = test.Get("left")
		}
		if arguments := test.Get("arguments").Parts(); len(arguments) == 2 && test.Get("function").Text() == "isinstance" && arguments[0].Text() == value.Text() {
			// The value may have been replaced since.
			if strings.Contains(inner.Text()[:value.Start-inner.Start], value.Text()+" = ") {
				return 0
			} else if arguments[1].Is("tuple") {
				return w.Each(w.Visit(arguments[1]))
			}
			return w.Instance(w.Visit(arguments[1]))
		}
	}
	return 0
}

func pythonCall(w *walker, n *node) ref {
	function, list := n.Get("function"), n.Get("arguments")
	callee, arguments := w.Visit(function), list.Parts()
	if list.Is("generator_expression") {
		arguments = []*node{list}
	}
	switch name := w.NameOf(callee); {
	case name == "super" && function.Is("identifier"):
		w.Rest(list)
		return w.Super()
	case words.Among(name, "len str repr iter next hash bool") && function.Is("identifier") && len(arguments) > 0:
		pythonSpecial(w, w.Visit(arguments[0]), "__"+name+"__")
	case name == "format" && function.Is("attribute"):
		for _, field := range list.All("keyword_argument/name") {
			w.Claim(field)
		}
		w.Rest(list)
		return w.With(facts.Spread, w.Call(callee))
	case name == "cast" && len(arguments) == 2:
		w.Call(callee, 0, w.Visit(arguments[1]))
		return w.Instance(w.VisitWith(arguments[0], pythonType))
	}
	return pythonArguments(w, callee, arguments)
}

func pythonArguments(w *walker, callee ref, arguments []*node) ref {
	var values []ref
	var flags facts.UseFlags
	for _, argument := range arguments {
		switch {
		case argument.Is("keyword_argument"):
			values = append(values, w.Key(callee, argument.Get("name")))
			w.Visit(argument.Get("value"))
		case argument.Is("list_splat dictionary_splat"):
			flags = facts.Spread
			w.Visit(argument)
		default:
			values = append(values, w.Visit(argument))
		}
	}
	return w.With(flags, w.Call(callee, values...))
}

func pythonSubscript(w *walker, n *node) ref {
	w.Rest(n)
	method := "__getitem__"
	if n.Field == "left" && n.Parent.Is("assignment") {
		method = "__setitem__"
	}
	pythonSpecial(w, w.Visit(n.Get("value")), method)
	if of := w.Visit(n.Get("value")); n.Get("slice") == nil {
		return w.Index(of)
	}
	return w.Visit(n.Get("value"))
}

func pythonConditional(w *walker, n *node) ref {
	values := w.VisitAll(n.Parts())
	return w.Union(values[0], values[len(values)-1])
}

func pythonList(w *walker, n *node) ref { return w.List("list", w.VisitAll(n.Parts())...) }

func pythonDictionary(w *walker, n *node) ref {
	w.Rest(n)
	return pythonMapping(w, n.All("pair"))
}

func pythonMapping(w *walker, pairs []*node) ref {
	var keys, values []ref
	for _, pair := range pairs {
		keys, values = append(keys, w.Visit(pair.Get("key"))), append(values, w.Visit(pair.Get("value")))
	}
	return w.Generic(w.Builtin("dict"), w.Union(keys...), w.Union(values...))
}

func pythonComprehension(w *walker, n *node) ref {
	w.Visit(n.Get("for_in_clause/right")) // which lies outside the new scope
	w.Enter(facts.BlockScope, n)
	w.VisitAll(n.All("for_in_clause"))
	if w.Rest(n); n.Is("dictionary_comprehension") {
		return pythonMapping(w, n.All("pair"))
	}
	return w.List("list", w.Visit(n.Get("body")))
}

func pythonReturn(w *walker, n *node) ref {
	if value := n.First(); value != nil {
		w.Return(w.Visit(value))
	}
	return 0
}

func pythonYield(w *walker, n *node) ref {
	value := w.Rest(n)
	if n.Get("'from'") != nil {
		value = w.Each(value)
	}
	w.Return(w.List("Generator", value))
	return 0
}

// pythonDecorators gives the decorators of a definition, and their last names.
func pythonDecorators(w *walker, n *node) (marks []ref, names []string) {
	if n.Parent.Is("decorated_definition") {
		marks = w.VisitAll(n.Parent.All("decorator"))
	}
	for _, mark := range marks {
		names = append(names, w.NameOf(w.Head(mark)))
		if use := w.Expr(mark); use.Op == facts.OpName || use.Op == facts.OpMember {
			w.As(facts.Call, mark)
		}
	}
	return marks, names
}

func pythonFunction(w *walker, n *node) ref {
	marks, decorators := pythonDecorators(w, n)
	has := func(list string) bool {
		return slices.ContainsFunc(decorators, func(name string) bool { return words.Among(name, list) })
	}
	name, isMethod := n.Get("name").Text(), w.Scope(w.Current).Kind == facts.TypeScope
	function := facts.Decl{Kind: facts.Function, Marks: marks}
	switch {
	case isMethod && (name == "__init__" || name == "__new__"):
		function.Kind = facts.Constructor
	case has("setter deleter") || slices.ContainsFunc(decorators, func(name string) bool { return strings.HasSuffix(name, "property") }):
		function.Kind = facts.Property
	case has("fixture"):
		function.Flags = facts.Injected
	case has("overload"):
		function.Flags = facts.Prototype
	case has("override"):
		function.Flags = facts.Overrides
	case strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__"), name == "main":
		function.Flags = facts.Implicit
	}
	id := w.Declare(n.Get("name"), function)
	pythonTypeParameters(w, n)
	pythonSignature(w, n)
	result := w.Visit(n.Get("return_type"))
	w.EnterBody(id, facts.FunctionScope, n)
	w.SetResult(result)
	var receiver ref
	if has("classmethod") || words.Among(name, "__new__ __init_subclass__ __class_getitem__") {
		receiver = w.SelfType()
	} else if isMethod && !has("staticmethod") {
		receiver = w.Self()
	}
	pythonParameters(w, n.Get("parameters"), receiver)
	return 0
}

func pythonLambda(w *walker, n *node) ref {
	pythonSignature(w, n)
	scope := w.Enter(facts.FunctionScope, n)
	pythonParameters(w, n.Get("parameters"), 0)
	w.Return(w.Visit(n.Get("body")))
	return w.ScopeValue(scope)
}

// pythonSignature visits the types and defaults of parameters, which lie outside their function.
func pythonSignature(w *walker, n *node) {
	for _, parameter := range n.Get("parameters").Parts() {
		w.VisitAll(parameter.All("type value"))
	}
}

func pythonParameters(w *walker, list *node, receiver ref) {
	for i, n := range list.Parts() {
		parameter, name := facts.Decl{Kind: facts.Parameter, Type: w.Visit(n.Get("type")), Value: w.Visit(n.Get("value"))}, n
		if n.Is("default_parameter typed_default_parameter typed_parameter") {
			name = n.First()
		}
		switch {
		case name.Is("list_splat_pattern"):
			parameter.Flags, parameter.Type, name = facts.Variadic, w.List("list", parameter.Type), name.First()
		case name.Is("dictionary_splat_pattern"):
			parameter.Flags, parameter.Type, name = facts.Variadic, w.Generic(w.Builtin("dict"), w.Builtin("str"), parameter.Type), name.First()
		case !name.Is("identifier"):
			continue
		case i == 0 && receiver != 0:
			parameter = facts.Decl{Kind: facts.Receiver, Value: receiver}
		case n.Get("value") != nil:
			parameter.Flags = facts.Optional
		}
		w.Declare(name, parameter)
	}
}

// pythonTypeParameters reads the [T: Bound] of a definition. A function's get a scope around it.
func pythonTypeParameters(w *walker, n *node) {
	list := n.Get("type_parameters")
	if list != nil && !n.Is("class_definition") {
		w.Enter(facts.BlockScope, n)
	}
	for _, parameter := range list.Parts() {
		if bounded := parameter.Get("constrained_type").Parts(); len(bounded) == 2 {
			w.Declare(bounded[0].First(), facts.Decl{Kind: facts.TypeParameter, Type: w.Visit(bounded[1])})
		} else {
			w.Declare(parameter.Get("identifier"), facts.Decl{Kind: facts.TypeParameter})
		}
	}
}

func pythonClass(w *walker, n *node) ref {
	marks, _ := pythonDecorators(w, n)
	var bases, parameters []ref
	var names []string
	for _, base := range n.Get("superclasses").Parts() {
		if base.Is("keyword_argument") {
			w.Claim(base.Get("name"))
			w.Visit(base.Get("value"))
			continue
		}
		value := w.VisitWith(base, pythonType)
		name := w.NameOf(w.Head(value))
		if bases, names = append(bases, value), append(names, name); name == "Generic" || name == "Protocol" {
			parameters = w.VisitAll(base.All("subscript"))
		}
	}
	scope := w.EnterBody(w.Declare(n.Get("name"), facts.Decl{Kind: facts.Type, Marks: marks}), facts.TypeScope, n)
	w.Scope(scope).Structural = slices.Contains(names, "Protocol")
	w.Inherit(bases...)
	pythonTypeParameters(w, n)
	for _, parameter := range parameters {
		w.Declare(facts.Span{}, facts.Decl{Kind: facts.TypeParameter, Name: w.NameOf(parameter), Flags: facts.Forwards, Value: parameter})
	}
	return 0
}

func pythonTypeAlias(w *walker, n *node) ref {
	parts := n.Parts()
	if name := parts[0].Get("identifier"); name != nil {
		w.Declare(name, facts.Decl{Kind: facts.Alias, Value: w.Visit(parts[len(parts)-1])})
	}
	return 0
}

// pythonType reads an expression as an annotation.
func pythonType(w *walker, n *node) ref {
	each := func(nodes []*node) (types []ref) {
		for _, n := range nodes {
			types = append(types, w.VisitWith(n, pythonType))
		}
		return types
	}
	switch parts := n.Parts(); n.Type {
	case "type", "parenthesized_expression", "union_type", "binary_operator", "tuple":
		return w.Union(each(parts)...)
	case "identifier":
		if named := w.As(facts.AsType, w.Name(n)); n.Text() != "Self" {
			return named
		}
		return w.Self()
	case "attribute", "member_type":
		return w.As(facts.AsType, w.Member(w.Visit(parts[0]), parts[len(parts)-1]))
	case "none":
		return w.Null()
	case "string":
		return pythonQuotedType(w, n.Get("string_content"))
	case "list":
		return w.Tuple(each(parts)...)
	case "call":
		return pythonCall(w, n)
	case "generic_type", "subscript":
		of, arguments := w.VisitWith(parts[0], pythonType), parts[1:]
		if n.Is("generic_type") {
			arguments = n.Get("type_parameter").Parts()
		}
		switch name := w.NameOf(of); {
		case name == "Literal" || len(arguments) == 0:
			for _, argument := range arguments {
				w.VisitWith(argument, grammar.Last)
			}
			return w.Builtin("")
		case words.Among(name, "Annotated ClassVar Final Required NotRequired"):
			return w.VisitWith(arguments[0], pythonType)
		case name == "Optional" || name == "Union":
			return w.Union(each(arguments)...)
		case strings.EqualFold(name, "tuple") && !strings.Contains(n.Text(), "..."):
			return w.Tuple(each(arguments)...)
		case strings.EqualFold(name, "tuple"):
			return w.List("list", each(arguments[:1])...)
		}
		return w.Generic(of, each(arguments)...)
	}
	w.Rest(n)
	return 0
}

var pythonDottedName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\.?[\pL_][\pL\pN_]*|'[^']*'|"[^"]*"`) })

// pythonQuotedType reads the names in a type that is written as a string. It
// knows the type only if that is one name, or one name or None.
func pythonQuotedType(w *walker, content *node) ref {
	var types []ref
	text, start := content.Text(), content.Span().Start
	for _, at := range pythonDottedName().FindAllStringIndex(text, -1) {
		switch word, last := text[at[0]:at[1]], len(types)-1; {
		case word[0] == '.' && last >= 0:
			types[last] = w.As(facts.AsType, w.Member(types[last], facts.Span{Start: start + at[0] + 1, End: start + at[1]}))
		case word != "None" && !strings.ContainsAny(word, `.'"`):
			types = append(types, w.As(facts.AsType, w.Name(facts.Span{Start: start + at[0], End: start + at[1]})))
		}
	}
	switch {
	case !strings.Contains(text, "["):
		return w.Union(types...)
	case len(types) > 1 && words.Among(w.NameOf(types[0]), "Optional Union"):
		return w.Union(types[1:]...)
	case len(types) > 1:
		return w.Generic(types[0], types[1:]...)
	}
	return 0
}

func pythonAssignment(w *walker, n *node) ref {
	left, right := n.Get("left"), n.Get("right")
	variable := facts.Decl{Type: w.Visit(n.Get("type"))}
	switch {
	case strings.HasSuffix(n.Get("type").Text(), "TypeAlias"):
		variable = facts.Decl{Kind: facts.Alias, Value: w.VisitWith(right, pythonType)}
	case strings.HasSuffix(right.Get("function").Text(), "TypeVar"):
		variable.Kind = facts.TypeParameter
		for _, argument := range right.All("arguments/keyword_argument") {
			if argument.Get("name").Text() == "bound" {
				variable.Type = w.VisitWith(argument.Get("value"), pythonType)
			}
		}
	default:
		variable.Value = w.Visit(right)
	}
	if w.Scope(w.Current).Kind == facts.TypeScope {
		variable.From = n.Span().End
	}
	pythonListed(w, left, right)
	pythonTarget(w, left, variable)
	return variable.Value
}

func pythonAugmented(w *walker, n *node) ref {
	w.Visit(n.Get("right"))
	w.Assign(w.Visit(n.Get("left")), w.Null())
	pythonListed(w, n.Get("left"), n.Get("right"))
	return 0
}

// pythonListed reads the names in __all__ and __slots__.
func pythonListed(w *walker, left, right *node) {
	if !left.Is("identifier") || left.Text() != "__all__" && left.Text() != "__slots__" {
		return
	}
	for _, name := range right.All("string/string_content") {
		if left.Text() == "__all__" {
			w.As(facts.Exported, w.Name(name))
		} else {
			w.Member(w.Self(), name)
		}
	}
}

func pythonWalrus(w *walker, n *node) ref {
	value := w.Visit(n.Get("value"))
	w.Current = w.Nearest(facts.FunctionScope, facts.TypeScope, facts.ModuleScope)
	pythonTarget(w, n.Get("name"), facts.Decl{Value: value})
	return value
}

func pythonFor(w *walker, n *node) ref {
	pythonSpecial(w, w.Visit(n.Get("right")), "__iter__")
	pythonTarget(w, n.Get("left"), facts.Decl{Value: w.Each(w.Visit(n.Get("right")))})
	return 0
}

func pythonWith(w *walker, n *node) ref {
	if value := w.Rest(n); !n.First().Is("as_pattern") {
		pythonEnter(w, value)
	}
	return 0
}

func pythonEnter(w *walker, manager ref) ref {
	pythonSpecial(w, manager, "__exit__")
	return pythonSpecial(w, manager, "__enter__")
}

// pythonSpecial is the call of a method that the language makes for a piece of syntax.
func pythonSpecial(w *walker, of ref, method string) ref {
	if w.Head(of) == 0 {
		return 0
	}
	return w.With(facts.Spread, w.Call(w.ImpliedMember(of, method)))
}

// pythonComparison reads the calls that "in", "==" and "<" make.
func pythonComparison(w *walker, n *node) ref {
	operands := w.VisitAll(n.Parts())
	switch n.Get("operators").Text() {
	case "in", "not in":
		pythonSpecial(w, operands[len(operands)-1], "__contains__")
	case "==":
		pythonSpecial(w, operands[0], "__eq__")
	case "<":
		pythonSpecial(w, operands[0], "__lt__")
	}
	return w.Builtin("")
}

// pythonAs reads "with x as y", "except E as e" and "case p as x".
func pythonAs(w *walker, n *node) ref {
	parts := n.Parts()
	value, target := w.Visit(parts[0]), parts[len(parts)-1]
	if n.Parent.Is("except_clause except_group_clause") {
		if value = w.Instance(value); parts[0].Is("tuple") {
			value = w.Instance(w.Each(w.Visit(parts[0])))
		}
	} else if !parts[0].Is("case_pattern") {
		value = pythonEnter(w, value)
	}
	pythonTarget(w, target, facts.Decl{Value: value})
	return 0
}

// pythonTarget binds what is assigned to. Only the first assignment to a name declares it.
func pythonTarget(w *walker, n *node, variable facts.Decl) {
	name, scope := n, w.Current
	switch {
	case n.Is("as_pattern_target"):
		pythonTarget(w, n.First(), variable)
		return
	case n.Is("pattern_list tuple_pattern list_pattern tuple list list_splat_pattern"):
		for i, part := range n.Parts() {
			item := facts.Decl{Value: w.Item(variable.Value, i), From: variable.From, Flags: variable.Flags}
			if n.Is("list_splat_pattern") {
				item.Value = w.List("list")
			}
			pythonTarget(w, part, item)
		}
		return
	case n.Is("attribute") && n.Get("object").Is("identifier") && w.Binding(w.Visible(n.Get("object").Text())).Kind == facts.Receiver:
		name, scope, variable.Flags = n.Last("attribute"), w.Nearest(facts.TypeScope), facts.Assigned
		w.Visit(n.Get("object"))
	case !n.Is("identifier") || pythonIsOuter(w, n.Text()):
		scope = 0
	}
	if earlier := w.Declared(scope, name.Text()); scope == 0 || earlier != 0 {
		w.Assign(w.Visit(n), variable.Value)
		if earlier != 0 && w.Binding(earlier).Type == 0 {
			w.Binding(earlier).Type = variable.Type
		}
		return
	}
	variable.In = scope
	w.Declare(name, variable)
	w.Skip(n)
}

// pythonOuterName is one that a scope declares global or nonlocal.
type pythonOuterName struct {
	scope facts.ScopeID
	name  string
}

func pythonIsOuter(w *walker, name string) bool {
	outer, _ := w.State.([]pythonOuterName)
	return slices.Contains(outer, pythonOuterName{w.Current, name})
}

func pythonGlobal(w *walker, n *node) ref {
	outer, _ := w.State.([]pythonOuterName)
	for _, name := range n.Parts() {
		if w.Name(name); w.Current != facts.FileScope {
			outer = append(outer, pythonOuterName{w.Current, name.Text()})
		}
	}
	w.State = outer
	return 0
}

// pythonPattern reads a pattern of a match statement, in which a lone name is bound and a dotted one is used.
func pythonPattern(w *walker, n *node) (value ref) {
	parts := n.Parts()
	switch {
	case n.Is("dotted_name") && (len(parts) > 1 || n.Parent.Is("class_pattern")):
		value = w.Name(parts[0])
		for _, part := range parts[1:] {
			value = w.Member(value, part)
		}
	case n.Is("dotted_name splat_pattern"):
		pythonTarget(w, n.First(), facts.Decl{})
	case n.Is("class_pattern"):
		value = w.Instance(w.As(facts.AsType, w.VisitWith(parts[0], pythonPattern)))
		for _, name := range n.All("case_pattern/keyword_pattern/identifier") {
			w.Member(value, name)
		}
	case n.Is("as_pattern"):
		return pythonAs(w, n)
	default:
		for _, part := range parts {
			value = w.VisitWith(part, pythonPattern)
		}
	}
	return value
}

func pythonImportNames(w *walker, n *node) ref {
	for _, imported := range n.All("name") {
		name, path := imported.First(), imported.First().Text()
		if imported.Is("aliased_import") {
			name = imported.Get("alias")
		}
		w.Declare(name, facts.Decl{Kind: facts.Import, Value: w.Module(path)})
	}
	w.Skip(n)
	return 0
}

func pythonImportFromNames(w *walker, n *node) ref {
	module, flags := w.Module(n.Get("module_name").Text()), facts.Flags(0)
	if n.Get("wildcard_import") != nil {
		w.Open(module, facts.Through)
	}
	if n.Parent.Up().Is("try_statement") {
		flags = facts.Optional
	}
	for _, imported := range n.All("name") {
		name, local := imported, imported
		if imported.Is("aliased_import") {
			name, local = imported.Get("name"), imported.Get("alias")
		}
		w.Declare(local, facts.Decl{Kind: facts.Import, Flags: flags, Value: w.As(facts.Imported, w.Member(module, name))})
	}
	w.Skip(n)
	return 0
}
