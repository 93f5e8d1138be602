package catalog

import (
	"context"
	"slices"
	"strings"

	"pith/internal/base/next"
	"pith/internal/engine"
	"pith/internal/keep/memory"
	"pith/internal/tool"
)

type memoryArgs struct {
	Action   string   `arg:"action,required,positional" enum:"add,recall,query,update,delete,list,index,fetch,export,import,score,lifespan,trends,review,consolidate,graph,ground"`
	Fact     string   `arg:"fact,positional" alias:"text,data" doc:"The fact to add, or its new text; for import, an export's JSON. Given alone, it also stands for query or fact_id."`
	Query    string   `arg:"query" doc:"What to recall; for query, the words that must all be there."`
	Category string   `arg:"category,unlisted" enum:"general,architecture,convention,feedback" doc:"That of a new fact, general if not given. Elsewhere it filters, only when given."`
	FactIDs  []string `arg:"fact_id,names" alias:"id,fact_ids" doc:"One id such as f12, or several."`
	TopK     int      `arg:"top_k,unlisted" default:"3" min:"1" doc:"The most facts that recall and query give."`
	Offset   int      `arg:"offset,unlisted" min:"0" doc:"How many facts to pass over, to go on where a reply was cut."`
	FilePath string   `arg:"file_path,unlisted" alias:"file,path" doc:"For import: a file in the project that holds an export."`
}

func (a memoryArgs) Effect() engine.Effect {
	return readsUnless(slices.Contains([]string{"add", "update", "delete", "import", "consolidate"}, a.Action))
}

var memoryTool = tool.Define(tool.Spec{
	Name:    "memory",
	Op:      next.Memory,
	Summary: "Keep and recall facts about the project.",
	Doc: "A fact is tied to the files and symbols that it names, and is flagged when they change, move or go. " +
		"Use raises a fact's rank and time lowers it; nothing is deleted unasked.",
	Examples: []string{`pith memory add "Cart.total rounds once, at the end" --category convention`, `pith memory recall "rounding"`, "pith memory export > facts.json", "pith memory import --stdin fact < facts.json"},
	Effect:   engine.Reads | engine.Writes,
}, func(ctx context.Context, p *engine.Project, a memoryArgs) (engine.Result, error) {
	facts := p.Memory()
	switch a.Action {
	case "add":
		if strings.TrimSpace(a.Fact) == "" {
			return nil, engine.Usagef("memory add needs fact: the text to keep")
		}
		return facts.Add(ctx, p.Codebase(), a.Fact, a.Category)
	case "recall", "query":
		if a.request(nil).Query == "" {
			return nil, engine.Usagef("memory %s needs query; memory action=list gives every fact", a.Action)
		}
		return p.Recall(ctx, a.request(nil))
	case "export":
		return p.ExportFacts(ctx, a.Category, a.Offset)
	case "import":
		if a.Fact = strings.TrimSpace(a.Fact); a.Fact+a.FilePath == "" {
			return nil, engine.Usagef("memory import needs fact, an export's JSON, or file_path")
		} else if a.Fact != "" && a.Fact[0] != '{' && a.Fact[0] != '[' {
			a.FilePath = a.Fact
		}
		return p.ImportFacts(ctx, a.FilePath, []byte(a.Fact))
	case "trends":
		return facts.Trends(ctx, a.Category)
	case "review":
		return facts.Review(ctx, p.Codebase(), a.Category)
	case "consolidate":
		return facts.Consolidate(ctx, a.Category)
	}
	ids, err := a.ids()
	if err != nil {
		return nil, err
	}
	switch a.Action {
	case "update":
		return facts.Update(ctx, p.Codebase(), ids[0], a.Fact, a.Category)
	case "delete":
		return facts.Delete(ctx, ids)
	case "graph":
		all, err := facts.List(ctx, a.Category)
		return memory.NewGraph(all, ids), err
	}
	return p.ListFacts(ctx, a.request(ids))
})

func (a memoryArgs) request(ids []memory.ID) engine.FactsRequest {
	return engine.FactsRequest{
		IDs: ids, Query: strings.TrimSpace(a.Query + " " + a.Fact), Category: a.Category,
		Offset: a.Offset, Limit: a.TopK, AllWords: a.Action == "query", View: a.Action,
	}
}

// ids reads fact_id. On a command line the ids may start the positional text.
func (a *memoryArgs) ids() (ids []memory.ID, err error) {
	named := strings.FieldsFunc(a.Fact, func(r rune) bool { return r == ',' || r == ' ' })
	if len(a.FactIDs) == 0 && len(named) > 0 && (named[0][0] == 'f' || len(named) == 1) {
		if _, err := memory.ParseID(named[0]); err == nil && a.Action == "update" {
			a.FactIDs, a.Fact = named[:1], strings.Replace(a.Fact, named[0], "", 1)
		} else if err == nil {
			a.FactIDs, a.Fact = named, ""
		}
	}
	for _, name := range a.FactIDs {
		id, err := memory.ParseID(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	if len(ids) == 0 && slices.Contains([]string{"update", "delete", "fetch"}, a.Action) {
		return nil, engine.Usagef("memory %s needs fact_id, such as f12; memory action=index lists them", a.Action)
	}
	if len(ids) > 1 && a.Action == "update" {
		return nil, engine.Usagef("memory update takes one fact_id")
	}
	return ids, nil
}
