// Package imports resolves import statements to the project's files, by each
// language's usual rule, and draws the project's import graph. It never runs a
// build tool, and never looks outside the root.
package imports

import (
	"context"
	"path"
	"slices"
	"strings"

	"pith/internal/base/source"
	"pith/internal/base/syntax"
)

// rule is how one family of languages finds what it imports.
type rule struct {
	// family names the languages that can import each other's files.
	family string
	// separator joins a module's path to the name of a module inside it, where
	// an import can name one.
	separator string
	resolve   func(r *Resolver, from string, imported syntax.Import) []string
	skim      func(content string) header
}

func ruleFor(language string) rule {
	switch language {
	case "go":
		return rule{"go", "", (*Resolver).goPackage, skimGo}
	case "python", "notebook":
		return rule{"python", ".", (*Resolver).pythonModule, skimPython}
	case "vue":
		return rule{"javascript", "", (*Resolver).javascriptModule, skimVue}
	case "javascript", "typescript", "svelte", "astro":
		return rule{"javascript", "", (*Resolver).javascriptModule, skimJavaScript}
	case "rust":
		return rule{"rust", "::", (*Resolver).rustModule, skimRust}
	case "java", "kotlin", "scala", "groovy":
		return rule{"java", ".", (*Resolver).namespace, skimNamespaces}
	case "csharp":
		return rule{"csharp", ".", (*Resolver).namespace, skimNamespaces}
	case "php":
		return rule{"php", `\`, (*Resolver).phpImport, skimPHP}
	case "c", "cpp", "objc":
		return rule{"c", "", (*Resolver).include, skimPaths("#include", "# include", "#import")}
	case "ruby":
		return rule{"ruby", "", (*Resolver).rubyFile, skimPaths("require_relative", "require", "load")}
	case "dart":
		return rule{"dart", "", (*Resolver).dartLibrary, skimPaths("import", "export", "part")}
	case "lua":
		return rule{"lua", "", (*Resolver).luaModule, skimLua}
	case "swift":
		return rule{"swift", "", (*Resolver).swiftModule, skimPaths("import", "@testable import")}
	case "shell":
		return rule{"shell", "", (*Resolver).plainFile, skimPaths("source ", ". ")}
	case "zig":
		return rule{"zig", "", (*Resolver).plainFile, skimZig}
	case "elixir":
		return rule{"elixir", "", (*Resolver).elixirModule, skimElixir}
	case "terraform":
		return rule{"terraform", "", (*Resolver).terraformModule, skimPaths("source")}
	case "html":
		return rule{"html", "", (*Resolver).plainFile, skimHTML}
	case "awk", "css", "protobuf":
		return rule{language, "", (*Resolver).plainFile, skimPaths("@include", "@import", "@use", "import")}
	}
	return rule{family: language}
}

// Family is the same for languages whose files can use each other's names.
func Family(language string) string { return ruleFor(language).family }

// Separator joins the parts of a module's path in a language where an import
// can name a module inside another. It is empty elsewhere.
func Separator(language string) string { return ruleFor(language).separator }

// Resolver serves one call, on one goroutine.
type Resolver struct {
	ctx   context.Context
	view  *source.View
	cache *Cache
	paths []string

	// Each of these is filled on first need.
	resolved   map[request][]string
	byName     map[string][]string
	bySuffix   map[string][]string
	modules    map[string][]module            // by the name of the manifest
	namespaces map[string]map[string][]string // by family, then by name
	tsconfigs  map[string]*tsconfig           // by folder
	packages   map[string]*packageManifest    // by folder
	components map[string]map[string][]string // by Nuxt project, then by tag
	goPackages map[string][]string            // by folder
	crates     map[string]*cargoManifest      // by folder
	placed     map[string]map[string][]string // by Rust file, then by module
	includers  map[string][]Importer          // by the last name in an #include
	included   map[string]bool                // by file
}

type request struct {
	from, path       string
	relative, system bool
}

// Resolver resolves imports among all of a view's files, hidden ones too.
func (c *Cache) Resolver(ctx context.Context, view *source.View) *Resolver {
	return &Resolver{
		ctx: ctx, view: view.Unfiltered(), cache: c, paths: view.Index.Paths(),
		resolved: map[request][]string{}, modules: map[string][]module{}, namespaces: map[string]map[string][]string{},
		tsconfigs: map[string]*tsconfig{}, packages: map[string]*packageManifest{}, goPackages: map[string][]string{},
		components: map[string]map[string][]string{},
		crates:     map[string]*cargoManifest{}, placed: map[string]map[string][]string{},
	}
}

// Module gives the files of the module or package that an import names, or none
// if that is outside the project. The caller must not change them.
func (r *Resolver) Module(from string, imported syntax.Import) []string {
	key := request{from, imported.Path, imported.Relative, imported.System}
	files, known := r.resolved[key]
	if !known {
		if resolve := ruleFor(r.language(from)).resolve; resolve != nil && imported.Path != "" {
			files = resolve(r, from, imported)
		}
		r.resolved[key] = files
	}
	return files
}

// Inside is the import of a module within another, as b is in "from a import b".
func Inside(language string, outer syntax.Import, name string) syntax.Import {
	separator := Separator(language)
	if outer.Path == "" || strings.HasSuffix(outer.Path, separator) {
		separator = ""
	}
	return syntax.Import{Path: outer.Path + separator + name, Relative: outer.Relative, Line: outer.Line}
}

// Files gives the other files that an import brings in, sorted. A name that is
// itself a module stands for that module's file.
func (r *Resolver) Files(from string, imported syntax.Import) []string {
	language := r.language(from)
	var files []string
	whole := len(imported.Names) == 0 || imported.Wildcard
	for _, name := range imported.Names {
		var inner []string
		if Separator(language) != "" {
			inner = r.Module(from, Inside(language, imported, name.Name))
		}
		files, whole = append(files, inner...), whole || len(inner) == 0
	}
	if whole {
		files = append(files, r.Module(from, imported)...)
	}
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), func(file string) bool { return file == from })
}

func (r *Resolver) language(file string) string { return r.view.Language(file) }

func (r *Resolver) read(file string) []byte {
	if !r.exists(file) {
		return nil
	}
	content, _ := r.view.Text(file) // a file that cannot be read declares nothing
	return content
}

func (r *Resolver) exists(file string) bool {
	_, found := slices.BinarySearch(r.paths, file)
	return found
}

// first is the first of the candidates that exists, as a list of one, or none.
func (r *Resolver) first(candidates ...string) []string {
	for _, candidate := range candidates {
		if candidate = path.Clean(candidate); r.exists(candidate) {
			return []string{candidate}
		}
	}
	return nil
}

// under lists the files below a folder, at any depth.
func (r *Resolver) under(folder string) []string {
	if folder == "." {
		return r.paths
	}
	start, _ := slices.BinarySearch(r.paths, folder+"/")
	end, _ := slices.BinarySearch(r.paths, folder+"0") // the byte after "/"
	return r.paths[start:end]
}

// ending lists the files whose last segments are suffix, nearest to from first.
func (r *Resolver) ending(from, suffix string) []string {
	if r.byName == nil {
		r.byName, r.bySuffix = make(map[string][]string, len(r.paths)), map[string][]string{}
		for _, file := range r.paths {
			r.byName[path.Base(file)] = append(r.byName[path.Base(file)], file)
		}
	}
	// Thousands of files can share a name, such as __init__.py.
	files, known := r.bySuffix[suffix]
	if !known {
		segments := "/" + suffix
		for _, file := range r.byName[path.Base(suffix)] {
			if file == suffix || strings.HasSuffix(file, segments) {
				files = append(files, file)
			}
		}
		r.bySuffix[suffix] = files
	}
	files = slices.Clone(files)
	slices.SortStableFunc(files, func(a, b string) int {
		if nearer := sharedFolders(from, b) - sharedFolders(from, a); nearer != 0 {
			return nearer
		}
		return len(a) - len(b)
	})
	return files
}

// nearest is the closest file other than from that ends in one of the suffixes.
func (r *Resolver) nearest(from string, suffixes ...string) []string {
	for _, suffix := range suffixes {
		for _, file := range r.ending(from, suffix) {
			if file != from {
				return []string{file}
			}
		}
	}
	return nil
}

func sharedFolders(a, b string) int {
	shared := 0
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			shared++
		}
	}
	return shared
}

// ancestors lists the folders that hold a file, innermost first, ending with ".".
func ancestors(file string) []string {
	folders := []string{path.Dir(file)}
	for folder := folders[0]; folder != path.Dir(folder); {
		folder = path.Dir(folder)
		folders = append(folders, folder)
	}
	return folders
}

func holds(folder, file string) bool { return folder == "." || strings.HasPrefix(file, folder+"/") }
