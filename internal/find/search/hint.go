package search

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pith/internal/base/source"
	"pith/internal/base/words"
	"pith/internal/find/imports"
	"pith/internal/find/issue"
)

// SureConfidence is the confidence from which the first hit's file is right at least four times in five.
const SureConfidence = 0.75

// Hint gives the few likeliest places for a prompt that nobody asked to have
// searched, or none. A ranking's confidence only weighs one file against the
// others, and mere talk has a best file too. So the prompt must also name that
// file, or hold a piece of code that is in it.
func Hint(ctx context.Context, view *source.View, prompt string, known *imports.Cache) ([]Hit, error) {
	const few = 3
	if !issue.IsPasted(prompt) {
		return nil, nil
	}
	names, files := codeIn(issue.Parse(prompt))
	if len(names)+len(files) == 0 {
		return nil, nil
	}
	found, err := Code(ctx, view, Request{Query: prompt, TopK: few, Imports: known})
	if err != nil || found.Confidence < SureConfidence || len(found.Results) == 0 {
		return nil, err
	}
	first := found.Results[0].Path
	content, err := view.Text(first)
	if err != nil {
		return nil, err
	}
	holds := files[path.Base(first)]
	for _, name := range identifiers().FindAll(content, -1) {
		holds = holds || names[string(name)]
	}
	if !holds {
		return nil, nil
	}
	return found.Results, nil
}

var identifiers = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL_][\pL\pN_]{2,}`) })

// codeIn gives the identifiers in an issue's code and output, those in its prose
// that no plain word could be, and the names of the files that it mentions.
func codeIn(parsed *issue.Issue) (names, files map[string]bool) {
	names, files = map[string]bool{}, map[string]bool{}
	for _, span := range parsed.Spans {
		isProse := span.Part == issue.Title || span.Part == issue.Prose
		for _, name := range identifiers().FindAllString(span.Text, -1) {
			if isProse && len(words.Split(name)) > 1 || !isProse && !words.IsStop(strings.ToLower(name)) {
				names[name] = true
			}
		}
	}
	for _, frame := range append(slices.Concat(parsed.Traces...), parsed.Paths...) {
		files[path.Base(frame.Path)] = true
	}
	return names, files
}
