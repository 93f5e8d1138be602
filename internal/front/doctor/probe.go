package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"pith/internal/base/proc"
	"pith/internal/base/secret"
	"pith/internal/base/text"
	"pith/internal/front/setup"
)

const (
	// Clients give up on a server that takes longer to start.
	startLimit = 10 * time.Second
	// The first search may have to index a large project.
	searchLimit  = 2 * time.Minute
	longestQuote = 400
)

func (r *Report) checkServer(ctx context.Context, subject, root string, launch setup.Launch, env []string, fix string) {
	if detail, err := probe(ctx, root, launch, env); err != nil {
		r.add(Problem, subject, secret.Mask(text.Shorten(err.Error(), longestQuote)), fix)
	} else {
		r.add(OK, subject, detail, "")
	}
}

// probe starts a server as a client would, and talks to it.
func probe(ctx context.Context, root string, launch setup.Launch, env []string) (string, error) {
	serverIn, requests, err := os.Pipe()
	if err != nil {
		return "", err
	}
	defer requests.Close()
	replies, serverOut, err := os.Pipe()
	if err != nil {
		return "", errors.Join(err, serverIn.Close())
	}
	defer replies.Close()
	server, err := proc.Start(ctx, proc.Command{Program: launch.Command, Args: launch.Args, Dir: root, Inherit: env, Stdin: serverIn, Stdout: serverOut})
	if err = errors.Join(err, serverIn.Close(), serverOut.Close()); err != nil {
		return "", err
	}
	detail, err := converse(ctx, &sdk.IOTransport{Reader: replies, Writer: requests})
	server.Stop()
	if said := text.FirstLine(string(server.Wait().Stderr)); err != nil && said != "" {
		return "", fmt.Errorf("the server said: %s", said)
	}
	return detail, err
}

func converse(ctx context.Context, transport sdk.Transport) (string, error) {
	starting, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "pith-doctor"}, nil).Connect(starting, transport, nil)
	if err != nil {
		return "", fmt.Errorf("no answer from the server: %w", err)
	}
	defer session.Close()
	listed, err := session.ListTools(starting, nil)
	if err != nil {
		return "", fmt.Errorf("listing the tools: %w", err)
	}
	searching, cancel := context.WithTimeout(ctx, searchLimit)
	defer cancel()
	began := time.Now()
	result, err := session.CallTool(searching, &sdk.CallToolParams{Name: "search", Arguments: map[string]any{"query": "readme", "action": "files"}})
	lists := "lists " + text.Plural(len(listed.Tools), "tool")
	if err == nil && result.IsError {
		if strings.Contains(textOf(result), "--disable search") {
			return lists + ", and refuses a search, as --disable asks", nil
		}
		err = errors.New(textOf(result))
	}
	if err != nil {
		return "", fmt.Errorf("a search failed: %w", err)
	}
	return fmt.Sprintf("%s, and answered a search in %d ms", lists, time.Since(began).Milliseconds()), nil
}

func textOf(result *sdk.CallToolResult) (all string) {
	for _, content := range result.Content {
		if part, isText := content.(*sdk.TextContent); isText {
			all += part.Text
		}
	}
	return all
}
