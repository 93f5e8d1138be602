// Package review says what a set of changes may have broken: imports, callers
// and patterns that are often bugs. It never runs anything.
package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/git"
	"pith/internal/base/next"
	"pith/internal/base/source"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/text"
	"pith/internal/find/bugscan"
	"pith/internal/find/changes"
	"pith/internal/find/impact"
	"pith/internal/find/imports"
)

// BrokenImports lists what still imports a file that was moved or deleted.
func BrokenImports(ctx context.Context, viewOf func(context.Context) (*source.View, error), graph *imports.Cache, files []changes.File) (lines []string, err error) {
	gone := map[string]string{}
	for _, file := range files {
		if file.Change == git.Deleted {
			gone[file.Path] = ""
		} else if file.From != "" {
			gone[file.From] = file.Path
		}
	}
	if len(gone) == 0 {
		return nil, nil
	}
	view, err := viewOf(ctx)
	if err != nil {
		return nil, err
	}
	hidden := 0
	for _, broken := range graph.BrokenImports(ctx, view, gone) {
		if view.Overlays.Hidden(broken.Path) {
			hidden++
		} else {
			lines = append(lines, broken.String())
		}
	}
	if hidden > 0 {
		lines = append(lines, text.Plural(hidden, "import")+" in excluded files")
	}
	return lines, nil
}

// Edited is a changed symbol that other code may use.
type Edited struct {
	changes.Symbol
	path string
}

// EditedSymbols puts first those that can break a caller.
func EditedSymbols(files []changes.File) (symbols []Edited) {
	for _, file := range files {
		for _, symbol := range file.Symbols {
			if symbol.Name != "" && symbol.Kind != decl.Heading && symbol.Kind != decl.Key && !source.IsTest(file.Path) && !file.Generated && !symbol.OnlyComments() {
				symbols = append(symbols, Edited{symbol, file.Path})
			}
		}
	}
	danger := func(symbol Edited) int {
		switch {
		case symbol.Change == git.Deleted || symbol.OldName != "" || symbol.OldSignature != "":
			return 2
		case symbol.Change != git.Added:
			return 1
		}
		return 0
	}
	slices.SortStableFunc(symbols, func(a, b Edited) int { return danger(b) - danger(a) })
	return symbols
}

// ImpactFunc gives the impact of a symbol, in its defining file. With no path, the symbol was removed.
// It gives no report for a name that nothing defines or uses.
type ImpactFunc func(symbol, path string) (*impact.Report, error)

// Followed is a changed symbol with what uses it. A renamed one is followed under both names.
type Followed struct {
	Name   string   `json:"name"`
	Path   string   `json:"path"`
	Change git.Kind `json:"change"`
	// Gone says that the name is defined no more, so that each use that is left is broken.
	Gone bool `json:"gone,omitempty"`
	// Impact is nil if the name is gone and unused, or if it could not be followed.
	Impact *impact.Report `json:"impact,omitempty"`
	Error  string         `json:"error,omitempty"`
}

func follow(symbols []Edited, impactOf ImpactFunc) (all []Followed) {
	add := func(symbol Edited, name string, isGone bool) {
		followed, path := Followed{Name: name, Path: symbol.path, Change: symbol.Change, Gone: isGone}, symbol.path
		if isGone {
			path = ""
		}
		var err error
		if followed.Impact, err = impactOf(name, path); err != nil {
			followed.Error = err.Error()
		} else if followed.Impact == nil && !isGone {
			followed.Error = next.Impact.String() + " says why"
		}
		all = append(all, followed)
	}
	for _, symbol := range symbols {
		if symbol.OldName != "" && symbol.OldName != symbol.Name {
			add(symbol, symbol.OldName, true)
		}
		add(symbol, symbol.Name, symbol.Change == git.Deleted)
	}
	return all
}

func (f Followed) line() string {
	name := f.Name
	if f.Gone && f.Change == git.Deleted {
		name += " (deleted)"
	} else if f.Gone {
		name += " (renamed)"
	}
	switch {
	case f.Error != "":
		return name + ": not followed: " + f.Error
	case f.Impact == nil:
		return name + ": no use is left"
	case f.Gone:
		return name + ", and its name is still in use; " + UsersOf(f.Impact)
	}
	return name + ": risk " + f.Impact.Risk + "; " + UsersOf(f.Impact)
}

