package overview

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/words"
)

// ofFolder takes a manifest's description, else the package's doc comment, else
// the start of a README, else the main names of the heaviest files.
func (n notes) ofFolder(ctx context.Context, folder *node) *note {
	for _, find := range []func(context.Context, *node) []string{n.description, n.packageDoc, n.readme} {
		if words := find(ctx, folder); len(words) > 0 {
			return &note{words: words, isDoc: true}
		}
	}
	return &note{words: n.leadingNames(ctx, folder)}
}

func (n notes) leadingNames(ctx context.Context, folder *node) []string {
	// A stray file must not speak for a folder that is mostly subfolders.
	const leastShare = 0.02
	var heaviest [][]syntax.Symbol
	for _, child := range folder.children {
		if child.isCode() && child.weight >= leastShare*folder.weight && len(heaviest) < mostMainNames {
			heaviest = append(heaviest, slices.DeleteFunc(n.of(ctx, child).symbols, isMember))
		}
	}
	var leading []syntax.Symbol
	for rank := range 2 {
		for _, symbols := range heaviest {
			if rank < len(symbols) && symbols[rank].Exported {
				leading = append(leading, symbols[rank])
			}
		}
	}
	return mainNames(leading)
}

// text is that of a file in folder, or nil if the agent may not see one.
func (n notes) text(folder *node, name string) []byte {
	file := path.Join(folder.path, name)
	if _, indexed := n.view.File(file); !indexed {
		return nil
	}
	content, _ := n.view.Text(file)
	return content
}

var descriptionLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^\s{0,4}"?description"?\s*[:=]\s*"((?:[^"\\\n]|\\.)+)"`)
})

func (n notes) description(_ context.Context, folder *node) []string {
	for _, manifest := range []string{"package.json", "Cargo.toml", "pyproject.toml", "composer.json"} {
		if found := descriptionLine().FindSubmatch(n.text(folder, manifest)); found != nil {
			var description string
			if json.Unmarshal([]byte(`"`+string(found[1])+`"`), &description) == nil { // TOML escapes as JSON does
				return summary(description, "")
			}
		}
	}
	return nil
}

func (n notes) packageDoc(ctx context.Context, folder *node) []string {
	name := path.Base(folder.path)
	files := slices.Concat([]string{"doc.go", "src/lib.rs", "package-info.java"}, gateways)
	wellKnown := len(files)
	for _, child := range folder.children {
		if child.language == "go" && !source.IsTest(child.path) {
			files = append(files, path.Base(child.path))
		}
	}
	for i, file := range files {
		// Any file of a Go package may hold its doc, just above the package clause.
		content := n.text(folder, file)
		above, _, _ := bytes.Cut(content, []byte("\npackage "))
		if content == nil || i >= wellKnown && bytes.HasSuffix(above, []byte("\n")) {
			continue
		}
		outline, err := n.view.Parser.Outline(ctx, path.Join(folder.path, file), content)
		if err != nil || isBoilerplate(outline.Doc) {
			continue
		}
		opening, _, _ := strings.Cut(outline.Doc, " ")
		if outline.Doc != "" && (i < wellKnown || words.Among(opening, "Package Command") || strings.EqualFold(opening, name)) {
			return summary(outline.Doc, cmp.Or(strings.TrimSuffix(outline.Package, "main"), name))
		}
	}
	return nil
}

// readme gives the first paragraph that is prose.
func (n notes) readme(_ context.Context, folder *node) []string {
	content := strings.ReplaceAll(string(n.text(folder, "README.md")), "\r\n", "\n")
	for paragraph := range strings.SplitSeq(content, "\n\n") {
		if paragraph = strings.TrimSpace(paragraph); strings.HasPrefix(paragraph, "#") {
			_, paragraph, _ = strings.Cut(paragraph, "\n")
		}
		if paragraph != "" && !strings.ContainsAny(paragraph[:1], "<[!|`-*>=") && !isBoilerplate(paragraph) {
			return summary(paragraph, "")
		}
	}
	return nil
}
