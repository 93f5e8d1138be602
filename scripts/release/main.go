// Command release builds pith for one system and packs it: an archive, npm
// tarballs, a wheel, an MCP bundle and on Linux a .deb. It then describes all the
// packages in the folder, with checksums, a Homebrew formula and the MCP
// registry's entry. It never tags, signs or uploads.
package main

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	mainPackage     = "pith/cmd/pith"
	versionVariable = "pith/internal/front/cli.version"
	summary         = "Context engine for coding agents: search, read and edit within a token budget"
	// packageName is for npm and PyPI. On PyPI the plain name is another project's.
	packageName = "pith-mcp"
)

// platforms gives the names that npm and pip have for each target.
var platforms = map[string]struct{ os, cpu, wheel string }{
	"darwin/amd64":  {"darwin", "x64", "macosx_12_0_x86_64"},
	"darwin/arm64":  {"darwin", "arm64", "macosx_12_0_arm64"},
	"linux/amd64":   {"linux", "x64", "manylinux_2_17_x86_64.musllinux_1_1_x86_64"},
	"linux/arm64":   {"linux", "arm64", "manylinux_2_17_aarch64.musllinux_1_1_aarch64"},
	"windows/amd64": {"win32", "x64", "win_amd64"},
}

// A release is one version for one system.
type release struct {
	version, system, arch string
	source                string    // the checkout
	binary                string    // the path of the program
	scratch               string    // a folder that is removed afterwards
	date                  time.Time // of every packed file
}

func main() {
	target := flag.String("target", runtime.GOOS+"/"+runtime.GOARCH, "the `system` to build for; another than this one needs its C compiler in CC")
	version := flag.String("version", "", "the `version` to stamp; else the last tag, or 0.0.0-dev, with the commit if it is a later one")
	out := flag.String("out", "dist", "the `folder` for the packages")
	binary := flag.String("binary", "", "pack this `program` as it is, and build nothing")
	repository := flag.String("repository", os.Getenv("GITHUB_REPOSITORY"), "the `OWNER/NAME` on GitHub whose release will hold the packages")
	indexOnly := flag.Bool("index", false, "only describe the packages that are in the folder")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	r, err := describe(*target, *version)
	if err == nil && !*indexOnly {
		err = r.make(*out, *binary)
	}
	if err == nil {
		err = writeIndex(*out, r.version, *repository)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func (r release) make(out, binary string) (err error) {
	if r.scratch, err = os.MkdirTemp("", "pith-release-"); err != nil {
		return err
	}
	defer os.RemoveAll(r.scratch)
	if binary == "" {
		r.binary = filepath.Join(r.scratch, r.programName())
		err = r.build()
	} else {
		r.binary, err = filepath.Abs(binary)
	}
	if err != nil {
		return err
	}
	packages, err := r.pack()
	if err != nil {
		return err
	}
	return write(out, packages...)
}

func describe(target, version string) (release, error) {
	system, arch, found := strings.Cut(target, "/")
	if !found {
		return release{}, fmt.Errorf("%q is not a target like windows/amd64", target)
	}
	if _, known := platforms[target]; !known {
		return release{}, fmt.Errorf("there are no packages for %s; the targets are %s", target, strings.Join(slices.Sorted(maps.Keys(platforms)), ", "))
	}
	r := release{system: system, arch: arch, date: time.Now()}
	module, err := r.output("go", "env", "GOMOD")
	if err != nil {
		return r, err
	}
	r.source = filepath.Dir(module)
	// A source archive has no history, and then the fallbacks stand.
	committed, _ := r.output("git", "log", "-1", "--format=%ct")
	if seconds, err := strconv.ParseInt(committed, 10, 64); err == nil {
		r.date = time.Unix(seconds, 0)
	}
	if version == "" {
		described, _ := r.output("git", "describe", "--tags", "--match", "v[0-9]*", "--always", "--dirty")
		version = versionOf(described)
	}
	r.version = strings.TrimPrefix(version, "v")
	if !regexp.MustCompile(`^\d+\.\d+\.\d+([-+][0-9A-Za-z.+-]+)?$`).MatchString(r.version) {
		return r, fmt.Errorf("%q is not a version like 1.2.0 or 1.2.0-rc.1", version)
	}
	return r, nil
}

// versionOf reads git describe. What follows a tag becomes build metadata, which
// dpkg sorts after that tag.
func versionOf(described string) string {
	if !strings.HasPrefix(described, "v") {
		return strings.TrimSuffix("0.0.0-dev+"+strings.ReplaceAll(described, "-", "."), "+")
	}
	later := regexp.MustCompile(`(-\d+-g[0-9a-f]+)?(-dirty)?$`).FindString(described)
	return strings.TrimSuffix(described[1:], later) + strings.ReplaceAll(strings.Replace(later, "-", "+", 1), "-", ".")
}

func (r release) programName() string {
	if r.system == "windows" {
		return "pith.exe"
	}
	return "pith"
}

func (r release) runsHere() bool { return r.system == runtime.GOOS && r.arch == runtime.GOARCH }

func (r release) build() error {
	linking, tags := "-ldflags=-s -w -X "+versionVariable+"="+r.version, "-tags="
	if r.system == "linux" {
		// A static program runs on musl and on any glibc. It cannot load the
		// libraries by which glibc looks up hosts and users, so Go does that.
		linking, tags = linking+" -linkmode=external -extldflags=-static", tags+"netgo,osusergo"
	}
	if _, err := r.output("go", "build", linking, tags, "-o", r.binary, mainPackage); err != nil {
		return fmt.Errorf("building for %s/%s, which needs a C compiler for it in CC: %w", r.system, r.arch, err)
	}
	if !r.runsHere() {
		return nil
	}
	// The linker says nothing when -X names no variable.
	stamped, err := r.output(r.binary, "--version")
	if err == nil && stamped != "pith "+r.version {
		err = fmt.Errorf("the program calls itself %q, so %s is not its version", stamped, versionVariable)
	}
	return err
}

func write(out string, files ...file) error {
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	for _, made := range files {
		path := filepath.Join(out, made.name)
		if err := os.WriteFile(path, made.data, 0o644); err != nil {
			return err
		}
		fmt.Println(path)
	}
	return nil
}

// output runs a program with the target's settings, and returns what it printed.
func (r release) output(program string, args ...string) (string, error) {
	return r.outputOf(exec.Command(program, args...))
}

func (r release) outputOf(command *exec.Cmd) (string, error) {
	var complaint strings.Builder
	// Go turns cgo off for another system, unless told.
	command.Env, command.Stderr = append(command.Environ(), "GOOS="+r.system, "GOARCH="+r.arch, "CGO_ENABLED=1"), &complaint
	printed, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", strings.Join(command.Args, " "), err, &complaint)
	}
	return strings.TrimSpace(string(printed)), nil
}
