package cli

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"pith/internal/client/zoekt"
	"pith/internal/engine"
	"pith/internal/keep/registry"
)

// projectCommand lends the project tool the commands that widen an agent's
// reach, which are therefore not actions of the tool.
func (a *app) projectCommand() *cobra.Command {
	command := &cobra.Command{Use: "project"}
	command.AddCommand(a.addProjectCommand(), a.addZoektCommand())
	return command
}

func (a *app) addProjectCommand() *cobra.Command {
	var name string
	command := &cobra.Command{
		Use:     "add [DIR]",
		Short:   "Make a folder a project that agents in your other projects can reach.",
		Example: examples("pith project add", "pith project add ../billing --name billing"),
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, dirs []string) error {
			if err := a.allows("project add", engine.Writes); err != nil {
				return err
			}
			a.options.Roots = append(dirs, a.options.Roots...)
			root, err := a.mainRoot()
			if err != nil {
				return err
			}
			change, err := registry.AddFolder(command.Context(), root, name)
			if err != nil {
				return err
			}
			return a.printResult(change)
		},
	}
	command.Flags().StringVar(&name, "name", "", "the project's `NAME`, if not the folder's")
	return command
}

func (a *app) addZoektCommand() *cobra.Command {
	var server registry.Entry
	command := &cobra.Command{
		Use:     "add-zoekt NAME URL",
		Short:   "Make a Zoekt server a project, for search and read.",
		Long:    "The server is a zoekt-webserver that was started with -rpc.",
		Example: examples("pith project add-zoekt everything https://zoekt.example.com"),
		Args:    cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, words []string) (err error) {
			if err := a.allows("project add-zoekt", engine.Writes); err != nil {
				return err
			}
			if server.Name, server.URL = words[0], words[1]; server.CAFile != "" {
				if server.CAFile, err = filepath.Abs(server.CAFile); err != nil {
					return err
				}
			}
			change, err := registry.AddZoekt(command.Context(), server)
			if err != nil {
				return err
			}
			// A server that is down just now is still worth registering.
			if a.allows("", engine.Network) == nil {
				if err := zoekt.Check(command.Context(), server.URL, server.TokenVariable, server.CAFile); err != nil {
					warn([]string{fmt.Sprint("it does not work yet: ", err)})
				}
			}
			return a.printResult(change)
		},
	}
	command.Flags().StringVar(&server.TokenVariable, "token-env", "", "the environment `VARIABLE` that holds a bearer token for the server")
	command.Flags().StringVar(&server.CAFile, "ca-file", "", "a PEM `FILE` with a private CA's certificate")
	return command
}
