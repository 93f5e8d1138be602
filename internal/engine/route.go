package engine

import (
	"os"
	"path/filepath"
	"slices"

	"pith/internal/base/workspace"
	"pith/internal/engine/root"
)

// Open starts a call in the root that its first path lies in: the main one,
// another that was given, or a linked worktree. Close the project after use.
func (c *Connection) Open(call Call) (_ *Project, err error) {
	call.Bans = slices.Concat(c.Bans, call.Bans)
	p := &Project{Call: call, Client: c, notices: new(notices), view: new(sharedView), mounts: new(mounts)}
	roots := c.Roots()
	if call.OnlyRoot != "" {
		roots = []string{call.OnlyRoot}
	}
	if p.State, err = c.engine.pool.Open(roots[0]); err != nil && call.Anywhere && call.OnlyRoot == "" {
		p.State, err = c.engine.pool.OpenEmpty()
	} else if err == nil && len(call.Paths) > 0 {
		if err = p.followPath(roots[1:]); err != nil {
			p.Close()
		}
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

// followPath moves the call from the main root to that of its first path.
func (p *Project) followPath(others []string) error {
	first, dir := p.Paths[0], ""
	if filepath.IsAbs(first) {
		dir, p.inWorktree = p.Workspace.WorktreeOf(first)
	}
	where := "in the worktree " + dir
	if !p.inWorktree {
		if dir = otherRoot(p.State, others, first, p.Effect); dir == "" {
			return nil
		}
		where = "in the root " + dir
	}
	other, err := p.Client.engine.pool.Open(dir)
	if err != nil {
		return err
	}
	p.main, p.State = p.State, other
	if at := slices.IndexFunc(p.Paths, isRelative); at >= 0 && p.MayWrite {
		return Usagef("%s is %s, but %s by itself is in the main root; give every path of one write in full", first, where, p.Paths[at])
	}
	p.Notice(where + "; put that before a path from this reply")
	return nil
}

func isRelative(path string) bool { return path != "" && !filepath.IsAbs(path) }

// otherRoot is the root that holds path when the main one does not. A write
// goes there only by an absolute path.
func otherRoot(main *root.State, others []string, path string, effect Effect) string {
	if len(others) == 0 {
		return ""
	}
	if rel, err := main.Workspace.Rel(path); err == nil {
		if _, err := main.Workspace.Stat(rel); err == nil || filepath.IsAbs(path) || effect.Has(Writes) {
			return ""
		}
	}
	for _, other := range others {
		dir, err := workspace.RealRoot(other)
		if err != nil {
			continue
		}
		if _, inside := workspace.Within(dir, workspace.RealPath(path)); inside && filepath.IsAbs(path) {
			return dir
		}
		if _, err := os.Stat(filepath.Join(dir, path)); err == nil && filepath.IsLocal(path) {
			return dir
		}
	}
	return ""
}

// RerouteError ends a call that turns out to be about another root, so that it
// can be made again there.
type RerouteError struct {
	Root   string
	Notice string // for the reply from there
}

func (e *RerouteError) Error() string { return "what was asked for is in another root: " + e.Root }

func (p *Project) inMainRoot() bool {
	main, _ := workspace.RealRoot(p.Client.Roots()[0])
	return p.Root == main
}

// otherRoots is empty once a call has been sent to one root in particular. A
// root that cannot be opened is left out, as it is when a call is routed.
func (p *Project) otherRoots() (others []string) {
	if len(p.Client.Roots()) == 1 || p.OnlyRoot != "" || !p.inMainRoot() {
		return nil
	}
	for _, given := range p.Client.Roots()[1:] {
		if dir, err := workspace.RealRoot(given); err == nil && dir != p.Root && !slices.Contains(others, dir) {
			others = append(others, dir)
		}
	}
	return others
}
