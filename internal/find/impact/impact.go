// Package impact says what a change to a symbol would reach, and how risky that
// is. It never calls a change safe while it knows of a place that it did not check.
package impact

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/index"
	"pith/internal/base/next"
	"pith/internal/base/secret"
	"pith/internal/base/source"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/syntax/facts"
	"pith/internal/base/text"
	"pith/internal/base/workspace"
	"pith/internal/find/binding"
	"pith/internal/find/callgraph"
	"pith/internal/find/references"
)

// The levels of risk. Unknown takes the place of Safe when that cannot be shown.
const (
	Safe    = "SAFE"
	Unknown = "UNKNOWN"
	Low     = "LOW"
	Medium  = "MEDIUM"
	High    = "HIGH"
)

// ByScope is the method that needs no language server.
const ByScope = "imports and scope"

// Report is the answer for one symbol.
type Report struct {
	Target      string       `json:"target"`
	Definitions []Definition `json:"definitions"`
	Risk        string       `json:"risk"`
	// OtherFiles counts the files behind the risk: Files, Tests and Hidden.
	OtherFiles int    `json:"other_files"`
	Method     string `json:"method"`
	Files      []File `json:"files"`
	Tests      []File `json:"tests"`
	// Implementations override or implement the target, or are its subtypes. Overrides is what it overrides or implements.
	Implementations []Relative `json:"implementations,omitempty"`
	Overrides       []Relative `json:"overrides,omitempty"`
	// Reaching is the tests that lead to the target, by naming it or through its callers, nearest first.
	Reaching []Test `json:"reaching_tests,omitempty"`
	// TestsComplete is false if other tests may reach it too.
	TestsComplete bool `json:"tests_complete"`
	// TestCommands run just those tests.
	TestCommands []string `json:"test_commands,omitempty"`
	// Own is the uses in the defining files, unless the caller named one.
	Own []File `json:"own,omitempty"`
	// Unlisted is those uses if the caller did.
	Unlisted []File `json:"-"`
	// Mentions is the places in strings and config files, Comments those in comments and prose.
	Mentions []File `json:"mentions,omitempty"`
	Comments []File `json:"comments,omitempty"`
	// Hidden counts the other files with references that overlays exclude.
	Hidden int      `json:"hidden,omitempty"`
	Notes  []string `json:"notes,omitempty"`

	reached []callgraph.Test
}

