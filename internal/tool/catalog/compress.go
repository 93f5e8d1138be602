package catalog

import (
	"context"

	"pith/internal/base/next"
	"pith/internal/engine"
	"pith/internal/find/outline"
	"pith/internal/tool"
)

type compressArgs struct {
	Paths   []string       `arg:"file_path,names,positional" alias:"file,files,paths" doc:"A file or folder, or several with commas."`
	Mode    string         `arg:"mode" enum:"smart,map,dense_map,signatures,diff,bug_scan,ast" default:"smart" doc:"map: every symbol with its lines. dense_map: with the first sentence of its doc. signatures: with its signature. smart: the richest of these that fits. diff: what changed against HEAD, by symbol; for a clean file, its last commit. bug_scan: suspicious patterns, each with its line and reason. ast: the whole project's languages, entry points, hotspots, routes and clusters."`
	Base    string         `arg:"base" doc:"For diff: compare with the merge base of this branch, not with HEAD."`
	Lines   outline.Ranges `arg:"lines,unlisted" doc:"Map only the symbols that start in these lines."`
	Package string         `arg:"package,unlisted" doc:"An installed dependency to outline, in place of the project."`
}

var compressTool = tool.Define(tool.Spec{
	Name:      "compress",
	Op:        next.Outline,
	Summary:   "Outline files or a folder.",
	Doc:       "A folder gives a line for each file, with its length and main names.",
	Examples:  []string{"pith compress shop/cart.py", "pith compress shop --mode map", "pith compress --mode diff --base main", "pith compress --mode ast"},
	Effect:    engine.Reads,
	MaxTokens: 2000,
}, func(ctx context.Context, p *engine.Project, a compressArgs) (engine.Result, error) {
	return p.Outline(ctx, engine.OutlineRequest(a))
})
