package setup

import (
	"os"
	"runtime"
	"slices"
	"strings"

	"pith/internal/front/hook"
)

const (
	agentFlag = " --agent "
	// callOperator makes PowerShell run a quoted path, which it would otherwise print.
	callOperator = "& "
	// special are the characters that a shell would not take as a part of a word.
	special = " \t\n\"'`$&|;<>()*?[]{}!#\\"
)

// hooksPart is pith's entries among a client's hooks.
type hooksPart struct {
	client  hook.Client
	program string
	agent   string
	kinds   []hook.Kind
}

// A hookEntry is a command, or in most clients a group of them.
type hookEntry struct {
	Matcher string      `json:"matcher,omitempty"`
	Type    string      `json:"type,omitempty"`
	Command string      `json:"command,omitempty"`
	Hooks   []hookEntry `json:"hooks,omitempty"`
}

func (p hooksPart) arguments() string { return " hook " + p.client.Name }

func (p hooksPart) command() string {
	return p.commandOn(runtime.GOOS)
}

func (p hooksPart) commandOn(system string) string {
	quote, program := shellQuote, p.program
	if system == "windows" {
		program = strings.ReplaceAll(program, `\`, "/")
	}
	inPowerShell := system == "windows" && p.client.PowerShell
	if inPowerShell {
		quote = powerShellQuote
	}
	command := quote(program)
	if inPowerShell && command != program {
		command = callOperator + command
	}
	if p.agent != "" {
		command += agentFlag + quote(p.agent)
	}
	return command + p.arguments()
}

// programOf undoes command, as far as a path with no escapes in it goes.
func (p hooksPart) programOf(command string) string {
	program, _, _ := strings.Cut(strings.TrimSuffix(command, p.arguments()), agentFlag)
	return os.ExpandEnv(strings.Trim(strings.TrimPrefix(program, callOperator), `"'`))
}

func (p hooksPart) isOurs(entry hookEntry) bool {
	program, found := strings.CutSuffix(entry.Command, p.arguments())
	return entry.Command == p.command() || found && strings.Contains(strings.ToLower(program), serverName)
}

func (p hooksPart) add(source string) (_ string, err error) {
	if p.client.Flat {
		if source, err = setJSON(source, []string{"version"}, 1); err != nil {
			return "", err
		}
	}
	for _, event := range p.client.Events {
		if slices.Contains(p.kinds, event.Kind()) {
			if source, err = p.addEvent(source, event); err != nil {
				return "", err
			}
		}
	}
	return source, nil
}

func (p hooksPart) addEvent(source string, event hook.Event) (string, error) {
	commands, err := p.find(source, event)
	if err != nil || slices.ContainsFunc(commands, p.serves) {
		return source, err
	}
	// Any others name a binary that has moved.
	if source, err = p.removeEvent(source, event); err != nil {
		return "", err
	}
	entry := hookEntry{Command: p.command()}
	if !p.client.Terse {
		entry.Type = "command"
	}
	if !p.client.Flat {
		entry = hookEntry{Matcher: event.Matcher, Hooks: []hookEntry{entry}}
	}
	return appendJSON(source, []string{"hooks", event.Name}, entry)
}

// serves says that a command which is there need not be replaced.
func (p hooksPart) serves(command string) bool {
	runs := strings.HasPrefix(command, callOperator) || !strings.HasPrefix(p.command(), callOperator)
	return command == p.command() || p.agent == "" && p.programOf(command) == p.program && runs
}

// find gives pith's commands for an event.
func (p hooksPart) find(source string, event hook.Event) (commands []string, err error) {
	var entries []hookEntry
	_, err = getJSON(source, []string{"hooks", event.Name}, &entries)
	for _, entry := range entries {
		for _, command := range append(entry.Hooks, entry) {
			if p.answers(entry, event) && p.isOurs(command) {
				commands = append(commands, command.Command)
			}
		}
	}
	return commands, err
}

// answers tells the filter from the other hooks on the same event, and
// otherwise lets users change a matcher.
func (p hooksPart) answers(entry hookEntry, event hook.Event) bool {
	isFilter := slices.ContainsFunc(p.client.Events, func(other hook.Event) bool {
		return other.Kind() == hook.Filter && other.Name == event.Name && other.Matcher == entry.Matcher
	})
	return isFilter == (event.Kind() == hook.Filter)
}

func (p hooksPart) remove(source string) (_ string, err error) {
	original := source
	for _, event := range slices.Backward(p.client.Events) {
		if slices.Contains(p.kinds, event.Kind()) {
			if source, err = p.removeEvent(source, event); err != nil {
				return "", err
			}
		}
	}
	var members map[string]any
	if _, err := getJSON(source, nil, &members); err == nil && p.client.Flat && source != original && len(members) == 1 {
		return deleteJSON(source, []string{"version"})
	}
	return source, nil
}

func (p hooksPart) removeEvent(source string, event hook.Event) (string, error) {
	path := []string{"hooks", event.Name}
	var entries []hookEntry
	if _, err := getJSON(source, path, &entries); err != nil {
		return "", err
	}
	for index, entry := range entries {
		inner := slices.IndexFunc(entry.Hooks, p.isOurs)
		switch {
		case !p.answers(entry, event):
			continue
		case inner >= 0 && len(entry.Hooks) > 1:
			// The user has put commands of their own in the group.
			groups, _, _ := descend(source, path)
			group := itemsOf(groups)[index].value
			return p.removeEvent(cutItem(source, itemsOf(itemsOf(group)[indexOf(group, "hooks")].value), inner), event)
		case inner >= 0 || p.isOurs(entry):
			source, err := deleteItem(source, path, index)
			if err != nil {
				return "", err
			}
			return p.removeEvent(source, event)
		}
	}
	return source, nil
}

// shellQuote protects a path from the shell that a client runs hooks in.
func shellQuote(path string) string {
	if !strings.ContainsAny(path, special) {
		return path
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`").Replace(path) + `"`
}

func powerShellQuote(word string) string {
	if !strings.ContainsAny(word, special+",@") {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", "''") + "'"
}
