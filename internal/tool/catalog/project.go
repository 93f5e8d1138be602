package catalog

import (
	"context"
	"fmt"
	"maps"

	"pith/internal/base/next"
	"pith/internal/engine"
	"pith/internal/engine/remote"
	"pith/internal/keep/registry"
	"pith/internal/tool"
)

// ProjectTools are those that can run in another project.
var ProjectTools = []string{"search", "read", "compress", "status", "memory", "impact", "edits", "validate", "filter", "edit", "shell"}

// passed is an argument of the target tool. It is declared here only so that a
// client which sends nothing but listed arguments can send it.
type passed struct{ value any }

func (p *passed) DecodeArgument(value any) error {
	p.value = value
	return nil
}

type projectArgs struct {
	Action       string   `arg:"action,required,positional" enum:"list,scan,info,register,unregister,search,read,compress,status,memory,impact,edits,validate,filter,edit,shell"`
	Project      string   `arg:"project,positional" help:"name, absolute path, or * to search all" doc:"A registered name, or the absolute path of a folder where pith has been used; * searches all that are registered."`
	Query        passed   `arg:"query,positional" doc:"The query; for another action, its tool's main argument."`
	AllowWrite   bool     `arg:"allow_write" doc:"Needed for edit, shell and all else that writes in the other project."`
	ScanRoots    []string `arg:"scan_roots,names" doc:"Where scan looks, if not beside this project."`
	Name         string   `arg:"name,unlisted" doc:"For register: the name to give, if not the folder's."`
	SearchAction string   `arg:"search_action" doc:"search's action; code if not given."`
	MemAction    string   `arg:"mem_action" default:"recall" doc:"memory's action."`
	EditsAction  string   `arg:"edits_action" default:"history" doc:"edits' action."`
	FilePath     passed   `arg:"file_path" doc:"For the target tool, like every argument that is not listed here."`
	Path         passed   `arg:"path" doc:"For search."`
	Symbols      passed   `arg:"symbols" doc:"For read."`
	Lines        passed   `arg:"lines" doc:"For read."`
	Fact         passed   `arg:"fact" doc:"For memory."`
	OldString    passed   `arg:"old_string" doc:"For edit."`
	NewString    passed   `arg:"new_string" doc:"For edit."`
	Cmd          passed   `arg:"cmd" doc:"For shell."`
	Rest         tool.Rest
}

// Effect is only that of project itself; the call that it passes on is guarded too.
func (a projectArgs) Effect() engine.Effect {
	return readsUnless(a.Action == "register" || a.Action == "unregister")
}

var projectTool = tool.DefineGateway(tool.Spec{
	Name:    "project",
	Op:      next.Projects,
	Summary: "Run a tool, with its own arguments, in another project or on Zoekt.",
	Doc: "The tool runs under the other project's overlays. A write there needs allow_write, and is recorded with where it came from. " +
		"Only you can make a folder or a Zoekt server into a project.",
	Examples: []string{
		"pith project list", `pith project search billing "retry policy" --top-k 5`,
		"pith project read billing api/retry.go --symbols Backoff", `pith project search '*' "token bucket"`,
	},
	Effect:   engine.Reads | engine.Writes | engine.Runs | engine.Network,
	PassesTo: ProjectTools,
	Anywhere: true,
}, func(ctx context.Context, call *tool.Call, a projectArgs) (engine.Result, error) {
	switch {
	case a.Action == "list":
		return registry.List(call.Project.Root)
	case a.Action == "scan":
		return registry.Scan(ctx, remote.ScanRoots(call.Project, a.ScanRoots))
	case a.Project == "":
		return nil, engine.Usagef("project %s needs project: a name from action=list, or an absolute path", a.Action)
	case a.Project == remote.All && a.Action != "search":
		return nil, engine.Usagef("only search takes project=*; for %s, name one project", a.Action)
	case a.Action == "register":
		return registry.Register(ctx, a.Project, a.Name)
	case a.Action == "unregister":
		return registry.Remove(ctx, a.Project)
	case a.Action == "info":
		return remote.Describe(ctx, call.Project, a.Project)
	}
	target, err := call.Caller.Host.Registry.Lookup(a.Action)
	if err != nil {
		return nil, err
	}
	return a.passOn(ctx, call, target)
})

func (a projectArgs) argumentsFor(target *tool.Tool) map[string]any {
	args := map[string]any{}
	maps.Copy(args, a.Rest)
	for name, given := range map[string]passed{
		"query": a.Query, "file_path": a.FilePath, "path": a.Path, "symbols": a.Symbols, "lines": a.Lines,
		"fact": a.Fact, "old_string": a.OldString, "new_string": a.NewString, "cmd": a.Cmd,
	} {
		// Some models fill in every listed argument, with blanks.
		if given.value != nil && (given.value != "" || target.Takes(name)) {
			args[name] = given.value
		}
	}
	if main := target.Positional(); args["query"] != nil && main != "query" && main != "" && args[main] == nil {
		args[main] = args["query"]
		delete(args, "query")
	}
	if action := map[string]string{"search": a.SearchAction, "memory": a.MemAction, "edits": a.EditsAction}[target.Name]; action != "" {
		args["action"] = action
	}
	return args
}

// passOn runs the target tool in the project that was named.
func (a projectArgs) passOn(ctx context.Context, call *tool.Call, target *tool.Tool) (engine.Result, error) {
	p, args := call.Project, a.argumentsFor(target)
	effect, err := target.EffectOf(args)
	if err != nil {
		return nil, err
	}
	if !p.OwnBudget {
		p.MaxTokens = call.Caller.Host.BudgetOf(target)
	}
	if a.Project == remote.All {
		return remote.SearchAll(ctx, p, accepted[searchArgs](args).request())
	}
	entry, err := registry.Find(a.Project)
	if err != nil {
		return nil, err
	}
	// The reply's own hints name calls that would run in the caller's project.
	p.Notice("in project=" + entry.Name + "; follow up through the project tool")
	switch {
	case !entry.IsZoekt():
	case target.Op == next.Search:
		return remote.SearchZoekt(ctx, p, entry, accepted[searchArgs](args).request())
	case target.Op == next.Read:
		return remote.ReadZoekt(ctx, p, entry, accepted[readArgs](args).request())
	case target.Op == next.Outline:
		return remote.OutlineZoekt(ctx, p, entry, engine.OutlineRequest(accepted[compressArgs](args)))
	default:
		return nil, fmt.Errorf("%s is a Zoekt server, where only search, read and compress work", entry.Name)
	}
	request := tool.Request{Tool: target.Name, Args: args, Root: entry.Path, Origin: call.Caller.Roots()[0]}
	if !a.AllowWrite {
		request.Bans = engine.Bans{{Effect: engine.Writes, Reason: "in another project, that needs allow_write=true"}}
	}
	result, err := call.Forward(ctx, request)
	if err == nil && effect.Has(engine.Writes) {
		remote.RecordWrite(ctx, p, entry.Path, target.Op, args)
	}
	return result, err
}

// accepted reads arguments that their tool has accepted already.
func accepted[A any](raw map[string]any) A {
	args, _ := tool.ReadArguments[A]("", raw)
	return args
}
