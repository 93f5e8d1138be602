package workflow

import (
	"slices"

	"pith/internal/base/next"
	"pith/internal/engine"
	"pith/internal/keep/memory"
)

// facts is those tied to the scope's paths, then those that bear on its topic.
// With no scope it is the most salient.
func (r *run) facts() engine.Result {
	const most = 5
	var facts []memory.Scored
	more := false
	if len(r.paths) > 0 || r.topic == "" {
		all, err := engine.Step(r.ctx, r.p, next.Memory, (*engine.Project).ListFacts, engine.FactsRequest{View: "score"})
		if err != nil {
			return orError(nil, err)
		}
		facts = slices.DeleteFunc(all.Facts, func(fact memory.Scored) bool {
			return len(r.paths) > 0 && !slices.ContainsFunc(fact.Anchors, func(anchor memory.Anchor) bool { return r.inScope(anchor.Path) })
		})
	}
	if r.topic != "" {
		recalled, err := engine.Step(r.ctx, r.p, next.Memory, (*engine.Project).Recall, engine.FactsRequest{Query: r.topic, Limit: most})
		if err != nil {
			return orError(nil, err)
		}
		more = recalled.Total > len(recalled.Facts)
		for _, fact := range recalled.Facts {
			if !slices.ContainsFunc(facts, func(other memory.Scored) bool { return other.ID == fact.ID }) {
				facts = append(facts, fact)
			}
		}
	}
	more, facts = more || len(facts) > most, facts[:min(most, len(facts))]
	err := r.p.Codebase().Check(r.ctx, facts)
	shown := lines{how: next.Memory.Action("index").String()}
	for _, fact := range facts {
		shown.Lines = append(shown.Lines, memory.Full(fact))
	}
	if more {
		shown.Lines = append(shown.Lines, "… more: "+shown.how)
	}
	return orError(shown, err)
}
