package root

import (
	"path/filepath"

	"pith/internal/change/filter"
	"pith/internal/change/shell"
)

var trackerSlot = Slot[*shell.Tracker]{func(s *State) *shell.Tracker { return shell.NewTracker(s.Workspace, s.watch) }}

// Tracker finds the files that commands write.
func (s *State) Tracker() *shell.Tracker { return trackerSlot.Get(s) }

// Outputs holds the full text of the output that was filtered.
func (s *State) Outputs() filter.Archive {
	return filter.Archive{Dir: filepath.Join(s.CacheDir, "output")}
}
