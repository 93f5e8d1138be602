package proc

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"pith/internal/base/environ"
)

// LookPath finds a program in the absolute folders of PATH. A relative entry or
// name would let a repository supply the program. The error for an absent one
// wraps exec.ErrNotFound.
func LookPath(program string) (string, error) { return LookPathIn(os.Environ(), program) }

// LookPathIn is LookPath with the PATH of another environment.
func LookPathIn(env []string, program string) (string, error) {
	if filepath.IsAbs(program) {
		return exec.LookPath(program)
	}
	if filepath.Base(program) != program {
		return "", fmt.Errorf("%q is not a program's name: give a name on PATH or an absolute path", program)
	}
	for _, folder := range absolutePath(env) {
		if path, err := exec.LookPath(filepath.Join(folder, program)); err == nil {
			return path, nil
		}
	}
	return "", &exec.Error{Name: program, Err: exec.ErrNotFound}
}

func absolutePath(env []string) []string {
	return slices.DeleteFunc(filepath.SplitList(environ.Get(env, "PATH")), func(folder string) bool { return !filepath.IsAbs(folder) })
}

// environment also keeps relative folders from the child's PATH, since a script
// finds its interpreter there.
func (c Command) environment() []string {
	inherited := slices.Clone(c.Inherit)
	if filepath.IsAbs(c.Dir) && runtime.GOOS != "windows" {
		inherited = append(inherited, "PWD="+c.Dir) // os/exec sets it only in pith's own environment
	}
	if path := absolutePath(inherited); len(path) > 0 {
		inherited = append(inherited, "PATH="+strings.Join(path, string(filepath.ListSeparator)))
	}
	for _, change := range c.Env {
		name, _, sets := strings.Cut(change, "=")
		if sets {
			inherited = append(inherited, change) // os/exec lets the last one win
			continue
		}
		inherited = slices.DeleteFunc(inherited, func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
	}
	return slices.DeleteFunc(inherited, isOwnCredential)
}

func isOwnCredential(entry string) bool {
	name, _, _ := strings.Cut(entry, "=")
	name = strings.ToUpper(name)
	return strings.HasPrefix(name, "PITH_") && (strings.HasSuffix(name, "_TOKEN") || strings.HasSuffix(name, "_KEY"))
}
