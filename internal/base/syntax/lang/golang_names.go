package lang

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"strings"

	"pith/internal/base/syntax/facts"
	"pith/internal/base/words"
)

// goNames takes one file's tree to its facts. A pointer stands for what it points
// to. Labels make no facts, since they share a namespace with nothing.
type goNames struct {
	*facts.Builder
	base token.Pos
	// plain is the value of all that has no members, such as a number.
	plain ref
}

func extractGo(out *facts.Builder) error {
	files := token.NewFileSet()
	g := goNames{Builder: out, base: token.Pos(files.Base()), plain: out.Builtin("")}
	out.KeepsConversions = true
	file, err := parser.ParseFile(files, "", out.Text, parser.SkipObjectResolution|parser.AllErrors)
	if err != nil {
		out.SetPartial()
	}
	out.SetPackage(file.Name.Name)
	for _, declaration := range file.Decls {
		switch declaration := declaration.(type) {
		case *ast.FuncDecl:
			g.function(declaration)
		case *ast.GenDecl:
			g.specs(declaration)
		}
	}
	return nil
}

func (g *goNames) span(n ast.Node) facts.Span {
	return facts.Span{Start: g.offset(n.Pos()), End: g.offset(n.End())}
}

func (g *goNames) offset(at token.Pos) int { return min(max(int(at-g.base), 0), len(g.Text)) }

// word is the place of a name. The parser also writes _ for one that is missing.
func (g *goNames) word(name *ast.Ident) facts.Span {
	if name == nil || name.Name == "_" {
		return facts.Span{}
	}
	return g.span(name)
}

// declare binds a name. Inside a function, it can be seen from a place on.
func (g *goNames) declare(name *ast.Ident, from token.Pos, d facts.Decl) facts.BindingID {
	if kind := g.Scope(g.Current).Kind; kind == facts.BlockScope || kind == facts.FunctionScope {
		d.From = g.offset(from)
	} else if !name.IsExported() {
		d.Flags |= facts.Private
	}
	return g.Declare(g.word(name), d)
}

func (g *goNames) specs(group *ast.GenDecl) {
	var repeated facts.Decl // a constant with no value is like the one before it
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.ImportSpec:
			g.importSpec(spec)
		case *ast.TypeSpec:
			g.typeSpec(spec)
		case *ast.ValueSpec:
			declared, values := g.typeOf(spec.Type), g.unpack(spec.Values, len(spec.Names))
			for i, name := range spec.Names {
				if group.Tok == token.VAR || len(spec.Values) > 0 {
					repeated = facts.Decl{Type: declared, Value: values[i]}
				}
				if g.declare(name, spec.End(), repeated) == 0 {
					g.Convert(repeated.Value, declared)
				}
			}
		}
	}
}

func (g *goNames) importSpec(spec *ast.ImportSpec) {
	imported := unquote(spec.Path.Value)
	switch module := g.Module(imported); {
	case spec.Name == nil:
		g.Declare(facts.Span{}, facts.Decl{Kind: facts.Import, Name: goPackageName(imported), Value: module})
	case spec.Name.Name == ".":
		g.Open(module, facts.Inside)
	default:
		g.Declare(g.word(spec.Name), facts.Decl{Kind: facts.Import, Value: module})
	}
}

// goPackageName is the name that a package most likely has: yaml for gopkg.in/yaml.v3, and redis for go-redis/v9.
func goPackageName(imported string) string {
	folder, name := path.Split(imported)
	if len(name) > 1 && name[0] == 'v' && strings.Trim(name[1:], "0123456789") == "" && folder != "" {
		name = path.Base(folder)
	}
	name = strings.TrimPrefix(name, "go-")
	return name[:strings.IndexAny(name+".", ".-")]
}

func (g *goNames) typeSpec(spec *ast.TypeSpec) {
	kind := facts.Type
	if _, isInterface := spec.Type.(*ast.InterfaceType); spec.Assign.IsValid() {
		kind = facts.Alias
	} else if isInterface {
		kind = facts.Interface
	}
	id := g.declare(spec.Name, spec.Name.Pos(), facts.Decl{Kind: kind})
	if kind != facts.Alias || spec.TypeParams != nil {
		g.EnterBody(id, facts.TypeScope, g.span(spec))
		defer g.Leave()
	}
	g.typeParameters(spec.TypeParams)
	if kind == facts.Alias {
		value := g.typeOf(spec.Type)
		g.Binding(id).Value = value
	} else if !g.members(spec.Type) {
		underlying := g.typeOf(spec.Type)
		g.Binding(id).Type = underlying
	}
}

