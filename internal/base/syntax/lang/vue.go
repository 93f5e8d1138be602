package lang

import (
	"regexp"
	"strings"
	"sync"

	"pith/internal/base/syntax/facts"
	"pith/internal/base/words"
)

var vue = Language{
	Name: "vue", Extensions: ".vue", Lexer: markupLexer, Embedded: splitMarkup, Grammar: typescriptGrammar, Names: &scriptNames, Extract: extractVue,
	Dialect: componentDialect(func(name string) []string { return []string{kebabCase(name), capitalized(name)} }),
}

// vueElements are the tags that never name a component, whatever the script declares.
const vueElements = voidElements + `
	a abbr address article aside audio b bdi bdo blockquote body button canvas caption circle cite code colgroup component data datalist
	dd defs del desc details dfn dialog div dl dt ellipse em fieldset figcaption figure filter footer form g h1 h2 h3 h4 h5 h6 head header
	hgroup html i iframe image ins kbd label legend li line main map mark marker mask menu meter nav noscript object ol optgroup option
	output p path pattern picture polygon polyline pre progress q rect ruby s samp script section select slot small span stop strong style
	sub summary sup svg switch symbol table tbody td template text textarea tfoot th thead time title tr transition u ul use var video view`

var (
	vueLoop  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)^\s*\(?(.*?)\)?\s+(?:in|of)\s+(.*)$`) })
	vueStyle = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`v-bind\(\s*(?:'([^']*)'|"([^"]*)"|([^)]*))`) })
)

type vueComponent struct {
	templateNames
	// offered are the objects whose members the options of a component give to its template.
	offered []ref
}

func extractVue(out *facts.Builder) error {
	c, all, hasSetup := vueComponent{templateNames: templateNames{Builder: out}}, scanMarkup(out.Text, 0, true), false
	for _, tag := range all {
		if c.text(tag.name) == "script" {
			_, isSetup := c.attribute(tag, "setup")
			hasSetup = hasSetup || isSetup
			c.script(tag, c.options)
		}
	}
	if c.Declared(facts.FileScope, scriptDefault) == 0 {
		c.export(c.state.props)
	}
	// Only "script setup" shares its own names with the template.
	if c.enter(0); !hasSetup {
		c.Scope(c.Current).Parent = 0
	}
	for _, object := range append(c.offered, c.state.props) {
		if object != 0 {
			c.Open(object, facts.Inside)
		}
	}
	c.enter(0)
	for _, item := range all {
		c.markup(item)
	}
	return c.err
}

// options reads a script, and what its default export offers the template.
func (c *vueComponent) options(w *walker, n *node) ref {
	w.Rest(n)
	options := n.Get("export_statement/value")
	if !options.Is("object") {
		options = options.Get("arguments/object")
	}
	if options == nil {
		return 0
	}
	w.Expect(w.Visit(options), w.Builtin("Vue"))
	for _, option := range options.Parts() {
		name := option.Get("key name").Text()
		site := w.Binding(w.Declared(facts.ScopeID(w.Expr(w.Visit(options)).Of), name)).Site
		switch name {
		case "data", "setup":
			site = w.Result(site)
		case "computed", "props":
			vueValues(w, option.Get("object"), name == "computed")
		case "components", "directives", "methods":
		default:
			continue
		}
		c.offered = append(c.offered, site)
	}
	return 0
}

// vueValues corrects the members of an object that describe values: they are what
// a getter returns, or else unknown.
func vueValues(w *walker, object *node, areGetters bool) {
	for _, part := range object.Parts() {
		member := w.Binding(w.Declared(facts.ScopeID(w.Expr(w.Visit(object)).Of), part.Get("key name").Text()))
		if member.Value = 0; areGetters && member.Kind == facts.Function {
			member.Kind = facts.Property
		}
	}
}

// vueProps gives what a call of defineProps declares.
func vueProps(w *walker, call *node) ref {
	props := w.Instance(w.Visit(call.Get("type_arguments").First()))
	if object := call.Get("arguments/object"); object != nil {
		props = w.Visit(object)
		vueValues(w, object, false)
	}
	scriptStateOf(w).props = props
	return props
}

