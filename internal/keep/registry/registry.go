// Package registry keeps the user's list of projects, and decides which folders
// an agent may reach. It never reads a project's files, and never lets an agent
// add a folder that the user has not already used pith in.
package registry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"pith/internal/base/jsonfile"
	"pith/internal/base/safefile"
	"pith/internal/base/text"
	"pith/internal/base/userdir"
)

// formatVersion is that of projects.json: {"version": 1, "projects": [Entry, …]}.
const formatVersion = 1

// Entry is one project: a folder, or a Zoekt server.
type Entry struct {
	Name string `json:"name"`
	Path string `json:"path,omitempty"`
	URL  string `json:"zoekt_url,omitempty"`
	// TokenVariable names the environment variable with the server's token.
	TokenVariable string `json:"token_env,omitempty"`
	CAFile        string `json:"ca_file,omitempty"`
}

// IsZoekt reports whether the project is a Zoekt server.
func (e Entry) IsZoekt() bool { return e.URL != "" }

// Place is the project's folder or address.
func (e Entry) Place() string { return cmp.Or(e.Path, e.URL) }

type document struct {
	Version  int     `json:"version"`
	Projects []Entry `json:"projects"`
}

func (d *document) Check() error {
	for _, entry := range d.Projects {
		if entry.Name == "" || !entry.IsZoekt() && !filepath.IsAbs(entry.Path) {
			return errors.New("each project needs a name, and an absolute path or a zoekt_url")
		}
	}
	return nil
}

func location() string { return filepath.Join(userdir.Config(), "projects.json") }

// Entries returns the projects that were registered or set up, by name.
func Entries() ([]Entry, error) {
	entries, err := registered()
	if err != nil {
		return nil, err
	}
	entries = withSetUp(entries)
	slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Compare(a.Name, b.Name) })
	return entries, nil
}

func registered() ([]Entry, error) {
	var stored document
	err := jsonfile.Read(location(), formatVersion, &stored)
	return stored.Projects, err
}

// update changes the list under a lock, so that no writer undoes another.
func update(ctx context.Context, change func([]Entry) ([]Entry, error)) error {
	unlock, err := safefile.Lock(ctx, location()+".lock")
	if err != nil {
		return err
	}
	defer unlock()
	entries, err := registered()
	if err != nil {
		return err
	}
	if entries, err = change(entries); err != nil {
		return err
	}
	return jsonfile.Write(location(), document{formatVersion, entries})
}

// Change reports on an entry that was added or removed.
type Change struct {
	Entry
	Outcome string `json:"outcome"`
}

// The outcomes of a change.
const (
	Added   = "registered"
	Known   = "already registered"
	Updated = "updated"
	Removed = "unregistered"
)

// add registers a place. With no name it keeps the one it has, or gets its folder's.
func add(ctx context.Context, entry Entry) (*Change, error) {
	if entry.Name != "" && cleanName(entry.Name) != entry.Name {
		return nil, fmt.Errorf("%q cannot be a project's name; try %s", text.Shorten(entry.Name, longestName), cleanName(entry.Name))
	}
	outcome := Added
	err := update(ctx, func(entries []Entry) ([]Entry, error) {
		if i := slices.IndexFunc(entries, func(e Entry) bool { return e.Place() == entry.Place() }); i >= 0 {
			entry.Name, outcome = cmp.Or(entry.Name, entries[i].Name), Updated
			if entry == entries[i] {
				outcome = Known
			}
			entries = slices.Delete(entries, i, i+1)
		}
		if entry.Name == "" {
			entry.Name = freeName(entries, filepath.Base(entry.Path))
		} else if i := indexOfName(entries, entry.Name); i >= 0 {
			return nil, fmt.Errorf("the name %s is taken by %s; choose another, or unregister that", entry.Name, entries[i].Place())
		}
		return append(entries, entry), nil
	})
	if err != nil {
		return nil, err
	}
	return &Change{entry, outcome}, nil
}

// Remove unregisters a project by its name or place, and leaves its files alone.
func Remove(ctx context.Context, asked string) (*Change, error) {
	change := &Change{Outcome: Removed}
	err := update(ctx, func(entries []Entry) ([]Entry, error) {
		i := indexOf(entries, asked)
		if i < 0 && indexOf(withSetUp(entries), asked) >= 0 {
			return nil, fmt.Errorf("%s is listed because pith is set up there; `pith setup --remove` in it ends that", asked)
		}
		if i < 0 {
			return nil, unknown(entries, asked)
		}
		change.Entry = entries[i]
		return slices.Delete(entries, i, i+1), nil
	})
	if err != nil {
		return nil, err
	}
	return change, nil
}

func indexOfName(entries []Entry, name string) int {
	return slices.IndexFunc(entries, func(e Entry) bool { return strings.EqualFold(e.Name, name) })
}
