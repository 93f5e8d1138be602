package workflow

import (
	"fmt"
	"slices"
	"strings"

	"pith/internal/base/git"
	"pith/internal/base/source"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/text"
	"pith/internal/find/bugscan"
	"pith/internal/find/changes"
	"pith/internal/find/impact"
	"pith/internal/tool"
)

func reviewChanges(r *run) error {
	changed, err := r.changes()
	if err != nil {
		return err
	}
	if strings.TrimSpace(r.Scope) != "" && len(r.paths) == 0 {
		r.call.Notice("scope names no path, so every change is reviewed; a branch to compare with goes in base")
	}
	r.add("changes", changed)
	if len(changed.Files) > 0 {
		r.add("broken imports", r.brokenImports(changed.Files))
		r.add("callers and tests", r.callers(changed.Files))
		r.add("suspicious patterns", r.suspicious(changed.Files))
	}
	return nil
}

// changes is compress's diff, which for a clean tree would give the last commit.
func (r *run) changes() (*changes.Result, error) {
	if err := r.call.CanUse("compress"); err != nil {
		return nil, err
	}
	query := changes.Query{Base: r.Base}
	if len(r.paths) == 1 && !strings.Contains(r.paths[0], "*") {
		query.Path = r.paths[0]
	}
	changed, err := changes.Compare(r.ctx, r.call.Files(), query)
	if err == nil {
		changed.Files = slices.DeleteFunc(changed.Files, func(file changes.File) bool { return !r.inScope(file.Path) })
	}
	return changed, err
}

// brokenImports lists what still imports a file that was moved or deleted.
func (r *run) brokenImports(files []changes.File) tool.Result {
	gone := map[string]string{}
	for _, file := range files {
		if file.Change == git.Deleted {
			gone[file.Path] = ""
		} else if file.From != "" {
			gone[file.From] = file.Path
		}
	}
	if len(gone) == 0 {
		return nil
	}
	view, err := r.call.View(r.ctx)
	if err != nil {
		return tool.Message{Text: err.Error()}
	}
	found, hidden := lines{how: "raise max_tokens"}, 0
	for _, stranded := range r.call.Project.Imports().BrokenImports(r.ctx, view, gone) {
		if view.Overlays.Hidden(stranded.Path) {
			hidden++
		} else {
			found.Lines = append(found.Lines, stranded.String())
		}
	}
	if hidden > 0 {
		found.Lines = append(found.Lines, text.Plural(hidden, "import")+" in excluded files")
	}
	return found
}

// edited is a changed symbol that other code may use.
type edited struct {
	changes.Symbol
	path string
}

// editedSymbols puts first those that can break a caller.
func editedSymbols(files []changes.File) (symbols []edited) {
	for _, file := range files {
		for _, symbol := range file.Symbols {
			if symbol.Name != "" && symbol.Kind != decl.Heading && symbol.Kind != decl.Key && !source.IsTest(file.Path) {
				symbols = append(symbols, edited{symbol, file.Path})
			}
		}
	}
	danger := func(symbol edited) int {
		switch {
		case symbol.Change == git.Deleted || symbol.OldName != "" || symbol.OldSignature != "":
			return 2
		case symbol.Change != git.Added:
			return 1
		}
		return 0
	}
	slices.SortStableFunc(symbols, func(a, b edited) int { return danger(b) - danger(a) })
	return symbols
}

func (r *run) callers(files []changes.File) tool.Result {
	const mostSymbols = 20
	if err := r.call.CanUse("impact"); err != nil {
		return tool.Message{Text: err.Error()}
	}
	found := lines{how: "impact target=SYMBOL"}
	var commands []string
	for _, symbol := range first(r, editedSymbols(files), mostSymbols, "changed symbols were followed to their callers") {
		if symbol.OldName != "" && symbol.OldName != symbol.Name {
			found.Lines = append(found.Lines, r.usersOfRemoved(symbol.OldName, "renamed"))
		}
		if symbol.Change == git.Deleted {
			found.Lines = append(found.Lines, r.usersOfRemoved(symbol.Name, "deleted"))
			continue
		}
		if report, ok := r.impactOf(symbol.Name, symbol.path); ok {
			found.Lines = append(found.Lines, symbol.Name+": risk "+report.Risk+"; "+usersOf(report))
			commands = append(commands, report.TestCommands...)
		} else {
			found.Lines = append(found.Lines, symbol.Name+": not followed; impact says why")
		}
	}
	slices.Sort(commands)
	for _, command := range slices.Compact(commands) {
		found.Lines = append(found.Lines, "run: "+command)
	}
	return found
}

func (r *run) impactOf(symbol, path string) (*impact.Report, bool) {
	report, ok := r.invoke("impact", args{"target": symbol, "file_path": path}).(*impact.Report)
	return report, ok
}

// usersOfRemoved asks by the last part of the name, as the whole is defined no more.
func (r *run) usersOfRemoved(name, how string) string {
	report, ok := r.invoke("impact", args{"target": name[strings.LastIndexByte(name, '.')+1:]}).(*impact.Report)
	if !ok {
		return name + " (" + how + "): no use is left"
	}
	return name + " (" + how + "), and its name is still in use; " + usersOf(report)
}

// usersOf is an impact report in a line.
func usersOf(report *impact.Report) string {
	line := "callers: " + places(slices.Concat(report.Files, report.Own, report.Unlisted)) + "; tests: " + places(report.Tests)
	if report.Hidden > 0 {
		line += "; " + text.Plural(report.Hidden, "excluded file")
	}
	return line
}

func places(files []impact.File) string {
	const most = 5
	var named []string
	for _, file := range files {
		for _, reference := range file.References {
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

// suspicious keeps to the changed symbols, so that old findings do not bury new.
func (r *run) suspicious(files []changes.File) tool.Result {
	found := lines{how: "compress mode=bug_scan"}
	for _, file := range files {
		document, err := r.call.Files().Load(r.ctx, file.Path)
		if err != nil {
			continue // deleted, or not text
		}
		for _, finding := range bugscan.Scan(document) {
			line := strings.TrimSpace(string(document.Lines.Line(finding.Line)))
			if file.Change == git.Added || slices.ContainsFunc(file.Symbols, func(symbol changes.Symbol) bool {
				inside := symbol.Name != "" && symbol.Start <= finding.Line && finding.Line <= symbol.End
				return symbol.Change != git.Deleted && (inside || strings.Contains(symbol.Diff, line))
			}) {
				found.Lines = append(found.Lines, fmt.Sprintf("%s:%d %s: %s", finding.Path, finding.Line, finding.Rule, finding.Reason))
			}
		}
	}
	if len(found.Lines) == 0 {
		found.Lines = []string{"none in the changed code"}
	}
	return found
}