func (c *vueComponent) markup(item markup) {
	name := c.text(item.name)
	switch language, _ := c.attribute(item, "lang"); {
	case name == "":
		c.expression(item.Span)
		return
	case name == "template" && language.End > 0 && c.text(language) != "html":
		c.SetPartial()
	case name == "style":
		for _, at := range vueStyle().FindAllSubmatchIndex(c.Text[item.body.Start:item.body.End], -1) {
			c.expression(facts.Span{Start: item.body.Start + max(at[2], at[4], at[6]), End: item.body.Start + max(at[3], at[5], at[7])})
		}
	}
	use := c.tagName(item.name)
	if item.isClosing {
		c.close(name, item.End)
		return
	}
	c.push(name)
	c.With(facts.Spread, c.Call(use))
	// A condition is tested before the loop beside it starts, and a slot's names serve only what lies inside.
	for _, turn := range []string{"v-if v-else-if", "v-for", "", "v-slot"} {
		for _, attribute := range item.attributes {
			directive, argument := c.directive(attribute.name)
			if words.Among(directive, turn) || turn == "" && !words.Among(directive, "v-if v-else-if v-for v-slot") {
				c.attributeOf(use, directive, argument, attribute.value)
			}
		}
	}
	if item.isEmpty {
		c.close(name, item.End)
	}
}

// tagName finds a component as Vue does: <star-icon> is starIcon if the script declares that, and else StarIcon.
func (c *vueComponent) tagName(at facts.Span) ref {
	name := c.text(at)
	switch {
	case words.Among(name, vueElements):
		return 0
	case strings.Contains(name, "."):
		return c.path(at)
	}
	meant := camelCase(name)
	if lower := strings.ToLower(meant[:1]) + meant[1:]; c.Visible(meant) == 0 && c.Visible(lower) != 0 && c.Visible(capitalized(meant)) == 0 {
		meant = lower
	} else if c.Visible(capitalized(meant)) != 0 || c.Visible(meant) == 0 {
		meant = capitalized(meant)
	}
	return c.Means(meant, c.path(at))
}

// directive splits an attribute's name such as :title.prop into v-bind and title. A plain attribute is all argument.
func (c *vueComponent) directive(at facts.Span) (directive string, argument facts.Span) {
	name := c.text(at)
	if long, isShort := map[byte]string{':': "v-bind", '.': "v-bind", '@': "v-on", '#': "v-slot"}[name[0]]; isShort {
		directive, at.Start = long, at.Start+1
	} else if strings.HasPrefix(name, "v-") {
		directive = name[:strings.IndexAny(name+":", ":.")]
		if at.Start += len(directive); !strings.HasPrefix(name[len(directive):], ":") {
			return directive, facts.Span{Start: at.Start, End: at.Start}
		}
		at.Start++
	}
	if rest := c.text(at); directive != "" && !strings.HasPrefix(rest, "[") {
		at.End = at.Start + strings.IndexByte(rest+".", '.')
	}
	return directive, at
}

func (c *vueComponent) attributeOf(use ref, directive string, argument, value facts.Span) {
	name := c.text(argument)
	var key ref
	if strings.HasPrefix(name, "[") {
		c.expression(facts.Span{Start: argument.Start + 1, End: argument.Start + strings.LastIndexByte(name, ']')})
	} else if use != 0 && name != "" && (directive == "" || words.Among(directive, "v-bind v-model")) {
		key = c.Means(camelCase(name), c.prop(use, argument))
	}
	switch {
	case directive == "":
		// "script setup" fills the variable that a ref names.
		if name == "ref" && c.Visible(c.text(value)) != 0 {
			c.With(facts.Unsure, c.Name(value))
		}
	case directive == "v-for":
		c.loop(value)
	case directive == "v-slot":
		c.enter(value.Start)
		c.bind(value)
	case directive == "v-on" && name != "" && !strings.HasPrefix(c.text(value), "function"):
		c.statements(value)
	case directive == "v-bind" && value.End == 0 && name != "":
		variable := c.Means(camelCase(name), c.Name(argument))
		if strings.Contains(name, "-") || argument.End < len(c.Text) && c.Text[argument.End] == '.' {
			c.With(facts.Unsure, variable)
		}
		c.Rewrite(variable, argument, name+`="`, `"`)
		c.Rewrite(key, argument, "", `="`+camelCase(name)+`"`)
	default:
		c.Expect(c.expression(value), key)
		c.customDirective(directive, argument)
	}
}

// customDirective reads v-focus as a use of vFocus, if the script declares that.
func (c *vueComponent) customDirective(directive string, argument facts.Span) {
	if c.Visible(camelCase(directive)) == 0 {
		return
	}
	end := argument.Start
	if c.Text[end-1] == ':' {
		end--
	}
	if at := (facts.Span{Start: max(end-len(directive), 0), End: end}); c.text(at) == directive {
		c.Means(camelCase(directive), c.Name(at))
	}
}

func (c *vueComponent) loop(value facts.Span) {
	at := vueLoop().FindStringSubmatchIndex(c.text(value))
	if at == nil {
		c.SetPartial()
		return
	}
	item := c.Index(c.expression(facts.Span{Start: value.Start + at[4], End: value.End}))
	c.enter(value.Start)
	c.bind(facts.Span{Start: value.Start + at[2], End: value.Start + at[3]}, item)
}
