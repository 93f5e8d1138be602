package outline

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/base/index"
	"pith/internal/base/next"
	"pith/internal/base/parallel"
	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/text"
)

// Folder is a line for each file under a folder. Where they are too many, each
// subfolder is one line.
type Folder struct {
	Path    string  `json:"path"`
	Entries []Entry `json:"entries"`
	Hidden  int     `json:"hidden_files,omitempty"`

	skipped  index.Skipped
	overlays source.Overlays
}

// Entry is a file, or a subfolder with its number of files.
type Entry struct {
	Path    string   `json:"path"`
	Lines   int      `json:"lines,omitempty"`
	Files   int      `json:"files,omitempty"`
	Summary string   `json:"summary,omitempty"`
	Symbols []string `json:"symbols,omitempty"` // the main ones
	More    int      `json:"more_symbols,omitempty"`
}

// NewFolder describes as many files as the budget could show.
func NewFolder(ctx context.Context, view *source.View, folder string, maxTokens int) (*Folder, error) {
	const leastTokensAFile, usualTokensAFile = 5, 12
	prefix := strings.TrimPrefix(folder+"/", "./")
	f := &Folder{Path: folder, Entries: []Entry{}, overlays: view.Overlays}
	for _, path := range view.Index.Paths() {
		if !strings.HasPrefix(path, prefix) {
			continue
		}
		if view.Overlays.Hidden(path) {
			f.Hidden++
		} else {
			f.Entries = append(f.Entries, Entry{Path: path})
		}
	}
	f.skipped = slices.DeleteFunc(slices.Clone(view.Skipped()), func(skip index.Skip) bool { return !strings.HasPrefix(skip.Path, prefix) })
	if len(f.Entries) > maxTokens/usualTokensAFile {
		f.Entries = foldSubfolders(f.Entries, prefix)
	}
	return f, parallel.Each(ctx, min(len(f.Entries), maxTokens/leastTokensAFile), func(i int) error {
		if entry := &f.Entries[i]; entry.Files == 0 {
			// A file that vanished just now keeps its bare line.
			if document, err := view.Load(ctx, entry.Path); err == nil {
				entry.describe(document)
			}
		}
		return nil
	})
}

func foldSubfolders(files []Entry, prefix string) []Entry {
	var subfolders, direct []Entry
	for _, file := range files {
		name, _, isDeeper := strings.Cut(file.Path[len(prefix):], "/")
		if last := len(subfolders) - 1; !isDeeper {
			direct = append(direct, file)
		} else if last >= 0 && subfolders[last].Path == prefix+name+"/" {
			subfolders[last].Files++
		} else {
			subfolders = append(subfolders, Entry{Path: prefix + name + "/", Files: 1})
		}
	}
	return append(subfolders, direct...)
}

func (e *Entry) describe(document *source.Document) {
	const mostNames = 6
	e.Lines, e.Summary = document.Lines.Count(), text.Shorten(syntax.FirstSentence(document.Outline.Doc), longestSentence)
	top := slices.DeleteFunc(slices.Clone(document.Outline.Symbols), func(symbol syntax.Symbol) bool { return symbol.Parent >= 0 })
	top = slices.CompactFunc(top, func(a, b syntax.Symbol) bool { return a.Qualified == b.Qualified }) // overloads
	worth := func(symbol syntax.Symbol) int {
		if symbol.Exported {
			return 10 * (symbol.End - symbol.Start + 1)
		}
		return symbol.End - symbol.Start
	}
	slices.SortStableFunc(top, func(a, b syntax.Symbol) int { return cmp.Compare(worth(b), worth(a)) })
	for _, symbol := range top[:min(mostNames, len(top))] {
		e.Symbols = append(e.Symbols, text.Shorten(symbol.Qualified, longestSentence))
	}
	e.More = len(top) - len(e.Symbols)
}

func (f *Folder) line(e Entry, names int, withSummary bool) string {
	if e.Files > 0 {
		return fmt.Sprintf("%s (%s)\n", e.Path, text.Plural(e.Files, "file"))
	}
	line := fmt.Sprintf("%s%s (%d)", e.Path, f.overlays.Flag(e.Path), e.Lines)
	if shown := min(names, len(e.Symbols)); shown > 0 {
		if line += " " + strings.Join(e.Symbols[:shown], ", "); len(e.Symbols)+e.More > shown {
			line += fmt.Sprintf(" +%d", len(e.Symbols)+e.More-shown)
		}
	}
	if withSummary && e.Summary != "" {
		line += " — " + e.Summary
	}
	return line + "\n"
}

// Render prints each file with its number of lines and as many names as fit.
func (f *Folder) Render(page *budget.Page) {
	if f.Hidden > 0 {
		page.Footer(text.Plural(f.Hidden, "file") + " hidden by overlays: " + next.ListOverlays.String())
	}
	if len(f.skipped) > 0 {
		page.Footer("not text: " + f.skipped.String())
	}
	if len(f.Entries) == 0 {
		page.Must("no text files in " + f.Path + ", or an ignore rule covers them")
		return
	}
	for i, names := range []int{6, 6, 3, 1} {
		var all strings.Builder
		for _, entry := range f.Entries {
			all.WriteString(f.line(entry, names, i == 0))
		}
		if page.Add(all.String()) {
			return
		}
	}
	page.List(len(f.Entries), func(i int) string { return f.line(f.Entries[i], 0, false) }, budget.More(len(f.Entries), "raise max_tokens, or "+next.Outline.String()+" a subfolder"))
}
