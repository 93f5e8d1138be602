package remote

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"pith/internal/base/next"
	"pith/internal/base/text"
	"pith/internal/client/zoekt"
	"pith/internal/engine"
	"pith/internal/find/pathmatch"
	"pith/internal/find/search"
	"pith/internal/keep/registry"
)

// How many files are fetched for a search: a few for each hit asked for.
const (
	fewestFetched = 30
	mostFetched   = 200
	fetchedPerHit = 3
)

func connect(p *engine.Project, entry registry.Entry) (*zoekt.Client, error) {
	if err := p.Allows(engine.Network); err != nil {
		return nil, err
	}
	return zoekt.New(entry.URL, entry.TokenVariable, entry.CAFile)
}

// SearchZoekt answers from a copy of the files that a server finds. That is how
// a server gets pith's ranking, outlines and budgets.
func SearchZoekt(ctx context.Context, p *engine.Project, server registry.Entry, request engine.SearchRequest) (engine.Result, error) {
	// The copy holds too few files to say who calls what.
	request.Full = false
	files, err := fetchMatches(ctx, p, server, &request)
	if err != nil {
		return nil, err
	}
	return runOn(ctx, p, files, next.Search, (*engine.Project).Search, request)
}

// ReadZoekt reads from a copy of a server's file.
func ReadZoekt(ctx context.Context, p *engine.Project, server registry.Entry, request engine.ReadRequest) (engine.Result, error) {
	if request.Path == "" {
		return nil, errors.New("targets do not work on Zoekt; give file_path")
	}
	paths := []string{request.Path}
	files, err := fetchNamed(ctx, p, server, paths)
	if request.Path = paths[0]; err != nil {
		return nil, err
	}
	return runOn(ctx, p, files, next.Read, (*engine.Project).Read, request)
}

// OutlineZoekt outlines a copy of a server's files.
func OutlineZoekt(ctx context.Context, p *engine.Project, server registry.Entry, request engine.OutlineRequest) (engine.Result, error) {
	files, err := fetchNamed(ctx, p, server, request.Paths)
	if err != nil {
		return nil, err
	}
	return runOn(ctx, p, files, next.Outline, (*engine.Project).Outline, request)
}

// fetchMatches changes the request to suit what it fetched.
func fetchMatches(ctx context.Context, p *engine.Project, server registry.Entry, request *engine.SearchRequest) (excerpt, error) {
	client, err := connect(p, server)
	if err != nil {
		return nil, err
	}
	if request.Grep.IgnoreCase || request.Grep.Literal || request.Grep.Multiline || request.Package != "" {
		return nil, errors.New("ignore_case, literal, multiline and package do not work on Zoekt; write (?i) or escapes in the pattern")
	}
	asked := zoekt.Search{Action: request.Action, Query: request.Query, Path: request.Path, Limit: min(max(fetchedPerHit*request.TopK, fewestFetched), mostFetched)}
	switch asked.Action {
	case search.ActionCode, search.ActionFiles, search.ActionExact:
	case search.ActionSemantic:
		p.Notice("Zoekt has no vectors, so its files are found by words")
		asked.Action = search.ActionCode
	default:
		return nil, fmt.Errorf("search_action=%s does not work on Zoekt; use code, files or exact", asked.Action)
	}
	matches, err := client.Search(ctx, asked)
	if err != nil {
		return nil, err
	}
	if matches.Partial() || matches.Total > len(matches.Files) {
		p.Notice(fmt.Sprintf("only Zoekt's best %d of at least %s were fetched: narrow path, or raise top_k",
			len(matches.Files), text.Plural(matches.Total, "matching file")))
	}
	if len(matches.Unindexed) > 0 {
		p.Notice(fmt.Sprintf("Zoekt has only the name of %s, such as %s", text.Plural(len(matches.Unindexed), "large or binary file"), matches.Unindexed[0]))
	}
	request.Action, request.Query = asked.Action, asked.WithoutFilters()
	if len(matches.Files) == 0 {
		request.Path = "" // the copy has no such folder
	}
	files := excerpt{}
	for _, file := range matches.Files {
		files[file.Path()] = excerptFile{content: file.Content}
	}
	return files, nil
}

// fetchNamed changes each path to the one that the server knows it by.
func fetchNamed(ctx context.Context, p *engine.Project, server registry.Entry, paths []string) (excerpt, error) {
	client, err := connect(p, server)
	if err != nil {
		return nil, err
	}
	files := excerpt{}
	for i, asked := range paths {
		path, _ := pathmatch.SplitLines(asked)
		file, err := client.Read(ctx, path)
		if err != nil {
			return nil, err
		}
		if file.Path() != path {
			p.Notice(path + " is " + file.Path())
		}
		files[file.Path()], paths[i] = excerptFile{content: file.Content}, file.Path()+strings.TrimPrefix(asked, path)
	}
	return files, nil
}
