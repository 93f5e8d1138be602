package architecture

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/text"
	"pith/internal/find/imports"
)

// EntryPoint is a place where a program starts.
type EntryPoint struct {
	Path string `json:"path"`
	Line int    `json:"line,omitempty"`
	What string `json:"what"`

	reach int
}

func (e EntryPoint) String() string {
	if e.Line == 0 {
		return e.Path + " " + e.What
	}
	return fmt.Sprintf("%s:%d %s", e.Path, e.Line, e.What)
}

var mainLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(func main\(\)|(pub )?(async )?fn main\(|(suspend )?fun main\(|def main\(args: Array|@main\b|` +
		`(int |void |Future<void> )?main ?\((void|int |List|\) *(async *)?\{)|(\w+ )*static (async )?\S+ [mM]ain\(|if __name__ ?== ?|if \(require\.main === module)`)
})

// entryPoints puts first those that manifests declare, then the programs that import the most.
func entryPoints(view *source.View, graph *imports.Graph, files []string) []EntryPoint {
	declared, programs := []EntryPoint{}, []EntryPoint(nil)
	for _, file := range files {
		declared = append(declared, manifestEntries(view, file)...)
	}
	holders := slices.Concat(view.FilesWith("main"), view.FilesWith("Main"), view.FilesWith("__main__"))
	slices.Sort(holders)
	for _, file := range among(slices.Compact(holders), files) {
		if line := mainIn(view, file); line > 0 {
			programs = append(programs, EntryPoint{file, line, "main", len(graph.Imports[file])})
		}
	}
	isExample := func(e EntryPoint) int { return int(source.RoleOf(e.Path) & source.Example) }
	slices.SortStableFunc(programs, func(a, b EntryPoint) int { return cmp.Or(isExample(a)-isExample(b), b.reach-a.reach) })
	return append(declared, programs...)
}

func mainIn(view *source.View, file string) int {
	content, err := view.Text(file)
	language := syntax.Detect(file, content)
	if err != nil || language == "" || language == "markdown" {
		return 0
	}
	number := 0
	code := syntax.Mask(language, content)
	// A generator that a build tag keeps out is no part of the product.
	if language == "go" && (bytes.Contains(content, []byte("//go:build ignore")) || !bytes.Contains(code, []byte("package main"))) {
		return 0
	}
	for line := range bytes.Lines(code) {
		if number++; (bytes.Contains(line, []byte("ain")) || bytes.Contains(line, []byte("__name__"))) && mainLine().Match(line) {
			return number
		}
	}
	return 0
}

func manifestEntries(view *source.View, file string) (entries []EntryPoint) {
	targets := map[string]string{}
	switch name := path.Base(file); name {
	case "package.json":
		var manifest struct {
			Main    string
			Bin     any
			Scripts struct{ Start string }
		}
		content, _ := view.Text(file)
		_ = json.Unmarshal(content, &manifest) // a broken manifest declares nothing
		targets["main"], targets["start"] = manifest.Main, manifest.Scripts.Start
		targets["bin"], _ = manifest.Bin.(string)
		commands, _ := manifest.Bin.(map[string]any)
		for command, target := range commands {
			targets["bin "+command], _ = target.(string)
		}
	case "pyproject.toml":
		var manifest struct {
			Project struct{ Scripts map[string]string }
		}
		content, _ := view.Text(file)
		_ = toml.Unmarshal(content, &manifest)
		for command, target := range manifest.Project.Scripts {
			targets["script "+command] = target
		}
	case "wsgi.py", "asgi.py":
		if content, _ := view.Text(file); bytes.Contains(content, []byte("\napplication =")) {
			return []EntryPoint{{Path: file, What: "application"}}
		}
	case "__main__.py", "config.ru", "Program.cs", "main.swift": // the whole file is the program
		if mainIn(view, file) == 0 {
			return []EntryPoint{{Path: file, What: "main"}}
		}
	}
	for _, what := range slices.Sorted(maps.Keys(targets)) {
		if target := targets[what]; target != "" {
			entries = append(entries, EntryPoint{Path: file, What: what + ": " + text.OneLine(target)})
		}
	}
	return entries
}
