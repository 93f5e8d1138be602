// Package remote runs the engine's operations on other projects and on Zoekt
// servers. It never opens a folder that the registry does not allow.
package remote

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"

	"pith/internal/base/changeset"
	"pith/internal/base/next"
	"pith/internal/base/secret"
	"pith/internal/base/text"
	"pith/internal/engine"
	"pith/internal/keep/session"
)

// All, as a project's name, stands for every registered one.
const All = "*"

// RecordWrite adds a write in another root to its activity log and edit log,
// where the operation has not done so itself. The write has happened, so a
// failure is only a notice.
func RecordWrite(ctx context.Context, p *engine.Project, dir string, op next.Op, arguments any) {
	const longest = 200
	ctx = context.WithoutCancel(ctx)
	there, err := p.OpenOther(dir)
	if err == nil {
		defer there.Close()
		there.Origin = p.Client.Roots()[0]
		encoded, _ := json.Marshal(arguments) // they came from JSON
		summary := op.String() + " " + text.Shorten(secret.Mask(string(encoded)), longest)
		if op != next.Shell {
			there.Log(ctx, session.Event{Kind: session.Activity, Text: summary})
		}
		if op != next.Edit && op != next.EditLog {
			_, err = there.EditLog(ctx).Record(ctx, changeset.Entry{Origin: "project", Summary: summary})
		}
	}
	if err != nil {
		p.Notice("done, but not recorded in its ledger: " + err.Error())
	}
}

// ScanRoots are the folders asked for, else the one that holds this project.
func ScanRoots(p *engine.Project, asked []string) []string {
	from := func(dir, path string) string {
		if filepath.IsAbs(path) {
			return filepath.Clean(path)
		}
		return filepath.Join(dir, path)
	}
	here, roots := from(p.Client.Dir, p.Client.Roots()[0]), slices.Clone(asked)
	for i := range roots {
		roots[i] = from(here, roots[i])
	}
	if len(asked) > 0 {
		return roots
	} else if p.Root == here {
		here = filepath.Dir(here)
	}
	return []string{here}
}
