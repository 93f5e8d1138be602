package remote

import (
	"context"
	"fmt"
	"time"

	"pith/internal/base/budget"
	"pith/internal/base/git"
	"pith/internal/base/text"
	"pith/internal/client/zoekt"
	"pith/internal/engine"
	"pith/internal/keep/registry"
)

// Info describes one project.
type Info struct {
	registry.Entry
	Registered   bool               `json:"registered"`
	Branch       string             `json:"branch,omitempty"`
	Commit       string             `json:"commit,omitempty"`
	Files        *int               `json:"files,omitempty"` // absent until it is indexed
	Repositories []zoekt.Repository `json:"repositories,omitempty"`
}

// Describe looks at a project. It does not build an index that is not there.
func Describe(ctx context.Context, p *engine.Project, asked string) (*Info, error) {
	entry, err := registry.Find(asked)
	if err != nil {
		return nil, err
	}
	info := &Info{Entry: entry, Registered: entry.Name != entry.Path}
	if entry.IsZoekt() {
		client, err := connect(p, entry)
		if err == nil {
			info.Repositories, err = client.Repositories(ctx)
		}
		return info, err
	}
	if repo, err := git.Open(entry.Path); err == nil {
		head, _ := repo.Head(ctx) // a repository with no commits has nothing to show
		info.Branch, info.Commit = head.Branch, head.Commit
	}
	target, err := p.OpenOther(entry.Path)
	if err != nil {
		return nil, err
	}
	defer target.Close()
	if target.Index().Exists() {
		snapshot, err := target.Index().Snapshot(ctx, nil)
		if err != nil {
			return nil, err
		}
		info.Files = new(len(snapshot.Paths()))
	}
	return info, nil
}

// Render prints the project's place, then what it holds.
func (i *Info) Render(page *budget.Page) {
	if i.Registered {
		page.Must(i.Name + " " + i.Place())
	} else {
		page.Must(i.Path + " (not registered)")
	}
	if i.Commit != "" {
		page.Must(fmt.Sprintf("at %.10s %s", i.Commit, i.Branch))
	}
	switch {
	case i.IsZoekt():
		page.Must(fmt.Sprintf("Zoekt, for search and read; repositories: %d", len(i.Repositories)))
	case i.Files != nil:
		page.Must(text.Plural(*i.Files, "file") + " indexed")
	default:
		page.Must("not indexed yet; the first search does that")
	}
	page.List(len(i.Repositories), func(n int) string {
		repository := i.Repositories[n]
		return fmt.Sprintf("%s: %s, indexed %s", repository.Name, text.Plural(repository.Files, "file"), repository.Indexed.Format(time.DateOnly))
	}, budget.More(len(i.Repositories), "raise max_tokens"))
}
