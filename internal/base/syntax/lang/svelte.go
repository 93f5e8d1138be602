package lang

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"pith/internal/base/syntax/facts"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/words"
)

var svelte = Language{
	Name: "svelte", Extensions: ".svelte", Lexer: markupLexer, Embedded: splitMarkup, Grammar: typescriptGrammar, Names: &scriptNames, Extract: extractSvelte,
	Dialect: componentDialect(func(name string) []string { return []string{"$" + name} }),
}

var (
	// svelteLoop takes "items as item, i (key)", of which all but the first may be left out.
	svelteLoop = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)^(?:(.*)\sas\s+([\w$]+|\{.*?\}|\[.*?\])\s*(?:,\s*([\w$]+))?\s*(\(.*\))?|(.*?)(?:,\s*([\w$]+))?)\s*$`)
	})
	svelteAwait = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\s(then|catch)(\s|$)`) })
)

type svelteComponent struct {
	templateNames
	// awaited is the value of each await block, by the scope around it.
	awaited map[facts.ScopeID]ref
}

func extractSvelte(out *facts.Builder) error {
	c, all := svelteComponent{templateNames{Builder: out, state: scriptState{hasStores: true}}, map[facts.ScopeID]ref{}}, scanMarkup(out.Text, 0, false)
	for _, tag := range all {
		if c.text(tag.name) == "script" {
			c.script(tag, grammar.Last)
		}
	}
	// Without $props(), the attributes are the variables that it exports.
	if !strings.Contains(string(c.Text), "$props()") {
		c.state.props = c.ScopeValue(facts.FileScope)
	}
	c.export(c.state.props)
	for _, item := range all {
		if item.name.End == 0 {
			c.block(item.Span)
		} else {
			c.tag(item)
		}
	}
	return c.err
}

// svelteStore makes $count a use of count, unless it is a rune or is declared as it stands.
func svelteStore(w *walker, use ref) ref {
	name, isMarked := strings.CutPrefix(w.NameOf(use), "$")
	if !isMarked || name == "" || name[0] == '$' || w.Visible("$"+name) != 0 {
		return use
	}
	// With a store named state, $state is that store.
	if id := w.Visible(name); words.Among(name, "state derived effect props bindable inspect host") && (id == 0 || name == "props") {
		return use
	}
	return w.Each(w.Means(name, use))
}

// svelteReactive reads "$: total = …", which declares its name.
func svelteReactive(w *walker, n *node) ref {
	assignment := n.Get("expression_statement").First()
	if assignment.Is("parenthesized_expression") {
		assignment = assignment.First()
	}
	left := assignment.Get("left")
	if scriptStateOf(w).hasStores && n.Get("label").Text() == "$" && assignment.Is("assignment_expression") && w.Visible(left.Text()) == 0 && !strings.HasPrefix(left.Text(), "$") {
		scriptPattern(w, left, w.Visit(assignment.Get("right")), &facts.Decl{Space: facts.Values, Flags: facts.Private})
		w.Skip(assignment)
	}
	return 0
}

func (c *svelteComponent) tag(tag markup) {
	use := c.element(tag)
	if tag.isClosing {
		return
	}
	for _, attribute := range tag.attributes {
		directive, _, isDirective := strings.Cut(c.text(attribute.name), ":")
		switch {
		case directive == "let" && isDirective:
		case isDirective:
			c.directive(use, directive, attribute)
		case len(attribute.code) == 1 && strings.HasPrefix(c.text(attribute.code[0]), "@"):
			c.block(attribute.code[0])
		default:
			c.bracedAttribute(use, attribute)
		}
	}
	if !tag.isEmpty && (use != 0 || len(tag.attributes) > 0) {
		c.enter(tag.End)
	}
	for _, attribute := range tag.attributes {
		if name, isSlot := strings.CutPrefix(c.text(attribute.name), "let:"); isSlot && len(attribute.code) > 0 {
			c.bind(attribute.code[0])
		} else if at := (facts.Span{Start: attribute.name.End - len(name), End: attribute.name.End}); isSlot {
			c.Rewrite(c.Binding(c.Declare(at, facts.Decl{Space: facts.Values, From: at.Start})).Site, at, name+"={", "}")
		}
	}
	if tag.isEmpty {
		c.close(c.text(tag.name), tag.End)
	}
}

