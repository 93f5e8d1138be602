package imports

import (
	"path"
	"strings"

	"pith/internal/base/syntax"
)

// namespace serves the languages in which a file declares its package, wherever
// it lies. A path names a package, or a type that has its own file in one.
func (r *Resolver) namespace(from string, imported syntax.Import) []string {
	language := r.language(from)
	separator := Separator(language)
	declared := r.declaredNamespaces(Family(language))
	name := strings.TrimPrefix(imported.Path, separator)
	if files := declared[name]; files != nil {
		return files
	}
	if cut := strings.LastIndex(name, separator); cut >= 0 {
		for _, file := range declared[name[:cut]] {
			if strings.TrimSuffix(path.Base(file), path.Ext(file)) == name[cut+len(separator):] {
				return []string{file}
			}
		}
	}
	return nil
}

func (r *Resolver) declaredNamespaces(family string) map[string][]string {
	if declared := r.namespaces[family]; declared != nil {
		return declared
	}
	files := r.ofFamily(family)
	declared := map[string][]string{}
	headers, _ := r.cache.skimAll(r.ctx, r.view, files) // fails only once the call is cancelled
	for i, found := range headers {
		for _, name := range found.namespaces {
			declared[name] = append(declared[name], files[i])
		}
	}
	r.namespaces[family] = declared
	return declared
}

func (r *Resolver) phpImport(from string, imported syntax.Import) []string {
	if strings.ContainsAny(imported.Path, "/.") {
		return r.plainFile(from, imported)
	}
	return r.namespace(from, imported)
}

func (r *Resolver) elixirModule(_ string, imported syntax.Import) []string {
	return r.declaredNamespaces("elixir")[imported.Path]
}

func skimElixir(content string) (found header) {
	for line, rest := range statements(content, "defmodule ", "defprotocol ", "alias ", "import ", "use ", "require ") {
		words := strings.Fields(strings.ReplaceAll(line, ",", " "))
		prefix, _, isGroup := strings.Cut(words[min(1, len(words)-1)], "{")
		switch {
		case strings.HasPrefix(line, "def"):
			found.namespaces = append(found.namespaces, strings.Clone(prefix))
		case isGroup:
			_, group, _ := strings.Cut(rest, "{")
			group, _, _ = strings.Cut(group, "}")
			for _, name := range listedNames(group) {
				found.add(prefix + name.Name)
			}
		default:
			found.add(prefix)
		}
	}
	return found
}

func skimNamespaces(content string) (found header) {
	found.addNamespaces(content, ".", "import ", "using ", "global using ")
	return found
}

func skimPHP(content string) header {
	found := skimPaths("require", "include")(content)
	found.addNamespaces(content, `\`, "use ")
	return found
}

func (h *header) addNamespaces(content, separator string, importKeywords ...string) {
	for line := range statements(strings.Replace(content, "<?php", "", 1), append(importKeywords, "package ", "namespace ")...) {
		line, _, _ = strings.Cut(line, ";")
		keyword, rest, _ := strings.Cut(strings.TrimPrefix(line, "global "), " ")
		if keyword == "package" || keyword == "namespace" {
			if words := strings.Fields(strings.ReplaceAll(rest, "{", " ")); len(words) > 0 {
				h.namespaces = append(h.namespaces, strings.Clone(words[0]))
			}
			continue
		}
		if _, aliased, ok := strings.Cut(rest, " = "); ok {
			rest = aliased
		}
		for _, modifier := range []string{"static ", "function ", "const "} {
			rest = strings.TrimPrefix(rest, modifier)
		}
		if keyword == "using" {
			h.add(strings.TrimSpace(rest))
		} else {
			h.addTree(rest, separator)
		}
	}
}
