package cli

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"pith/internal/front/mcp"
	"pith/internal/tool"
)

// commandFor gives the command line of the program that the binary is linked as.
func (a *app) commandFor(program string, args []string) *cobra.Command {
	var root *cobra.Command
	switch strings.TrimSuffix(strings.ToLower(filepath.Base(program)), ".exe") {
	case "ctree":
		root = a.ctreeCommand()
	case "pathfinder":
		root = a.pathfinderCommand()
	default:
		return a.rootCommand(args)
	}
	a.color, root.SilenceErrors, root.SilenceUsage = "auto", true, true
	root.CompletionOptions.DisableDefaultCmd = true
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print the result as JSON")
	root.SetArgs(args)
	root.SetFlagErrorFunc(suggestFlag)
	root.SetHelpFunc(a.printHelp)
	finish(root)
	return root
}

// serveProfile serves MCP on standard input and output, listing one profile.
func (a *app) serveProfile(ctx context.Context, profile string) error {
	a.options.Profile = profile
	a.serve()
	return a.withHost(func(host *tool.Host) error {
		return serveStdio(ctx, mcp.NewServer(host, a.client, currentVersion()))
	})
}
