package catalog

import (
	"context"
	"fmt"
	"time"

	"pith/internal/base/source"
	"pith/internal/find/search"
	"pith/internal/find/semantic"
	"pith/internal/tool"
)

// How long a search waits for vectors. A server goes on making them afterwards;
// a command can only save what it has.
const (
	servedPatience  = time.Second
	commandPatience = 30 * time.Second
)

// searchByMeaning falls back to words alone, and says why.
func searchByMeaning(ctx context.Context, call *tool.Call, view *source.View, request search.Request) (*search.Result, error) {
	var note string
	nearness, err := nearnessTo(ctx, call, view, request.Query)
	if err != nil {
		note = fmt.Sprintf("ranked by words alone: %v", err)
	} else if request.Meaning = nearness; nearness.Embedded < nearness.Files {
		note = fmt.Sprintf("vectors are %d%% complete (%d of %d files); the rest are ranked by words alone",
			100*nearness.Embedded/nearness.Files, nearness.Embedded, nearness.Files)
	}
	result, err := search.Code(ctx, view, request)
	if err == nil && note != "" {
		result.Notes = append(result.Notes, note)
	}
	return result, err
}

func nearnessTo(ctx context.Context, call *tool.Call, view *source.View, query string) (*semantic.Similarity, error) {
	model, err := call.Embedder()
	if err != nil {
		return nil, err
	}
	patience := commandPatience
	if call.Project.Serving {
		patience = servedPatience
	}
	if err := call.Project.Vectors().Complete(ctx, view, model, patience); err != nil {
		return nil, err
	}
	return call.Project.Vectors().Similarity(ctx, view, model, query)
}
