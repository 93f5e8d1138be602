package catalog

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"pith/internal/base/syntax"
	"pith/internal/find/baseline"
	"pith/internal/find/depends"
	"pith/internal/find/references"
	"pith/internal/tool"
)

type getDependsArgs struct {
	Target    string `arg:"target,required,positional" alias:"symbol,name,hash" help:"symbol, file or hash" doc:"A symbol, such as Cart.total; a file; or a hash from check or get_revs."`
	FilePath  string `arg:"file_path,unlisted" doc:"The defining file, which picks among a symbol's namesakes."`
	Direction string `arg:"direction" enum:"both,uses,used_by" default:"both" doc:"What the target uses, what uses it, or both."`
	Depth     int    `arg:"depth" default:"1" min:"1" doc:"How many levels to follow."`
}

var getDependsTool = tool.Define(tool.Spec{
	Name:      "get_depends",
	Summary:   "What a symbol or file uses, and what uses it.",
	Doc:       "For a file, follows imports to files by each language's usual rule. For a symbol, lists the symbols that it names and those that name it. See docs/symbols.md.",
	Examples:  []string{"pith get-depends shop/cart.py", "pith get-depends Cart.total --direction used_by --depth 2"},
	Effect:    tool.Reads,
	MaxTokens: 2000,
}, func(ctx context.Context, call *tool.Call, a getDependsArgs) (tool.Result, error) {
	a, err := a.followHash(ctx, call)
	if err != nil {
		return nil, err
	}
	if location, err := call.Exactly(a.Target); err == nil && !location.IsFolder {
		return a.ofFile(ctx, call)
	}
	resolver, definingFile, err := resolverFor(ctx, call, a.FilePath)
	if err != nil {
		return nil, err
	}
	definitions, err := references.Locate(ctx, resolver, a.Target, definingFile)
	switch {
	case err != nil:
		return nil, err
	case len(definitions) > 0:
		return depends.OfSymbols(ctx, resolver, definitions, depends.Direction(a.Direction), a.Depth)
	case strings.ContainsAny(a.Target, `/\`) || syntax.Detect(a.Target, nil) != "":
		return a.ofFile(ctx, call)
	}
	return nil, noSuchSymbol(ctx, call, resolver, a.Target, definingFile)
})

// followHash turns a change's hash into its symbol, or into its file if it is of
// an import or of a symbol that is gone. Any other target stays as it is.
func (a getDependsArgs) followHash(ctx context.Context, call *tool.Call) (getDependsArgs, error) {
	if !baseline.IsHash(a.Target) {
		return a, nil
	}
	found := treeOf(call).Snapshots.Find([]string{a.Target}).Entries
	if len(found) == 0 {
		call.Notice("no revision has the hash " + a.Target + "; get_revs lists the known ones")
		return a, nil
	}
	change := found[0]
	if err := call.Files().Readable(change.Path); err != nil {
		return a, err
	}
	document, err := call.Files().Load(ctx, change.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return a, fmt.Errorf("%s is %s of %s, and that file is gone; get_text gives its text, and search finds what still names it", change.Hash, change.Qualified, change.Path)
	case err != nil:
		return a, err
	case change.IsDependency() || len(document.Outline.Find(change.Qualified)) == 0:
		call.Notice(fmt.Sprintf("%s is %s, which is no symbol of %s now; this is for the file", change.Hash, change.Qualified, change.Path))
		a.Target = change.Path
	default:
		a.Target, a.FilePath = change.Qualified, change.Path
	}
	return a, nil
}

func (a getDependsArgs) ofFile(ctx context.Context, call *tool.Call) (tool.Result, error) {
	resolver, file, err := resolverFor(ctx, call, a.Target)
	if err != nil {
		return nil, fmt.Errorf("target is no symbol, and %w", err)
	}
	if _, err := resolver.View.Text(file); err != nil {
		return nil, err
	}
	return depends.OfFile(ctx, resolver, file, depends.Direction(a.Direction), a.Depth)
}
