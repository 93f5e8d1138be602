package catalog

import (
	"context"

	"pith/internal/base/next"
	"pith/internal/engine"
	"pith/internal/find/symbol"
	"pith/internal/tool"
)

type findSymbolArgs struct {
	NamePath     string   `arg:"name_path,required,positional" alias:"name_path_pattern,name,symbol" doc:"Cart.total, Cart/total and Cart::total mean the same. Owners may be left out, or start with a package, as in http.Get. A leading / anchors the path at the top of a file."`
	RelativePath string   `arg:"relative_path" alias:"file_path,path" doc:"Look only in this file, folder or glob."`
	Depth        int      `arg:"depth" default:"0" min:"0" doc:"Levels of members to list under each definition."`
	IncludeBody  bool     `arg:"include_body" doc:"Give each definition's source."`
	Substring    bool     `arg:"substring_matching" doc:"Match the last name in part, and in any letter case."`
	IncludeKinds []string `arg:"include_kinds,names,unlisted" doc:"Only these kinds: names such as function, method, class and type, or the numbers of the Language Server Protocol."`
	Package      string   `arg:"package" doc:"An installed dependency to look in. Without it, those that the name may come from are tried when the project has no such symbol."`
	ExcludeKinds []string `arg:"exclude_kinds,names,unlisted" doc:"Not these kinds."`
}

var findSymbolTool = tool.Define(tool.Spec{
	Name:      "find_symbol",
	Op:        next.FindSymbol,
	Summary:   "Find definitions, also in dependencies.",
	Doc:       "Gives every definition of a name, with its place, kind and signature. See docs/symbols.md.",
	Examples:  []string{"pith find-symbol Cart.total --include-body", "pith find-symbol /Cart --depth 1 --relative-path shop"},
	Effect:    engine.Reads,
	MaxTokens: 2000,
}, func(ctx context.Context, p *engine.Project, a findSymbolArgs) (engine.Result, error) {
	kinds, err := symbol.ParseKinds(a.IncludeKinds)
	if err != nil {
		return nil, engine.Usagef("include_kinds: %v", err)
	}
	query := symbol.Query{NamePath: a.NamePath, Substring: a.Substring, Kinds: kinds, Titles: true}
	if query.ExceptKinds, err = symbol.ParseKinds(a.ExcludeKinds); err != nil {
		return nil, engine.Usagef("exclude_kinds: %v", err)
	}
	return p.FindSymbol(ctx, engine.FindRequest{Query: query, Detail: symbol.Detail{Depth: a.Depth, Body: a.IncludeBody}, Path: a.RelativePath, Package: a.Package})
})
