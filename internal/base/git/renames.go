package git

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"pith/internal/base/safefile"
)

const (
	renameCommits = 1000
	maxRenames    = 20_000
)

// Stamp changes with every commit, checkout and staging. It runs nothing.
func (r *Repo) Stamp() string {
	stamp := ""
	for _, name := range []string{"HEAD", "index", "logs/HEAD"} {
		if info, err := os.Stat(filepath.Join(r.folders.Own, name)); err == nil {
			stamp += fmt.Sprint(name, info.ModTime().UnixNano(), info.Size())
		}
	}
	return stamp
}

type renameLog struct {
	Commit  string
	Renames []Change
}

// Renames lists the files renamed in recent commits or in the index, oldest
// first. Pairing files is slow, so cacheFile keeps what the commits gave.
func (r *Repo) Renames(ctx context.Context, cacheFile string) ([]Change, error) {
	head, err := r.Head(ctx)
	if err != nil || head.Commit == "" {
		return nil, err
	}
	var log renameLog
	if data, err := os.ReadFile(cacheFile); err != nil || json.Unmarshal(data, &log) != nil || !isObjectID(log.Commit) {
		log = renameLog{}
	}
	if log.Commit != head.Commit {
		if log, err = r.extend(ctx, log, head.Commit); err != nil {
			return nil, err
		}
		if data, err := json.Marshal(log); err == nil {
			_ = safefile.WriteCache(cacheFile, data) // without it the next call is only slower
		}
	}
	staged, err := r.runPairing(ctx, "diff", "--cached", "--name-status", "-z", "--diff-filter=R", "--relative")
	return append(log.Renames, parseNameStatus(fields(staged))...), err
}

// extend adds the commits that a log lacks, or starts again if its own is gone.
func (r *Repo) extend(ctx context.Context, log renameLog, commit string) (renameLog, error) {
	options := LogOptions{Revision: commit, Limit: renameCommits, Renames: true}
	if log.Commit != "" {
		options.Revision = log.Commit + ".." + commit
	}
	commits, err := r.Log(ctx, options)
	if err != nil && log.Commit != "" {
		return r.extend(ctx, renameLog{}, commit)
	}
	for _, newer := range slices.Backward(commits) {
		log.Renames = append(log.Renames, slices.DeleteFunc(newer.Changes, func(c Change) bool { return c.Kind != Renamed })...)
	}
	return renameLog{commit, log.Renames[max(0, len(log.Renames)-maxRenames):]}, err
}
