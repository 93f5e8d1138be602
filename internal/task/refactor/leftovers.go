package refactor

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"pith/internal/base/changeset"
	"pith/internal/base/next"
	"pith/internal/base/source"
	"pith/internal/base/text"
	"pith/internal/change/edit"
	"pith/internal/find/imports"
	"pith/internal/find/references"
)

// A Removal is a definition that an edit will delete, and the files that use it.
type Removal struct {
	symbol, path string
	users        []string
}

// PlanRemovals must come before the edit, while a use can be told from a
// namesake's. It only adds to the reply, so it gives what it can.
func (p Planner) PlanRemovals(ctx context.Context, steps []edit.Step) (removals []Removal) {
	steps = slices.DeleteFunc(slices.Clone(steps), func(step edit.Step) bool { return step.Kind != edit.Redefine || step.New != "" })
	if len(steps) == 0 {
		return nil
	}
	resolver, err := p.resolver(ctx)
	if err != nil {
		return nil
	}
	for _, step := range steps[:min(len(steps), mostSignatures)] {
		path, err := p.Files.Workspace.Real(step.Path)
		if err != nil {
			continue
		}
		if found, err := references.Find(ctx, resolver, step.Symbol, path); err == nil {
			removed := Removal{symbol: step.Symbol, path: path}
			for _, file := range found.Files {
				removed.users = append(removed.users, file.Path)
			}
			removals = append(removals, removed)
		}
	}
	return removals
}

// AddLeftovers lists what still names a definition or a file that is gone.
func (p Planner) AddLeftovers(ctx context.Context, result *edit.Result, removals []Removal) error {
	gone := map[string]string{}
	for _, file := range result.Files {
		if file.ChangeType == changeset.Deleted || file.MovedTo != "" {
			gone[file.Path] = file.MovedTo
		}
		if file.MovedTo != "" && losesOverlays(p.Files.Overlays, file.Path, file.MovedTo) {
			p.Notify("the overlays of " + file.Path + " do not follow it to " + file.MovedTo + ": " + next.ListOverlays.String())
		}
	}
	if result.DryRun || len(gone)+len(removals) == 0 {
		return nil
	}
	resolver, err := p.resolver(ctx)
	if err != nil {
		return err
	}
	for _, removed := range removals {
		found, err := references.Find(ctx, resolver, removed.symbol, removed.path)
		if err != nil {
			return err
		}
		found.Files = slices.DeleteFunc(found.Files, func(file references.File) bool { return !slices.Contains(removed.users, file.Path) })
		if uses := p.placesOf(found, references.Reference.IsUse); len(uses.Places)+uses.Hidden > 0 {
			result.Left = append(result.Left, uses)
		}
	}
	if len(gone) > 0 {
		p.noteBrokenImports(ctx, resolver.View, gone)
	}
	return nil
}

func losesOverlays(overlays source.Overlays, from, to string) bool {
	return overlays.Hidden(from) && !overlays.Hidden(to) || overlays.Pinned(from) && !overlays.Pinned(to)
}

func (p Planner) noteBrokenImports(ctx context.Context, view *source.View, gone map[string]string) {
	const mostNamed = 10
	for _, file := range slices.Sorted(maps.Keys(gone))[:min(len(gone), mostNamed)] {
		if note := imports.Unsearched(view, file, ""); note != "" {
			p.Notify(note)
		}
	}
	named, unnamed := 0, 0
	for _, broken := range p.Imports.BrokenImports(ctx, view, gone) {
		if named == mostNamed || p.withheld(broken.Path) {
			unnamed++
			continue
		}
		named++
		p.Notify(broken.String())
	}
	if unnamed > 0 {
		p.Notify(fmt.Sprintf("… %s of a path that is gone: %s", text.Plural(unnamed, "more import"), next.Workflow.With("workflow", "review_changes")))
	}
}
