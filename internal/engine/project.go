package engine

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"pith/internal/base/embed"
	"pith/internal/base/index"
	"pith/internal/base/next"
	"pith/internal/base/source"
	"pith/internal/client/models"
	"pith/internal/engine/root"
	"pith/internal/find/library"
	"pith/internal/keep/overlay"
)

// Call is what the engine must know of a call before it starts.
type Call struct {
	Name     string // as the caller knows it, for messages and records
	Op       next.Op
	Effect   Effect
	MayWrite bool     // some calls of this operation write, if not this one
	Paths    []string // those that it names, the first of which picks the root
	OnlyRoot string   // if set, the only root that it may run in
	Anywhere bool     // with no project, as in the home folder, it runs in an empty one
	Origin   string   // set when another project's agent makes the call
	Bans     Bans

	MaxTokens int
	OwnBudget bool // the caller gave MaxTokens
}

// Project is one root as one call sees it.
type Project struct {
	*root.State
	Call
	Client *Connection
	// Active is the overlays in force, and Overlays what they say of each file.
	Active   []overlay.Overlay
	Overlays source.Overlays

	main       *root.State // the main root, if the call's path led to another
	inWorktree bool        // this root is a linked worktree of main
	isStep     bool
	notices    *notices
	view       *sharedView
	mounts     *mounts
	library    *library.Package // set where the root is a dependency
}

// mounts is what closes the folders that a call has mounted.
type mounts struct {
	sync.Mutex
	unmount []func()
}

func (m *mounts) add(unmount func()) {
	m.Lock()
	defer m.Unlock()
	m.unmount = append(m.unmount, unmount)
}

type sharedView struct {
	sync.Mutex
	current *source.View
	done    func() // ends a preview
}

type notices struct {
	sync.Mutex
	lines []string
}

// patience is how long bookkeeping waits for another process's write.
const patience = time.Second

// Prepare gives the call whole files to work on, and its overlays.
func (p *Project) Prepare(ctx context.Context) {
	p.recoverEdits(ctx)
	p.applyOverlays(ctx)
}

// Close ends the call's use of its roots.
func (p *Project) Close() {
	if p.view.done != nil {
		p.view.done()
	}
	for _, unmount := range p.mounts.unmount {
		unmount()
	}
	if p.Release(); p.main != nil {
		p.main.Release()
	}
}

// In is this call as if it ran in another open root, under the same guards but
// with no overlays yet.
func (p *Project) In(other *root.State) *Project {
	moved := &Project{State: other, Call: p.Call, Client: p.Client, notices: p.notices, view: new(sharedView), mounts: new(mounts)}
	moved.OnlyRoot = other.Root
	return moved
}

// OpenOther is In for a folder. Close the project after use.
func (p *Project) OpenOther(dir string) (*Project, error) {
	other, err := p.Client.engine.pool.Open(dir)
	if err != nil {
		return nil, err
	}
	return p.In(other), nil
}

// home is the root that keeps the call's session. An agent has one context,
// whichever of its roots a call goes to.
func (p *Project) home() *root.State { return cmp.Or(p.main, p.State) }

// Notice adds a line to the start of the reply, once.
func (p *Project) Notice(line string) {
	p.notices.Lock()
	defer p.notices.Unlock()
	if line != "" && !slices.Contains(p.notices.lines, line) {
		p.notices.lines = append(p.notices.lines, line)
	}
}

// Notices is the call's own, and then those that its root had waiting.
func (p *Project) Notices() []string {
	for _, notice := range p.TakeNotices() {
		p.Notice(notice)
	}
	return p.notices.lines
}

// Files reads and outlines single files as they are on disk now. It needs no
// index, so it answers at once on a project that has none yet.
func (p *Project) Files() *source.Files { return source.NewFiles(p.Workspace, p.Parser(), p.Overlays) }

// View is the whole project as it is now. The first use in a call waits until
// every earlier write is in the index.
func (p *Project) View(ctx context.Context) (*source.View, error) {
	p.view.Lock()
	defer p.view.Unlock()
	if p.view.current != nil {
		return p.view.current, nil
	}
	snapshot, err := p.Index().Snapshot(ctx, p.Overlays.Forced)
	if err != nil {
		return nil, err
	}
	p.view.current = source.NewView(p.Files(), snapshot)
	return p.view.current, nil
}

// focus lets the call's view be a preview, if the call only looks for a literal.
// A step leaves the view alone, since other steps share it.
func (p *Project) focus(ctx context.Context, focus index.Focus) error {
	p.view.Lock()
	defer p.view.Unlock()
	if p.view.current != nil || p.isStep || p.Op != next.Search && p.Op != next.FindSymbol && p.Op != next.Read {
		return nil
	}
	snapshot, done, err := p.Index().Preview(ctx, p.Overlays.Forced, focus)
	if p.view.done = done; err == nil {
		p.view.current = source.NewView(p.Files(), snapshot)
	}
	return err
}

// rankingView is View that is never a preview.
func (p *Project) rankingView(ctx context.Context) (*source.View, error) {
	view, err := p.View(ctx)
	if err != nil || !view.Index.IsPreview() {
		return view, err
	}
	p.view.done()
	return p.freshView(ctx)
}

// freshView is View for a call that has changed files since it last took one.
func (p *Project) freshView(ctx context.Context) (*source.View, error) {
	p.view.Lock()
	p.view.current = nil
	p.view.Unlock()
	return p.View(ctx)
}

// withheld reports whether the call may not show a file's text.
func (p *Project) withheld(path string) bool { return p.Files().Readable(path) != nil }

// Embedder is the user's model for code and facts. One on a server is refused
// to a call that may not use the network.
func (p *Project) Embedder() (embed.Model, error) { return p.guarded(models.For(models.Code)) }

func (p *Project) guarded(model embed.Model, err error) (embed.Model, error) {
	if _, isLocal := model.(*embed.Static); err == nil && !isLocal {
		err = p.Allows(Network)
	}
	return model, err
}
