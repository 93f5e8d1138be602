package references

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/syntax"
	"pith/internal/base/syntax/lex"
	"pith/internal/find/scope"
)

// IsRenamed reports whether a rename rewrites the place.
func (r Reference) IsRenamed() bool { return r.Kind <= Certain && !r.Alias }

// CheckRename names the first place whose meaning a new name would change: a
// reference that another binding would capture, or a use of that name that the
// symbol would. Where it cannot tell, it gives a doubt.
func (r *Result) CheckRename(ctx context.Context, newName string) (doubt string, err error) {
	renamed := r.Definitions[0]
	if err := r.resolver.Preload(r.resolver.Holding(newName)); err != nil {
		return "", err
	}
	if file, line := r.resolver.KinNamed(renamed, newName); file != nil {
		return "", fmt.Errorf("%s is already a member at %s:%d, and one would override the other", newName, file.Path, line)
	}
	for _, file := range r.Files {
		for _, reference := range file.References {
			offset := reference.Offset
			isQualified := file.FormAt(offset, r.Name) != scope.Bare || reference.Kind == Declaration && renamed.IsMember()
			if !reference.IsRenamed() || isQualified || file.AliasAt(offset, r.Name) != "" && file.InImport(offset) {
				continue
			}
			if binder, line := r.resolver.Binding(file.File, offset, newName); binder != nil {
				return "", fmt.Errorf("at %s:%d, %s already means what %s:%d binds", file.Path, reference.Line, newName, binder.Path, line)
			}
		}
	}
	for _, path := range r.resolver.Holding(newName) {
		file := r.resolver.File(path)
		if file == nil || file.Family != renamed.File.Family {
			continue
		}
		for _, offset := range file.Occurrences(newName) {
			if !r.wouldCapture(file, offset, newName) {
				continue
			}
			place := fmt.Sprintf("%s:%d uses another %s", path, file.Lines.At(offset), newName)
			// What is neither known nor called may be a label, a key or a pattern's variable.
			if lex.HasPrefix(file.Text[offset+len(newName):], "(") || r.resolver.Resolve(file, offset, newName).Kind != scope.Unknown {
				return "", errors.New(place + ", which this one would hide or clash with")
			}
			doubt = cmp.Or(doubt, place+"; check that this one does not hide it")
		}
	}
	return doubt, ctx.Err()
}

// wouldCapture reports whether the symbol is in scope at a use of the new name,
// and no nearer declaration shields that use.
func (r *Result) wouldCapture(file *scope.File, offset int, newName string) bool {
	if file.Regions.At(offset) != syntax.Code || file.FormAt(offset, newName) != scope.Bare || hasSigil(file, offset, newName) {
		return false
	}
	renamed, meaning := r.Definitions[0], r.resolver.Resolve(file, offset, newName)
	isNearer := func(d scope.Definition) bool {
		return d.File == file && !renamed.IsLocal() && (d.IsLocal() || d.IsMember() && !renamed.IsMember())
	}
	isInPath := file.InImport(offset) && !file.Imports(offset, newName) // a part of a path, or a name given an alias
	if isInPath || meaning.Kind == scope.Local && !renamed.IsLocal() || meaning.Kind == scope.Foreign || slices.ContainsFunc(meaning.Definitions, isNearer) {
		return false
	}
	return slices.ContainsFunc(r.resolver.ResolveBare(file, offset, r.Name).Definitions, renamed.Same)
}

// hasSigil reports a mark that makes another name of a word: @total, valid? or vec!.
func hasSigil(file *scope.File, offset int, name string) bool {
	before, after := string(file.Text[max(offset-2, 0):offset]), file.Text[offset+len(name):]
	switch file.Family {
	case "ruby":
		return strings.ContainsAny(before[max(len(before)-1, 0):], "@$:") || lex.HasPrefix(after, "?") || lex.HasPrefix(after, "!")
	case "rust":
		return before == "#[" || lex.HasPrefix(after, "!") && !lex.HasPrefix(after, "!=")
	}
	return false
}
