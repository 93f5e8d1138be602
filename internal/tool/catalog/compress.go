package catalog

import (
	"context"
	"errors"
	"fmt"

	"pith/internal/find/outline"
	"pith/internal/find/pathmatch"
	"pith/internal/tool"
)

type compressArgs struct {
	FilePath []string       `arg:"file_path,names,positional" alias:"file,files,paths" doc:"A file or folder, or several with commas."`
	Mode     string         `arg:"mode" enum:"smart,map,dense_map,signatures,diff,bug_scan,ast" default:"smart" doc:"map: every symbol with its lines. dense_map: with the first sentence of its doc. signatures: with its signature. smart: the richest of these that fits. diff: what changed against HEAD, by symbol; for a clean file, its last commit. bug_scan: suspicious patterns, each with its line and reason. ast: the whole project's languages, entry points, hotspots, routes and clusters."`
	Base     string         `arg:"base" help:"for diff, e.g. main" doc:"For diff: compare with the merge base of this branch, not with HEAD."`
	Lines    outline.Ranges `arg:"lines,unlisted" doc:"Map only the symbols that start in these lines."`
}

var compressTool = tool.Define(tool.Spec{
	Name:      "compress",
	Summary:   "Outline files or a folder.",
	Doc:       "A folder gives a line for each file, with its length and main names.",
	Examples:  []string{"pith compress shop/cart.py", "pith compress shop --mode map", "pith compress --mode diff --base main", "pith compress --mode ast"},
	Aliases:   []string{"c3_compress"},
	Effect:    tool.Reads,
	MaxTokens: 2000,
}, func(ctx context.Context, call *tool.Call, a compressArgs) (tool.Result, error) {
	a.FilePath = call.Unsplit(a.FilePath)
	switch a.Mode {
	case "diff":
		return diffsOf(ctx, call, a.FilePath, a.Base)
	case "bug_scan":
		return bugsOf(ctx, call, a.FilePath)
	case "ast":
		return surveyOf(ctx, call, a.FilePath)
	default:
		return mapsOf(ctx, call, a.FilePath, a.Mode, a.Lines)
	}
})

// maxMapped bounds the paths in one call.
const maxMapped = 200

func checkPathCount(paths []string) error {
	if len(paths) > maxMapped {
		return fmt.Errorf("%d paths are more than the %d of one call; name their folder", len(paths), maxMapped)
	}
	return nil
}

// mapsOf fails only if none of the paths can be read.
func mapsOf(ctx context.Context, call *tool.Call, paths []string, mode string, lines outline.Ranges) (tool.Result, error) {
	if len(paths) == 0 {
		return nil, tool.Usagef("compress mode=%s needs file_path: a file or folder, or several with commas", mode)
	}
	if err := checkPathCount(paths); err != nil {
		return nil, err
	}
	maps := &outline.Maps{Files: []*outline.Map{}}
	var failures []error
	for _, path := range paths {
		if err := addMap(ctx, call, maps, path, mode, lines); err != nil {
			failures, maps.Errors = append(failures, err), append(maps.Errors, err.Error())
		}
	}
	if len(failures) == len(paths) {
		return nil, errors.Join(failures...)
	}
	return mapsResult{maps}, ctx.Err()
}

func addMap(ctx context.Context, call *tool.Call, maps *outline.Maps, path, mode string, lines outline.Ranges) error {
	location, err := call.Locate(ctx, path, pathmatch.FileOrFolder)
	if err != nil {
		return err
	}
	if !location.IsFolder {
		document, err := loadAt(ctx, call.Files(), location.Path, "")
		if err == nil {
			maps.Files = append(maps.Files, outline.NewMap(document, call.Lens, mode, lines))
		}
		return err
	}
	view, err := call.View(ctx)
	if err != nil {
		return err
	}
	if location.Path, err = view.Workspace.Real(location.Path); err != nil {
		return err
	}
	folder, err := outline.NewFolder(ctx, view, location.Path, call.MaxTokens)
	if err == nil {
		maps.Folders = append(maps.Folders, folder)
	}
	return err
}

type mapsResult struct{ *outline.Maps }

func (r mapsResult) Shown() (shown []tool.Shown) {
	for _, file := range r.Files {
		shown = append(shown, tool.Shown{Path: file.Path})
	}
	return shown
}
