package reach

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"pith/internal/base/parallel"
	"pith/internal/base/source"
	"pith/internal/find/search"
	"pith/internal/keep/registry"
	"pith/internal/tool"
)

// projectsAtOnce is more than the processors, since some projects are servers.
const projectsAtOnce = 4

// A finding is one project's answer, with the files of its hits.
type finding struct {
	result *search.Result
	files  excerpt
	err    error
}

func searchAll(ctx context.Context, call *tool.Call, request Request) (tool.Result, error) {
	entries, err := registry.Entries()
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		return nil, errors.New("no project is registered; project action=scan finds some")
	}
	delete(request.Args, "prefetch")
	// A path as the reply prints it starts with its project's name.
	name, inside, _ := strings.Cut(argument[string](request, "path"), "/")
	if i := slices.IndexFunc(entries, func(entry registry.Entry) bool { return entry.Name == name }); i >= 0 {
		entries, request.Args["path"] = entries[i:i+1], inside
	}
	findings := make([]finding, len(entries))
	err = parallel.EachOn(ctx, projectsAtOnce, len(entries), func(_, i int) error {
		findings[i] = searchOne(ctx, call, entries[i], request)
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	var parts []search.Part
	var failures []string
	for i, found := range findings {
		switch {
		case found.err == nil:
			parts = append(parts, search.Part{Project: entries[i].Name, Result: found.result})
		case !errors.Is(found.err, fs.ErrNotExist): // most projects lack any one path
			failures = append(failures, fmt.Sprintf("not searched: %s: %v", entries[i].Name, found.err))
		}
	}
	if len(parts) == 0 {
		return nil, fmt.Errorf("no project could be searched; %s: %w", entries[0].Name, findings[0].err)
	}
	merged := search.Merge(parts, argument[int](request, "top_k"))
	merged.Failures = failures
	if merged.IsRanked() && len(parts) > 1 {
		err = rankTogether(ctx, call, request, merged, entries, findings)
	}
	return merged, err
}

func searchOne(ctx context.Context, call *tool.Call, entry registry.Entry, request Request) (found finding) {
	var result tool.Result
	if entry.IsZoekt() {
		var args map[string]any
		if found.files, args, found.err = fetch(ctx, call, entry, request); found.err == nil {
			result, found.err = found.files.run(ctx, call, "search", args)
		}
	} else if found.err = entry.Check(); found.err == nil {
		result, found.files, found.err = searchFolder(ctx, call, entry.Path, request.Args)
	}
	if found.result = search.Of(result); found.err == nil && found.result == nil {
		found.err = errors.New("this kind of search cannot be merged; name one project")
	}
	return found
}

func searchFolder(ctx context.Context, call *tool.Call, root string, args map[string]any) (tool.Result, excerpt, error) {
	host := call.Caller.Host
	target, err := host.Projects.Open(root)
	if err != nil {
		return nil, nil, err
	}
	defer target.Release()
	there := call.In(target, source.Overlays{})
	if err := host.Registry.Observer.Before(ctx, there); err != nil { // gives it its overlays
		return nil, nil, err
	}
	result, err := there.Invoke(ctx, "search", args)
	files := excerpt{}
	if found := search.Of(result); found != nil && err == nil {
		for _, hit := range found.Hits() {
			// A file that has just gone is only left out of the joint ranking.
			if content, err := there.Files().Text(hit.Path); err == nil {
				files[hit.Path] = excerptFile{content, there.Lens.Of(hit.Path)}
			}
		}
	}
	return result, files, err
}

// rankTogether searches the best files of every project as one project. Scores
// are relative to a project's own best hit, so they cannot just be compared.
func rankTogether(ctx context.Context, call *tool.Call, request Request, merged *search.Merged, entries []registry.Entry, findings []finding) error {
	together, projects := excerpt{}, map[string]string{}
	for i, found := range findings {
		if found.err != nil {
			continue
		}
		// A project's name would sway the ranking, as a folder named test does.
		folder := fmt.Sprint("_", i)
		projects[folder] = entries[i].Name
		for _, hit := range found.result.Hits() {
			together[folder+"/"+hit.Path] = found.files[hit.Path]
		}
	}
	args := maps.Clone(request.Args)
	delete(args, "path")
	result, err := together.run(ctx, call, "search", args)
	if err != nil {
		return err
	}
	merged.Rerank(search.Of(result), func(path string) (project, inside string) {
		folder, inside, _ := strings.Cut(path, "/")
		return projects[folder], inside
	})
	return nil
}
