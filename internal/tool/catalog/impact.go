package catalog

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"pith/internal/base/config"
	"pith/internal/base/git"
	"pith/internal/base/text"
	"pith/internal/find/impact"
	"pith/internal/find/pathmatch"
	"pith/internal/find/references"
	"pith/internal/find/scope"
	"pith/internal/find/symbol"
	"pith/internal/tool"
)

type impactArgs struct {
	Target   string `arg:"target,required,positional" alias:"symbol,name,name_path" doc:"The symbol, such as Cart.total."`
	FilePath string `arg:"file_path" alias:"path,file,relative_path" help:"defining file" doc:"The defining file. It picks among namesakes, and is left out of the list."`
	Mode     string `arg:"mode" enum:"symbol,unstaged" default:"symbol" doc:"unstaged also marks the affected files that have uncommitted changes."`
	Precise  bool   `arg:"precise" doc:"Ask the language's server. It starts only in a project trusted with pith trust."`
}

func (a impactArgs) Effect() tool.Effect {
	if a.Precise {
		return tool.Reads | tool.Runs
	}
	return tool.Reads
}

var impactTool = tool.Define(tool.Spec{
	Name:      "impact",
	Summary:   "A symbol's references and tests, and the risk of changing it.",
	Doc:       "Lists references by file with their enclosing symbols, the command that runs the tests among them, and a risk by the number of other files: SAFE 0, LOW 1-2, MEDIUM 3-6, HIGH 7 or more. See docs/symbols.md.",
	Examples:  []string{"pith impact Cart.total", "pith impact parse --file-path shop/cart.py --mode unstaged", "pith impact Cart.total --precise"},
	Aliases:   []string{"c3_impact"},
	Effect:    tool.Reads | tool.Runs,
	MaxTokens: 2000,
}, func(ctx context.Context, call *tool.Call, a impactArgs) (tool.Result, error) {
	resolver, definingFile, err := resolverFor(ctx, call, a.FilePath)
	if err != nil {
		return nil, err
	}
	found, err := references.Find(ctx, resolver, a.Target, definingFile)
	if err != nil {
		return nil, err
	}
	// A name with no definition may come from a library, or have just been removed.
	if len(found.Definitions) == 0 {
		if defined, _ := references.Locate(ctx, resolver, symbol.Name(a.Target), ""); len(defined) > 0 || !slices.ContainsFunc(found.Files, references.File.HasUses) {
			return nil, noSuchSymbol(ctx, call, resolver, a.Target, definingFile)
		}
	}
	options := impact.Options{Target: a.Target, DefiningFile: definingFile, Method: impact.ByScope}
	if a.Precise {
		if server, err := refine(ctx, call, found); err == nil {
			options.Method = server
		} else {
			options.Notes = append(options.Notes, fmt.Sprintf("precise: %v; fell back to %s", err, impact.ByScope))
		}
	}
	if a.Mode == "unstaged" {
		if options.Uncommitted, err = uncommittedFiles(ctx, call.Project.Root); err != nil {
			options.Notes = append(options.Notes, fmt.Sprintf("unstaged: no file is marked: %v", err))
		}
	}
	return impact.Assess(resolver.View, found, options), ctx.Err()
})

// resolverFor starts a call's name resolution, and locates the file that it names, if any.
func resolverFor(ctx context.Context, call *tool.Call, askedFile string) (_ *scope.Resolver, file string, err error) {
	if askedFile != "" {
		location, err := call.Locate(ctx, askedFile, pathmatch.File)
		if err != nil {
			return nil, "", err
		}
		if file = location.Path; location.IsFolder {
			return nil, "", fmt.Errorf("%s is a folder; name a file in it", file)
		}
		if err := call.Files().Readable(file); err != nil {
			return nil, "", err
		}
	}
	view, err := call.View(ctx)
	if err != nil {
		return nil, "", err
	}
	return scope.NewResolver(ctx, view, call.Project.Imports()), file, nil
}

func noSuchSymbol(ctx context.Context, call *tool.Call, resolver *scope.Resolver, target, file string) error {
	if location, err := call.Exactly(target); err == nil && !location.IsFolder {
		return fmt.Errorf("%s is a file, not a symbol; get_depends target=%[1]s lists what uses it", text.Word(location.Path))
	}
	nearest := symbol.Nearest(ctx, resolver.View, target)
	if file != "" {
		target += " in " + file
	} else if found, _ := symbol.Find(ctx, resolver.View, symbol.Query{NamePath: target}); found.Hidden > 0 {
		return fmt.Errorf("%s is defined only in excluded files: control action=list", target)
	}
	return errors.New(symbol.NotFound(target, nearest))
}

func refine(ctx context.Context, call *tool.Call, found *references.Result) (server string, err error) {
	settings, err := config.ForUser().Load()
	if err != nil {
		return "", err
	}
	servers := impact.Servers{Pool: call.Project.LanguageServers(), Configured: settings.LanguageServers, Trusted: call.Project.Trusted()}
	return servers.Refine(ctx, found)
}

func uncommittedFiles(ctx context.Context, root string) (map[string]bool, error) {
	repo, err := git.Open(root)
	if err != nil {
		return nil, err
	}
	changed, err := repo.Status(ctx)
	if err != nil {
		return nil, err
	}
	files := map[string]bool{}
	for _, change := range changed {
		files[change.Path] = true
	}
	return files, nil
}
