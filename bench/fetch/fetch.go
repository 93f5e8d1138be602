// Package fetch gets other projects' source for the benchmarks, through each
// registry's own client, and keeps it in the user's cache folder. It never uses
// a copy that the project's makers did not publish, but for Debian's.
package fetch

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"pith/bench/rig"
)

// cached gives the folder for a name, and has fill make it if it is not there.
func cached(name string, fill func(dir string)) string {
	dir := filepath.Join(rig.Get(os.UserCacheDir()), "pith-bench", strings.NewReplacer("/", "_", ":", "_").Replace(name))
	if _, err := os.Stat(dir); err != nil {
		fmt.Fprintln(os.Stderr, "fetching", name)
		rig.Must(os.MkdirAll(filepath.Dir(dir), 0o755))
		partial := rig.Get(os.MkdirTemp(filepath.Dir(dir), "partial-"))
		defer os.RemoveAll(partial)
		fill(partial)
		if err := os.Rename(partial, dir); !os.IsExist(err) {
			rig.Must(err)
		}
	}
	return dir
}

func run(dir, program string, args ...string) string {
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	return rig.Run(cmd).Output
}

// unpack runs a program on the one archive in dir that matches, then removes it.
func unpack(dir, pattern, program string, args ...string) {
	archives := rig.Get(filepath.Glob(filepath.Join(dir, pattern)))
	if len(archives) != 1 {
		rig.Must(fmt.Errorf("%d files match %s in %s", len(archives), pattern, dir))
	}
	for i, arg := range args {
		args[i] = strings.ReplaceAll(arg, "{}", archives[0])
	}
	run(dir, program, args...)
	rig.Must(os.Remove(archives[0]))
}

func unzip(dir, pattern string) { unpack(dir, pattern, "python3", "-m", "zipfile", "-e", "{}", ".") }

// GoModule is the source of a module, given as path@version.
func GoModule(module string) string {
	return cached("go-"+module, func(dir string) {
		var downloaded struct{ Dir string }
		rig.Must(json.Unmarshal([]byte(run(dir, "go", "mod", "download", "-json", module)), &downloaded))
		rig.Must(os.CopyFS(dir, os.DirFS(downloaded.Dir)))
	})
}

// PyPI is the unpacked wheel of a requirement, such as flask==3.1.3.
func PyPI(requirement string) string {
	return cached("pypi-"+requirement, func(dir string) {
		run(dir, "python3", "-m", "pip", "download", "-q", "--no-deps", "--only-binary", ":all:", requirement)
		unzip(dir, "*.whl")
	})
}

// NPM is the contents of a package, given as name@version.
func NPM(spec string) string {
	return cached("npm-"+spec, func(dir string) {
		run(dir, "npm", "pack", "--silent", "--ignore-scripts", spec)
		unpack(dir, "*.tgz", "tar", "-xzf", "{}", "--strip-components=1")
	})
}

// Crate is the source of the newest release of a crate that a version allows.
func Crate(name, version string) string {
	return cached("crate-"+name+"-"+version, func(dir string) {
		host := rig.Get(os.MkdirTemp("", "pith-crate-"))
		defer os.RemoveAll(host)
		manifest := fmt.Sprintf("[package]\nname = \"host\"\nversion = \"0.1.0\"\n[lib]\npath = \"lib.rs\"\n[dependencies]\n%s = %q\n", name, version)
		rig.Must(os.WriteFile(filepath.Join(host, "Cargo.toml"), []byte(manifest), 0o644))
		run(host, "cargo", "vendor", "-q")
		rig.Must(os.CopyFS(dir, os.DirFS(filepath.Join(host, "vendor", name))))
	})
}

// Maven is the unpacked sources jar of group:artifact:version.
func Maven(artifact string) string {
	return cached("maven-"+artifact, func(dir string) {
		run(dir, "mvn", "-q", "-B", "dependency:copy", "-Dartifact="+artifact+":jar:sources", "-DoutputDirectory="+dir)
		unzip(dir, "*.jar")
	})
}

