package architecture

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pith/internal/base/parallel"
	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/syntax/lex"
	"pith/internal/base/text"
	"pith/internal/base/words"
	"pith/internal/find/imports"
)

// Route is one HTTP route, with the prefixes that its own file gives it.
type Route struct {
	Method  string `json:"method"`
	Pattern string `json:"pattern"`
	Handler string `json:"handler,omitempty"`
	Path    string `json:"path"`
	Line    int    `json:"line"`
}

func (r Route) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s %s %s:%d %s", r.Method, r.Pattern, r.Path, r.Line, r.Handler))
}

// routeForm is one way to declare a route. Its pattern has the groups "method"
// and "route", and may have "receiver" and "handler".
type routeForm struct {
	families string
	pattern  *regexp.Regexp
	style    style
}

type style int

const (
	called style = iota
	// decorates has the symbol below for its handler. On a class, the route is the prefix of its methods' routes.
	decorates
	// chained has its methods and handlers in a chain of calls, which starts at "method".
	chained
)

const (
	verbs      = `(?i:get|post|put|patch|delete|head|options)`
	anyRoute   = `r?["'` + "`" + `](?P<route>[^"'` + "`" + `]*)["'` + "`]"
	slashRoute = `["'` + "`" + `](?P<route>(?:[A-Z]+ )?/[^"'` + "`" + `]*)["'` + "`]"
	// subRoute may also be empty, for the path of its router.
	subRoute    = `["'` + "`" + `](?P<route>(?:(?:[A-Z]+ )?/[^"'` + "`" + `]*)?)["'` + "`]"
	lastHandler = `(?:(?:[^(]*,)?\s*(?P<handler>[\w.]+)\))?`
)

var routeForms = sync.OnceValue(func() []routeForm {
	form := func(families string, style style, pattern string) routeForm {
		return routeForm{families, regexp.MustCompile(pattern), style}
	}
	return []routeForm{
		// Flask, FastAPI; Actix, Rocket
		form("python rust", decorates, `^\s*(?:@(?:\w+\.)*(?P<receiver>\w+)\.|#\[)(?P<method>`+verbs+`|route|api_route|websocket)\(\s*(?:path=)?`+subRoute),
		// Spring
		form("java", decorates, `@(?P<method>Get|Post|Put|Patch|Delete|Request)Mapping\b(?:\((?:.*?(?:value|path) ?= ?)?[{\[]?`+anyRoute+`)?`),
		// NestJS
		form("javascript", decorates, `^\s*@(?P<method>Get|Post|Put|Patch|Delete|All|Controller)\(\s*(?:`+anyRoute+`|\))`),
		// ASP.NET controllers
		form("csharp", decorates, `^\s*\[(?:Http)?(?P<method>Get|Post|Put|Patch|Delete|Route)(?:\(`+anyRoute+`|\])`),
		// Django
		form("python", called, `^\s*(?:urlpatterns \+?= \[)?(?P<method>path|re_path)\(`+anyRoute+`,\s*(?:(?P<handler>[\w.]+?)(?:\.as_view|[,)]))?`),
		// Laravel
		form("php", called, `Route::(?P<method>`+verbs+`|any|resource)\(\s*`+anyRoute),
		// Rails, Sinatra
		form("ruby", called, `^\s*(?P<method>get|post|put|patch|delete)[ (]`+anyRoute+`(?:.*["'](?P<handler>[\w/]+#\w+)["'])?`),
		form("ruby", called, `^\s*(?P<method>resources?) :(?P<route>\w+)`),
		// Ktor
		form("java", called, `^\s*(?P<method>get|post|put|patch|delete)\(`+slashRoute+`\) \{`),
		// Axum
		form("rust", chained, `\.route\(\s*`+slashRoute+`,\s*(?:\w+::)*(?P<method>\w+)\(`),
		// Express
		form("javascript", chained, `(?P<receiver>\w*)\.(?P<method>route)\(\s*\[?`+slashRoute+`(?:,[^()]*\])?\)`),
		// net/http, Gin, Echo, chi, Fiber; Express, Fastify, Koa, Hono; ASP.NET's minimal APIs; aiohttp; Slim
		form("go javascript csharp python php java", called, `(?P<receiver>\w*)(?:\.|->)(?:Map|add_)?(?P<method>`+verbs+`|all|Any|Handle|HandleFunc)\(\s*\[?`+subRoute+`\s*\]?,`+lastHandler),
	}
})

