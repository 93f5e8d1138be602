package library

import (
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pith/internal/base/workspace"
)

func (f Finder) nodePackage(wanted request) (*Package, error) {
	if strings.HasPrefix(wanted.name, "node:") {
		wanted.name = "@types/node"
	}
	segments := strings.Split(wanted.name, "/")
	name := segments[0]
	if strings.HasPrefix(name, "@") && len(segments) > 1 {
		name += "/" + segments[1]
	}
	// A folder may hold only what lies under its holder: the root, or the
	// folder of a monorepo above it.
	var places [][2]string
	for _, manifest := range f.manifests("package.json") {
		places = append(places, [2]string{f.View.Root(), f.View.Workspace.Abs(path.Dir(manifest))})
	}
	for dir := filepath.Dir(f.View.Root()); len(places) > 0 && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		places = append(places, [2]string{filepath.Join(dir, "node_modules"), dir})
	}
	for _, place := range places {
		modules := filepath.Join(place[1], "node_modules")
		// pnpm links only direct dependencies, and keeps the rest in its store.
		stored := under(modules, ".pnpm/"+strings.ReplaceAll(name, "/", "+")+"@*/node_modules/"+name)
		for _, candidate := range append([]string{filepath.Join(modules, name)}, stored...) {
			dir, inside := folderIn(place[0], candidate)
			// A link to one of the project's own folders is no dependency.
			if !inside || !slices.Contains(strings.Split(filepath.ToSlash(dir), "/"), "node_modules") {
				continue
			}
			if version := nodeVersion(dir); wanted.allows(version) {
				return &Package{Name: name, Version: version, Dir: dir}, nil
			}
		}
	}
	return nil, nil
}

func nodeVersion(dir string) string {
	var manifest struct{ Version string }
	if files, err := workspace.Open(dir); err == nil {
		defer files.Close()
		content, _ := files.ReadFile("package.json")
		_ = json.Unmarshal(content, &manifest) // a broken manifest only costs the version
	}
	if _, _, fits := SplitPath("name@" + manifest.Version); fits && !strings.Contains(manifest.Version, "/") {
		return manifest.Version
	}
	return "unknown"
}

// Types is the name under which an npm package's separate type declarations
// are published.
func Types(name string) string {
	return "@types/" + strings.ReplaceAll(strings.TrimPrefix(name, "@"), "/", "__")
}
