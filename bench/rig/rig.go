// Package rig is what the benchmarks share: the built binary, a scratch home
// folder, the Go tree and the yardstick R. It never touches the user's own
// settings or projects.
package rig

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"pith/internal/base/git"
)

// Rig is one run of a suite. Its methods end the run on a failure, since no
// figure after one could be trusted.
type Rig struct {
	Scratch string
	Env     []string
	// Pith is the binary: PITH_BENCH_BINARY if that is set, else built now.
	Pith func() string
	// GoTree is a copy of the Go distribution's source.
	GoTree func() string
	// R is the median time of one ripgrep scan of the Go tree.
	R func() time.Duration
}

type failure struct{ error }

// Must ends the run if err is not nil.
func Must(err error) {
	if err != nil {
		panic(failure{err})
	}
}

// Get is Must for a call that also gives a value.
func Get[T any](value T, err error) T {
	Must(err)
	return value
}

// With runs a suite in a scratch folder, which it then removes.
func With(run func(*Rig) error) (err error) {
	scratch, err := os.MkdirTemp("", "pith-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	r := &Rig{Scratch: scratch}
	r.Env = append(os.Environ(), "XDG_CONFIG_HOME="+filepath.Join(scratch, "config"), "XDG_CACHE_HOME="+filepath.Join(scratch, "cache"))
	r.Pith, r.GoTree = sync.OnceValue(r.build), sync.OnceValue(r.copyGoTree)
	r.R = sync.OnceValue(func() time.Duration { return r.Scan(r.GoTree()) })
	return Attempt(func() { Must(run(r)) })
}

// Attempt runs a part whose failure need not end the whole run.
func Attempt(part func()) (err error) {
	defer func() {
		if caught := recover(); caught != nil {
			failed, isFailure := caught.(failure)
			if !isFailure {
				panic(caught)
			}
			err = failed.error
		}
	}()
	part()
	return nil
}

func (r *Rig) build() string {
	if built := os.Getenv("PITH_BENCH_BINARY"); built != "" {
		return built
	}
	binary := filepath.Join(r.Scratch, "pith")
	Run(exec.Command("go", "build", "-o", binary, "pith/cmd/pith"))
	return binary
}

func (r *Rig) copyGoTree() string {
	root := strings.TrimSpace(Run(exec.Command("go", "env", "GOROOT")).Output)
	return r.Copy(filepath.Join(root, "src"), "go")
}

// Copy copies a tree into the scratch folder. It waits until the copies are old
// enough for their times to be trusted, as the files of a real project are.
func (r *Rig) Copy(tree, name string) string {
	copied := filepath.Join(r.Scratch, name)
	Must(os.CopyFS(copied, os.DirFS(Get(filepath.EvalSymlinks(tree)))))
	time.Sleep(2 * time.Second)
	return copied
}

// Scan is the median time of `rg -c ServeHTTP` over a tree in the page cache.
func (r *Rig) Scan(tree string) time.Duration {
	return Median(Repeat(11, func() time.Duration {
		return RunAny(r.Command(tree, "rg", "-c", "ServeHTTP", ".")).Time
	}))
}

// Command prepares a program, "pith" or another, to run in dir.
func (r *Rig) Command(dir, program string, args ...string) *exec.Cmd {
	if program == "pith" {
		program = r.Pith()
	}
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = dir, r.Env
	return cmd
}

// Ran is what a program printed, and what it cost from start to exit.
type Ran struct {
	Output, Errors string
	Code           int
	Time           time.Duration
	CPU            time.Duration // with that of the children that it waited for
	PeakMemory     int64         // bytes; 0 where the system does not say
}

// Run runs a command that must succeed.
func Run(cmd *exec.Cmd) Ran {
	ran := RunAny(cmd)
	if ran.Code != 0 {
		Must(fmt.Errorf("%s: exit %d: %s%s", cmd, ran.Code, ran.Output, ran.Errors))
	}
	return ran
}

// RunAny runs a command that may fail.
func RunAny(cmd *exec.Cmd) Ran {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	start := time.Now()
	err := cmd.Run()
	elapsed := time.Since(start)
	if exit := new(exec.ExitError); !errors.As(err, &exit) {
		Must(err)
	}
	return Ran{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode(), elapsed, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), peakMemory(cmd.ProcessState)}
}

// Repeat measures something count times.
func Repeat[T any](count int, measure func() T) []T {
	measured := make([]T, count)
	for i := range measured {
		measured[i] = measure()
	}
	return measured
}

// Percentile is the value that share of the values do not exceed.
func Percentile[T ~int | ~int64 | ~float64](values []T, share float64) T {
	return slices.Sorted(slices.Values(values))[min(int(share*float64(len(values))), len(values)-1)]
}

// Median is the middle value.
func Median[T ~int | ~int64 | ~float64](values []T) T { return Percentile(values, 0.5) }

// StateDir is where pith keeps the state and caches of a root that is a plain
// folder or the top of a checkout.
func StateDir(root string) string {
	if folders, found := git.FoldersAt(root); found {
		return filepath.Join(folders.Own, "pith")
	}
	return filepath.Join(root, ".pith")
}

// DiskSize is the bytes of all the files under dir.
func DiskSize(dir string) (size int64) {
	_ = filepath.Walk(dir, func(_ string, info os.FileInfo, err error) error {
		if err == nil && info.Mode().IsRegular() {
			size += info.Size()
		}
		return nil
	})
	return size
}
