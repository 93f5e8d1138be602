package imports

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"pith/internal/base/source"
	"pith/internal/base/syntax"
)

// BrokenImport is an import of a file that is no longer there.
type BrokenImport struct {
	Path string
	Line int
	Gone string
}

func (s BrokenImport) String() string {
	return fmt.Sprintf("%s:%d still imports %s", s.Path, s.Line, s.Gone)
}

// BrokenImports lists the imports that led to files which are gone, by path. Gone
// gives each one's new path, or "" if it was deleted.
func (c *Cache) BrokenImports(ctx context.Context, view *source.View, gone map[string]string) (broken []BrokenImport) {
	now, before := c.Resolver(ctx, view), c.Resolver(ctx, view)
	before.paths = slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Clone(now.paths), maps.Keys(gone)))))
	headers, _ := c.skimAll(ctx, view, now.paths) // fails only once the call is cancelled
	for i, from := range now.paths {
		isGone := func(file string) bool { _, found := gone[file]; return found && !now.exists(file) }
		if !slices.ContainsFunc(headers[i].imports, func(statement syntax.Import) bool { return slices.ContainsFunc(before.Files(from, statement), isGone) }) {
			continue
		}
		for _, statement := range before.Statements(from) {
			was, is := before.Files(from, statement), now.Files(from, statement)
			at := slices.IndexFunc(was, isGone)
			// A Go package that has lost some of its files is still there.
			shrank := len(is) > 0 && Family(now.language(from)) == "go"
			if at >= 0 && !shrank && !slices.Contains(is, gone[was[at]]) {
				broken = append(broken, BrokenImport{from, statement.Line, was[at]})
			}
		}
	}
	return broken
}
