package cli

import (
	"github.com/spf13/cobra"

	"pith/internal/front/loopback"
	"pith/internal/front/web"
	"pith/internal/tool"
)

func (a *app) uiCommand() *cobra.Command {
	var port string
	command := &cobra.Command{
		Use:   "ui",
		Short: "Serve a local page that shows, and steers, what the agent sees.",
		Long: "It prints an address on loopback to open in a browser, and serves until Ctrl-C. " +
			"The address holds a new token each time. With --read-only the page changes nothing.",
		Example: examples("pith ui", "pith ui --port 7421 --read-only"),
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			a.serve()
			return a.withHost(func(host *tool.Host) error {
				dashboard, err := web.New(host, a.client)
				if err != nil {
					return err
				}
				site, err := loopback.Listen(port, "")
				if err != nil {
					return err
				}
				access := struct {
					URL string `json:"url"`
				}{site.URL() + "/" + site.Token + "/"}
				if err := a.print(access, "Open "+access.URL+"\nCtrl-C stops it."); err != nil {
					return err
				}
				return site.Serve(command.Context(), site.UnderToken(dashboard))
			})
		},
	}
	command.Flags().StringVar(&port, "port", "", "listen on this `PORT`, and not on a free one")
	return command
}
