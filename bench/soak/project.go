package soak

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"pith/bench/rig"
	"pith/internal/testkit"
)

const (
	libraryFiles  = 200
	rebasedFiles  = 20
	countersFile  = "work/counters.txt"
	releaseFile   = "library/release.py"
	releasePrefix = "release_"
	// Names come round again, so that a cache keyed by content has all that it
	// can need early, and only a leak goes on growing.
	distinctVersions = 50
)

// A project is a library in git, with a branch that is rebased, and the agents'
// files, which git does not track.
type project struct {
	rig  *rig.Rig
	root string
	// second is another repository, which every process has as its second root.
	second string

	rebasing sync.Mutex
	release  int
}

// sourceOf gives half of the agents a language with a scanner, and half a grammar.
func sourceOf(agent int) string {
	return fmt.Sprintf("work/task%d.%s", agent, []string{"py", "go"}[agent%2])
}

func prefixOf(agent int) string { return fmt.Sprintf("step%c_", 'A'+agent) }

func versioned(prefix string, version int) string {
	return fmt.Sprintf("%s%02d", prefix, version%distinctVersions)
}

func counter(agent, count int) string { return fmt.Sprintf("agent %d made %d edits", agent, count) }

func source(file, function string) string {
	if strings.HasSuffix(file, ".go") {
		return "package work\n\nfunc " + function + "() int { return 1 }\n"
	}
	return "def " + function + "():\n    return 1\n"
}

func libraryPath(number int) string {
	return fmt.Sprintf("library/part%d/shelf%d.py", number/10, number)
}

func librarySource(number, release int) string {
	return fmt.Sprintf("from library.part19.shelf199 import shelf_weight_199\n\n\ndef shelf_weight_%d():\n    return shelf_weight_199() + %d\n", number, release%2)
}

func newProject(r *rig.Rig) *project {
	p := &project{rig: r, root: filepath.Join(r.Scratch, "project"), second: filepath.Join(r.Scratch, "second")}
	r.Env = append(r.Env, testkit.GitEnv...)
	for number := range libraryFiles {
		rig.Must(p.write(libraryPath(number), librarySource(number, 0)))
	}
	rig.Must(p.git("init -q -b main", "config gc.auto 0", "config maintenance.auto false", "add library", "commit -qm Start", "checkout -qb topic"))
	rig.Must(p.write("library/topic/added.py", source(".py", "added")))
	rig.Must(p.git("add library", "commit -qm Topic"))
	rig.Must(p.git("init -q ../second"))
	var counters string
	for agent := range agentCount {
		rig.Must(p.write(sourceOf(agent), source(sourceOf(agent), versioned(prefixOf(agent), 0))))
		rig.Must(errors.Join(newPair(p.root, agent).create(), newPair(p.second, agent).create()))
		counters += counter(agent, 0) + "\n"
	}
	rig.Must(p.write(countersFile, counters))
	return p
}

func (p *project) path(file string) string { return filepath.Join(p.root, file) }

func (p *project) write(file, content string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(p.path(file)), 0o755), os.WriteFile(p.path(file), []byte(content), 0o644))
}

func (p *project) git(commands ...string) error {
	for _, command := range commands {
		if output, err := p.rig.Command(p.root, "git", strings.Fields(command)...).CombinedOutput(); err != nil {
			return fmt.Errorf("git %s: %w: %s", command, err, output)
		}
	}
	return nil
}

// rebase commits a new release to main, and moves the topic onto it.
func (p *project) rebase() error {
	p.release++
	err := errors.Join(p.git("checkout -q main"), p.write(releaseFile, source(releaseFile, versioned(releasePrefix, p.release))))
	for number := range rebasedFiles {
		err = errors.Join(err, p.write(libraryPath(number), librarySource(number, p.release)))
	}
	return errors.Join(err, p.git("add library", "commit -qm Release", "checkout -q topic", "rebase -q main"))
}
