package lang

import (
	"pith/internal/base/syntax/decl"
	"pith/internal/base/words"
)

const (
	scriptSuites = "describe fdescribe xdescribe suite context"
	scriptTests  = "it fit xit test xtest specify bench"
	// What may follow either, as in it.concurrent.each(rows)("title", …).
	scriptTestModifiers = "only skip todo each for concurrent sequential serial parallel failing fails fail fixme skipIf runIf if shuffle ignore"
)

// scriptTestKind reads the callee of Jest, Vitest, Mocha, Jasmine, Playwright, AVA, QUnit, Deno and node:test.
func scriptTestKind(callee *node) string {
	switch {
	case callee.Is("identifier"):
		return testKind(callee.Text(), scriptSuites, scriptTests)
	case callee.Is("call_expression"):
		if function := callee.Get("function"); function.Is("member_expression") {
			return scriptTestKind(function)
		}
	case callee.Is("member_expression"):
		object, property := callee.Get("object"), callee.Get("property").Text()
		if words.Among(property, scriptTestModifiers) {
			return scriptTestKind(object)
		}
		if object.Is("identifier") && words.Among(object.Text(), "test t Deno QUnit") {
			return testKind(property, "describe module", "test")
		}
	}
	return ""
}

// scriptTitle is the first argument of a call that also takes a body.
func scriptTitle(n *node) []*node {
	const titles = "string template_string binary_expression identifier member_expression"
	kind := scriptTestKind(n.Get("function"))
	if kind == "" {
		return nil
	}
	title := n.Get("arguments/'('").Next()
	// A body may be wrapped, as Angular's fakeAsync(() => …) is.
	hasBody := n.Get("arguments/"+scriptFunctions) != nil || n.Get("arguments/call_expression/arguments/"+scriptFunctions) != nil
	if !title.Is(titles) || !hasBody && n.Get("function/property").Text() != "todo" {
		return nil
	}
	// A test's title is a string. In test.skip(isMobile, () => …) the first argument is a condition.
	if kind == decl.Test && title.Is("identifier member_expression") && !n.Get("function").Is("identifier") {
		return nil
	}
	return []*node{title}
}

func scriptTest(n *node, f *found) bool { return takeTitle(f, scriptTestKind(n.Get("function"))) }
