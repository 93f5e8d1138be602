package editlog

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"pith/internal/base/budget"
	"pith/internal/base/changeset"
	"pith/internal/base/next"
	"pith/internal/base/store"
	"pith/internal/base/text"
)

// Listing is a page of the history, newest first.
type Listing struct {
	Entries []changeset.Entry `json:"entries"`
	// More reports that older entries match too.
	More  bool `json:"more"`
	query Query
}

// List is History to show. It leaves out the symbols of hidden files.
func (l *Log) List(ctx context.Context, query Query, hidden func(path string) bool) (*Listing, error) {
	entries, more, err := l.History(ctx, query)
	for _, entry := range entries {
		for i, file := range entry.Files {
			if isHidden(file, hidden) {
				entry.Files[i].Symbols = nil
			}
		}
	}
	return &Listing{entries, more, query}, err
}

// isHidden also holds for the other end of a hidden file's move.
func isHidden(file changeset.File, hidden func(string) bool) bool {
	return hidden(file.Path) || file.MovedFrom != "" && hidden(file.MovedFrom) || file.MovedTo != "" && hidden(file.MovedTo)
}

// Render prints a line for each entry.
func (l *Listing) Render(page *budget.Page) {
	l.render(page, "history", func(i int) string { return describe(l.Entries[i], l.query.Path) })
}

func (l *Listing) render(page *budget.Page, action string, line func(i int) string) {
	if len(l.Entries) == 0 {
		page.Must(strings.TrimSuffix(l.query.addTo(next.Call{}).Under("the ledger has no entries with"), " with"))
		return
	}
	older := func(shown int) string {
		if shown == 0 {
			return "… raise max_tokens"
		}
		return "… older: " + l.query.addTo(next.EditLog.Action(action)).With("before", l.Entries[shown-1].ID).String()
	}
	count := len(l.Entries)
	if l.More {
		count++
	}
	page.List(count, func(i int) string {
		if i == len(l.Entries) {
			return older(i)
		}
		return line(i)
	}, older)
}

func (q Query) addTo(call next.Call) next.Call {
	for _, filter := range [][2]string{{"file", q.Path}, {"branch", q.Branch}, {"tag", q.Tag}} {
		if filter[1] != "" {
			call = call.With(filter[0], filter[1])
		}
	}
	if !q.Since.IsZero() {
		call = call.With("since", q.Since.Format(time.RFC3339))
	}
	return call
}

// describe prints an entry on one line, with the file that was asked about first.
func describe(entry changeset.Entry, asked string) string {
	const mostFiles, longestShown = 3, 160
	var files []string
	for _, file := range entry.Files {
		if file.Path == asked {
			files = slices.Insert(files, 0, describeFile(file))
		} else if file.MovedTo == "" || file.MovedFrom != "" {
			files = append(files, describeFile(file))
		}
	}
	if len(files) > mostFiles {
		files = append(files[:mostFiles], fmt.Sprintf("%d more", len(files)-mostFiles))
	}
	parts := []string{fmt.Sprint(entry.ID), text.Minute(entry.Time), entry.Origin}
	if entry.Undoes != 0 {
		parts = append(parts, fmt.Sprintf("of %d", entry.Undoes))
	}
	parts = append(parts, strings.Join(files, "; "))
	if entry.Summary != "" {
		parts = append(parts, `"`+text.Shorten(entry.Summary, longestShown)+`"`)
	}
	if len(entry.Tags) > 0 {
		parts = append(parts, "["+strings.Join(entry.Tags, ", ")+"]")
	}
	if place := strings.Trim(entry.Branch+"@"+shortHash(entry.Head), "@"); place != "" {
		parts = append(parts, "on "+place)
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}

func shortHash(hash string) string { return hash[:min(len(hash), 7)] }

func describeFile(file changeset.File) string {
	const mostSymbols, longestLines = 3, 40
	line := file.Path
	if file.Lines != "" && file.ChangeType != changeset.Created {
		line += ":" + text.Shorten(file.Lines, longestLines)
	}
	switch {
	case file.MovedFrom != "":
		return line + " moved from " + file.MovedFrom
	case file.MovedTo != "":
		return line + " moved to " + file.MovedTo
	case file.ChangeType != changeset.Modified:
		return line + " " + file.ChangeType
	case len(file.Symbols) > mostSymbols:
		return line + " in " + strings.Join(file.Symbols[:mostSymbols], ", ") + ", …"
	case len(file.Symbols) > 0:
		return line + " in " + strings.Join(file.Symbols, ", ")
	}
	return line
}

// Versions is the states that one file has been in, newest first.
type Versions struct {
	Path     string            `json:"path"`
	Versions []NumberedVersion `json:"versions"`
	More     bool              `json:"more"`
	listing  *Listing
}

// NumberedVersion is the state in which an entry left a file.
type NumberedVersion struct {
	// Version counts the file's entries from 1.
	Version int `json:"version"`
	// Hash is empty where the file was removed, or no copy was kept.
	Hash string `json:"sha256,omitempty"`
	changeset.Entry
}

// Versions numbers the entries of the file that query names.
func (l *Log) Versions(ctx context.Context, query Query, hidden func(path string) bool) (*Versions, error) {
	listing, err := l.List(ctx, query, hidden)
	if err != nil {
		return nil, err
	}
	versions := &Versions{Path: query.Path, Versions: []NumberedVersion{}, More: listing.More, listing: listing}
	return versions, l.read(ctx, func(tx *store.Tx) error {
		number, counted := 0, int64(0)
		for _, entry := range slices.Backward(listing.Entries) {
			entry.Files = slices.DeleteFunc(slices.Clone(entry.Files), func(file changeset.File) bool { return file.Path != query.Path })
			if len(entry.Files) == 0 {
				return fmt.Errorf("%s is a folder, and versions takes one file; use action=history", query.Path)
			}
			if err := tx.QueryRow("SELECT ? + count(*) FROM ledger_files WHERE path = ? AND entry > ? AND entry <= ?",
				number, query.Path, counted, entry.ID).Scan(&number); err != nil {
				return err
			}
			counted = entry.ID
			versions.Versions = slices.Insert(versions.Versions, 0, NumberedVersion{number, entry.Files[0].After.Hash, entry})
		}
		return nil
	})
}

// Render prints a line for each version.
func (v *Versions) Render(page *budget.Page) {
	v.listing.render(page, "versions", func(i int) string {
		version := v.Versions[i]
		return fmt.Sprintf("v%d %s by entry %s", version.Version, cmp.Or(shortHash(version.Hash), "(no copy)"), describe(version.Entry, v.Path))
	})
}
