package memory

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/words"
)

const (
	maxAnchors = 12
	// A name with more definitions, or in more files, names nothing in particular.
	maxNamesakes = 3
	maxHolders   = 300
	// Past this many facts in one call, only the files that seem to declare a name are read for it.
	manyFacts = 300
)

// Codebase is the code that facts are anchored to and checked against, for one call.
// An overlay must not make a symbol look gone, so it sees hidden files too.
type Codebase struct {
	files *source.Files
	// view is asked for only to search, so facts that hold need no index.
	view func(context.Context) (*source.View, error)

	documents   map[string]*source.Document
	heldBytes   int
	anchored    int               // facts
	anchors     map[Anchor]string // the hash, or "" for what is not there
	definitions map[string][]Anchor
	only        map[string][]Anchor
	// The paths by their last name, and by the hash of their text.
	byName, byHash map[string][]string
}

// NewCodebase looks at the code through files, and through view to search it.
func NewCodebase(files *source.Files, view func(context.Context) (*source.View, error)) *Codebase {
	return &Codebase{files: files.Unfiltered(), view: view, documents: map[string]*source.Document{},
		anchors: map[Anchor]string{}, definitions: map[string][]Anchor{}, only: map[string][]Anchor{}}
}

// load is nil for a file that is gone, or is not text.
func (g *Codebase) load(ctx context.Context, file string) *source.Document {
	const mostBytes = 32 << 20
	document, known := g.documents[file]
	if !known {
		if g.heldBytes > mostBytes {
			g.documents, g.heldBytes = map[string]*source.Document{}, 0
		}
		if document, _ = g.files.Load(ctx, file); document != nil {
			g.heldBytes += len(document.Text)
		}
		g.documents[file] = document
	}
	return document
}

func hashText(sum uint64) string { return strconv.FormatUint(sum, 16) }

// anchor is a file or symbol as it is now. Overloads are hashed together.
func (g *Codebase) anchor(ctx context.Context, file, symbol string) (Anchor, bool) {
	hash, known := g.anchors[Anchor{Path: file, Symbol: symbol}]
	if !known {
		hash = hashOf(g.load(ctx, file), symbol)
		g.anchors[Anchor{Path: file, Symbol: symbol}] = hash
	}
	return Anchor{file, symbol, hash}, hash != ""
}

func hashOf(document *source.Document, symbol string) string {
	if document == nil {
		return ""
	}
	if symbol == "" {
		return hashText(xxh3.Hash(document.Text))
	}
	var body []byte
	for _, found := range document.Outline.Symbols {
		if found.Qualified == symbol {
			body = append(body, document.Text[found.StartByte:found.EndByte]...)
		}
	}
	if body == nil {
		return ""
	}
	return hashText(xxh3.Hash(bytes.ReplaceAll(body, []byte("\r"), nil)))
}

func (g *Codebase) listPaths(view *source.View) {
	if g.byName != nil {
		return
	}
	g.byName, g.byHash = map[string][]string{}, map[string][]string{}
	for _, file := range view.Index.Paths() {
		indexed, _ := view.File(file)
		name, hash := path.Base(file), hashText(indexed.Hash)
		g.byName[name], g.byHash[hash] = append(g.byName[name], file), append(g.byHash[hash], file)
	}
}

// findAnchors finds the files and symbols that a fact names. A fact is worth more than
// its anchors, so where the code cannot be searched it gets none.
func (g *Codebase) findAnchors(ctx context.Context, fact string) []Anchor {
	view, err := g.view(ctx)
	if err != nil {
		return nil
	}
	g.anchored++
	var files, symbols []Anchor
	var others []string
	for _, name := range mentions(fact) {
		if file := g.fileNamed(view, strings.Trim(name, "`(")); file == "" {
			others = append(others, name)
		} else if anchor, exists := g.anchor(ctx, file, ""); exists && !slices.Contains(files, anchor) {
			files = append(files, anchor)
		}
	}
	for _, name := range others {
		for _, anchor := range g.symbolsNamed(ctx, view, name, files) {
			if !slices.Contains(symbols, anchor) {
				symbols = append(symbols, anchor)
			}
		}
	}
	anchors := append(symbols, files...)
	return anchors[:min(len(anchors), maxAnchors)]
}

// mentions splits a fact into possible names. A backtick or an opening bracket
// stays on a name, as the sign that it is code.
func mentions(fact string) []string {
	names := strings.FieldsFunc(strings.ReplaceAll(fact, "(", "( "), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_$./:-`(", r)
	})
	var kept []string
	for _, name := range names {
		// What follows a single colon is a line number or another name.
		for part := range strings.SplitSeq(strings.ReplaceAll(name, "::", "."), ":") {
			if part = strings.TrimRight(part, "./-"); len(strings.Trim(part, "`(")) > 1 && !slices.Contains(kept, part) {
				kept = append(kept, part)
			}
		}
	}
	return kept
}

