package catalog

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"pith/internal/base/text"
	"pith/internal/client/models"
	"pith/internal/keep/importer"
	"pith/internal/keep/memory"
	"pith/internal/tool"
)

type memoryArgs struct {
	Action   string   `arg:"action,required,positional" enum:"add,recall,query,update,delete,list,index,fetch,export,import,score,lifespan,trends,review,consolidate,graph,ground"`
	Fact     string   `arg:"fact,positional" alias:"text,data" doc:"The fact to add, or its new text; for import, an export's JSON. Given alone, it also stands for query or fact_id."`
	Query    string   `arg:"query" doc:"What to recall; for query, the words that must all be there."`
	Category string   `arg:"category" enum:"general,architecture,convention,feedback" doc:"That of a new fact, general if not given. Elsewhere it filters, only when given."`
	FactIDs  []string `arg:"fact_id,names" alias:"id,fact_ids" doc:"One id such as f12, or several."`
	TopK     int      `arg:"top_k" default:"3" min:"1" doc:"The most facts that recall and query give."`
	Offset   int      `arg:"offset,unlisted" min:"0" doc:"How many facts to pass over, to go on where a reply was cut."`
	FilePath string   `arg:"file_path,unlisted" alias:"file,path" doc:"For import: a file in the project that holds an export."`
}

func (a memoryArgs) Effect() tool.Effect {
	return readsUnless(slices.Contains([]string{"add", "update", "delete", "import", "consolidate"}, a.Action))
}

var memoryTool = tool.Define(tool.Spec{
	Name:    "memory",
	Summary: "Keep and recall facts about the project, checked against its code.",
	Doc: "A fact is tied to the files and symbols that it names, and is flagged when they change, move or go. " +
		"Use raises a fact's rank and time lowers it; nothing is deleted unasked.",
	Examples: []string{`pith memory add "Cart.total rounds once, at the end" --category convention`, `pith memory recall "rounding"`, "pith memory export > facts.json", "pith memory import --stdin fact < facts.json"},
	Aliases:  []string{"c3_memory"},
	Effect:   tool.Reads | tool.Writes,
}, func(ctx context.Context, call *tool.Call, a memoryArgs) (tool.Result, error) {
	facts := call.Project.Memory()
	switch a.Action {
	case "add":
		if strings.TrimSpace(a.Fact) == "" {
			return nil, tool.Usagef("memory add needs fact: the text to keep")
		}
		return facts.Add(ctx, call.Ground(), a.Fact, a.Category)
	case "recall", "query":
		return recall(ctx, call, a)
	case "export":
		// On a terminal an export is a backup, so it is whole unless a budget is given.
		if !call.Project.Serving && !call.HasOwnBudget() {
			call.MaxTokens = math.MaxInt32
		}
		return facts.Export(ctx, a.Category, a.Offset)
	case "import":
		return importFacts(ctx, call, a)
	case "trends":
		return facts.Trends(ctx, a.Category)
	case "review":
		return facts.Review(ctx, call.Ground(), a.Category)
	case "consolidate":
		return facts.Consolidate(ctx, a.Category)
	}
	ids, err := a.ids()
	if err != nil {
		return nil, err
	}
	switch a.Action {
	case "update":
		return facts.Update(ctx, call.Ground(), ids[0], a.Fact, a.Category)
	case "delete":
		return facts.Delete(ctx, ids)
	case "graph":
		all, err := facts.List(ctx, a.Category)
		return memory.NewGraph(all, ids), err
	}
	return listFacts(ctx, call, a, ids)
})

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
		return nil, tool.Usagef("memory %s needs fact_id, such as f12; memory action=index lists them", a.Action)
	}
	if len(ids) > 1 && a.Action == "update" {
		return nil, tool.Usagef("memory update takes one fact_id")
	}
	return ids, nil
}

func (a memoryArgs) question() string { return strings.TrimSpace(a.Query + " " + a.Fact) }

func recall(ctx context.Context, call *tool.Call, a memoryArgs) (tool.Result, error) {
	if a.question() == "" {
		return nil, tool.Usagef("memory %s needs query; memory action=list gives every fact", a.Action)
	}
	facts := call.Project.Memory()
	question := memory.Query{Text: a.question(), Category: a.Category, Limit: max(a.TopK, a.Offset+a.TopK)}
	find := facts.Query
	if a.Action == "recall" {
		find = recaller(call)
	}
	found, total, err := find(ctx, question)
	if err != nil {
		return nil, err
	}
	listing := &memory.Listing{Facts: found[min(a.Offset, len(found)):], Total: total, Offset: a.Offset, Style: memory.Full}
	if total == 0 {
		listing.Heading = "no fact matches; memory action=index lists them all"
	}
	if err := facts.MarkUsed(ctx, listing.Facts); err != nil {
		call.Notice("this use was not recorded: " + err.Error())
	}
	return listing, call.Ground().Check(ctx, listing.Facts)
}

