package catalog

import "pith/internal/tool"

const usualInstructions = "Use pith before grep or whole files: search gives the current code for a name, question or pasted issue, with its callers, in one call. " +
	"impact gives uses without namesakes; validate checks a change. After a cleared context: session restore."

var profiles = []tool.Profile{
	{
		Name: "core",
		Tools: []string{
			"search", "read", "compress", "find_symbol", "impact", "get_baseline",
			"edit", "validate", "shell", "memory", "session", "control", "more",
		},
		Instructions: usualInstructions,
	},
	{
		Name:          "small",
		Tools:         []string{"search", "read", "get_baseline", "edit", "shell", "more"},
		Instructions:  "Search, then read only the symbols you need.",
		Detail:        tool.Terse,
		BudgetPercent: 50,
		Presets:       map[string]tool.Preset{"search": {"detail": "brief", "max_tokens": 600}},
	},
	{
		Name:         "full",
		Instructions: usualInstructions,
		Detail:       tool.Everything,
	},
}
