package observe

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"pith/internal/base/budget"
	"pith/internal/keep/session"
	"pith/internal/tool"
)

// mostFiles bounds those that are recorded for one reply.
const mostFiles = 100

// inHand reports whether a call is about files that the agent named, which a
// restore should recall.
func inHand(call *tool.Call) bool {
	return call.Effect.Has(tool.Writes) || slices.Contains([]string{"read", "compress", "find_symbol"}, call.Tool.Name)
}

type unrecordedKey struct{ root string }

// account records a reply, and returns a notice if one is due.
func account(ctx context.Context, call *tool.Call, reply *tool.Reply) string {
	if call.Caller.Unaccounted {
		return ""
	}
	sent := reply.Text
	if sent == "" {
		encoded, _ := json.Marshal(reply.Result) // a result that fails here fails its caller too
		sent = string(encoded)
	}
	record := session.Reply{Tool: call.Tool.Name, Tokens: budget.Count(sent)}
	if shower, shows := reply.Result.(tool.Shower); shows {
		record.Files = filesOf(call, shower.Shown(), sent, record.Tokens)
	}
	window, held := call.Home().Window(), 0
	if call.Caller.Bystander {
		window = math.MaxInt32
	}
	ref, err := call.Session(ctx)
	if err == nil {
		held, err = call.Home().Sessions().Account(ctx, ref, record, window)
	}
	if err != nil {
		if _, told := call.Caller.Values.LoadOrStore(unrecordedKey{call.Project.Root}, true); !told {
			return "this session is not being recorded: " + err.Error()
		}
	} else if held > 0 {
		return BudgetWarning(held, window)
	}
	return ""
}

// BudgetWarning is the notice for a session that has nearly filled its window.
func BudgetWarning(held, window int) string {
	return fmt.Sprintf("budget: pith has sent %d tokens, of a window of %d; session action=compact saves the work before a clear", held, window)
}

// filesOf gives each file the share of a reply that stands under its path. A
// result may hold more than its reply had room for: those files have no share.
func filesOf(call *tool.Call, shown []tool.Shown, sent string, tokens int) (files []session.File) {
	for _, part := range shown {
		at := slices.IndexFunc(files, func(file session.File) bool { return file.Path == part.Path })
		if at < 0 && len(files) < mostFiles {
			at, files = len(files), append(files, session.File{Path: part.Path, InHand: inHand(call)})
		}
		if at >= 0 && part.Symbol != "" {
			files[at].Symbols = append(files[at].Symbols, part.Symbol)
		}
	}
	var named []session.File
	for i, size := range bytesUnder(files, sent) {
		if size == 0 && len(files) > 1 && !strings.Contains(sent, files[i].Path) {
			continue
		}
		if files[i].Tokens = max(tokens*size/len(sent), 1); len(files) == 1 {
			files[i].Tokens = tokens
		}
		if call.Home() != call.Project {
			files[i].Path = call.Project.Workspace.Abs(files[i].Path)
		} else if files[i].InHand {
			if content, err := call.Files().Unfiltered().Text(files[i].Path); err == nil {
				files[i].Hash = xxh3.Hash(content)
			}
		}
		named = append(named, files[i])
	}
	return named
}

// bytesUnder measures from each line, or JSON field, that starts with a file's
// path to the next such.
func bytesUnder(files []session.File, sent string) []int {
	sizes, current := make([]int, len(files)), -1
	for line := range strings.Lines(strings.ReplaceAll(sent, `"path":"`, "\n")) {
		if at := slices.IndexFunc(files, func(file session.File) bool {
			rest, starts := strings.CutPrefix(line, file.Path)
			return starts && strings.IndexAny(rest, ": \"\n") == 0
		}); at >= 0 {
			current = at
		}
		if current >= 0 {
			sizes[current] += len(line)
		}
	}
	return sizes
}
