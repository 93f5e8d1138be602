package editlog

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/changeset"
	"pith/internal/base/linediff"
	"pith/internal/base/next"
	"pith/internal/base/secret"
	"pith/internal/base/text"
)

// Diff is what one entry changed, with secrets masked.
type Diff struct {
	ID    int64      `json:"id"`
	Files []FileDiff `json:"files"`

	heading, path string
	offset        int
}

// FileDiff has a unified diff, or else a note.
type FileDiff struct {
	Path string `json:"path"`
	Diff string `json:"diff,omitempty"`
	Note string `json:"note,omitempty"`
}

// Diff shows an entry's changes, to one path or to all. Its text starts after
// offset lines.
func (l *Log) Diff(ctx context.Context, entry changeset.Entry, path string, offset int, hidden func(path string) bool) (*Diff, error) {
	files := slices.Clone(entry.Files)
	if err := l.LoadVersions(ctx, files); err != nil {
		return nil, err
	}
	entry.Files = nil
	diff := &Diff{ID: entry.ID, Files: []FileDiff{}, heading: describe(entry, ""), path: path, offset: offset}
	if entry.Session != "" {
		diff.heading += ", session " + entry.Session
	}
	for _, file := range files {
		if path != "" && path != file.Path && path != file.MovedFrom || file.MovedTo != "" && !file.After.Exists() {
			continue
		}
		// A moved file is compared with what it was under its old name.
		from := file
		if i := slices.IndexFunc(files, func(other changeset.File) bool { return other.Path == file.MovedFrom }); i >= 0 {
			from = files[i]
		} else if file.MovedTo != "" {
			from.Before = changeset.Version{}
		}
		diff.Files = append(diff.Files, compare(from, file, isHidden(file, hidden)))
	}
	return diff, nil
}

func compare(from, file changeset.File, hidden bool) FileDiff {
	note := func(why string) FileDiff {
		file.Symbols = nil
		return FileDiff{Path: file.Path, Note: describeFile(file) + " (" + why + ")"}
	}
	oldText, newText, areText := changeset.Texts(file.Path, from.Before, file.After)
	switch {
	case !file.Kept():
		return note("no copy was kept")
	case hidden, secret.InFile(from.Path, oldText), secret.InFile(file.Path, newText):
		return note("excluded or secret, so its text is not shown")
	case !areText:
		return note("binary, or a link")
	}
	oldLines, newLines := linediff.Split(string(oldText)), linediff.Split(string(newText))
	hunks := linediff.Compare(oldLines, newLines)
	if len(hunks) == 0 {
		return note("no line differs")
	}
	const context = 2
	return FileDiff{Path: file.Path, Diff: fmt.Sprintf("--- %s\n+++ %s\n%s",
		label("a/"+from.Path, from.Before), label("b/"+file.Path, file.After), linediff.Unified(masked(oldText), masked(newText), hunks, context))}
}

// masked takes the whole text, since a private key is known by its first line.
// Masking keeps the number of lines.
func masked(content []byte) []string { return linediff.Split(secret.Mask(string(content))) }

func label(name string, version changeset.Version) string {
	if !version.Exists() {
		return "/dev/null"
	}
	return name
}

// Render prints the entry, then as much of its diff as fits.
func (d *Diff) Render(page *budget.Page) {
	const longestLine = 1000
	var lines []string
	for _, file := range d.Files {
		lines = slices.AppendSeq(lines, strings.Lines(file.Diff+file.Note))
	}
	page.Must(d.heading)
	if d.offset > 0 && d.offset >= len(lines) {
		page.Must("the diff has only " + text.Plural(len(lines), "line"))
		return
	}
	lines = lines[d.offset:]
	page.List(len(lines), func(i int) string {
		if len(lines[i]) > longestLine {
			return text.Shorten(lines[i], longestLine) + " (a long line; --json has all of it)"
		}
		return lines[i]
	}, func(shown int) string {
		return fmt.Sprintf("… %s more: %s", text.Plural(len(lines)-shown, "line"), Query{Path: d.path}.addTo(next.EditLog.Action("diff", "id", d.ID)).With("offset", d.offset+shown))
	})
}
