package library

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pith/internal/base/environ"
	"pith/internal/base/proc"
	"pith/internal/base/text"
	"pith/internal/base/workspace"
)

// pythonDistribution takes a distribution's name, or that of a module in it.
func (f Finder) pythonDistribution(wanted request) (*Package, error) {
	normal := strings.NewReplacer("-", "_", ".", "_").Replace
	top, _, _ := strings.Cut(wanted.name, ".")
	for _, site := range f.sitePackages() {
		var byModule *Package
		for _, info := range under(site, "*.dist-info") {
			name, version, _ := strings.Cut(strings.TrimSuffix(filepath.Base(info), ".dist-info"), "-")
			byName := strings.EqualFold(normal(name), normal(wanted.name))
			if !wanted.allows(version) || !byName && (byModule != nil || len(under(site, top))+len(under(site, top+".py")) == 0) {
				continue
			}
			found := &Package{Name: name, Version: version, Dir: site, Tops: installedBy(site, filepath.Base(info))}
			if byName && len(found.Tops) > 0 {
				return found, nil
			} else if slices.Contains(found.Tops, top) || slices.Contains(found.Tops, top+".py") {
				byModule = found
			}
		}
		if byModule != nil {
			return byModule, nil
		}
	}
	return nil, nil
}

// installedBy is the entries of site-packages that hold a distribution's source.
func installedBy(site, info string) (tops []string) {
	files, err := workspace.Open(site)
	if err != nil {
		return nil
	}
	defer files.Close()
	record, _ := files.ReadFile(info + "/RECORD")
	for line := range strings.Lines(string(record)) {
		file, _, _ := strings.Cut(line, ",")
		top, _, _ := strings.Cut(file, "/")
		if extension := path.Ext(file); (extension == ".py" || extension == ".pyi") && isPlain(top) && !slices.Contains(tops, top) {
			tops = append(tops, top)
		}
	}
	return tops
}

// sitePackages is those of the project's own environments, else of the active
// one, else of the Python on PATH.
func (f Finder) sitePackages() (sites []string) {
	add := func(holder, environment string) {
		for _, pattern := range []string{"lib/python*/site-packages", "Lib/site-packages", "lib/python*/dist-packages", "local/lib/python*/dist-packages"} {
			for _, site := range under(environment, pattern) {
				if dir, inside := folderIn(holder, site); inside {
					sites = append(sites, dir)
				}
			}
		}
	}
	folders := []string{"."}
	for _, manifest := range f.manifests("pyproject.toml", "setup.py", "requirements.txt", "Pipfile") {
		folders = append(folders, path.Dir(manifest))
	}
	for _, folder := range slices.Compact(folders) {
		for _, name := range []string{".venv", "venv", "env", ".env"} {
			add(f.View.Root(), f.View.Workspace.Abs(path.Join(folder, name)))
		}
	}
	environments := []string{environ.Get(f.Env, "VIRTUAL_ENV"), environ.Get(f.Env, "CONDA_PREFIX")}
	isPython := slices.ContainsFunc(f.View.Index.Paths(), func(file string) bool { return path.Ext(file) == ".py" || path.Ext(file) == ".ipynb" })
	if program, err := proc.LookPathIn(f.Env, "python3"); err == nil && isPython {
		environments = append(environments, interpreterHome(program))
	}
	for _, environment := range environments {
		if len(sites) == 0 && filepath.IsAbs(environment) {
			add(environment, environment)
		}
	}
	return sites
}

// interpreterHome sees through a shim of pyenv's to its global version.
func interpreterHome(program string) string {
	home := filepath.Dir(filepath.Dir(program))
	if version, err := os.ReadFile(filepath.Join(home, "version")); err == nil && filepath.Base(filepath.Dir(program)) == "shims" {
		return filepath.Join(home, "versions", strings.TrimSpace(text.FirstLine(string(version))))
	}
	return home
}
