package architecture

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/lex"
	"pith/internal/base/words"
)

// reach says which routes a prefix is put before.
type reach int

const (
	made    reach = iota // a router's, from there to the end of the function that makes it
	mounted              // a router's, wherever they are
	block                // those on the lines that are indented under it
)

// prefixForm is one way to give routes a prefix. Its pattern has the group
// "route", and may have "router" and that router's own "parent".
type prefixForm struct {
	families string
	reach    reach
	pattern  *regexp.Regexp
}

var prefixForms = sync.OnceValue(func() []prefixForm {
	const (
		assigned  = `(?P<router>\w+)(?:: ?[\w.]+)? :?= (?:new )?`
		arguments = `(?:[^()]|\([^()]*\))*?`
	)
	form := func(families string, reach reach, pattern string) prefixForm {
		return prefixForm{families, reach, regexp.MustCompile(pattern)}
	}
	return []prefixForm{
		// FastAPI, Flask, Koa
		form("python javascript", made, assigned+`[\w.]*(?:Router|Blueprint)\(`+arguments+`prefix(?: ?=|:) ?`+anyRoute),
		// Gin, Echo, Fiber, gorilla/mux, ASP.NET, Hono
		form("go csharp javascript", made, assigned+`(?:\w+\.)*(?P<parent>\w+)(?:<[^()]*>)?(?:\(\))?\.(?:Group|MapGroup|PathPrefix|basePath)\(\s*`+anyRoute),
		// Express, Hono, chi
		form("javascript go", mounted, `(?P<parent>\w+)\.(?:use|route|Mount)\(\s*`+slashRoute+`,`+arguments+`(?P<router>\w+)\s*\)`),
		// FastAPI, Flask
		form("python", mounted, `(?P<parent>\w+)\.(?:include_router|register_blueprint)\(\s*(?P<router>\w+),`+arguments+`prefix ?= ?`+anyRoute),
		// chi, Ktor
		form("go java", block, `\b[Rr]oute\(`+slashRoute+`(?:, func|\) \{)`),
		// Laravel
		form("php", block, `(?:::|->)prefix\(`+anyRoute+`\).*group\(`),
		// Rails
		form("ruby", block, `\b(?:namespace|scope) [:"'](?P<route>[\w/]+)\b.* do\b`),
	}
})

// prefix is a path that is put before the routes between two offsets.
type prefix struct {
	path, router, parent string
	reach                reach
	start, end           int
}

func (r *routeReader) findPrefixes() (found []prefix) {
	for _, form := range prefixForms() {
		if !words.Among(r.family, form.families) {
			continue
		}
		for _, at := range form.pattern.FindAllSubmatchIndex(r.content, -1) {
			if r.regions().At(at[0]) != syntax.Code {
				continue
			}
			group := match{form.pattern, r.content, at}.group
			one := prefix{group("route"), group("router"), group("parent"), form.reach, at[0], math.MaxInt}
			switch form.reach {
			case made:
				one.end = r.functionEnd(at[0])
			case block:
				one.end = indentedEnd(r.content, at[0])
			}
			found = append(found, one)
		}
	}
	slices.SortStableFunc(found, func(a, b prefix) int { return a.start - b.start })
	return found
}

// functionEnd is where the innermost function around an offset ends, or else the file.
func (r *routeReader) functionEnd(offset int) int {
	end := len(r.content)
	if outline, err := r.view.Outline(r.ctx, r.path); err == nil {
		for _, symbol := range outline.Symbols {
			if decl.IsCallable(symbol.Kind) && symbol.StartByte <= offset && offset < symbol.EndByte {
				end = symbol.EndByte
			}
		}
	}
	return end
}

func indentedEnd(content []byte, offset int) int {
	indent, end := lex.Indent(content[lex.LineStart(content, offset):]), lex.LineEnd(content, offset)
	for line := range bytes.Lines(content[end:]) {
		if len(bytes.TrimSpace(line)) > 0 && lex.Indent(line) <= indent {
			break
		}
		end += len(line)
	}
	return end
}

// prefixOf is all that this file puts before a route that is added to a router at an offset.
func (r *routeReader) prefixOf(router string, offset int) (whole string) {
	left := slices.Clone(r.prefixes())
	blocks := ""
	for _, p := range left {
		if p.reach == block && p.start < offset && offset < p.end {
			blocks = joinRoutes(blocks, p.path)
		}
	}
	// Each prefix is used once, since a router may be made from one of the same name.
	for router != "" {
		next := -1
		for i, p := range left {
			if p.router == router && (p.reach == made && p.start < offset && offset < p.end || p.reach == mounted && next < 0) {
				next = i
			}
		}
		if next < 0 {
			break
		}
		p := left[next]
		if left = slices.Delete(left, next, next+1); p.parent != "" {
			router, offset = p.parent, p.start
		}
		whole = joinRoutes(p.path, whole)
	}
	return joinRoutes(blocks, whole)
}

// joinRoutes keeps a last slash, which to most routers makes another route.
func joinRoutes(prefix, route string) string {
	if prefix == "" || route == "" {
		return prefix + route
	}
	return strings.TrimSuffix(prefix, "/") + "/" + strings.TrimPrefix(route, "/")
}
