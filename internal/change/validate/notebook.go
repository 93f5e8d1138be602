package validate

import (
	"context"
	"errors"
	"slices"

	"pith/internal/base/notebook"
	"pith/internal/base/syntax"
)

// notebookCells has Python compile the code cells, without IPython's own syntax. Lines are those of the script.
var notebookCells = checker{name: python.name, check: func(ctx context.Context, f file) ([]syntax.Error, error) {
	if notebook.Language(f.text) != "python" {
		return nil, errors.New("has no cells of Python to check")
	}
	f.text = syntax.EmbeddedCode("notebook", f.text)
	f.raw = f.text
	cells := python
	cells.dialects = [][]string{append(slices.Clone(python.dialects[0]), "cells")}
	return cells.checker().check(ctx, f)
}}

// checkNotebook is given a script wherever the JSON could be read as a notebook.
func checkNotebook(content []byte) ([]syntax.Error, error) {
	if notebook.Language(content) != "" {
		return nil, nil
	}
	return checkJSON(content)
}
