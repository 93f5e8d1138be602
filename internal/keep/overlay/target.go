package overlay

import (
	"encoding/binary"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"pith/internal/base/glob"
	"pith/internal/base/notebook"
	"pith/internal/base/source"
	"pith/internal/base/text"
	"pith/internal/base/workspace"
)

// RelativeTarget spells a target as it is stored: from the root, with a closing
// slash on a folder. It takes absolute paths, and lean-ctx's file: prefix.
func RelativeTarget(files *workspace.Workspace, target string) (string, error) {
	target = strings.TrimPrefix(strings.TrimSpace(target), "file:")
	if filepath.IsAbs(target) {
		var err error
		if target, err = files.Rel(target); err != nil {
			return "", err
		}
	}
	target, err := cleanPath(target)
	if err != nil || target == "." {
		return target, err
	}
	if info, missing := files.Stat(strings.TrimSuffix(target, "/")); missing == nil && info.IsDir() {
		target = strings.TrimSuffix(target, "/") + "/"
	}
	return target, nil
}

// IsLiteral reports a target that looks like a glob and names something that exists.
// A star is left to be a wildcard, since a slip in a shell can make a file called *.log.
func IsLiteral(files *workspace.Workspace, target string) bool {
	if !glob.IsWild(target) || strings.Contains(target, "*") {
		return false
	}
	_, err := files.Stat(strings.TrimSuffix(target, "/"))
	return err == nil
}

// Absent is the hash of a target that names no file.
const Absent = "absent"

// largestHashed is the size past which a file is known by its size and time.
const largestHashed = 256 << 10

// TargetHash sums up a target's content. That of a folder or glob covers the
// indexed files, so it is empty without a view.
func TargetHash(files *workspace.Workspace, view *source.View, target string) string {
	info, err := files.Stat(strings.TrimSuffix(target, "/"))
	switch {
	case err == nil && info.Mode().IsRegular() && info.Size() > largestHashed:
		return hashText(xxh3.HashString(fmt.Sprint(info.Size(), info.ModTime().UnixNano())))
	case err == nil && info.Mode().IsRegular():
		return fileHash(files, view, target)
	case err != nil && !glob.IsWild(target):
		return Absent
	case view == nil:
		return ""
	}
	var sums []byte
	for _, path := range Matching(view.Index.Paths(), target) {
		file, _ := view.File(path)
		sums = binary.LittleEndian.AppendUint64(append(sums, path...), file.Hash)
	}
	if sums == nil && err != nil {
		return Absent
	}
	return hashText(xxh3.Hash(sums))
}

// fileHash is the index's own, which is of the decoded text.
func fileHash(files *workspace.Workspace, view *source.View, path string) string {
	if view != nil {
		if file, indexed := view.File(path); indexed {
			return hashText(file.Hash)
		}
	}
	content, err := files.ReadFile(path)
	if err != nil {
		return ""
	}
	if decoded, _, isText := text.Decode(content); isText {
		content = notebook.Show(path, decoded)
	}
	return hashText(xxh3.Hash(content))
}

func hashText(sum uint64) string { return fmt.Sprintf("%016x", sum) }

// Matching is those of the sorted paths that a target names.
func Matching(paths []string, target string) (matching []string) {
	_, notGlob := glob.Compile(target)
	named := newRule(Overlay{Target: target, Literal: notGlob != nil})
	prefix := named.pattern.String()
	if named.isGlob() {
		prefix = prefix[:strings.LastIndexByte(prefix[:strings.IndexAny(prefix, "*?[{")], '/')+1]
	}
	first, _ := slices.BinarySearch(paths, prefix)
	for _, path := range paths[first:] {
		if !strings.HasPrefix(path, prefix) {
			break
		}
		if named.matches(path) {
			matching = append(matching, path)
		}
	}
	return matching
}

// Pins is the pinned targets, as they were named, that no overlay hides.
func Pins(overlays []Overlay, caller Caller) (targets []string) {
	resolved := Resolve(overlays, caller)
	for _, o := range overlays {
		// A glob matches its own spelling, so it can be judged as a path.
		if o.Operation == Pin && o.AppliesTo(caller) && resolved.Pinned(strings.TrimSuffix(o.Target, "/")) {
			targets = append(targets, o.Target)
		}
	}
	slices.Sort(targets)
	return slices.Compact(targets)
}
