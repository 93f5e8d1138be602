package depends

import (
	"maps"
	"path"
	"slices"
	"strings"

	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/facts"
	"pith/internal/base/text"
	"pith/internal/find/binding"
	"pith/internal/find/callgraph"
	"pith/internal/find/imports"
)

// links is the files on the other side, each with the names that make the link.
type links map[string][]string

func (l links) add(file string, names ...string) {
	l[file] = slices.Clip(l[file])
	for _, name := range names {
		if !slices.Contains(l[file], name) {
			l[file] = append(l[file], name)
		}
	}
}

func (l links) has(file string) bool {
	_, linked := l[file]
	return linked
}

// nodes lists the files, and then those of the possible ones that are not among them.
func (l links) nodes(possible links) (nodes []Node) {
	for _, file := range slices.Sorted(maps.Keys(l)) {
		l.add(file, possible[file]...)
		nodes = append(nodes, Node{Path: file, Names: l[file]})
	}
	for _, file := range slices.Sorted(maps.Keys(possible)) {
		if !l.has(file) {
			nodes = append(nodes, Node{Path: file, Names: possible[file], Possible: true})
		}
	}
	return nodes
}

// needsNoImport reports whether a file's code may use the names of another that it does not import.
func needsNoImport(file *binding.File, other string) bool {
	dialect := syntax.Dialect(file.Outline.Language)
	if dialect != nil && dialect.Sharing == facts.ByFolder {
		return other == "" || path.Dir(other) == path.Dir(file.Path)
	}
	return dialect == nil || dialect.Sharing == facts.ByNamespace
}

// filesUsed narrows an imported package to the files whose names are used, and
// adds the files that need no import.
func (w *walker) filesUsed(from Node) ([]Node, error) {
	file := w.resolver.File(from.Path)
	if file == nil {
		return nil, nil
	}
	byName, possible := w.namesUsed(file)
	used := links{}
	if needsNoImport(file, "") {
		used = byName
	}
	for _, statement := range w.resolver.Imports.Statements(file.Path) {
		files := w.resolver.Imports.Files(file.Path, statement)
		switch {
		case len(files) == 0 && from.Depth == 0 && len(w.resolver.Imports.Module(file.Path, statement)) == 0:
			w.External = append(w.External, statement.Path)
		case !isPackage(statement, files):
			for _, imported := range files {
				used.add(imported, byName[imported]...)
			}
		case !slices.ContainsFunc(files, used.has):
			used.add(path.Dir(files[0]) + "/")
		}
	}
	return used.nodes(possible), nil
}

func isPackage(statement syntax.Import, files []string) bool {
	return len(files) > max(1, len(statement.Names))
}

// namesUsed gives the other files that define the names in a file's code. possible is for a file with no facts.
func (w *walker) namesUsed(file *binding.File) (certain, possible links) {
	certain, possible = links{}, links{}
	hasFacts := w.resolver.HasFacts(file)
	for _, edge := range w.edges(Node{Path: file.Path}, w.graph.Callees(callgraph.Node{File: file}, false, callgraph.Thorough)) {
		switch to := edge.To; {
		case to.File == file:
		case edge.Certain:
			certain.add(to.File.Path, to.Qualified)
		case !hasFacts && !to.IsMember():
			possible.add(to.File.Path, to.Qualified)
		}
	}
	return certain, possible
}

func (w *walker) filesUsing(from Node) ([]Node, error) {
	file := w.resolver.File(from.Path)
	if file == nil {
		return nil, nil
	}
	users, importers := links{}, map[string]bool{}
	for _, importer := range w.resolver.Imports.Importers(file.Path) {
		importers[importer.Path] = true
		for _, statement := range importer.Statements {
			if statement.Alias == "_" || !isPackage(statement, w.resolver.Imports.Files(importer.Path, statement)) {
				users.add(importer.Path)
			}
		}
	}
	possible := w.usersByTag(file)
	if err := w.addUsersByName(users, possible, file, importers); err != nil {
		return nil, err
	}
	maps.DeleteFunc(importers, func(importer string, _ bool) bool { return users.has(importer) || possible.has(importer) })
	if len(importers) > 0 && from.Depth == 0 {
		w.Notes = append(w.Notes, "its package is imported by "+text.Plural(len(importers), "more file")+", for other names")
	}
	return users.nodes(possible), nil
}

// addUsersByName looks for a file's top-level names in its importers, and in the files that need no import.
func (w *walker) addUsersByName(certain, possible links, file *binding.File, importers map[string]bool) error {
	if !syntax.IsProgram(file.Outline.Language) {
		return nil
	}
	for i := range file.Outline.Symbols {
		symbol := &file.Outline.Symbols[i]
		if decl.IsTitled(symbol.Kind) || symbol.Parent >= 0 && !isModule(file.Outline.Symbols[symbol.Parent].Kind) {
			continue
		}
		candidates := slices.DeleteFunc(slices.Clone(w.resolver.FilesWith(symbol.Name)), func(holder string) bool {
			return holder == file.Path || !importers[holder] && (!needsNoImport(file, holder) || imports.Family(w.resolver.View.Language(holder)) != file.Family)
		})
		if len(candidates) == 0 {
			continue
		}
		if err := w.resolver.Preload(candidates); err != nil {
			return err
		}
		definition := w.resolver.DefinitionOf(file, symbol)
		for _, candidate := range candidates {
			switch user := w.resolver.File(candidate); {
			case user == nil:
			case !w.resolver.HasFacts(user) || !definition.IsBound():
				if slices.ContainsFunc(binding.Occurrences(user.Text, symbol.Name), func(offset int) bool { return user.MayMean(offset, definition) }) {
					possible.add(candidate, symbol.Qualified)
				}
			case w.hasMeaning(user, symbol.Name, func(m binding.Meaning) bool {
				return m.Role != facts.Declared && slices.Contains(m.Definitions, definition)
			}):
				certain.add(candidate, symbol.Qualified)
			}
		}
	}
	return nil
}

func isModule(kind string) bool { return decl.IsSection(kind) || kind == decl.Module }

// usersByTag finds where a component is used with no import, as Nuxt allows: by its file's name, bound to nothing.
func (w *walker) usersByTag(file *binding.File) links {
	users, dialect := links{}, syntax.Dialect(file.Outline.Language)
	if dialect == nil || !dialect.Ambient || syntax.EmbeddedCode(file.Outline.Language, file.Text) == nil {
		return users
	}
	name, _, _ := strings.Cut(path.Base(file.Path), ".")
	words := []string{name}
	if dialect.Spellings != nil {
		words = append(words, dialect.Spellings(name)...)
	}
	for _, word := range words {
		for _, holder := range w.resolver.FilesWith(word) {
			if imports.Family(w.resolver.View.Language(holder)) != file.Family || holder == file.Path {
				continue
			}
			if user := w.resolver.File(holder); user != nil && w.hasMeaning(user, word, func(m binding.Meaning) bool { return m.IsBare && len(m.Definitions) == 0 && m.Import == "" }) {
				users.add(holder, name)
			}
		}
	}
	return users
}

func (w *walker) hasMeaning(user *binding.File, word string, test func(binding.Meaning) bool) bool {
	return slices.ContainsFunc(binding.Occurrences(user.Text, word), func(offset int) bool {
		return slices.ContainsFunc(w.resolver.Between(user, offset, offset+1), test)
	})
}
