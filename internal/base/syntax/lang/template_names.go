package lang

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"pith/internal/base/syntax/facts"
	"pith/internal/base/syntax/grammar"
	"pith/internal/base/syntax/lex"
)

// templateNames finds the facts of a file of Vue, Svelte or Astro. Each piece of code in its
// template is parsed alone, with TypeScript's rules, so text and plain attributes are never names.
type templateNames struct {
	*facts.Builder
	state scriptState
	// open are the elements and blocks that have not been closed.
	open []openScope
	err  error
}

type openScope struct {
	name   string
	around facts.ScopeID
}

func (c *templateNames) text(at facts.Span) string {
	return string(c.Text[at.Start:max(at.Start, at.End)])
}

// parse reads some of the text, with what makes a program of it before and after.
func (c *templateNames) parse(before string, at facts.Span, after string, root grammar.Visit) ref {
	if strings.TrimSpace(c.text(at)) == "" {
		return 0
	}
	value, err := typescriptGrammar.Walk(c.Builder, &scriptNames, []byte(before+c.text(at)+after), at.Start-len(before), scriptLexer, func(w *walker, n *node) ref {
		w.State = &c.state
		return root(w, n)
	})
	c.err = cmp.Or(c.err, err)
	return value
}

func (c *templateNames) statements(at facts.Span) { c.parse("", at, "", grammar.Last) }

// expression reads it as an array, which may also be spread or hold only a comment.
func (c *templateNames) expression(at facts.Span) ref {
	return c.parse("[", at, "\n]", func(w *walker, n *node) ref {
		w.Rest(n)
		return w.Visit(n.Get("expression_statement/array").First())
	})
}

// bind declares a list of patterns in the current scope, with their values in order.
func (c *templateNames) bind(at facts.Span, values ...ref) {
	c.parse("(", at, "\n)=>0", func(w *walker, n *node) ref {
		for i, parameter := range n.Get("expression_statement/arrow_function/parameters").Parts() {
			value := w.Instance(w.Visit(parameter.Get("type")))
			if w.Visit(parameter.Get("value")); i < len(values) {
				value = cmp.Or(value, values[i])
			}
			scriptPattern(w, parameter.Get("pattern"), value, &facts.Decl{Space: facts.Values})
			w.Skip(parameter)
		}
		return 0
	})
}

func (c *templateNames) attribute(tag markup, name string) (value facts.Span, found bool) {
	for _, attribute := range tag.attributes {
		if c.text(attribute.name) == name {
			return attribute.value, true
		}
	}
	return value, false
}

// script reads the code of a script element, with the type parameters that its tag declares.
func (c *templateNames) script(tag markup, root grammar.Visit) {
	kind, _ := c.attribute(tag, "type")
	language, _ := c.attribute(tag, "lang")
	if !isScriptType(c.text(kind)) {
		return
	}
	for _, name := range []string{"generic", "generics"} {
		parameters, _ := c.attribute(tag, name)
		c.parse("(function<", parameters, ">(){})", func(w *walker, n *node) ref {
			typescriptParameters(w, n.Get("expression_statement/parenthesized_expression/function_expression"))
			w.Skip(n)
			return 0
		})
	}
	c.state.isTyped = strings.HasPrefix(c.text(language), "ts")
	c.parse("", tag.body, "", root)
}

// export makes the file's default export a function of its attributes.
func (c *templateNames) export(props ref) {
	c.EnterBody(c.Declare(facts.Span{}, facts.Decl{Kind: facts.Function, Flags: facts.Outward, Name: scriptDefault}), facts.FunctionScope, facts.Span{})
	c.Declare(facts.Span{}, facts.Decl{Kind: facts.Parameter, Type: props})
	c.Leave()
}

// push notes an element or a block, so that closing it ends the scopes that were entered since.
func (c *templateNames) push(name string) { c.open = append(c.open, openScope{name, c.Current}) }

// enter starts a scope that lasts until its element or block is closed.
func (c *templateNames) enter(start int) {
	c.Enter(facts.BlockScope, facts.Span{Start: start, End: len(c.Text)})
}

func (c *templateNames) close(name string, end int) {
	for i := len(c.open) - 1; i >= max(0, len(c.open)-maxUnclosed); i-- {
		if c.open[i].name != name {
			continue
		}
		for c.Current > c.open[i].around {
			c.Scope(c.Current).End = int32(end)
			c.Leave()
		}
		c.open = c.open[:i]
		return
	}
}

// path reads a name such as Menu.Item.
func (c *templateNames) path(at facts.Span) (use ref) {
	for part := range strings.SplitSeq(c.text(at), ".") {
		if word := (facts.Span{Start: at.Start, End: at.Start + len(part)}); use == 0 {
			use = c.InSpace(facts.Values, c.Name(word))
		} else {
			use = c.Member(use, word)
		}
		at.Start += len(part) + 1
	}
	return use
}

// element takes note of a tag, and gives the component that it names, as JSX would read it.
func (c *templateNames) element(tag markup) (use ref) {
	name := c.text(tag.name)
	if !strings.Contains(name, ":") && (!isElementName(name) || strings.Contains(name, ".")) {
		use = c.path(tag.name)
	}
	if tag.isClosing {
		c.close(name, tag.End)
		return 0
	}
	c.push(name)
	c.With(facts.Spread, c.Call(use))
	return use
}

// prop is the use of an attribute's name on a component, or 0 on an element of the page.
func (c *templateNames) prop(of ref, name facts.Span) ref {
	if of == 0 {
		return 0
	}
	return c.As(facts.Write, c.Key(of, name))
}

// bracedAttribute reads name={value}, name="a {b}", {...spread} and the shorthand {name}.
func (c *templateNames) bracedAttribute(of ref, attribute markupAttribute) {
	key := c.prop(of, attribute.name)
	for _, code := range attribute.code {
		value := c.expression(code)
		c.Expect(value, key)
		if name := strings.TrimSpace(c.text(code)); attribute.name.End == 0 && lex.WordEnd([]byte(name), 0) == len(name) && c.Expr(c.Head(value)).Op == facts.OpName {
			use := *c.Expr(c.Head(value))
			c.Rewrite(c.Head(value), attribute.value, name+"={", "}")
			c.Rewrite(c.prop(of, facts.Span{Start: int(use.Start), End: int(use.End)}), attribute.value, "", "={"+name+"}")
		}
	}
}

// componentDialect is JavaScript's, with the other ways in which a template spells a name.
func componentDialect(spellings func(name string) []string) *facts.Dialect {
	dialect := scriptDialect
	dialect.Spellings = func(name string) []string {
		return slices.DeleteFunc(spellings(name), func(spelling string) bool { return spelling == name })
	}
	dialect.Respell = func(written, oldName, newName string) string {
		if at := slices.Index(spellings(oldName), written); at >= 0 {
			return spellings(newName)[at]
		}
		return newName
	}
	return &dialect
}

func kebabCase(name string) string {
	var out strings.Builder
	for i, letter := range name {
		if unicode.IsUpper(letter) && i > 0 {
			out.WriteByte('-')
		}
		out.WriteRune(unicode.ToLower(letter))
	}
	return out.String()
}

func camelCase(name string) string {
	parts := strings.Split(name, "-")
	for i := 1; i < len(parts); i++ {
		parts[i] = capitalized(parts[i])
	}
	return strings.Join(parts, "")
}

func capitalized(name string) string {
	if name == "" || name[0]-'a' >= 26 {
		return name
	}
	return strings.ToUpper(name[:1]) + name[1:]
}
