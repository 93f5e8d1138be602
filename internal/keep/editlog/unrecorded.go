package editlog

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"pith/internal/base/changeset"
	"pith/internal/base/workspace"
)

// Unrecorded leaves out the files whose last write is that of an entry made
// while a command ran, such as an edit beside a dev server.
func (l *Log) Unrecorded(ctx context.Context, written []changeset.File, since time.Time) ([]changeset.File, error) {
	const mostEntries, writeTakes = 5000, time.Second
	entries, _, err := l.History(ctx, Query{Since: since, Limit: mostEntries})
	recorded := map[string]time.Time{}
	for _, entry := range entries {
		for _, file := range entry.Files {
			if entry.Time.After(since) && entry.Time.After(recorded[file.Path]) {
				recorded[file.Path] = entry.Time
			}
		}
	}
	return slices.DeleteFunc(written, func(file changeset.File) bool {
		at, found := recorded[file.Path]
		return found && workspace.StampOf(filepath.Join(l.Root, file.Path)).ModTime < at.Add(writeTakes).UnixNano()
	}), err
}
