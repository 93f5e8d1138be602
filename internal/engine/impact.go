package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"pith/internal/base/config"
	"pith/internal/base/git"
	"pith/internal/base/next"
	"pith/internal/base/text"
	"pith/internal/find/impact"
	"pith/internal/find/pathmatch"
	"pith/internal/find/references"
	"pith/internal/find/scope"
	"pith/internal/find/symbol"
)

// ImpactRequest asks what a change to a symbol would reach.
type ImpactRequest struct {
	Target  string
	Path    string // the defining file, which picks among namesakes
	Mode    string // unstaged also marks the files with uncommitted changes
	Precise bool   // ask the language's server
}

// Effect says that a language server may run the project's code.
func (r ImpactRequest) Effect() Effect {
	if r.Precise {
		return Reads | Runs
	}
	return Reads
}

// Impact gives a symbol's references and tests, and the risk of changing it.
func (p *Project) Impact(ctx context.Context, r ImpactRequest) (*impact.Report, error) {
	resolver, definingFile, err := p.resolverFor(ctx, r.Path)
	if err != nil {
		return nil, err
	}
	found, err := references.Find(ctx, resolver, r.Target, definingFile)
	if err != nil {
		return nil, err
	}
	// A name with no definition may come from a library, or have just been removed.
	if len(found.Definitions) == 0 {
		if defined, _ := references.Locate(ctx, resolver, symbol.Name(r.Target), ""); len(defined) > 0 || !slices.ContainsFunc(found.Files, references.File.HasUses) {
			return nil, NoSymbolError{p.noSuchSymbol(ctx, resolver, r.Target, definingFile)}
		}
	}
	options := impact.Options{Target: r.Target, DefiningFile: definingFile, Method: impact.ByScope}
	if r.Precise {
		if server, err := p.refine(ctx, found); err == nil {
			options.Method = server
		} else {
			options.Notes = append(options.Notes, fmt.Sprintf("precise: %v; fell back to %s", err, impact.ByScope))
		}
	}
	if r.Mode == "unstaged" {
		if options.Uncommitted, err = uncommittedFiles(ctx, p.Root); err != nil {
			options.Notes = append(options.Notes, fmt.Sprintf("unstaged: no file is marked: %v", err))
		}
	}
	return impact.Assess(resolver.View, found, options), ctx.Err()
}

// resolverFor starts a call's name resolution, and locates the file that it names, if any.
func (p *Project) resolverFor(ctx context.Context, askedFile string) (_ *scope.Resolver, file string, err error) {
	if askedFile != "" {
		location, err := p.locateReadable(ctx, askedFile, pathmatch.File)
		if err != nil {
			return nil, "", err
		}
		if file = location.Path; location.IsFolder {
			return nil, "", fmt.Errorf("%s is a folder; name a file in it", file)
		}
	}
	view, err := p.View(ctx)
	if err != nil {
		return nil, "", err
	}
	return scope.NewResolver(ctx, view, p.Imports()), file, nil
}

// NoSymbolError says that nothing defines or uses a name.
type NoSymbolError struct{ error }

func (p *Project) noSuchSymbol(ctx context.Context, resolver *scope.Resolver, target, file string) error {
	if location, err := p.LocateExact(target); err == nil && !location.IsFolder {
		return fmt.Errorf("%s is a file, not a symbol; %s lists what uses it", text.Word(location.Path), next.Depends.With("target", location.Path))
	}
	nearest := symbol.Nearest(ctx, resolver.View, target)
	if file != "" {
		target += " in " + file
	} else if found, _ := symbol.Find(ctx, resolver.View, symbol.Query{NamePath: target}); found.Hidden > 0 {
		return fmt.Errorf("%s is defined only in excluded files: %s", target, next.ListOverlays)
	}
	return errors.New(symbol.NotFound(target, nearest))
}

func (p *Project) refine(ctx context.Context, found *references.Result) (server string, err error) {
	settings, err := config.ForUser().Load()
	if err != nil {
		return "", err
	}
	servers := impact.Servers{Pool: p.LanguageServers(), Configured: settings.LanguageServers, Trusted: p.Trusted()}
	return servers.Refine(ctx, found)
}

func uncommittedFiles(ctx context.Context, root string) (map[string]bool, error) {
	repo, err := git.Open(root)
	if err != nil {
		return nil, err
	}
	changed, err := repo.Status(ctx)
	files := map[string]bool{}
	for _, change := range changed {
		files[change.Path] = true
	}
	return files, err
}