// directive reads an attribute such as bind:value, class:active={on} or use:tooltip.
func (c *svelteComponent) directive(use ref, directive string, attribute markupAttribute) {
	written := facts.Span{Start: attribute.name.Start + len(directive) + 1, End: attribute.name.End}
	name, _, _ := strings.Cut(c.text(written), "|")
	at := facts.Span{Start: written.Start, End: written.Start + len(name)}
	for _, code := range attribute.code {
		c.expression(code)
	}
	var key ref
	if directive == "bind" && name != "this" {
		key = c.prop(use, at)
	}
	switch {
	case words.Among(directive, "use transition in out animate"):
		c.With(facts.Spread, c.Call(c.expression(at)))
	case words.Among(directive, "bind class style") && attribute.value.End == 0:
		c.Rewrite(c.Head(c.expression(at)), written, c.text(written)+"={", "}")
		c.Rewrite(key, at, "", "={"+name+"}")
	}
}

// block reads what stands between braces in the text: an expression, or a tag such as {#each …} or {@const …}.
func (c *svelteComponent) block(at facts.Span) {
	inside := strings.TrimLeft(c.text(at), " \t\r\n")
	if inside == "" || strings.IndexByte("#:/@", inside[0]) < 0 || strings.HasPrefix(inside, "/*") || strings.HasPrefix(inside, "//") {
		c.expression(at)
		return
	}
	keyword := inside[1 : len(inside)-len(strings.TrimLeft(inside[1:], "abcdefghijklmnopqrstuvwxyz"))]
	rest := facts.Span{Start: at.End - len(inside) + 1 + len(keyword), End: at.End}
	if inside[0] == ':' || inside[0] == '/' {
		c.close("{", at.Start)
	}
	if inside[0] == ':' || inside[0] == '#' {
		c.push("{")
	}
	switch inside[:1+len(keyword)] {
	case "#each":
		c.loop(rest)
	case "#await":
		c.await(rest)
	case ":then":
		value := c.awaited[c.Current]
		c.enter(at.Start)
		c.bind(rest, value)
	case ":catch":
		c.enter(at.Start)
		c.bind(rest)
	case "#snippet":
		c.snippet(rest)
	case "@const":
		c.statements(facts.Span{Start: rest.Start - len(keyword), End: rest.End})
	case ":else":
		if _, condition, hasCondition := strings.Cut(c.text(rest), "if"); hasCondition {
			c.expression(facts.Span{Start: rest.End - len(condition), End: rest.End})
		}
		c.enter(at.End)
	default:
		if c.expression(rest); inside[0] == '#' {
			c.enter(at.End)
		}
	}
}

func (c *svelteComponent) loop(at facts.Span) {
	match := svelteLoop().FindStringSubmatchIndex(c.text(at))
	group := func(i int) facts.Span {
		if match[2*i] < 0 {
			return facts.Span{}
		}
		return facts.Span{Start: at.Start + match[2*i], End: at.Start + match[2*i+1]}
	}
	item := c.Each(c.expression(cmp.Or(group(1), group(5))))
	c.enter(at.Start)
	c.bind(group(2), item)
	c.bind(cmp.Or(group(3), group(6)))
	c.expression(group(4))
}

func (c *svelteComponent) await(at facts.Span) {
	var pattern facts.Span
	if match := svelteAwait().FindStringIndex(c.text(at)); match != nil {
		pattern, at.End = facts.Span{Start: at.Start + match[1], End: at.End}, at.Start+match[0]
	}
	value := c.Unwrap(c.expression(at))
	c.awaited[c.Current] = value
	c.enter(at.Start)
	c.bind(pattern, value)
}

// snippet declares a function. One that stands directly in a component's tag is an attribute of it as well.
func (c *svelteComponent) snippet(at facts.Span) {
	var scope facts.ScopeID
	c.parse("(function ", at, "{})", func(w *walker, n *node) ref {
		function := n.Get("expression_statement/parenthesized_expression/function_expression")
		id := w.Declare(function.Get("name"), facts.Decl{Kind: facts.Function, Space: facts.Values, Flags: facts.Private})
		if around := len(c.open) - 2; around >= 0 && c.open[around].name != "{" && !isElementName(c.open[around].name) {
			w.Key(0, function.Get("name"))
			w.Binding(id).Flags |= facts.Implicit
		}
		return w.VisitWith(function, func(w *walker, n *node) ref {
			scope = scriptFunction(w, n, id)
			return 0
		})
	})
	if scope != 0 {
		c.Current, c.Scope(scope).End = scope, int32(len(c.Text))
	}
}
