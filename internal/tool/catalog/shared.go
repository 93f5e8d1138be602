package catalog

import "pith/internal/engine"

// readsUnless is the effect of a tool with actions that read and actions that write.
func readsUnless(writes bool) engine.Effect {
	if writes {
		return engine.Writes
	}
	return engine.Reads
}
