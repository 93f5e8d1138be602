package catalog

import (
	"context"
	"fmt"
	"slices"

	"pith/internal/base/changeset"
	"pith/internal/base/source"
	"pith/internal/base/text"
	"pith/internal/change/edit"
	"pith/internal/find/references"
	"pith/internal/tool"
)

// A removal is a definition that an edit will delete, and the files that use it.
type removal struct {
	symbol, path string
	users        []string
}

// planRemovals must come before the edit, while a use can be told from a
// namesake's. It only adds to the reply, so it gives what it can.
func planRemovals(ctx context.Context, call *tool.Call, steps []edit.Step) (removals []removal) {
	steps = slices.DeleteFunc(slices.Clone(steps), func(step edit.Step) bool { return step.Kind != edit.Redefine || step.New != "" })
	if len(steps) == 0 {
		return nil
	}
	resolver, err := newResolver(ctx, call)
	if err != nil {
		return nil
	}
	for _, step := range steps[:min(len(steps), mostSignatures)] {
		path, err := call.Project.Workspace.Real(step.Path)
		if err != nil {
			continue
		}
		if found, err := references.Find(ctx, resolver, step.Symbol, path); err == nil {
			removed := removal{symbol: step.Symbol, path: path}
			for _, file := range found.Files {
				removed.users = append(removed.users, file.Path)
			}
			removals = append(removals, removed)
		}
	}
	return removals
}

// addLeftovers lists what still names a definition or a file that is gone.
func addLeftovers(ctx context.Context, call *tool.Call, result *edit.Result, removals []removal) error {
	gone := map[string]string{}
	for _, file := range result.Files {
		if file.ChangeType == changeset.Deleted || file.MovedTo != "" {
			gone[file.Path] = file.MovedTo
		}
		if file.MovedTo != "" && losesOverlays(call.Lens, file.Path, file.MovedTo) {
			call.Notice("the overlays of " + file.Path + " do not follow it to " + file.MovedTo + ": control action=list")
		}
	}
	if result.DryRun || len(gone)+len(removals) == 0 {
		return nil
	}
	resolver, err := newResolver(ctx, call)
	if err != nil {
		return err
	}
	for _, removed := range removals {
		found, err := references.Find(ctx, resolver, removed.symbol, removed.path)
		if err != nil {
			return err
		}
		found.Files = slices.DeleteFunc(found.Files, func(file references.File) bool { return !slices.Contains(removed.users, file.Path) })
		if uses := usesOf(call, found, references.Certain, references.Possible); len(uses.Places)+uses.Hidden > 0 {
			result.Left = append(result.Left, uses)
		}
	}
	if len(gone) > 0 {
		noteStranded(ctx, call, resolver.View, gone)
	}
	return nil
}

func losesOverlays(lens source.Overlays, from, to string) bool {
	return lens.Hidden(from) && !lens.Hidden(to) || lens.Pinned(from) && !lens.Pinned(to)
}

func noteStranded(ctx context.Context, call *tool.Call, view *source.View, gone map[string]string) {
	const mostNamed = 10
	named, unnamed, withheld := 0, 0, withheldFrom(call)
	for _, stranded := range call.Project.Imports().BrokenImports(ctx, view, gone) {
		if named == mostNamed || withheld(stranded.Path) {
			unnamed++
			continue
		}
		named++
		call.Notice(stranded.String())
	}
	if unnamed > 0 {
		call.Notice(fmt.Sprintf("… %s of a path that is gone: agent workflow=review_changes", text.Plural(unnamed, "more import")))
	}
}
