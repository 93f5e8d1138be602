package library

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"pith/internal/base/environ"
)

type lockedCrate struct {
	Name, Version, Source string
	Dependencies          []string
}

func (f Finder) crate(wanted request) (*Package, error) {
	name, _, _ := strings.Cut(strings.ReplaceAll(wanted.name, "_", "-"), "::")
	registry := filepath.Join(cmp.Or(environ.Get(f.Env, "CARGO_HOME"), filepath.Join(environ.Home(f.Env), ".cargo")), "registry", "src")
	for _, file := range f.manifests("Cargo.lock") {
		var lock struct{ Package []lockedCrate }
		_ = toml.Unmarshal(f.read(file), &lock) // a broken lock file names nothing
		var chosen *lockedCrate
		for i, crate := range lock.Package {
			if strings.ReplaceAll(crate.Name, "_", "-") != name || crate.Source == "" || !wanted.allows(crate.Version) || !isPlain(crate.Version) {
				continue
			}
			// Of several versions, the project means the one that its own crates ask for.
			if chosen == nil || slices.ContainsFunc(lock.Package, func(own lockedCrate) bool {
				return own.Source == "" && slices.Contains(own.Dependencies, crate.Name+" "+crate.Version)
			}) {
				chosen = &lock.Package[i]
			}
		}
		if chosen == nil {
			continue
		}
		for _, candidate := range under(registry, "*/"+chosen.Name+"-"+chosen.Version) {
			if dir, inside := folderIn(registry, candidate); inside {
				return &Package{Name: chosen.Name, Version: chosen.Version, Dir: dir}, nil
			}
		}
		return nil, fmt.Errorf("%s %s is not unpacked in Cargo's registry; `cargo fetch` does that, unless it comes from git", chosen.Name, chosen.Version)
	}
	return nil, nil
}
