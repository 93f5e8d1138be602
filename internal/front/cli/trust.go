package cli

import (
	"github.com/spf13/cobra"

	"pith/internal/base/trust"
	"pith/internal/base/workspace"
	"pith/internal/engine"
	"pith/internal/tool"
)

// mainRoot is the project that the command is about, which is not opened.
func (a *app) mainRoot() (root string, err error) {
	err = a.withCaller(func(caller *tool.Caller) error {
		root, err = workspace.RealRoot(caller.Roots()[0])
		return err
	})
	return root, err
}

func (a *app) trustCommand() *cobra.Command {
	var revoke bool
	command := &cobra.Command{
		Use:   "trust [DIR]",
		Short: "Let this project start language servers and use a .pith/ that came with it.",
		Long: "A language server may run a project's own code, and a .pith/ in a clone holds someone else's notes. " +
			"Trust is kept in your config folder, by the project's path. No tool can grant it.",
		Example: examples("pith trust", "pith trust --revoke"),
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, dirs []string) error {
			if err := a.allows("trust", engine.Writes); err != nil {
				return err
			}
			a.options.Roots = append(dirs, a.options.Roots...)
			root, err := a.mainRoot()
			if err != nil {
				return err
			}
			change, outcome := trust.Grant, "trusted "
			if revoke {
				change, outcome = trust.Revoke, "no longer trusted: "
			}
			if err := change(root); err != nil {
				return err
			}
			return a.print(struct {
				Root    string `json:"root"`
				Trusted bool   `json:"trusted"`
			}{root, !revoke}, outcome+root)
		},
	}
	command.Flags().BoolVar(&revoke, "revoke", false, "take the trust back")
	return command
}
