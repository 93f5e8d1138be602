package refactor

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"pith/internal/base/next"
	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/facts"
	"pith/internal/base/text"
	"pith/internal/base/words"
	"pith/internal/base/workspace"
	"pith/internal/change/edit"
	"pith/internal/find/binding"
	"pith/internal/find/references"
)

// Rename gives a symbol a new name.
type Rename struct {
	// Path, if set, is the real path of the file that defines Symbol.
	Symbol, Path, To string
	// Possible is what to do with possible uses. If it is empty, they are listed and left.
	Possible string
	// Only limits RenamePossible to some places, each a path or path:line.
	Only []string
	// Precise has a language server settle the possible uses.
	Precise bool
}

// What a rename may do with possible uses.
const (
	RenamePossible = "rename"
	RefusePossible = "refuse"
)

// Renames is the plan of a call's renames.
type Renames struct {
	// Steps go before the call's others, since their offsets are into the files as they are.
	Steps []edit.Step
	// Moves go after them, since those may name a file by its old path.
	Moves    []edit.Step
	Outcomes []edit.Renamed
	Left     []edit.Uses
}

// renaming is the plan of one rename.
type renaming struct {
	Rename
	// family is all that must keep one name, with the symbol itself first.
	family  []binding.Definition
	found   *references.Result
	changes []change
	outcome edit.Renamed
	// runsStrings says that the project has code that runs a string.
	runsStrings func() bool
}

// change is one place to rewrite.
type change struct {
	path string
	edit.Name
	// isCertain says that the resolver is sure of the place, and so must be afterwards.
	isCertain bool
	declares  bool
}

func (c change) end() int { return c.Offset + len(c.Old) }

// PlanRenames plans each rename on the files as they are, and then checks them together.
func (p Planner) PlanRenames(ctx context.Context, renames []Rename) (plan Renames, err error) {
	if len(renames) == 0 {
		return plan, nil
	}
	resolver, err := p.resolver(ctx)
	if err != nil {
		return plan, err
	}
	resolver = resolver.ForRename()
	var all []*renaming
	var changes []change
	for _, rename := range renames {
		one, err := p.planRename(ctx, resolver, rename)
		if errors.As(err, new(absentError)) && rename.Possible == RenamePossible {
			one, err = p.resume(ctx, resolver, rename, err)
		}
		if err != nil {
			return plan, err
		}
		all, changes = append(all, one), append(changes, one.changes...)
	}
	edited, err := rewrite(resolver, changes)
	if err != nil {
		return plan, err
	}
	for _, one := range all {
		if err := p.recheck(one, resolver, edited); err != nil {
			return plan, fmt.Errorf("cannot rename %s: %w; choose another name", one.outcome.Symbol, err)
		}
		if err := p.conclude(one, &plan); err != nil {
			return plan, err
		}
	}
	for _, file := range edited.paths {
		step := edit.Step{Kind: edit.Rename, Path: file, TextHash: xxh3.Hash(resolver.File(file).Text)}
		for _, c := range edited.changes[file] {
			step.Names = append(step.Names, c.Name)
		}
		plan.Steps = append(plan.Steps, step)
	}
	return plan, nil
}

