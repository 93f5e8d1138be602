package catalog

import (
	"context"
	"slices"

	"pith/internal/base/config"
	"pith/internal/base/source"
	"pith/internal/find/baseline"
	"pith/internal/find/overview"
	"pith/internal/tool"
	"pith/internal/tool/project"
)

// scopeArgs is config.Scope as arguments. Its defaults come after the settings
// files, so they are not declared here.
type scopeArgs struct {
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

// ScopeParams are the arguments that make up a scope.
func ScopeParams() []tool.Param {
	return slices.DeleteFunc(slices.Clone(checkTool.Params()), func(param tool.Param) bool { return param.Name == "max_tokens" })
}

// ReadScope reads and checks those arguments.
func ReadScope(raw map[string]any) (config.TreeSettings, error) {
	asked, err := tool.ReadArguments[scopeArgs]("the scope", raw)
	if err != nil {
		return config.TreeSettings{}, err
	}
	return asked.checked()
}

func (a scopeArgs) checked() (config.TreeSettings, error) {
	if err := config.TreeSettings(a).Check(); err != nil {
		return config.TreeSettings{}, tool.Usagef("%v", err)
	}
	return config.TreeSettings(a), nil
}

// scopedTree is a project's tree under one call's scope.
type scopedTree struct {
	project.Tree
	scope overview.Coverage
	view  *source.View
}

func treeOf(call *tool.Call) project.Tree { return call.Project.Tree(call.Caller.Host.Options.Ctree) }

func scopeOf(call *tool.Call, asked scopeArgs) (overview.Coverage, error) {
	scope, err := asked.checked()
	if err != nil {
		return overview.Coverage{}, err
	}
	return treeOf(call).Scope(scope)
}

func openScope(ctx context.Context, call *tool.Call, asked scopeArgs) (scopedTree, error) {
	scope, err := scopeOf(call, asked)
	if err != nil {
		return scopedTree{}, err
	}
	view, err := call.View(ctx)
	return scopedTree{treeOf(call), scope, view}, err
}

func (t scopedTree) key() baseline.Key {
	return baseline.Key{Syntax: t.scope.Syntax, Hash: t.scope.Hash()}
}

func (t scopedTree) files() baseline.Tree { return t.Surveyor.Track(t.view, t.scope) }
