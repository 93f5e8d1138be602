package codepattern

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"pith/internal/base/glob"
	"pith/internal/base/index"
	"pith/internal/base/parallel"
	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/syntax/lex"
	"pith/internal/base/text"
)

// File is a file with its matches, each outer one before those inside it.
type File struct {
	Path    string
	Text    []byte
	Matches []Match

	language string
	form     *form
	regions  lex.Regions
}

// PassedOver is the files in scope that may have a match and were not taken, by reason.
type PassedOver struct {
	Files map[string][]string `json:"passed_over,omitempty"`
	// Hidden counts the excluded files with a match.
	Hidden int `json:"hidden,omitempty"`
}

// Add records a file, or a place in one.
func (p *PassedOver) Add(reason, path string) {
	if p.Files == nil {
		p.Files = map[string][]string{}
	}
	p.Files[reason] = append(p.Files[reason], path)
}

// Lines has one line for each reason.
func (p PassedOver) Lines() (lines []string) {
	for _, reason := range slices.Sorted(maps.Keys(p.Files)) {
		lines = append(lines, "passed over ("+reason+"): "+text.SomeOf(p.Files[reason], 5))
	}
	if p.Hidden > 0 {
		lines = append(lines, "passed over: "+text.Plural(p.Hidden, "excluded file"))
	}
	return lines
}

// InScope gives the text files that a glob names, and passes over the others.
// One file that is named outright need not be in the index.
func InScope(view *source.View, scope glob.Pattern) (paths []string, passed PassedOver) {
	if info, err := view.Workspace.Stat(scope.String()); err == nil && info.Mode().IsRegular() && scope.Match(scope.String()) {
		return []string{scope.String()}, passed
	}
	for _, skip := range view.Skipped() {
		if scope.Match(skip.Path) && !view.Overlays.Hidden(skip.Path) {
			passed.Add(skip.Reason.String(), skip.Path)
		}
	}
	return slices.DeleteFunc(slices.Clone(view.Index.Paths()), func(path string) bool { return !scope.Match(path) }), passed
}

// Find gives the files in scope that have a match, by path. It gives an error
// if the pattern is whole code in none of their languages.
func Find(ctx context.Context, view *source.View, pattern *Pattern, scope glob.Pattern) ([]File, PassedOver, error) {
	paths, passed := InScope(view, scope)
	paths, err := pattern.candidates(view, paths)
	if err != nil {
		return nil, passed, err
	}
	files, failures, unfiltered := make([]File, len(paths)), make([]error, len(paths)), view.Unfiltered()
	err = parallel.Each(ctx, len(paths), func(i int) error {
		var content []byte
		if content, failures[i] = unfiltered.Text(paths[i]); failures[i] == nil {
			files[i], failures[i] = pattern.In(paths[i], syntax.Detect(paths[i], content), content)
		}
		return nil
	})
	var found []File
	for i, file := range files {
		switch {
		case failures[i] == nil && len(file.Matches) == 0:
		case view.Readable(paths[i]) != nil:
			passed.Hidden++
		case failures[i] != nil:
			passed.Add(failures[i].Error(), paths[i])
		default:
			found = append(found, file)
		}
	}
	return found, passed, err
}

// candidates narrows the files by the pattern's names, as their own language reads it.
func (p *Pattern) candidates(view *source.View, paths []string) ([]string, error) {
	const mostWords = 4
	holding := map[string]index.Set{}
	ids := map[string]int{}
	for id := range view.Index.Len() {
		if view.Index.IsText(id) {
			ids[view.Index.Path(id)] = id
		}
	}
	var refusal error
	isWhole := false
	paths = slices.DeleteFunc(paths, func(path string) bool {
		language := syntax.Detect(path, nil)
		f, err := p.in(language)
		if isCode := hasCode(language); err != nil && isCode {
			refusal = cmp.Or(refusal, err)
		} else if isCode {
			isWhole = true
		}
		id, isIndexed := ids[path]
		for _, word := range f.words[:min(len(f.words), mostWords)] {
			if _, known := holding[word]; !known {
				holding[word] = view.Index.Containing(index.Fragment{Text: word, AtStart: true, AtEnd: true})
			}
			if isIndexed && !holding[word].Has(id) {
				return true
			}
		}
		return false
	})
	if isWhole {
		return paths, nil
	}
	return paths, refusal
}

func hasCode(language string) bool { return language != "" && language != "markdown" }

var errNotCode = errors.New("not code")

// In finds the matches in one text.
func (p *Pattern) In(path, language string, content []byte) (File, error) {
	f, err := p.in(language)
	file := File{Path: path, language: language, form: f}
	for i := range f.tokens {
		if f.holes[i] == "" && f.tokens[i].kind != separator && !bytes.Contains(content, f.text(i)) {
			return file, nil
		}
	}
	if !hasCode(language) {
		return file, errNotCode
	}
	if err != nil {
		return file, err
	}
	tokens := tokenize(language, content, 0)
	if file.Matches, err = f.find(tokens); len(file.Matches) > 0 {
		file.Text, file.regions = content, tokens.regions
	}
	return file, err
}
