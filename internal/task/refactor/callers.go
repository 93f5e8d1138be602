package refactor

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pith/internal/base/secret"
	"pith/internal/base/syntax"
	"pith/internal/base/syntax/facts"
	"pith/internal/base/text"
	"pith/internal/change/edit"
	"pith/internal/find/binding"
	"pith/internal/find/references"
)

// mostSignatures is how many changed signatures one call finds the callers of.
const mostSignatures = 10

func (p Planner) resolver(ctx context.Context) (*binding.Resolver, error) {
	view, err := p.View(ctx)
	if err != nil {
		return nil, err
	}
	return binding.New(ctx, view, p.Imports), nil
}

// AddCallers lists the calls of each function whose signature changed, and says if they all still fit.
func (p Planner) AddCallers(ctx context.Context, result *edit.Result) error {
	oldTexts, changed := map[string][]byte{}, map[[2]string]bool{}
	for _, file := range result.Files {
		for _, change := range file.Signatures {
			oldTexts[file.Path], changed[[2]string{file.Path, change.Symbol}] = file.Before, true
		}
	}
	if len(changed) == 0 {
		return nil
	}
	now, err := p.resolver(ctx)
	if err != nil {
		return err
	}
	before, searched := now.WithTexts(oldTexts), 0
	for _, file := range result.Files {
		for i := range file.Signatures {
			if searched++; searched > mostSignatures {
				return nil
			}
			path, change := file.Path, &file.Signatures[i]
			if result.DryRun {
				path = cmp.Or(file.MovedFrom, path)
			}
			found, err := references.Find(ctx, now, "/"+change.Symbol, path)
			if err != nil {
				return err
			}
			callers := p.placesOf(found, isCall)
			change.Callers, change.Doubt = &callers, doubtOn(found)
			// What overrides what may depend on the signature, so the old one is asked.
			old, _ := before.Locate("/"+change.Symbol, path) // fails only once the call is cancelled
			if len(old) == 0 {
				continue
			}
			family := before.Family(old[0])
			change.Declarations = p.declarations(now, slices.DeleteFunc(family, func(r binding.Relative) bool {
				return !r.Certain || changed[[2]string{r.File.Path, r.Qualified}] || r.File.Path == path && r.Qualified == change.Symbol
			}))
			// In a dry run the definition that was found is the old one.
			change.Fits = !result.DryRun && change.Declarations == nil && len(old) == 1 && len(found.Definitions) == 1 && stillFits(old[0].Signature, found)
		}
	}
	return ctx.Err()
}

func isCall(r references.Reference) bool {
	return r.IsUse() && r.Role != facts.Imported && r.Role != facts.Exported && r.Role != facts.AsType && r.Role != facts.Inherit
}

func doubtOn(found *references.Result) string {
	if reason, _ := found.OutsideUse(); reason != "" || len(found.RuledOut) == 0 {
		return reason
	}
	return "only a declared type or an outside import rules out " + text.Plural(len(found.RuledOut), "use") + " of the name"
}

// declarations gives the places that some definitions of the old text have now, or nil for none.
func (p Planner) declarations(now *binding.Resolver, relatives []binding.Relative) *edit.Uses {
	if len(relatives) == 0 {
		return nil
	}
	uses := &edit.Uses{Symbol: relatives[0].Name, Places: []edit.Place{}}
	for _, relative := range relatives {
		if p.withheld(relative.File.Path) {
			uses.Hidden++
			continue
		}
		place := edit.Place{Path: relative.File.Path, Line: relative.Line, Text: quoted(relative.File, relative.Line), Kind: references.Certain.String()}
		if file := now.File(place.Path); file != nil {
			if at := slices.IndexFunc(file.Outline.Symbols, func(s syntax.Symbol) bool {
				return s.Qualified == relative.Qualified && s.Signature == relative.Signature
			}); at >= 0 {
				place.Line = file.Outline.Symbols[at].Line
			}
		}
		uses.Places = append(uses.Places, place)
	}
	return uses
}

func quoted(file *binding.File, line int) string {
	const longestLine = 120
	return secret.Mask(text.Shorten(strings.TrimSpace(string(file.Lines.Line(line))), longestLine))
}

