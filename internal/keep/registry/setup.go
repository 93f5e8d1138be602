package registry

import (
	"encoding/json"
	"os"
	"path/filepath"

	"pith/internal/base/userdir"
)

// withSetUp adds the projects in which the user ran `pith setup`. They come from
// its receipts, so they leave the list when it is taken out again.
func withSetUp(entries []Entry) []Entry {
	dir := filepath.Join(userdir.Config(), "setup")
	receipts, _ := os.ReadDir(dir) // there is none before the first set-up
	for _, file := range receipts {
		var receipt struct{ Path, Project string }
		if raw, err := os.ReadFile(filepath.Join(dir, file.Name())); err != nil || json.Unmarshal(raw, &receipt) != nil {
			continue
		}
		// An older receipt names only its file, and this one is always in a project's root.
		if receipt.Project == "" && filepath.Base(receipt.Path) == ".mcp.json" {
			receipt.Project = filepath.Dir(receipt.Path)
		}
		if entry := (Entry{Path: receipt.Project}); filepath.IsAbs(entry.Path) && indexOf(entries, entry.Path) < 0 && entry.Check() == nil {
			entry.Name = freeName(entries, filepath.Base(entry.Path))
			entries = append(entries, entry)
		}
	}
	return entries
}
