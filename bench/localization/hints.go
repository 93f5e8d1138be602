package localization

import (
	"context"
	"maps"
	"slices"

	"pith/bench/rig"
	"pith/internal/base/source"
	"pith/internal/find/imports"
	"pith/internal/find/search"
)

// talk is model-written prompts that hold no issue, and should get no hint.
var talk = []string{
	"That looks right to me, thank you.\nPlease commit it with a short message, and then open a pull request against main.",
	"Before you go on, tell me in a few sentences what you have changed so far and what is still left to do.",
	"No, undo that. I would rather keep the old behaviour for now, and come back to it after the release next week.",
	"Run `git status` and `git diff`, then write a commit message that follows the style of the last ten commits.",
	"Please update the changelog and the README for the new version, and check that the links on GitHub still work.",
	"1. rebase on main\n2. run all the tests\n3. fix whatever fails\n4. push",
	"I am new to this project. Give me a short tour of how it is laid out, and tell me where to start reading.",
	"Can you make the CI faster? It takes twenty minutes on every push, and most of that seems to be `npm install`.",
	"Which of the two approaches would you choose, and why? Keep in mind that we have to support macOS and Windows.",
	"Go ahead with the second option, but keep the change small and do not touch anything that is not needed for it.",
}

// Hints scores what the prompt hook would add to each task's text, and to talk.
func Hints(_ *rig.Rig, args []string) error {
	groups, talked, interrupted := map[string][]answer{}, 0, 0
	var last *source.View
	var known *imports.Cache
	defer eachTask(args, func(view *source.View, t *Task) {
		if view != last {
			last, known = view, &imports.Cache{}
			for _, prompt := range talk {
				talked, interrupted = talked+1, interrupted+min(len(rig.Get(search.Hint(context.Background(), view, prompt, known))), 1)
			}
		}
		var hits []hit
		for _, found := range rig.Get(search.Hint(context.Background(), view, t.Query, known)) {
			hits = append(hits, hit{found.Path, found.Symbol, found.Start, found.End})
		}
		a := t.answered(hits, 0)
		groups["all"], groups[t.Language] = append(groups["all"], a), append(groups[t.Language], a)
	})()
	rig.Header("Issues", "Tasks", "Hints", "Name a labelled file, %", "Start with one, %")
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		hinted := only(groups[name], func(a answer) bool { return len(a.hits) > 0 })
		rig.Row(name, len(groups[name]), len(hinted),
			percent(hinted, func(a answer) bool {
				return slices.ContainsFunc(a.hits, func(h hit) bool { return slices.Contains(a.Files, h.Path) })
			}),
			percent(hinted, func(a answer) bool { return a.startsRight }))
	}
	rig.Header("Talk", "Prompts", "Hints")
	rig.Row("all", talked, interrupted)
	return nil
}
