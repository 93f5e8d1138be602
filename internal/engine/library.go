package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"pith/internal/base/glob"
	"pith/internal/base/index"
	"pith/internal/base/workspace"
	"pith/internal/find/library"
)

func (p *Project) libraries(ctx context.Context) (library.Finder, error) {
	view, err := p.View(ctx)
	return library.Finder{View: view, Env: p.Client.Env, CacheDir: p.LibraryDir()}, err
}

// mount is this call as if it ran in another folder, until the call ends.
func (p *Project) mount(mount workspace.Mount, key string) (*Project, error) {
	state, unmount, err := p.Mount(mount, key)
	if err != nil {
		return nil, err
	}
	p.mounts.add(unmount)
	mounted := p.In(state)
	mounted.Overlays, mounted.isStep, mounted.mounts = p.Overlays, true, p.mounts
	return mounted, nil
}

// mountPackage keeps the package's files under the overlays of the place where
// they lie, such as node_modules.
func (p *Project) mountPackage(found library.Package) (*Project, error) {
	mounted, err := p.mount(workspace.Mount{Dir: found.Dir, Prefix: found.String(), Holds: found.Holds}, found.Part)
	if err != nil {
		return nil, err
	}
	mounted.library = &found
	if place, inside := workspace.Within(p.Root, found.Dir); inside {
		mounted.Overlays = p.Overlays.Moved(place, found.String())
	}
	return mounted, nil
}

// InPackage gives the dependency that a call names, or that its path starts
// with. With neither it gives p.
func (p *Project) InPackage(ctx context.Context, name, asked string) (*Project, error) {
	inPath, inside, hasPrefix := library.SplitPath(asked)
	if p.library != nil || name == "" && (!hasPrefix || p.has(inPath)) {
		return p, nil
	}
	finder, err := p.libraries(ctx)
	if err != nil {
		return nil, err
	}
	wanted := name
	if hasPrefix {
		wanted = inPath
	}
	found, err := finder.Find(wanted, "")
	switch {
	case name == "" && errors.Is(err, library.ErrNotFound):
		return p, nil
	case err != nil:
		return nil, err
	case hasPrefix && !found.Owns(inside):
		return nil, fmt.Errorf("%s is no part of %s", inside, found)
	case hasPrefix:
		found = found.Around(inside)
	}
	return p.mountPackage(found)
}

func (p *Project) has(file string) bool {
	_, err := p.stat(file)
	return err == nil
}

// top is the folder that a call with no path is about.
func (p *Project) top() string {
	if p.library == nil {
		return "."
	}
	return path.Join(p.library.String(), p.library.Part)
}

// reach gives the project that holds what a search is narrowed to: a dependency,
// an ignored folder, or p.
func (p *Project) reach(ctx context.Context, name, asked string) (*Project, error) {
	if there, err := p.InPackage(ctx, name, asked); there != p || asked == "" || p.Workspace.Prefix() != "" {
		return there, err
	}
	if glob.IsWild(asked) && !p.has(asked) {
		asked, _ = doublestar.SplitPattern(asked)
	}
	location, err := p.LocateExact(asked)
	if err == nil {
		location.Path, err = p.Workspace.Real(location.Path)
	}
	if err != nil || location.Path == "." || workspace.IsPrivate(location.Path) {
		return p, nil //nolint:nilerr // within says what is wrong with the path
	}
	view, err := p.View(ctx)
	if err != nil {
		return nil, err
	}
	holds := glob.Exactly(location.Path).Match
	if slices.ContainsFunc(view.Index.Paths(), holds) || slices.ContainsFunc(view.Skipped(), func(skip index.Skip) bool { return holds(skip.Path) }) || p.isEmptyOrCheckout(location) {
		return p, nil
	}
	folder, only := location.Path, ""
	if !location.IsFolder {
		folder, only = path.Dir(location.Path), path.Base(location.Path)
	}
	p.Notice(location.Path + " is ignored, and is searched for this call only")
	return p.mount(workspace.Mount{
		Dir: p.Workspace.Abs(folder), Prefix: strings.TrimPrefix(path.Clean("/"+folder), "/"),
		Holds: func(file string) bool { return only == "" || file == only },
	}, only)
}

func (p *Project) isEmptyOrCheckout(location Location) bool {
	entries, _ := os.ReadDir(p.Workspace.Abs(location.Path))
	return location.IsFolder && (len(entries) == 0 || slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == ".git" && !entry.IsDir() }))
}

// refuseLibrary keeps an edit from making a file of the project under a dependency's path.
func (p *Project) refuseLibrary(ctx context.Context) error {
	for _, asked := range p.Paths {
		if there, err := p.InPackage(ctx, "", asked); err == nil && there != p {
			return fmt.Errorf("%s belongs to the dependency %s, which is read-only", asked, there.library)
		}
	}
	return nil
}
