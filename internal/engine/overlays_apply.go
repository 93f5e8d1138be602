package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"pith/internal/base/next"
	"pith/internal/base/source"
	"pith/internal/base/text"
	"pith/internal/base/workspace"
	"pith/internal/engine/root"
	"pith/internal/keep/overlay"
)

// OverlayCaller is who the call is to these overlays. The session is looked up
// only if one of them depends on it.
func (p *Project) OverlayCaller(ctx context.Context, overlays []overlay.Overlay) overlay.Caller {
	caller := overlay.Caller{Agent: p.agent()}
	if slices.ContainsFunc(overlays, overlay.Overlay.Passing) {
		ref, _ := p.Session(ctx) // with no database there is no session, and none of them applies
		caller.Session = ref.ID
	}
	return caller
}

// Pins is the targets that are pinned for this call.
func (p *Project) Pins(ctx context.Context) []string {
	return overlay.Pins(p.Active, p.OverlayCaller(ctx, p.Active))
}

func (p *Project) applyOverlays(ctx context.Context) {
	inherited := p.InheritedOverlays()
	if p.inWorktree {
		inherited = append(p.main.InheritedOverlays(), p.claimOverlays(ctx, p.main)...)
	}
	// A worktree has the same paths, so what is hidden at home is hidden here. Only
	// the files at home can go stale or be read again, and here has its own settings.
	for _, o := range inherited {
		if o.Hash = ""; o.Operation != overlay.MarkOutdated && o.Scope != overlay.Team && o.Scope != overlay.User {
			p.Active = append(p.Active, o)
		}
	}
	p.Active = append(p.Active, p.claimOverlays(ctx, p.State)...)
	p.Overlays = overlay.Resolve(p.Active, p.OverlayCaller(ctx, p.Active))
}

// claimOverlays gives a root's overlays, and uses up those made for this call.
func (p *Project) claimOverlays(ctx context.Context, from *root.State) []overlay.Overlay {
	overlays, problems := from.ActiveOverlays()
	for _, problem := range problems {
		p.Notice(problem)
	}
	caller := p.OverlayCaller(ctx, overlays)
	forThisCall := func(o overlay.Overlay) bool { return o.Scope == overlay.Call && o.AppliesTo(caller) }
	// Setting or listing overlays does not use up those made for the next call.
	if p.Op != next.Overlays && !p.Client.Passive && slices.ContainsFunc(overlays, forThisCall) {
		// Of two calls at once, only the one that removes an overlay gets it.
		if claimed, err := from.OverlayStore().Remove(ctx, forThisCall); err == nil {
			overlays = append(slices.DeleteFunc(overlays, forThisCall), claimed...)
		}
	}
	return overlays
}

// hashMemo holds the hashes of folders and globs for one version of the index.
type hashMemo struct {
	sync.Mutex
	version uint64
	hashes  map[string]string
}

var hashesSlot = root.Slot[*hashMemo]{Make: func(*root.State) *hashMemo { return new(hashMemo) }}

func (m *hashMemo) hash(files *workspace.Workspace, view *source.View, target string) string {
	if view == nil {
		return overlay.TargetHash(files, nil, target)
	}
	m.Lock()
	defer m.Unlock()
	if m.hashes == nil || m.version != view.Version() || len(m.hashes) > overlay.MaxOverlays {
		m.version, m.hashes = view.Version(), map[string]string{}
	}
	if _, known := m.hashes[target]; !known {
		m.hashes[target] = overlay.TargetHash(files, view, target)
	}
	return m.hashes[target]
}

// newlyStale is the places in p.Active of the overlays whose targets have changed,
// and that are not marked yet. A call that took no view checks only the newest few,
// so that it never waits for the index.
func (p *Project) newlyStale(ctx context.Context) (places []int) {
	const mostWithoutView = 32
	view, caller := p.view.current, p.OverlayCaller(ctx, p.Active)
	for i, o := range p.Active {
		if o.Stale || o.Hash == "" || !o.AppliesTo(caller) || view == nil && i < len(p.Active)-mostWithoutView {
			continue
		}
		if hash := hashesSlot.Get(p.State).hash(p.Workspace, view, o.Target); hash != "" && hash != o.Hash {
			places = append(places, i)
		}
	}
	return places
}

// flagStale marks those overlays, and returns the ones that no one had marked.
func (p *Project) flagStale(ctx context.Context) []overlay.Overlay {
	var changed []overlay.Overlay
	for _, i := range p.newlyStale(ctx) {
		changed = append(changed, p.Active[i])
	}
	if len(changed) == 0 {
		return nil
	}
	flagged, _ := p.OverlayStore().FlagStale(ctx, changed) // the next call tries again
	return flagged
}

// RefreshOverlays flags every stale overlay, for a reply that shows them all.
func (p *Project) RefreshOverlays(ctx context.Context) error {
	if slices.ContainsFunc(p.Active, func(o overlay.Overlay) bool { return o.Hash != "" && !o.Stale }) {
		if _, err := p.View(ctx); err != nil {
			return err
		}
	}
	if p.Client.Passive {
		// A stored mark would use up the agent's notice.
		for _, i := range p.newlyStale(ctx) {
			p.Active[i].Stale = true
		}
		return nil
	}
	p.flagStale(ctx)
	_ = p.OverlayStore().Prune(ctx) // expired overlays apply to no one, pruned or not
	p.Active, _ = p.ActiveOverlays()
	return nil
}

// Finish tells, once, of the overlays whose targets have changed, and of what could be imported.
func (p *Project) Finish(ctx context.Context) {
	if p.Client.Passive {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	p.tellOfImports(ctx)
	switch flagged := p.flagStale(ctx); len(flagged) {
	case 0:
	case 1:
		p.Notice(fmt.Sprintf("stale overlay: %s; its target has changed, and it still applies", flagged[0]))
	default:
		p.Notice(fmt.Sprintf("stale overlays: %s and %d more; their targets have changed, and they still apply (%s)", flagged[0], len(flagged)-1, next.ListOverlays))
	}
}

// endOutdated lifts the mark from the files that have now been read again.
func (p *Project) endOutdated(ctx context.Context, shown []Shown) {
	for i, part := range shown {
		if (i == 0 || shown[i-1].Path != part.Path) && p.Overlays.Of(part.Path).Outdated {
			if err := p.OverlayStore().MarkRead(ctx, p.OverlayCaller(ctx, p.Active), part.Path); err != nil {
				p.Notice(part.Path + " stays marked outdated: " + err.Error())
			}
		}
	}
}

// outdatedIn flags the outdated files that a reply names and does not flag
// itself. It goes by the text, since any result may name any path.
func (p *Project) outdatedIn(reply string) string {
	marked := slices.ContainsFunc(p.Active, func(o overlay.Overlay) bool { return o.Operation == overlay.MarkOutdated })
	if !marked || p.Op == next.Overlays || p.Op == next.Read || strings.Contains(reply, "[outdated]") {
		return ""
	}
	var named []string
	for _, word := range strings.FieldsFunc(reply, func(r rune) bool { return strings.ContainsRune(" \t\n:,()`", r) }) {
		if p.Overlays.Of(word).Outdated && !slices.Contains(named, word) {
			if info, err := p.Workspace.Stat(word); err == nil && !info.IsDir() {
				named = append(named, word)
			}
		}
	}
	if len(named) == 0 {
		return ""
	}
	return text.Shorten(strings.Join(named, ", "), 200) + " [outdated] until read again"
}