// recaller recalls by meaning too, if the user has set up a model that the call may use.
func recaller(call *tool.Call) func(context.Context, memory.Query) ([]memory.Scored, int, error) {
	return func(ctx context.Context, question memory.Query) ([]memory.Scored, int, error) {
		facts := call.Project.Memory()
		model, err := call.Embedder()
		if err == nil {
			question.Model = model
			found, total, recallErr := facts.Recall(ctx, question)
			if _, modelFailed := errors.AsType[*memory.ModelError](recallErr); !modelFailed {
				return found, total, recallErr
			}
			question.Model, err = nil, recallErr
		}
		if !errors.Is(err, models.ErrNone) {
			call.Notice("recalled by words alone: " + err.Error())
		}
		return facts.Recall(ctx, question)
	}
}

// listFacts serves the actions that show the named facts, those that bear on a
// query, or all.
func listFacts(ctx context.Context, call *tool.Call, a memoryArgs, ids []memory.ID) (tool.Result, error) {
	facts, err := chooseFacts(ctx, call, a, ids)
	if err != nil {
		return nil, err
	}
	listing := &memory.Listing{Total: len(facts), Offset: min(a.Offset, len(facts)), Style: memory.Full, Heading: text.Plural(len(facts), "fact")}
	switch ground := call.Ground(); a.Action {
	case "index":
		listing.Style = memory.Short
	case "score":
		memory.BySalience(facts)
		listing.Style, listing.Heading = memory.WithSalience, listing.Heading+", by salience"
	case "lifespan":
		memory.BySalience(facts)
		listing.Style, listing.Heading = memory.WithLifespan, listing.Heading+"; fading lowers rank, and never deletes"
	case "fetch":
		listing.Heading, err = "", ground.Check(ctx, facts)
	case "ground":
		err = errors.Join(call.Project.Memory().AddMissingAnchors(ctx, ground, facts), ground.Check(ctx, facts))
		listing.Style, listing.Heading = memory.Grounded, memory.WorstFirst(facts)
	}
	listing.Facts = facts[listing.Offset:]
	return listing, err
}

func chooseFacts(ctx context.Context, call *tool.Call, a memoryArgs, ids []memory.ID) ([]memory.Scored, error) {
	const mostForQuery = 1000
	switch facts := call.Project.Memory(); {
	case len(ids) > 0:
		return facts.Fetch(ctx, ids)
	case a.question() != "":
		found, _, err := recaller(call)(ctx, memory.Query{Text: a.question(), Category: a.Category, Limit: mostForQuery})
		return found, err
	default:
		return facts.List(ctx, a.Category)
	}
}

func importFacts(ctx context.Context, call *tool.Call, a memoryArgs) (tool.Result, error) {
	content := []byte(strings.TrimSpace(a.Fact))
	if len(content) > 0 && content[0] != '{' && content[0] != '[' {
		a.FilePath = string(content)
	}
	if a.FilePath != "" {
		var err error
		if content, err = readExport(call, a.FilePath); err != nil {
			return nil, err
		}
	} else if len(content) == 0 {
		return nil, tool.Usagef("memory import needs fact, an export's JSON, or file_path")
	}
	facts, skipped, err := memory.ParseExport(content)
	if err != nil {
		return nil, err
	}
	added, err := call.Project.Memory().Import(ctx, call.Ground(), facts)
	return &importer.Report{Imported: []importer.Tally{{Kind: "facts", Added: added, Known: len(facts) - added}}, Skipped: append([]string{}, skipped...)}, err
}

func readExport(call *tool.Call, asked string) ([]byte, error) {
	path, err := call.Project.Workspace.Rel(asked)
	if err != nil {
		return nil, fmt.Errorf("%w; pass its JSON as fact: pith memory import --stdin fact < FILE", err)
	}
	if err := call.Files().Readable(path); err != nil {
		return nil, err
	}
	return call.Project.Workspace.ReadFile(path)
}