// Callers gives a line on the users of each symbol, and then the commands that
// run their tests.
func Callers(symbols []Edited, impactOf ImpactFunc) (lines []string) {
	var commands []string
	for _, followed := range follow(symbols, impactOf) {
		if lines = append(lines, followed.line()); followed.Impact != nil && !followed.Gone {
			commands = append(commands, followed.Impact.TestCommands...)
		}
	}
	slices.Sort(commands)
	for _, command := range slices.Compact(commands) {
		lines = append(lines, "run: "+command)
	}
	return lines
}

// UsersOf is an impact report in a line.
func UsersOf(report *impact.Report) string {
	line := "callers: " + places(slices.Concat(report.Files, report.Own, report.Unlisted)) + "; tests: " + testsOf(report)
	if len(report.Implementations) > 0 {
		line += "; " + text.Plural(len(report.Implementations), "implementation")
	}
	if report.Hidden > 0 {
		line += "; " + text.Plural(report.Hidden, "excluded file")
	}
	return line
}

func testsOf(report *impact.Report) string {
	direct := places(report.Tests)
	at := slices.IndexFunc(report.Reaching, func(test impact.Test) bool { return test.Depth > 1 })
	switch {
	case at < 0 && len(report.Tests) == 0 && len(report.Reaching) == 0 && !report.TestsComplete:
		return "none found"
	case len(report.Tests) == 0 && len(report.Reaching) > 0:
		nearest := report.Reaching[0]
		direct = strings.TrimSpace(fmt.Sprintf("%s:%d %s", nearest.Path, nearest.Line, nearest.Name))
		if len(report.Reaching) > 1 {
			direct += fmt.Sprintf(" and %d more", len(report.Reaching)-1)
		}
		if at == 0 {
			direct += ", through its callers"
		}
	case at >= 0:
		direct += fmt.Sprintf(", and %d through its callers", len(report.Reaching)-at)
	}
	return direct
}

func places(files []impact.File) string {
	const most = 5
	var named []string
	for _, file := range files {
		for _, reference := range file.References {
			if reference.Role == impact.Implementation {
				continue
			}
			place := strings.TrimSpace(fmt.Sprintf("%s:%d %s", file.Path, reference.Line, reference.Symbol))
			if !reference.Certain {
				place += " (possible)"
			}
			// A line outside any symbol is an import, unless the file has no other.
			if reference.Symbol != "" || !slices.ContainsFunc(file.References, func(other impact.Reference) bool { return other.Symbol != "" }) {
				named = append(named, place)
			}
		}
	}
	switch {
	case len(named) == 0:
		return "none"
	case len(named) > most:
		return fmt.Sprintf("%s and %d more", strings.Join(named[:most], ", "), len(named)-most)
	}
	return strings.Join(named, ", ")
}

// Suspicious keeps to the changed symbols, so that old findings do not bury new.
func Suspicious(ctx context.Context, texts *source.Files, files []changes.File) (lines []string) {
	unscanned := 0
	for _, file := range files {
		if file.Generated {
			unscanned++
			continue
		}
		document, err := texts.Load(ctx, file.Path)
		if err != nil {
			continue // deleted, or not text
		}
		for _, finding := range bugscan.Scan(document) {
			line := strings.TrimSpace(string(document.Lines.Line(finding.Line)))
			if file.Change == git.Added || slices.ContainsFunc(file.Symbols, func(symbol changes.Symbol) bool {
				inside := symbol.Name != "" && symbol.Start <= finding.Line && finding.Line <= symbol.End
				return symbol.Change != git.Deleted && (inside || strings.Contains(symbol.Diff, line))
			}) {
				lines = append(lines, fmt.Sprintf("%s:%d %s: %s", finding.Path, finding.Line, finding.Rule, finding.Reason))
			}
		}
	}
	if len(lines) == 0 {
		lines = []string{"none in the changed code"}
	}
	if unscanned > 0 {
		lines = append(lines, text.Plural(unscanned, "generated file")+" not scanned")
	}
	return lines
}
