package lang

import "pith/internal/base/syntax/facts"

// The rules for the names that modules share, in both ECMAScript's way and CommonJS's.

const scriptDefault = "default"

// scriptReach says which other files see what a declaration binds.
func scriptReach(w *walker, declaration *node) facts.Flags {
	outer := declaration.Parent
	for outer.Is("ambient_declaration expression_statement") {
		outer = outer.Parent
	}
	switch {
	case outer.Is("statement_block") && outer.Up().Get("'global'") != nil:
		return facts.Global
	case w.Current != facts.FileScope, outer.Is("export_statement") && outer.Get("'default'") == nil:
		return 0
	case scriptStateOf(w).isGlobal:
		return facts.Global
	}
	return facts.Private
}

func scriptImportNames(w *walker, n *node) ref {
	module := w.Module(n.Get("source").Unquoted() + n.Get("import_require_clause/source").Unquoted())
	imported := func(name *node, value ref) {
		w.Declare(name, facts.Decl{Kind: facts.Import, Flags: facts.Private, Value: w.As(facts.Imported, value)})
	}
	if name := n.Get("import_clause/identifier"); name != nil {
		imported(name, impliedAt(w.Builder, w.ImpliedMember(module, scriptDefault), name))
	}
	imported(n.Get("import_clause/namespace_import/identifier"), module)
	imported(n.Get("import_require_clause/identifier"), module)
	for _, specifier := range n.All("import_clause/named_imports/import_specifier") {
		imported(specifier.Last("name alias"), w.Member(module, scriptKey(w, specifier.Get("name"))))
	}
	w.Skip(n)
	return 0
}

// scriptImportAlias reads import Line = Orders.Line.
func scriptImportAlias(w *walker, n *node) ref {
	parts := n.Parts()
	w.Declare(parts[0], facts.Decl{Kind: facts.Import, Flags: scriptReach(w, n), Value: w.InSpace(0, w.Visit(parts[len(parts)-1]))})
	return 0
}

func scriptExportNames(w *walker, n *node) ref {
	var module ref
	if source := n.Get("source"); source != nil {
		module = w.Module(source.Unquoted())
	}
	exported := func(name *node, value ref) {
		w.Declare(scriptKey(w, name), facts.Decl{Flags: facts.Outward | facts.Forwards, Value: w.As(facts.Exported, value)})
	}
	for _, specifier := range n.All("export_clause/export_specifier") {
		if name := scriptKey(w, specifier.Get("name")); module != 0 {
			exported(specifier.Last("name alias"), w.Member(module, name))
		} else {
			exported(specifier.Last("name alias"), w.Name(name))
		}
	}
	exported(n.Get("namespace_export").First(), module)
	switch declaration := n.Get("declaration"); {
	case n.Get("'*'") != nil:
		w.Open(module, facts.Onward)
	case n.Get("'='") != nil:
		scriptExportWhole(w, facts.Whole, n.Get("'='"), n.First())
	case n.Get("'namespace'") != nil:
		w.Skip(n)
	case n.Get("'default'") == nil:
	case declaration != nil:
		w.Declare(placeOf(n.Get("'default'")), facts.Decl{Name: scriptDefault, Flags: facts.Outward | facts.Forwards, Value: w.Visit(declaration)})
	default:
		scriptExportWhole(w, scriptDefault, n.Get("'default'"), n.Get("value"))
	}
	return 0
}

// placeOf is the empty span for a name that a node implies.
func placeOf(n *node) facts.Span { return facts.Span{Start: n.Span().Start, End: n.Span().Start} }

// scriptExportWhole reads the default export, or what replaces the module. Importers name it as they please.
func scriptExportWhole(w *walker, name string, keyword, value *node) ref {
	export := facts.Decl{Name: name, Flags: facts.Outward | facts.Forwards, In: facts.FileScope}
	own := facts.Decl{Flags: facts.Private, In: facts.FileScope}
	switch inner := value.Get("name"); {
	case value.Is("identifier member_expression"):
		export.Value = w.As(facts.Exported, w.InSpace(0, w.Visit(value)))
	case value.Is(scriptFunctions+" class") && inner != nil:
		export.Value = w.Binding(scriptDefine(w, inner, own, value)).Site
	case value.Is(scriptFunctions+" class") && name != scriptDefault:
		own.Name = scriptDefault
		export.Value = w.Binding(scriptDefine(w, placeOf(keyword), own, value)).Site
	default:
		export.Flags = facts.Outward
		return w.Binding(scriptDefine(w, placeOf(keyword), export, value)).Site
	}
	return w.Binding(w.Declare(placeOf(keyword), export)).Site
}

// isCommonExports reports whether a node is module.exports, or the exports that stands for it.
func isCommonExports(w *walker, n *node) bool {
	return n != nil && n.End-n.Start <= len("module.exports") && (n.Text() == "module.exports" || n.Text() == "exports" && w.Visible("exports") == 0)
}

// scriptExportAssign reads module.exports = x and exports.x = y. It is 0 for any other assignment.
func scriptExportAssign(w *walker, left, right *node) ref {
	switch last := right; {
	case left.Is("member_expression") && isCommonExports(w, left):
		w.Skip(left)
		return scriptExportWhole(w, facts.Whole, left, right)
	case left.Is("member_expression") && isCommonExports(w, left.Get("object")):
		for last.Is("assignment_expression") {
			last = last.Get("right")
		}
		// Compilers first set every export to void 0.
		if last.Text() == "void 0" {
			return 0
		}
		export := facts.Decl{Flags: facts.Outward, In: facts.FileScope}
		if right.Is("identifier") || isRequired(right) {
			export.Flags |= facts.Forwards
		}
		site := w.Binding(scriptDefine(w, left.Get("property"), export, right)).Site
		w.Skip(left)
		return site
	}
	return 0
}

// requiredPath is the string in require("x") or import("x"), or nil.
func requiredPath(call *node) *node {
	if function := call.Get("function"); call.Is("call_expression") && (function.Is("import") || function.Is("identifier") && function.Text() == "require") {
		return call.Get("arguments/string")
	}
	return nil
}

// isRequired reports whether a value is a module, or a name in one.
func isRequired(value *node) bool {
	if value.Is("await_expression") {
		return requiredPath(value.First()) != nil
	} else if value.Is("member_expression") {
		value = value.Get("object")
	}
	return requiredPath(value) != nil && !value.Get("function").Is("import")
}

// scriptRequired gives the module that a call brings in, or 0.
func scriptRequired(w *walker, call *node) ref {
	path := requiredPath(call)
	if path == nil {
		return 0
	}
	w.Skip(call)
	module := impliedAt(w.Builder, w.Module(path.Unquoted()), path)
	if call.Parent.Is("member_expression") && call.Parent.Get("property").Text() == "then" {
		return w.Generic(w.Builtin("Promise"), module)
	}
	return module
}