func (p Planner) planRename(ctx context.Context, resolver *binding.Resolver, rename Rename) (*renaming, error) {
	target, err := p.locateRenamed(resolver, rename)
	if err != nil {
		return nil, err
	}
	if _, isIndexed := resolver.View.File(target.File.Path); !isIndexed {
		return nil, fmt.Errorf("%s is not indexed, so the references to %s are unknown; use replace_all, or %s",
			text.Word(target.File.Path), target.Name, next.Overlays.Action("include", "target", target.File.Path))
	}
	if !isIdentifier(target.Name) || !isIdentifier(rename.To) {
		return nil, fmt.Errorf("cannot rename %q to %q: both must be plain names, with no owner or blank", target.Name, rename.To)
	}
	if dialect := syntax.Dialect(target.File.Outline.Language); dialect != nil && words.Among(rename.To, dialect.Reserved) && (!dialect.ReservedMembers || !target.IsMember()) {
		return nil, fmt.Errorf("cannot rename %s: %s is a reserved word; choose another name", target.Qualified, rename.To)
	}
	if target.Name == rename.To {
		return nil, fmt.Errorf("%s has that name already", target.Qualified)
	}
	one := &renaming{Rename: rename, outcome: edit.Renamed{Symbol: target.Qualified, To: rename.To}}
	if err := p.gather(ctx, resolver, one, target); err != nil {
		return nil, err
	}
	if err := p.checkIsFree(one); err != nil {
		return nil, fmt.Errorf("cannot rename %s: %w", target.Qualified, err)
	}
	// The server may settle a place that the resolver doubts, but takes none of the certain away.
	seen := map[place]bool{}
	one.add(seen, true, isRewritten)
	if rename.Precise && one.count(isPossible) > 0 {
		if one.outcome.Server, err = p.Refine(ctx, one.found); err != nil {
			one.outcome.Server, one.outcome.Notes = "", []string{"precise: " + err.Error()}
		}
		one.add(seen, false, isRewritten)
	}
	one.add(seen, false, one.isTaken)
	one.drop(func(r references.Reference) bool { return seen[place{r.Path, r.Start}] && !one.isTaken(r) })
	return one, one.checkChoice()
}

// gather finds the family and its references. A possible declaration that the caller takes brings its own.
func (p Planner) gather(ctx context.Context, resolver *binding.Resolver, one *renaming, target binding.Definition) (err error) {
	for joining := []binding.Definition{target}; len(joining) > 0; {
		for _, member := range joining {
			for _, relative := range resolver.Family(member) {
				if relative.Certain && !slices.Contains(one.family, relative.Definition) {
					one.family = append(one.family, relative.Definition)
				}
			}
		}
		if !target.IsBound() {
			one.family = namesakesInFile(resolver, target)
		}
		if one.found, err = references.To(ctx, resolver, one.family); err != nil {
			return err
		}
		joining = nil
		one.each(func(file references.File, r references.Reference) {
			if r.Role != facts.Declared || !one.isTaken(r) {
				return
			}
			for _, meaning := range resolver.At(file.File, r.Start) {
				joining = append(joining, slices.DeleteFunc(meaning.Definitions, func(d binding.Definition) bool { return slices.Contains(one.family, d) })...)
			}
		})
	}
	return nil
}

// namesakesInFile gives the parts of a symbol that has no facts, such as the clauses of an Elixir function.
func namesakesInFile(resolver *binding.Resolver, target binding.Definition) []binding.Definition {
	parts := []binding.Definition{target}
	for i := range target.File.Outline.Symbols {
		if symbol := &target.File.Outline.Symbols[i]; symbol != target.Symbol && symbol.Qualified == target.Qualified {
			parts = append(parts, resolver.DefinitionOf(target.File, symbol))
		}
	}
	return parts
}

type place struct {
	path   string
	offset int
}

func (one *renaming) each(visit func(references.File, references.Reference)) {
	for _, file := range one.found.Files {
		for _, reference := range file.References {
			visit(file, reference)
		}
	}
}

func (one *renaming) count(counts func(references.Reference) bool) (count int) {
	one.each(func(_ references.File, r references.Reference) {
		if counts(r) {
			count++
		}
	})
	return count
}

// drop forgets the references that need no more attention.
func (one *renaming) drop(isSettled func(references.Reference) bool) {
	for i := range one.found.Files {
		one.found.Files[i].References = slices.DeleteFunc(one.found.Files[i].References, isSettled)
	}
}

func (one *renaming) add(seen map[place]bool, isCertain bool, wanted func(references.Reference) bool) {
	one.each(func(file references.File, r references.Reference) {
		written := string(file.Text[r.Start:r.End])
		// A server also lists the uses of an alias.
		if !wanted(r) || seen[place{r.Path, r.Start}] || !isCertain && r.Kind == references.Certain && written != one.found.Name {
			return
		}
		seen[place{r.Path, r.Start}] = true
		start, end, replacement := r.Renamed(file.Text, one.To)
		if dialect := syntax.Dialect(file.Outline.Language); r.Derived && dialect != nil && dialect.Respell != nil {
			replacement = dialect.Respell(written, one.found.Name, one.To)
		}
		name := edit.Name{Offset: start, Old: string(file.Text[start:end]), New: replacement}
		one.changes = append(one.changes, change{file.Path, name, isCertain && one.family[0].IsBound(), r.Role == facts.Declared})
	})
}