func goFields(list *ast.FieldList) []*ast.Field {
	if list == nil {
		return nil
	}
	return list.List
}

func (g *goNames) typeParameters(list *ast.FieldList) {
	for _, field := range goFields(list) {
		bound := g.typeOf(field.Type)
		for _, name := range field.Names {
			g.Declare(g.word(name), facts.Decl{Kind: facts.TypeParameter, Name: name.Name, Type: bound})
		}
	}
}

// members puts those of a struct or an interface in the current scope, and is false for any other type.
func (g *goNames) members(of ast.Expr) bool {
	switch of := of.(type) {
	case *ast.StructType:
		for _, field := range goFields(of.Fields) {
			declared := g.typeOf(field.Type)
			for _, name := range field.Names {
				g.declare(name, 0, facts.Decl{Type: declared})
			}
			// An embedded field bears its type's name, so the two are renamed as one.
			if name := g.Head(declared); len(field.Names) == 0 && name != 0 {
				g.Inherit(declared)
				g.Declare(facts.Span{Start: int(g.Expr(name).Start), End: int(g.Expr(name).End)}, facts.Decl{Flags: facts.Forwards, Type: declared, Value: name})
			}
		}
	case *ast.InterfaceType:
		g.Scope(g.Current).Structural = true
		for _, field := range goFields(of.Methods) {
			if signature, isMethod := field.Type.(*ast.FuncType); isMethod && len(field.Names) > 0 {
				id := g.declare(field.Names[0], 0, facts.Decl{Kind: facts.Function})
				g.Binding(id).Shape = g.shape(signature)
				g.callable(id, field, signature, nil, nil)
			} else {
				g.Inherit(g.typeOf(field.Type))
			}
		}
	default:
		return false
	}
	return true
}

func (g *goNames) function(n *ast.FuncDecl) {
	function := facts.Decl{Kind: facts.Function}
	if len(goFields(n.Recv)) == 0 {
		if n.Name.Name == "main" || n.Name.Name == "init" {
			function.Flags = facts.Implicit
		}
		g.callable(g.declare(n.Name, 0, function), n, n.Type, nil, n.Body)
		return
	}
	receiver := n.Recv.List[0]
	scope := g.EnterExtension(0, g.span(n))
	defer g.Leave()
	g.extend(scope, receiver.Type)
	id := g.declare(n.Name, 0, function)
	g.Binding(id).Shape = g.shape(n.Type)
	g.callable(id, n, n.Type, receiver, n.Body)
}

// extend reads the type of a receiver, which declares its type arguments.
func (g *goNames) extend(scope facts.ScopeID, receiver ast.Expr) {
	var parameters []ast.Expr
	if pointer, isPointer := ast.Unparen(receiver).(*ast.StarExpr); isPointer {
		receiver = pointer.X
	}
	switch generic := ast.Unparen(receiver).(type) {
	case *ast.IndexExpr:
		receiver, parameters = generic.X, []ast.Expr{generic.Index}
	case *ast.IndexListExpr:
		receiver, parameters = generic.X, generic.Indices
	}
	extended := g.typeOf(receiver)
	var arguments []ref
	for _, parameter := range parameters {
		if name, isName := parameter.(*ast.Ident); isName {
			g.Declare(g.word(name), facts.Decl{Kind: facts.TypeParameter, Name: name.Name})
			arguments = append(arguments, g.ImpliedName(name.Name))
		}
	}
	if len(arguments) > 0 {
		extended = g.Generic(extended, arguments...)
	}
	g.Scope(scope).Extends = extended
}