// Definition is where the target is defined.
type Definition struct {
	Path  string `json:"path"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	Name  string `json:"name"`
	Kind  string `json:"kind"`
}

// Relative is a definition that inheritance ties to the target.
type Relative struct {
	Definition
	// Certain is false where a type only happens to have the members of an interface.
	Certain bool `json:"certain"`
}

// File is the references in one file.
type File struct {
	Path string `json:"path"`
	// Certain is set if any reference is.
	Certain     bool        `json:"certain"`
	Uncommitted bool        `json:"uncommitted,omitempty"`
	References  []Reference `json:"references"`

	flag string
}

// Reference is one line that names the target.
type Reference struct {
	Line    int    `json:"line"`
	Symbol  string `json:"symbol,omitempty"` // that encloses it
	Certain bool   `json:"certain"`
	Text    string `json:"text,omitempty"`
	// Role is what the line does with the name, such as call. It is Implementation for the declaration of a relative.
	Role string `json:"role,omitempty"`
	// Through is the relative that the line names in the target's place.
	Through string `json:"through,omitempty"`
}

// Implementation is the role of a line that declares a relative of the target.
const Implementation = "implementation"

// Options shape a report.
type Options struct {
	Target string
	// DefiningFile, if the caller named one, is left out of the list.
	DefiningFile string
	Method       string
	// Uncommitted holds the files with uncommitted changes. It may be nil.
	Uncommitted map[string]bool
	Notes       []string
}

// analyzer holds what a report needs only while it is made.
type analyzer struct {
	*Report
	Options
	found *references.Result
	view  *source.View
	// ownUses counts the defining files that use the target outside its own text.
	ownUses, hiddenMentions int
}

// Assess turns references into a report.
func Assess(ctx context.Context, found *references.Result, options Options) *Report {
	report := &Report{Target: options.Target, Method: options.Method, Notes: options.Notes, Definitions: []Definition{}, Files: []File{}, Tests: []File{}}
	a := analyzer{Report: report, Options: options, found: found, view: found.Resolver.View}
	own := map[string]bool{}
	for _, definition := range found.Definitions {
		own[definition.File.Path] = true
		report.Definitions = append(report.Definitions, definitionOf(definition))
	}
	for _, file := range found.Files {
		a.add(file, own[file.Path])
	}
	for _, files := range [][]File{report.Files, report.Tests} {
		slices.SortStableFunc(files, func(x, y File) int { return x.urgency() - y.urgency() })
	}
	a.addRelatives()
	report.OtherFiles = len(report.Files) + len(report.Tests) + report.Hidden
	report.Risk = RiskOf(report.OtherFiles)
	if report.Risk == Safe && a.ownUses+len(report.Implementations) > 0 {
		report.Risk = Low
	}
	doubts := a.doubts()
	if report.Risk == Safe && len(doubts) > 0 {
		report.Risk = Unknown
	}
	report.Notes = slices.Concat(report.Notes, doubts, a.addTests(ctx), a.remarks())
	return report
}

func definitionOf(d binding.Definition) Definition {
	return Definition{d.File.Path, d.Start, d.End, d.Qualified, d.Kind}
}

// RiskOf gives the level for a number of other files.
func RiskOf(otherFiles int) string {
	switch {
	case otherFiles == 0:
		return Safe
	case otherFiles <= 2:
		return Low
	case otherFiles <= 6:
		return Medium
	}
	return High
}

// addRelatives searches for a member's only if its references show that it has some.
func (a *analyzer) addRelatives() {
	hasRelatives := slices.ContainsFunc(a.found.Files, func(file references.File) bool { return slices.ContainsFunc(file.References, declaresRelative) })
	add := func(list *[]Relative, relatives []binding.Relative) {
		for _, relative := range relatives {
			listed := Relative{definitionOf(relative.Definition), relative.Certain}
			if !a.view.Overlays.Hidden(listed.Path) && !slices.Contains(*list, listed) && !slices.Contains(a.Definitions, listed.Definition) {
				*list = append(*list, listed)
			}
		}
	}
	for _, definition := range a.found.Definitions[:min(len(a.found.Definitions), maxFamilies)] {
		if hasRelatives || !definition.IsMember() || decl.HasMembers(definition.Kind) {
			add(&a.Implementations, a.found.Resolver.Implementations(definition))
			add(&a.Overrides, a.found.Resolver.Overridden(definition))
		}
	}
	slices.SortStableFunc(a.Implementations, func(x, y Relative) int { return x.rank() - y.rank() })
}

// maxFamilies is the most namesakes whose relatives are listed apart. Those of the rest are among the files.
const maxFamilies = 10

func (r Relative) rank() (rank int) {
	if !r.Certain {
		rank += 2
	}
	if source.IsTest(r.Path) {
		rank++
	}
	return rank
}

func declaresRelative(r references.Reference) bool { return r.Related && r.Role == facts.Declared }

func (f File) urgency() (rank int) {
	if !f.Certain {
		rank += 2
	}
	if !f.Uncommitted {
		rank++
	}
	return rank
}

func (a *analyzer) add(file references.File, isOwn bool) {
	// Another file's declaration, such as a prototype, must change too.
	uses := a.pick(file, func(r references.Reference) bool { return r.InCode() && (!isOwn || r.IsUse() || r.Related) })
	mentions := a.pick(file, func(r references.Reference) bool { return r.Kind == references.InString })
	if a.view.Overlays.Hidden(file.Path) {
		a.Hidden += len(uses)
		a.hiddenMentions += len(mentions)
		return
	}
	a.Mentions = append(a.Mentions, mentions...)
	if isOwn && slices.ContainsFunc(file.References, func(r references.Reference) bool { return (r.IsUse() || r.Related) && !a.isInside(file, r) }) {
		a.ownUses++
	}
	switch {
	case len(uses) == 0 && !isOwn:
		a.Comments = append(a.Comments, a.pick(file, func(r references.Reference) bool { return r.Kind == references.InComment })...)
	case isOwn && a.DefiningFile != "":
		a.Unlisted = append(a.Unlisted, uses...)
	case isOwn:
		a.Own = append(a.Own, uses...)
	case source.IsTest(file.Path):
		a.Tests = append(a.Tests, uses...)
	default:
		a.Files = append(a.Files, uses...)
	}
}

// isInside reports a use that would go with its definition, as a recursive call does.
func (a *analyzer) isInside(file references.File, r references.Reference) bool {
	definitions := a.found.Definitions
	return !a.hasNamesakes() && slices.ContainsFunc(definitions, func(d binding.Definition) bool {
		return d.File == file.File && d.StartByte <= r.Start && r.Start < d.EndByte
	})
}

func (a *analyzer) hasNamesakes() bool {
	definitions := a.found.Definitions
	return slices.ContainsFunc(definitions, func(d binding.Definition) bool { return !a.found.Resolver.Same(d, definitions[0]) })
}

// pick lists a file with some of its references, one a line, or lists nothing.
func (a *analyzer) pick(file references.File, keep func(references.Reference) bool) []File {
	picked := File{Path: file.Path, Uncommitted: a.Uncommitted[file.Path], flag: a.view.Overlays.Flag(file.Path)}
	for _, found := range file.References {
		if !keep(found) {
			continue
		}
		reference := Reference{Line: found.Line, Certain: found.Kind == references.Certain}
		if declaresRelative(found) {
			reference.Role = Implementation
		} else if found.InCode() {
			reference.Role, reference.Through = found.Role.String(), a.found.Resolver.Through(found.Use)
		}
		picked.Certain = picked.Certain || reference.Certain
		if last := len(picked.References) - 1; last >= 0 && picked.References[last].Line == found.Line {
			kept := &picked.References[last]
			if kept.Certain = kept.Certain || reference.Certain; kept.Role == Implementation {
				kept.Role, kept.Through = reference.Role, reference.Through
			}
			continue
		}
		if found.Enclosing != nil {
			reference.Symbol = found.Enclosing.Qualified
		}
		if found.InCode() && len(picked.References) < maxQuotedLines {
			reference.Text = secret.Mask(text.Shorten(strings.TrimSpace(string(file.Lines.Line(found.Line))), maxQuotedBytes))
		}
		picked.References = append(picked.References, reference)
	}
	if len(picked.References) == 0 {
		return nil
	}
	return []File{picked}
}

// doubts are the reasons for which no change can be called safe.
func (a *analyzer) doubts() (doubts []string) {
	if len(a.Definitions) == 0 {
		doubts = append(doubts, "no definition was found, so every use of the name is listed as possible")
	}
	if mentions := len(a.Mentions) + a.hiddenMentions; mentions > 0 && a.OtherFiles == 0 {
		doubts = append(doubts, "the name is in strings or config in "+text.Plural(mentions, "file")+": check for uses by name")
	}
	if a.found.Unsearched > 0 {
		doubts = append(doubts, fmt.Sprintf("strings and comments were not searched, as %d files hold the word", a.found.Unsearched))
	}
	skipped := slices.DeleteFunc(slices.Clone(a.view.Skipped()), func(skip index.Skip) bool { return skip.Reason == workspace.Binary || source.IsLockFile(skip.Path) })
	if len(skipped) > 0 {
		doubts = append(doubts, fmt.Sprintf("skipped %s: %s", skipped, next.Status.With("view", "health")))
	}
	if len(a.found.Unread) > 0 {
		doubts = append(doubts, "could not read or outline "+text.Plural(len(a.found.Unread), "file")+" with the name: "+next.Search.Action("exact").String())
	}
	// A faint doubt holds for many symbols, so it is told only where no other file is at stake.
	reason, isFixed := a.found.OutsideUse()
	if isFixed || reason != "" && a.OtherFiles == 0 {
		doubts = append(doubts, reason)
	}
	if a.OtherFiles == 0 && !isFixed || reason != "" && a.Report.Method == ByScope {
		doubts = append(doubts, a.faintDoubts()...)
	}
	return doubts
}

func (a *analyzer) faintDoubts() (doubts []string) {
	ruledOut := a.found.RuledOut
	if a.Risk == Safe && slices.ContainsFunc(a.found.Definitions, a.found.Resolver.IsUnimportedDefault) {
		doubts = append(doubts, "it is the default export of a file that nothing imports, so a framework may load it by path")
	}
	if slices.ContainsFunc(a.found.Definitions, func(d binding.Definition) bool { return !d.IsBound() }) && a.Risk == Safe {
		doubts = append(doubts, "only its word was searched for, so a use that does not spell it is unseen")
	}
	if len(ruledOut) == 0 || a.Risk != Safe && !slices.ContainsFunc(ruledOut, func(use binding.Use) bool { return use.Path != a.Definitions[0].Path }) {
		return doubts
	}
	doubt := "only a declared type or an outside import rules out " + text.Plural(len(ruledOut), "use") + " of the name"
	if at := slices.IndexFunc(ruledOut, func(use binding.Use) bool { return !a.view.Overlays.Hidden(use.Path) }); at >= 0 {
		if file := a.found.Resolver.File(ruledOut[at].Path); file != nil {
			doubt += fmt.Sprintf(", as at %s:%d", file.Path, file.Lines.At(ruledOut[at].Start))
		}
	}
	return append(doubts, doubt)
}

func (a *analyzer) remarks() (remarks []string) {
	for _, file := range a.withoutRelatives(a.Unlisted) {
		_, places, _ := strings.Cut(file.compact(maxOwnPlaces, true), file.Path+":")
		remarks = append(remarks, "also on "+text.Plural(len(file.References), "line")+" of its own file: "+places)
	}
	if a.Hidden > 0 {
		remarks = append(remarks, text.Plural(a.Hidden, "excluded file")+" counted but not shown: "+next.ListOverlays.String())
	}
	if a.hasNamesakes() {
		remarks = append(remarks, "these namesakes are counted together; file_path or Owner.name picks one")
	}
	if a.found.TestNamesakes > 0 {
		remarks = append(remarks, "left out: "+text.Plural(a.found.TestNamesakes, "namesake")+" in tests; file_path picks one")
	}
	if slices.ContainsFunc(a.found.Definitions, func(d binding.Definition) bool { return d.Exported }) {
		remarks = append(remarks, "exported: callers outside this project are unseen")
	}
	return remarks
}
