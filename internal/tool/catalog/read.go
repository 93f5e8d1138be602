package catalog

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"pith/internal/base/git"
	"pith/internal/base/source"
	"pith/internal/base/text"
	"pith/internal/find/outline"
	"pith/internal/find/pathmatch"
	"pith/internal/tool"
)

type readArgs struct {
	FilePath string         `arg:"file_path,required,positional" alias:"file" doc:"The file, from the root or absolute. It may end in :10-42."`
	Symbols  []string       `arg:"symbols,names,positional" alias:"symbol" help:"e.g. Cart.total" doc:"Symbols to read whole, with their docs and decorators, such as Cart.total. All overloads come."`
	Lines    outline.Ranges `arg:"lines" help:"e.g. 10-42" doc:"Lines to read: 100-150, 100, 100- or several with commas."`
	Since    string         `arg:"since,rare" help:"tag of text you hold" doc:"The tag of an earlier read whose text you still hold. The reply is then 'unchanged' or a diff."`
	Rev      string         `arg:"rev,rare" doc:"A git revision to read the file at."`
	Column   int            `arg:"column,unlisted" min:"1" doc:"The byte at which to start in the first line, to page through a very long one."`
}

var readTool = tool.Define(tool.Spec{
	Name:      "read",
	Summary:   "Read symbols or lines of a file.",
	Doc:       "With neither symbols nor lines, a file that fits comes whole, and a larger one gives its map. A wrong name gets the nearest ones.",
	Examples:  []string{"pith read shop/cart.py --symbols Cart.total", "pith read shop/cart.py --lines 10-42 --rev HEAD~1"},
	Aliases:   []string{"c3_read"},
	Effect:    tool.Reads,
	MaxTokens: 4000,
}, func(ctx context.Context, call *tool.Call, a readArgs) (tool.Result, error) {
	location, err := locateForRead(ctx, call, a)
	if err != nil {
		return nil, err
	}
	if location.IsFolder {
		return mapsOf(ctx, call, []string{location.Path}, outline.Smart, nil)
	}
	document, err := loadAt(ctx, call.Files(), location.Path, a.Rev)
	if err != nil {
		return nil, err
	}
	selection := outline.Selection{Symbols: a.Symbols, Lines: a.Lines, Column: a.Column}
	isPlain := len(a.Symbols) == 0 && len(a.Lines) == 0 && location.Lines == ""
	view := ""
	if isPlain {
		view = call.Lens.Of(location.Path).View
	}
	if view != "" && view != "full" {
		call.Notice("an overlay sets this file's view to " + view + "; symbols= or lines= reads any part")
	}
	if view == outline.Names || view == outline.Signatures {
		return mapsResult{&outline.Maps{Files: []*outline.Map{a.mapOf(document, call.Lens, view)}}}, nil
	}
	if lines, isRange := strings.CutPrefix(view, "lines:"); isRange || len(a.Lines) == 0 {
		if selection.Lines, err = outline.ParseRanges(location.Lines + strings.TrimPrefix(lines, "full")); err != nil {
			return nil, fmt.Errorf("lines %w", err)
		}
	}
	reading, err := outline.Read(document, call.Lens, selection)
	if err != nil {
		return nil, err
	}
	reading.Revision = a.Rev
	outline.Tags(filepath.Join(call.Project.CacheDir, "reads")).Apply(reading, a.Since, call.MaxTokens)
	if isPlain && view == "" && len(document.Outline.Symbols) > 1 && !reading.Fits(call.MaxTokens) {
		reading.Tag, reading.Excerpts, reading.Map = "", []outline.Excerpt{}, a.mapOf(document, call.Lens, outline.Names)
	}
	return readResult{reading}, nil
})

func (a readArgs) mapOf(document *source.Document, lens source.Overlays, mode string) *outline.Map {
	made := outline.NewMap(document, lens, mode, nil)
	made.Revision = a.Rev
	return made
}

// locateForRead takes a path as written for a revision, where a file that is
// gone now may still exist.
func locateForRead(ctx context.Context, call *tool.Call, a readArgs) (tool.Location, error) {
	if a.Rev == "" {
		return call.Locate(ctx, a.FilePath, pathmatch.File)
	}
	bare, lines := pathmatch.SplitLines(a.FilePath)
	path, err := call.Project.Workspace.Rel(bare)
	return tool.Location{Path: path, Lines: lines}, err
}

// loadAt outlines a file that the agent may see, as it is now or at a revision.
func loadAt(ctx context.Context, files *source.Files, path, revision string) (*source.Document, error) {
	if err := files.Readable(path); err != nil {
		return nil, err
	}
	if revision == "" {
		return files.Load(ctx, path)
	}
	repo, err := git.Open(files.Root())
	if err != nil {
		return nil, fmt.Errorf("cannot read %s at %s: %w", path, revision, err)
	}
	raw, err := repo.Show(ctx, revision, path)
	if err != nil {
		return nil, err
	}
	content, _, isText := text.Decode(raw)
	if !isText {
		return nil, fmt.Errorf("%s is a binary file at %s", path, revision)
	}
	return files.Parse(ctx, path, content)
}

type readResult struct{ *outline.Reading }

func (r readResult) Shown() []tool.Shown {
	if r.Map != nil || r.Revision != "" {
		return []tool.Shown{{Path: r.Path}}
	}
	shown := make([]tool.Shown, len(r.Excerpts))
	for i, excerpt := range r.Excerpts {
		shown[i] = tool.Shown{Path: r.Path, Symbol: excerpt.Symbol, Start: excerpt.Start, End: excerpt.End}
	}
	return shown
}
