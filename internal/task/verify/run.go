package verify

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"pith/internal/base/environ"
	"pith/internal/base/proc"
	"pith/internal/base/secret"
	"pith/internal/base/source"
	"pith/internal/base/text"
	"pith/internal/base/words"
	"pith/internal/change/cmdline"
	"pith/internal/change/filter"
	"pith/internal/change/shell"
	"pith/internal/change/testlog"
	"pith/internal/change/typecheck"
	"pith/internal/change/validate"
	"pith/internal/find/callgraph"
	"pith/internal/find/testcmd"
)

// TestRun is one test command that was run.
type TestRun struct {
	Command string `json:"command"`
	// Status is ok, FAIL, or "not run" if the runner is missing, found no test or ran out of time.
	Status     string    `json:"status"`
	DurationMS int64     `json:"duration_ms"`
	Failed     int       `json:"failed,omitempty"`
	Failures   []Failure `json:"failures,omitempty"`
	// Output is what matters of the output, if no failed test could be read from it.
	Output string `json:"output,omitempty"`
	// IsSuite says that the command runs all the tests of its module.
	IsSuite bool `json:"whole_suite,omitempty"`
}

// Failure is a test that failed, with its innermost frame in the project.
type Failure struct {
	ID      string `json:"id"`
	Rerun   string `json:"rerun,omitempty"`
	Message string `json:"message"`
	Path    string `json:"path,omitempty"`
	Line    int    `json:"line,omitempty"`
	Source  string `json:"source,omitempty"`
}

// whyNoTests says what keeps every test from running, if anything does.
func (c *check) whyNoTests() string {
	if refusal := cmp.Or(c.Programs.Forbidden, c.Programs.Untrusted); refusal != nil {
		return "they run the project's code, and " + refusal.Error()
	}
	if slices.ContainsFunc(c.Result.Files, func(v validate.Verdict) bool {
		return v.Status == validate.Fail && c.isProgram(v.Path) && !c.isFixture(v.Path)
	}) {
		return "mend the syntax first"
	}
	// Python and JavaScript run whatever their types are.
	if slices.ContainsFunc(c.Checkers, func(run typecheck.Run) bool {
		return len(run.Errors) > 0 && !words.Among(run.Checker, "pyright mypy tsc vue-tsc")
	}) {
		return "the code does not compile"
	}
	return ""
}

// runTests goes from the nearest tests to the rest, and then to the suites. It
// ends with the first of these that fails, as the agent then has work to do.
func (c *check) runTests(ctx context.Context, view *source.View, reaching []callgraph.Test, suites []testcmd.Command) error {
	tests := c.Result.Tests
	if tests.NotRun = c.whyNoTests(); tests.NotRun != "" {
		return nil
	}
	deadline, stages := time.Now().Add(c.Timeout), nearestFirst(reaching)
	if len(suites) > 0 && len(stages) > 0 {
		stages = stages[:1] // the suites have the rest
	}
	for i, stage := range append(stages, nil) {
		commands, isSuite := suites, stage == nil
		if !isSuite {
			commands, _ = testcmd.For(view, stage, mostSelectorsRun)
		}
		for n := 0; n < len(commands); n++ {
			run, exitCode, err := c.runOne(ctx, view, commands[n], time.Until(deadline))
			if err != nil {
				return err
			}
			// pytest runs nothing if it lacks one id, such as that of a test which only subclasses run.
			if files := pytestID.ReplaceAllString(commands[n].Line, ""); exitCode == pytestUsageError && files != commands[n].Line {
				files = strings.Join(slices.Compact(strings.Split(files, " ")), " ") // it runs a file as often as it is named
				commands = append(commands, testcmd.Command{Folder: commands[n].Folder, Line: files})
				continue
			}
			run.IsSuite = isSuite
			tests.Runs = append(tests.Runs, run)
			if run.Status == Fail && (n+1 < len(commands) || i+1 < len(stages) || !isSuite && len(suites) > 0) {
				tests.NotRun = cmp.Or(tests.NotRun, "they wait until these pass")
			} else if time.Now().After(deadline) && run.Status == NotRun {
				tests.NotRun = fmt.Sprintf("they took over %v; raise timeout", c.Timeout)
			}
			if tests.NotRun != "" || run.Status == Fail {
				return nil
			}
		}
	}
	return nil
}

