package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"pith/internal/base/next"
	"pith/internal/base/text"
	"pith/internal/client/models"
	"pith/internal/keep/importer"
	"pith/internal/keep/memory"
)

// Codebase is the code, as this call's facts are tied to it and checked against it.
func (p *Project) Codebase() *memory.Codebase { return memory.NewCodebase(p.Files(), p.View) }

// FactsRequest chooses the facts with some ids, else those that bear on a
// query, else all.
type FactsRequest struct {
	IDs             []memory.ID
	Query, Category string
	Offset          int
	// Limit and AllWords are for Recall. With AllWords a fact must hold each word.
	Limit    int
	AllWords bool
	// View is for ListFacts: list, index, score, lifespan, fetch or ground.
	View string
}

// Recall gives the facts that bear most on a query, and counts that as a use.
func (p *Project) Recall(ctx context.Context, r FactsRequest) (*memory.Listing, error) {
	find := p.recall
	if r.AllWords {
		find = p.Memory().Query
	}
	found, total, err := find(ctx, memory.Query{Text: r.Query, Category: r.Category, Limit: max(r.Limit, r.Offset+r.Limit)})
	if err != nil {
		return nil, err
	}
	listing := &memory.Listing{Facts: found[min(r.Offset, len(found)):], Total: total, Offset: r.Offset, Style: memory.Full}
	if total == 0 {
		listing.Heading = fmt.Sprintf("no fact matches; %s lists them all", next.Memory.Action("index"))
	}
	if err := p.Memory().MarkUsed(ctx, listing.Facts); err != nil {
		p.Notice("this use was not recorded: " + err.Error())
	}
	return listing, p.Codebase().Check(ctx, listing.Facts)
}

// recall goes by meaning too, if the user has set up a model that the call may use.
func (p *Project) recall(ctx context.Context, query memory.Query) ([]memory.Scored, int, error) {
	model, err := p.Embedder()
	if err == nil {
		query.Model = model
		found, total, recallErr := p.Memory().Recall(ctx, query)
		if _, modelFailed := errors.AsType[*memory.ModelError](recallErr); !modelFailed {
			return found, total, recallErr
		}
		query.Model, err = nil, recallErr
	}
	if !errors.Is(err, models.ErrNone) {
		p.Notice("recalled by words alone: " + err.Error())
	}
	return p.Memory().Recall(ctx, query)
}

// ListFacts shows the chosen facts in one of the views.
func (p *Project) ListFacts(ctx context.Context, r FactsRequest) (_ *memory.Listing, err error) {
	const mostForQuery = 1000
	var facts []memory.Scored
	switch {
	case len(r.IDs) > 0:
		facts, err = p.Memory().Fetch(ctx, r.IDs)
	case r.Query != "":
		facts, _, err = p.recall(ctx, memory.Query{Text: r.Query, Category: r.Category, Limit: mostForQuery})
	default:
		facts, err = p.Memory().List(ctx, r.Category)
	}
	if err != nil {
		return nil, err
	}
	listing := &memory.Listing{Total: len(facts), Offset: min(r.Offset, len(facts)), Style: memory.Full, Heading: text.Plural(len(facts), "fact")}
	switch code := p.Codebase(); r.View {
	case "index":
		listing.Style = memory.Short
	case "score":
		memory.BySalience(facts)
		listing.Style, listing.Heading = memory.WithSalience, listing.Heading+", by salience"
	case "lifespan":
		memory.BySalience(facts)
		listing.Style, listing.Heading = memory.WithLifespan, listing.Heading+"; fading lowers rank, and never deletes"
	case "fetch":
		listing.Heading, err = "", code.Check(ctx, facts)
	case "ground":
		if p.Allows(Writes) == nil && !p.Client.Passive {
			err = p.Memory().AddMissingAnchors(ctx, code, facts)
		}
		err = errors.Join(err, code.Check(ctx, facts))
		listing.Style, listing.Heading = memory.Grounded, memory.WorstFirst(facts)
	}
	listing.Facts = facts[listing.Offset:]
	return listing, err
}

// ExportFacts gives the facts in the form that ImportFacts takes.
func (p *Project) ExportFacts(ctx context.Context, category string, offset int) (*memory.Export, error) {
	if p.Client.WholeExports && !p.OwnBudget {
		p.MaxTokens = math.MaxInt32
	}
	return p.Memory().Export(ctx, category, offset)
}

// ImportFacts takes an export from a file of the project, or else from content.
func (p *Project) ImportFacts(ctx context.Context, file string, content []byte) (*importer.Report, error) {
	if file != "" {
		path, err := p.Workspace.Rel(file)
		if err != nil {
			return nil, fmt.Errorf("%w; pass its JSON as fact: pith %s import --stdin fact < FILE", err, next.Memory)
		}
		if content, err = p.Files().Bytes(path); err != nil {
			return nil, err
		}
	}
	facts, skipped, err := memory.ParseExport(content)
	if err != nil {
		return nil, err
	}
	added, err := p.Memory().Import(ctx, p.Codebase(), facts)
	return &importer.Report{Imported: []importer.Tally{{Kind: "facts", Added: added, Known: len(facts) - added}}, Skipped: append([]string{}, skipped...)}, err
}

// tellOfFacts shows, once a session, the facts that are tied to what was read.
// It leaves errors to Record, which meets the same ones and tells.
func (p *Project) tellOfFacts(ctx context.Context, shown []Shown) {
	const most = 3
	facts, subjects := p.factsAbout(ctx, shown)
	if len(facts) == 0 {
		return
	}
	ref, err := p.Session(ctx)
	if err != nil {
		return
	}
	subjects, waiting, err := p.Sessions().Tell(ctx, ref, subjects, most)
	var picked []memory.Scored
	for _, subject := range subjects {
		picked = append(picked, facts[subject])
	}
	if err != nil || p.Codebase().Check(ctx, picked) != nil {
		return
	}
	var lines []string
	for _, fact := range picked {
		lines = append(lines, "fact "+memory.Full(fact))
	}
	if waiting > 0 {
		lines = append(lines, fmt.Sprintf("… %d more: %s", waiting, next.Memory.Action("recall", "query", shown[0].Path)))
	}
	p.Notice(strings.Join(lines, "\n"))
}

// factsAbout names each fact by a subject with the root in it, since each root
// counts its own facts.
func (p *Project) factsAbout(ctx context.Context, shown []Shown) (bySubject map[string]memory.Scored, subjects []string) {
	bySubject = map[string]memory.Scored{}
	for i, part := range shown {
		if i > 0 && shown[i-1].Path == part.Path {
			continue
		}
		facts, _ := p.Memory().TiedTo(ctx, part.Path)
		if len(facts) == 0 {
			continue
		}
		symbols := p.symbolsShown(ctx, part.Path, shown)
		for _, fact := range facts {
			subject := p.Root + " " + fact.ID.String()
			if _, known := bySubject[subject]; !known && fact.IsAbout(part.Path, symbols) {
				bySubject[subject], subjects = fact, append(subjects, subject)
			}
		}
	}
	return bySubject, subjects
}

func (p *Project) symbolsShown(ctx context.Context, path string, shown []Shown) (names []string) {
	document, err := p.Files().Unfiltered().Load(ctx, path)
	if err != nil {
		return nil
	}
	for _, symbol := range document.Outline.Symbols {
		for _, part := range shown {
			if part.Path == path && part.Start <= symbol.End && symbol.Start <= part.End {
				names = append(names, symbol.Qualified)
			}
		}
	}
	return names
}
