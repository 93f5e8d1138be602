package git

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// Kind is what happened to a file.
type Kind string

// The kinds of change.
const (
	Added    Kind = "added"
	Modified Kind = "modified"
	Deleted  Kind = "deleted"
	Renamed  Kind = "renamed"
)

// Change is one file that differs between two states.
type Change struct {
	Path string
	Kind Kind
	// From is the earlier path of a renamed file.
	From      string
	Untracked bool
	// Filter names a clean filter without which it cannot be told whether the file changed.
	Filter string
}

// Status lists the files under the root with uncommitted changes, staged or
// not, and the untracked files that are not ignored, by path.
func (r *Repo) Status(ctx context.Context) ([]Change, error) {
	output, err := r.runPairing(ctx, "status", "--porcelain=v1", "-z", "--untracked-files=all", "--", ".")
	if err != nil {
		return nil, err
	}
	changes := r.withoutTouched(ctx, withoutInstalled(parseStatus(fields(output), r.prefix)), "HEAD")
	return r.withSubmodules(ctx, changes, func(inner submodule) ([]Change, error) { return inner.Status(ctx) })
}

// parseStatus reads "XY path" entries; a rename is followed by its old path.
func parseStatus(entries []string, prefix string) []Change {
	var changes []Change
	for i := 0; i < len(entries); i++ {
		if len(entries[i]) < len("XY p") {
			continue
		}
		code := entries[i][:2]
		change := Change{Path: strings.TrimPrefix(entries[i][3:], prefix), Kind: Modified, Untracked: code == "??"}
		if strings.ContainsAny(code, "RC") && i+1 < len(entries) {
			i++
			change.Kind, change.From = Renamed, strings.TrimPrefix(entries[i], prefix)
		}
		switch {
		case strings.Contains(code, "U"), code == "AA": // a conflict: the file is there
		case strings.Contains(code, "D"):
			change.Kind = Deleted
		case strings.ContainsAny(code, "A?"):
			change.Kind = Added
		}
		changes = append(changes, change)
	}
	return changes
}

// Changes lists the files under the root that differ between a commit and the
// work tree, untracked ones included, by path. It may name a file that was only
// touched, so compare the contents.
func (r *Repo) Changes(ctx context.Context, revision string) ([]Change, error) {
	changes, err := r.diff(ctx, revision)
	if err != nil {
		return nil, err
	}
	changes = r.withoutTouched(ctx, changes, revision)
	output, err := r.run(ctx, nil, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	for _, path := range fields(output) {
		changes = append(changes, Change{Path: path, Kind: Added, Untracked: true})
	}
	return r.withSubmodules(ctx, withoutInstalled(changes), func(inner submodule) ([]Change, error) {
		// It may be new since, or lack that commit.
		if commit, err := inner.Resolve(ctx, r.commitOf(ctx, inner, revision)); err == nil {
			return inner.Changes(ctx, commit)
		}
		return inner.Status(ctx)
	})
}

// Between lists the files under the root that differ between two commits, by path.
func (r *Repo) Between(ctx context.Context, before, after string) ([]Change, error) {
	return r.diff(ctx, before, after)
}

func (r *Repo) diff(ctx context.Context, revisions ...string) ([]Change, error) {
	for _, revision := range revisions {
		if err := checkRevision(revision); err != nil {
			return nil, err
		}
	}
	output, err := r.runPairing(ctx, "diff", slices.Concat([]string{"--name-status", "-z", "--relative"}, revisions, []string{"--"})...)
	return sorted(parseNameStatus(fields(output))), err
}

// parseNameStatus reads a letter and a path, or two paths for a rename.
func parseNameStatus(entries []string) []Change {
	var changes []Change
	for len(entries) >= 2 {
		letter, change := strings.TrimSpace(entries[0]), Change{Path: entries[1], Kind: Modified}
		entries = entries[2:]
		switch {
		case letter == "A":
			change.Kind = Added
		case letter == "D":
			change.Kind = Deleted
		case strings.HasPrefix(letter, "R") && len(entries) > 0:
			change = Change{Path: entries[0], Kind: Renamed, From: change.Path}
			entries = entries[1:]
		}
		changes = append(changes, change)
	}
	return changes
}

func sorted(changes []Change) []Change {
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(a.Path, b.Path) })
	return changes
}
