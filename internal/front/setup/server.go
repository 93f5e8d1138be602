package setup

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
)

const serverName = "pith"

// serverPart is pith's entry among a client's servers.
type serverPart struct {
	client        Client
	root, program string
	options       [][]string
}

func (p serverPart) inTOML() bool { return filepath.Ext(p.client.project.config.create) == ".toml" }

func (p serverPart) path(member ...string) []string {
	return append([]string{p.client.serverKey, serverName}, member...)
}

// find reads the entry, if there is one.
func (p serverPart) find(source string) (entry Launch, found bool, err error) {
	switch {
	case p.inTOML():
		found, err = getTOML(source, &entry)
	case p.client.commandList:
		var listed struct {
			Command     []string
			Environment map[string]string
			Switch
		}
		if found, err = getJSON(source, p.path(), &listed); len(listed.Command) > 0 {
			entry = Launch{Command: listed.Command[0], Args: listed.Command[1:], Env: listed.Environment, Switch: listed.Switch}
		}
	default:
		found, err = getJSON(source, p.path(), &entry)
	}
	return entry, found, err
}

var errByAddress = errors.New("its entry names a running server by its address, so give these options to `pith mcp --http`")

// add keeps whatever the user has changed in an entry that is there.
func (p serverPart) add(source string) (string, error) {
	entry, found, err := p.find(source)
	want := entry
	switch {
	case err != nil:
		return "", err
	case !found:
		want = Launch{Command: p.program, Args: []string{"mcp"}}
	case entry.Command == "" && len(p.options) > 0:
		return "", errByAddress
	case entry.IsGone(p.root):
		want.Command = p.program
	}
	want.Args = withOptions(want.Args, p.options)
	var settings []setting
	if !found || p.lacksSettings(source, entry) {
		settings = p.client.settings
	}
	switch {
	case entry.Command == want.Command && slices.Equal(entry.Args, want.Args) && settings == nil:
		return source, nil
	case p.inTOML():
		return p.addTOML(source, want, settings)
	}
	return p.addJSON(source, want, settings)
}

// lacksSettings says that an entry is as the first release wrote it, with only
// a command and its arguments, and that the client needs more.
func (p serverPart) lacksSettings(source string, entry Launch) bool {
	if p.client.settings == nil || len(entry.Args) == 0 || entry.Args[0] != "mcp" {
		return false
	}
	var keys map[string]any
	if p.inTOML() {
		_, _ = getTOML(source, &keys) // the entry was read from the same text
	} else {
		_, _ = getJSON(source, p.path(), &keys)
	}
	return slices.Equal(slices.Sorted(maps.Keys(keys)), []string{"args", "command"})
}

func (p serverPart) addJSON(source string, want Launch, settings []setting) (_ string, err error) {
	set := func(name string, value any) {
		if err == nil {
			source, err = setJSON(source, p.path(name), value)
		}
	}
	if p.client.serverType != "" {
		set("type", p.client.serverType)
	}
	if p.client.commandList {
		set("command", append([]string{want.Command}, want.Args...))
	} else {
		set("command", want.Command)
		set("args", want.Args)
	}
	for _, setting := range settings {
		set(setting.key, setting.value)
	}
	return source, err
}

func (p serverPart) remove(source string) (string, error) {
	if p.inTOML() {
		return p.removeTOML(source)
	}
	return deleteJSON(source, p.path())
}
