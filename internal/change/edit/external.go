package edit

import (
	"bytes"
	"context"

	"pith/internal/base/changeset"
	"pith/internal/base/text"
)

// DescribeExternal describes, for the ledger, a change that another program has made.
// Given the earlier text, or that the file is new, the change can be undone.
// That text may have lost its encoding and line endings, and gets the file's.
func (e *Editor) DescribeExternal(ctx context.Context, path, changeType string, earlier *string) (changeset.File, error) {
	path, err := e.locate(path, true)
	if err != nil {
		return changeset.File{}, err
	}
	change := changeset.File{Path: path, ChangeType: changeType}
	if earlier == nil && changeType != changeset.Created {
		return change, nil
	}
	now, err := e.read(path)
	if err != nil {
		return change, nil //nolint:nilerr // a file too large to keep is still recorded by name
	}
	newText, encoding, isText := text.Decode(now.Data)
	if !isText || !now.Exists() {
		return change, nil
	}
	var oldText []byte
	if earlier != nil {
		oldText = bytes.TrimPrefix([]byte(*earlier), []byte("\ufeff"))
		if crlf := []byte("\r\n"); bytes.Contains(newText, crlf) && !bytes.Contains(oldText, crlf) {
			oldText = bytes.ReplaceAll(oldText, crlf[1:], crlf)
		}
		raw, err := encoding.Encode(oldText)
		if err != nil {
			return change, nil //nolint:nilerr // the program has misread the file, so its copy is worthless
		}
		change.Before = changeset.NewVersion(raw, now.Mode)
	}
	described := FileResult{Path: path}
	oldText, newText, _ = changeset.Texts(path, change.Before, now.Version)
	err = e.describeText(ctx, &described, oldText, newText, false)
	change.After, change.Lines, change.Symbols = now.Version, described.Lines, described.Symbols
	return change, err
}
