package imports

import (
	"path"
	"slices"
	"strings"

	"pith/internal/base/syntax"
)

// plainFile serves the languages that import by path. What a variable stands
// for, as in "$DIR/lib.sh", is unknown, so the path counts from after it.
func (r *Resolver) plainFile(from string, imported syntax.Import) []string {
	written, _, _ := strings.Cut(strings.ReplaceAll(imported.Path, `\`, "/"), "?")
	if strings.Contains(written, "//") {
		return nil
	}
	if variable := strings.LastIndexByte(written, '$'); variable >= 0 {
		_, written, _ = strings.Cut(written[variable:], "/")
	}
	written = strings.Trim(written, `/"'`)
	if files := r.first(path.Join(path.Dir(from), written)); files != nil && files[0] != from {
		return files
	}
	return r.nearest(from, strings.TrimPrefix(path.Clean("/"+written), "/"))
}

// include takes <name.h> for a system header unless the project publishes one.
func (r *Resolver) include(from string, imported syntax.Import) []string {
	if !imported.System {
		return r.plainFile(from, imported)
	}
	if files := r.nearest(from, "include/"+imported.Path); files != nil || !strings.Contains(imported.Path, "/") {
		return files
	}
	return r.nearest(from, imported.Path)
}

func (r *Resolver) rubyFile(from string, imported syntax.Import) []string {
	file := strings.TrimSuffix(imported.Path, ".rb") + ".rb"
	if imported.Relative || strings.HasPrefix(file, ".") {
		return r.first(path.Join(path.Dir(from), file), file)
	}
	if files := r.nearest(from, "lib/"+file, "spec/"+file, "test/"+file, "app/"+file, "src/"+file); files != nil {
		return files
	}
	return r.first(file)
}

func (r *Resolver) dartLibrary(from string, imported syntax.Import) []string {
	rest, inPackage := strings.CutPrefix(imported.Path, "package:")
	if !inPackage {
		return r.first(path.Join(path.Dir(from), imported.Path))
	}
	name, file, _ := strings.Cut(rest, "/")
	packages := r.modulesBy("pubspec.yaml", func(content []byte) string { return valueOf(content, "name:") })
	if target, found := named(packages, name, from); found {
		return r.first(path.Join(target.folder, "lib", file))
	}
	return nil
}

func (r *Resolver) luaModule(from string, imported syntax.Import) []string {
	module := strings.Trim(strings.ReplaceAll(strings.TrimSuffix(imported.Path, ".lua"), ".", "/"), "/")
	return r.nearest(from, module+".lua", module+"/init.lua")
}

// swiftModule follows the package manager's layout: Sources/NAME.
func (r *Resolver) swiftModule(_ string, imported syntax.Import) []string {
	return slices.DeleteFunc(slices.Clone(r.paths), func(file string) bool {
		return !strings.HasSuffix(file, ".swift") || !strings.Contains("/"+file, "/Sources/"+imported.Path+"/")
	})
}

// terraformModule is a folder's files, as a module is.
func (r *Resolver) terraformModule(from string, imported syntax.Import) []string {
	if !strings.HasPrefix(imported.Path, ".") {
		return nil
	}
	folder := path.Join(path.Dir(from), imported.Path)
	return slices.DeleteFunc(slices.Clone(r.under(folder)), func(file string) bool { return path.Dir(file) != folder || path.Ext(file) != ".tf" })
}

// skimPaths reads statements that start with one of the keywords and name one path.
func skimPaths(keywords ...string) func(string) header {
	return func(content string) (found header) {
		for line := range statements(content, keywords...) {
			imported := syntax.Import{Path: quoted(line), Relative: strings.HasPrefix(line, "require_relative")}
			if words := strings.Fields(line); imported.Path == "" || strings.Contains(imported.Path, "$") {
				last := words[len(words)-1]
				imported.Path, imported.System = strings.Clone(strings.Trim(last, `<>;"`)), strings.HasSuffix(last, ">")
			}
			found.imports = append(found.imports, imported)
		}
		return found
	}
}

func skimLua(content string) (found header) {
	found.addCalls(content, "require")
	return found
}

func skimZig(content string) (found header) {
	found.addCalls(content, "@import")
	return found
}

func skimHTML(content string) (found header) {
	found.addCalls(content, " src=")
	found.addCalls(content, " href=")
	return found
}
