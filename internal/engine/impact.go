package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"pith/internal/base/config"
	"pith/internal/base/git"
	"pith/internal/base/next"
	"pith/internal/base/text"
	"pith/internal/find/binding"
	"pith/internal/find/callgraph"
	"pith/internal/find/changes"
	"pith/internal/find/impact"
	"pith/internal/find/pathmatch"
	"pith/internal/find/references"
	"pith/internal/find/symbol"
	"pith/internal/task/review"
)

// ImpactRequest asks what a change to a symbol would reach.
type ImpactRequest struct {
	Target  string
	To      string // asks for the call paths from the target to this symbol
	Path    string // the defining file, which picks among namesakes
	Mode    string // unstaged also marks the files with uncommitted changes, or with no target follows those
	Precise bool   // ask the language's server
}

// Effect says that a language server may run the project's code.
func (r ImpactRequest) Effect() Effect {
	if r.Precise {
		return Reads | Runs
	}
	return Reads
}

// Impact gives a symbol's references, or its call paths to another, or the impact of the uncommitted changes.
func (p *Project) Impact(ctx context.Context, r ImpactRequest) (Result, error) {
	switch {
	case r.Target == "" && (r.Mode != "unstaged" || r.To != ""):
		return nil, Usagef("target is required, unless mode is unstaged")
	case r.Target == "":
		return p.changeImpact(ctx, r)
	case r.To != "":
		return p.callPaths(ctx, r)
	}
	resolver, definingFile, err := p.resolverFor(ctx, r.Path)
	if err != nil {
		return nil, err
	}
	r.Path = definingFile
	report, err := p.impactWith(ctx, resolver, r)
	if err != nil {
		return nil, err
	}
	return report, nil
}

// Follow gives the impact of a symbol in a file, or with no Path what still uses
// one that was removed. It gives no report for a name that nothing defines or uses.
func (p *Project) Follow(ctx context.Context, r ImpactRequest) (*impact.Report, error) {
	resolver, _, err := p.resolverFor(ctx, "")
	if err != nil {
		return nil, err
	}
	return p.follow(ctx, resolver, r)
}

func (p *Project) follow(ctx context.Context, resolver *binding.Resolver, r ImpactRequest) (*impact.Report, error) {
	if r.Path != "" {
		report, err := p.impactWith(ctx, resolver, r)
		if _, isUnknown := errors.AsType[noSymbolError](err); isUnknown {
			return nil, nil
		}
		return report, err
	}
	found, err := references.ToRemoved(ctx, resolver, r.Target)
	if err != nil || !slices.ContainsFunc(found.Files, references.File.HasUses) {
		return nil, err
	}
	return impact.Assess(ctx, found, impact.Options{Target: r.Target, Method: impact.ByScope}), ctx.Err()
}

func (p *Project) impactWith(ctx context.Context, resolver *binding.Resolver, r ImpactRequest) (*impact.Report, error) {
	if err := checkIsName(r.Target); err != nil {
		return nil, err
	}
	found, err := references.Find(ctx, resolver, r.Target, r.Path)
	if err != nil {
		return nil, err
	}
	// A name with no definition may come from a library, or have just been removed.
	if len(found.Definitions) == 0 {
		if defined, _ := resolver.Locate(symbol.Name(r.Target), ""); len(defined) > 0 || !isWord(found.Name) || !slices.ContainsFunc(found.Files, references.File.HasUses) {
			return nil, noSymbolError{p.noSuchSymbol(ctx, resolver, r.Target, r.Path)}
		}
	}
	options := impact.Options{Target: r.Target, DefiningFile: r.Path, Method: impact.ByScope}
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
	return impact.Assess(ctx, found, options), ctx.Err()
}

// checkIsName refuses a target that is only the marks between names. An operator may be a method's name.
func checkIsName(target string) error {
	if strings.Trim(target, "./\\:#() \t\r\n") == "" {
		return fmt.Errorf("%q is not a name; give a symbol such as Cart.total, or for what has changed: %s", target, next.Impact.With("mode", "unstaged"))
	}
	return nil
}

func isWord(name string) bool {
	return strings.ContainsFunc(name, func(r rune) bool { return unicode.IsLetter(r) || r == '_' || r == '$' })
}

func (p *Project) callPaths(ctx context.Context, r ImpactRequest) (Result, error) {
	resolver, definingFile, err := p.resolverFor(ctx, r.Path)
	if err != nil {
		return nil, err
	}
	locate := func(name, file string) ([]binding.Definition, error) {
		if err := checkIsName(name); err != nil {
			return nil, err
		}
		definitions, _, err := references.Locate(resolver, name, file)
		if err == nil && len(definitions) == 0 {
			err = p.noSuchSymbol(ctx, resolver, name, file)
		}
		return definitions, err
	}
	from, err := locate(r.Target, definingFile)
	if err != nil {
		return nil, err
	}
	to, err := locate(r.To, "")
	if err != nil {
		return nil, err
	}
	if r.Precise {
		p.Notice("precise is not used for call paths")
	}
	return impact.Trace(callgraph.New(ctx, resolver), r.Target, r.To, from, to), ctx.Err()
}

func (p *Project) changeImpact(ctx context.Context, r ImpactRequest) (Result, error) {
	resolver, file, err := p.resolverFor(ctx, r.Path)
	if err != nil {
		return nil, err
	}
	changed, err := p.Changes(ctx, changes.Query{Path: file})
	if err != nil {
		return nil, err
	}
	broken, err := review.BrokenImports(ctx, p.View, p.Imports(), changed.Files)
	if err != nil {
		return nil, err
	}
	return review.ImpactOf(resolver.View, changed, broken, func(symbol, path string) (*impact.Report, error) {
		return p.follow(ctx, resolver, ImpactRequest{Target: symbol, Path: path, Precise: r.Precise})
	}), ctx.Err()
}

// resolverFor starts a call's name resolution, and locates the file that it names, if any.
func (p *Project) resolverFor(ctx context.Context, askedFile string) (_ *binding.Resolver, file string, err error) {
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
	return binding.New(ctx, view, p.Imports()), file, nil
}

// noSymbolError says that nothing defines or uses a name.
type noSymbolError struct{ error }

func (p *Project) noSuchSymbol(ctx context.Context, resolver *binding.Resolver, target, file string) error {
	if location, err := p.LocateExact(target); err == nil && !location.IsFolder {
		return fmt.Errorf("%s is a file, not a symbol; %s lists what uses it", text.Word(location.Path), next.Depends.With("target", location.Path))
	}
	if !isWord(target) {
		return fmt.Errorf("%q is not a name, and no operator of the project's", target)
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
