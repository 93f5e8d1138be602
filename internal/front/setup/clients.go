package setup

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"pith/internal/base/text"
)

// A Client is a program that can use pith, and where it keeps its settings.
type Client struct {
	Name, Title string
	program     string    // its command, to tell that it is installed
	serverKey   string    // the member or table that lists MCP servers
	serverType  string    // the entry's "type", where the client wants one
	commandList bool      // the entry's "command" holds the arguments too
	settings    []setting // what its entry needs beside the command
	inherited   []string  // the only variables that it gives a server unasked; nil if it gives all
	guidanceKey []string  // the setting that renames its instruction file
	project     layout    // relative to the project's root
	user        layout
	approval    string // what the client asks of the user before it starts a project's server
	hookReview  string // and before it runs new hooks
}

// A setting is a key of pith's entry, and its value.
type setting struct {
	key   string
	value any
}

const (
	// longestCall is the most seconds that a command may be given.
	longestCall = 600
	// sharedFolder is where most clients look for skills.
	sharedFolder = ".agents"
)

// A layout names a client's files for one project or one user.
type layout struct {
	folder                  string // its presence shows that the client is in use
	config, guidance, hooks choice
	skill                   choice
	importer                string // the guidance file that can bring in AGENTS.md
	formerGuidance          choice // the usual names, if the client's settings give others
	frontMatter             string // what a new guidance file must start with
}

// A choice is one file under several possible names. The client reads the first
// that exists, so to create another could hide the user's own.
type choice struct {
	names  []string
	create string
}

func only(path ...string) choice { return firstOf(filepath.Join(path...)) }

// firstOf creates the last of the names when none exists.
func firstOf(names ...string) choice { return choice{names, names[len(names)-1]} }

// Clients lists every client that pith can set up.
func Clients() []Client {
	home, _ := os.UserHomeDir()
	return []Client{claude(home), codex(home), cursor(home), gemini(home), opencode(home), vscode(home), zed(home)}
}

// ClientNames are the names that users give.
func ClientNames() []string {
	var names []string
	for _, client := range Clients() {
		names = append(names, client.Name)
	}
	return names
}

// Named finds a client by its name or its title, in any spelling.
func Named(name string) (Client, error) {
	plain := func(s string) string {
		return strings.NewReplacer(" ", "", "-", "", "_", "").Replace(strings.ToLower(s))
	}
	for _, client := range Clients() {
		if wanted := plain(name); wanted == client.Name || wanted == client.program || wanted == plain(client.Title) {
			return client, nil
		}
	}
	if near := text.Nearest(name, ClientNames(), 1); len(near) > 0 {
		return Client{}, fmt.Errorf("unknown client %q; did you mean %s?", name, near[0])
	}
	return Client{}, fmt.Errorf("unknown client %q; use one of %s", name, strings.Join(ClientNames(), ", "))
}

func claude(home string) Client {
	moved := os.Getenv("CLAUDE_CONFIG_DIR")
	dir := cmp.Or(moved, filepath.Join(home, ".claude"))
	return Client{
		Name: "claude", Title: "Claude Code", program: "claude", serverKey: "mcpServers",
		approval: "asks you to approve the server when it next starts here",
		project: layout{
			folder: ".claude", config: only(".mcp.json"), hooks: only(".claude/settings.json"),
			guidance: choice{[]string{"CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"}, "CLAUDE.md"},
			importer: "CLAUDE.md", skill: skillIn(".claude"),
		},
		user: layout{
			folder: dir, config: only(cmp.Or(moved, home), ".claude.json"), hooks: only(dir, "settings.json"),
			guidance: only(dir, "CLAUDE.md"), skill: skillIn(dir),
		},
	}
}

func codex(home string) Client {
	in := func(dir, guidanceDir, top string) layout {
		return layout{
			folder: dir, config: only(dir, "config.toml"), hooks: only(dir, "hooks.json"), skill: skillIn(top, sharedFolder),
			guidance: firstOf(filepath.Join(guidanceDir, "AGENTS.override.md"), filepath.Join(guidanceDir, "AGENTS.md")),
		}
	}
	dir := cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex"))
	return Client{
		Name: "codex", Title: "Codex", program: "codex", serverKey: "mcp_servers",
		approval:   "lists pith only once you have told it to trust this folder; with --user it needs no trust",
		hookReview: "runs new hooks only once you have trusted them",
		project:    in(".codex", ".", "."), user: in(dir, dir, home),
		inherited: codexInherited,
		settings: []setting{
			{"omit_tools_from", []string{"deferred"}}, // or the model must search for the tools first
			{"tool_timeout_sec", longestCall + 30},
			{"env_vars", neededVariables},
		},
	}
}

