package catalog

import (
	"cmp"
	"context"

	"pith/internal/base/budget"
	"pith/internal/find/architecture"
	"pith/internal/find/changes"
	"pith/internal/find/pathmatch"
	"pith/internal/tool"
)

// diffsOf is compress mode=diff.
func diffsOf(ctx context.Context, call *tool.Call, paths []string, base string) (tool.Result, error) {
	if err := checkPathCount(paths); err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		paths = []string{"."}
	}
	var all severalDiffs
	for _, asked := range paths {
		path, err := changedPath(ctx, call, asked)
		if err != nil {
			return nil, err
		}
		result, err := changes.Compare(ctx, call.Files(), changes.Query{Path: path, Base: base, OrLastCommit: true})
		if err != nil || len(paths) == 1 {
			return result, err
		}
		all.Results = append(all.Results, result)
	}
	return all, nil
}

// changedPath takes the path of a deleted file as it is, and guesses only at others.
func changedPath(ctx context.Context, call *tool.Call, asked string) (string, error) {
	if _, missing := call.Exactly(asked); missing != nil {
		if path, err := call.Project.Workspace.Rel(asked); err == nil && changes.WasTracked(ctx, call.Project.Root, path) {
			return path, nil
		}
	}
	location, err := call.Locate(ctx, asked, pathmatch.FileOrFolder)
	if err == nil && !location.IsFolder {
		err = call.Files().Readable(location.Path)
	}
	return location.Path, err
}

type severalDiffs struct {
	Results []*changes.Result `json:"results"`
}

func (s severalDiffs) Render(page *budget.Page) {
	var parts []func(*budget.Page)
	for _, result := range s.Results {
		parts = append(parts, result.Render)
	}
	page.Share(parts...)
}

// surveyOf is compress mode=ast. A file stands for the whole project.
func surveyOf(ctx context.Context, call *tool.Call, paths []string) (tool.Result, error) {
	if len(paths) > 1 {
		return nil, tool.Usagef("compress mode=ast takes one folder, or none for the whole project")
	}
	folder := ""
	for _, asked := range paths {
		location, err := call.Locate(ctx, asked, pathmatch.FileOrFolder)
		if err != nil {
			return nil, err
		}
		if location.IsFolder {
			folder = location.Path
		}
	}
	view, err := call.View(ctx)
	if err != nil {
		return nil, err
	}
	return architecture.Of(ctx, view, call.Project.Imports(), cmp.Or(folder, "."))
}
