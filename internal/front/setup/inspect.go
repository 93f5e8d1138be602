package setup

import (
	"slices"
	"strings"
)

// An Installation is what one client's settings say about pith, in one scope.
type Installation struct {
	Config string // the file with the server's entry, as users write it
	Launch Launch
	Guided bool // its instructions mention pith, or it has no file for them
	// Outdated says that set-up would now give the entry or the guidance more.
	Outdated     bool
	HookPrograms []string // the programs that pith's hooks name
}

// Inspect reads a client's settings. Config is empty if pith is not in them, and
// with an error, names the file at fault.
func (s Target) Inspect(client Client) (Installation, error) {
	entry, path, err := s.entry(client)
	found := Installation{Config: s.show(path), Launch: entry}
	layout := s.layout(client)
	guidancePath := s.guidanceFile(client)
	found.Guided = guidancePath == "" || strings.Contains(s.textOf(guidancePath), serverName)
	guided := s.textOf(guidancePath)
	if start, end, _ := findGuidance(guided); end > 0 {
		found.Outdated = upgraded(guided[start:end]) != guided[start:end] || s.needsImporter(client)
	}
	found.Outdated = found.Outdated || path != "" && serverPart{client: client}.lacksSettings(s.textOf(path), entry)

	hooks, source := Request{Program: serverName}.hooks(client), s.textOf(s.choose(layout.hooks))
	for _, event := range hooks.client.Events {
		commands, _ := hooks.find(source, event) // a file that does not parse runs no hooks
		for _, command := range commands {
			if program := hooks.programOf(command); !slices.Contains(found.HookPrograms, program) {
				found.HookPrograms = append(found.HookPrograms, program)
			}
		}
	}
	return found, err
}

func (s Target) textOf(path string) string {
	if f, err := s.read(path); err == nil {
		return f.before
	}
	return ""
}
