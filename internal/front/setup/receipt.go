package setup

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/aymanbagabas/go-udiff"

	"pith/internal/base/safefile"
	"pith/internal/base/userdir"
)

const receiptVersion = 1

// A receipt holds what a file's text cannot tell once pith is in it: whether it
// existed, and what taking pith out would wrongly take too, such as a list that
// was there but empty. It holds no copy of the file, which may have secrets.
type receipt struct {
	Version int    `json:"version"`
	Path    string `json:"path"`
	// Project is the root that was set up, if one was. The list of projects reads it.
	Project string   `json:"project,omitempty"`
	Created bool     `json:"created"`
	Folders []string `json:"folders,omitempty"` // that set-up created
	// Repairs give back the original from the text without pith, if that text
	// still has the hash Stripped.
	Stripped string   `json:"stripped_sha256"`
	Repairs  []repair `json:"repairs,omitempty"`
}

type repair struct {
	Start int    `json:"start"`
	End   int    `json:"end"`
	New   string `json:"text"`
}

func digest(content string) string {
	sum := sha256.Sum256([]byte(content))
	return hex.EncodeToString(sum[:])
}

func receiptPath(path string) string {
	return filepath.Join(userdir.Config(), "setup", digest(path)[:16]+".json")
}

// loadReceipt gives nil for one that is missing or damaged: removal works
// without, but for the details above.
func loadReceipt(path string) *receipt {
	var r receipt
	if raw, err := os.ReadFile(receiptPath(path)); err != nil || json.Unmarshal(raw, &r) != nil || r.Version != receiptVersion {
		return nil
	}
	return &r
}

func (r *receipt) remember(original, stripped string) {
	r.Stripped, r.Repairs = digest(stripped), nil
	for _, edit := range udiff.Strings(stripped, original) {
		r.Repairs = append(r.Repairs, repair(edit))
	}
}

func (r *receipt) restore(stripped string) string {
	if r == nil || r.Stripped != digest(stripped) {
		return stripped
	}
	var edits []udiff.Edit
	for _, repair := range r.Repairs {
		edits = append(edits, udiff.Edit(repair))
	}
	if original, err := udiff.Apply(stripped, edits); err == nil {
		return original
	}
	return stripped
}

func (r *receipt) save() error {
	r.Folders = append(r.Folders, missingFolders(receiptPath(r.Path))...)
	return safefile.Write(receiptPath(r.Path), []byte(encodeJSON(r, "", "  ")+"\n"), 0o600)
}

// missingFolders are those that writing path would create.
func missingFolders(path string) (folders []string) {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		folders = append(folders, dir)
	}
	return folders
}
