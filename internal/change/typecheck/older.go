package typecheck

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"pith/internal/base/safefile"
	"pith/internal/base/text"
	"pith/internal/base/words"
	"pith/internal/base/workspace"
)

// Base is the commit that a change is compared with.
type Base struct {
	Commit string
	// Differing is every path that differs from it, checked or not.
	Differing []string
	// MovedFrom gives the earlier path of each moved file.
	MovedFrom map[string]string
	// Text gives one of Differing as it was, and false if it did not exist.
	Text func(path string) ([]byte, bool)
	// Paths gives the project's files as they are now.
	Paths func() ([]string, error)
}

// sortOut parts the errors of the change from the older ones. In doubt, an error counts.
func (j *job) sortOut(ctx context.Context, found []Error) {
	canCompare := j.Base != nil && j.language.atBase != nil
	var earlier map[string]int
	if canCompare && slices.ContainsFunc(found, func(e Error) bool { return j.Blame(e) != Touched }) {
		var err error
		if earlier, err = j.errorsAtBase(ctx); err != nil {
			j.Note = fmt.Sprintf("some errors may be older: on the base commit, %s %v", j.Checker, err)
		}
	}
	keyOf := keys(j.text)
	for _, problem := range found {
		blame := j.Blame(problem)
		isOlder := j.language.atBase == nil && blame == Untouched
		if len(earlier) > 0 && blame != Touched {
			key := problem.Path
			if from, moved := j.Base.MovedFrom[key]; moved {
				key = from
			}
			key += keyOf(problem)
			earlier[key]--
			isOlder = earlier[key] >= 0
		}
		if isOlder {
			j.Older = append(j.Older, problem)
		} else {
			j.Errors = append(j.Errors, problem)
		}
	}
}

// keys knows an error by its message and its line's text, since a change moves lines.
func keys(read func(path string) []byte) func(Error) string {
	files := map[string]text.Lines{}
	return func(problem Error) string {
		lines, known := files[problem.Path]
		if !known {
			decoded, _, _ := text.Decode(read(problem.Path))
			lines = text.NewLines(decoded)
			files[problem.Path] = lines
		}
		return fmt.Sprintf("\n%s\n%x", problem.Message, xxh3.Hash(bytes.TrimSpace(lines.Line(problem.Line))))
	}
}

func (j *job) cacheFile(suffix string, keyParts ...any) string {
	return filepath.Join(j.CacheDir, "types", fmt.Sprintf("%x%s", xxh3.HashString(fmt.Sprint(keyParts...)), suffix))
}

// errorsAtBase counts the base commit's errors by key. The count is kept, as an
// agent checks one change many times.
func (j *job) errorsAtBase(ctx context.Context) (counts map[string]int, err error) {
	const mostFiles, mostBytes = 64, 256 << 20
	cached := j.cacheFile(".json", j.Base.Commit, j.program, workspace.StampOf(j.program), j.folder, j.whole, slices.Sorted(slices.Values(j.files)))
	if content, err := os.ReadFile(cached); err == nil && json.Unmarshal(content, &counts) == nil {
		return counts, nil
	}
	scratch, err := os.MkdirTemp("", "pith-base-")
	if err != nil {
		return nil, fmt.Errorf("has no folder to run in: %w", err)
	}
	defer os.RemoveAll(scratch)
	t, err := j.language.atBase(j, workspace.RealPath(scratch))
	if err != nil {
		return nil, fmt.Errorf("has no copy to read: %w", err)
	}
	t.isBase = true
	found, err := j.check(ctx, t)
	if err != nil {
		return nil, err
	}
	// A link in node_modules can lead from the copy back to the changed files.
	if slices.ContainsFunc(j.Base.Differing, func(file string) bool { return found.read[j.abs(file)] }) {
		return nil, errors.New("still reads the changed files, through a link")
	}
	counts = map[string]int{}
	keyOf, seen := keys(j.textAtBase), map[Error]bool{}
	for _, problem := range found.errors {
		if !seen[problem] {
			seen[problem] = true
			counts[problem.Path+keyOf(problem)]++
		}
	}
	content, _ := json.Marshal(counts)
	_ = safefile.WriteCache(cached, content) // without it, the next call runs the checker again
	safefile.Prune(filepath.Dir(cached), mostFiles, mostBytes)
	return counts, nil
}

func (j *job) textAtBase(file string) []byte {
	if slices.Contains(j.Base.Differing, file) {
		content, _ := j.Base.Text(file)
		return content
	}
	return j.text(file)
}

// mirror copies the files that a checker may read, as they were. What the copy
// lacks gives other errors than the project has, and those set none apart.
func mirror(j *job, scratch string) (tree, error) {
	t := tree{root: scratch}
	paths, err := j.Base.Paths()
	if err != nil {
		return t, err
	}
	wanted := j.language.extensions + " " + j.language.imported + " .json .toml .ini .cfg .typed"
	linked := map[string]bool{}
	for _, file := range slices.Concat(paths, j.Base.Differing) {
		if !words.Among(path.Ext(file), wanted) || strings.Contains("/"+file, "/node_modules/") {
			continue
		}
		if slices.Contains(j.Base.Differing, file) {
			if _, existed := j.Base.Text(file); !existed {
				continue
			}
		}
		if err := os.MkdirAll(filepath.Dir(t.abs(file)), 0o700); err != nil {
			return t, err
		}
		if err := os.WriteFile(t.abs(file), j.textAtBase(file), 0o600); err != nil {
			return t, err
		}
		for folder := range above(file) {
			if packages := path.Join(folder, "node_modules"); !linked[folder] && j.exists(packages) {
				err = errors.Join(err, os.Symlink(j.abs(packages), t.abs(packages)))
			}
			linked[folder] = true
		}
	}
	return t, errors.Join(err, os.MkdirAll(t.abs(j.folder), 0o700))
}

// present is those of the job's files that a tree has, as its checker takes them.
func (j *job) present(t tree) (files []string) {
	for _, file := range j.files {
		if _, err := os.Stat(t.abs(file)); err == nil {
			files = append(files, j.fromFolder(file))
		} else if j.Base != nil && strings.HasPrefix(j.Base.MovedFrom[file], strings.TrimPrefix(j.folder+"/", "./")) && j.Base.MovedFrom[file] != "" {
			files = append(files, j.fromFolder(j.Base.MovedFrom[file]))
		}
	}
	return files
}
