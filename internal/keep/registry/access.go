package registry

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"pith/internal/base/next"
	"pith/internal/base/statedir"
	"pith/internal/base/trust"
	"pith/internal/base/workspace"
	"pith/internal/client/httpcall"
)

// Find returns the project that an agent means, if it may reach it: one that is
// registered, or a folder in which the user has used pith.
func Find(asked string) (Entry, error) {
	entries, err := Entries()
	if err != nil {
		return Entry{}, err
	}
	if i := indexOf(entries, asked); i >= 0 {
		return entries[i], entries[i].Check()
	}
	if !filepath.IsAbs(asked) {
		return Entry{}, unknown(entries, asked)
	}
	root, err := folder(asked)
	if err != nil {
		return Entry{}, err
	}
	if err := checkOwnState(root); err != nil {
		return Entry{}, fmt.Errorf("%s is not a project: %w; only the user can make it one, with `pith project add %[1]s`", root, err)
	}
	return Entry{Name: root, Path: root}, nil
}

func indexOf(entries []Entry, asked string) int {
	if filepath.IsAbs(asked) {
		root := workspace.RealPath(asked)
		return slices.IndexFunc(entries, func(e Entry) bool { return e.Path == root })
	}
	return indexOfName(entries, asked)
}

// Check returns an error if a registered folder is no longer where it was. A
// link in its place would lead somewhere that the user never registered.
func (e Entry) Check() error {
	if e.IsZoekt() {
		return nil
	}
	if root, err := folder(e.Path); err != nil || root != filepath.Clean(e.Path) {
		return fmt.Errorf("%s is no longer at %s; to forget it: %s", e.Name, e.Path, next.Projects.Action("unregister", "project", e.Name))
	}
	return nil
}

// folder is the real path of a folder that can be a project.
func folder(path string) (string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder", path)
	}
	return workspace.RealRoot(path)
}

var errNoState = errors.New("pith has not been used there")

// checkOwnState returns an error unless the user's own pith has kept state for root.
func checkOwnState(root string) error {
	if !statedir.Used(root) {
		return errNoState
	}
	files, err := workspace.Open(root)
	if err != nil {
		return err
	}
	defer files.Close()
	if files.TracksState() && !trust.Has(root) {
		return errors.New("its .pith/ came with a clone")
	}
	return nil
}

// Register is an agent's way to add a project: it only names what Find allows.
func Register(ctx context.Context, asked, name string) (*Change, error) {
	entry, err := Find(asked)
	if err != nil {
		return nil, err
	}
	entry.Name = name
	return add(ctx, entry)
}

// AddFolder makes any folder a project. It widens every agent's reach, so only
// the user's own commands may call it.
func AddFolder(ctx context.Context, path, name string) (*Change, error) {
	root, err := folder(path)
	if err != nil {
		return nil, err
	}
	return add(ctx, Entry{Name: name, Path: root})
}

// AddZoekt makes a server a project. Only the user's own commands may call it.
func AddZoekt(ctx context.Context, server Entry) (*Change, error) {
	address, err := httpcall.ParseURL(server.URL)
	if err != nil {
		return nil, err
	}
	if server.Name == "" {
		return nil, errors.New("a Zoekt server needs a name")
	}
	server.URL = address.String()
	return add(ctx, server)
}
