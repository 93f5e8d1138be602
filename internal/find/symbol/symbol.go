// Package symbol finds definitions by name, best first. It never parses a file
// that the index and a glance at its text show not to declare the name.
package symbol

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"unicode"

	"pith/internal/base/glob"
	"pith/internal/base/parallel"
	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
)

// Query says which definitions to find.
type Query struct {
	// NamePath is a name with some of its owners: Cart.total, Cart/total or Cart::total.
	NamePath string
	Within   glob.Pattern
	// Substring matches the last name in part, and in any letter case.
	Substring bool
	// Kinds keeps only these kinds, if it has any.
	Kinds, ExceptKinds []string
	// Titles also finds tests by their titles: in a search by substring, and else where nothing defines the name.
	Titles bool
	// SkipBundles passes over generated files that are costly to parse, for a caller that only guesses at names.
	SkipBundles bool
}

// Match is a symbol's place in its file's outline.
type Match struct {
	Path    string
	Outline *syntax.Outline
	Index   int
	Score   float64 // how likely it is what a reader means
}

// Symbol is the matched symbol.
func (m Match) Symbol() *syntax.Symbol { return &m.Outline.Symbols[m.Index] }

// Found is the answer to a query.
type Found struct {
	Matches []Match
	// Hidden counts the matches in files that overlays exclude.
	Hidden int
	// Unparsed lists the files that hold the name but have no full outline.
	Unparsed []string
}

// Find gives every definition that a query names, best first. If no file has
// such owners, they are tried as the name of a package or module: http.Get.
func Find(ctx context.Context, view *source.View, query Query) (Found, error) {
	pattern := parse(query)
	candidates := pattern.candidates(view)
	// An owner nearly always stands in its member's file, and a common name is in many others.
	if near := pattern.nearOwner(view, candidates); len(near) < len(candidates) {
		if found, err := pattern.find(ctx, view, query, near); err != nil || !found.isEmpty() {
			return found, err
		}
	}
	return pattern.find(ctx, view, query, candidates)
}

// nearOwner keeps the files that have the last owner in their text or their path.
func (p pattern) nearOwner(view *source.View, files []string) []string {
	if len(p.owners) == 0 {
		return files
	}
	owner := p.owners[len(p.owners)-1]
	holders := view.FilesWith(owner)
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		_, holds := slices.BinarySearch(holders, file)
		return !holds && !strings.Contains(file, owner)
	})
}

func (p pattern) find(ctx context.Context, view *source.View, query Query, candidates []string) (Found, error) {
	outlines := make([]*syntax.Outline, len(candidates))
	err := parallel.Each(ctx, len(candidates), func(i int) error {
		if query.Within.Match(candidates[i]) && (!query.SkipBundles || !isBundle(view, candidates[i])) {
			outlines[i] = p.outline(ctx, view, candidates[i])
		}
		return nil
	})
	if err != nil {
		return Found{}, err
	}
	first := query
	first.Titles = query.Titles && (query.Substring || len(query.Kinds) > 0)
	found := collect(view, first, candidates, outlines, p.inOutline)
	if found.isEmpty() && len(p.owners) > 0 {
		found = collect(view, first, candidates, outlines, p.inModule)
	}
	if found.isEmpty() && query.Titles {
		found = collect(view, query, candidates, outlines, p.inOutline)
	}
	rank(view, p.name, found.Matches)
	return found, nil
}

func isBundle(view *source.View, path string) bool {
	file, _ := view.File(path)
	if !file.Generated || syntax.IsScanned(view.Language(path)) {
		return false
	}
	content, _ := view.Unfiltered().Text(path) // a file that cannot be read costs nothing
	return syntax.IsCostly(path, content)
}

func (f Found) isEmpty() bool { return len(f.Matches) == 0 && f.Hidden == 0 }

func collect(view *source.View, query Query, paths []string, outlines []*syntax.Outline, match func(string, *syntax.Outline) []int) (found Found) {
	for i, outline := range outlines {
		if outline == nil {
			continue
		}
		hidden := view.Overlays.Hidden(paths[i])
		if outline.Problem != "" && !hidden {
			found.Unparsed = append(found.Unparsed, paths[i])
		}
		for _, index := range match(paths[i], outline) {
			switch kind := outline.Symbols[index].Kind; {
			case len(query.Kinds) > 0 && !slices.Contains(query.Kinds, kind), slices.Contains(query.ExceptKinds, kind), decl.IsTitled(kind) && !query.Titles:
			case hidden:
				found.Hidden++
			default:
				found.Matches = append(found.Matches, Match{Path: paths[i], Outline: outline, Index: index})
			}
		}
	}
	return found
}

// pattern is a name path taken apart.
type pattern struct {
	whole     string
	owners    []string
	name      string
	substring bool
}

