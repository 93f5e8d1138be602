// Package guard tells a catastrophic or risky shell command from an ordinary
// one, by reading it. It catches accidents and is no sandbox: it never runs a
// command, changes one, or looks into a script file.
package guard

import (
	"cmp"
	"slices"
	"strings"

	"pith/internal/base/environ"
	"pith/internal/base/words"
	"pith/internal/change/cmdline"
)

// Place is where a command would run.
type Place struct {
	Dir string
	// Env gives the command's variables, and the home folder to protect.
	Env []string
	// Roots are the project's folders: its root, and a linked worktree in use.
	Roots []string

	home string
}

// Verdict is the guard's opinion. The zero value has no objection.
type Verdict struct {
	// Refusal completes "this command would ...".
	Refusal  string
	Warnings []string
}

// Check gives the verdict on a command line.
func Check(command string, place Place) Verdict {
	place.home = environ.Home(place.Env)
	script := cmdline.Parse(command, place.Dir, append(slices.Clip(place.Env), "HOME="+place.home))
	if script.Multiplies {
		return Verdict{Refusal: forkBomb}
	}
	var verdict Verdict
	for _, call := range script.Calls {
		if refusal := cmp.Or(place.removal(call), diskDamage(call), endlessForks(call)); refusal != "" {
			return Verdict{Refusal: refusal}
		}
		if warning := risk(call); warning != "" && !slices.Contains(verdict.Warnings, warning) {
			verdict.Warnings = append(verdict.Warnings, warning)
		}
	}
	if script.Problem != nil {
		verdict.Warnings = append(verdict.Warnings, "the guard could not read past "+script.Problem.Error())
	}
	return verdict
}

const forkBomb = "start processes without end (a fork bomb)"

// endlessForks knows the usual one-line fork bombs of other languages.
func endlessForks(call *cmdline.Call) string {
	if !words.Among(strings.TrimRight(call.Program, "0123456789."), "perl python ruby") {
		return ""
	}
	code := strings.Join(strings.Fields(strings.Join(call.Args, "")), "")
	for _, bomb := range []string{"forkwhilefork", "forkwhile1", "whileTrue:os.fork()", "while1:os.fork()", "loop{fork"} {
		if strings.Contains(code, bomb) {
			return forkBomb
		}
	}
	return ""
}
