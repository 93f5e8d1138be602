package baseline

import (
	"bytes"
	"context"
	"strings"

	"pith/internal/base/syntax"
	"pith/internal/base/syntax/decl"
	"pith/internal/base/text"
	"pith/internal/find/imports"
)

const (
	maxHeadBytes   = 200
	maxImportLines = 200
	maxSharedBytes = 1000
)

// An item is a symbol or a dependency of one version of a file.
type item struct {
	Change
	// content is what has to differ for the item to have changed: its text
	// without the members that are items of their own, and any value that its place gives it.
	content string
	// code is the content from the line of its name on, without the doc comment.
	code      string
	signature string
}

func itemsOf(ctx context.Context, tree Tree, path string, source []byte) ([]item, error) {
	outline, err := tree.Parse(ctx, path, source)
	if err != nil {
		return nil, err
	}
	lines := text.NewLines(source)
	items := dependencies(path, outline, lines)
	tracked := make([]bool, len(outline.Symbols))
	members := make([][]*syntax.Symbol, len(outline.Symbols))
	for i := range outline.Symbols {
		symbol := &outline.Symbols[i]
		tracked[i] = symbol.Parent < 0 || tracked[symbol.Parent] && standsAlone(symbol.Kind, outline.Symbols[symbol.Parent].Kind)
		if tracked[i] && symbol.Parent >= 0 {
			members[symbol.Parent] = append(members[symbol.Parent], symbol)
		}
	}
	for i, symbol := range outline.Symbols {
		// A cell's name is its place, which a new cell above it changes.
		if !tracked[i] || symbol.Kind == decl.Cell {
			continue
		}
		items = append(items, item{
			Change: Change{
				Source: symbolSource, Kind: symbol.Kind, Name: symbol.Name, Qualified: symbol.Qualified, Path: path, Line: symbol.Line,
				Head: head(lines, symbol.Line), Text: symbolText(source, lines, symbol),
			},
			signature: symbol.Signature,
			content:   ownText(source, symbol.StartByte, symbol.EndByte, members[i]) + symbol.Implied,
			code:      ownText(source, max(lines.Offset(symbol.Line), symbol.StartByte), symbol.EndByte, members[i]),
		})
	}
	return items, nil
}

// standsAlone reports whether a member is followed apart from its parent. A
// field is part of its type, and a local function part of its function.
func standsAlone(kind, parent string) bool {
	if parent == decl.Namespace || parent == decl.Module || parent == decl.Cell || parent == decl.Suite {
		return true
	}
	return !decl.IsCallable(parent) && (decl.IsCallable(kind) || decl.HasMembers(kind) || kind == decl.Heading)
}

// ownText is a span without its members. Line endings, and what only separates
// the members, do not count.
func ownText(source []byte, start, end int, members []*syntax.Symbol) string {
	const separators = " \t\r\n,;"
	var own strings.Builder
	for _, member := range members {
		if member.StartByte >= start && member.EndByte <= end {
			own.Write(bytes.Trim(source[start:member.StartByte], separators))
			start = member.EndByte
		}
	}
	own.Write(bytes.Trim(source[min(start, end):end], separators))
	return strings.ReplaceAll(own.String(), "\r\n", "\n")
}

func dependencies(path string, outline *syntax.Outline, lines text.Lines) []item {
	var items []item
	seen := map[string]bool{}
	for _, imported := range outline.Imports {
		for _, name := range importedNames(imported, imports.Separator(outline.Language)) {
			if seen[name] {
				continue
			}
			seen[name] = true
			items = append(items, item{Change: Change{
				Source: dependencySource, Kind: "import", Name: name, Qualified: name, Path: path, Line: imported.Line,
				Head: head(lines, imported.Line), Text: spanText(lines, imported.Line, statementEnd(lines, imported.Line)),
			}})
		}
	}
	return items
}

// importedNames is an import's module. Where what it takes from the module may
// be a module itself, as in std::fmt, each of those counts.
func importedNames(imported syntax.Import, separator string) []string {
	if separator == "" || len(imported.Names) == 0 {
		return []string{imported.Path}
	}
	prefix := imported.Path
	if prefix != "" && !strings.HasSuffix(prefix, separator) {
		prefix += separator
	}
	names := make([]string, len(imported.Names))
	for i, taken := range imported.Names {
		names[i] = prefix + taken.Name
	}
	return names
}

// statementEnd is the line on which the brackets opened on the first one close.
func statementEnd(lines text.Lines, first int) int {
	open := 0
	for number := first; number <= min(lines.Count(), first+maxImportLines); number++ {
		line := string(lines.Line(number))
		if open += strings.Count(line, "(") + strings.Count(line, "{") - strings.Count(line, ")") - strings.Count(line, "}"); open <= 0 {
			return number
		}
	}
	return first
}

func head(lines text.Lines, line int) string {
	whole := bytes.TrimSpace(lines.Line(line))
	return text.Shorten(string(whole[:min(len(whole), 8*maxHeadBytes)]), maxHeadBytes)
}

// symbolText is a symbol's lines, unless much else is on them, as in a minified file.
func symbolText(source []byte, lines text.Lines, symbol syntax.Symbol) string {
	if len(lines.Span(symbol.Start, symbol.End)) > symbol.EndByte-symbol.StartByte+maxSharedBytes {
		return string(source[symbol.StartByte:symbol.EndByte])
	}
	return spanText(lines, symbol.Start, symbol.End)
}

func spanText(lines text.Lines, first, last int) string {
	return strings.TrimRight(string(lines.Span(first, last)), "\r\n")
}
