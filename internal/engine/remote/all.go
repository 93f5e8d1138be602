package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"pith/internal/base/next"
	"pith/internal/base/parallel"
	"pith/internal/engine"
	"pith/internal/find/search"
	"pith/internal/keep/registry"
)

// projectsAtOnce is more than the processors, since some projects are servers.
const projectsAtOnce = 4

// A finding is one project's answer, with the files of its hits.
type finding struct {
	result *search.Result
	files  excerpt
	err    error
}

// SearchAll searches every registered project, and ranks their hits together.
func SearchAll(ctx context.Context, p *engine.Project, request engine.SearchRequest) (*search.Merged, error) {
	entries, err := registry.Entries()
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		return nil, fmt.Errorf("no project is registered; %s finds some", next.Projects.Action("scan"))
	}
	request.Prefetch, request.Full, request.TopK = false, false, cmp.Or(request.TopK, search.DefaultTopK)
	// A path as the reply prints it starts with its project's name.
	name, inside, _ := strings.Cut(request.Path, "/")
	if i := slices.IndexFunc(entries, func(entry registry.Entry) bool { return entry.Name == name }); i >= 0 {
		entries, request.Path = entries[i:i+1], inside
	}
	findings := make([]finding, len(entries))
	err = parallel.EachOn(ctx, projectsAtOnce, len(entries), func(_, i int) error {
		findings[i] = searchOne(ctx, p, entries[i], request)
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
	merged := search.Merge(parts, request.TopK)
	merged.Failures = failures
	if merged.IsRanked() && len(parts) > 1 {
		err = rankTogether(ctx, p, request, merged, entries, findings)
	}
	return merged, err
}

func searchOne(ctx context.Context, p *engine.Project, entry registry.Entry, request engine.SearchRequest) (found finding) {
	var result engine.SearchResult
	if request.Action == "transcript" {
		found.err = errors.New("this kind of search cannot be merged; name one project")
	} else if entry.IsZoekt() {
		if found.files, found.err = fetchMatches(ctx, p, entry, &request); found.err == nil {
			result, found.err = runOn(ctx, p, found.files, next.Search, (*engine.Project).Search, request)
		}
	} else if found.err = entry.Check(); found.err == nil {
		result, found.files, found.err = searchFolder(ctx, p, entry.Path, request)
	}
	found.result = result.Result
	return found
}

func searchFolder(ctx context.Context, p *engine.Project, dir string, request engine.SearchRequest) (found engine.SearchResult, _ excerpt, err error) {
	there, err := p.OpenOther(dir)
	if err != nil {
		return found, nil, err
	}
	defer there.Close()
	there.Prepare(ctx)
	if found, err = engine.Step(ctx, there, next.Search, (*engine.Project).Search, request); err != nil {
		return found, nil, err
	}
	files := excerpt{}
	for _, hit := range found.Hits() {
		// A file that has just gone is only left out of the joint ranking.
		if content, err := there.Files().Text(hit.Path); err == nil {
			files[hit.Path] = excerptFile{content, there.Overlays.Of(hit.Path)}
		}
	}
	return found, files, nil
}

// rankTogether searches the best files of every project as one project. Scores
// are relative to a project's own best hit, so they cannot just be compared.
func rankTogether(ctx context.Context, p *engine.Project, request engine.SearchRequest, merged *search.Merged, entries []registry.Entry, findings []finding) error {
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
	request.Path = ""
	result, err := runOn(ctx, p, together, next.Search, (*engine.Project).Search, request)
	if err != nil {
		return err
	}
	merged.Rerank(result.Result, func(path string) (project, inside string) {
		folder, inside, _ := strings.Cut(path, "/")
		return projects[folder], inside
	})
	return nil
}
