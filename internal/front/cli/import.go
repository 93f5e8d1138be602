package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"pith/internal/base/budget"
	"pith/internal/client/bitbucket"
	"pith/internal/engine"
	"pith/internal/keep/editlog"
	"pith/internal/keep/importer"
	"pith/internal/keep/registry"
	"pith/internal/tool"
)

// importTokens is room for some hundred lines of what was not taken.
const importTokens = 20_000

func (a *app) importCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "import [DIR]",
		Short:   "Bring over lean-ctx's overlays, and C3's facts, sessions, edit ledger, projects and Bitbucket accounts.",
		Long:    "It changes none of their files, is safe to run again, and lists what it could not take.",
		Example: examples("pith import"),
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, dirs []string) error {
			if err := a.allows("import", engine.Writes); err != nil {
				return err
			}
			a.options.Roots = append(dirs, a.options.Roots...)
			return a.withCaller(func(caller *tool.Caller) error {
				report, err := importInto(command.Context(), caller)
				if err == nil {
					err = registry.ImportC3(command.Context(), caller.Env, report)
				}
				if err == nil {
					err = withCheckout(caller, func(checkout bitbucket.Checkout) error {
						return bitbucket.ImportC3(command.Context(), checkout, report)
					})
				}
				if report == nil || err != nil && len(report.Imported) == 0 {
					return err
				}
				return errors.Join(err, a.print(report, budget.Fit(importTokens, report.Render)))
			})
		},
	}
}

func importInto(ctx context.Context, caller *tool.Caller) (*importer.Report, error) {
	project, err := caller.Project()
	if err != nil {
		return nil, err
	}
	defer project.Close()
	defer func() { warn(project.TakeNotices()) }()
	return importer.Run(ctx, importer.Project{
		Workspace: project.Workspace, Overlays: project.OverlayStore(), Sessions: project.Sessions(),
		Memory: project.Memory(), Codebase: project.Codebase(),
		EditLog: &editlog.Log{Store: project.Store, Root: project.Root},
	})
}