func cursor(home string) Client {
	dir := filepath.Join(home, ".cursor")
	return Client{
		Name: "cursor", Title: "Cursor", program: "cursor", serverKey: "mcpServers",
		project: layout{
			folder: ".cursor", config: only(".cursor/mcp.json"), hooks: only(".cursor/hooks.json"),
			guidance: only(".cursor/rules/pith.mdc"), frontMatter: "---\nalwaysApply: true\n---\n", skill: skillIn(sharedFolder),
		},
		// A user's own rules are in no file.
		user: layout{folder: dir, config: only(dir, "mcp.json"), hooks: only(dir, "hooks.json"), skill: skillIn(dir)},
	}
}

func gemini(home string) Client {
	in := func(dir, guidanceDir string) layout {
		settings := only(dir, "settings.json")
		return layout{folder: dir, config: settings, hooks: settings, guidance: only(guidanceDir, "GEMINI.md"), skill: skillIn(filepath.Dir(dir), sharedFolder)}
	}
	dir := filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home), ".gemini")
	return Client{
		Name: "gemini", Title: "Gemini CLI", program: "gemini", serverKey: "mcpServers", guidanceKey: []string{"context", "fileName"},
		approval: "starts pith only once you have told it to trust this folder",
		project:  in(".gemini", "."), user: in(dir, dir),
	}
}

func opencode(home string) Client {
	dir := filepath.Join(dotConfig(home), "opencode")
	agents := filepath.Join(dir, "AGENTS.md")
	return Client{
		Name: "opencode", Title: "OpenCode", program: "opencode", serverKey: "mcp", serverType: "local", commandList: true,
		project: layout{
			folder:   ".opencode",
			config:   choice{[]string{"opencode.jsonc", "opencode.json", ".opencode/opencode.jsonc", ".opencode/opencode.json"}, "opencode.json"},
			guidance: choice{[]string{"AGENTS.md", "CLAUDE.md"}, "AGENTS.md"},
			skill:    skillIn(sharedFolder),
		},
		user: layout{
			folder:   dir,
			config:   firstOf(filepath.Join(dir, "opencode.jsonc"), filepath.Join(dir, "opencode.json")),
			guidance: choice{[]string{agents, filepath.Join(home, ".claude", "CLAUDE.md")}, agents},
			skill:    skillIn(dir),
		},
	}
}

func vscode(home string) Client {
	base, _ := os.UserConfigDir()
	dir := filepath.Join(base, "Code", "User")
	return Client{
		Name: "vscode", Title: "VS Code", program: "code", serverKey: "servers", serverType: "stdio",
		project: layout{
			folder: ".vscode", config: only(".vscode/mcp.json"), hooks: only(".github/hooks/pith.json"),
			guidance: only(".github/copilot-instructions.md"), skill: skillIn(".github"),
		},
		user: layout{
			folder: dir, config: only(dir, "mcp.json"), hooks: only(home, ".copilot", "hooks", "pith.json"), skill: skillIn(home, ".copilot"),
			guidance: only(dir, "prompts", "pith.instructions.md"), frontMatter: "---\napplyTo: \"**\"\n---\n",
		},
	}
}

func zed(home string) Client {
	dir := filepath.Join(dotConfig(home), "zed")
	if runtime.GOOS == "windows" {
		dir = filepath.Join(os.Getenv("APPDATA"), "Zed")
	}
	rules := []string{".rules", ".cursorrules", ".windsurfrules", ".clinerules", ".github/copilot-instructions.md", "AGENT.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md"}
	return Client{
		Name: "zed", Title: "Zed", program: "zed", serverKey: "context_servers", settings: []setting{{"timeout", longestCall}},
		project: layout{folder: ".zed", config: only(".zed/settings.json"), guidance: choice{rules, "AGENTS.md"}, skill: skillIn(sharedFolder)},
		user:    layout{folder: dir, config: only(dir, "settings.json"), guidance: only(dir, "AGENTS.md"), skill: skillIn(home, sharedFolder)},
	}
}

func dotConfig(home string) string {
	return cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
}
