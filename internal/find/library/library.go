// Package library finds the source of a project's dependencies, at the versions
// that are installed. It never runs a program or uses the network, and never
// lets a project's files name a folder outside the package managers' own.
//
// A manifest or lock file gives only a name and a version. Those are checked to
// be plain, and are then joined to a folder that comes from the user's
// environment, such as Go's module cache. A folder inside the project, such as
// node_modules, must still be inside it once its links are followed.
package library

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pith/internal/base/source"
	"pith/internal/base/text"
	"pith/internal/base/workspace"
)

// Package is one installed dependency.
type Package struct {
	Name, Version string
	// Dir is the real path of its files.
	Dir string
	// Part is the folder in Dir that was asked for, as with a package of a Go module.
	Part string
	// Tops, if set, is its entries in a Dir that it shares with other packages.
	Tops []string
}

// String is NAME@VERSION, which starts the path of each of its files.
func (p Package) String() string { return p.Name + "@" + p.Version }

var packagePath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(@?[\w.~/-]+@[\w.+!~-]+)(?:/(.*))?$`) })

// SplitPath takes NAME@VERSION off the start of a path.
func SplitPath(file string) (name, inside string, found bool) {
	parts := packagePath().FindStringSubmatch(file)
	if parts == nil {
		return "", file, false
	}
	return parts[1], parts[2], true
}

// Holds reports whether a path in Dir is the package's own, and worth searching.
func (p Package) Holds(file string) bool {
	switch name := path.Base(file); {
	case name == "node_modules", name == "__pycache__", name == "testdata":
		return false
	case strings.HasSuffix(name, ".map"), strings.Contains(name, ".min."), strings.HasSuffix(name, "_test.go"):
		return false
	}
	leadsToPart := p.Part == "" || file == "go.mod" || strings.HasPrefix(file+"/", p.Part+"/") || strings.HasPrefix(p.Part, file+"/")
	return leadsToPart && p.Owns(file)
}

// Owns reports whether a path in Dir is the package's, and not its neighbour's.
func (p Package) Owns(file string) bool {
	top, _, _ := strings.Cut(path.Clean(file), "/")
	bare, _, _ := strings.Cut(top, ":")
	return p.Tops == nil || top == "." || slices.Contains(p.Tops, bare)
}

// Around narrows Go's library to the package that a path lies in, since all of
// it would take long to index.
func (p Package) Around(file string) Package {
	for folder := path.Clean(file); p.Name == "std" && folder != "." && filepath.IsLocal(folder); folder = path.Dir(folder) {
		if info, err := os.Stat(filepath.Join(p.Dir, folder)); err == nil && info.IsDir() {
			p.Part = folder
			break
		}
	}
	return p
}

// Finder looks for the dependencies of one project.
type Finder struct {
	View *source.View
	Env  []string
	// CacheDir takes the source jars that are unpacked.
	CacheDir string
}

// ErrNotFound marks a name that no manifest or environment of the project has.
var ErrNotFound = errors.New("no installed dependency")

// A request is a name taken apart. An empty version takes the installed one.
type request struct{ name, version string }

func (r request) allows(version string) bool {
	return r.version == "" || strings.TrimPrefix(r.version, "v") == strings.TrimPrefix(version, "v")
}

// Each ecosystem gives no package, and no error, for a name that is not its own.
var ecosystems = []struct {
	languages string
	find      func(Finder, request) (*Package, error)
}{
	{"go", Finder.goModule},
	{"javascript typescript tsx vue svelte astro", Finder.nodePackage},
	{"python notebook", Finder.pythonDistribution},
	{"rust", Finder.crate},
	{"java kotlin scala groovy", Finder.sourceJar},
}

// Find takes a package's name, or a path that code imports it by, with or without
// @VERSION. A language narrows it to that language's package manager.
func (f Finder) Find(asked, language string) (Package, error) {
	wanted := request{name: strings.TrimSpace(asked)}
	if at := strings.LastIndexByte(wanted.name, '@'); at > 0 {
		wanted.name, wanted.version = wanted.name[:at], wanted.name[at+1:]
	}
	var problems []error
	for _, ecosystem := range ecosystems {
		if !isPlain(wanted.name) || language != "" && !slices.Contains(strings.Fields(ecosystem.languages), language) {
			continue
		}
		found, err := ecosystem.find(f, wanted)
		if found != nil {
			return *found, nil
		}
		problems = append(problems, err)
	}
	if err := errors.Join(problems...); err != nil {
		return Package{}, err
	}
	return Package{}, fmt.Errorf("%w %s; pith looks in go.mod and Go's library, node_modules, the Python environment, Cargo.lock, and Maven's and Gradle's source jars",
		ErrNotFound, text.Shorten(asked, 200))
}

// isPlain reports whether a name or version can be joined to a folder without leaving it.
func isPlain(name string) bool {
	return name != "" && filepath.IsLocal(strings.ReplaceAll(name, ":", "/")) && !strings.ContainsAny(name, `\*?[`) && !strings.Contains(name, "..")
}

// manifests is the project's files with one of these names, the shallowest first.
func (f Finder) manifests(names ...string) (found []string) {
	const most = 200
	for _, file := range f.View.Index.Paths() {
		if slices.Contains(names, path.Base(file)) && source.RoleOf(path.Dir(file)+"/")&source.Vendored == 0 {
			found = append(found, file)
		}
	}
	// Lock files are often ignored, or too large to index.
	for _, name := range names {
		if _, err := f.View.Workspace.Stat(name); err == nil && !slices.Contains(found, name) {
			found = append(found, name)
		}
	}
	slices.SortStableFunc(found, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	return found[:min(len(found), most)]
}

// read is empty for a manifest that cannot be read, which then names nothing.
func (f Finder) read(file string) []byte {
	content, _ := f.View.Unfiltered().Text(file)
	return content
}

// folderIn gives the real path of a folder, if that lies in parent.
func folderIn(parent, dir string) (string, bool) {
	dir = workspace.RealPath(dir)
	rel, inside := workspace.Within(workspace.RealPath(parent), dir)
	info, err := os.Stat(dir)
	return dir, inside && !workspace.IsPrivate(rel) && err == nil && info.IsDir()
}

// under lists the paths in dir that match a pattern, whatever dir's own name holds.
func under(dir, pattern string) (paths []string) {
	found, _ := fs.Glob(os.DirFS(dir), pattern) // the patterns are constants, or plain names
	for _, name := range found {
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths
}
