package binding

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"pith/internal/base/parallel"
	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/syntax/facts"
	"pith/internal/base/words"
	"pith/internal/find/imports"
)

// ErrLimit is the error of a search that would have parsed more than the resolver's Limit.
var ErrLimit = errors.New("too many files hold the name")

// Resolver serves one call, on one goroutine. It stops when its context ends.
type Resolver struct {
	// View reads hidden files too. What is shown of them is for the caller to decide.
	View    *source.View
	Imports *imports.Resolver
	// Limit, if it is not 0, is the most files that one search may look at. A large file counts as several.
	Limit int

	ctx   context.Context
	cache *imports.Cache
	texts map[string][]byte

	units    map[string]*unit
	files    map[string]*File
	preludes map[string]*unit // by their text
	holders  map[string][]string
	flows    map[string]*flows // by family
	borders  map[string]*border
	work     int
	// forRename: see ForRename.
	forRename bool
	// skipsTests: see SkipTests.
	skipsTests bool
	memos
}

// unit is the facts of one file. Following a chain needs no more than these, so most files are never read.
type unit struct {
	*facts.File
	path, language, family string
	dialect                *facts.Dialect
	hash                   uint64
	isPrelude              bool
	leaks                  bool // some scope does
	folded                 map[string][]facts.NameID
	writes                 map[facts.NameID][]facts.Ref
	byKind                 map[kindInScope][]def
	ordered                []facts.Ref
	forwarders             map[facts.Ref][]facts.BindingID
	file                   *File // once its text is known to be the one that these facts are of
}

// New resolves names among all of a view's files, hidden ones too.
func New(ctx context.Context, view *source.View, cache *imports.Cache) *Resolver {
	return &Resolver{
		View: view.Unfiltered(), Imports: cache.Resolver(ctx, view), ctx: ctx, cache: cache,
		units: map[string]*unit{}, files: map[string]*File{}, preludes: map[string]*unit{}, holders: map[string][]string{},
		flows: map[string]*flows{}, borders: map[string]*border{},
	}
}

// WithTexts gives a new resolver for which some files have other texts, or none
// where that is nil. Paths in imports still lead to the files that are on disk.
func (r *Resolver) WithTexts(texts map[string][]byte) *Resolver {
	edited := New(r.ctx, r.View, r.cache)
	edited.Limit, edited.forRename, edited.texts = r.Limit, r.forRename, map[string][]byte{}
	maps.Copy(edited.texts, r.texts)
	maps.Copy(edited.texts, texts)
	return edited
}

// SkipTests leaves test files out of every search until restore is called. They are
// often most of what holds a name. What was worked out without them is then forgotten.
func (r *Resolver) SkipTests() (restore func()) {
	r.skipsTests = true
	return func() {
		r.skipsTests, r.memos = false, memos{}
		clear(r.flows)
		clear(r.borders)
	}
}

// searched keeps the paths that SkipTests does not leave out.
func (r *Resolver) searched(paths []string) []string {
	if !r.skipsTests {
		return paths
	}
	return slices.DeleteFunc(slices.Clone(paths), source.IsTest)
}

// Work counts the files that were loaded, and each search of one. Those who ask many questions bound them by it.
func (r *Resolver) Work() int { return r.work }

// weigh counts files, and a large one as several.
func (r *Resolver) weigh(paths ...string) (weight int) {
	const bytesPerUnit = 32 << 10
	for _, file := range paths {
		indexed, _ := r.View.File(file)
		weight += 1 + int(indexed.Size/bytesPerUnit)
	}
	return weight
}

func (r *Resolver) keep(file string, u *unit) { r.units[file], r.work = u, r.work+r.weigh(file) }