func (c *check) isFixture(file string) bool {
	return source.IsTest(path.Dir(file)+"/x") && !source.IsTest(path.Base(file))
}

const pytestUsageError = 4

var pytestID = regexp.MustCompile(`(?:::[\w.]+)+`)

// nearestFirst splits off the nearest tests, if that leaves enough to be worth a second start of the runner.
func nearestFirst(tests []callgraph.Test) [][]callgraph.Test {
	const few = 20
	if len(tests) == 0 {
		return nil
	}
	cut := slices.IndexFunc(tests, func(test callgraph.Test) bool {
		return test.Depth > max(tests[0].Depth, 1) || test.Certain != tests[0].Certain
	})
	if cut < 0 || len(tests)-cut < few && !slices.ContainsFunc(tests[cut:], func(test callgraph.Test) bool { return test.Symbol == nil }) {
		return [][]callgraph.Test{tests}
	}
	return [][]callgraph.Test{tests[:cut], tests[cut:]}
}

// spell writes commands for the caller's shell, which may know Python only as python3.
func (c *check) spell(commands []testcmd.Command) (lines []string) {
	for _, command := range commands {
		if rest, isPython := strings.CutPrefix(command.Line, "python "); isPython {
			if _, err := proc.LookPathIn(c.Programs.Env, "python"); err != nil {
				command.Line = "python3 " + rest
			}
		}
		lines = append(lines, command.String())
	}
	return lines
}

var noRunner = regexp.MustCompile(`(?m)^\S*python\S*: No module named \w+$|npx canceled due to missing packages|npm (?:error|ERR!) canceled`)

func (c *check) runOne(ctx context.Context, view *source.View, command testcmd.Command, timeout time.Duration) (run TestRun, exitCode int, err error) {
	const mostFailures, outputTokens, notFound = 10, 500, 127
	run.Command = c.spell([]testcmd.Command{command})[0]
	// npx must not fetch a runner, and Python takes a .pyc for fresh after an edit within its second.
	env := append(slices.Clip(c.Programs.Env), "npm_config_yes=false", "PYTHONDONTWRITEBYTECODE=1", "NO_COLOR=1")
	// pytest takes longer to describe a failure than to run most tests.
	env = append(env, fmt.Sprintf("PYTEST_ADDOPTS=%s --maxfail=%d", environ.Get(c.Programs.Env, "PYTEST_ADDOPTS"), mostFailures))
	if c.Programs.Offline {
		env = append(env, "GOPROXY=off", "CARGO_NET_OFFLINE=true")
	}
	process, err := shell.Start(ctx, shell.Command{Line: run.Command + " 2>&1", Dir: view.Root(), Env: env, Timeout: max(timeout, time.Millisecond), Archive: c.Archive})
	if err != nil {
		return run, 0, err
	}
	process.Wait()
	result, err := process.Collect(ctx, false)
	if err != nil {
		return run, 0, err
	}
	result.Fill(math.MaxInt32)
	run.Status, run.DurationMS, exitCode = OK, result.DurationMS, *result.ExitCode
	if exitCode != 0 {
		failures, count := testlog.Failures(result.Stdout, mostFailures)
		for _, failure := range failures {
			run.Failures = append(run.Failures, c.describe(view, command, failure))
		}
		if run.Status, run.Failed = Fail, count; strings.Contains(result.Stdout, "! stopping after ") {
			c.Result.Tests.NotRun = "pytest stopped at " + text.Plural(count, "failure")
		}
	}
	if run.Failed == 0 && (result.TimedOut || exitCode == notFound || testlog.RanNothing(result.Stdout) || exitCode != 0 && noRunner.MatchString(result.Stdout)) {
		run.Status = NotRun
	}
	if run.Status != OK && run.Failed == 0 {
		report, err := c.Archive.Summarise(ctx, strings.NewReader(result.Stdout), filter.Options{}, outputTokens)
		if err != nil {
			return run, 0, err
		}
		run.Output = strings.TrimSpace(report.Text + "\n" + report.Omitted)
	}
	return run, exitCode, ctx.Err()
}

