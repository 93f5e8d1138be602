package impact

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"time"

	"pith/internal/base/config"
	"pith/internal/client/lsp"
	"pith/internal/find/references"
)

const defaultServerSeconds = 20

// Servers is how a project reaches its language servers.
type Servers struct {
	Pool       *lsp.Pool
	Configured config.LanguageServers
	Trusted    bool
}

// Refine has the definition's language server settle the references, and returns
// its name. The error says why it could not, and leaves them as they were.
func (s Servers) Refine(ctx context.Context, found *references.Result) (string, error) {
	if len(found.Definitions) == 0 {
		return "", fmt.Errorf("there is no definition to ask a language server about")
	}
	file := found.Definitions[0].File.Path
	server, seconds, known := s.serverFor(file)
	switch {
	case !known:
		return "", fmt.Errorf("no language server is known for %s; add one under [language_servers] in config.toml", cmp.Or(path.Ext(file), file))
	case !s.Trusted:
		return "", fmt.Errorf("%s may run this project's code, so it starts only after the user runs `pith trust`", server.Name)
	}
	if _, isConfigured := s.Configured[server.Name]; !isConfigured {
		server = server.For(ctx, found.Resolver.View.Root(), file)
	}
	ctx, cancel := context.WithTimeout(ctx, time.Duration(cmp.Or(seconds, defaultServerSeconds))*time.Second)
	defer cancel()
	return server.Name, found.Refine(ctx, s.Pool, server)
}

// serverFor prefers the user's servers. One with a known name changes only what it sets.
func (s Servers) serverFor(file string) (server lsp.Server, seconds int, found bool) {
	known := lsp.KnownServers()
	for _, name := range slices.Sorted(maps.Keys(s.Configured)) {
		own := s.Configured[name]
		server = lsp.Server{Name: name}
		if at := slices.IndexFunc(known, func(k lsp.Server) bool { return k.Name == name }); at >= 0 {
			server = known[at]
		}
		if own.Command != nil {
			server.Command = own.Command
		}
		if own.Extensions != nil {
			server.Extensions = own.Extensions
		}
		if server.Handles(file) && len(server.Command) > 0 {
			return server, own.Timeout, true
		}
	}
	if at := slices.IndexFunc(known, func(k lsp.Server) bool { return k.Handles(file) }); at >= 0 {
		return known[at], 0, true
	}
	return lsp.Server{}, 0, false
}
