package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Commit is one entry of the log.
type Commit struct {
	ID      string
	Parents []string
	Time    time.Time
	Subject string
	// Changes is empty for a merge.
	Changes []Change
	// Shallow says that the clone lacks its parents, so its changes are unknown.
	Shallow bool
}

// LogOptions choose commits. The zero value is all of HEAD's history under the root.
type LogOptions struct {
	// Revision is where to start, or a range such as "a..b".
	Revision string
	// Path keeps the commits that touch one file or folder.
	Path  string
	Limit int
	// Renames pairs deleted and added files, which reads their contents.
	Renames bool
}

// Log lists commits, newest first, each with the files that it changed.
func (r *Repo) Log(ctx context.Context, options LogOptions) ([]Commit, error) {
	revision := cmp.Or(options.Revision, "HEAD")
	if err := checkRevision(revision); err != nil {
		return nil, err
	}
	args := []string{"-z", "--name-status", "--relative", "--format=%x00%x01%H%n%P%n%ct%n%s"}
	run := r.runPairing
	if !options.Renames {
		run, args = r.Run, append(args, "--no-renames")
	}
	if options.Limit > 0 {
		args = append(args, "--max-count="+strconv.Itoa(options.Limit))
	}
	args = append(args, revision, "--")
	if options.Path != "" || r.prefix != "" {
		args = append(args, ":(literal)"+cmp.Or(options.Path, "."))
	}
	output, err := run(ctx, "log", args...)
	if err != nil {
		return nil, r.explain(ctx, err)
	}
	commits := parseLog(string(output))
	for i, commit := range commits {
		if len(commit.Parents) == 0 && r.isCutOff(commit.ID) {
			commits[i].Shallow, commits[i].Changes = true, nil
		}
	}
	return commits, nil
}

func (r *Repo) isCutOff(commit string) bool {
	listing := filepath.Join(r.folders.Common, "shallow")
	if info, err := os.Stat(listing); err != nil || !info.Mode().IsRegular() {
		return false
	}
	ids, _ := os.ReadFile(listing)
	return strings.Contains(string(ids), commit)
}

func parseLog(output string) []Commit {
	var commits []Commit
	for record := range strings.SplitSeq(output, "\x00\x01") {
		header, files, _ := strings.Cut(record, "\x00")
		lines := strings.SplitN(header, "\n", 4)
		if len(lines) < 4 {
			continue
		}
		seconds, _ := strconv.ParseInt(lines[2], 10, 64)
		commits = append(commits, Commit{
			ID: lines[0], Parents: strings.Fields(lines[1]), Time: time.Unix(seconds, 0),
			Subject: lines[3], Changes: parseNameStatus(fields([]byte(files))),
		})
	}
	return commits
}

// Show returns a file's bytes as a commit stores them. The error for a file
// that the commit lacks matches fs.ErrNotExist.
func (r *Repo) Show(ctx context.Context, revision, path string) ([]byte, error) {
	if err := checkRevision(revision); err != nil {
		return nil, err
	}
	if !fs.ValidPath(path) {
		return nil, fmt.Errorf("%q is not a path inside the root", path)
	}
	content, err := r.run(ctx, nil, "cat-file", "blob", revision+":./"+path)
	var failure *Error
	if errors.As(err, &failure) && strings.HasPrefix(failure.Message, "path '") {
		for _, inner := range r.submodules(ctx) {
			if rest, isInside := strings.CutPrefix(path, inner.path+"/"); isInside {
				if commit := r.commitOf(ctx, inner, revision); commit != "" {
					return inner.Show(ctx, commit, rest)
				}
			}
		}
		return nil, fmt.Errorf("%s in %s: %w", path, revision, fs.ErrNotExist)
	}
	if failure != nil {
		switch entry, _ := r.run(ctx, nil, "ls-tree", revision, "--", ":(literal)"+path); {
		case strings.Contains(string(entry), " blob "):
			return nil, fmt.Errorf("this clone lacks the text of %s in %s, as a partial clone may, and pith never fetches; `git show %[2]s:./%[1]s` does", path, revision)
		case len(entry) > 0:
			return nil, fmt.Errorf("%s is a folder or a submodule in %s, and not a file", path, revision)
		}
	}
	if err != nil {
		_, unknown := r.Resolve(ctx, revision)
		return nil, r.explain(ctx, cmp.Or(unknown, err))
	}
	return content, nil
}

// explain replaces git's many messages for a repository without commits.
func (r *Repo) explain(ctx context.Context, err error) error {
	if head, headErr := r.Head(ctx); headErr == nil && head.Commit == "" {
		return ErrNoCommits
	}
	return err
}
