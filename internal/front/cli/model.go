package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"pith/internal/client/models"
	"pith/internal/engine"
)

func (a *app) modelCommand() *cobra.Command {
	command := &cobra.Command{Use: "model COMMAND", Short: "Fetch and list the models for search by meaning."}
	command.AddCommand(&cobra.Command{
		Use:   "pull [NAME]",
		Short: "Fetch a model2vec model from Hugging Face, or from a local folder.",
		Long: "NAME is OWNER/MODEL, a folder, or general for " + models.General.Default() + ". The default is " + models.Code.Default() +
			". A broken download resumes. HF_ENDPOINT names a mirror, and HF_TOKEN opens a private model.",
		Example: examples("pith model pull", "pith model pull general", "pith model pull ./my-model"),
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, names []string) error {
			name, effect := strings.Join(names, ""), engine.Writes
			if !models.IsFolder(name) {
				effect |= engine.Network
			}
			if err := a.allows("model pull", effect); err != nil {
				return err
			}
			ctx, hideProgress := a.showProgress(command.Context(), 0)
			pulled, err := models.Pull(ctx, name)
			if hideProgress(); err != nil {
				return err
			}
			return a.printResult(pulled)
		},
	}, &cobra.Command{
		Use: "list", Short: "Show which model serves code and which serves paths.", Args: cobra.NoArgs,
		Example: examples("pith model list"),
		RunE:    func(command *cobra.Command, _ []string) error { return a.printResult(models.List(command.Context())) },
	})
	return command
}
