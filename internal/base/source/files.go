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
	"pith/internal/base/secret"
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
// it, or it holds secrets, by its name or its text. A symlink to one counts. Every
// read checks this.
func (f *Files) Readable(path string) error {
	target, err := f.checkNames(path)
	if err != nil || f.unfiltered || !secret.MayBeInFile(target, nil) {
		return err
	}
	if info, err := f.Workspace.Stat(target); err == nil && info.Size() <= 2*secret.MaxFileSize {
		raw, _ := f.Workspace.ReadFile(target) // whoever wants its text reports the failure
		return f.CheckContent(target, raw)
	}
	return nil
}

// checkNames returns the path's target, under which its text is judged.
func (f *Files) checkNames(path string) (target string, err error) {
	if f.unfiltered {
		return path, nil
	}
	if target, err = f.Workspace.Real(path); err != nil {
		return "", err
	}
	return target, cmp.Or(f.checkName(path, path), f.checkName(path, target))
}

// CheckContent is Readable for bytes from elsewhere, such as a git revision.
func (f *Files) CheckContent(path string, raw []byte) error {
	if len(raw) > 2*secret.MaxFileSize { // even as UTF-16
		return nil
	}
	decoded, _, _ := text.Decode(raw)
	return f.checkText(path, decoded)
}

func (f *Files) checkText(path string, decoded []byte) error {
	if !f.unfiltered && secret.InFile(path, decoded) && !workspace.NamedByAny(f.Overlays.Forced, path) {
		return leftOut(path, path)
	}
	return nil
}

func leftOut(path, name string) error {
	return fmt.Errorf("%s looks like a file of secrets, so it is left out; to allow it: %s", path, next.Overlays.Action("include", "target", name))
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
		return leftOut(path, name)
	}
	return nil
}

// Bytes is a file as it is on disk.
func (f *Files) Bytes(path string) ([]byte, error) {
	target, err := f.checkNames(path)
	if err != nil {
		return nil, err
	}
	raw, err := f.Workspace.ReadFile(path)
	if err = cmp.Or(err, f.CheckContent(target, raw)); err != nil {
		return nil, err
	}
	return raw, nil
}

// Text is a file as UTF-8, with its line endings. Of a notebook, it is the script of its cells.
func (f *Files) Text(path string) ([]byte, error) {
	target, err := f.checkNames(path)
	if err != nil {
		return nil, err
	}
	content, err := f.readText(nil, path)
	if err = cmp.Or(err, f.checkText(target, content)); err != nil {
		return nil, err
	}
	return content, nil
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
