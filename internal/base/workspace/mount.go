package workspace

import (
	"cmp"
	"path"
	"strings"
)

// Mount shows a folder from elsewhere, such as a dependency, under a path of
// its own. No ignore rule holds in it.
type Mount struct {
	Dir    string
	Prefix string // what every path in it starts with
	// Holds chooses what is listed, by its path in Dir. It may be nil.
	Holds func(path string) bool
}

// OpenMount opens a mount as a workspace. Callers may leave its prefix out.
func OpenMount(mount Mount) (*Workspace, error) {
	w, err := Open(mount.Dir)
	if err == nil {
		w.mount = mount
	}
	return w, err
}

// Prefix is what every path starts with in a mount, and is empty otherwise.
func (w *Workspace) Prefix() string { return w.mount.Prefix }

// onDisk takes the prefix off a path.
func (w *Workspace) onDisk(rel string) string {
	if w.mount.Prefix == "" {
		return rel
	}
	if rest, found := strings.CutPrefix(rel, w.mount.Prefix); found && (rest == "" || rest[0] == '/') {
		return cmp.Or(strings.TrimPrefix(rest, "/"), ".")
	}
	return rel
}

// within is Within for the root, with the prefix put on.
func (w *Workspace) within(absolute string) (string, bool) {
	rel, inside := Within(w.dir, absolute)
	return path.Join(w.mount.Prefix, rel), inside
}

func (w *Workspace) lists(rel string) bool {
	return w.mount.Holds == nil || w.mount.Holds(w.onDisk(rel))
}
