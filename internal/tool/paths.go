package tool

import (
	"context"
	"slices"
	"strings"

	"pith/internal/base/source"
	"pith/internal/base/workspace"
	"pith/internal/find/pathmatch"
	"pith/internal/keep/overlay"
	"pith/internal/tool/project"
)

// Paths indexes the paths of the call's project, and of the caller's other
// roots, whose paths are absolute.
func (c *Call) Paths(ctx context.Context) (*pathmatch.Index, error) {
	view, err := c.View(ctx)
	if err != nil {
		return nil, err
	}
	roots := []project.PathRoot{{Project: c.Project, View: view}}
	for _, root := range c.otherRoots() {
		other, err := c.Caller.Host.Projects.Open(root)
		if err != nil {
			return nil, err
		}
		defer other.Release()
		if view, err = c.viewOf(ctx, other); err != nil {
			return nil, err
		}
		roots = append(roots, project.PathRoot{Project: other, View: view})
	}
	return c.Project.Paths().Index(ctx, roots, c.Caller.Host.Options.IncludeBuilds)
}

// InMainRoot reports whether the call runs in the first of the caller's roots.
func (c *Call) InMainRoot() bool {
	main, _ := workspace.RealRoot(c.Caller.Roots()[0])
	return c.Project.Root == main
}

// NoteOtherRoots tells a search that found nothing which roots it left out.
func (c *Call) NoteOtherRoots(pathArgument string) {
	if others := c.otherRoots(); len(others) > 0 && !c.Given(pathArgument) {
		c.Notice("only the first root was searched; for another, give " + pathArgument + "=" + strings.Join(others, " or "))
	}
}

// otherRoots is empty once a call has been sent to one root in particular. A
// root that cannot be opened is left out, as it is when a call is routed.
func (c *Call) otherRoots() (others []string) {
	if len(c.Caller.Roots()) == 1 || c.request.Root != "" || !c.InMainRoot() {
		return nil
	}
	for _, given := range c.Caller.Roots()[1:] {
		if root, err := workspace.RealRoot(given); err == nil && root != c.Project.Root && !slices.Contains(others, root) {
			others = append(others, root)
		}
	}
	return others
}

// viewOf sees another root through its own overlays.
func (c *Call) viewOf(ctx context.Context, other *project.Project) (*source.View, error) {
	elsewhere := *c
	elsewhere.Project, elsewhere.view = other, new(sharedView)
	overlays, _ := other.ActiveOverlays() // a call in that root reports any problem with them
	elsewhere.Lens = overlay.Resolve(overlays, elsewhere.OverlayCaller(ctx, overlays))
	return elsewhere.View(ctx)
}
