package root

import (
	"pith/internal/client/lsp"
	"pith/internal/find/imports"
)

var (
	importsSlot = Slot[*imports.Cache]{func(*State) *imports.Cache { return new(imports.Cache) }}
	serversSlot = Slot[*lsp.Pool]{func(s *State) *lsp.Pool { return lsp.NewPool(s.Root, lsp.IdleTime) }}
)

// Imports resolves the project's imports, and keeps its import graph.
func (s *State) Imports() *imports.Cache { return importsSlot.Get(s) }

// LanguageServers holds the project's running language servers.
func (s *State) LanguageServers() *lsp.Pool { return serversSlot.Get(s) }
