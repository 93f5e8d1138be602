package reach

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"pith/internal/base/text"
	"pith/internal/client/zoekt"
	"pith/internal/find/pathmatch"
	"pith/internal/find/search"
	"pith/internal/keep/registry"
	"pith/internal/tool"
)

// How many files are fetched for a search: a few for each hit asked for.
const (
	fewestFetched = 30
	mostFetched   = 200
	fetchedPerHit = 3
)

func connect(call *tool.Call, entry registry.Entry) (*zoekt.Client, error) {
	if err := call.Allows(tool.Network); err != nil {
		return nil, err
	}
	return zoekt.New(entry.URL, entry.TokenVariable, entry.CAFile)
}

// fetch gets the files that a call to a Zoekt server is about, and the arguments
// with which the usual tool can answer from a copy of them. That is how a server
// gets pith's ranking, outlines and budgets.
func fetch(ctx context.Context, call *tool.Call, server registry.Entry, request Request) (excerpt, map[string]any, error) {
	get := map[string]fetcher{"search": fetchMatches, "read": fetchNamed, "compress": fetchNamed}[request.Tool.Name]
	if get == nil {
		return nil, nil, fmt.Errorf("%s is a Zoekt server, where only search, read and compress work", server.Name)
	}
	client, err := connect(call, server)
	if err != nil {
		return nil, nil, err
	}
	request.Args = maps.Clone(request.Args)
	fetched, err := get(ctx, call, client, request)
	files := excerpt{}
	for _, file := range fetched {
		files[file.Path()] = excerptFile{content: file.Content}
	}
	return files, request.Args, err
}

// A fetcher may change the request's arguments to suit what it fetched.
type fetcher func(ctx context.Context, call *tool.Call, client *zoekt.Client, request Request) ([]zoekt.File, error)

func fetchMatches(ctx context.Context, call *tool.Call, client *zoekt.Client, request Request) ([]zoekt.File, error) {
	asked := zoekt.Search{
		Action: argument[string](request, "action"), Query: argument[string](request, "query"), Path: argument[string](request, "path"),
		Limit: min(max(fetchedPerHit*argument[int](request, "top_k"), fewestFetched), mostFetched),
	}
	switch asked.Action {
	case search.ActionCode, search.ActionFiles, search.ActionExact:
	case search.ActionSemantic:
		call.Notice("Zoekt has no vectors, so its files are found by words")
		asked.Action = search.ActionCode
	default:
		return nil, fmt.Errorf("search_action=%s does not work on Zoekt; use code, files or exact", asked.Action)
	}
	matches, err := client.Search(ctx, asked)
	if err != nil {
		return nil, err
	}
	if matches.Partial() || matches.Total > len(matches.Files) {
		call.Notice(fmt.Sprintf("only Zoekt's best %d of at least %s were fetched: narrow path, or raise top_k",
			len(matches.Files), text.Plural(matches.Total, "matching file")))
	}
	if len(matches.Unindexed) > 0 {
		call.Notice(fmt.Sprintf("Zoekt has only the name of %s, such as %s", text.Plural(len(matches.Unindexed), "large or binary file"), matches.Unindexed[0]))
	}
	request.Args["action"], request.Args["query"] = asked.Action, asked.WithoutFilters()
	if len(matches.Files) == 0 {
		delete(request.Args, "path") // the copy has no such folder
	}
	return matches.Files, nil
}

func fetchNamed(ctx context.Context, call *tool.Call, client *zoekt.Client, request Request) (files []zoekt.File, err error) {
	var paths []string
	for _, asked := range argument[[]string](request, "file_path") {
		path, _ := pathmatch.SplitLines(asked)
		file, err := client.Read(ctx, path)
		if err != nil {
			return nil, err
		}
		if file.Path() != path {
			call.Notice(path + " is " + file.Path())
		}
		files, paths = append(files, file), append(paths, file.Path()+strings.TrimPrefix(asked, path))
	}
	request.Args["file_path"] = strings.Join(paths, ",")
	return files, nil
}
