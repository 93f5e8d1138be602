package setup

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pith/internal/base/proc"
)

// A Launch is how a client starts the server.
type Launch struct {
	Command string            `json:"command" toml:"command"`
	Args    []string          `json:"args" toml:"args"`
	Env     map[string]string `json:"env,omitempty" toml:"env"`
	// Passed names the variables that Codex hands on. An item is a name, or a table with one.
	Passed []any `json:"-" toml:"env_vars"`
	Switch
}

// A Switch is the keys by which clients turn an entry off.
type Switch struct {
	Enabled  *bool `json:"enabled" toml:"enabled"`
	Disabled bool  `json:"disabled" toml:"disabled"`
}

// IsOff says that the client does not start the entry.
func (s Switch) IsOff() bool { return s.Disabled || s.Enabled != nil && !*s.Enabled }

// Expanded fills in the variables that clients allow: ${NAME}, ${NAME:-default},
// ${env:NAME}, {env:NAME}, ${userHome} and ${workspaceFolder}.
func (l Launch) Expanded(root string) Launch {
	variable := regexp.MustCompile(`(?:\$\{(?:env:)?|\{env:)(\w+)(?::-([^}]*))?\}`)
	home, _ := os.UserHomeDir()
	expand := func(word string) string {
		return variable.ReplaceAllStringFunc(word, func(use string) string {
			parts := variable.FindStringSubmatch(use)
			return cmp.Or(map[string]string{"workspaceFolder": root, "userHome": home}[parts[1]], os.Getenv(parts[1]), parts[2], use)
		})
	}
	l.Command, l.Args = expand(l.Command), slices.Clone(l.Args)
	for i, arg := range l.Args {
		l.Args[i] = expand(arg)
	}
	return l
}

// Locate finds a program as a client that runs in root would. With no root, that
// is the working folder.
func Locate(program, root string) (string, error) {
	if !filepath.IsAbs(program) && filepath.Base(program) != program {
		return exec.LookPath(filepath.Join(root, program))
	}
	return proc.LookPath(program)
}

// IsGone says that the command is pith itself, at a place where it is no more.
// A wrapper or a path with a variable is the user's own, and may work for the client.
func (l Launch) IsGone(root string) bool {
	_, err := Locate(l.Command, root)
	return err != nil && !strings.Contains(l.Command, "{") && len(l.Args) > 0 && l.Args[0] == "mcp"
}

// withOptions adds options to a server's arguments, and keeps those that are
// there, so that a later set-up never lifts a guard.
func withOptions(args []string, options [][]string) []string {
	args = slices.Clone(args)
	for _, option := range options {
		at := slices.IndexFunc(args, func(arg string) bool { return arg == option[0] || strings.HasPrefix(arg, option[0]+"=") })
		switch {
		case strings.Contains(" "+strings.Join(args, " ")+" ", " "+strings.Join(option, " ")+" "):
		case at < 0 || option[0] == "--disable":
			args = append(args, option...)
		case args[at] == option[0]:
			args = slices.Replace(args, at, min(at+len(option), len(args)), option...)
		default:
			args = slices.Replace(args, at, at+1, option...)
		}
	}
	return args
}
