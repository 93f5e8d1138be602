package imports

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"pith/internal/base/source"
	"pith/internal/base/syntax"
	"pith/internal/base/text"
	"pith/internal/base/workspace"
)

// maxUnsearchedBytes is the size of the largest skipped file that is looked through for a word.
const maxUnsearchedBytes = 32 << 20

// SkippedWith describes the files of a family of languages that the index passes over, and in whose text count finds something.
func SkippedWith(view *source.View, family string, count func(content []byte) int) (files []string) {
	for _, skip := range view.Skipped() {
		if skip.Reason == workspace.Symlink || skip.Reason == workspace.Special || Family(syntax.Detect(skip.Path, nil)) != family {
			continue
		}
		var content []byte
		info, err := view.Workspace.Stat(skip.Path)
		if err == nil && info.Size() <= maxUnsearchedBytes {
			content, err = view.Unfiltered().Bytes(skip.Path)
		}
		if decoded, _, isText := text.Decode(content); isText {
			content = decoded
		}
		switch places := count(content); {
		case err != nil || info.Size() > maxUnsearchedBytes:
			files = append(files, fmt.Sprintf("%s (%s, and not read)", shownName(view, skip.Path), skip.Reason))
		case places > 0:
			files = append(files, fmt.Sprintf("%s (%s, %s)", shownName(view, skip.Path), skip.Reason, text.Plural(places, "place")))
		}
	}
	return files
}

func shownName(view *source.View, file string) string {
	if source.NewFiles(view.Workspace, view.Parser, view.Overlays).Readable(file) != nil {
		return "an excluded file"
	}
	return file
}

// Unsearched names the files whose imports and uses cannot be known, and that hold a
// name which a file defines, or else the file's own. It is "" if there are none.
func Unsearched(view *source.View, file, name string) string {
	const mostNamed = 3
	family := Family(syntax.Detect(file, nil))
	if name == "" {
		name, _, _ = strings.Cut(path.Base(file), ".")
		if folder := path.Base(path.Dir(file)); folder != "." && (family == "go" || slices.Contains([]string{"index", "__init__", "mod"}, name)) {
			name = folder
		}
	}
	if family == "" || name == "" {
		return ""
	}
	files := SkippedWith(view, family, func(content []byte) int { return bytes.Count(content, []byte(name)) })
	for _, holder := range view.FilesWith(name) {
		if indexed, _ := view.File(holder); indexed.Size > syntax.MaxBytes && Family(view.Language(holder)) == family {
			files = append(files, shownName(view, holder)+" (too large to parse)")
		}
	}
	if len(files) == 0 {
		return ""
	}
	return "not searched, though they hold " + name + ": " + text.SomeOf(files, mostNamed)
}