// isClient tells a request from a route, since both are written as get("/path", …).
func isClient(receiver, family string) bool {
	receiver = strings.ToLower(receiver)
	return strings.HasSuffix(receiver, "client") || receiver == "http" && family != "go" ||
		slices.Contains([]string{"axios", "requests", "request", "session", "httpx", "fetch", "ky", "got", "cy", "map", "cache"}, receiver)
}

func routes(ctx context.Context, view *source.View, files []string) ([]Route, error) {
	found := make([][]Route, len(files))
	err := parallel.Each(ctx, len(files), func(i int) error {
		found[i] = routesIn(ctx, view, files[i])
		return nil
	})
	return append([]Route{}, slices.Concat(found...)...), err
}

func routesIn(ctx context.Context, view *source.View, file string) (found []Route) {
	language := syntax.Detect(file, nil)
	family := imports.Family(language)
	forms := slices.DeleteFunc(slices.Clone(routeForms()), func(f routeForm) bool { return !words.Among(family, f.families) })
	if len(forms) == 0 {
		return nil
	}
	content, err := view.Text(file)
	if err != nil || family == "go" && !bytes.Contains(content, []byte(`"/`)) && !bytes.Contains(content, []byte("Handle")) {
		return nil
	}
	reader := &routeReader{ctx: ctx, view: view, path: file, family: family, content: content}
	reader.regions = sync.OnceValue(func() lex.Regions { return syntax.Regions(language, content) })
	reader.tokens = sync.OnceValue(func() *lex.Tokens { return lex.Rules{}.Tokens(reader.regions().Mask(content)).Paired() })
	reader.prefixes = sync.OnceValue(reader.findPrefixes)
	number, offset := 0, 0
	for line := range bytes.Lines(content) {
		start := offset
		number, offset = number+1, offset+len(line)
		if line = withArguments(line, content[offset:]); !mayHoldRoute(line, family) {
			continue
		}
		for _, form := range forms {
			m := match{form.pattern, line, form.pattern.FindSubmatchIndex(line)}
			if m.at == nil || start+m.at[0] >= offset {
				continue
			}
			method, _ := m.span("method")
			if start+method >= offset { // in a line that was joined on
				method = m.at[0]
			}
			if reader.regions().At(start+method) == syntax.Code {
				found = append(found, reader.read(form.style, m, number, start)...)
				break
			}
		}
	}
	return append(found, reader.byFileName()...)
}

// withArguments joins the next two lines to one that ends in an open bracket.
func withArguments(line, rest []byte) []byte {
	if !bytes.HasSuffix(bytes.TrimSpace(line), []byte("(")) {
		return line
	}
	next := bytes.SplitN(rest, []byte("\n"), 3)
	joined := bytes.Clone(bytes.TrimRight(line, " \r\n"))
	for _, argument := range next[:min(len(next), 2)] {
		joined = append(joined, bytes.TrimSpace(argument)...)
	}
	return joined
}

// mayHoldRoute spares most lines the patterns.
func mayHoldRoute(line []byte, family string) bool {
	const maxLength = 500
	line = bytes.TrimSpace(line)
	if len(line) == 0 || len(line) > maxLength {
		return false
	}
	if line[0] == '@' || line[0] == '[' || family == "ruby" || bytes.Contains(line, []byte("path(")) || bytes.Contains(line, []byte("Route::")) ||
		bytes.Contains(line, []byte(`("",`)) || bytes.Contains(line, []byte(`('',`)) {
		return true
	}
	return bytes.ContainsAny(line, "\"'`") && bytes.IndexByte(line, '/') > bytes.IndexByte(line, '(')
}

// routeReader reads the routes of one file, in order.
type routeReader struct {
	ctx          context.Context
	view         *source.View
	path, family string
	content      []byte
	classPrefix  string // of the last class
	// Most files have no route, and need none of these.
	regions  func() lex.Regions
	tokens   func() *lex.Tokens
	prefixes func() []prefix
}

