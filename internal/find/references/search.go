package references

import (
	"bytes"
	"context"
	"path"
	"slices"
	"sort"
	"strings"

	"pith/internal/base/parallel"
	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/syntax/facts"
	"pith/internal/base/words"
	"pith/internal/find/binding"
	"pith/internal/find/imports"
)

// maxMentioning is the most files that are read for strings and comments alone, once a use is known.
// A word that is in more is a common one, and its mentions are about something else.
const maxMentioning = 100

// searcher gathers what the facts say, and then the other places of the word.
type searcher struct {
	*Result
	found map[*binding.File][]Reference
	// uses is the facts' search for the definitions of each family of languages, if all of those are bound.
	uses map[string]*binding.Search
	// judged holds each place on which a fact has a verdict.
	judged map[place]bool
}

type place struct {
	path   string
	offset int
}

func (r *Result) search(ctx context.Context) error {
	s := searcher{r, map[*binding.File][]Reference{}, map[string]*binding.Search{}, map[place]bool{}}
	byFamily := map[string][]binding.Definition{}
	var families []string
	for _, definition := range r.Definitions {
		if byFamily[definition.File.Family] == nil {
			families = append(families, definition.File.Family)
		}
		byFamily[definition.File.Family] = append(byFamily[definition.File.Family], definition)
	}
	for _, family := range families {
		if err := s.addUses(byFamily[family]); err != nil {
			return err
		}
	}
	if err := s.addWords(ctx); err != nil {
		return err
	}
	r.setFiles(s.found)
	return ctx.Err()
}

func (s *searcher) addUses(targets []binding.Definition) error {
	search, err := s.Resolver.Uses(targets)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(targets, func(d binding.Definition) bool { return !d.IsBound() }) {
		s.uses[targets[0].File.Family] = search
	}
	var kept []binding.Use
	var paths []string
	for _, use := range search.Uses {
		s.judged[place{use.Path, use.Start}] = use.Certainty <= binding.Possible || s.uses[targets[0].File.Family] != nil
		if use.Certainty <= binding.Possible {
			kept, paths = append(kept, use), append(paths, use.Path)
		} else if use.Certainty == binding.Unlikely && use.Role != facts.Declared {
			s.RuledOut = append(s.RuledOut, use)
		}
	}
	err = s.Resolver.Preload(slices.Compact(paths))
	for _, use := range kept {
		// A file that changed during this call has no facts any more.
		if file := s.Resolver.File(use.Path); file != nil && s.Resolver.HasFacts(file) {
			s.found[file] = append(s.found[file], referenceAt(file, use, Kind(use.Certainty)))
		} else if !slices.Contains(s.Unread, use.Path) {
			s.Unread = append(s.Unread, use.Path)
		}
	}
	return err
}

func (s *searcher) addWords(ctx context.Context) error {
	paths := slices.DeleteFunc(slices.Clone(s.Resolver.FilesWith(s.Name)), source.IsLockFile)
	if len(paths) > maxMentioning && !s.allMentions && s.hasUses() {
		all := len(paths)
		paths = slices.DeleteFunc(paths, func(file string) bool { return !s.mayHoldUses(file) })
		s.Unsearched = all - len(paths)
	}
	if err := s.Resolver.Preload(paths); err != nil {
		return err
	}
	files := make([]*binding.File, len(paths))
	for i, path := range paths {
		if files[i] = s.Resolver.File(path); files[i] == nil || files[i].Outline.Problem != "" {
			s.Unread = append(s.Unread, path)
		}
	}
	files = slices.DeleteFunc(files, func(file *binding.File) bool { return file == nil })
	offsets := make([][]int, len(files))
	err := parallel.Each(ctx, len(files), func(i int) error {
		offsets[i] = slices.DeleteFunc(binding.Occurrences(files[i].Text, s.Name), func(offset int) bool { return s.judged[place{files[i].Path, offset}] })
		if len(offsets[i]) > 0 {
			files[i].Regions() // so that the files are lexed in parallel
		}
		return nil
	})
	for i, file := range files {
		for _, offset := range offsets[i] {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if kind, role := s.judge(file, offset); kind != namesake {
				s.found[file] = append(s.found[file], referenceAt(file, binding.Use{Path: file.Path, Start: offset, End: offset + len(s.Name), Role: role}, kind))
			}
		}
	}
	return err
}

func (s *searcher) hasUses() bool {
	for file, references := range s.found {
		if (File{file, references}).HasUses() {
			return true
		}
	}
	return false
}

