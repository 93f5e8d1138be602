// Package changeset describes a change to files, as the editor makes it and
// the ledger keeps it. It never touches the disk.
package changeset

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"time"

	"pith/internal/base/notebook"
	"pith/internal/base/text"
)

// What happened to a file. An entry that is logged by hand may use any word.
const (
	Modified  = "modified"
	Created   = "created"
	Deleted   = "deleted"
	Moved     = "moved"
	Staged    = "staged"
	Committed = "committed"
)

// Entry is one act, such as a call of edit or a command, and the files that it
// changed.
type Entry struct {
	ID   int64     `json:"id"`
	Time time.Time `json:"time"`
	// Origin says what made the change: edit, undo, log, shell, hook, bitbucket,
	// c3, or another project.
	Origin  string `json:"origin"`
	Session string `json:"session"`
	Branch  string `json:"branch"`
	Head    string `json:"head"`
	Summary string `json:"summary"`
	// Undoes is the id of the entry that this one takes back.
	Undoes int64    `json:"undoes,omitempty"`
	Tags   []string `json:"tags,omitempty"`
	Files  []File   `json:"files"`
}

// File is what an entry did to one path. A move is two of them.
type File struct {
	// Path is slash-separated and relative to the root.
	Path       string `json:"path"`
	ChangeType string `json:"change_type"`
	MovedFrom  string `json:"moved_from,omitempty"`
	MovedTo    string `json:"moved_to,omitempty"`
	// Lines are the changed lines of the new text, such as "3, 10-12".
	Lines   string   `json:"lines,omitempty"`
	Symbols []string `json:"symbols,omitempty"`
	// NewFolders counts the parent folders that were made for the file.
	NewFolders int `json:"new_folders,omitempty"`
	// Before and After are both zero when no copies were kept.
	Before Version `json:"before,omitzero"`
	After  Version `json:"after,omitzero"`
}

// Kept reports whether the bytes are known, which diff and undo need.
func (f File) Kept() bool { return f.Before.Exists() || f.After.Exists() }

// Version is the exact content of a file, or the target of a symbolic link.
// The zero value stands for no file.
type Version struct {
	Hash string      `json:"sha256"`
	Mode fs.FileMode `json:"mode"`
	// Data is loaded only where it is needed.
	Data []byte `json:"-"`
}

// NewVersion hashes data.
func NewVersion(data []byte, mode fs.FileMode) Version {
	sum := sha256.Sum256(data)
	return Version{Hash: hex.EncodeToString(sum[:]), Mode: mode, Data: data}
}

// Exists reports whether there is a file.
func (v Version) Exists() bool { return v.Hash != "" }

// IsLink reports whether the file is a symbolic link.
func (v Version) IsLink() bool { return v.Mode&fs.ModeSymlink != 0 }

// Text is the decoded content, which is empty for no file. It reports false for
// a link or binary data.
func (v Version) Text() ([]byte, bool) {
	decoded, _, isText := text.Decode(v.Data)
	return decoded, isText && !v.IsLink()
}

// Texts is two versions of a file, to compare. Notebooks come as the scripts of
// their cells, unless those are the same and the change lies elsewhere in the JSON.
func Texts(path string, before, after Version) (oldText, newText []byte, areText bool) {
	oldText, wasText := before.Text()
	newText, isText := after.Text()
	oldScript, newScript := notebook.Show(path, oldText), notebook.Show(path, newText)
	// One that is broken or mended can be compared only as JSON.
	isScript := func(script []byte) bool { return len(script) == 0 || notebook.Language(script) != "" }
	if isScript(oldScript) && isScript(newScript) && !bytes.Equal(oldScript, newScript) {
		oldText, newText = oldScript, newScript
	}
	return oldText, newText, wasText && isText
}

// Same compares content, and not permissions.
func (v Version) Same(other Version) bool {
	return v.Hash == other.Hash && v.IsLink() == other.IsLink()
}

// Intent is an entry whose files are being written.
type Intent struct {
	ID    int64
	Entry Entry
}
