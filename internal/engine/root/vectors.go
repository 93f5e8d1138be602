package root

import (
	"path/filepath"

	"pith/internal/find/semantic"
)

var vectorsSlot = Slot[*semantic.Store]{func(s *State) *semantic.Store {
	return semantic.NewStore(filepath.Join(s.CacheDir, "vectors"))
}}

// Vectors is the embeddings of the project's text.
func (s *State) Vectors() *semantic.Store { return vectorsSlot.Get(s) }
