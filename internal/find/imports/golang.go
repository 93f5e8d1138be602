package imports

import (
	"path"
	"path/filepath"
	"strings"

	"pith/internal/base/syntax"
)

func (r *Resolver) goPackage(from string, imported syntax.Import) []string {
	if strings.HasPrefix(imported.Path, ".") {
		return r.goFiles(path.Join(path.Dir(from), imported.Path))
	}
	modules := r.goModules()
	own, inModule := enclosing(modules, from)
	if !inModule {
		return r.goPackageBySuffix(imported.Path)
	}
	if files := r.goPackageOf(own, imported.Path); files != nil {
		return files
	}
	for _, other := range modules {
		if files := r.goPackageOf(other, imported.Path); files != nil {
			return files
		}
	}
	return r.goFiles(path.Join(own.folder, "vendor", imported.Path))
}

func (r *Resolver) goModules() []module {
	return r.modulesBy("go.mod", func(content []byte) string { return valueOf(content, "module") })
}

// IsModuleRoot reports whether the path that imports a folder may end in another name than the folder's.
func (r *Resolver) IsModuleRoot(folder string) bool {
	return folder == "." || r.exists(path.Join(folder, "go.mod"))
}

// RequiresLibraries reports whether a file's module depends on more than the standard library.
func (r *Resolver) RequiresLibraries(file string) bool {
	own, inModule := enclosing(r.goModules(), file)
	return inModule && valueOf(r.read(path.Join(own.folder, "go.mod")), "require") != ""
}

func (r *Resolver) goPackageOf(m module, importPath string) []string {
	// The standard library's paths do not start with its module's name.
	if m.name == "std" {
		return r.goFiles(path.Join(m.folder, importPath))
	}
	if rest, ok := strings.CutPrefix(importPath, m.name); ok && m.name != "" && (rest == "" || rest[0] == '/') {
		return r.goFiles(path.Join(m.folder, rest))
	}
	return nil
}

// goPackageBySuffix serves a root that has no go.mod, such as a module's subfolder.
func (r *Resolver) goPackageBySuffix(importPath string) []string {
	for rest, more := importPath, true; more; _, rest, more = strings.Cut(rest, "/") {
		if files := r.goFiles(rest); files != nil {
			return files
		}
	}
	if strings.HasSuffix(importPath, "/"+filepath.Base(r.view.Root())) {
		return r.goFiles(".")
	}
	return nil
}

func (r *Resolver) goFiles(folder string) []string {
	files, known := r.goPackages[folder]
	if known {
		return files
	}
	for _, file := range r.under(folder) {
		if strings.HasSuffix(file, ".go") && !strings.HasSuffix(file, "_test.go") && path.Dir(file) == folder {
			files = append(files, file)
		}
	}
	r.goPackages[folder] = files
	return files
}

func skimGo(content string) (found header) {
	inGroup := false
	for line := range strings.Lines(content) {
		keyword, _, _ := strings.Cut(line, " ")
		if keyword == "func" || keyword == "type" || keyword == "var" || keyword == "const" {
			break
		}
		line, _, _ = strings.Cut(line, "//")
		if inGroup = inGroup || strings.HasPrefix(line, "import"); inGroup {
			found.add(quoted(line))
			inGroup = !strings.Contains(line, ")") && (keyword != "import" || strings.Contains(line, "("))
		}
	}
	return found
}
