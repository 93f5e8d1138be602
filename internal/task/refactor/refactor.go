// Package refactor plans the edits that depend on what names mean, and says what
// an edit leaves behind in other files. It never writes: it returns edit steps.
package refactor

import (
	"context"

	"pith/internal/base/source"
	"pith/internal/find/imports"
	"pith/internal/find/references"
)

// Planner works on one project, for one call.
type Planner struct {
	Files *source.Files
	// View gives the project as it is now, also after an edit.
	View    func(context.Context) (*source.View, error)
	Imports *imports.Cache
	Notify  func(line string)
	// Refine has a language server settle some references, and gives its name.
	Refine func(context.Context, *references.Result) (server string, err error)
}

func (p Planner) withheld(path string) bool { return p.Files.Readable(path) != nil }
