package catalog

import (
	"context"
	"errors"

	"pith/internal/find/bugscan"
	"pith/internal/find/pathmatch"
	"pith/internal/tool"
)

// bugsOf scans some files and folders, or the whole project. It fails only if none can be read.
func bugsOf(ctx context.Context, call *tool.Call, paths []string) (tool.Result, error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	report := bugscan.NewReport()
	var failures []error
	for _, path := range paths {
		if err := addBugs(ctx, call, report, path); err != nil {
			failures, report.Errors = append(failures, err), append(report.Errors, err.Error())
		}
	}
	if len(failures) == len(paths) {
		return nil, errors.Join(failures...)
	}
	return report, ctx.Err()
}

func addBugs(ctx context.Context, call *tool.Call, report *bugscan.Report, path string) error {
	location, err := call.Locate(ctx, path, pathmatch.FileOrFolder)
	if err != nil {
		return err
	}
	if !location.IsFolder {
		document, err := loadAt(ctx, call.Files(), location.Path, "")
		if err == nil {
			report.AddFile(document)
		}
		return err
	}
	view, err := call.View(ctx)
	if err != nil {
		return err
	}
	folder, err := view.Workspace.Real(location.Path)
	if err != nil {
		return err
	}
	return report.AddFolder(ctx, view, folder)
}
