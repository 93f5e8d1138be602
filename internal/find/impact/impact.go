// Package impact says what a change to a symbol would reach, and how risky that
// is. It never calls a change safe while it knows of a place that it did not check.
package impact

import (
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/index"
	"pith/internal/base/next"
	"pith/internal/base/secret"
	"pith/internal/base/source"
	"pith/internal/base/text"
	"pith/internal/base/workspace"
	"pith/internal/find/references"
	"pith/internal/find/scope"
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
	// TestCommands run just the tests that use the symbol.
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
}

// Definition is where the target is defined.
type Definition struct {
	Path  string `json:"path"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	Name  string `json:"name"`
	Kind  string `json:"kind"`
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
}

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
	view           *source.View
	hiddenMentions int
	tests          []references.File
}

// Assess turns references into a report.
func Assess(view *source.View, found *references.Result, options Options) *Report {
	report := &Report{Target: options.Target, Method: options.Method, Notes: options.Notes, Definitions: []Definition{}, Files: []File{}, Tests: []File{}}
	a := analyzer{Report: report, Options: options, view: view}
	own := map[string]bool{}
	for _, definition := range found.Definitions {
		own[definition.File.Path] = true
		report.Definitions = append(report.Definitions, Definition{definition.File.Path, definition.Start, definition.End, definition.Qualified, definition.Kind})
	}
	for _, file := range found.Files {
		a.add(file, own[file.Path])
	}
	for _, files := range [][]File{report.Files, report.Tests} {
		slices.SortStableFunc(files, func(x, y File) int { return x.urgency() - y.urgency() })
	}
	report.OtherFiles = len(report.Files) + len(report.Tests) + report.Hidden
	report.TestCommands = testCommands(view, a.tests)
	doubts := a.doubts(found)
	if report.Risk = riskOf(report.OtherFiles); report.Risk == Safe && len(doubts) > 0 {
		report.Risk = Unknown
	}
	report.Notes = slices.Concat(report.Notes, doubts, a.remarks(found))
	return report
}

func riskOf(otherFiles int) string {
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
	strongest := references.Declaration // such as a prototype, which must change too
	if isOwn {
		strongest = references.Certain
	}
	uses := a.pick(file, strongest, references.Possible)
	mentions := a.pick(file, references.InString, references.InString)
	if a.view.Overlays.Hidden(file.Path) {
		a.Hidden += len(uses)
		a.hiddenMentions += len(mentions)
		return
	}
	a.Mentions = append(a.Mentions, mentions...)
	if len(uses) == 0 {
		if !isOwn {
			a.Comments = append(a.Comments, a.pick(file, references.InComment, references.InComment)...)
		}
		return
	}
	isTest := source.IsTest(file.Path)
	switch {
	case isOwn && a.DefiningFile != "":
		a.Unlisted = append(a.Unlisted, uses...)
	case isOwn:
		a.Own = append(a.Own, uses...)
	case isTest:
		a.Tests = append(a.Tests, uses...)
	default:
		a.Files = append(a.Files, uses...)
	}
	if isTest || file.Family == "rust" { // Rust keeps tests beside the code
		a.tests = append(a.tests, file)
	}
}

// pick lists a file with its references of some kinds, one a line, or lists nothing.
func (a *analyzer) pick(file references.File, strongest, weakest references.Kind) []File {
	picked := File{Path: file.Path, Uncommitted: a.Uncommitted[file.Path], flag: a.view.Overlays.Flag(file.Path)}
	for _, found := range file.References {
		if found.Kind < strongest || found.Kind > weakest {
			continue
		}
		reference := Reference{Line: found.Line, Certain: found.Kind <= references.Certain}
		picked.Certain = picked.Certain || reference.Certain
		if last := len(picked.References) - 1; last >= 0 && picked.References[last].Line == found.Line {
			picked.References[last].Certain = picked.References[last].Certain || reference.Certain
			continue
		}
		if found.Enclosing != nil {
			reference.Symbol = found.Enclosing.Qualified
		}
		if found.Kind <= references.Possible && len(picked.References) < maxQuotedLines {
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
func (a *analyzer) doubts(found *references.Result) (doubts []string) {
	if len(found.Definitions) == 0 {
		doubts = append(doubts, "no definition was found, so every use of the name is listed as possible")
	}
	if mentions := len(a.Mentions) + a.hiddenMentions; mentions > 0 && a.OtherFiles == 0 {
		doubts = append(doubts, "the name is in strings or config in "+text.Plural(mentions, "file")+": check for uses by name")
	}
	skipped := slices.DeleteFunc(slices.Clone(a.view.Skipped()), func(skip index.Skip) bool { return skip.Reason == workspace.Binary })
	if len(skipped) > 0 {
		doubts = append(doubts, fmt.Sprintf("skipped %s: %s", skipped, next.Status.With("view", "health")))
	}
	if len(found.Unread) > 0 {
		doubts = append(doubts, "could not read or outline "+text.Plural(len(found.Unread), "file")+" with the name: "+next.Search.Action("exact").String())
	}
	if reason := found.UnnamedUse(); reason != "" {
		doubts = append(doubts, reason)
	} else if a.OtherFiles == 0 {
		doubts = append(doubts, a.faintDoubts(found)...)
	}
	return doubts
}

// faintDoubts hold for many symbols, so they are told only where they stand in the way of Safe.
func (a *analyzer) faintDoubts(found *references.Result) (doubts []string) {
	if reason := found.PossibleUnnamedUse(); reason != "" {
		doubts = append(doubts, reason)
	}
	if len(a.Own) > 0 && slices.ContainsFunc(found.Definitions, func(d scope.Definition) bool { return d.File != found.Definitions[0].File }) {
		doubts = append(doubts, "several files define the name, and one may use another's")
	}
	elsewhere := slices.DeleteFunc(slices.Clone(found.RuledOut), func(place references.Place) bool {
		return slices.ContainsFunc(found.Definitions, func(d scope.Definition) bool { return d.File.Path == place.Path })
	})
	if len(elsewhere) == 0 {
		return doubts
	}
	doubt := "only a declared type or an outside import rules out " + text.Plural(len(elsewhere), "use") + " of the name"
	if at := slices.IndexFunc(elsewhere, func(place references.Place) bool { return !a.view.Overlays.Hidden(place.Path) }); at >= 0 {
		doubt += fmt.Sprintf(", as at %s:%d", elsewhere[at].Path, elsewhere[at].Line)
	}
	return append(doubts, doubt)
}

func (a *analyzer) remarks(found *references.Result) (remarks []string) {
	for _, file := range a.Unlisted {
		remarks = append(remarks, "also on "+text.Plural(len(file.References), "line")+" of its own file")
	}
	if a.Hidden > 0 {
		remarks = append(remarks, text.Plural(a.Hidden, "excluded file")+" counted but not shown: "+next.ListOverlays.String())
	}
	if slices.ContainsFunc(found.Definitions, func(d scope.Definition) bool { return !d.Same(found.Definitions[0]) }) {
		remarks = append(remarks, "these namesakes are counted together; file_path or Owner.name picks one")
	}
	if slices.ContainsFunc(found.Definitions, func(d scope.Definition) bool { return d.Exported }) {
		remarks = append(remarks, "exported: callers outside this project are unseen")
	}
	return remarks
}