// callable reads a function, or with no body its type, and gives its scope.
func (g *goNames) callable(id facts.BindingID, n ast.Node, signature *ast.FuncType, receiver *ast.Field, body *ast.BlockStmt) facts.ScopeID {
	around := g.Current
	scope, from := g.EnterBody(id, facts.FunctionScope, g.span(n)), g.offset(signature.End())
	defer g.Leave()
	g.typeParameters(signature.TypeParams)
	if receiver != nil && len(receiver.Names) > 0 {
		g.Declare(g.word(receiver.Names[0]), facts.Decl{Kind: facts.Receiver, Type: g.Scope(around).Extends, From: from})
	}
	for _, field := range goFields(signature.Params) {
		parameter := facts.Decl{Kind: facts.Parameter, Type: g.typeOf(field.Type), From: from}
		if _, isVariadic := field.Type.(*ast.Ellipsis); isVariadic {
			parameter.Flags = facts.Variadic
		}
		for _, name := range goFieldNames(field) {
			g.Declare(g.word(name), parameter)
		}
	}
	var results []ref
	for _, field := range goFields(signature.Results) {
		declared := g.typeOf(field.Type)
		for _, name := range goFieldNames(field) {
			g.Declare(g.word(name), facts.Decl{Type: declared, From: from})
			results = append(results, declared)
		}
	}
	if len(results) == 1 {
		g.SetResult(results[0])
	} else if len(results) > 1 {
		g.SetResult(g.Tuple(results...))
	}
	if body != nil {
		g.statements(body.List...)
	}
	return scope
}

// goFieldNames has one nil for a parameter or a result with no name.
func goFieldNames(field *ast.Field) []*ast.Ident {
	if len(field.Names) == 0 {
		return []*ast.Ident{nil}
	}
	return field.Names
}

func (g *goNames) statements(list ...ast.Stmt) {
	for _, statement := range list {
		g.statement(statement)
	}
}

func (g *goNames) statement(n ast.Stmt) {
	switch n := n.(type) {
	case nil:
	case *ast.DeclStmt:
		if group, isGroup := n.Decl.(*ast.GenDecl); isGroup {
			g.specs(group)
		}
	case *ast.AssignStmt:
		for i, value := range g.unpack(n.Rhs, len(n.Lhs)) {
			g.assign(n.Lhs[i], n.Tok, value, n.End())
		}
	case *ast.IncDecStmt:
		g.Assign(g.value(n.X), g.plain)
	case *ast.ExprStmt:
		g.value(n.X)
	case *ast.SendStmt:
		g.Convert(g.value(n.Value), g.Each(g.value(n.Chan)))
	case *ast.GoStmt:
		g.value(n.Call)
	case *ast.DeferStmt:
		g.value(n.Call)
	case *ast.ReturnStmt:
		results := g.Scope(g.Nearest(facts.FunctionScope)).Result
		wanted := []ref{results}
		if len(n.Results) > 1 && g.Expr(results).Op == facts.OpTuple {
			wanted = g.Refs(results)
		}
		for i, value := range g.values(n.Results...) {
			g.Convert(value, wanted[min(i, len(wanted)-1)])
		}
	case *ast.LabeledStmt:
		g.statement(n.Stmt)
	case *ast.BranchStmt, *ast.EmptyStmt, *ast.BadStmt:
	default:
		g.Enter(facts.BlockScope, g.span(n))
		g.block(n)
		g.Leave()
	}
}

// block reads a statement that is a scope.
func (g *goNames) block(n ast.Stmt) {
	switch n := n.(type) {
	case *ast.BlockStmt:
		g.statements(n.List...)
	case *ast.IfStmt:
		g.statement(n.Init)
		g.value(n.Cond)
		g.statements(n.Body, n.Else)
	case *ast.ForStmt:
		g.statement(n.Init)
		g.value(n.Cond)
		g.statements(n.Post, n.Body)
	case *ast.RangeStmt:
		// The index of a slice is taken for an element, which does no harm: a number has no members.
		over := g.value(n.X)
		g.assign(n.Key, n.Tok, g.Each(over), n.X.End())
		g.assign(n.Value, n.Tok, g.Index(over), n.X.End())
		g.statement(n.Body)
	case *ast.SwitchStmt:
		g.statement(n.Init)
		g.value(n.Tag)
		g.statements(n.Body.List...)
	case *ast.TypeSwitchStmt:
		g.typeSwitch(n)
	case *ast.SelectStmt:
		g.statements(n.Body.List...)
	case *ast.CaseClause:
		g.values(n.List...)
		g.statements(n.Body...)
	case *ast.CommClause:
		g.statement(n.Comm)
		g.statements(n.Body...)
	}
}

