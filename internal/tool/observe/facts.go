package observe

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pith/internal/keep/memory"
	"pith/internal/tool"
)

// tellOfFacts shows, once a session, the facts that are tied to what was read.
func tellOfFacts(ctx context.Context, call *tool.Call, shown []tool.Shown) {
	const most = 3
	facts := tiedFacts(ctx, call, shown)
	if len(facts) == 0 {
		return
	}
	ref, err := call.Session(ctx)
	if err != nil {
		return
	}
	subjects := make([]string, len(facts))
	for i, fact := range facts {
		subjects[i] = subjectOf(call, fact)
	}
	picked, waiting, err := call.Home().Sessions().Tell(ctx, ref, subjects, most)
	facts = slices.DeleteFunc(facts, func(fact memory.Scored) bool { return !slices.Contains(picked, subjectOf(call, fact)) })
	if err != nil || call.Ground().Check(ctx, facts) != nil {
		return
	}
	var lines []string
	for _, fact := range facts {
		lines = append(lines, "fact "+memory.Full(fact))
	}
	if waiting > 0 {
		lines = append(lines, fmt.Sprintf("… %d more: memory action=recall query=%s", waiting, shown[0].Path))
	}
	call.Notice(strings.Join(lines, "\n"))
}

// subjectOf tells apart the facts of two roots, each of which counts its own.
func subjectOf(call *tool.Call, fact memory.Scored) string {
	return call.Project.Root + " " + fact.ID.String()
}

// tiedFacts leaves errors to account, which meets the same ones and tells.
func tiedFacts(ctx context.Context, call *tool.Call, shown []tool.Shown) (tied []memory.Scored) {
	for i, part := range shown {
		if i > 0 && shown[i-1].Path == part.Path {
			continue
		}
		facts, _ := call.Project.Memory().TiedTo(ctx, part.Path)
		if len(facts) == 0 {
			continue
		}
		symbols := symbolsShown(ctx, call, part.Path, shown)
		for _, fact := range facts {
			known := slices.ContainsFunc(tied, func(other memory.Scored) bool { return other.ID == fact.ID })
			if !known && fact.IsAbout(part.Path, symbols) {
				tied = append(tied, fact)
			}
		}
	}
	return tied
}

func symbolsShown(ctx context.Context, call *tool.Call, path string, shown []tool.Shown) (names []string) {
	document, err := call.Files().Unfiltered().Load(ctx, path)
	if err != nil {
		return nil
	}
	for _, symbol := range document.Outline.Symbols {
		if slices.ContainsFunc(shown, func(part tool.Shown) bool {
			return part.Path == path && part.Start <= symbol.End && symbol.Start <= part.End
		}) {
			names = append(names, symbol.Qualified)
		}
	}
	return names
}
