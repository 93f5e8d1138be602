package references

import (
	"bytes"
	"path"

	"pith/internal/find/scope"
)

// isCodeInMDX reports whether a place in an MDX page runs: an import or export,
// a component's tag, or an expression in braces. A fenced example does not.
func isCodeInMDX(file *scope.File, offset int) bool {
	if path.Ext(file.Path) != ".mdx" {
		return false
	}
	isFenced, paragraph, at := false, 0, 0
	for line := range bytes.Lines(file.Text[:offset]) {
		at += len(line)
		switch trimmed := bytes.TrimSpace(line); {
		case bytes.HasPrefix(trimmed, []byte("```")), bytes.HasPrefix(trimmed, []byte("~~~")):
			isFenced, paragraph = !isFenced, at
		case len(trimmed) == 0 && bytes.HasSuffix(line, []byte("\n")):
			paragraph = at
		}
	}
	before := file.Text[paragraph:offset]
	count := func(mark string) int { return bytes.Count(before, []byte(mark)) }
	if bytes.HasPrefix(before, []byte("import ")) || bytes.HasPrefix(before, []byte("export ")) {
		return !isFenced
	}
	return !isFenced && count("`")%2 == 0 && (bytes.HasSuffix(before, []byte("<")) || count("{") > count("}"))
}
