package typecheck

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pith/internal/base/proc"
	"pith/internal/base/text"
	"pith/internal/base/workspace"
	"pith/internal/change/cmdline"
)

// tree is the state of the project that a checker is to read.
type tree struct {
	root string
	// args and env make the checker see the base commit.
	args, env []string
	// aliases gives the file that each stand-in is for.
	aliases map[string]string
	isBase  bool
}

// show records the checker's name, and the command that a user would type for it.
func (j *job) show(checker string, command ...string) {
	j.Checker, j.Command = checker, cmdline.Join(command...)
	if j.folder != "." {
		j.Command = "(cd " + cmdline.Join("./"+j.folder) + " && " + j.Command + ")"
	}
}

// fromPath takes the job's program from the caller's PATH.
func (j *job) fromPath(name string) (err error) {
	if j.program, err = proc.LookPathIn(j.Env, name); err != nil {
		return fmt.Errorf("%s is not on PATH", name)
	}
	return nil
}

// needsTrust is the error of a checker that would run the project's code, if it may not.
func (j *job) needsTrust() error {
	if j.Untrusted != nil {
		return fmt.Errorf("%s may run the project's code, and %w", j.Checker, j.Untrusted)
	}
	return nil
}

// installed finds a program of the project's own, in some subfolders of the
// job's folder or of one above. It gives its path from the job's folder too.
func (j *job) installed(name string, subfolders ...string) (program, typed string) {
	for folder := range above(path.Join(j.folder, name)) {
		for _, subfolder := range subfolders {
			candidate := j.abs(path.Join(folder, subfolder, name))
			if program, err := proc.LookPath(candidate); err == nil {
				typed, _ = filepath.Rel(j.abs(j.folder), candidate)
				if typed == name {
					typed = "./" + name
				}
				return program, filepath.ToSlash(typed)
			}
		}
	}
	return "", ""
}

// start runs the job's program in its folder of a tree, to the end.
func (j *job) start(ctx context.Context, t tree, env []string, args ...string) (proc.Result, error) {
	result, err := j.startIn(ctx, proc.Command{Program: j.program, Args: args, Dir: t.abs(j.folder), Env: slices.Concat(env, t.env)})
	j.DurationMS += result.Duration.Milliseconds()
	return result, err
}

func (j *job) startIn(ctx context.Context, command proc.Command) (proc.Result, error) {
	const mostOutput = 256 << 20
	command.Inherit, command.Timeout, command.MaxOutput = j.Env, j.Timeout, mostOutput
	command.Env = append(command.Env, "NO_COLOR=1", "PYTHONDONTWRITEBYTECODE=1")
	result, err := proc.Run(ctx, command)
	switch {
	case err != nil:
		return result, fmt.Errorf("did not run: %w", err)
	case result.TimedOut:
		return result, fmt.Errorf("took over %v; raise timeout", command.Timeout)
	case result.Truncated:
		return result, fmt.Errorf("printed over %d MB", mostOutput>>20)
	}
	return result, nil
}

func (t tree) abs(file string) string { return filepath.Join(t.root, filepath.FromSlash(file)) }

// pathOf turns a path that a checker printed in a folder into one from the root.
// One outside the root stays absolute.
func (t tree) pathOf(folder, printed string) string {
	if !filepath.IsAbs(printed) {
		printed = filepath.Join(folder, printed)
	}
	printed = cmp.Or(t.aliases[printed], printed)
	for _, spelling := range []string{printed, workspace.RealPath(printed)} {
		if inside, within := workspace.Within(t.root, spelling); within {
			return filepath.ToSlash(inside)
		}
	}
	return printed
}

func outputOf(result proc.Result) string {
	return strings.ReplaceAll(string(result.Stdout)+"\n"+string(result.Stderr), "\r\n", "\n")
}

// errorsIn reads output by a pattern whose groups are path, line, column and message.
func (t tree) errorsIn(folder, output string, pattern *regexp.Regexp) (found []Error) {
	for _, match := range pattern.FindAllStringSubmatch(output, -1) {
		problem := Error{Path: t.pathOf(folder, match[1])}
		problem.Line, _ = strconv.Atoi(match[2])
		problem.Column, _ = strconv.Atoi(cmp.Or(match[3], "1"))
		// A message that names a file must read the same in the copy of the base commit.
		problem.Message = strings.ReplaceAll(text.OneLine(match[4]), filepath.ToSlash(t.root)+"/", "")
		found = append(found, problem)
	}
	return found
}

var complaint = regexp.MustCompile(`(?im)^.*(?:error|went wrong:\n).*`)

// noVerdict is for a checker that failed, and named no error in a file.
func noVerdict(result proc.Result) error {
	output := outputOf(result)
	reason := cmp.Or(text.OneLine(complaint.FindString(string(result.Stderr))), text.OneLine(complaint.FindString(output)), text.FirstLine(output))
	return fmt.Errorf("ended with status %d and no verdict: %s", result.ExitCode, text.Shorten(reason, 240))
}

// byPattern is the check of a program that prints its errors as text.
func (j *job) byPattern(ctx context.Context, t tree, pattern *regexp.Regexp, env []string, args ...string) (findings, error) {
	result, err := j.start(ctx, t, env, args...)
	if err != nil || result.OK() {
		return findings{}, err
	}
	found := findings{errors: t.errorsIn(t.abs(j.folder), outputOf(result), pattern), stopped: true}
	if len(found.errors) == 0 {
		return found, noVerdict(result)
	}
	return found, nil
}
