package catalog

import (
	"cmp"
	"context"
	"math"

	"pith/internal/base/next"
	"pith/internal/engine"
	"pith/internal/find/outline"
	"pith/internal/tool"
)

type readArgs struct {
	Targets  []string       `arg:"targets,names" help:"a.go:869, b.go:10-40, Cart.total" doc:"Places in any files, with line numbers: tree.go:869 is the function around that line, gin.go:10-40 a range, Context.Next a symbol, and gin.go:New a symbol of one file."`
	Path     string         `arg:"file_path,positional" alias:"file" doc:"The file, from the root or absolute. It may end in :10-42."`
	Symbols  []string       `arg:"symbols,names,positional" alias:"symbol" doc:"Symbols to read whole, with their docs and decorators, such as Cart.total. All overloads come."`
	Lines    outline.Ranges `arg:"lines" help:"10-42" doc:"Lines to read: 100-150, 100, 100- or several with commas."`
	Since    string         `arg:"since,rare" help:"tag of text you hold" doc:"The tag of an earlier read whose text you still hold. The reply is then 'unchanged' or a diff."`
	Rev      string         `arg:"rev,rare" doc:"A git revision to read the file at."`
	Column   int            `arg:"column,unlisted" min:"1" doc:"The byte at which to start in the first line, to page through a very long one."`
	Raw      bool           `arg:"raw,unlisted" doc:"Read a notebook's JSON, with its outputs, in place of its cells' source."`
	Numbered bool           `arg:"numbered,rare" doc:"Put each line's number before it."`
	Package  string         `arg:"package,unlisted" doc:"An installed dependency to read in. A path that starts with NAME@VERSION needs none."`
	Offset   int            `arg:"offset,unlisted" min:"0" doc:"The first line, as in a client's own read tool. The reply is numbered."`
	Limit    int            `arg:"limit,unlisted" min:"1" doc:"How many lines, as in a client's own read tool."`
}

func (a readArgs) request() engine.ReadRequest {
	if start := max(a.Offset, 1); a.Offset > 0 || a.Limit > 0 {
		a.Lines, a.Numbered = append(a.Lines, outline.Range{Start: start, End: start - 1 + cmp.Or(a.Limit, math.MaxInt32)}), true
	}
	return engine.ReadRequest{
		Path: a.Path, Symbols: a.Symbols, Lines: a.Lines, Since: a.Since, Rev: a.Rev, Column: a.Column, Raw: a.Raw,
		Targets: a.Targets, Numbered: a.Numbered, Package: a.Package,
	}
}

var readTool = tool.Define(tool.Spec{
	Name:      "read",
	Op:        next.Read,
	Summary:   "Read a file's symbols or lines, or targets across files.",
	Doc:       "With neither symbols nor lines, a file that fits comes whole, and a larger one gives its map. A wrong name gets the nearest ones.",
	Examples:  []string{"pith read shop/cart.py --symbols Cart.total", "pith read shop/cart.py --lines 10-42 --rev HEAD~1", "pith read --targets shop/cart.py:42,Till.open"},
	Effect:    engine.Reads,
	Main:      true,
	MaxTokens: 4000,
}, func(ctx context.Context, p *engine.Project, a readArgs) (engine.Result, error) {
	return p.Read(ctx, a.request())
})
