package status

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/index"
	"pith/internal/base/next"
	"pith/internal/base/proc"
	"pith/internal/base/store"
	"pith/internal/base/text"
	"pith/internal/client/bitbucket"
	"pith/internal/client/llm"
	"pith/internal/client/lsp"
	"pith/internal/client/models"
	"pith/internal/engine"
	"pith/internal/keep/registry"
)

// Health is the state of each part of pith.
type Health struct {
	Root  string `json:"root"`
	Index struct {
		Files   int    `json:"files"`
		Bytes   int64  `json:"bytes"`
		Problem string `json:"problem,omitempty"`
	} `json:"index"`
	Skipped  index.Skipped `json:"skipped"`
	Watcher  string        `json:"watcher"`
	Store    store.Health  `json:"store"`
	Facts    int           `json:"facts"`
	Overlays int           `json:"overlays"`
	Backends []Backend     `json:"backends"`

	detailed bool
}

// Backend is an outside program or service that pith can use.
type Backend struct {
	Name  string `json:"name"`
	State string `json:"state"`
}

// NewHealth looks at every part. A part that fails is reported, and is no error.
func NewHealth(ctx context.Context, p *engine.Project, detailed bool) *Health {
	h := &Health{Root: p.Root, Skipped: index.Skipped{}, Overlays: len(p.Active), detailed: detailed}
	if view, err := p.View(ctx); err != nil {
		h.Index.Problem = err.Error()
	} else {
		h.Index.Files, h.Index.Bytes, h.Skipped = view.Index.TextFiles, view.Index.TextSize, append(h.Skipped, view.Skipped()...)
	}
	state, _ := p.Index().Status()
	if h.Watcher = state.Freshness; state.SaveError != nil {
		h.Index.Problem = "kept only in memory: " + state.SaveError.Error()
	}
	h.Store = p.Store.Check(ctx)
	facts, _ := p.Memory().List(ctx, "") // the store's check has said why not
	h.Facts = len(facts)
	h.Backends = append(delegates(ctx, p), embedder(ctx, p), languageServers(p), bitbucketAccount(), zoektServers())
	return h
}

// delegates is a step, so that the user's limits on delegating hold.
func delegates(ctx context.Context, p *engine.Project) (backends []Backend) {
	availability, err := engine.Step(ctx, p, next.Delegate, (*engine.Project).SetUpBackends, engine.DelegateRequest{Backend: llm.Auto})
	if err != nil {
		return []Backend{{"delegate", fmt.Sprint("not checked: ", err)}}
	}
	for _, status := range availability.Backends {
		state := "unavailable: " + status.Problem
		if status.Available {
			state = strings.TrimSpace("available " + status.Model)
		}
		backends = append(backends, Backend{status.Backend, state})
	}
	return backends
}

func embedder(ctx context.Context, p *engine.Project) Backend {
	if _, err := p.Embedder(); err != nil {
		return Backend{"embeddings", err.Error()}
	}
	return Backend{"embeddings", models.Describe(ctx, models.Code).String()}
}

func languageServers(p *engine.Project) Backend {
	var found []string
	for _, server := range lsp.KnownServers() {
		if _, err := proc.LookPath(server.Command[0]); err == nil {
			found = append(found, server.Name)
		}
	}
	state := strings.Join(found, ", ")
	if found == nil {
		state = "none on PATH"
	} else if !p.Trusted() {
		state += "; none starts before `pith trust`"
	}
	return Backend{"language servers", state}
}

// bitbucketAccount and zoektServers say what is set up, and ask no server.
func bitbucketAccount() Backend {
	accounts, err := bitbucket.LoadAccounts()
	switch {
	case err != nil:
		return Backend{"bitbucket", err.Error()}
	case accounts.Active == "":
		return Backend{"bitbucket", "no account"}
	}
	return Backend{"bitbucket", accounts.Active + "; " + next.Bitbucket.Action("status").String() + " tries it"}
}

func zoektServers() Backend {
	entries, err := registry.Entries()
	if err != nil {
		return Backend{"zoekt", err.Error()}
	}
	var names []string
	for _, entry := range entries {
		if entry.IsZoekt() {
			names = append(names, entry.Name)
		}
	}
	if names == nil {
		return Backend{"zoekt", "no server"}
	}
	return Backend{"zoekt", strings.Join(names, ", ") + "; " + next.Projects.Action("info").String() + " tries one"}
}

// Render prints a line for each part, and in detail each skipped file.
func (h *Health) Render(page *budget.Page) {
	skipped, condition := "none", "ok"
	if len(h.Skipped) > 0 {
		skipped = h.Skipped.String()
	}
	if h.Store.Problem != "" {
		condition = h.Store.Problem
	}
	lines := []string{
		strings.TrimSpace(fmt.Sprintf("index: %s, %d KiB of text, in %s %s", text.Plural(h.Index.Files, "file"), h.Index.Bytes>>10, h.Root, h.Index.Problem)),
		"skipped: " + skipped,
		"watcher: " + h.Watcher,
		fmt.Sprintf("store: %s; format %d, %d KiB, %s, %s, in %s", condition, h.Store.Version, h.Store.Bytes>>10, text.Plural(h.Facts, "fact"), text.Plural(h.Overlays, "overlay"), filepath.Dir(h.Store.Path)),
	}
	for _, path := range h.Store.SetAside {
		lines = append(lines, "damaged store, set aside: "+path)
	}
	for _, backend := range h.Backends {
		lines = append(lines, backend.Name+": "+backend.State)
	}
	if h.detailed {
		for _, skip := range h.Skipped {
			lines = append(lines, fmt.Sprintf("skipped %s: %s", skip.Path, skip.Reason))
		}
	}
	page.Lines(lines, "raise max_tokens")
}
