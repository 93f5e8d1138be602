package source

import (
	"context"
	"slices"
	"sync"

	"pith/internal/base/index"
	"pith/internal/base/syntax"
)

// View is the whole project as one call sees it.
type View struct {
	*Files
	Index *index.Snapshot
	// Paths is every text file that no overlay hides, sorted. Do not change it.
	Paths func() []string
}

// NewView joins the files with a snapshot of their index.
func NewView(files *Files, snapshot *index.Snapshot) *View {
	return &View{Files: files, Index: snapshot, Paths: sync.OnceValue(func() []string {
		if files.Overlays.Mark == nil {
			return snapshot.Paths()
		}
		return slices.DeleteFunc(slices.Clone(snapshot.Paths()), files.Overlays.Hidden)
	})}
}

// Unfiltered is the view with Files.Unfiltered's reads. Paths still leaves hidden files out.
func (v *View) Unfiltered() *View { return &View{v.Files.Unfiltered(), v.Index, v.Paths} }

// TextAt is Text for the file with this ID in the index, and may use buffer's memory.
func (v *View) TextAt(buffer []byte, id int) ([]byte, error) {
	path := v.Index.Path(id)
	if err := v.checkName(path, path); err != nil {
		return nil, err
	}
	return v.readText(buffer, path)
}

// File describes an indexed text file, hidden or not.
func (v *View) File(path string) (index.File, bool) { return v.Index.File(path) }

// FilesWith is the files in which an identifier occurs, hidden ones too, sorted.
func (v *View) FilesWith(identifier string) []string { return v.Index.FilesWith(identifier) }

// Identifiers is those in the project that hold a substring, in any letter case.
func (v *View) Identifiers(substring string) []string { return v.Index.Identifiers(substring) }

// Version changes whenever a file does. With Overlays.Key, it is a key for memos.
func (v *View) Version() uint64 { return v.Index.Version() }

// Skipped is the files and folders that could not be indexed, sorted.
func (v *View) Skipped() index.Skipped { return v.Index.Skipped() }

// Outline is a file's outline. If that is cached, the file is not read.
func (v *View) Outline(ctx context.Context, path string) (*syntax.Outline, error) {
	if file, indexed := v.File(path); indexed && v.checkName(path, path) == nil {
		if language := syntax.Detect(path, nil); language != "" {
			if outline, cached := v.Parser.Cached(language, file.Hash); cached {
				return outline, nil
			}
		}
	}
	content, err := v.Text(path)
	if err != nil {
		return nil, err
	}
	return v.Parser.Outline(ctx, path, content)
}
