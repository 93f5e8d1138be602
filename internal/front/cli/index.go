package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"pith/internal/base/index"
	"pith/internal/base/text"
	"pith/internal/tool"
)

type indexed struct {
	Root    string        `json:"root"`
	Files   int           `json:"files"`
	Bytes   int64         `json:"bytes"`
	Skipped index.Skipped `json:"skipped"`
}

func (a *app) indexCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "index [DIR]",
		Short:   "Bring the index up to date now. Every call does so by itself.",
		Example: examples("pith index", "pith index --json"),
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, dirs []string) error {
			a.options.Roots = append(dirs, a.options.Roots...)
			return a.withCaller(func(caller *tool.Caller) error { return a.index(command.Context(), caller) })
		},
	}
}

func (a *app) index(ctx context.Context, caller *tool.Caller) error {
	began := time.Now()
	project, err := caller.Project()
	if err != nil {
		return err
	}
	defer project.Close()
	ctx, hideProgress := a.showProgress(ctx, 0)
	snapshot, err := project.Index().Snapshot(ctx, nil)
	if hideProgress(); err != nil {
		return err
	}
	warn(project.TakeNotices())
	result := indexed{Root: project.Root, Files: snapshot.TextFiles, Bytes: snapshot.TextSize, Skipped: snapshot.Skipped()}
	summary := fmt.Sprintf("indexed %s (%.1f MB) of %s in %.2f s", text.Plural(result.Files, "file"), float64(result.Bytes)/1e6, result.Root, time.Since(began).Seconds())
	if len(result.Skipped) > 0 {
		summary += "\nskipped " + result.Skipped.String() + "; --json names them"
	}
	return a.print(result, summary)
}
