package references

import (
	"context"

	"pith/internal/find/scope"
)

// maxAliases bounds the other names that are followed for one symbol.
const maxAliases = 200

// searcher gathers the references under each spelling in turn, the symbol's own first.
type searcher struct {
	*Result
	judge *judge
	queue []sought
	found map[*scope.File][]Reference
}

func search(ctx context.Context, resolver *scope.Resolver, name string, definitions []scope.Definition) (*Result, error) {
	s := searcher{
		Result: &Result{Name: name, Definitions: definitions, resolver: resolver}, judge: newJudge(resolver, definitions),
		queue: append([]sought{{name: name}}, otherSpellings(definitions)...), found: map[*scope.File][]Reference{},
	}
	for _, definition := range definitions {
		if isDefaultExport(definition) {
			s.followDefault(definition.File.Path, map[string]bool{})
		}
	}
	for i := 0; i < min(len(s.queue), maxAliases); i++ {
		paths := resolver.Holding(s.queue[i].name)
		if err := resolver.Preload(paths); err != nil {
			return nil, err
		}
		for _, path := range paths {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			s.scan(path, s.queue[i])
		}
	}
	s.setFiles(s.found)
	return s.Result, nil
}

// scan keeps of an alias only its uses, since its mentions mean nothing.
func (s *searcher) scan(path string, spelling sought) {
	file, isAlias := s.resolver.File(path), spelling.name != s.Name
	if !isAlias && (file == nil || file.Outline.Problem != "") {
		s.Unread = append(s.Unread, path)
	}
	if file == nil {
		return
	}
	for _, offset := range file.Occurrences(spelling.name) {
		kind := namesake
		switch {
		case spelling.fits == nil:
			kind = s.judge.place(file, offset, spelling.name)
		case spelling.fits(file, offset):
			kind = s.judge.derived(file, offset, spelling.name)
		}
		if kind == weaklyNamesake && !isAlias {
			s.RuledOut = append(s.RuledOut, Place{path, file.Lines.At(offset)})
		}
		isUseOfAlias := kind == Certain || kind == Possible &&
			(spelling.fits != nil || file.InImport(offset) || spelling.isExported && file.FormAt(offset, spelling.name) == scope.Member)
		if kind >= weaklyNamesake || isAlias && !isUseOfAlias {
			continue
		}
		reference := referenceAt(file, offset, max(kind, spelling.weakest))
		reference.Alias = isAlias
		s.found[file] = append(s.found[file], reference)
		if kind == Certain {
			s.queue = withSpelling(s.queue, sought{name: file.AliasAt(offset, spelling.name), isExported: file.InExportList(offset)})
		}
	}
}