// typeSwitch gives the variable a binding of its own in each clause with one type, which leads back to it.
func (g *goNames) typeSwitch(n *ast.TypeSwitchStmt) {
	g.statement(n.Init)
	var variable facts.BindingID
	if guard, binds := n.Assign.(*ast.AssignStmt); !binds {
		g.statement(n.Assign)
	} else if name, isName := guard.Lhs[0].(*ast.Ident); isName {
		variable = g.declare(name, n.Body.Pos(), facts.Decl{Value: g.value(guard.Rhs[0])})
	}
	site := g.Binding(variable).Site
	for _, clause := range n.Body.List {
		if clause, isCase := clause.(*ast.CaseClause); isCase {
			g.Enter(facts.BlockScope, g.span(clause))
			types := g.types(clause.List)
			for _, asserted := range types {
				g.Convert(site, asserted)
			}
			if len(types) == 1 && variable != 0 {
				g.Declare(facts.Span{}, facts.Decl{Name: g.NameOf(site), Flags: facts.Forwards, Type: types[0], Value: site, From: g.offset(clause.Colon)})
			}
			g.statements(clause.Body...)
			g.Leave()
		}
	}
}

func (g *goNames) assign(target ast.Expr, operator token.Token, value ref, from token.Pos) {
	if name, isName := target.(*ast.Ident); isName && operator == token.DEFINE && g.Declared(g.Current, name.Name) == 0 {
		g.declare(name, from, facts.Decl{Value: value})
	} else if written := g.value(target); written != 0 {
		g.Assign(written, value)
	}
}

// unpack gives the value for each of some targets.
func (g *goNames) unpack(list []ast.Expr, targets int) []ref {
	values := make([]ref, targets)
	if copy(values, g.values(list...)); len(list) != 1 || targets == 1 {
		return values
	}
	whole := values[0]
	_, isCall := ast.Unparen(list[0]).(*ast.CallExpr)
	for i := range values {
		if isCall {
			values[i] = g.Item(whole, i)
		} else if i > 0 {
			values[i] = g.plain
		}
	}
	return values
}

func (g *goNames) values(list ...ast.Expr) []ref {
	values := make([]ref, len(list))
	for i, n := range list {
		values[i] = g.value(n)
	}
	return values
}

func (g *goNames) value(n ast.Expr) ref {
	switch n := n.(type) {
	case nil, *ast.BadExpr:
		return 0
	case *ast.BasicLit:
		return g.plain
	case *ast.Ident:
		if n.Name == "nil" {
			return g.plain
		}
		return g.Name(g.word(n))
	case *ast.SelectorExpr:
		return g.Member(g.value(n.X), g.word(n.Sel))
	case *ast.ParenExpr:
		return g.value(n.X)
	case *ast.StarExpr:
		return g.value(n.X)
	case *ast.UnaryExpr:
		if n.Op == token.ARROW {
			return g.Each(g.value(n.X))
		}
		return g.value(n.X)
	case *ast.BinaryExpr:
		left, right := g.value(n.X), g.value(n.Y)
		if n.Op.Precedence() <= token.EQL.Precedence() {
			return g.plain
		} else if left == g.plain && n.Op != token.SHL && n.Op != token.SHR {
			return right
		}
		return left
	case *ast.SliceExpr:
		return g.values(n.X, n.Low, n.High, n.Max)[0]
	case *ast.IndexExpr:
		return g.Index(g.values(n.X, n.Index)[0])
	case *ast.TypeAssertExpr:
		of := g.value(n.X)
		if n.Type == nil {
			return of
		}
		asserted := g.Instance(g.typeOf(n.Type))
		g.Convert(of, asserted)
		return asserted
	case *ast.KeyValueExpr:
		return g.values(n.Key, n.Value)[1]
	case *ast.FuncLit:
		return g.ScopeValue(g.callable(0, n, n.Type, nil, n.Body))
	case *ast.CompositeLit:
		return g.literal(n, 0)
	case *ast.CallExpr:
		return g.call(n)
	}
	return g.typeOf(n)
}