// runner matches the part of a command that starts its runner.
var runner = regexp.MustCompile(`^(?:go test|\S+ (?:-m \w+|manage\.py test)|cargo test(?: --lib| --tests| --test \S+)?|npx vitest run|npx \w+|npm test --silent -- \S+|node --test|mvn test)`)

func (c *check) describe(view *source.View, command testcmd.Command, found testlog.Failure) Failure {
	const around = 2
	failure := Failure{ID: found.ID, Message: secret.Mask(strings.Join(found.Message, "\n"))}
	if start := runner.FindString(command.Line); start != "" && len(found.Selector) > 0 {
		rerun := testcmd.Command{Folder: command.Folder, Line: start + strings.TrimPrefix(cmdline.Join(append([]string{"x"}, found.Selector...)...), "x")}
		if start == "node --test" {
			rerun.Line += strings.TrimPrefix(command.Line, start)
		}
		failure.Rerun = c.spell([]testcmd.Command{rerun})[0]
	}
	for _, frame := range found.Frames {
		if file := fileOf(view, command.Folder, frame.Path, found.ID); file != "" {
			failure.Path, failure.Line = file, frame.Line
			break
		}
	}
	// A Go example prints no place, so its own start stands in.
	name, _, _ := strings.Cut(found.ID, "/")
	if at := slices.IndexFunc(c.Result.Tests.Reaching, func(test Test) bool { return test.Name == name }); at >= 0 && failure.Path == "" {
		failure.Path, failure.Line = c.Result.Tests.Reaching[at].Path, c.Result.Tests.Reaching[at].Line
	}
	if failure.Path != "" {
		failure.Source = c.excerpt(failure.Path, failure.Line, around)
	}
	return failure
}

// fileOf finds the project's file that a frame means. Go and Java print only its
// name, and then the file that declares the test tells among namesakes.
func fileOf(view *source.View, folder, printed, id string) string {
	isOwn := func(file string) bool {
		_, indexed := view.File(file)
		return indexed && view.Readable(file) == nil && source.RoleOf(file)&source.Vendored == 0
	}
	if filepath.IsAbs(printed) {
		if file, err := view.Workspace.Real(printed); err == nil && isOwn(file) {
			return file
		}
		return ""
	}
	printed = filepath.ToSlash(printed)
	for _, file := range []string{path.Join(folder, printed), path.Clean(printed)} {
		if isOwn(file) && strings.Contains(printed, "/") {
			return file
		}
	}
	// With -trimpath, Go prints the module's path in place of its folder.
	if manifest, err := view.Text(path.Join(folder, "go.mod")); err == nil {
		if module := goModule.FindSubmatch(manifest); module != nil && strings.HasPrefix(printed, string(module[1])+"/") {
			if file := path.Join(folder, printed[len(module[1]):]); isOwn(file) {
				return file
			}
		}
	}
	namesakes := slices.DeleteFunc(slices.Clone(view.Paths()), func(file string) bool { return path.Base(file) != printed || !isOwn(file) })
	if name, _, _ := strings.Cut(id, "/"); len(namesakes) > 1 {
		declaring := view.FilesWith(name[strings.LastIndexAny(name, "#:")+1:])
		namesakes = slices.DeleteFunc(namesakes, func(file string) bool {
			return !slices.ContainsFunc(declaring, func(other string) bool { return path.Dir(other) == path.Dir(file) })
		})
	}
	if len(namesakes) == 1 {
		return namesakes[0]
	}
	return ""
}

var goModule = regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)

// excerpt is a line, marked, with some lines around it. With none around, it is the bare line.
func (c *check) excerpt(file string, line, around int) string {
	const longestLine = 160
	content, err := c.Verifier.Files.Text(file)
	if err != nil {
		return ""
	}
	lines := text.NewLines(content)
	if line < 1 || line > lines.Count() {
		return ""
	}
	var shown []string
	for n := max(line-around, 1); n <= min(line+around, lines.Count()); n++ {
		code := text.Shorten(secret.Mask(string(lines.Line(n))), longestLine)
		switch {
		case around == 0:
			shown = append(shown, strings.TrimSpace(code))
		case n == line:
			shown = append(shown, fmt.Sprintf("%d> %s", n, code))
		case strings.TrimSpace(code) != "":
			shown = append(shown, fmt.Sprintf("%d  %s", n, code))
		}
	}
	return strings.Join(shown, "\n")
}
