package catalog

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"pith/internal/base/budget"
	"pith/internal/engine"
	"pith/internal/tool"
)

type moreArgs struct {
	Tool string         `arg:"tool,positional" alias:"name" doc:"The tool to describe or run. Without it, the unlisted tools are listed."`
	Args map[string]any `arg:"args,positional" alias:"arguments" doc:"The tool's arguments. With them it is run; {} runs it with none."`
}

// Effect is only that of more itself; the call that it passes on is guarded too.
func (moreArgs) Effect() engine.Effect { return engine.Reads }

var moreTool = tool.DefineGateway(tool.Spec{
	Name:     "more",
	Summary:  "List other tools; with tool, its parameters; with args too, run it.",
	Doc:      "Reaches every tool from every profile, so that a profile need not pay for a schema that it seldom uses.",
	Examples: []string{"pith more", "pith more get_depends"},
	Effect:   engine.Reads | engine.Writes | engine.Runs | engine.Network,
	Anywhere: true,
}, func(ctx context.Context, call *tool.Call, a moreArgs) (engine.Result, error) {
	host := call.Caller.Host
	if a.Tool == "" {
		if len(a.Args) > 0 {
			return nil, engine.Usagef("more needs tool, to say whose args these are")
		}
		return unlistedTools(host), nil
	}
	if a.Args != nil {
		return call.Forward(ctx, tool.Request{Tool: a.Tool, Args: a.Args})
	}
	described, err := host.Registry.Lookup(a.Tool)
	if err != nil {
		return nil, err
	}
	return toolDescription{Name: described.Name, Summary: described.Summary, Parameters: describeParams(described.Params())}, nil
})

type toolList struct {
	Tools []toolDescription `json:"tools"`
}

func unlistedTools(host *tool.Host) toolList {
	list := toolList{Tools: []toolDescription{}}
	listed := host.Listed()
	for _, offered := range host.Registry.Tools {
		if host.Offers(offered) && !slices.ContainsFunc(listed, func(l tool.Listing) bool { return l.Tool == offered }) {
			list.Tools = append(list.Tools, toolDescription{Name: offered.Name, Summary: offered.Summary})
		}
	}
	return list
}

func (l toolList) Render(page *budget.Page) {
	if len(l.Tools) == 0 {
		page.Must("every tool is listed already")
		return
	}
	page.Footer("more tool=NAME gives its parameters; add args={…} to run it")
	page.List(len(l.Tools),
		func(i int) string { return l.Tools[i].Name + ": " + l.Tools[i].Summary },
		budget.More(len(l.Tools), "raise max_tokens"))
}

type toolDescription struct {
	Name       string   `json:"name"`
	Summary    string   `json:"summary"`
	Parameters []string `json:"parameters,omitempty"`
}

func describeParams(params []tool.Param) []string {
	var lines []string
	for _, param := range params {
		line := param.Name + " (" + cmp.Or(strings.Join(param.Enum, "|"), param.Type)
		if param.Required {
			line += ", required"
		}
		if param.Default != "" {
			line += ", default " + param.Default
		}
		lines = append(lines, strings.TrimSpace(line+") "+cmp.Or(param.Doc, param.Help)))
		for _, item := range describeParams(param.Items) {
			lines = append(lines, "  "+item)
		}
	}
	return lines
}

func (d toolDescription) Render(page *budget.Page) {
	page.Must(d.Name + ": " + d.Summary)
	page.List(len(d.Parameters),
		func(i int) string { return "  " + d.Parameters[i] },
		budget.More(len(d.Parameters), "raise max_tokens"))
}
