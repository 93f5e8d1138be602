package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"pith/internal/base/config"
	"pith/internal/tool"
	"pith/internal/tool/catalog"
	"pith/internal/tool/compat"
)

func (a *app) ctreeCommand() *cobra.Command {
	var serve bool
	started := &compat.Ctree{}
	root := &cobra.Command{
		Use:     "ctree COMMAND",
		Short:   "pith in the place of ctree: an annotated tree of the project, and its changes by symbol.",
		Example: examples("ctree init --syntax rust --strong 'src/**'", "ctree check", "ctree --mcp"),
		Version: currentVersion(),
		Args:    refuseUnknownCommand,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			a.parsed = true
			return started.Apply(&a.options.Options, command.Name() == "init")
		},
	}
	root.SetVersionTemplate("ctree (pith {{.Version}})\n")
	root.PersistentFlags().StringArrayVar(&a.options.Roots, "root", nil, "the project's `DIR`")
	root.PersistentFlags().StringVar(&started.Config, "config", "", "the settings `FILE`, if not "+config.CtreeFileName)
	root.Flags().BoolVar(&serve, "mcp", false, "serve check, get_baseline, get_revs, get_text and get_depends over MCP")
	scopeFlags := addArgumentFlags(root, catalog.TreeParams(), root.PersistentFlags())
	root.RunE = func(command *cobra.Command, _ []string) (err error) {
		if !serve {
			return command.Help()
		}
		if started.Flags, err = catalog.ReadTreeSettings(argumentsOf(scopeFlags)); err != nil {
			return err
		}
		// A tool that is only unlisted could still be called.
		a.registry.Tools = slices.DeleteFunc(a.registry.Tools, func(t *tool.Tool) bool { return !slices.Contains(compat.CtreeTools, t.Name) })
		return a.serveProfile(command.Context(), "ctree")
	}
	root.AddCommand(a.treeCommands()...)
	return root
}
