package search

import (
	"context"
	"regexp"
	"strings"
	"sync"

	"pith/internal/base/index"
	"pith/internal/base/pattern"
	"pith/internal/base/source"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/text"
	"pith/internal/find/symbol"
)

var oneName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL_][\pL\d_]*((\.|::)[\pL_][\pL\d_]*)*$`) })

// IsName reports whether a query is one name, with or without its owners.
func IsName(query string) bool {
	return len(query) < maxPatternLength && oneName().MatchString(strings.TrimSpace(query))
}

// LookUp answers a name with the definitions that are spelled just so, and needs no
// ranking of words. It gives nil unless one is a function or a type of the project's own source.
func LookUp(ctx context.Context, view *source.View, request Request) (*Result, error) {
	found, err := symbol.Find(ctx, view, symbol.Query{NamePath: request.Query, Within: request.Scope})
	if err != nil || len(found.Matches) == 0 {
		return nil, err
	}
	best := found.Matches[0]
	if kind := best.Symbol().Kind; source.RoleOf(best.Path) != 0 || !decl.IsCallable(kind) && !decl.HasMembers(kind) {
		return nil, nil
	}
	result := newResult(view, request, ActionCode)
	result.Hidden = found.Hidden
	for _, path := range view.FilesWith(symbol.Name(request.Query)) {
		if request.Scope.Match(path) && !view.Overlays.Hidden(path) {
			if result.Files++; view.Overlays.Boost(path) != 1 {
				return nil, nil // the user has a say in the order
			}
		}
	}
	for _, match := range found.Matches[:min(len(found.Matches), request.wanted())] {
		defined := match.Symbol()
		hit := Hit{Path: match.Path, Start: defined.Start, End: defined.End, Symbol: defined.Qualified, Kind: defined.Kind, Signature: defined.Signature, Score: match.Score, IsAsked: true}
		if content, err := view.Text(match.Path); err == nil { // a file that has just gone shows no line
			hit.Lines = []Line{excerpt(text.NewLines(content), defined.Line, 0)}
		}
		result.add(hit, request.TopK)
	}
	if len(found.Matches) > request.wanted() {
		result.Notes = append(result.Notes, text.Plural(len(found.Matches), "definition")+" have this name; Owner."+symbol.Name(request.Query)+" or path picks one")
	}
	return result, nil
}

// Focus is the files that Exact needs indexed: those in which the pattern matches.
func (g Grep) Focus(query string) (focus index.Focus) {
	compiled, _, err := compileGrep(query[:min(len(query), maxPatternLength)], g)
	if err != nil {
		return index.Focus{Wants: func([]byte) bool { return false }} // Exact says what is wrong
	}
	matchers := sync.Pool{New: func() any { return compiled.NewMatcher() }}
	return index.Focus{Wants: func(content []byte) (matches bool) {
		matcher := matchers.Get().(*pattern.Matcher)
		defer matchers.Put(matcher)
		compiled.each(matcher, content, !index.HasOddCase(content), func(int, int) { matches = true })
		return matches
	}}
}
