package refactor

import (
	"context"
	"slices"
	"strings"

	"pith/internal/base/text"
	"pith/internal/change/edit"
	"pith/internal/find/binding"
)

// AddDangling lists the uses of what another program's edit took out of a file.
// A use counts if it certainly meant that definition in the earlier text, and
// means none of the project's now, so a definition that has moved leaves none.
func (p Planner) AddDangling(ctx context.Context, result *edit.Result, external edit.External) error {
	if len(external.Removed) == 0 {
		return nil
	}
	view, err := p.View(ctx)
	if err != nil {
		return err
	}
	now := binding.New(ctx, view, p.Imports)
	earlier := now.WithTexts(map[string][]byte{external.Change.Path: external.Earlier})
	for _, removed := range external.Removed[:min(len(external.Removed), mostSignatures)] {
		definition, found := earlier.Find(external.Change.Path, &removed)
		if !found {
			continue
		}
		edges, err := earlier.Callers(definition)
		if err != nil {
			return err
		}
		uses := edit.Uses{Symbol: removed.Qualified}
		for _, edge := range edges {
			switch place, dangles := danglingAt(now, edge); {
			case !dangles || slices.Contains(uses.Places, place):
			case p.withheld(place.Path):
				uses.Hidden++
			default:
				uses.Places = append(uses.Places, place)
			}
		}
		if len(uses.Places)+uses.Hidden > 0 {
			result.Left = append(result.Left, uses)
		}
	}
	return nil
}

// danglingAt finds an earlier use again by the text of its line, which may have moved.
func danglingAt(now *binding.Resolver, use binding.Edge) (place edit.Place, dangles bool) {
	const longestLine = 120
	before, file := use.From.File, now.File(use.From.File.Path)
	if !use.Certain || file == nil {
		return place, false
	}
	line, number := string(before.Lines.Line(use.Line)), use.Line
	if string(file.Lines.Line(number)) != line {
		at := strings.Index(string(file.Text), line)
		if at < 0 {
			return place, false
		}
		number = file.Lines.At(at)
	}
	meanings := now.At(file, file.Lines.Offset(number)+use.Offset-before.Lines.Offset(use.Line))
	dangles = len(meanings) > 0 && !slices.ContainsFunc(meanings, func(m binding.Meaning) bool { return len(m.Definitions) > 0 })
	return edit.Place{Path: file.Path, Line: number, Text: text.Shorten(strings.TrimSpace(line), longestLine), Kind: "certain"}, dangles
}
