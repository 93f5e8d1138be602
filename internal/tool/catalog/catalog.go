// Package catalog declares each of pith's tools once: its words, its arguments,
// and the engine's method that they go to. It never holds a feature's logic,
// nor a protocol's.
package catalog

import (
	"pith/internal/tool"
	"pith/internal/tool/compat"
)

// Registry is every tool, in the order of the manual.
func Registry() *tool.Registry {
	registry := &tool.Registry{
		Profiles: profiles,
		Tools: []*tool.Tool{
			// Find and read.
			searchTool, readTool, compressTool,

			// Symbols.
			findSymbolTool, impactTool, getDependsTool,

			// Overview and paths.
			getBaselineTool, checkTool, getRevsTool, getTextTool,
			pathResolveTool, compat.Retry, compat.RootsList, compat.ReindexPaths,

			// Change.
			editTool, editsTool, validateTool,

			// Run.
			shellTool, filterTool,

			// Steer and remember.
			controlTool, ledgerTool, sessionTool, memoryTool, statusTool, agentTool,

			// Reach out.
			projectTool, delegateTool, bitbucketTool,

			// The way to all that is not listed.
			moreTool,
		},
	}
	compat.Add(registry)
	return registry
}