// Debian is the files of a binary package, from the top of the file system.
func Debian(name string) string {
	return cached("debian-"+name, func(dir string) {
		run(dir, "apt-get", "download", "-qq", name)
		unpack(dir, "*.deb", "dpkg-deb", "-x", "{}", ".")
	})
}

// DebianSource is the upstream source of a source package. It keeps package
// lists of its own, as few machines are set up to fetch sources.
func DebianSource(name string) string {
	return cached("debian-source-"+name, func(dir string) {
		apt := rig.Get(os.MkdirTemp("", "pith-apt-"))
		defer os.RemoveAll(apt)
		archives := strings.Split(run(apt, "apt-get", "indextargets", "--format", "deb-src $(REPO_URI) $(RELEASE) main", "Identifier: Packages"), "\n")
		rig.Must(os.WriteFile(filepath.Join(apt, "sources.list"), []byte(archives[0]+"\n"), 0o644))
		rig.Must(os.MkdirAll(filepath.Join(apt, "lists", "partial"), 0o755))
		own := []string{"-qq", "-o", "Dir::Etc::sourcelist=" + apt + "/sources.list", "-o", "Dir::Etc::sourceparts=-", "-o", "Dir::State::lists=" + apt + "/lists", "-o", "Dir::Cache=" + apt}
		run(apt, "apt-get", append(own, "update")...)
		run(dir, "apt-get", append(own, "source", "--download-only", name)...)
		unpack(dir, "*.orig.tar.?z", "tar", "-xf", "{}", "--strip-components=1")
	})
}

// PythonTool installs a requirement in an environment of its own, and gives the
// path of that environment's Python. Its programs lie beside that.
func PythonTool(requirement string, pins ...string) string {
	// An environment cannot be moved, so it is made in place and marked when whole.
	dir := cached("tool-"+requirement, func(string) {})
	if _, err := os.Stat(filepath.Join(dir, "complete")); err != nil {
		run(dir, "python3", "-m", "venv", ".")
		run(dir, filepath.Join(dir, "bin", "python"), append([]string{"-m", "pip", "install", "-q", requirement}, pins...)...)
		rig.Must(os.WriteFile(filepath.Join(dir, "complete"), nil, 0o644))
	}
	return filepath.Join(dir, "bin", "python")
}

// NPMTool installs a package, given as name@version, with what it depends on and any
// others, and gives the folder of its programs. No install script is run.
func NPMTool(spec string, beside ...string) string {
	dir := cached(strings.Join(append([]string{"npm-tool-" + spec}, beside...), "+"), func(dir string) {
		run(dir, "npm", append([]string{"install", "--silent", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", ".", spec}, beside...)...)
	})
	return filepath.Join(dir, "node_modules", ".bin")
}

// CargoTool compiles the program of a crate, given as name@version, and gives the
// folder that holds it.
func CargoTool(spec string) string {
	return filepath.Join(cached("cargo-tool-"+spec, func(dir string) { run(dir, "cargo", "install", "-q", "--root", ".", spec) }), "bin")
}

// Linux is the kernel's source, from Debian's package of a series such as 6.1.
func Linux(series string) string {
	name := "linux-source-" + series
	return cached(name, func(dir string) {
		run(dir, "tar", "-xf", filepath.Join(Debian(name), "usr", "src", name+".tar.xz"), "--strip-components=1")
	})
}

// CondaTool installs a package of conda-forge, given as name=version, and gives its environment's folder.
func CondaTool(spec string) string {
	// An environment cannot be moved, so it is made in place and marked when whole.
	dir := cached("conda-"+strings.ReplaceAll(spec, "=", "-"), func(string) {})
	if _, err := os.Stat(filepath.Join(dir, "complete")); err != nil {
		run(dir, "micromamba", "create", "-q", "-y", "-p", filepath.Join(dir, "env"), "-c", "conda-forge", spec)
		rig.Must(os.WriteFile(filepath.Join(dir, "complete"), nil, 0o644))
	}
	return filepath.Join(dir, "env")
}
