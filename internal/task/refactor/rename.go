package refactor

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"pith/internal/base/next"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/text"
	"pith/internal/change/edit"
	"pith/internal/find/scope"
	"pith/internal/find/scope/references"
)

// Rename gives a symbol a new name. Path, if set, is the real path of the file
// that defines it.
type Rename struct{ Symbol, Path, To string }

// PlanRenames gives a step for each file that the renames change, and the
// places that they leave.
func (p Planner) PlanRenames(ctx context.Context, renames []Rename) (steps []edit.Step, left []edit.Uses, err error) {
	if len(renames) == 0 {
		return nil, nil, nil
	}
	resolver, err := p.newResolver(ctx)
	if err != nil {
		return nil, nil, err
	}
	// Each rename is checked against the files as they were, so not against the others.
	oldNames := map[[2]string]string{} // by file and new name
	for _, rename := range renames {
		found, err := p.findRenamed(ctx, resolver, rename)
		if err != nil {
			return nil, nil, err
		}
		for _, file := range found.Files {
			if key := [2]string{file.Path, rename.To}; slices.ContainsFunc(file.References, references.Reference.IsRenamed) {
				if other := cmp.Or(oldNames[key], found.Name); other != found.Name {
					return nil, nil, fmt.Errorf("%s and %s would both be %s in %s; rename them in separate calls", other, found.Name, rename.To, file.Path)
				}
				oldNames[key] = found.Name
			}
			steps = addRenamed(steps, file, found.Name, rename.To)
		}
		if uses := p.usesOf(found, references.Possible, references.InString, references.InComment); len(uses.Places)+uses.Hidden > 0 {
			left = append(left, uses)
		}
		for _, caveat := range renameCaveats(found, rename.To) {
			p.Notify(caveat)
		}
	}
	return steps, left, nil
}

// addRenamed keeps to one step a file, since its offsets are into one text.
func addRenamed(steps []edit.Step, file references.File, oldName, newName string) []edit.Step {
	at := slices.IndexFunc(steps, func(step edit.Step) bool { return step.Path == file.Path })
	for _, reference := range file.References {
		if !reference.IsRenamed() {
			continue
		}
		if at < 0 {
			at, steps = len(steps), append(steps, edit.Step{Kind: edit.Rename, Path: file.Path, TextHash: xxh3.Hash(file.Text)})
		}
		respelled := file.Respelled(reference.Offset, oldName, newName, reference.Kind == references.Declaration)
		steps[at].Names = append(steps[at].Names, edit.Name{Offset: reference.Offset, Old: oldName, New: respelled})
	}
	return steps
}

func (p Planner) findRenamed(ctx context.Context, resolver *scope.Resolver, rename Rename) (*references.Result, error) {
	definitions, err := p.locateRenamed(ctx, resolver, rename)
	if err != nil {
		return nil, err
	}
	renamed := definitions[0]
	if !slices.Contains(resolver.View.Index.Paths(), renamed.File.Path) {
		return nil, fmt.Errorf("%s is not indexed, so the references to %s are unknown; use replace_all, or %s",
			text.Word(renamed.File.Path), renamed.Name, next.Overlays.Action("include", "target", renamed.File.Path))
	}
	if !isIdentifier(renamed.Name) || !isIdentifier(rename.To) {
		return nil, fmt.Errorf("cannot rename %q to %q: both must be plain names, with no owner or blank", renamed.Name, rename.To)
	}
	clashes, err := references.Locate(ctx, resolver, rename.To, "")
	if err != nil {
		return nil, err
	}
	for _, other := range clashes {
		asRenamed := *renamed.Symbol
		asRenamed.Qualified = strings.TrimSuffix(renamed.Qualified, renamed.Name) + rename.To
		if other.Same(scope.Definition{File: renamed.File, Symbol: &asRenamed}) {
			return nil, fmt.Errorf("%s is already defined at %s:%d; choose another name", other.Qualified, other.File.Path, other.Line)
		}
	}
	found, err := references.To(ctx, resolver, definitions)
	if err != nil {
		return nil, err
	}
	doubt, err := found.CheckRename(ctx, rename.To)
	if err != nil {
		return nil, fmt.Errorf("cannot rename %s: %w; choose another name", renamed.Qualified, err)
	}
	p.Notify(doubt)
	return found, nil
}

// renameCaveats tells what a rename may change beyond the places that it lists.
func renameCaveats(found *references.Result, newName string) (caveats []string) {
	if len(found.Unread) > 0 {
		caveats = append(caveats, fmt.Sprintf("these hold %s and could not be read, so they are left: %s", found.Name, strings.Join(found.Unread, ", ")))
	}
	if reason := cmp.Or(found.UnnamedUse(), found.PossibleUnnamedUse()); reason != "" {
		caveats = append(caveats, fmt.Sprintf("check what relies on the name %s: %s", found.Name, reason))
	}
	renamed := found.Definitions[0]
	folder, base := path.Split(renamed.File.Path)
	// Java's compiler and PHP's autoloaders find a class by its file's name.
	if extension := path.Ext(base); base == found.Name+extension && (extension == ".java" || extension == ".php") && decl.HasMembers(renamed.Kind) {
		caveats = append(caveats, "the file must bear its class's name: "+next.Edit.With("file_path", renamed.File.Path, "move_to", folder+newName+extension).String())
	}
	return caveats
}

// locateRenamed gives the parts of the one thing that a rename names, such as a
// function's overloads.
func (p Planner) locateRenamed(ctx context.Context, resolver *scope.Resolver, rename Rename) ([]scope.Definition, error) {
	path := rename.Path
	definitions, err := references.Locate(ctx, resolver, rename.Symbol, path)
	if err != nil {
		return nil, err
	}
	if len(definitions) > 0 && !slices.ContainsFunc(definitions, func(d scope.Definition) bool { return !d.Same(definitions[0]) }) {
		return definitions, nil
	}
	if path == "" {
		return nil, fmt.Errorf("%s names %s; give the file_path of the one to rename, which %s shows", rename.Symbol, text.Plural(len(definitions), "definition"), next.FindSymbol)
	}
	file := resolver.File(path)
	if file == nil {
		return nil, fmt.Errorf("%s cannot be read as text", path)
	}
	chosen, err := edit.FindSymbol(file.Outline, path, rename.Symbol, p.withheld(path))
	if err != nil {
		return nil, err
	}
	return []scope.Definition{{File: file, Symbol: &file.Outline.Symbols[slices.Index(file.Outline.Symbols, chosen)]}}, nil
}

func isIdentifier(name string) bool {
	// The marks are those of JavaScript's private names, and Ruby's methods.
	name = strings.TrimRight(strings.TrimPrefix(name, "#"), "?!")
	return name != "" && !unicode.IsDigit([]rune(name)[0]) &&
		!strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '$' })
}