func isRewritten(r references.Reference) bool { return r.Kind == references.Certain && !r.Alias }

// isPossible reports whether a place may be a use that the new name would break. One
// through an alias would not, unless the language makes that name from the symbol's.
func isPossible(r references.Reference) bool {
	return r.Kind == references.Possible && (!r.Alias || r.Derived)
}

func (one *renaming) isTaken(r references.Reference) bool {
	return one.Possible == RenamePossible && isPossible(r) &&
		(len(one.Only) == 0 || slices.ContainsFunc(one.Only, func(choice string) bool { return names(choice, r) }))
}

func names(choice string, r references.Reference) bool {
	return choice == r.Path || choice == fmt.Sprintf("%s:%d", r.Path, r.Line)
}

func (one *renaming) checkChoice() error {
	for _, choice := range one.Only {
		if one.count(func(r references.Reference) bool { return isPossible(r) && names(choice, r) }) == 0 {
			return fmt.Errorf("only: no possible use of %s is at %s; give path or path:line as the reply lists it", one.found.Name, choice)
		}
	}
	return nil
}

// checkIsFree refuses to rename a member whose name is not the project's to choose.
func (p Planner) checkIsFree(one *renaming) (err error) {
	for i, member := range one.family {
		if reason, fixed := one.found.Resolver.OutsideUse(member); fixed && member.IsMember() {
			if i > 0 {
				reason = fmt.Sprintf("it must keep one name with %s, and %s", p.describe(member), reason)
			}
			return errors.New(reason)
		}
	}
	one.each(func(_ references.File, r references.Reference) {
		if r.Kind == references.Certain && r.Start == r.End && r.Role == facts.Call && one.family[0].IsMember() && err == nil {
			err = fmt.Errorf("the language calls it without naming it, at %s", p.where(r.Path, r.Line))
		}
	})
	return err
}

// where and describe name nothing in a file that may not be shown.
func (p Planner) where(file string, line int) string {
	if p.withheld(file) {
		return "a place in an excluded file"
	}
	return fmt.Sprintf("%s:%d", file, line)
}

func (p Planner) describe(d binding.Definition) string {
	if p.withheld(d.File.Path) {
		return "a definition in an excluded file"
	}
	if d.Binding().Kind == facts.Import {
		return "what " + d.File.Path + " imports"
	}
	return fmt.Sprintf("%s (%s:%d)", d.Qualified, d.File.Path, d.Line)
}

// conclude adds what a rename did and left to the plan.
func (p Planner) conclude(one *renaming, plan *Renames) error {
	outcome, target := &one.outcome, one.family[0]
	for _, member := range one.family[1:] {
		if !one.found.Resolver.Same(member, target) && member.File.Declares(member.Offset(), member.Name) {
			outcome.Family = append(outcome.Family, p.describe(member))
		}
	}
	outcome.Doubts = append(outcome.Doubts, p.doubts(one)...)
	if one.count(one.isTaken) > 0 {
		taken := p.placesOf(one.found, one.isTaken)
		outcome.Taken = &taken
	}
	one.drop(func(r references.Reference) bool { return one.isTaken(r) || r.InCode() && !isPossible(r) })
	outcome.Possible = one.count(isPossible)
	outcome.Whole = outcome.Possible == 0 && outcome.Taken == nil && len(outcome.Doubts) == 0
	left := p.placesOf(one.found, func(references.Reference) bool { return true })
	if one.Possible == RefusePossible && !outcome.Whole {
		return notWhole(outcome, p.placesOf(one.found, isPossible))
	}
	file := target.File.Path
	if moved := movedWith(target, one.To); moved != "" && target.File.Outline.Language == "java" {
		plan.Moves, file = append(plan.Moves, edit.Step{Kind: edit.Move, Path: file, To: moved}), moved
	}
	if outcome.Possible > 0 {
		outcome.Rest = next.Edit.With("file_path", file, "symbol", one.Symbol, "rename_to", one.To, "possible", RenamePossible).String()
	}
	if len(left.Places)+left.Hidden > 0 {
		plan.Left = append(plan.Left, left)
	}
	plan.Outcomes = append(plan.Outcomes, *outcome)
	return nil
}