// FilesWith lists the files that may hold a word, sorted. The caller must not change them.
func (r *Resolver) FilesWith(word string) []string {
	paths, known := r.holders[word]
	if known {
		return paths
	}
	paths = r.View.FilesWith(word)
	for file, content := range r.texts {
		at, listed := slices.BinarySearch(paths, file)
		if holds := bytes.Contains(content, []byte(word)); holds && !listed {
			paths = slices.Insert(paths, at, file)
		} else if listed && content == nil {
			paths = slices.Delete(paths, at, at+1)
		}
	}
	r.holders[word] = paths
	return paths
}

// filesAmong is FilesWith for some sorted paths, which is much cheaper before the index exists.
func (r *Resolver) filesAmong(word string, paths []string) []string {
	if _, known := r.holders[word]; known || len(r.texts) > 0 || !r.View.Index.IsPreview() {
		return intersection(paths, r.FilesWith(word))
	}
	return r.View.Index.FilesAmong(word, paths)
}

// filesIn is FilesWith for one folder.
func (r *Resolver) filesIn(word, folder string) []string {
	if r.View.Index.IsPreview() && len(r.texts) == 0 {
		return r.filesAmong(word, inFolder(r.View.Index.Paths(), folder))
	}
	return inFolder(r.FilesWith(word), folder)
}

