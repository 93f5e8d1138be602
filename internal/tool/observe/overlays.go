package observe

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"pith/internal/base/source"
	"pith/internal/base/text"
	"pith/internal/keep/overlay"
	"pith/internal/tool"
	"pith/internal/tool/project"
)

func applyOverlays(ctx context.Context, call *tool.Call) {
	var overlays []overlay.Overlay
	if call.InWorktree {
		// It has the same paths, so what is hidden at home is hidden here. Only the
		// files at home can go stale or be read again, and here has its own settings.
		for _, o := range claimOverlays(ctx, call, call.Home()) {
			if o.Hash = ""; o.Operation != overlay.MarkOutdated && o.Scope != overlay.Team && o.Scope != overlay.User {
				overlays = append(overlays, o)
			}
		}
	}
	call.Overlays = append(overlays, claimOverlays(ctx, call, call.Project)...)
	call.Lens = overlay.Resolve(call.Overlays, call.OverlayCaller(ctx, call.Overlays))
}

// claimOverlays gives a project's overlays, and uses up those made for this call.
func claimOverlays(ctx context.Context, call *tool.Call, from *project.Project) []overlay.Overlay {
	overlays, problems := from.ActiveOverlays()
	for _, problem := range problems {
		call.Notice(problem)
	}
	caller := call.OverlayCaller(ctx, overlays)
	forThisCall := func(o overlay.Overlay) bool { return o.Scope == overlay.Call && o.AppliesTo(caller) }
	// Setting or listing overlays does not use up those made for the next call.
	if call.Tool.Name != "control" && !call.Caller.Bystander && slices.ContainsFunc(overlays, forThisCall) {
		// Of two calls at once, only the one that removes an overlay gets it.
		if claimed, err := from.Overlays().Remove(ctx, forThisCall); err == nil {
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

var hashesSlot = project.Slot[*hashMemo]{Make: func(*project.Project) *hashMemo { return new(hashMemo) }}

func (m *hashMemo) hash(p *project.Project, view *source.View, target string) string {
	if view == nil {
		return overlay.TargetHash(p.Workspace, nil, target)
	}
	m.Lock()
	defer m.Unlock()
	if m.hashes == nil || m.version != view.Version() || len(m.hashes) > overlay.MaxOverlays {
		m.version, m.hashes = view.Version(), map[string]string{}
	}
	if _, known := m.hashes[target]; !known {
		m.hashes[target] = overlay.TargetHash(p.Workspace, view, target)
	}
	return m.hashes[target]
}

// flagStale marks the overlays whose targets have changed, and returns those
// that no one had marked. A call that took no view checks only the newest few.
func flagStale(ctx context.Context, call *tool.Call) []overlay.Overlay {
	const mostWithoutView = 32
	view, caller := call.TakenView(), call.OverlayCaller(ctx, call.Overlays)
	var changed []overlay.Overlay
	for i, o := range call.Overlays {
		if o.Stale || o.Hash == "" || !o.AppliesTo(caller) || view == nil && i < len(call.Overlays)-mostWithoutView {
			continue
		}
		if hash := hashesSlot.Get(call.Project).hash(call.Project, view, o.Target); hash != "" && hash != o.Hash {
			changed = append(changed, o)
		}
	}
	if len(changed) == 0 {
		return nil
	}
	flagged, _ := call.Project.Overlays().FlagStale(ctx, changed) // the next call tries again
	return flagged
}

// RefreshOverlays flags every stale overlay, for a reply that shows them all.
func RefreshOverlays(ctx context.Context, call *tool.Call) error {
	if slices.ContainsFunc(call.Overlays, func(o overlay.Overlay) bool { return o.Hash != "" && !o.Stale }) {
		if _, err := call.View(ctx); err != nil {
			return err
		}
		flagStale(ctx, call)
	}
	_ = call.Project.Overlays().Prune(ctx) // expired overlays apply to no one, pruned or not
	call.Overlays, _ = call.Project.ActiveOverlays()
	return nil
}

func tellOfStale(ctx context.Context, call *tool.Call) {
	switch flagged := flagStale(ctx, call); len(flagged) {
	case 0:
	case 1:
		call.Notice(fmt.Sprintf("stale overlay: %s; its target has changed, and it still applies", flagged[0]))
	default:
		call.Notice(fmt.Sprintf("stale overlays: %s and %d more; their targets have changed, and they still apply (control action=list)", flagged[0], len(flagged)-1))
	}
}

func endOutdated(ctx context.Context, call *tool.Call, shown []tool.Shown) {
	var ended []string
	for _, part := range shown {
		if call.Lens.Of(part.Path).Outdated && !slices.Contains(ended, part.Path) {
			ended = append(ended, part.Path)
			if err := call.Project.Overlays().MarkRead(ctx, call.OverlayCaller(ctx, call.Overlays), part.Path); err != nil {
				call.Notice(part.Path + " stays marked outdated: " + err.Error())
			}
		}
	}
}

// outdatedIn flags the outdated files in a reply whose tool did not.
func outdatedIn(call *tool.Call, reply string) string {
	marked := slices.ContainsFunc(call.Overlays, func(o overlay.Overlay) bool { return o.Operation == overlay.MarkOutdated })
	if !marked || call.Tool.Name == "control" || call.Tool.Name == "read" || strings.Contains(reply, "[outdated]") {
		return ""
	}
	var named []string
	for _, word := range strings.FieldsFunc(reply, func(r rune) bool { return strings.ContainsRune(" \t\n:,()`", r) }) {
		if call.Lens.Of(word).Outdated && !slices.Contains(named, word) {
			if info, err := call.Project.Workspace.Stat(word); err == nil && !info.IsDir() {
				named = append(named, word)
			}
		}
	}
	if len(named) == 0 {
		return ""
	}
	return text.Shorten(strings.Join(named, ", "), 200) + " [outdated] until read again"
}
