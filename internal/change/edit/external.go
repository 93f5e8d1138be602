package edit

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"pith/internal/base/changeset"
	"pith/internal/base/syntax"
	"pith/internal/base/text"
)

// Reported is what another program says of a change that it has made.
type Reported struct {
	Path, ChangeType string
	// Earlier is the text before. It may have lost its encoding and line endings, and gets the file's.
	Earlier *string
	// Swaps stand in for Earlier where the program tells only the passages that it replaced.
	Swaps []Swap
}

// A Swap is one passage, and what took its place.
type Swap struct {
	Old string `json:"old_string"`
	New string `json:"new_string"`
}

// External is such a change, as far as it could be worked out.
type External struct {
	// Change is for the ledger. It can be undone if the file is new, or its earlier text was told.
	Change changeset.File
	// FileResult has the new syntax errors and the changed signatures.
	FileResult
	Earlier []byte
	// Removed are the symbols of Earlier whose names are gone, less those inside them.
	Removed []syntax.Symbol
}

// DescribeExternal describes a change that another program has made.
func (e *Editor) DescribeExternal(ctx context.Context, r Reported) (none External, err error) {
	path, err := e.locate(r.Path, true)
	if err != nil {
		return none, err
	}
	named := External{Change: changeset.File{Path: path, ChangeType: r.ChangeType}}
	now, err := e.read(path)
	if err != nil {
		return named, nil //nolint:nilerr // a file too large to keep is still recorded by name
	}
	newText, encoding, isText := text.Decode(now.Data)
	if !isText || !now.Exists() {
		return named, nil
	}
	described, earlier := named, r.Earlier
	if earlier == nil {
		earlier = unswapped(string(newText), r.Swaps)
	}
	if earlier != nil {
		oldText := bytes.TrimPrefix([]byte(*earlier), []byte("\ufeff"))
		if crlf := []byte("\r\n"); bytes.Contains(newText, crlf) && !bytes.Contains(oldText, crlf) {
			oldText = bytes.ReplaceAll(oldText, crlf[1:], crlf)
		}
		raw, err := encoding.Encode(oldText)
		if err != nil {
			return named, nil //nolint:nilerr // the program has misread the file, so its copy is worthless
		}
		described.Change.Before = changeset.NewVersion(raw, now.Mode)
	} else if r.ChangeType != changeset.Created {
		return named, nil
	}
	described.Path = path
	described.Earlier, newText, _ = changeset.Texts(path, described.Change.Before, now.Version)
	if err := e.describeText(ctx, &described.FileResult, described.Earlier, newText, false); err != nil {
		return none, err
	}
	described.Change.After, described.Change.Lines, described.Change.Symbols = now.Version, described.Lines, described.Symbols
	if r.Earlier == nil && earlier != nil {
		// A program may match a passage loosely, so this text is not one to undo to.
		described.Change.Before, described.Change.After = changeset.Version{}, changeset.Version{}
	}
	if e.Hidden(path) {
		return External{Change: described.Change}, nil
	}
	if len(described.SyntaxErrors) > 0 {
		described.Signatures = nil // a broken file's outline is no evidence
		return described, nil
	}
	described.Removed, err = e.removedSymbols(ctx, path, described.Earlier, newText)
	return described, err
}

// unswapped takes the swaps back, or gives nil if any could be in several places.
func unswapped(current string, swaps []Swap) *string {
	if len(swaps) == 0 {
		return nil
	}
	plain := strings.NewReplacer("\r\n", "\n").Replace
	current = plain(current) + "\n" // a patch ends its last line, where the file may not
	for _, swap := range slices.Backward(swaps) {
		if swap.New == "" || strings.Count(current, plain(swap.New)) != 1 {
			return nil
		}
		current = strings.Replace(current, plain(swap.New), plain(swap.Old), 1)
	}
	return new(strings.TrimSuffix(current, "\n"))
}

func (e *Editor) removedSymbols(ctx context.Context, path string, oldText, newText []byte) (removed []syntax.Symbol, err error) {
	before, err := e.Parser.Outline(ctx, path, oldText)
	if err != nil {
		return nil, err
	}
	after, err := e.Parser.Outline(ctx, path, newText)
	if err != nil {
		return nil, err
	}
	kept := map[string]bool{}
	for _, symbol := range after.Symbols {
		kept[symbol.Qualified] = true
	}
	for _, symbol := range before.Symbols {
		if !kept[symbol.Qualified] && (symbol.Parent < 0 || kept[before.Symbols[symbol.Parent].Qualified]) {
			removed = append(removed, symbol)
		}
	}
	return removed, nil
}