func notWhole(outcome *edit.Renamed, possible edit.Uses) error {
	const most = 10
	lines := append([]string{"nothing was changed, as the rename of " + outcome.Symbol + " would not be whole: " + outcome.Shortfall()}, outcome.Doubts...)
	for _, at := range possible.Places[:min(most, len(possible.Places))] {
		lines = append(lines, fmt.Sprintf("%s:%d %s", at.Path, at.Line, at.Text))
	}
	if rest := len(possible.Places) + possible.Hidden - min(most, len(possible.Places)); rest > 0 {
		lines = append(lines, fmt.Sprintf("… and %s; dry_run without possible=refuse lists them", text.Plural(rest, "more line")))
	}
	return errors.New(strings.Join(append(lines, outcome.Notes...), "\n  "))
}

// movedWith gives the new path of a file that bears its class's name, or "".
func movedWith(target binding.Definition, newName string) string {
	folder, base := path.Split(target.File.Path)
	if extension := path.Ext(base); base == target.Name+extension && decl.HasMembers(target.Kind) && !target.IsMember() {
		return folder + newName + extension
	}
	return ""
}

// absentError says that no definition has a name.
type absentError struct{ error }

// locateRenamed gives the one thing that a rename names.
func (p Planner) locateRenamed(resolver *binding.Resolver, rename Rename) (none binding.Definition, err error) {
	definitions, err := resolver.Locate(rename.Symbol, rename.Path)
	if err != nil {
		return none, err
	}
	if len(definitions) > 0 && areOneFamily(resolver, definitions) {
		return classOf(resolver, definitions[0]), nil
	}
	if rename.Path == "" {
		err = fmt.Errorf("%s names %s; give the file_path of the one to rename, which %s shows", rename.Symbol, text.Plural(len(definitions), "definition"), next.FindSymbol)
	} else if file := resolver.File(rename.Path); file == nil {
		return none, fmt.Errorf("%s cannot be read as text", rename.Path)
	} else if chosen, failure := edit.FindSymbol(file.Outline, rename.Path, rename.Symbol, p.withheld(rename.Path)); failure == nil {
		if decl.IsTitled(chosen.Kind) {
			return none, fmt.Errorf("%s is the title of a %s, and no name; change it with old_string and new_string", rename.Symbol, chosen.Kind)
		}
		found, _ := resolver.Find(rename.Path, &chosen)
		return classOf(resolver, found), nil
	} else {
		err = failure
	}
	if len(definitions) == 0 {
		err = absentError{err}
	}
	return none, err
}

func areOneFamily(resolver *binding.Resolver, definitions []binding.Definition) bool {
	others := slices.DeleteFunc(slices.Clone(definitions), func(d binding.Definition) bool { return resolver.Same(d, definitions[0]) })
	if len(others) == 0 {
		return true
	}
	family := resolver.Family(definitions[0])
	return !slices.ContainsFunc(others, func(d binding.Definition) bool {
		return !slices.Contains(family, binding.Relative{Definition: d, Certain: true})
	})
}

// classOf takes a constructor that bears its class's name for the class.
func classOf(resolver *binding.Resolver, d binding.Definition) binding.Definition {
	if owner, found := resolver.Owner(d); found && d.Binding().Kind == facts.Constructor && owner.Name == d.Name {
		return owner
	}
	return d
}

func isIdentifier(name string) bool {
	// The marks are those of JavaScript's private names, and Ruby's methods.
	name = strings.TrimRight(strings.TrimPrefix(name, "#"), "?!")
	return name != "" && !unicode.IsDigit([]rune(name)[0]) &&
		!strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '$' })
}

// Around puts a call's own steps between those of its renames. A file that they move or delete is left to them.
func (r Renames) Around(steps []edit.Step, files *workspace.Workspace) []edit.Step {
	moves := slices.DeleteFunc(slices.Clone(r.Moves), func(move edit.Step) bool {
		return slices.ContainsFunc(steps, func(step edit.Step) bool {
			real, err := files.Real(step.Path)
			return err == nil && real == move.Path && (step.Kind == edit.Move || step.Kind == edit.Delete)
		})
	})
	return slices.Concat(r.Steps, steps, moves)
}
