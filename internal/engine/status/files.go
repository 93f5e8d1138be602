package status

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"sync"

	"pith/internal/base/budget"
	"pith/internal/base/parallel"
	"pith/internal/base/source"
	"pith/internal/base/text"
	"pith/internal/engine"
	"pith/internal/engine/root"
)

// Files is what each text file would cost to read whole, the costliest first.
type Files struct {
	Files  []FileCost `json:"files"`
	Tokens int        `json:"tokens"`
	// Folders says which are excluded or pinned as a whole, whatever holds for single files in them.
	Folders map[string]string `json:"folders,omitempty"`
	// Skipped counts, by reason, the files that have no text to count.
	Skipped map[string]int `json:"skipped"`
}

// FileCost is one file's tokens, and what the caller's overlays say of it.
type FileCost struct {
	Path     string `json:"path"`
	Tokens   int    `json:"tokens"`
	Pinned   bool   `json:"pinned,omitempty"`
	Excluded bool   `json:"excluded,omitempty"`
}

// NewFiles lists the excluded files too.
func NewFiles(ctx context.Context, p *engine.Project) (*Files, error) {
	view, err := p.View(ctx)
	if err != nil {
		return nil, err
	}
	counts, err := countsSlot.Get(p.State).of(ctx, view)
	if err != nil {
		return nil, err
	}
	report := &Files{Files: []FileCost{}, Skipped: view.Skipped().Counts()}
	for i, path := range view.Index.Paths() {
		mark := p.Overlays.Of(path)
		report.Files = append(report.Files, FileCost{path, counts[i], mark.Pinned, mark.HiddenBy != ""})
		report.Tokens += counts[i]
	}
	report.Folders = markedFolders(view.Index.Paths(), p.Overlays)
	slices.SortStableFunc(report.Files, func(a, b FileCost) int { return cmp.Compare(b.Tokens, a.Tokens) })
	return report, nil
}

func markedFolders(paths []string, overlays source.Overlays) map[string]string {
	marked, seen := map[string]string{}, map[string]bool{".": true}
	for _, file := range paths {
		for folder := path.Dir(file); !seen[folder]; folder = path.Dir(folder) {
			seen[folder] = true
			if mark := overlays.Of(folder); mark.HiddenBy != "" {
				marked[folder+"/"] = "excluded"
			} else if mark.Pinned {
				marked[folder+"/"] = "pinned"
			}
		}
	}
	return marked
}

// Render prints a line for each file that is not excluded.
func (f *Files) Render(page *budget.Page) {
	shown := slices.DeleteFunc(slices.Clone(f.Files), func(file FileCost) bool { return file.Excluded })
	page.Must(fmt.Sprintf("%s in %s, %d of them excluded", text.Plural(f.Tokens, "token"), text.Plural(len(f.Files), "file"), len(f.Files)-len(shown)))
	page.List(len(shown), func(i int) string { return fmt.Sprintf("%d %s", shown[i].Tokens, shown[i].Path) }, budget.More(len(shown), "raise max_tokens"))
}

// tokenCounts remembers the counts of the last view, by the hash of each text.
type tokenCounts struct {
	mutex  sync.Mutex
	byHash map[uint64]int
}

var countsSlot = root.Slot[*tokenCounts]{Make: func(*root.State) *tokenCounts { return new(tokenCounts) }}

// of gives a count for each of the index's paths.
func (c *tokenCounts) of(ctx context.Context, view *source.View) ([]int, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	paths := view.Index.Paths()
	counts, hashes := make([]int, len(paths)), make([]uint64, len(paths))
	err := parallel.Each(ctx, len(paths), func(i int) error {
		file, _ := view.File(paths[i])
		if hashes[i], counts[i] = file.Hash, c.byHash[file.Hash]; counts[i] == 0 {
			content, _ := view.Unfiltered().Text(paths[i]) // a file that has just gone costs nothing
			counts[i] = budget.Count(string(content))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	c.byHash = make(map[uint64]int, len(paths))
	for i, hash := range hashes {
		c.byHash[hash] = counts[i]
	}
	return counts, nil
}
