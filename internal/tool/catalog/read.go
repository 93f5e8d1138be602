package catalog

import (
	"context"

	"pith/internal/base/next"
	"pith/internal/engine"
	"pith/internal/find/outline"
	"pith/internal/tool"
)

type readArgs struct {
	Path    string         `arg:"file_path,required,positional" alias:"file" doc:"The file, from the root or absolute. It may end in :10-42."`
	Symbols []string       `arg:"symbols,names,positional" alias:"symbol" help:"e.g. Cart.total" doc:"Symbols to read whole, with their docs and decorators, such as Cart.total. All overloads come."`
	Lines   outline.Ranges `arg:"lines" help:"e.g. 10-42" doc:"Lines to read: 100-150, 100, 100- or several with commas."`
	Since   string         `arg:"since,rare" help:"tag of text you hold" doc:"The tag of an earlier read whose text you still hold. The reply is then 'unchanged' or a diff."`
	Rev     string         `arg:"rev,rare" doc:"A git revision to read the file at."`
	Column  int            `arg:"column,unlisted" min:"1" doc:"The byte at which to start in the first line, to page through a very long one."`
	Raw     bool           `arg:"raw,unlisted" doc:"Read a notebook's JSON, with its outputs, in place of its cells' source."`
}

var readTool = tool.Define(tool.Spec{
	Name:      "read",
	Op:        next.Read,
	Summary:   "Read symbols or lines of a file.",
	Doc:       "With neither symbols nor lines, a file that fits comes whole, and a larger one gives its map. A wrong name gets the nearest ones.",
	Examples:  []string{"pith read shop/cart.py --symbols Cart.total", "pith read shop/cart.py --lines 10-42 --rev HEAD~1"},
	Effect:    engine.Reads,
	Main:      true,
	MaxTokens: 4000,
}, func(ctx context.Context, p *engine.Project, a readArgs) (engine.Result, error) {
	return p.Read(ctx, engine.ReadRequest(a))
})