// literal takes the type that an outer literal implies, if it names none.
func (g *goNames) literal(n *ast.CompositeLit, of ref) ref {
	if n.Type != nil {
		of = g.As(facts.Construct, g.typeOf(n.Type))
	}
	part := func(n ast.Expr, implied func(ref) ref) ref {
		if inner, isLiteral := n.(*ast.CompositeLit); isLiteral && inner.Type == nil {
			return g.literal(inner, implied(of))
		}
		return g.value(n)
	}
	// It is the type itself that says whether a library's struct takes the value.
	wanted := g.Union(of, g.Index(of))
	for _, element := range n.Elts {
		var key ref
		if pair, isPair := element.(*ast.KeyValueExpr); isPair {
			if name, isName := pair.Key.(*ast.Ident); isName {
				key = g.With(facts.OrName, g.Key(of, g.word(name)))
			} else {
				part(pair.Key, g.Each)
			}
			element = pair.Value
		}
		if value := part(element, g.Index); value != g.plain {
			g.Convert(value, key)
			g.Convert(value, wanted)
		}
	}
	return g.Instance(of)
}

func (g *goNames) call(n *ast.CallExpr) ref {
	var callee ref
	switch function := ast.Unparen(n.Fun).(type) {
	case *ast.ArrayType, *ast.MapType, *ast.ChanType, *ast.FuncType, *ast.InterfaceType, *ast.StructType:
		g.values(n.Args...)
		return g.Instance(g.typeOf(function))
	case *ast.IndexExpr:
		if g.isLocalValue(function.X) || g.isLocalValue(function.Index) {
			callee = g.value(function)
		} else {
			callee = g.Generic(g.value(function.X), g.typeOf(function.Index))
		}
	default:
		callee = g.value(function)
	}
	if name, isName := n.Fun.(*ast.Ident); isName && words.Among(name.Name, "new make") && len(n.Args) > 0 && g.Visible(name.Name) == 0 {
		made := g.Instance(g.typeOf(n.Args[0]))
		g.Call(callee, append([]ref{made}, g.values(n.Args[1:]...)...)...)
		return made
	}
	call := g.Call(callee, g.values(n.Args...)...)
	// One call may give all the arguments of another.
	if len(n.Args) == 1 {
		if _, isCall := n.Args[0].(*ast.CallExpr); isCall {
			g.With(facts.Spread, call)
		}
	}
	if n.Ellipsis.IsValid() {
		g.With(facts.Spread, call)
	}
	return call
}

// isLocalValue tells f[i](x) from F[T](x), where this file shows that f or i is a value.
func (g *goNames) isLocalValue(n ast.Expr) bool {
	switch n := n.(type) {
	case *ast.Ident:
		id := g.Visible(n.Name)
		return id != 0 && g.Binding(id).Kind <= facts.Receiver
	case *ast.SelectorExpr:
		return g.isLocalValue(n.X)
	case *ast.BasicLit, *ast.BinaryExpr, *ast.CallExpr:
		return true
	}
	return false
}

func (g *goNames) types(list []ast.Expr) []ref {
	types := make([]ref, len(list))
	for i, n := range list {
		types[i] = g.typeOf(n)
	}
	return types
}

func (g *goNames) typeOf(n ast.Expr) ref {
	switch n := n.(type) {
	case *ast.Ident, *ast.SelectorExpr:
		if named := g.value(n); named != g.plain {
			return g.As(facts.AsType, named)
		}
		return g.plain
	case *ast.ParenExpr:
		return g.typeOf(n.X)
	case *ast.StarExpr:
		return g.typeOf(n.X)
	case *ast.UnaryExpr:
		return g.typeOf(n.X)
	case *ast.BinaryExpr:
		return g.Union(g.typeOf(n.X), g.typeOf(n.Y))
	case *ast.IndexExpr:
		return g.Generic(g.typeOf(n.X), g.typeOf(n.Index))
	case *ast.IndexListExpr:
		return g.Generic(g.typeOf(n.X), g.types(n.Indices)...)
	case *ast.ArrayType:
		g.value(n.Len)
		return g.List("[]", g.typeOf(n.Elt))
	case *ast.Ellipsis:
		return g.List("[]", g.typeOf(n.Elt))
	case *ast.ChanType:
		return g.List("chan", g.typeOf(n.Value))
	case *ast.MapType:
		return g.Generic(g.Builtin("map"), g.typeOf(n.Key), g.typeOf(n.Value))
	case *ast.FuncType:
		return g.ScopeValue(g.callable(0, n, n, nil, nil))
	case *ast.StructType, *ast.InterfaceType:
		scope := g.Enter(facts.TypeScope, g.span(n))
		g.members(n)
		g.Leave()
		return g.ScopeValue(scope)
	}
	return g.value(n)
}