// read gives the routes of a match in a line, which has a number and starts at an offset.
func (r *routeReader) read(style style, m match, number, offset int) (found []Route) {
	receiver, links := m.group("receiver"), []link{{methodOf(m.group("method"), string(m.text)), m.group("handler")}}
	if style == called && (isClient(receiver, r.family) || receiver == "http" && links[0].method != "ANY") {
		return nil
	}
	if style == chained {
		if chain := r.chainAt(offset, m); len(chain) > 0 {
			links = chain
		}
	}
	prefix := r.prefixOf(r.receiverAt(receiver, offset+m.at[0]), offset+m.at[0])
	for _, pattern := range m.patterns() {
		for _, link := range links {
			route := Route{link.method, pattern, link.handler, r.path, number}
			if method, pattern, both := strings.Cut(pattern, " /"); both {
				route.Method, route.Pattern = method, "/"+pattern
			}
			// With no path at all, get("", x) is more likely a look-up.
			isLookUp := style == called && receiver != "" && prefix+pattern == ""
			if isLookUp || r.family == "ruby" && !r.isRubyRouter(route) || style == decorates && !r.takeHandler(&route) {
				continue
			}
			route.Pattern = text.Shorten(cmp.Or(joinRoutes(prefix, route.Pattern), "/"), 120)
			found = append(found, route)
		}
	}
	return found
}

// receiverAt looks on the line above for the router of a call that starts its line.
func (r *routeReader) receiverAt(receiver string, offset int) string {
	return cmp.Or(receiver, string(lex.LastWord(bytes.TrimSpace(r.content[:offset]))))
}

// takeHandler completes a route from the symbol that it decorates, and says whether that is a handler.
func (r *routeReader) takeHandler(route *Route) bool {
	owner := r.decorated(route.Line)
	if owner.Kind == "class" {
		r.classPrefix = route.Pattern
		return false
	}
	if route.Handler = owner.Qualified; owner.Kind == "method" {
		route.Pattern = path.Join("/", r.classPrefix, route.Pattern)
	}
	return true
}

func (r *routeReader) isRubyRouter(route Route) bool {
	return strings.Contains(r.path, "routes") || strings.HasPrefix(route.Pattern, "/")
}

// decorated is the first symbol whose name stands at or below a line.
func (r *routeReader) decorated(line int) syntax.Symbol {
	if outline, err := r.view.Outline(r.ctx, r.path); err == nil {
		if at := slices.IndexFunc(outline.Symbols, func(s syntax.Symbol) bool { return s.Line >= line }); at >= 0 {
			return outline.Symbols[at]
		}
	}
	return syntax.Symbol{Parent: -1}
}

// byFileName reads Next.js and SvelteKit, where a file's place is its route and
// its functions are named for the methods.
func (r *routeReader) byFileName() (found []Route) {
	marker := map[string]string{"route": "/app/", "+server": "/routes/"}[strings.TrimSuffix(path.Base(r.path), path.Ext(r.path))]
	_, below, isRoute := strings.Cut("/"+r.path, marker)
	if marker == "" || !isRoute || r.family != "javascript" {
		return nil
	}
	if outline, err := r.view.Outline(r.ctx, r.path); err == nil {
		for _, symbol := range outline.Symbols {
			if symbol.Exported && methodOf(symbol.Name, "") == symbol.Name {
				found = append(found, Route{symbol.Name, path.Dir("/" + below), "", r.path, symbol.Line})
			}
		}
	}
	return found
}

// methodOf reads the method from the declaring word, else from the rest of the
// line, as in methods=["POST"] or .Methods("GET").
func methodOf(word, line string) string {
	known := []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"}
	if upper := strings.ToUpper(word); slices.Contains(known, upper) || strings.HasPrefix(word, "resource") {
		return upper
	}
	_, rest, _ := strings.Cut(line, "ethod")
	if named := slices.DeleteFunc(known, func(method string) bool { return !strings.Contains(strings.ToUpper(rest), method) }); len(named) > 0 {
		return strings.Join(named, ",")
	}
	if word == "route" && strings.Contains(line, "@") {
		return "GET" // Flask's default
	}
	return "ANY"
}
