// Package source gives features the project's text, outlines and index, seen
// through the overlays of one call. It never serves text from a cache: text is
// always read from disk.
package source

import (
	"cmp"
	"context"
	"fmt"

	"pith/internal/base/next"
	"pith/internal/base/notebook"
	"pith/internal/base/syntax"
	"pith/internal/base/text"
	"pith/internal/base/workspace"
)

// Files reads single files, and refuses those that the agent may not see.
// Paths are slash-separated and relative to the root.
type Files struct {
	Workspace *workspace.Workspace
	Parser    *syntax.Parser
	Overlays  Overlays

	unfiltered bool
}

// Document is a file's text with the outline of that same text.
type Document struct {
	Path    string
	Text    []byte
	Lines   text.Lines
	Outline *syntax.Outline
}

// NewFiles reads a workspace with overlays applied.
func NewFiles(files *workspace.Workspace, parser *syntax.Parser, overlays Overlays) *Files {
	return &Files{Workspace: files, Parser: parser, Overlays: overlays}
}

// Root is the project's folder.
func (f *Files) Root() string { return f.Workspace.Dir() }

// Unfiltered also reads the files that Readable refuses. It is for code that
// resolves names or counts what is hidden, and shows none of the text.
func (f *Files) Unfiltered() *Files { return &Files{f.Workspace, f.Parser, f.Overlays, true} }

// Readable returns an error if the agent may not see a file: an overlay hides
// it, or it holds secrets. A symlink to one counts. Every read checks this.
func (f *Files) Readable(path string) error {
	if f.unfiltered {
		return nil
	}
	target, err := f.Workspace.Real(path)
	if err != nil {
		return err
	}
	return cmp.Or(f.checkName(path, path), f.checkName(path, target))
}

// checkName is Readable for one of a path's names. An indexed file is never a
// symlink, so it needs only this, which makes no system call.
func (f *Files) checkName(path, name string) error {
	if f.unfiltered {
		return nil
	}
	switch hiddenBy := f.Overlays.Of(name).HiddenBy; {
	case hiddenBy != "":
		return fmt.Errorf("%s is %s", path, hiddenBy)
	case workspace.IsPrivate(name):
		return fmt.Errorf("%s belongs to git or pith, and is not served", path)
	case workspace.IsSecret(name) && !workspace.NamedByAny(f.Overlays.Forced, name):
		return fmt.Errorf("%s looks like a file of secrets, so it is left out; to allow it: %s", path, next.Overlays.Action("include", "target", name))
	}
	return nil
}

// Bytes is a file as it is on disk.
func (f *Files) Bytes(path string) ([]byte, error) {
	if err := f.Readable(path); err != nil {
		return nil, err
	}
	return f.Workspace.ReadFile(path)
}

// Text is a file as UTF-8, with its line endings. Of a notebook, it is the script of its cells.
func (f *Files) Text(path string) ([]byte, error) {
	if err := f.Readable(path); err != nil {
		return nil, err
	}
	return f.readText(nil, path)
}

func (f *Files) readText(buffer []byte, path string) ([]byte, error) {
	raw, err := f.Workspace.ReadInto(buffer, path)
	if err != nil {
		return nil, err
	}
	decoded, _, isText := text.Decode(raw)
	if !isText {
		return nil, fmt.Errorf("%s is a binary file (%d bytes)", path, len(raw))
	}
	return notebook.Show(path, decoded), nil
}

// Load reads and outlines a file.
func (f *Files) Load(ctx context.Context, path string) (*Document, error) {
	content, err := f.Text(path)
	if err != nil {
		return nil, err
	}
	return f.Parse(ctx, path, content)
}

// Parse outlines text that came from elsewhere, such as a git revision.
func (f *Files) Parse(ctx context.Context, path string, content []byte) (*Document, error) {
	outline, err := f.Parser.Outline(ctx, path, content)
	if err != nil {
		return nil, err
	}
	return &Document{path, content, text.NewLines(content), outline}, nil
}
