package soak

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A pair is two files that each edit changes together: one defines a function, and
// the other calls it. Each agent has one in both projects.
type pair struct {
	dir, prefix        string
	name, amount       int // the versions of the function's name, and of the number in both files
	made, acknowledged int
}

func newPair(root string, agent int) *pair {
	return &pair{dir: filepath.Join(root, "work", fmt.Sprint("pair", agent)), prefix: fmt.Sprintf("link%c_", 'A'+agent)}
}

func (p pair) function() string { return versioned(p.prefix, p.name) }
func (p pair) number() int      { return p.amount % distinctVersions }
func (p pair) callee() string   { return filepath.Join(p.dir, "callee.py") }
func (p pair) caller() string   { return filepath.Join(p.dir, "caller.py") }

func (p pair) texts() map[string]string {
	return map[string]string{
		p.callee(): fmt.Sprintf("def %s():\n    return abs(%d)\n", p.function(), p.number()),
		p.caller(): fmt.Sprintf("from .callee import %s\n\ntotal = %[1]s() + abs(%d)\n", p.function(), p.number()),
	}
}

func (p pair) create() error {
	err := errors.Join(os.MkdirAll(p.dir, 0o755), os.WriteFile(filepath.Join(p.dir, "__init__.py"), nil, 0o644))
	for path, text := range p.texts() {
		err = errors.Join(err, os.WriteFile(path, []byte(text), 0o644))
	}
	return err
}

func (p pair) check() (err error) {
	for path, want := range p.texts() {
		if got, readErr := os.ReadFile(path); string(got) != want {
			err = errors.Join(err, readErr, fmt.Errorf("half an edit, or a lost one: %s holds\n%sand not\n%s", path, got, want))
		}
	}
	return err
}

// batch renames the function or rewrites both numbers by a pattern, in either project.
func (a *agent) batch() error {
	project := a.random.IntN(len(a.pairs))
	now := a.pairs[project]
	next := *now
	var args arguments
	if a.random.IntN(2) == 0 {
		next.name++
		args = arguments{"file_path": now.callee(), "symbol": now.function(), "rename_to": next.function()}
	} else {
		next.amount++
		args = arguments{"file_path": now.dir, "pattern": "abs($N)", "new_string": fmt.Sprintf("abs(%d)", next.number())}
	}
	_, err := a.call("edit", args)
	if next.made++; err == nil {
		next.acknowledged++
	} else if !errors.Is(err, errKilled) {
		return err
	}
	// After a kill, the next call must find the files all old or all new.
	var reply string
	lookErr := errKilled
	for errors.Is(lookErr, errKilled) {
		reply, lookErr = a.call("search", arguments{"query": now.prefix + `\d+\(`, "action": "exact", "path": now.dir})
	}
	if err == nil || next.check() == nil {
		*now = next
	}
	if lookErr == nil && strings.Count(reply, now.function()+"(") != 2 {
		lookErr = fmt.Errorf("stale: both files of %s hold %s, but search answered:\n%s", now.dir, now.function(), reply)
	}
	return errors.Join(lookErr, now.check())
}

// clean has git remove all that it does not track, but for the agents' own files.
func (a *agent) clean() error {
	if !a.project.rebasing.TryLock() {
		return nil
	}
	defer a.project.rebasing.Unlock()
	const file, prefix = "build/output.py", "leftover_"
	if err := a.project.write(file, source(file, versioned(prefix, 0))); err != nil {
		return err
	}
	if err := a.expect(file, prefix, 0); err != nil {
		return err
	}
	if err := a.project.git("clean -qffdx -e /work"); err != nil {
		return err
	}
	a.cleans.Add(1)
	reply, err := a.call("search", arguments{"query": prefix + `\d+`, "action": "exact"})
	if err == nil && strings.Contains(reply, file) {
		return fmt.Errorf("stale: git clean removed %s, but search answered:\n%s", file, reply)
	}
	return err
}
