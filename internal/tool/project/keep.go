package project

import (
	"cmp"
	"errors"
	"time"

	"pith/internal/base/config"
	"pith/internal/keep/memory"
	"pith/internal/keep/overlay"
	"pith/internal/keep/session"
)

// defaultWindow is the context window of an agent whose user has named none.
const defaultWindow = 200_000

var (
	overlaysSlot = Slot[*overlay.Store]{func(p *Project) *overlay.Store { return overlay.NewStore(p.StateDir, p.CacheDir, time.Now) }}
	memorySlot   = Slot[*memory.Memory]{func(p *Project) *memory.Memory { return memory.New(p.Store, time.Now) }}
	userSlot     = Slot[*config.File[config.User]]{func(*Project) *config.File[config.User] { return config.ForUser() }}
)

// Overlays is the project's stored overlays.
func (p *Project) Overlays() *overlay.Store { return overlaysSlot.Get(p) }

// Memory is the project's facts.
func (p *Project) Memory() *memory.Memory { return memorySlot.Get(p) }

// Sessions is the project's sessions and their activity log.
func (p *Project) Sessions() *session.Store { return session.NewStore(p.Store, time.Now) }

// ActiveOverlays is the exclusions of the settings files, then the stored
// overlays. It gives what it can, with a line for each file that is broken.
func (p *Project) ActiveOverlays() (overlays []overlay.Overlay, problems []string) {
	salvage := func(scope overlay.Layer, err error) {
		if mistake, _ := errors.AsType[*config.Error](err); mistake != nil && len(mistake.Exclude) > 0 {
			overlays = append(overlays, overlay.FromSettings(scope, mistake.Exclude)...)
			problems = append(problems, err.Error()+"; the exclusions that can be read still apply")
		} else {
			problems = append(problems, err.Error()+"; its exclusions do not apply")
		}
	}
	if user, err := userSlot.Get(p).Load(); err == nil {
		overlays = overlay.FromSettings(overlay.User, user.Overlays.Exclude)
	} else {
		salvage(overlay.User, err)
	}
	if team, err := p.Config.Load(); err == nil {
		overlays = append(overlays, overlay.FromSettings(overlay.Team, team.Overlays.Exclude)...)
	} else {
		salvage(overlay.Team, err)
	}
	stored, err := p.Overlays().Active()
	if err != nil {
		problems = append(problems, err.Error()+", and the overlays last read from it apply")
	}
	return append(overlays, stored...), problems
}

// Window is the agent's context window in tokens. The user knows their model,
// so their setting comes before the team's.
func (p *Project) Window() int {
	var own, shared int
	if user, err := userSlot.Get(p).Load(); err == nil {
		own = user.Budget.Window
	}
	if team, err := p.Config.Load(); err == nil {
		shared = team.Budget.Window
	}
	return cmp.Or(own, shared, defaultWindow)
}
