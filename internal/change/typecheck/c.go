package typecheck

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/shell"

	"pith/internal/base/parallel"
	"pith/internal/base/proc"
	"pith/internal/base/text"
	"pith/internal/base/words"
	"pith/internal/change/cmdline"
)

// CompilerName is the Checker of a run by compile_commands.json.
const CompilerName = "compile_commands.json"

const compileCommands = "compile_commands.json build/compile_commands.json *build*/compile_commands.json build/*/compile_commands.json out/compile_commands.json"

var (
	compilerError = regexp.MustCompile(`(?m)^(\S[^\n]*?):(\d+):(?:(\d+):)? (?:fatal )?error: (.*)`)
	// includedHeader is a line of what -H prints.
	includedHeader = regexp.MustCompile(`(?m)^\.+[!x]? (.+)$`)
)

// unit is one entry of compile_commands.json.
type unit struct {
	Directory, File, Command string
	Arguments                []string
}

func prepareC(j *job) error {
	j.Checker = CompilerName
	database := j.hasAny(j.folder, compileCommands)
	if database == "" {
		return errors.New("there is no compile_commands.json; CMake writes one with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
	}
	var units []unit
	if content, _, _ := text.Decode(j.text(database)); json.Unmarshal(content, &units) != nil {
		return fmt.Errorf("%s is not a JSON list of commands", database)
	}
	units = slices.DeleteFunc(units, func(u unit) bool {
		return !j.whole && !slices.Contains(j.files, tree{root: j.Root}.pathOf(u.Directory, u.File))
	})
	for i := range units {
		if units[i].Arguments = units[i].syntaxOnly(); len(units[i].Arguments) < 2 {
			return fmt.Errorf("%s has no usable command for %s", database, units[i].File)
		}
	}
	if len(units) > 0 {
		j.Command = "(cd " + cmdline.Join(units[0].Directory) + " && " + cmdline.Join(units[0].Arguments...) + ")"
	}
	j.check = func(ctx context.Context, t tree) (findings, error) { return j.compile(ctx, t, units) }
	return j.needsTrust()
}

// syntaxOnly is the unit's command without the options that write a file.
func (u unit) syntaxOnly() (kept []string) {
	arguments := u.Arguments
	if len(arguments) == 0 {
		arguments, _ = shell.Fields(u.Command, func(string) string { return "" })
	}
	for i := 0; i < len(arguments); i++ {
		if words.Among(arguments[i], "-o -MF -MT -MQ -MJ") {
			i++
		} else if !words.Among(arguments[i], "-c -MD -MMD -MP") && !strings.HasPrefix(arguments[i], "-Wp,-M") && !strings.Contains(arguments[i], "-color") {
			kept = append(kept, arguments[i])
		}
	}
	return append(kept, "-fsyntax-only")
}

func (j *job) compile(ctx context.Context, t tree, units []unit) (findings, error) {
	results, started := make([]proc.Result, len(units)), time.Now()
	err := parallel.Each(ctx, len(units), func(i int) (err error) {
		if time.Since(started) > j.Timeout {
			return fmt.Errorf("took over %v; raise timeout", j.Timeout)
		}
		program := units[i].Arguments[0]
		if path.Base(program) != program && !filepath.IsAbs(program) {
			program = filepath.Join(units[i].Directory, program)
		}
		command := proc.Command{Program: program, Args: append(units[i].Arguments[1:], "-H"), Dir: units[i].Directory, Env: []string{"LC_ALL=C"}}
		results[i], err = j.startIn(ctx, command)
		return err
	})
	if j.DurationMS += time.Since(started).Milliseconds(); err != nil {
		return findings{}, err
	}
	found := findings{read: map[string]bool{}, whyUnread: "no entry compiles or includes it"}
	for i, result := range results {
		folder, output := units[i].Directory, outputOf(result)
		problems := t.errorsIn(folder, output, compilerError)
		if !result.OK() && len(problems) == 0 {
			return found, noVerdict(result)
		}
		found.errors, found.stopped = append(found.errors, problems...), found.stopped || strings.Contains(output, "fatal error: ")
		found.read[t.pathOf(folder, units[i].File)] = true
		for _, header := range includedHeader.FindAllStringSubmatch(output, -1) {
			if slices.ContainsFunc(j.Files, func(file string) bool { return path.Base(file) == filepath.Base(header[1]) }) {
				found.read[t.pathOf(folder, header[1])] = true
			}
		}
	}
	found.unread = slices.DeleteFunc(slices.Clone(j.Files), func(file string) bool { return found.read[file] })
	return found, nil
}
