// Package source gives features the project's text, outlines and index, seen
// through the overlays of one call. It never serves text from a cache: text is
// always read from disk.
package source

import (
	"context"
	"fmt"

	"pith/internal/base/syntax"
	"pith/internal/base/text"
	"pith/internal/base/workspace"
)

// Files reads single files. Paths are slash-separated and relative to the root.
type Files struct {
	Workspace *workspace.Workspace
	Parser    *syntax.Parser
	Overlays  Overlays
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
	return &Files{files, parser, overlays}
}

// Root is the project's folder.
func (f *Files) Root() string { return f.Workspace.Dir() }

// Readable returns an error if the agent may not see a file that it asked for
// by name: an overlay hides it, or it holds secrets. A symlink to one counts.
func (f *Files) Readable(path string) error {
	target, err := f.Workspace.Real(path)
	if err != nil {
		return err
	}
	for _, name := range []string{path, target} {
		mark := f.Overlays.Of(name)
		switch {
		case mark.HiddenBy != "":
			return fmt.Errorf("%s is %s", path, mark.HiddenBy)
		case workspace.IsPrivate(name):
			return fmt.Errorf("%s belongs to git or pith, and is not served", path)
		case workspace.IsSecret(name) && !workspace.NamedByAny(f.Overlays.Forced, name):
			return fmt.Errorf("%s looks like a file of secrets, so it is left out; to allow it: control action=include target=%s", path, text.Word(name))
		}
	}
	return nil
}

// Text is a file as UTF-8, with its line endings. It does not check Readable.
func (f *Files) Text(path string) ([]byte, error) { return f.TextInto(nil, path) }

// TextInto is Text that may use buffer's memory.
func (f *Files) TextInto(buffer []byte, path string) ([]byte, error) {
	raw, err := f.Workspace.ReadInto(buffer, path)
	if err != nil {
		return nil, err
	}
	decoded, _, isText := text.Decode(raw)
	if !isText {
		return nil, fmt.Errorf("%s is a binary file (%d bytes)", path, len(raw))
	}
	return decoded, nil
}

// Load reads and outlines a file. It does not check Readable.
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
