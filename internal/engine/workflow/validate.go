package workflow

import (
	"fmt"

	"pith/internal/base/git"
	"pith/internal/base/next"
	"pith/internal/engine"
)

func validateCompress(r *run) error {
	const mostFiles = 50
	files, err := r.filesToCheck()
	if err != nil {
		return err
	}
	if len(files) == 0 {
		r.add("check", engine.Message{Text: "no file to check; scope takes paths with commas, and without it the changed files are checked"})
		return nil
	}
	files = first(r, files, mostFiles, "files")
	r.add("check", orError(engine.Step(r.ctx, r.p, next.Validate, (*engine.Project).Validate, engine.ValidateRequest{Paths: files, Types: true})))
	r.add("map", r.maps(files))
	return nil
}

// filesToCheck is the scope's files, those that its topic finds, or those changed.
func (r *run) filesToCheck() (files []string, err error) {
	const mostHits = 5
	if len(r.paths) > 0 {
		return r.files()
	}
	if r.Scope != "" {
		_, hits := r.search(mostHits)
		return filesOf(hits), nil
	}
	changed, err := r.changes()
	if err != nil {
		return nil, fmt.Errorf("with no scope the changed files are checked, but: %w", err)
	}
	for _, file := range changed.Files {
		if file.Change != git.Deleted {
			files = append(files, file.Path)
		}
	}
	return files, nil
}
