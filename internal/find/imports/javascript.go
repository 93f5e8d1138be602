package imports

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"pith/internal/base/syntax"
)

func (r *Resolver) javascriptModule(from string, imported syntax.Import) []string {
	specifier, _, _ := strings.Cut(imported.Path, "?")
	if strings.HasPrefix(specifier, "<") {
		return r.nuxtComponent(from, specifier)
	}
	if strings.HasPrefix(specifier, ".") {
		return r.javascriptFile(path.Join(path.Dir(from), specifier))
	}
	config := r.tsconfigOf(path.Dir(from))
	candidates := substitute(config.paths, specifier, config.pathsBase())
	if config.baseURL != "" {
		candidates = append(candidates, path.Join(config.baseURL, specifier))
	}
	candidates = append(candidates, r.inPackages(from, specifier)...)
	for _, candidate := range candidates {
		if files := r.javascriptFile(candidate); files != nil {
			return files
		}
	}
	return nil
}

// javascriptFile tries sources before what is compiled from them.
func (r *Resolver) javascriptFile(file string) []string {
	stem := file
	for _, compiled := range []string{".d.ts", ".js", ".jsx", ".mjs", ".cjs"} {
		stem = strings.TrimSuffix(stem, compiled)
	}
	candidates := []string{stem + ".ts", stem + ".tsx", stem + ".mts", stem + ".cts", file}
	for _, extension := range []string{".js", ".jsx", ".mjs", ".cjs", ".d.ts", ".vue", ".svelte", ".astro", ".json"} {
		candidates = append(candidates, stem+extension)
	}
	for _, extension := range []string{".ts", ".tsx", ".js", ".jsx", ".mjs", ".d.ts", ".vue"} {
		candidates = append(candidates, file+"/index"+extension)
	}
	return r.first(candidates...)
}

// packageManifest is package.json.
type packageManifest struct {
	Name, Source, Main, Module, Types string
	Exports, Imports                  any
}

func parseJSON[T any](content []byte) (value T) {
	// Standardize writes over its input. What is broken or of another type stays empty.
	if standard, err := hujson.Standardize(append(slices.Clone(content), '\n')); err == nil {
		_ = json.Unmarshal(standard, &value)
	}
	return value
}

// inPackages lists where a bare specifier may lead among the project's own packages.
func (r *Resolver) inPackages(from, specifier string) []string {
	packages := r.modulesBy("package.json", func(content []byte) string { return parseJSON[packageManifest](content).Name })
	own, _ := enclosing(packages, from)
	switch head, rest, _ := strings.Cut(specifier, "/"); {
	case head == "@" || head == "~": // the usual aliases, set in a bundler's config
		return []string{path.Join(own.folder, "src", rest), path.Join(own.folder, rest)}
	case head == "$lib":
		return []string{path.Join(own.folder, "src/lib", rest)}
	case strings.HasPrefix(head, "#"):
		return withSources(own.folder, substitute(entryPoints(r.packageIn(own.folder).Imports), specifier, "."))
	}
	name := PackageName(specifier)
	target, found := named(packages, name, from)
	if !found {
		return nil
	}
	manifest, inner := r.packageIn(target.folder), "."+strings.TrimPrefix(specifier, name)
	entries := substitute(entryPoints(manifest.Exports), inner, ".")
	if inner == "." {
		entries = append(entries, manifest.Source, manifest.Module, manifest.Main, manifest.Types)
	}
	return withSources(target.folder, append(entries, path.Join("src", inner), inner))
}

func (r *Resolver) packageIn(folder string) *packageManifest {
	if r.packages[folder] == nil {
		r.packages[folder] = new(parseJSON[packageManifest](r.read(path.Join(folder, "package.json"))))
	}
	return r.packages[folder]
}

// PackageName is the npm package of a specifier: "@scope/name" for "@scope/name/part".
func PackageName(specifier string) string {
	segments := strings.SplitN(specifier, "/", 3)
	if strings.HasPrefix(specifier, "@") && len(segments) > 1 {
		return segments[0] + "/" + segments[1]
	}
	return segments[0]
}

// withSources puts before each built entry the source that it is likely built from.
func withSources(folder string, entries []string) []string {
	var candidates []string
	for _, entry := range entries {
		if entry == "" {
			continue
		}
		if built, rest, _ := strings.Cut(path.Clean(entry), "/"); slices.Contains([]string{"dist", "build", "lib", "out"}, built) {
			candidates = append(candidates, path.Join(folder, "src", rest))
		}
		candidates = append(candidates, path.Join(folder, entry))
	}
	return candidates
}

// entryPoints flattens "exports" or "imports" to the targets of each subpath,
// whatever their conditions.
func entryPoints(field any) map[string][]string {
	entries := map[string][]string{}
	var walk func(subpath string, value any)
	walk = func(subpath string, value any) {
		switch value := value.(type) {
		case string:
			entries[subpath] = append(entries[subpath], value)
		case []any:
			for _, item := range value {
				walk(subpath, item)
			}
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				if strings.HasPrefix(key, ".") || strings.HasPrefix(key, "#") {
					walk(key, value[key])
				} else {
					walk(subpath, value[key])
				}
			}
		}
	}
	walk(".", field)
	return entries
}

// substitute gives the targets of the pattern that matches a specifier best: an
// exact one, else the one with the most text before its "*".
func substitute(patterns map[string][]string, specifier, base string) []string {
	targets, exact := patterns[specifier]
	matched, longest := "", -1
	for _, pattern := range slices.Sorted(maps.Keys(patterns)) {
		prefix, suffix, wild := strings.Cut(pattern, "*")
		rest, starts := strings.CutPrefix(specifier, prefix)
		if middle, ends := strings.CutSuffix(rest, suffix); !exact && wild && starts && ends && len(prefix) > longest {
			targets, matched, longest = patterns[pattern], middle, len(prefix)
		}
	}
	var candidates []string
	for _, target := range targets {
		candidates = append(candidates, path.Join(base, strings.ReplaceAll(target, "*", matched)))
	}
	return candidates
}

func skimJavaScript(content string) (found header) {
	for _, keyword := range []string{"from", "import", "require"} {
		found.addCalls(content, keyword)
	}
	return found
}
