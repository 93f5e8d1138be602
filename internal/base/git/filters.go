package git

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

var stagedSize = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)([^\x00]+)\x00.*?size: (\d+)\tflags: \w+\n`) })

// withoutTouched looks again at the modified files that have a clean filter. With
// the filter off, git takes each for changed as soon as its time has. One of Git
// LFS is checked against its pointer. Of another, only the size can be compared.
func (r *Repo) withoutTouched(ctx context.Context, changes []Change, revision string) []Change {
	if !slices.ContainsFunc(changes, func(c Change) bool { return c.Kind == Modified }) {
		return changes
	}
	filters, _ := r.disabledFilters(ctx)
	sameSize := map[string]string{} // the filter, by path
	for _, name := range filterNames(filters) {
		listed, _ := r.run(ctx, filters, "ls-files", "-z", "--debug", "--", ":(attr:filter="+name+")")
		for _, entry := range stagedSize().FindAllStringSubmatch(string(listed), -1) {
			if info, err := os.Lstat(filepath.Join(r.root, entry[1])); err == nil && info.Mode().IsRegular() && strconv.Itoa(int(uint32(info.Size()))) == entry[2] {
				sameSize[entry[1]] = name
			}
		}
	}
	if len(sameSize) == 0 {
		return changes
	}
	staged, err := r.run(ctx, filters, "diff", "--cached", "--name-only", "--no-renames", "--relative", "-z", revision, "--")
	if err != nil {
		return changes
	}
	for _, path := range fields(staged) {
		delete(sameSize, path)
	}
	var kept []Change
	for _, change := range changes {
		if filter := sameSize[change.Path]; filter != "lfs" {
			change.Filter = filter
		} else if r.matchesPointer(ctx, revision, change.Path) {
			continue
		}
		kept = append(kept, change)
	}
	return kept
}

func filterNames(filters []setting) (names []string) {
	for _, filter := range filters {
		if last := strings.LastIndexByte(filter.key, '.'); filter.key[last:] == ".clean" || filter.key[last:] == ".process" {
			names = append(names, strings.TrimPrefix(filter.key[:last], "filter."))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (r *Repo) matchesPointer(ctx context.Context, revision, path string) bool {
	pointer, _ := r.Show(ctx, revision, path)
	file, err := os.Open(filepath.Join(r.root, path))
	if err != nil {
		return false
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return err == nil && strings.Contains(string(pointer), fmt.Sprintf("\noid sha256:%x\n", hash.Sum(nil)))
}
