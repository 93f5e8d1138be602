// Package verifying measures validate on published projects, with seeded type
// errors and faults, and edits by pattern beside ast-grep. The judge of a seed
// is always the project's own checker or suite, run on a copy of its own.
package verifying

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"pith/bench/fetch"
	"pith/bench/rig"
	"pith/internal/task/verify"
)

// project is a release that has its tests, and whose checker and suite take seconds.
type project struct {
	language, registry, name, version string
	// sources is the folder and the extension of the files to seed.
	sources, extension string
	checker, suite     string
	// errors matches the path and the line of an error of the checker's.
	errors string
	// setUp adds what a checkout has and the release lacks, and gives the folders for PATH.
	setUp func(root string) []string
}

var projects = []project{
	{
		language: "go", registry: "go", name: "github.com/google/go-cmp", version: "v0.7.0", sources: "cmp", extension: ".go",
		checker: "go test -vet=off -run ^$ ./...", suite: "go test ./...", errors: `(?m)^(?:\./)?(\S+\.go):(\d+):\d+: `,
		setUp: func(string) []string { return nil },
	}, {
		language: "python", registry: "pypi", name: "marshmallow", version: "4.0.0", sources: "src", extension: ".py",
		checker: "mypy src tests", suite: "python -m pytest -q", errors: `(?m)^(\S+\.py):(\d+):(?:\d+:)? error: `,
		setUp: func(string) []string {
			return []string{filepath.Dir(fetch.PythonTool("mypy==1.15.0", "pytest==8.3.5", "simplejson==3.20.1", "types-simplejson", "tzdata"))}
		},
	}, {
		language: "typescript", registry: "npm", name: "@tldraw/state", version: "5.6.2", sources: "src", extension: ".ts",
		checker: "tsc --noEmit --pretty false", suite: "npx vitest run", errors: `(?m)^(\S+\.ts)\((\d+),\d+\): error `,
		setUp: setUpTypeScript,
	}, {
		language: "rust", registry: "crates", name: "semver", version: "1.0.26", sources: "src", extension: ".rs",
		checker: "cargo check --lib --tests --keep-going --message-format short", suite: "cargo test", errors: `(?m)^(\S+\.rs):(\d+):\d+: error`,
		setUp: func(root string) []string {
			_ = os.Remove(filepath.Join(root, "Cargo.lock")) // it may pin releases that are gone
			return nil
		},
	},
}

// setUpTypeScript writes the settings that the package takes from its monorepo.
// One test file needs a browser, and is left out.
func setUpTypeScript(root string) []string {
	for _, built := range []string{"dist-cjs", "dist-esm", "src/lib/__tests__/localStorageAtom.test.ts"} {
		rig.Must(os.RemoveAll(filepath.Join(root, built)))
	}
	write(root, "tsconfig.json", `{"include": ["src"], "exclude": ["**/__tests__"], "compilerOptions": {"strict": true, "target": "es2022", "module": "preserve", "types": [], "skipLibCheck": true}}`)
	write(root, "vitest.config.mjs", "export default {test: {globals: true}, esbuild: {tsconfigRaw: {compilerOptions: {experimentalDecorators: true}}}}\n")
	rig.Must(os.MkdirAll(filepath.Join(root, "node_modules", ".bin"), 0o755))
	for spec, names := range map[string]string{"vitest@3.2.4": "vitest .bin/vitest", "@tldraw/utils@5.6.2": "@tldraw", "lodash@4.17.21": "lodash"} {
		for name := range strings.FieldsSeq(names) {
			rig.Must(os.Symlink(filepath.Join(fetch.NPMTool(spec), "..", name), filepath.Join(root, "node_modules", name)))
		}
	}
	return []string{fetch.NPMTool("typescript@5.9.3")}
}

func write(root, name, content string) {
	rig.Must(os.WriteFile(filepath.Join(root, name), []byte(content), 0o644))
}

// checkout is a trusted repository that holds a project.
type checkout struct {
	project
	*rig.Rig
	root string
}

func (p project) checkOut(r *rig.Rig, name string) checkout {
	own := *r
	c := checkout{p, &own, r.Copy(fetch.Release(p.registry, p.name, p.version), p.language+"-"+name)}
	path := strings.Join(append(p.setUp(c.root), os.Getenv("PATH")), string(os.PathListSeparator))
	// The rig moves the cache folder, which would make Go compile its library again.
	goCache := strings.TrimSpace(rig.Run(exec.Command("go", "env", "GOCACHE")).Output)
	c.Env = append(slices.Clip(r.Env), "PATH="+path, "GOCACHE="+goCache, "PYTHONPATH="+filepath.Join(c.root, "src"), "PYTHONDONTWRITEBYTECODE=1")
	write(c.root, ".gitignore", "node_modules\ntarget\nCargo.lock\n.*_cache\n__pycache__\n")
	commit(c.Rig, c.root)
	rig.Run(c.Command(c.root, "pith", "trust"))
	return c
}

func commit(r *rig.Rig, root string) {
	for _, command := range []string{"init -q", "add -A", "-c user.name=bench -c user.email=bench@localhost -c gc.auto=0 commit -qm Start"} {
		rig.Run(r.Command(root, "git", strings.Fields(command)...))
	}
}

// cost is what a program and its children took.
type cost struct{ wall, cpu time.Duration }

// suiteLimit ends a run that a seed has sent into a loop.
const suiteLimit = "90"

func (c checkout) run(line string) (rig.Ran, cost) {
	return measured(c.Command(c.root, "timeout", append([]string{suiteLimit}, strings.Fields(line)...)...))
}

func measured(cmd *exec.Cmd) (rig.Ran, cost) {
	ran := rig.RunAny(cmd)
	return ran, cost{ran.Time, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}
}

func (c checkout) validate(flags ...string) (result verify.Result, _ cost) {
	ran, took := measured(c.Command(c.root, "pith", append([]string{"validate", "--json"}, flags...)...))
	if err := json.Unmarshal([]byte(ran.Output), &result); err != nil {
		rig.Must(fmt.Errorf("validate: %s%s", ran.Output, ran.Errors))
	}
	return result, took
}

// with runs measure while a file holds other text.
func (c checkout) with(file string, content []byte, measure func()) {
	original := rig.Get(os.ReadFile(filepath.Join(c.root, file)))
	write(c.root, file, string(content))
	defer write(c.root, file, string(original))
	measure()
}

// sample is how many seeds to take from each project, and which order they are drawn in.
type sample struct {
	count int
	draw  uint64
}

// chosen reads the arguments: a number of seeds, then that of the draw, and the languages to keep to.
func chosen(args []string, usualCount int) (_ sample, kept []project) {
	var numbers []int
	for _, arg := range args {
		if number, err := strconv.Atoi(arg); err == nil && number > 0 {
			numbers = append(numbers, number)
		}
	}
	numbers = append(numbers, []int{usualCount, 1}[min(len(numbers), 2):]...)
	kept = slices.DeleteFunc(slices.Clone(projects), func(p project) bool { return !slices.Contains(args, p.language) })
	if len(kept) == 0 {
		kept = projects
	}
	return sample{numbers[0], uint64(numbers[1])}, kept
}

func spliced(content []byte, start, end int, text string) []byte {
	return bytes.Join([][]byte{content[:start], content[end:]}, []byte(text))
}
