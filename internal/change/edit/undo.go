package edit

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"pith/internal/base/changeset"
	"pith/internal/base/linediff"
	"pith/internal/base/next"
	"pith/internal/base/notebook"
	"pith/internal/base/text"
)

// tagMerged marks an undo that had later changes to keep.
const tagMerged = "later changes kept"

// Undo takes back all of an entry, as a new entry. It keeps later changes to
// other lines, and refuses if any of the same lines has changed.
func (e *Editor) Undo(ctx context.Context, entry changeset.Entry, summary string, dryRun bool) (*Result, error) {
	refuse := func(err error) error {
		return fmt.Errorf("entry %d cannot be undone, and nothing was changed: %w", entry.ID, err)
	}
	if len(entry.Files) == 0 {
		return nil, refuse(errors.New("it changed no file"))
	}
	for _, file := range entry.Files {
		if !file.Kept() {
			return nil, refuse(fmt.Errorf("it came from %s, with no copy of %s, or that was pruned; git may have one, and %s gives the ids of earlier entries", entry.Origin, text.Word(file.Path), next.EditLog.Action("history", "file", file.Path)))
		}
		if err := e.checkRecorded(file.Path); err != nil {
			return nil, refuse(err)
		}
	}
	files := slices.Clone(entry.Files)
	if err := e.Journal.LoadVersions(ctx, files); err != nil {
		return nil, refuse(err)
	}
	undo := changeset.Entry{Origin: "undo", Undoes: entry.ID, Summary: cmp.Or(summary, entry.Summary)}
	result, err := e.transact(ctx, pathsOf(entry), undo, dryRun, func(d *draft) error {
		if err := d.revert(files); err != nil {
			return refuse(fmt.Errorf("%w; undo the later entry first (%s), or see %s and use %s", err, next.EditLog.Action("history"), next.EditLog.Action("diff", "id", entry.ID), next.Edit))
		}
		return nil
	})
	if err == nil && !dryRun {
		e.removeNewFolders(files)
	}
	return result, err
}

// revert gives each path what it held before. A moved file goes back with the
// changes that were made to it in its new place.
func (d *draft) revert(files []changeset.File) (err error) {
	byPath := map[string]changeset.File{}
	for _, file := range files {
		byPath[file.Path] = file
	}
	for _, file := range files {
		target := d.files[file.Path]
		switch {
		case file.MovedTo != "" && file.MovedFrom == "" && !target.disk.Same(file.After):
			return fmt.Errorf("another file is now at %s", file.Path)
		case file.MovedTo != "":
			target.content, err = reverted(file.MovedTo, file.Before, byPath[file.MovedTo].After, d.files[file.MovedTo].disk.Version)
		case file.MovedFrom != "":
			target.content = contentOf(file.Before, "")
		default:
			target.content, err = reverted(file.Path, file.Before, file.After, target.disk.Version)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// reverted is what now becomes without the change from before to after.
func reverted(path string, before, after, now changeset.Version) (content, error) {
	if now.Exists() && now.Mode != after.Mode && now.IsLink() == before.IsLink() {
		before.Mode = now.Mode
	}
	switch {
	case now.Same(after), now.Same(before):
		return contentOf(before, path), nil
	case !now.Exists():
		return content{}, fmt.Errorf("%s has since been moved or deleted", path)
	case !after.Exists():
		return content{}, fmt.Errorf("another file is now at %s", path)
	case !before.Exists():
		return content{}, fmt.Errorf("it created %s, which has changed since", path)
	case before.Same(after):
		return contentOf(now, path), nil
	case before.IsLink() || after.IsLink() || now.IsLink():
		return content{}, fmt.Errorf("%s has changed since", path)
	}
	mergeFile := merge
	if notebook.Is(path) {
		mergeFile = mergeNotebook
	}
	merged, err := mergeFile(path, before.Data, after.Data, now.Data)
	return content{exists: true, data: merged, mode: before.Mode, origin: path, tags: []string{tagMerged}}, err
}

// merge works on the bytes themselves, unless a newline is more than one byte.
func merge(path string, before, after, now []byte) ([]byte, error) {
	versions := [][]byte{before, after, now}
	encoding := text.UTF8
	if slices.ContainsFunc(versions, func(data []byte) bool { return bytes.IndexByte(data, 0) >= 0 }) {
		_, encoding, _ = text.Decode(now)
		for i, data := range versions {
			decoded, own, isText := text.Decode(data)
			if !isText || own != encoding {
				return nil, fmt.Errorf("%s has changed since, and is binary or in another encoding", path)
			}
			versions[i] = decoded
		}
	}
	merged, conflict := linediff.Merge(string(versions[1]), string(versions[0]), string(versions[2]))
	if conflict > 0 {
		return nil, fmt.Errorf("it conflicts with a later change at %s:%d", path, conflict)
	}
	return encoding.Encode([]byte(merged))
}
