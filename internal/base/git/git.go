// Package git reads a repository's state and history through the git program.
// It never lets the repository's own config start a program or reach the
// network, and it takes no lock that could get in the way of the user's git.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"pith/internal/base/proc"
	"pith/internal/base/text"
)

// The reasons for which git has nothing to say about a folder.
var (
	ErrNoGit        = errors.New("git is not installed, or not on PATH")
	ErrNoRepository = errors.New("not a git repository")
	ErrNoCommits    = errors.New("the repository has no commits yet")
)

// Unavailable reports whether err only means that there is no history to read.
func Unavailable(err error) bool {
	return errors.Is(err, ErrNoGit) || errors.Is(err, ErrNoRepository) || errors.Is(err, ErrNoCommits)
}

// Error is a git command that ran and failed.
type Error struct {
	Command  string
	ExitCode int
	Message  string
}

func (e *Error) Error() string {
	return fmt.Sprintf("git %s: %s (exit %d)", e.Command, e.Message, e.ExitCode)
}

// Repo is a repository seen from a root, which may be one of its subfolders.
// Paths, in and out, are slash-separated and relative to that root.
type Repo struct {
	root    string
	top     string // of the work tree
	prefix  string // from the top of the work tree to root: "" or "a/b/"
	folders Folders
}

// Open finds the repository that holds root. It runs nothing, so it is cheap.
func Open(root string) (*Repo, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	if root, err = filepath.EvalSymlinks(root); err != nil {
		return nil, err
	}
	prefix := ""
	for top := root; ; top = filepath.Dir(top) {
		if folders, ok := FoldersAt(top); ok {
			return &Repo{root: root, top: top, prefix: prefix, folders: folders}, nil
		}
		if top == filepath.Dir(top) {
			return nil, ErrNoRepository
		}
		prefix = filepath.Base(top) + "/" + prefix
	}
}

// Run runs a git command that only reads, in the root, and returns its output.
// Pass any revision from outside through Resolve first, and put paths after "--".
// A diff against the work tree may name a file that was only touched.
func (r *Repo) Run(ctx context.Context, command string, args ...string) ([]byte, error) {
	var filters []setting
	if !leavesWorkTreeAlone(command) {
		var err error
		if filters, err = r.disabledFilters(ctx); err != nil {
			return nil, err
		}
	}
	return r.run(ctx, filters, command, args...)
}

func (r *Repo) run(ctx context.Context, extra []setting, command string, args ...string) ([]byte, error) {
	program, err := proc.LookPath("git")
	if err != nil {
		return nil, ErrNoGit
	}
	options, environment := overrides(extra)
	cmd := exec.CommandContext(ctx, program, slices.Concat([]string{"--no-pager"}, options, []string{command}, safeFlags(command), args)...)
	cmd.Dir = r.root
	// The config could name any folder as the work tree.
	cmd.Env = append(environment, "GIT_WORK_TREE="+r.top)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	var exit *exec.ExitError
	if !errors.As(err, &exit) {
		return output, err
	}
	message := text.FirstLine(stderr.String())
	if strings.HasPrefix(message, "fatal: not a git repository") {
		return nil, ErrNoRepository
	}
	if strings.Contains(stderr.String(), "safe.directory") { // the remedy is on the last line
		message = text.OneLine(stderr.String())
	}
	return output, &Error{Command: command, ExitCode: exit.ExitCode(), Message: strings.TrimPrefix(message, "fatal: ")}
}

// runPairing is Run with renames paired. Pairing an edited file reads its old text,
// which a partial clone may lack; then only the files that kept their text are paired.
func (r *Repo) runPairing(ctx context.Context, command string, args ...string) ([]byte, error) {
	output, err := r.Run(ctx, command, append([]string{"--find-renames"}, args...)...)
	if _, failed := errors.AsType[*Error](err); failed {
		return r.Run(ctx, command, append([]string{"--find-renames=100%"}, args...)...)
	}
	return output, err
}

// foundNothing reports whether git ended with its status for "no match".
func foundNothing(err error) bool {
	var failure *Error
	return errors.As(err, &failure) && failure.ExitCode == 1
}

// fields splits the output of a command that ran with -z.
func fields(output []byte) []string {
	return strings.FieldsFunc(string(output), func(r rune) bool { return r == 0 })
}