// placesOf lists the lines with some references, the certain first.
func (p Planner) placesOf(found *references.Result, keep func(references.Reference) bool) edit.Uses {
	uses := edit.Uses{Symbol: found.Name, Places: []edit.Place{}}
	for _, kind := range []references.Kind{references.Certain, references.Possible, references.InString, references.InComment} {
		for _, file := range found.Files {
			lastLine := 0
			for _, reference := range file.References {
				if reference.Kind != kind || reference.Line == lastLine || !keep(reference) {
					continue
				}
				if lastLine = reference.Line; p.withheld(file.Path) {
					uses.Hidden++
					continue
				}
				uses.Places = append(uses.Places, edit.Place{Path: file.Path, Line: lastLine, Text: quoted(file.File, lastLine), Kind: kind.String()})
			}
		}
	}
	return uses
}

var signatureToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[\pL\pN_]+|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|->|=>|\S`)
})

// signature is one taken apart into tokens, around and inside its list of parameters.
type signature struct {
	around     []string
	parameters [][]string
}

func splitSignature(written, name string) (s signature) {
	tokens := signatureToken().FindAllString(written, -1)
	named, depth := slices.Index(tokens, name), 0
	open := slices.Index(tokens[named+1:], "(") + named + 1
	if named < 0 || open == named {
		return signature{around: tokens}
	}
	var parameter []string
	for i, token := range tokens[open+1:] {
		switch {
		case depth == 0 && (token == "," || token == ")"):
			if len(parameter) > 0 {
				s.parameters, parameter = append(s.parameters, parameter), nil
			}
			if token == ")" {
				s.around = slices.Concat(tokens[:open], tokens[open+i+2:])
				return s
			}
			continue
		case strings.Contains("([{<", token):
			depth++
		case strings.Contains(")]}>", token):
			depth--
		}
		parameter = append(parameter, token)
	}
	return signature{around: tokens} // it was cut short
}

// stillFits reports whether a function's new signature takes every call that the old one did. It knows three
// changes: optional parameters at the end, a default value, and a new name that no call passes an argument by.
func stillFits(was string, found *references.Result) bool {
	now := found.Definitions[0]
	before, after := splitSignature(was, now.Name), splitSignature(now.Signature, now.Name)
	if !now.IsBound() || !slices.Equal(before.around, after.around) || len(after.parameters) < len(before.parameters) {
		return false
	}
	anyCall := func(test func(references.Reference) bool) bool {
		return slices.ContainsFunc(found.Files, func(file references.File) bool {
			return slices.ContainsFunc(file.References, func(r references.Reference) bool { return isCall(r) && test(r) })
		})
	}
	declared := now.Parameters()
	for i, old := range before.parameters {
		oldHead, hadDefault := withoutDefault(old)
		newHead, hasDefault := withoutDefault(after.parameters[i])
		if hadDefault && !hasDefault || !slices.Equal(oldHead, newHead) && (!isRenamed(oldHead, newHead, declared) || anyCall(references.Reference.NamesArguments)) {
			return false
		}
	}
	added := len(slices.DeleteFunc(after.parameters[len(before.parameters):], func(tokens []string) bool { return slices.Equal(tokens, []string{"*"}) }))
	if added > len(declared) || slices.ContainsFunc(declared[len(declared)-added:], func(p binding.Parameter) bool { return !p.Optional }) {
		return false
	}
	// Whoever is handed the function may care for its type, or pass more than it used to take.
	outside, _ := found.OutsideUse()
	return added == 0 || (outside == "" || now.Binding().Kind == facts.Constructor) && !anyCall(func(r references.Reference) bool { return r.Role != facts.Call && r.Role != facts.Construct })
}

func withoutDefault(parameter []string) (head []string, hasDefault bool) {
	if at := slices.Index(parameter, "="); at >= 0 {
		return parameter[:at], true
	}
	return parameter, false
}

// isRenamed reports whether two forms of a parameter differ in its name alone.
func isRenamed(before, after []string, declared []binding.Parameter) bool {
	at := slices.IndexFunc(after, func(token string) bool {
		return slices.ContainsFunc(declared, func(p binding.Parameter) bool { return p.Name == token })
	})
	// A name that another parameter had means that they changed places.
	return at >= 0 && len(before) == len(after) && slices.Equal(before[:at], after[:at]) && slices.Equal(before[at+1:], after[at+1:]) &&
		!slices.ContainsFunc(declared, func(p binding.Parameter) bool { return p.Name == before[at] })
}
