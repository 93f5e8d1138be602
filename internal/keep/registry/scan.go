package registry

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pith/internal/base/budget"
	"pith/internal/base/next"
	"pith/internal/base/text"
	"pith/internal/base/workspace"
)

// The bounds of a scan.
const (
	scanDepth   = 3
	scanFolders = 5000
	scanTime    = 5 * time.Second
)

// dependencyFolders hold other people's code, and a great many folders.
var dependencyFolders = []string{"node_modules", "vendor", "venv", "site-packages", "__pycache__", "Library", "AppData"}

// Found is an unregistered project.
type Found struct {
	Path string `json:"path"`
	// Kind is pith, c3, or cloned for a .pith/ that came with a clone. An agent
	// can reach only the first.
	Kind string `json:"kind"`
}

// ScanResult is what a scan found.
type ScanResult struct {
	Found   []Found  `json:"projects"`
	Roots   []string `json:"roots"`
	Folders int      `json:"folders_seen"`
	Stopped bool     `json:"stopped_early"`
}

// Scan looks for unregistered projects under roots, the nearest first. It
// follows no link and opens no project.
func Scan(ctx context.Context, roots []string) (*ScanResult, error) {
	entries, err := Entries()
	if err != nil {
		return nil, err
	}
	for _, root := range roots {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("cannot scan %s: it is not a folder", root)
		}
	}
	result := &ScanResult{Found: []Found{}, Roots: roots}
	level, deadline := slices.Clone(roots), time.Now().Add(scanTime)
	for depth := 0; depth <= scanDepth; depth++ {
		var next []string
		for _, dir := range level {
			if result.Stopped = result.Folders == scanFolders || time.Now().After(deadline) || ctx.Err() != nil; result.Stopped {
				return result, ctx.Err()
			}
			result.visit(workspace.RealPath(dir), entries)
			if depth < scanDepth && len(next) <= scanFolders {
				next = append(next, subfolders(dir)...)
			}
		}
		level = next
	}
	return result, nil
}

func (s *ScanResult) visit(dir string, registered []Entry) {
	s.Folders++
	found := Found{dir, kindOf(dir)}
	if found.Kind != "" && indexOf(registered, dir) < 0 && !slices.Contains(s.Found, found) {
		s.Found = append(s.Found, found)
	}
}

func kindOf(dir string) string {
	// The home folder has a .c3 too, with C3's own settings.
	if _, err := workspace.RealRoot(dir); err != nil {
		return ""
	}
	switch err := checkOwnState(dir); {
	case err == nil:
		return "pith"
	case !errors.Is(err, errNoState):
		return "cloned"
	}
	if info, err := os.Lstat(filepath.Join(dir, ".c3")); err == nil && info.IsDir() {
		return "c3"
	}
	return ""
}

func subfolders(dir string) (paths []string) {
	// A folder that cannot be listed holds nothing that could be opened either.
	children, _ := os.ReadDir(dir)
	for _, child := range children {
		if name := child.Name(); child.Type() == fs.ModeDir && !strings.HasPrefix(name, ".") && !slices.Contains(dependencyFolders, name) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

// Render prints each project with what would make it reachable by name.
func (s *ScanResult) Render(page *budget.Page) {
	page.Must(fmt.Sprintf("%s within %d levels of %s", text.Plural(len(s.Found), "unregistered project"), scanDepth, strings.Join(s.Roots, ", ")))
	if s.Stopped {
		page.Footer(fmt.Sprintf("… stopped after %d folders: narrow scan_roots", s.Folders))
	}
	advice := map[string]string{
		"pith":   "pith; " + next.Projects.Action("register").String() + " names it",
		"c3":     "C3; the user can add it with `pith project add`",
		"cloned": "its .pith/ came with a clone; the user can add it with `pith project add`",
	}
	page.List(len(s.Found),
		func(i int) string { return s.Found[i].Path + " (" + advice[s.Found[i].Kind] + ")" },
		budget.More(len(s.Found), "raise max_tokens"))
}
