package registry

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"pith/internal/base/environ"
	"pith/internal/base/text"
)

// A Reporter hears what an import took and what it could not.
type Reporter interface {
	Count(kind string, found, added int)
	Skip(what string, why error)
}

// ImportC3 registers the projects in C3's own list, in the home folder. Like
// AddFolder, it is only for the user's own commands.
func ImportC3(ctx context.Context, env []string, report Reporter) error {
	const source = "~/.c3/projects.json"
	projects, err := readC3(environ.Home(env))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		report.Skip(source, err)
	}
	var taken []Entry
	for _, project := range projects {
		if !filepath.IsAbs(project.Path) {
			report.Skip("C3 project "+project.Name, fmt.Errorf("%q is not an absolute path", project.Path))
		} else if root, err := folder(project.Path); err != nil {
			report.Skip("C3 project "+project.Name, err)
		} else {
			taken = append(taken, Entry{Name: project.Name, Path: root})
		}
	}
	if len(taken) == 0 {
		return nil
	}
	return update(ctx, func(entries []Entry) ([]Entry, error) {
		before := len(entries)
		for _, entry := range taken {
			if indexOf(entries, entry.Path) < 0 {
				entry.Name = freeName(entries, cmp.Or(entry.Name, filepath.Base(entry.Path)))
				entries = append(entries, entry)
			}
		}
		report.Count("C3 projects", len(taken), len(entries)-before)
		return entries, nil
	})
}

func readC3(home string) ([]Entry, error) {
	if home == "" {
		return nil, fs.ErrNotExist
	}
	raw, err := os.ReadFile(filepath.Join(home, ".c3", "projects.json"))
	if err != nil {
		return nil, err
	}
	content, _, _ := text.Decode(raw)
	var list struct{ Projects []Entry }
	err = json.Unmarshal(content, &list)
	return list.Projects, err
}
