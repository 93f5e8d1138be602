package cli

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"pith/internal/front/loopback"
	"pith/internal/front/mcp"
	"pith/internal/tool"
)

const (
	tokenVariable   = "PITH_HTTP_TOKEN"
	serverGCPercent = 50
)

func (a *app) mcpCommand() *cobra.Command {
	const anyPort = "0"
	var address string
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the tools to an agent, over MCP.",
		Long: "A client starts this itself and talks on standard input and output; `pith setup` arranges that.\n\n" +
			"With --http, several agents share one server on loopback. It prints its address and the token that they must send. " +
			"Set " + tokenVariable + " to keep the same token from run to run.",
		Example: examples("pith mcp --profile small --read-only", "pith mcp --http 7420"),
		Args: func(command *cobra.Command, words []string) error {
			// A flag whose value is optional does not take the next word itself.
			if address == anyPort && len(words) == 1 {
				address, words = words[0], nil
			}
			return cobra.NoArgs(command, words)
		},
		RunE: func(command *cobra.Command, _ []string) error {
			a.serve()
			// Most of a server's heap is caches, which need no equal room for garbage.
			debug.SetGCPercent(serverGCPercent)
			return a.withHost(func(host *tool.Host) error {
				server := mcp.NewServer(host, a.client, currentVersion())
				if address != "" {
					return a.serveHTTP(command.Context(), server, address)
				}
				return serveStdio(command.Context(), server)
			})
		},
	}
	command.Flags().StringVar(&address, "http", "", "serve Streamable HTTP on loopback, on a free port or on `[PORT]`")
	command.Flags().Lookup("http").NoOptDefVal = anyPort
	return command
}

func serveStdio(ctx context.Context, server *mcp.Server) error {
	if isTerminal(os.Stdin) {
		fmt.Fprintln(os.Stderr, "pith: waiting for MCP messages on standard input. To connect an agent, press Ctrl-C and run `pith setup`.")
	}
	// Whatever else prints from here on cannot spoil the protocol.
	protocol := os.Stdout
	os.Stdout = os.Stderr
	return server.ServeStdio(ctx, os.Stdin, protocol)
}

func (a *app) serveHTTP(ctx context.Context, server *mcp.Server, address string) error {
	site, err := loopback.Listen(address, os.Getenv(tokenVariable))
	if err != nil {
		return err
	}
	access := struct {
		URL   string `json:"url"`
		Token string `json:"token,omitempty"`
	}{site.URL() + mcp.HTTPPath, site.Token}
	shown := site.Token
	if os.Getenv(tokenVariable) != "" {
		access.Token, shown = "", "$"+tokenVariable
	}
	if err := a.print(access, fmt.Sprintf("Serving MCP at %s\nAuthorization: Bearer %s", access.URL, shown)); err != nil {
		return err
	}
	return server.ServeHTTPOn(ctx, site)
}
