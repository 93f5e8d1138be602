package importer

import (
	"context"
	"slices"
	"strings"

	"pith/internal/base/workspace"
	"pith/internal/keep/overlay"
	"pith/internal/keep/session"
)

const c3Folder = ".c3/"

// imports is no agent's session. What it has been told is the sources that were imported.
var imports = session.Ref{ID: "import"}

func present(files *workspace.Workspace) []string {
	return slices.DeleteFunc([]string{leanFile, c3Folder}, func(name string) bool {
		_, err := files.Stat(name)
		return err != nil
	})
}

// Waiting lists the other products' files that are in a project and were never imported.
func Waiting(ctx context.Context, files *workspace.Workspace, sessions *session.Store) []string {
	return slices.DeleteFunc(present(files), func(name string) bool {
		_, waiting, err := sessions.Tell(ctx, imports, []string{name}, 0)
		return err == nil && waiting == 0
	})
}

// Exclusions is the lasting excludes of lean-ctx that no import has taken over.
// They hold at once, since a notice would come after the file was served. Its
// other overlays could show more, so they wait for the user's import.
func Exclusions(ctx context.Context, files *workspace.Workspace, sessions *session.Store) (overlays []overlay.Overlay, problems []string) {
	report := &Report{}
	overlays = slices.DeleteFunc(sources{files, report}.leanOverlays(), func(o overlay.Overlay) bool {
		return o.Operation != overlay.Exclude || o.Scope == overlay.Agent
	})
	isBroken := len(report.Skipped) > 0 && strings.HasPrefix(report.Skipped[0], leanFile+": ")
	if isBroken && slices.Contains(Waiting(ctx, files, sessions), leanFile) {
		problems = []string{report.Skipped[0] + "; its exclusions do not apply"}
	}
	if len(overlays) == 0 {
		return nil, problems
	}
	overlays, _ = untaken(ctx, sessions, overlays) // without the log, all of them hold
	for i := range overlays {
		overlays[i].Scope, overlays[i].Stale = overlay.LeanCtx, false
	}
	return overlays, problems
}