func parse(query Query) pattern {
	whole := strings.TrimSpace(query.NamePath)
	parts := strings.FieldsFunc(whole, func(r rune) bool { return strings.ContainsRune(`./:#\()`, r) })
	if len(parts) == 0 {
		return pattern{whole: whole, name: whole}
	}
	return pattern{whole, parts[:len(parts)-1], parts[len(parts)-1], query.Substring}
}

// Name is the last name of a name path.
func Name(namePath string) string { return parse(Query{NamePath: namePath}).name }

func (p pattern) candidates(view *source.View) []string {
	if !p.substring {
		return view.FilesWith(p.name)
	}
	var files []string
	for _, identifier := range view.Identifiers(longestWord(p.name)) {
		files = append(files, view.FilesWith(identifier)...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func longestWord(name string) (longest string) {
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r < 0x80 && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if len(word) > len(longest) {
			longest = word
		}
	}
	return longest
}

// outline is nil for a file that cannot declare the name, or has just vanished.
func (p pattern) outline(ctx context.Context, view *source.View, file string) *syntax.Outline {
	language := view.Language(file)
	if language == "" {
		return nil
	}
	indexed, _ := view.File(file)
	if outline, cached := view.Parser.Cached(language, indexed.Hash); cached {
		return outline
	}
	content, err := view.Unfiltered().Text(file) // matches in hidden files are counted
	if err != nil || !p.substring && !syntax.MayDeclare(language, content, p.name) {
		return nil
	}
	outline, _ := view.Parser.Outline(ctx, file, content) // fails only once the call is cancelled
	return outline
}

func (p pattern) inOutline(_ string, outline *syntax.Outline) []int {
	if !p.substring {
		return outline.FindIndexes(p.whole)
	}
	owners, wanted := p.whole[:strings.LastIndex(p.whole, p.name)], strings.ToLower(p.name)
	var found []int
	for i, symbol := range outline.Symbols {
		if strings.Contains(strings.ToLower(symbol.Name), wanted) && (owners == "" || slices.Contains(outline.FindIndexes(owners+symbol.Name), i)) {
			found = append(found, i)
		}
	}
	return found
}

// inModule lets the first owners name the file, its folder or its package.
func (p pattern) inModule(file string, outline *syntax.Outline) []int {
	dotted := func(s string) string { return "." + strings.NewReplacer("/", ".", `\`, ".").Replace(s) }
	places := []string{dotted(path.Dir(file)), dotted(strings.TrimSuffix(file, path.Ext(file))), dotted(file), dotted(outline.Package)}
	if stem := strings.TrimSuffix(path.Base(file), path.Ext(file)); stem != "" {
		places = append(places, dotted(strings.ToUpper(stem[:1])+stem[1:])) // as OCaml names a file's module
	}
	for split := len(p.owners); split > 0; split-- {
		module := dotted(strings.Join(p.owners[:split], "."))
		if slices.ContainsFunc(places, func(place string) bool { return strings.HasSuffix(place, module) }) {
			inner := p
			inner.whole = "/" + strings.Join(append(slices.Clone(p.owners[split:]), p.name), ".")
			if found := inner.inOutline(file, outline); len(found) > 0 {
				return found
			}
		}
	}
	return nil
}

// rank puts first what a reader most likely means. Ties stay by path and line.
func rank(view *source.View, name string, matches []Match) {
	for i, match := range matches {
		matches[i].Score = score(match, name) * view.Overlays.Boost(match.Path)
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.Score, a.Score) })
}

func score(match Match, name string) float64 {
	symbol := match.Symbol()
	weight := kindWeight(symbol.Kind) / (1 + 0.02*float64(strings.Count(match.Path, "/")))
	if symbol.Name != name {
		weight *= 0.1 * float64(len(name)) / float64(len(symbol.Name))
	}
	if !symbol.Exported {
		weight *= 0.85
	}
	if symbol.Parent >= 0 && decl.IsCallable(match.Outline.Symbols[symbol.Parent].Kind) {
		weight *= 0.5
	}
	if source.RoleOf(match.Path) != 0 {
		weight *= 0.4
	}
	return weight
}

func kindWeight(kind string) float64 {
	switch kind {
	case decl.Method, decl.Constant, decl.Macro:
		return 0.8
	case decl.Variable, decl.Property, decl.Constructor, decl.Namespace, decl.Module:
		return 0.7
	case decl.Field, decl.Prototype, decl.Impl, decl.Extension:
		return 0.6
	case decl.Heading, decl.Key, decl.Element, decl.Selector:
		return 0.2
	case decl.Test, decl.Suite, decl.Cell:
		return 0.05
	}
	return 1
}
