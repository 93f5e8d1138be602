// Package compat holds the names and habits of the products that pith stands in
// for: C3, lean-ctx, ctree and pathfinder. It never adds a feature of its own.
package compat

import (
	"slices"

	"pith/internal/tool"
)

// c3Tools are those that C3 has too, each under its name with c3_ before it.
var c3Tools = []string{
	"search", "read", "compress", "impact", "edit", "edits", "validate", "shell",
	"filter", "session", "memory", "status", "agent", "project", "delegate", "bitbucket",
}

// c3Presets keeps C3's behaviour where pith's own defaults differ.
var c3Presets = map[string]tool.Preset{
	"validate": {"advisory": true},
	"search":   {"detail": "brief", "max_tokens": 1200},
}

const c3Instructions = "Find code with c3_search, map a file with c3_compress, and c3_read just the symbols you need. " +
	"Change it with c3_edit, check it with c3_validate, and run commands with c3_shell. " +
	"c3_memory keeps facts. After a cleared context: c3_session restore."

// Add gives a registry the other products' names for its tools, and a profile
// for each product.
func Add(registry *tool.Registry) {
	aliased := func(prefix string, names ...string) (aliases []string) {
		for _, name := range names {
			declared, _ := registry.Lookup(name) // each is always declared
			aliases, declared.Aliases = append(aliases, prefix+name), []string{prefix + name}
			declared.Presets = map[string]tool.Preset{prefix + name: c3Presets[name]}
		}
		return aliases
	}
	registry.Profiles = append(slices.Clip(registry.Profiles),
		tool.Profile{Name: "c3", Tools: aliased("c3_", c3Tools...), Instructions: c3Instructions, Detail: tool.Everything},
		tool.Profile{Name: "lean-ctx", Tools: aliased("ctx_", "control", "ledger"), Detail: tool.Everything},
		tool.Profile{Name: "ctree", Tools: CtreeTools, Detail: tool.Everything},
		tool.Profile{Name: "pathfinder", Tools: []string{"path_resolve", Retry.Name, RootsList.Name, ReindexPaths.Name}, Detail: tool.Everything},
	)
}
