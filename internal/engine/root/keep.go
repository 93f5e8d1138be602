package root

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"pith/internal/base/config"
	"pith/internal/keep/importer"
	"pith/internal/keep/memory"
	"pith/internal/keep/overlay"
	"pith/internal/keep/session"
)

// defaultWindow is the context window of an agent whose user has named none.
const defaultWindow = 200_000

var (
	overlaysSlot = Slot[*overlay.Store]{func(s *State) *overlay.Store { return overlay.NewStore(s.StateDir, s.CacheDir, time.Now) }}
	memorySlot   = Slot[*memory.Memory]{func(s *State) *memory.Memory { return memory.New(s.facts, time.Now) }}
	userSlot     = Slot[*config.File[config.User]]{func(*State) *config.File[config.User] { return config.ForUser() }}
)

// OverlayStore is the project's stored overlays.
func (s *State) OverlayStore() *overlay.Store { return overlaysSlot.Get(s) }

var inheritedSlot = Slot[*overlay.Store]{func(s *State) *overlay.Store {
	return overlay.NewStore(s.place.Shared, filepath.Join(s.place.Shared, "cache"), time.Now)
}}

// InheritedOverlays is, in a linked worktree, the main checkout's lasting overlays.
func (s *State) InheritedOverlays() []overlay.Overlay {
	if s.place.Shared == s.StateDir {
		return nil
	}
	overlays, _ := inheritedSlot.Get(s).Active() // a broken file is reported where it is at home
	return slices.DeleteFunc(overlays, overlay.Overlay.Passing)
}

// Memory is the project's facts, which its worktrees share.
func (s *State) Memory() *memory.Memory { return memorySlot.Get(s) }

// ActiveOverlays is the exclusions of the settings files and of lean-ctx, then the stored
// overlays. It gives what it can, with a line for each file that is broken.
func (s *State) ActiveOverlays() (overlays []overlay.Overlay, problems []string) {
	salvage := func(scope overlay.Layer, err error) {
		if mistake, _ := errors.AsType[*config.Error](err); mistake != nil && len(mistake.Exclude) > 0 {
			overlays = append(overlays, overlay.FromSettings(scope, mistake.Exclude)...)
			problems = append(problems, err.Error()+"; the exclusions that can be read still apply")
		} else {
			problems = append(problems, err.Error()+"; its exclusions do not apply")
		}
	}
	if user, err := userSlot.Get(s).Load(); err == nil {
		overlays = overlay.FromSettings(overlay.User, user.Overlays.Exclude)
	} else {
		salvage(overlay.User, err)
	}
	if team, err := s.Config.Load(); err == nil {
		overlays = append(overlays, overlay.FromSettings(overlay.Team, team.Overlays.Exclude)...)
	} else {
		salvage(overlay.Team, err)
	}
	inherited, unread := importer.Exclusions(context.Background(), s.Workspace, session.NewStore(s.Store, time.Now))
	overlays, problems = append(overlays, inherited...), append(problems, unread...)
	stored, err := s.OverlayStore().Active()
	if err != nil {
		problems = append(problems, err.Error()+", and the overlays last read from it apply")
	}
	return append(overlays, stored...), problems
}

// Window is the agent's context window in tokens. The user knows their model,
// so their setting comes before the team's.
func (s *State) Window() int {
	var own, shared int
	if user, err := userSlot.Get(s).Load(); err == nil {
		own = user.Budget.Window
	}
	if team, err := s.Config.Load(); err == nil {
		shared = team.Budget.Window
	}
	return cmp.Or(own, shared, defaultWindow)
}
