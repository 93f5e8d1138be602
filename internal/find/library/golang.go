package library

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"pith/internal/base/environ"
	"pith/internal/base/proc"
	"pith/internal/base/text"
	"pith/internal/base/workspace"
)

func (f Finder) goModule(wanted request) (*Package, error) {
	var best *modfile.Require
	var bestFile *modfile.File
	part := ""
	for _, manifest := range f.manifests("go.mod") {
		parsed, err := modfile.Parse(manifest, f.read(manifest), nil)
		if err != nil {
			continue
		}
		for _, required := range parsed.Require {
			inside, holds := strings.CutPrefix(wanted.name+"/", required.Mod.Path+"/")
			if !holds && goPackageName(required.Mod.Path) == wanted.name && (!required.Indirect || best == nil && f.goStandard(wanted) == nil) {
				inside, holds = "", true
			}
			if holds && (best == nil || best.Indirect && !required.Indirect || len(required.Mod.Path) > len(best.Mod.Path)) && wanted.allows(replaced(parsed, required.Mod).Version) {
				best, bestFile, part = required, parsed, strings.TrimSuffix(inside, "/")
			}
		}
	}
	if best == nil {
		return f.goStandard(wanted), nil
	}
	used := replaced(bestFile, best.Mod)
	if used.Version == "" {
		return nil, fmt.Errorf("%s replaces %s with the folder %s; if that is in the project, search it as any other", bestFile.Syntax.Name, best.Mod.Path, used.Path)
	}
	escapedPath, err := module.EscapePath(used.Path)
	escapedVersion, versionErr := module.EscapeVersion(used.Version)
	if err = cmp.Or(err, versionErr); err != nil {
		return nil, err
	}
	cache := f.goModuleCache()
	dir, installed := folderIn(f.View.Root(), f.View.Workspace.Abs(path.Join(path.Dir(bestFile.Syntax.Name), "vendor", best.Mod.Path)))
	if !installed {
		dir, installed = folderIn(cache, filepath.Join(cache, escapedPath+"@"+escapedVersion))
	}
	if !installed {
		return nil, fmt.Errorf("%s is not in Go's module cache; `go mod download` fetches it", used)
	}
	return &Package{Name: best.Mod.Path, Version: used.Version, Dir: dir, Part: part}, nil
}

// replaced has no version where a folder replaces the module.
func replaced(manifest *modfile.File, required module.Version) module.Version {
	for _, replace := range manifest.Replace {
		if replace.Old.Path == required.Path && cmp.Or(replace.Old.Version, required.Version) == required.Version {
			return replace.New
		}
	}
	return required
}

// goPackageName is the name that code usually knows an import path by.
func goPackageName(importPath string) string {
	prefix, _, _ := module.SplitPathVersion(importPath)
	return strings.TrimSuffix(strings.TrimPrefix(path.Base(cmp.Or(prefix, importPath)), "go-"), "-go")
}

// goSetting also reads what `go env -w` has stored.
func (f Finder) goSetting(name string) string {
	home := environ.Home(f.Env)
	value := environ.Get(f.Env, name)
	for _, config := range []string{environ.Get(f.Env, "XDG_CONFIG_HOME"), environ.Get(f.Env, "AppData"), home + "/.config", home + "/Library/Application Support"} {
		if value == "" && filepath.IsAbs(config) {
			stored, _ := os.ReadFile(filepath.Join(config, "go", "env"))
			value = environ.Get(strings.Split(string(stored), "\n"), name)
		}
	}
	return strings.TrimSpace(value)
}

func (f Finder) goModuleCache() string {
	first, _, _ := strings.Cut(f.goSetting("GOPATH"), string(filepath.ListSeparator))
	return cmp.Or(f.goSetting("GOMODCACHE"), filepath.Join(cmp.Or(first, filepath.Join(environ.Home(f.Env), "go")), "pkg", "mod"))
}

// goStandard takes std, an import path, or the last name of one.
func (f Finder) goStandard(wanted request) *Package {
	goroot := f.goSetting("GOROOT")
	if program, err := proc.LookPathIn(f.Env, "go"); goroot == "" && err == nil {
		goroot = filepath.Dir(filepath.Dir(workspace.RealPath(program)))
	}
	version, err := os.ReadFile(filepath.Join(goroot, "VERSION"))
	// In a project with no Go, json or os means another language's.
	isGo := wanted.name == "std" || slices.ContainsFunc(f.View.Index.Paths(), func(file string) bool { return path.Ext(file) == ".go" })
	if goroot == "" || err != nil || !isGo {
		return nil
	}
	found := &Package{Name: "std", Version: strings.TrimSpace(text.FirstLine(string(version))), Dir: workspace.RealPath(filepath.Join(goroot, "src"))}
	if wanted.name == "std" && wanted.allows(found.Version) {
		return found
	}
	for _, pattern := range []string{"", "*/", "*/*/"} {
		for _, file := range under(found.Dir, pattern+wanted.name+"/*.go") {
			found.Part, _ = workspace.Within(found.Dir, filepath.Dir(file))
			if top, _, _ := strings.Cut(found.Part, "/"); wanted.version == "" && top != "cmd" && top != "vendor" && !strings.Contains(found.Part, "internal") {
				return found
			}
		}
	}
	return nil
}
