package catalog

import (
	"context"
	"slices"

	"pith/internal/base/config"
	"pith/internal/base/next"
	"pith/internal/engine"
	"pith/internal/find/baseline"
	"pith/internal/tool"
)

// treeArgs is config.TreeSettings as arguments. Its defaults come after the
// settings files, so they are not declared here.
type treeArgs struct {
	Include     config.Globs `arg:"include,names,unlisted" doc:"Globs of the files to cover. Default: all."`
	Exclude     config.Globs `arg:"exclude,names,unlisted" doc:"Globs of the files to leave out. Default: **/tmp/**, **/testdata/**, **/.git/**, **/vendor/**."`
	Strong      config.Globs `arg:"strong,names,unlisted" doc:"Globs of the files that get symbols with summaries. Default: those most depended on and recently changed."`
	Weak        config.Globs `arg:"weak,names,unlisted" doc:"Globs of the files that get a light line."`
	StrongWords *int         `arg:"sw,unlisted" min:"0" doc:"The most annotation words on a strong line. Default: 12."`
	WeakWords   *int         `arg:"ww,unlisted" min:"0" doc:"The most annotation words on a weak line. Default: 3."`
	Reasoning   string       `arg:"reasoning,unlisted" enum:"high,medium,low" doc:"A preset for detail. Default: medium."`
	Syntax      string       `arg:"syntax,unlisted" alias:"watch,language" doc:"One language, such as go or typescript. Default: all."`
	Template    string       `arg:"template,unlisted" enum:"plain,hugo,jinja" doc:"The layout of the overview. Default: plain."`
}

// TreeParams are the arguments that say what a tree covers.
func TreeParams() []tool.Param {
	return slices.DeleteFunc(slices.Clone(checkTool.Params()), func(param tool.Param) bool { return param.Name == "max_tokens" })
}

// ReadTreeSettings reads and checks those arguments.
func ReadTreeSettings(raw map[string]any) (config.TreeSettings, error) {
	asked, err := tool.ReadArguments[treeArgs]("the scope", raw)
	if err == nil {
		if err = config.TreeSettings(asked).Check(); err != nil {
			err = engine.Usagef("%v", err)
		}
	}
	return config.TreeSettings(asked), err
}

type baselineArgs struct {
	Path    string `arg:"path,positional" alias:"file_path,folder,dir" doc:"The folder or file to open. Without it, the whole project."`
	Skip    int    `arg:"skip,unlisted" min:"0" doc:"Leave out this many of the path's first entries, as its fold says."`
	Package string `arg:"package,rare" doc:"An installed dependency to show, in place of the project."`
	treeArgs
}

var getBaselineTool = tool.Define(tool.Spec{
	Name:    "get_baseline",
	Op:      next.Overview,
	Summary: "Annotated tree of the project or a path.",
	Doc: "Shows the folders, files and symbols that matter most, with a few words on each from doc comments or main names. " +
		"The rest is folded, and each fold gives the path that opens it. It is of the files as they are now, and needs no check first.",
	Examples:  []string{"pith get-baseline", "pith get-baseline net/http --max-tokens 800", "pith get-baseline --strong 'src/core/**' --template hugo"},
	Effect:    engine.Reads,
	MaxTokens: 2000,
}, func(ctx context.Context, p *engine.Project, a baselineArgs) (engine.Result, error) {
	return p.Overview(ctx, config.TreeSettings(a.treeArgs), a.Package, a.Path, a.Skip)
})

var checkTool = tool.Define(tool.Spec{
	Name:    "check",
	Op:      next.RecordRevision,
	Summary: "Record which symbols changed since the last check, and give their hashes.",
	Doc: "The first check of a scope writes revision 0001, with every symbol as added. Each later one that finds a symbol or a dependency added, removed, changed or renamed " +
		"writes a revision, and prints a block for each. Code that only moved within its file is no change.",
	Examples:  []string{"pith check", "pith check --syntax rust --strong 'src/**'"},
	Effect:    engine.Writes,
	MaxTokens: 2000,
}, func(ctx context.Context, p *engine.Project, a treeArgs) (engine.Result, error) {
	return p.RecordRevision(ctx, config.TreeSettings(a))
})

type revisionsArgs struct {
	Since string `arg:"since,positional" help:"e.g. 0001" doc:"List the revisions after this one, such as 0001. The baseline is 0000."`
	Limit int    `arg:"limit" min:"0" doc:"The most revisions: the first ones after since, or without that the newest."`
	Skip  int    `arg:"skip" min:"0" doc:"Leave out this many changes from the start, as a reply that was cut says."`
	treeArgs
}

var getRevsTool = tool.Define(tool.Spec{
	Name:      "get_revs",
	Op:        next.Revisions,
	Summary:   "List the recorded changes to symbols and dependencies, a line each with its hash.",
	Doc:       "Oldest first. Changes on disk that no check has recorded yet follow, without hashes.",
	Examples:  []string{"pith get-revs", "pith get-revs --since 0001 --limit 3"},
	Effect:    engine.Reads,
	MaxTokens: 2000,
}, func(ctx context.Context, p *engine.Project, a revisionsArgs) (engine.Result, error) {
	return p.Revisions(ctx, config.TreeSettings(a.treeArgs), baseline.Query{Since: a.Since, Limit: a.Limit, Skip: a.Skip})
})

type textArgs struct {
	Hashes []string `arg:"hashes,required,positional,names" alias:"hash" doc:"Hashes from check or get_revs."`
}

var getTextTool = tool.Define(tool.Spec{
	Name:      "get_text",
	Op:        next.ChangeText,
	Summary:   "Full text of changed symbols or dependencies, by hash.",
	Doc:       "Gives each text as of its revision, also after the symbol was deleted, and whichever scope recorded it.",
	Examples:  []string{"pith get-text 5d41402a 9b71d224"},
	Effect:    engine.Reads,
	MaxTokens: 4000,
}, func(_ context.Context, p *engine.Project, a textArgs) (engine.Result, error) {
	if len(a.Hashes) == 0 {
		return nil, engine.Usagef("get_text needs hashes, from check or get_revs")
	}
	return p.ChangeTexts(a.Hashes)
})

// TreeCommands are what `pith tree` runs. All but check are for people only, so
// they are in no registry that is served.
func TreeCommands() []*tool.Tool { return []*tool.Tool{treeInit, checkTool, treeReset, treeClean} }

var treeInit = tool.Define(tool.Spec{
	Name:    "init",
	Summary: "Write a starting config.",
	Doc:     "Adds the scope now in force to the settings file, with a comment on each key. It changes nothing that is there.",
	Effect:  engine.Writes,
}, func(_ context.Context, p *engine.Project, a treeArgs) (engine.Result, error) {
	return p.WriteTreeSettings(config.TreeSettings(a))
})

var treeReset = tool.Define(tool.Spec{
	Name:    "reset",
	Summary: "Start a new baseline.",
	Doc:     "The revisions of this scope count from 0001 again. The hashes of the earlier ones still resolve.",
	Effect:  engine.Writes,
}, func(ctx context.Context, p *engine.Project, a treeArgs) (engine.Result, error) {
	return p.ResetBaseline(ctx, config.TreeSettings(a))
})

var treeClean = tool.Define(tool.Spec{
	Name:    "clean",
	Summary: "Remove the snapshots of every scope.",
	Doc:     "Snapshots that pith did not write are left alone.",
	Effect:  engine.Writes,
}, func(ctx context.Context, p *engine.Project, _ struct{}) (engine.Result, error) {
	return p.Baselines().Clean(ctx)
})
