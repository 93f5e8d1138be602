package references

import (
	"context"
	"fmt"
	"slices"

	"pith/internal/base/syntax"
	"pith/internal/base/syntax/facts"
	"pith/internal/client/lsp"
	"pith/internal/find/binding"
)

const (
	// maxAsked is the most definitions that a server is asked about at once.
	maxAsked = 10
	// maxOpened bounds the files that are sent to a server, which finds the rest on disk.
	maxOpened = 300
)

// Refine has a language server settle the references in code. A place that the
// server cannot see, such as code for another system, keeps its verdict. On an
// error the result is unchanged.
func (r *Result) Refine(ctx context.Context, pool *lsp.Pool, server lsp.Server) error {
	if len(r.Definitions) > maxAsked {
		return fmt.Errorf("%d symbols have this name; give file_path to pick one for %s", len(r.Definitions), server.Name)
	}
	hashes := map[string]uint64{}
	for _, path := range r.Resolver.View.Index.Paths() {
		indexed, _ := r.Resolver.View.File(path)
		hashes[path] = indexed.Hash
	}
	return pool.Use(ctx, server, hashes, func(session *lsp.Session) error {
		inquiry := inquiry{r, session, server, map[*binding.File]bool{}}
		found, err := inquiry.run(ctx)
		if err == nil {
			r.setFiles(found)
		}
		return err
	})
}

type inquiry struct {
	*Result
	session *lsp.Session
	server  lsp.Server
	opened  map[*binding.File]bool
}

func (q inquiry) run(ctx context.Context) (map[*binding.File][]Reference, error) {
	for _, definition := range q.Definitions {
		if err := q.open(ctx, definition.File); err != nil {
			return nil, err
		}
	}
	for _, file := range q.Files {
		if len(q.opened) < maxOpened && file.HasUses() {
			if err := q.open(ctx, file.File); err != nil {
				return nil, err
			}
		}
	}
	found, err := q.confirmed(ctx)
	if err != nil {
		return nil, err
	}
	for _, file := range q.Files {
		for _, reference := range file.References {
			if at := slices.IndexFunc(found[file.File], func(other Reference) bool { return other.Start == reference.Start }); at >= 0 {
				found[file.File][at].Use = reference.Use // which knows its role
				continue
			}
			if reference.Kind, err = q.settle(ctx, file.File, reference); err != nil {
				return nil, err
			}
			if reference.Kind != namesake {
				found[file.File] = append(found[file.File], reference)
			}
		}
	}
	return found, q.reconsider(ctx, found)
}

// reconsider asks about the calls on a library's types, where one of its interfaces may lead to the symbol.
func (q inquiry) reconsider(ctx context.Context, found map[*binding.File][]Reference) error {
	if reason, _ := q.OutsideUse(); reason == "" {
		return nil
	}
	for _, use := range q.RuledOut {
		file := q.Resolver.File(use.Path)
		if file == nil || len(q.opened) >= maxOpened || !q.server.Handles(file.Path) {
			continue
		}
		if err := q.open(ctx, file); err != nil {
			return err
		}
		locations, err := q.session.Definitions(ctx, locationOf(file, use.Start))
		if err != nil {
			return err
		}
		if slices.ContainsFunc(locations, q.mayLeadHere) {
			found[file] = append(found[file], referenceAt(file, use, Possible))
		}
	}
	return nil
}

func (q inquiry) open(ctx context.Context, file *binding.File) error {
	if q.opened[file] || !q.server.Handles(file.Path) {
		return nil
	}
	q.opened[file] = true
	return q.session.Open(ctx, file.Path, file.Text)
}

func locationOf(file *binding.File, offset int) lsp.Location {
	return lsp.Location{Path: file.Path, Position: lsp.PositionAt(file.Lines, max(offset, 0))}
}

// confirmed is the server's own list.
func (q inquiry) confirmed(ctx context.Context) (map[*binding.File][]Reference, error) {
	found := map[*binding.File][]Reference{}
	for _, definition := range q.Definitions {
		if !q.opened[definition.File] {
			continue
		}
		locations, err := q.session.References(ctx, locationOf(definition.File, definition.Offset()))
		if err != nil {
			return nil, err
		}
		if len(locations) == 0 {
			return nil, fmt.Errorf("it does not know %s", definition.Qualified)
		}
		for _, location := range locations {
			if file, offset, ok := q.inProject(location); ok {
				use := binding.Use{Path: file.Path, Start: offset, End: offset + len(q.Name)}
				if meanings := q.Resolver.At(file, offset); len(meanings) > 0 {
					use.Role = meanings[0].Role
				} else if file.Declares(offset, q.Name) {
					use.Role = facts.Declared
				}
				reference := referenceAt(file, use, Certain)
				found[file] = append(found[file], reference)
			}
		}
	}
	return found, nil
}

func (q inquiry) inProject(location lsp.Location) (file *binding.File, offset int, ok bool) {
	if _, indexed := q.Resolver.View.File(location.Path); !indexed || q.Resolver.File(location.Path) == nil {
		return nil, 0, false
	}
	file = q.Resolver.File(location.Path)
	offset, ok = location.Position.Offset(file.Lines)
	return file, offset, ok
}

// mayLeadHere reports whether a use of what is defined at a location can reach
// the symbol, as a call through an interface or a base class does.
func (q inquiry) mayLeadHere(location lsp.Location) bool {
	file, offset, ok := q.inProject(location)
	if !ok {
		reason, _ := q.OutsideUse()
		return reason != "" || slices.ContainsFunc(q.Definitions, func(d binding.Definition) bool {
			dialect := syntax.Dialect(d.File.Outline.Language)
			return d.IsMember() && dialect != nil && dialect.Dynamic
		})
	}
	return slices.ContainsFunc(q.Files, func(listed File) bool {
		return listed.File == file && slices.ContainsFunc(listed.References, func(r Reference) bool { return r.Start == offset && r.InCode() })
	})
}

// settle asks about a place that the server's list lacks.
func (q inquiry) settle(ctx context.Context, file *binding.File, reference Reference) (Kind, error) {
	// An implementation defines itself, and a call through an interface leads to the interface. Both are still affected.
	if !reference.IsUse() || reference.Alias || reference.Related && reference.Kind == Certain || !q.opened[file] {
		return reference.Kind, nil
	}
	locations, err := q.session.Definitions(ctx, locationOf(file, reference.Start))
	switch {
	case slices.ContainsFunc(locations, q.isDefinition):
		return Certain, err
	case len(locations) > 0 && reference.Kind == Certain:
		return Possible, err // as for a twin of the function for another system
	case len(locations) > 0 && !slices.ContainsFunc(locations, q.mayLeadHere):
		return namesake, err
	}
	return reference.Kind, err
}

func (q inquiry) isDefinition(location lsp.Location) bool {
	return slices.ContainsFunc(q.Definitions, func(definition binding.Definition) bool {
		return location == locationOf(definition.File, definition.Offset())
	})
}
