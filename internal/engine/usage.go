package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"pith/internal/base/budget"
	"pith/internal/base/next"
	"pith/internal/change/shell"
	"pith/internal/keep/session"
)

// mostFiles bounds those that are recorded for one reply.
const mostFiles = 100

// Record counts a reply against its session, and returns the notices that only
// the reply as sent could show. sent is empty if the client took JSON. A store
// that cannot be used costs the record and a notice, and never fails the call.
func (p *Project) Record(ctx context.Context, result Result, sent string) []string {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	return append([]string{p.outdatedIn(sent), p.account(ctx, result, sent)}, p.TakeNotices()...)
}

func (p *Project) account(ctx context.Context, result Result, sent string) (notice string) {
	if p.Client.Unrecorded {
		return ""
	}
	if sent == "" {
		encoded, _ := json.Marshal(result) // a result that fails here fails its caller too
		sent = string(encoded)
	}
	record := session.Reply{Tool: p.Name, Tokens: budget.Count(sent)}
	record.Files = p.filesSent(result, sent, record.Tokens)
	window, held := p.home().Window(), 0
	if p.Client.Passive {
		window = math.MaxInt32
	}
	ref, err := p.Session(ctx)
	if err == nil {
		held, err = p.Sessions().Account(ctx, ref, record, window)
	}
	if err != nil {
		if _, told := p.Client.warned.LoadOrStore(p.Root, true); !told {
			return "this session is not being recorded: " + err.Error()
		}
	} else if held > 0 {
		return BudgetWarning(held, window)
	}
	return ""
}

// BudgetWarning is the notice for a session that has nearly filled its window.
func BudgetWarning(held, window int) string {
	return fmt.Sprintf("budget: pith has sent %d tokens, of a window of %d; %s saves the work before a clear", held, window, next.Session.Action("compact"))
}

// filesSent is the files that a reply shows something of, each with its share.
func (p *Project) filesSent(result Result, sent string, tokens int) (files []session.File) {
	// A restore recalls the files that the agent named, and not those that it came across.
	inHand, shown := p.Effect.Has(Writes) || p.Op == next.Read || p.Op == next.Outline || p.Op == next.FindSymbol, ShownBy(result)
	if len(shown) == 0 && (p.Op == next.Impact || p.Op == next.Depends || p.Op == next.Outline) {
		inHand, shown = false, p.listedIn(sent)
	}
	if ran, isRun := result.(*shell.Result); isRun {
		files = p.sharesBySize(ran.Printed, len(sent), tokens)
	} else {
		files = sharesByPath(shown, sent, tokens)
	}
	for i, file := range files {
		if files[i].InHand = inHand; p.main != nil {
			files[i].Path = p.Workspace.Abs(file.Path)
		} else if inHand {
			if content, err := p.Files().Unfiltered().Text(file.Path); err == nil {
				files[i].Hash = xxh3.Hash(content)
			}
		}
	}
	return files
}

// listedIn finds the files whose paths start a reply's lines.
func (p *Project) listedIn(sent string) (shown []Shown) {
	const mostTried = 10 * mostFiles
	tried := map[string]bool{}
	for line := range strings.Lines(onePathALine(sent)) {
		for _, ends := range []string{":\"\n", ": \"\n"} { // a path may have blanks
			path := afterLabel(line)
			if path = path[:max(strings.IndexAny(path, ends), 0)]; tried[path] || len(tried) == mostTried {
				continue
			}
			tried[path] = true
			if info, err := p.Workspace.Stat(path); err == nil && info.Mode().IsRegular() {
				shown = append(shown, Shown{Path: path})
			}
		}
	}
	return shown
}

func onePathALine(sent string) string { return strings.ReplaceAll(sent, `"path":"`, "\n") }

func afterLabel(line string) string {
	return strings.TrimPrefix(strings.TrimLeft(line, " "), "defined: ")
}

// sharesBySize is for a command's output, which does not say where one file ends.
// No file gets more of the reply than its own size.
func (p *Project) sharesBySize(paths []string, sentBytes, tokens int) (files []session.File) {
	var sizes []float64
	total := 0.0
	for _, path := range paths[:min(len(paths), mostFiles)] {
		if info, err := p.Workspace.Stat(path); err == nil && info.Mode().IsRegular() {
			files, sizes, total = append(files, session.File{Path: path}), append(sizes, float64(info.Size())), total+float64(info.Size())
		}
	}
	for i, size := range sizes {
		files[i].Tokens = max(int(float64(tokens)*size/max(total, float64(sentBytes))), 1)
	}
	return files
}

// sharesByPath gives each file the share of a reply that stands under its path. A
// result may hold more than its reply had room for: those files have no share.
func sharesByPath(shown []Shown, sent string, tokens int) (files []session.File) {
	for _, part := range shown {
		at := slices.IndexFunc(files, func(file session.File) bool { return file.Path == part.Path })
		if at < 0 && len(files) < mostFiles {
			at, files = len(files), append(files, session.File{Path: part.Path})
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
		named = append(named, files[i])
	}
	return named
}

// bytesUnder measures from each line, or JSON field, that starts with a file's
// path to the next such.
func bytesUnder(files []session.File, sent string) []int {
	sizes, current := make([]int, len(files)), -1
	for line := range strings.Lines(onePathALine(sent)) {
		if at := slices.IndexFunc(files, func(file session.File) bool {
			rest, starts := strings.CutPrefix(afterLabel(line), file.Path)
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

// Usage is what was sent to the session with an id, or without one to the caller's.
func (p *Project) Usage(ctx context.Context, id string) (*session.Usage, error) {
	ref, err := p.Session(ctx)
	if id != "" {
		ref.ID, err = p.Sessions().Find(ctx, id)
	}
	if err != nil {
		return nil, err
	}
	usage, err := p.Sessions().Usage(ctx, ref.ID)
	for i, file := range usage.Files {
		if p.Overlays.Hidden(file.Path) {
			usage.Files[i].Symbols = nil
		}
	}
	return usage, err
}

// SentFiles is the files of Usage, with what the overlays say of each.
func (p *Project) SentFiles(ctx context.Context, id string) (session.Sent, error) {
	usage, err := p.Usage(ctx, id)
	if err != nil {
		return session.Sent{}, err
	}
	sent := session.Sent{Session: usage.Session, Files: usage.Files, Marks: map[string]string{}}
	for _, file := range usage.Files {
		_, missing := p.Workspace.Stat(file.Path)
		switch mark := p.Overlays.Of(file.Path); {
		case errors.Is(missing, fs.ErrNotExist) && !filepath.IsAbs(file.Path):
			sent.Marks[file.Path] = "deleted"
		case mark.HiddenBy != "":
			sent.Marks[file.Path] = "excluded"
		case mark.Outdated:
			sent.Marks[file.Path] = "outdated"
		case mark.Pinned:
			sent.Marks[file.Path] = "pinned"
		}
	}
	return sent, nil
}
