package registry

import (
	"pith/internal/base/budget"
	"pith/internal/base/next"
)

// Listed is a registered project and its state.
type Listed struct {
	Entry
	Current bool `json:"current"`
	Missing bool `json:"missing"`
}

// Listing is all the registered projects.
type Listing struct {
	Projects []Listed `json:"projects"`
}

// List describes the registered projects to a caller who works in current.
func List(current string) (*Listing, error) {
	entries, err := Entries()
	listing := &Listing{Projects: []Listed{}}
	for _, entry := range entries {
		listing.Projects = append(listing.Projects, Listed{entry, entry.Path == current, entry.Check() != nil})
	}
	return listing, err
}

func (l Listed) String() string {
	line := l.Name + " " + l.Place()
	switch {
	case l.IsZoekt():
		return line + " (Zoekt: search and read)"
	case l.Missing:
		return line + " (missing)"
	case l.Current:
		return line + " (this project)"
	}
	return line
}

// Render prints a line for each project.
func (l *Listing) Render(page *budget.Page) {
	if len(l.Projects) == 0 {
		page.Must("no project is registered; " + next.Projects.Action("scan").String() + " finds some, and the user can add any with `pith project add DIR`")
	}
	page.List(len(l.Projects),
		func(i int) string { return l.Projects[i].String() },
		budget.More(len(l.Projects), "raise max_tokens"))
}

// Render says what became of the entry.
func (c *Change) Render(page *budget.Page) { page.Must(c.String()) }

func (c *Change) String() string { return c.Outcome + ": " + c.Name + " " + c.Place() }