// looksLikeCode reports whether no one would write the word so in prose.
func looksLikeCode(word string) bool {
	if strings.ContainsAny(word, "`(_./$") {
		return true
	}
	return len(word) > 1 && strings.ContainsFunc(word[1:], unicode.IsUpper) && strings.ContainsFunc(word, unicode.IsLower)
}

// fileNamed is the file with that path, or the only one whose path ends so.
func (g *Codebase) fileNamed(view *source.View, name string) (file string) {
	// A file named "build" is not meant by every use of that word.
	if _, exists := view.File(path.Clean(name)); exists && (strings.ContainsAny(name, "./") || strings.ToLower(name) != name) {
		return path.Clean(name)
	}
	if path.Ext(name) == "" {
		return ""
	}
	ending := "/" + name
	g.listPaths(view)
	for _, candidate := range g.byName[path.Base(name)] {
		if strings.HasSuffix(candidate, ending) {
			if file != "" {
				return ""
			}
			file = candidate
		}
	}
	return file
}

// symbolsNamed looks in the fact's own files first. Elsewhere, a word that
// could be prose must be capitalised and name just one top-level symbol.
func (g *Codebase) symbolsNamed(ctx context.Context, view *source.View, mention string, files []Anchor) (found []Anchor) {
	name, isCode := strings.Trim(mention, "`("), looksLikeCode(mention)
	if !isCode && words.IsStop(strings.ToLower(name)) {
		return nil
	}
	for _, file := range files {
		found = append(found, g.definedIn(ctx, file.Path, name)...)
	}
	if len(found) == 0 && isCode {
		found = g.definedAnywhere(ctx, view, name, g.anchored > manyFacts)
	} else if len(found) == 0 && strings.ToLower(name) != name {
		if _, known := g.only[name]; !known {
			g.only[name] = g.definedOnce(ctx, view, name)
		}
		return g.only[name]
	}
	if len(found) > maxNamesakes {
		return nil
	}
	return found
}

// definedOnce goes by the index's guess at declarations, since every sentence
// starts with a capital, and reading all the files that hold each would be slow.
func (g *Codebase) definedOnce(ctx context.Context, view *source.View, name string) (found []Anchor) {
	declaring := view.Index.LikelyDeclarers(name)
	if len(declaring) > maxNamesakes {
		return nil
	}
	for _, file := range declaring {
		found = append(found, g.definedIn(ctx, file, name)...)
	}
	if len(found) != 1 || found[0].Symbol != name {
		return nil
	}
	return found
}

func (g *Codebase) definedIn(ctx context.Context, file, name string) (found []Anchor) {
	document := g.load(ctx, file)
	if document == nil {
		return nil
	}
	symbols := document.Outline.Find(name)
	// http.Get is Get, in the package or module http.
	if module, rest, dotted := strings.Cut(name, "."); dotted && len(symbols) == 0 &&
		(module == document.Outline.Package || module+path.Ext(file) == path.Base(file)) {
		symbols = document.Outline.Find("/" + rest)
	}
	for _, symbol := range symbols {
		isProse := symbol.Kind == decl.Heading || symbol.Kind == decl.Key || decl.IsTitled(symbol.Kind)
		if anchor, exists := g.anchor(ctx, file, symbol.Qualified); exists && !isProse && !slices.Contains(found, anchor) {
			found = append(found, anchor)
		}
	}
	return found
}

// definedAnywhere stops once there are too many definitions to be of use.
func (g *Codebase) definedAnywhere(ctx context.Context, view *source.View, name string, guess bool) []Anchor {
	found, known := g.definitions[name]
	if known {
		return found
	}
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '/' })
	if len(parts) == 0 {
		return nil
	}
	last := parts[len(parts)-1]
	holders := view.FilesWith(last)
	const fewHolders = 5
	if guess = guess && len(holders) > fewHolders; guess {
		holders = view.Index.LikelyDeclarers(last)
	}
	if len(parts) > 1 && (guess || len(holders) > maxHolders) {
		owners := view.FilesWith(parts[len(parts)-2])
		holders = slices.DeleteFunc(slices.Clone(holders), func(file string) bool {
			_, holds := slices.BinarySearch(owners, file)
			return !holds
		})
	}
	for _, file := range holders {
		if len(holders) > maxHolders || len(found) > maxNamesakes {
			break
		}
		if content, err := g.files.Text(file); err == nil && syntax.MayDeclare(syntax.Detect(file, content), content, last) {
			found = append(found, g.definedIn(ctx, file, name)...)
		}
	}
	if !guess {
		g.definitions[name] = found
	}
	return found
}
