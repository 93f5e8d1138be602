package typecheck

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"pith/internal/base/environ"
	"pith/internal/base/glob"
	"pith/internal/base/proc"
)

var environments = []string{".venv/bin", "venv/bin", "env/bin", ".venv/Scripts", "venv/Scripts"}

var (
	mypySection    = regexp.MustCompile(`(?m)^\[(?:tool\.)?mypy\]`)
	pyrightSection = regexp.MustCompile(`(?m)^\[tool\.pyright\]`)
	mypyError      = regexp.MustCompile(`(?m)^(.+?\.pyi?):(\d+)(?::(\d+))?(?::\d+:\d+)?: error: (.*)`)
)

// preparePython takes the checker that the project has settings for, from its
// own environment if that has it. pyright from PATH runs none of the project's
// code, so it also stands in where the project is not trusted.
func preparePython(j *job) error {
	const mostNamed = 400
	j.whole = j.whole || len(j.files) > mostNamed
	settings := slices.Concat(j.text(path.Join(j.folder, "pyproject.toml")), []byte("\n"), j.text(path.Join(j.folder, "setup.cfg")))
	wantsPyright := j.hasAny(j.folder, "pyrightconfig.json") != "" || pyrightSection.Match(settings)
	wantsMypy := j.hasAny(j.folder, "mypy.ini .mypy.ini") != "" || mypySection.Match(settings)
	ownMypy, _ := j.installed("mypy", environments...)
	ownPyright, _ := j.installed("pyright", environments...)
	order := []string{"pyright", "mypy"}
	if !wantsPyright && (wantsMypy || ownMypy != "" && ownPyright == "") {
		slices.Reverse(order)
	}
	var refusal error
	for _, name := range order {
		own, typed := j.installed(name, append(slices.Clip(environments), "node_modules/.bin")...)
		onPath, _ := proc.LookPathIn(j.Env, name)
		if own == "" && onPath == "" {
			continue
		}
		if j.program = onPath; own != "" || name == "mypy" {
			if j.showPython(name, cmp.Or(typed, name)); j.Untrusted == nil {
				j.program = cmp.Or(own, onPath)
			} else if refusal = cmp.Or(refusal, fmt.Errorf("%w: %s", j.needsTrust(), j.Command)); name == "mypy" || onPath == "" {
				continue
			}
		}
		if j.program != own {
			j.showPython(name, name)
		}
		if j.check = j.runPyright; name == "mypy" {
			j.check = j.runMypy
		}
		if refusal != nil {
			j.Note = "pyright from PATH stood in; " + refusal.Error()
		}
		return nil
	}
	if refusal != nil {
		return j.needsTrust()
	}
	j.showPython(order[0], order[0])
	return errors.New("neither pyright nor mypy is installed")
}

func (j *job) showPython(name, typed string) {
	const mostShown = 5
	if j.whole || len(j.files) > mostShown {
		j.show(name, typed, ".")
	} else {
		j.show(name, append([]string{typed}, j.present(tree{root: j.Root})...)...)
	}
}

// pythonPath puts the copy's packages before any editable install of the project's own.
// It does so in a variable of the checker's choice.
func (j *job) pythonPath(t tree, variable string) (env []string) {
	if !t.isBase {
		return nil
	}
	var folders []string
	for _, file := range j.Base.Differing {
		for folder := range above(file) {
			if !j.exists(path.Join(folder, "__init__.py")) {
				if folder != path.Dir(file) {
					folders = append(folders, t.abs(folder))
				}
				break
			}
		}
	}
	for _, name := range []string{"PYTHONPATH", "MYPYPATH"} {
		paths := filepath.SplitList(strings.ReplaceAll(environ.Get(j.Env, name), j.Root, t.root))
		if name == variable {
			paths = append(slices.Compact(folders), paths...)
		}
		if len(paths) > 0 {
			env = append(env, name+"="+strings.Join(paths, string(os.PathListSeparator)))
		}
	}
	return env
}

func (j *job) runPyright(ctx context.Context, t tree) (found findings, err error) {
	args, files := []string{"--outputjson"}, j.present(t)
	if python, _ := j.installed("python", environments...); python != "" && j.Untrusted == nil {
		args = append(args, "--pythonpath", python)
	} else if python != "" && j.Note == "" {
		j.Note = "pyright did not see the packages of the project's environment, as " + j.Untrusted.Error()
	}
	if !j.whole {
		if args = append(args, files...); len(files) == 0 {
			return found, nil
		}
	}
	result, err := j.start(ctx, t, append(j.pythonPath(t, "PYTHONPATH"), "NODE_OPTIONS"), args...)
	if err != nil {
		return found, err
	}
	var report struct {
		GeneralDiagnostics []struct {
			File, Severity, Message string
			Range                   struct{ Start struct{ Line, Character int } }
		}
		Summary struct{ FilesAnalyzed int }
	}
	if json.Unmarshal(result.Stdout, &report) != nil || result.ExitCode > 1 {
		return found, noVerdict(result)
	}
	for _, d := range report.GeneralDiagnostics {
		if d.Severity == "error" {
			problem := Error{Path: t.pathOf(t.abs(j.folder), d.File)}
			problem.Line, problem.Column = d.Range.Start.Line+1, d.Range.Start.Character+1
			problem.Message, _, _ = strings.Cut(d.Message, "\n")
			found.errors = append(found.errors, problem)
		}
	}
	if report.Summary.FilesAnalyzed < len(files) && !t.isBase {
		found.unread, found.whyUnread = j.excludedByPyright(report.Summary.FilesAnalyzed), "its settings exclude it"
	}
	return found, nil
}

// excludedByPyright finds the changed files that pyright left out, which it does not name.
func (j *job) excludedByPyright(analyzed int) (files []string) {
	var settings struct {
		Exclude []string
		Tool    struct{ Pyright struct{ Exclude []string } }
	}
	if plain, err := hujson.Standardize(j.text(path.Join(j.folder, "pyrightconfig.json"))); err != nil || json.Unmarshal(plain, &settings) != nil {
		_ = toml.Unmarshal(j.text(path.Join(j.folder, "pyproject.toml")), &settings) // pyright has read it
	}
	for _, file := range j.Files {
		if analyzed == 0 || slices.ContainsFunc(append(settings.Tool.Pyright.Exclude, settings.Exclude...), func(excluded string) bool {
			pattern, err := glob.Compile(path.Join(j.folder, excluded))
			return err == nil && pattern.Match(file)
		}) || strings.Contains("/"+file, "/.") {
			files = append(files, file)
		}
	}
	return files
}

func (j *job) runMypy(ctx context.Context, t tree) (findings, error) {
	cache := filepath.Join(j.CacheDir, "mypy")
	if t.isBase {
		cache += "-base"
	}
	args, files := []string{"--show-column-numbers", "--no-pretty", "--no-color-output", "--cache-dir", cache}, j.present(t)
	if j.whole {
		files = []string{"."}
	} else if len(files) == 0 {
		return findings{}, nil
	}
	// mypy takes what is on PYTHONPATH for a library, and keeps quiet about its errors.
	result, err := j.start(ctx, t, j.pythonPath(t, "MYPYPATH"), append(args, files...)...)
	if err != nil {
		return findings{}, err
	}
	// Status 2 is an error that kept it from going on.
	found := findings{errors: t.errorsIn(t.abs(j.folder), outputOf(result), mypyError), stopped: result.ExitCode > 1}
	if !result.OK() && len(found.errors) == 0 {
		return found, noVerdict(result)
	}
	return found, nil
}
