package fetch

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"pith/bench/rig"
)

// Release is the source of one version of a package, as near to a checkout as
// its registry has it.
func Release(registry, name, version string) string {
	switch registry {
	case "go":
		return GoModule(name + "@" + version)
	case "crates":
		return crateArchive(name, version)
	case "maven":
		return Maven(name + ":" + version)
	case "npm":
		return npmSource(name + "@" + version)
	case "pypi":
		return sdist(name + "==" + version)
	}
	rig.Must(fmt.Errorf("unknown registry %q; known are go, crates, maven, npm and pypi", registry))
	return ""
}

// crateArchive needs none of the crate's dependencies, which an old version may have lost.
func crateArchive(name, version string) string {
	return cached("crate-archive-"+name+"-"+version, func(dir string) {
		run(dir, "cargo", "info", name+"@"+version)
		home := os.Getenv("CARGO_HOME")
		if home == "" {
			home = filepath.Join(rig.Get(os.UserHomeDir()), ".cargo")
		}
		run(dir, "tar", "-xzf", only(filepath.Join(home, "registry", "cache", "*", name+"-"+version+".crate")), "--strip-components=1")
	})
}

func only(pattern string) string {
	found := rig.Get(filepath.Glob(pattern))
	if len(found) == 0 {
		rig.Must(fmt.Errorf("the download left nothing at %s", pattern))
	}
	return found[0]
}

// npmSource leaves out the built copies of the source.
func npmSource(spec string) string {
	return cached("npm-source-"+spec, func(dir string) {
		rig.Must(os.CopyFS(dir, os.DirFS(NPM(spec))))
		rig.Must(os.RemoveAll(filepath.Join(dir, "dist")))
		built := regexp.MustCompile(`\.map$|\.d\.[cm]?ts$`)
		rig.Must(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && built.MatchString(path) {
				return os.Remove(path)
			}
			return err
		}))
	})
}

// sdist has pip unpack a source distribution. Its environment is empty, so pip
// then fails for want of a builder, before it runs any of the package's code.
func sdist(requirement string) string {
	return cached("sdist-"+requirement, func(dir string) {
		work := rig.Get(os.MkdirTemp("", "pith-sdist-"))
		defer os.RemoveAll(work)
		run(work, "python3", "-m", "venv", "--without-pip", "empty")
		pip := exec.Command("python3", "-m", "pip", "--python", filepath.Join(work, "empty"), "download", "--no-deps", "--no-binary", ":all:", "--no-clean",
			"--use-pep517", "--no-build-isolation", "--check-build-dependencies", "--ignore-requires-python", requirement)
		pip.Dir, pip.Env = work, append(os.Environ(), "TMPDIR="+work)
		rig.RunAny(pip)
		rig.Must(os.CopyFS(dir, os.DirFS(filepath.Dir(only(filepath.Join(work, "pip-download-*", "*", "PKG-INFO"))))))
	})
}
