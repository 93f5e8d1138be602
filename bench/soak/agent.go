package soak

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"
)

// An agent owns one source file and one line of the counters' file, so it always
// knows the right answer about them. Each of its calls goes to any process.
type agent struct {
	*soak
	id     int
	random *rand.Rand

	version             int // of its source file
	count, acknowledged int // edits made, and those of them that were answered
	facts               []string
	pairs               [2]*pair // in the first project, and in the second
}

// move does one thing, chosen by its share of a thousand.
func (a *agent) move() error {
	choice := a.random.IntN(1000)
	for _, move := range []struct {
		share int
		do    func() error
	}{{3, a.rebase}, {2, a.clean}, {7, a.remember}, {20, a.batch}, {45, a.edit}, {80, a.wander}, {150, a.save}} {
		if choice -= move.share; choice < 0 {
			return move.do()
		}
	}
	return a.look()
}

// call sends one call in 100 to a command. Server 0 is never killed, so that its
// growth can be measured.
func (a *agent) call(tool string, args arguments) (string, error) {
	r, chosen := request{tool: tool, args: args}, a.random.IntN(serverCount)
	send, killOdds, killWithin := a.servers[chosen].call, 1000, 3*time.Millisecond
	if tool == "edit" || tool == "memory" {
		killOdds = 25
	}
	if args["symbol"] != nil || args["pattern"] != nil {
		killOdds, killWithin = 5, 30*time.Millisecond
	}
	if a.random.IntN(100) == 0 {
		send, killOdds, killWithin = a.command, 8, 40*time.Millisecond
	} else if chosen == 0 {
		killOdds = 0
	}
	if killOdds > 0 && a.random.IntN(killOdds) == 0 {
		r.killAfter = 1 + time.Duration(a.random.Int64N(int64(killWithin)))
	}
	if a.calls.Add(1)%max(a.wanted/sampleCount, 1) == 0 {
		a.gauges.sample(a.servers[0].processID(), a.project.path(".git/pith/cache"))
	}
	return send(r)
}

// expect asks about a file, whose one name with this prefix must be the current one.
func (a *agent) expect(file, prefix string, version int) error {
	name := versioned(prefix, version)
	questions := []request{
		{tool: "search", args: arguments{"query": name}},
		{tool: "search", args: arguments{"query": prefix + `\d+`, "action": "exact"}},
		{tool: "search", args: arguments{"query": name, "action": "exact"}},
		{tool: "find_symbol", args: arguments{"name_path": name}},
		{tool: "read", args: arguments{"file_path": file}},
		{tool: "compress", args: arguments{"file_path": file}},
	}
	question := questions[a.random.IntN(len(questions))]
	reply, err := a.call(question.tool, question.args)
	// The parenthesis tells the file's own text from an echo of the question.
	if err == nil && (!strings.Contains(reply, name+"(") || strings.Count(reply, prefix) != strings.Count(reply, name)) {
		return fmt.Errorf("stale: %s holds %s, but %s %v answered:\n%s", file, name, question.tool, question.args, reply)
	}
	return err
}

func (a *agent) look() error { return a.expect(sourceOf(a.id), prefixOf(a.id), a.version) }

// save changes the agent's file behind pith's back, as editors do: in place,
// keeping its size, or by a rename.
func (a *agent) save() error {
	a.version++
	path := a.project.path(sourceOf(a.id))
	written := []string{path, a.project.path(fmt.Sprint(".git/saving-", a.id))}[a.random.IntN(2)]
	err := os.WriteFile(written, []byte(source(sourceOf(a.id), versioned(prefixOf(a.id), a.version))), 0o644)
	if err := errors.Join(err, os.Rename(written, path)); err != nil {
		return err
	}
	return a.look()
}

func (a *agent) edit() error {
	if err := a.checkCounter(a.count); err != nil {
		return err
	}
	_, err := a.call("edit", arguments{"file_path": countersFile, "old_string": counter(a.id, a.count), "new_string": counter(a.id, a.count+1)})
	if err == nil {
		a.acknowledged++
	}
	if err == nil || errors.Is(err, errKilled) && a.checkCounter(a.count+1) == nil {
		a.count++
	}
	return err
}

func (a *agent) checkCounter(count int) error {
	counters, err := os.ReadFile(a.project.path(countersFile))
	if err == nil && !slices.Contains(strings.Split(string(counters), "\n"), counter(a.id, count)) {
		return fmt.Errorf("lost a write: %q is not in\n%s", counter(a.id, count), counters)
	}
	return err
}

func (a *agent) remember() error {
	fact := fmt.Sprintf("Batch %x ships from depot %x", a.random.Uint64(), a.random.Uint64())
	_, err := a.call("memory", arguments{"action": "add", "fact": fact})
	if err == nil {
		a.facts = append(a.facts, fact)
	}
	return err
}

// rebase rewrites the library while the other agents go on.
func (a *agent) rebase() error {
	if !a.project.rebasing.TryLock() {
		return nil
	}
	defer a.project.rebasing.Unlock()
	if err := a.project.rebase(); err != nil {
		return err
	}
	return a.expect(releaseFile, releasePrefix, a.project.release)
}

// wander makes a call that must only succeed, also in the middle of a rebase.
func (a *agent) wander() error {
	requests := []request{
		{tool: "search", args: arguments{"query": "shelf weight"}},
		{tool: "search", args: arguments{"query": "library", "action": "files"}},
		{tool: "impact", args: arguments{"target": "shelf_weight_199"}},
		{tool: "get_depends", args: arguments{"target": "shelf_weight_198"}},
		{tool: "get_baseline", args: arguments{}},
		{tool: "memory", args: arguments{"action": "recall", "query": "depot"}},
		{tool: "edits", args: arguments{"action": "history"}},
		{tool: "control", args: arguments{"action": "set_priority", "target": "library", "value": "2", "scope": "call"}},
		{tool: "shell", args: arguments{"cmd": "echo ready", "log": false}},
	}
	chosen := requests[a.random.IntN(len(requests))]
	_, err := a.call(chosen.tool, chosen.args)
	return err
}
