package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/syntax"

	"pith/internal/change/shell"
	"pith/internal/tool"
)

func (a *app) runCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "run [flags] -- CMD...",
		Short: "Run a command as the shell tool does, and exit with its status.",
		Long: "One word is a shell command line; several are a program and its arguments. It runs in the working folder. " +
			"What is printed is for reading: to keep exact output, put the redirection inside the command line.",
		Example: examples("pith run -- go test ./...", "pith run --timeout 600 -- 'make && make check'"),
		Args:    cobra.MinimumNArgs(1),
	}
	command.Flags().SetInterspersed(false)
	declared, _ := a.registry.Lookup("shell") // it is always declared
	var params []tool.Param
	for _, param := range declared.Params() {
		if !slices.Contains([]string{"cmd", "background", "job", "stop"}, param.Name) {
			params = append(params, param)
		}
	}
	flags := addArgumentFlags(command, params, command.PersistentFlags())
	command.RunE = func(command *cobra.Command, words []string) error {
		args := argumentsOf(flags)
		if args["cmd"] = words[0]; len(words) > 1 {
			args["cmd"] = commandLine(words)
		}
		if cwd, _ := args["cwd"].(string); cwd != "" || len(a.options.Roots) == 0 {
			args["cwd"], _ = filepath.Abs(cwd) // a working folder that is gone is reported when the project is opened
		}
		return a.withCaller(func(caller *tool.Caller) error {
			reply, err := caller.Call(command.Context(), tool.Request{Tool: "shell", Args: args, JSON: true})
			if err != nil {
				return err
			}
			return a.printRun(reply.Result.(*shell.Result), reply.Notices)
		})
	}
	return command
}

// commandLine quotes words for a shell, but leaves those such as CGO_ENABLED=0 to set a variable.
func commandLine(words []string) (line string) {
	for ; len(words) > 1; words = words[1:] {
		name, value, assigns := strings.Cut(words[0], "=")
		if !assigns || !syntax.ValidName(name) {
			break
		}
		line += name + "=" + joinWords("cmd", []string{value}) + " "
	}
	return line + joinWords("cmd", words)
}

// printRun keeps the two streams apart, as the command had them.
func (a *app) printRun(result *shell.Result, notices []string) error {
	warn(notices)
	var err error
	if a.json {
		err = a.print(result, "")
	} else {
		for _, warning := range result.Warnings {
			warn([]string{"warning: " + warning})
		}
		_, err = os.Stdout.WriteString(result.Stdout)
		fmt.Fprint(os.Stderr, result.Stderr)
		if result.Status != shell.Exited {
			warn([]string{result.Outcome()})
		}
		if result.Note != "" && err == nil {
			err = a.print(nil, lineBreakAfter(result.Stdout)+result.Note)
		}
	}
	if *result.ExitCode != 0 {
		return exitCode(*result.ExitCode)
	}
	return err
}

func lineBreakAfter(printed string) string {
	if printed == "" || strings.HasSuffix(printed, "\n") {
		return ""
	}
	return "\n"
}