// mayHoldUses reports whether a file's code may use the symbol in a way that no fact shows.
func (s *searcher) mayHoldUses(file string) bool {
	family := imports.Family(s.Resolver.View.Language(file))
	if search := s.uses[family]; search != nil {
		return !search.Covers(file)
	}
	return s.isDefinedIn(family) || path.Ext(file) == ".mdx"
}

func (s *searcher) isDefinedIn(family string) bool {
	return slices.ContainsFunc(s.Definitions, func(d binding.Definition) bool { return d.File.Family == family })
}

// judge gives the kind of a word on which no fact of the symbol's language has a verdict.
func (s *searcher) judge(file *binding.File, offset int) (Kind, facts.Role) {
	isOwnName := func(d binding.Definition) bool { return d.File == file && d.Offset() == offset }
	isInProgram := func(d binding.Definition) bool { return syntax.IsProgram(d.File.Outline.Language) }
	switch region := file.Regions().At(offset); {
	case s.isDefinedIn("javascript") && isCodeInMDX(file, offset):
		return Possible, facts.Read
	case slices.ContainsFunc(s.Definitions, isOwnName):
		return Certain, facts.Declared
	case isProse(file.Path) || region == syntax.Comment:
		return InComment, facts.Read
	case region == syntax.String && file.Declares(offset, s.Name) && syntax.IsProgram(file.Outline.Language):
		return namesake, facts.Read
	case region == syntax.String:
		return inString(file, offset), facts.Read
	case !syntax.IsProgram(file.Outline.Language):
		return InString, facts.Read
	case s.uses[file.Family] != nil && s.uses[file.Family].Covers(file.Path):
		return namesake, facts.Read
	}
	meanings := s.Resolver.Between(file, offset, offset+1)
	mayMean := func(d binding.Definition) bool { return file.MayMean(offset, d) }
	if file.Declares(offset, s.Name) || len(s.Definitions) > 0 && !slices.ContainsFunc(s.Definitions, mayMean) || len(meanings) > 0 && !slices.ContainsFunc(meanings, s.mayBeTarget) {
		return namesake, facts.Read
	}
	if s.isDefinedIn(file.Family) || !slices.ContainsFunc(s.Definitions, isInProgram) {
		if len(meanings) > 0 {
			return Possible, meanings[0].Role
		}
		return Possible, facts.Read
	}
	if len(meanings) > 0 && !meanings[0].Unknown && !meanings[0].IsBare {
		return namesake, facts.Read
	}
	return InString, facts.Read // perhaps through a binding between the languages
}

// mayBeTarget is false for a name that is certainly something else of the project's.
func (s *searcher) mayBeTarget(m binding.Meaning) bool {
	return !m.Certain || len(m.Definitions) == 0 || slices.ContainsFunc(m.Definitions, func(meant binding.Definition) bool {
		return meant.Binding().Kind == facts.Import || slices.ContainsFunc(s.Definitions, func(d binding.Definition) bool { return d.File == meant.File && d.Qualified == meant.Qualified })
	})
}

func isProse(file string) bool {
	// Elsewhere, a .txt may be a list of requirements or a build script.
	inDocs := strings.Contains("/"+file, "/docs/") || strings.Contains("/"+file, "/doc/")
	return words.Among(path.Ext(file), ".rdoc .textile .pod") || path.Base(file) == "PKG-INFO" || source.RoleOf(file)&source.Prose != 0 && (inDocs || path.Ext(file) != ".txt")
}

// inString tells an import's path, and a docstring, from other strings.
func inString(file *binding.File, offset int) Kind {
	regions := file.Regions()
	region := regions[sort.Search(len(regions), func(i int) bool { return regions[i].End > offset })]
	literal := file.Text[region.Start:region.End]
	before := file.Text[file.Lines.Offset(file.Lines.At(region.Start)):region.Start]
	inside := string(bytes.Trim(literal[:min(len(literal), 1000)], "\"'`<>"))
	isTripleQuoted := bytes.HasSuffix(literal, []byte(`"""`)) || bytes.HasSuffix(literal, []byte(`'''`))
	switch {
	case slices.ContainsFunc(file.Outline.Imports, func(imported syntax.Import) bool { return imported.Path == inside }):
		return namesake
	case isTripleQuoted && len(bytes.Trim(before, " \trRuU")) == 0:
		return InComment
	}
	return InString
}