// filesNaming is FilesWith for a name in a dialect, which may not care for case.
func (r *Resolver) filesNaming(dialect *facts.Dialect, name string) []string {
	if dialect.FoldCase == 0 {
		return r.FilesWith(name)
	}
	paths := slices.Clone(r.FilesWith(name))
	for _, spelling := range r.View.Index.Spellings(name) {
		paths = append(paths, r.FilesWith(spelling)...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (r *Resolver) text(file string) ([]byte, error) {
	content, edited := r.texts[file]
	switch {
	case !edited:
		return r.View.Text(file)
	case content == nil:
		return nil, errors.New(file + " is gone")
	}
	return content, nil
}

// unit gives a file's facts, or nil if it has none.
func (r *Resolver) unit(file string) *unit {
	u, known := r.units[file]
	if !known {
		u = r.loadUnit(file, nil)
		r.keep(file, u)
	}
	return u
}

// cachedUnit is unit for a file whose facts are at hand, and nil for any other. It is safe for concurrent use.
func (r *Resolver) cachedUnit(file, language string) *unit {
	indexed, isIndexed := r.View.File(file)
	if _, edited := r.texts[file]; !isIndexed || edited || r.readsExamples(language) {
		return nil
	}
	return newUnit(file, language, indexed.Hash, r.View.Parser.CachedFacts(language, indexed.Hash))
}

// loadUnit is safe for concurrent use. content is the file's text, if that was read already.
func (r *Resolver) loadUnit(file string, content []byte) *unit {
	language := r.View.Language(file)
	if syntax.Dialect(language) == nil {
		return nil
	}
	if content == nil {
		if u := r.cachedUnit(file, language); u != nil {
			return u
		}
		var err error
		if content, err = r.text(file); err != nil {
			return nil
		}
	}
	code := content
	if r.readsExamples(language) {
		code = syntax.Dialect(language).WithExamples(content)
	}
	found, _ := r.View.Parser.Facts(r.ctx, language, code) // without facts, a file's words are matched
	return newUnit(file, language, xxh3.Hash(content), found)
}

func newUnit(file, language string, hash uint64, found *facts.File) *unit {
	if found == nil {
		return nil
	}
	return &unit{
		File: found, path: file, language: language, family: imports.Family(language), dialect: syntax.Dialect(language), hash: hash,
		leaks: slices.ContainsFunc(found.Scopes, func(scope facts.Scope) bool { return scope.Leaks }),
	}
}

// unitsOf loads the facts of some files in parallel. With a test, it passes over
// those that would have to be parsed and fail it.
func (r *Resolver) unitsOf(paths []string, family string, isWorthParsing func(file, language string) bool) []*unit {
	paths = r.searched(paths)
	units := make([]*unit, len(paths))
	var missing []int
	for i, file := range paths {
		u, known := r.units[file]
		if units[i] = u; !known && (path.Ext(file) == "" || imports.Family(syntax.Detect(file, nil)) == family) {
			missing = append(missing, i)
		}
	}
	_ = parallel.Each(r.ctx, len(missing), func(i int) error { // fails only once the call is cancelled
		file := paths[missing[i]]
		language := r.View.Language(file)
		u := r.cachedUnit(file, language)
		if _, edited := r.texts[file]; u == nil && (edited || isWorthParsing == nil || isWorthParsing(file, language)) {
			u = r.loadUnit(file, nil)
		}
		units[missing[i]] = u
		return nil
	})
	for _, i := range missing {
		if units[i] != nil {
			r.keep(paths[i], units[i])
		}
	}
	return slices.DeleteFunc(units, func(u *unit) bool { return u == nil || u.family != family })
}

// unitsHolding is unitsOf for a search of a name's uses. It does not parse a file that has the
// word only in comments where no fact can lie, and marks that as covered.
func (r *Resolver) unitsHolding(paths []string, family, name string, covered map[string]bool) []*unit {
	var mutex sync.Mutex
	return r.unitsOf(paths, family, func(file, language string) bool {
		dialect := syntax.Dialect(language)
		if dialect == nil || dialect.PlainComment == "" {
			return dialect != nil
		}
		content, err := r.View.Text(file)
		if err != nil || slices.ContainsFunc(Occurrences(content, name), func(offset int) bool {
			// The mark may itself lie in a string, or in another kind of comment.
			line := content[bytes.LastIndexByte(content[:offset], '\n')+1 : offset]
			before, after, isComment := bytes.Cut(line, []byte(dialect.PlainComment))
			return !isComment || bytes.ContainsAny(before, "\"'`") || bytes.ContainsAny(after, "`") || bytes.Contains(after, []byte("*/"))
		}) {
			return true
		}
		mutex.Lock()
		defer mutex.Unlock()
		covered[file] = true
		return false
	})
}

// unitsDeclaring is unitsOf for the search of a name's declarations. atTop says that the name is no type's member.
func (r *Resolver) unitsDeclaring(paths []string, family, name string, atTop bool) []*unit {
	// A bounded walk cannot look into each of the thousands of files that hold a name such as size_t.
	const mostLookedInto = 1000
	if r.Limit > 0 && len(paths) > mostLookedInto {
		paths = intersection(paths, r.View.Index.LikelyDeclarers(name))
	}
	mayDeclare := r.mayDeclare(name, atTop)
	if atTop {
		// An outline is a small part of the size of a file's facts, so it is asked first even where those are cached.
		paths = slices.Clone(r.searched(paths))
		_ = parallel.Each(r.ctx, len(paths), func(i int) error { // fails only once the call is cancelled
			file, language := paths[i], syntax.Detect(paths[i], nil)
			_, isLoaded := r.units[file]
			if _, edited := r.texts[file]; !isLoaded && !edited && syntax.IsScanned(language) && imports.Family(language) == family && !mayDeclare(file, language) {
				paths[i] = ""
			}
			return nil
		})
		paths = slices.DeleteFunc(paths, func(file string) bool { return file == "" })
	}
	return r.unitsOf(paths, family, mayDeclare)
}

// mayDeclare gives a test that is far quicker than parsing, and false only for a
// file that does not declare a name.
func (r *Resolver) mayDeclare(name string, atTop bool) func(file, language string) bool {
	return func(file, language string) bool {
		dialect := syntax.Dialect(language)
		if dialect == nil || dialect.FoldCase != 0 {
			return dialect != nil
		}
		if syntax.IsScanned(language) {
			outline, err := r.View.Outline(r.ctx, file)
			isListed := err == nil && slices.ContainsFunc(outline.Symbols, func(symbol syntax.Symbol) bool { return symbol.Name == name })
			// An outline leaves out the members of types that have no name.
			if isListed || atTop || !dialect.Embeds {
				return isListed
			}
		}
		content, _ := r.View.Text(file) // a file that cannot be read declares nothing
		if dialect.Declarers == "" || !atTop {
			return syntax.MayDeclare(language, content, name)
		}
		for _, at := range Occurrences(content, name) {
			before := content[bytes.LastIndexByte(content[:at], '\n')+1 : at]
			for word := range strings.FieldsFuncSeq(string(before), func(c rune) bool { return c < 'a' || c > 'z' }) {
				if words.Among(word, dialect.Declarers) {
					return true
				}
			}
		}
		return false
	}
}

// prelude gives the facts of a unit's standard library, or nil.
func (r *Resolver) prelude(of *unit) *unit {
	return r.builtIn(cmp.Or(of.dialect.PreludeLanguage, of.language), of.dialect.Prelude)
}

// builtIn gives the facts of some of a dialect's source text, or nil.
func (r *Resolver) builtIn(language, text string) *unit {
	u, known := r.preludes[text]
	if !known && text != "" {
		found, _ := r.View.Parser.Facts(r.ctx, language, []byte(text)) // without it, less is certain
		if u = newUnit("", language, 0, found); u != nil {
			u.isPrelude = true
		}
		r.preludes[text] = u
	}
	return u
}

// names gives the IDs that a name has in the file: several only where case does not count.
func (u *unit) names(name string, space facts.Space) []facts.NameID {
	if u.dialect.FoldCase == 0 || !u.dialect.FoldCase.Meets(space) {
		if id := u.Find(name); id != 0 {
			return []facts.NameID{id}
		}
		return nil
	}
	if u.folded == nil {
		u.folded = map[string][]facts.NameID{}
		for id := facts.NameID(1); int(id) < u.NameCount(); id++ {
			lower := strings.ToLower(u.Name(id))
			u.folded[lower] = append(u.folded[lower], id)
		}
	}
	return u.folded[strings.ToLower(name)]
}

// named gives the file's bindings of a name, by scope.
func (u *unit) named(name string, space facts.Space) []facts.BindingID {
	if u.dialect.FoldCase == 0 {
		return u.Named(u.Find(name))
	}
	var named []facts.BindingID
	for _, id := range u.names(name, space) {
		for _, binding := range u.Named(id) {
			if u.Name(id) == name || u.dialect.FoldCase.Meets(u.Bindings[binding].Space) {
				named = append(named, binding)
			}
		}
	}
	slices.SortStableFunc(named, func(a, b facts.BindingID) int { return int(u.Bindings[a].Scope - u.Bindings[b].Scope) })
	return named
}

// Occurrences lists the offsets at which a name stands in a text as a whole word.
func Occurrences(text []byte, name string) []int {
	var offsets []int
	isWord := func(at int) bool {
		return at >= 0 && at < len(text) && (text[at] == '_' || text[at]-'0' < 10 || (text[at]|0x20)-'a' < 26 || text[at] >= 0x80)
	}
	for at := 0; name != ""; at += len(name) {
		next := bytes.Index(text[at:], []byte(name))
		if next < 0 {
			break
		}
		if at += next; (!isWord(at-1) || !isWord(at)) && (!isWord(at+len(name)) || !isWord(at+len(name)-1)) {
			offsets = append(offsets, at)
		}
	}
	return offsets
}

// intersection gives what two sorted lists share.
func intersection(a, b []string) (both []string) {
	if len(a) > len(b) {
		a, b = b, a
	}
	for _, item := range a {
		if _, found := slices.BinarySearch(b, item); found {
			both = append(both, item)
		}
	}
	return both
}

// inFolder gives those of some sorted paths that lie directly in a folder.
func inFolder(paths []string, folder string) (inside []string) {
	prefix := strings.TrimPrefix(folder+"/", "./")
	start, _ := slices.BinarySearch(paths, prefix)
	for _, file := range paths[start:] {
		if rest, under := strings.CutPrefix(file, prefix); !under {
			break
		} else if !strings.Contains(rest, "/") {
			inside = append(inside, file)
		}
	}
	return inside
}
