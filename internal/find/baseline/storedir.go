package baseline

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pith/internal/base/safefile"
)

// Snapshots hold source text, so only the user may read them.
const fileMode = 0o600

// Key names the snapshot of one scope.
type Key struct {
	// Syntax is a language, or "all".
	Syntax string
	Hash   string
}

// A storeDir is the folder of one snapshot:
//
//	snapshots/.baseline.txt
//	snapshots/rev/0001.txt
//	pith/texts/0000.zip     the files that the baseline, or a revision, lists
//	pith/earlier/1/0001.txt revisions from before a reset
//	pith/lock
type storeDir struct {
	dir string
	// passedOver is another program's snapshot, where this one would have been.
	passedOver string
}

func (p storeDir) snapshots() string { return filepath.Join(p.dir, "snapshots") }
func (p storeDir) baseline() string  { return filepath.Join(p.snapshots(), ".baseline.txt") }
func (p storeDir) revisions() string { return filepath.Join(p.snapshots(), "rev") }
func (p storeDir) own(names ...string) string {
	return filepath.Join(p.dir, "pith", filepath.Join(names...))
}

func (p storeDir) revision(number int) string {
	return filepath.Join(p.revisions(), revisionName(number)+".txt")
}

func (p storeDir) texts(number int) string { return p.own("texts", revisionName(number)+".zip") }

func revisionName(number int) string { return fmt.Sprintf("%04d", number) }

// locate finds the folder for a key, stepping aside for another program's files.
func (s *Store) locate(key Key) (storeDir, error) {
	usual := storeDir{dir: filepath.Join(s.dir, key.Syntax, key.Hash)}
	if s.last != nil && s.last.at.dir == usual.dir && s.last.stamp == usual.stamp() {
		return usual, nil
	}
	for _, at := range []storeDir{usual, {dir: usual.dir + "-pith", passedOver: usual.snapshots()}} {
		if err := s.refuseLinks(at); err != nil {
			return storeDir{}, err
		}
		if !at.isForeign() {
			return at, nil
		}
	}
	return storeDir{}, fmt.Errorf("%s-pith holds files that pith did not write; move it away", s.display(usual.dir))
}

// refuseLinks keeps a link that came with a clone from leading a write elsewhere.
func (s *Store) refuseLinks(at storeDir) error {
	for _, dir := range []string{s.dir, filepath.Dir(at.dir), at.dir, at.snapshots(), at.revisions(), at.own(), at.own("texts"), at.own("earlier"), at.own("lock")} {
		if info, err := os.Lstat(dir); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return fmt.Errorf("%s is a symbolic link, and snapshots are not kept through one; remove it", s.display(dir))
		}
	}
	return nil
}

func (p storeDir) isForeign() bool {
	_, err := os.Lstat(p.baseline())
	if err == nil && !isRecord(p.baseline()) {
		return true
	}
	return slices.ContainsFunc(recordsIn(p.revisions()), func(file string) bool { return !isRecord(file) })
}

func isRecord(path string) bool {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, int64(len(marker))))
	return string(head) == marker
}

// recordsIn lists the revisions in a folder, in the order of their numbers.
func recordsIn(dir string) []string {
	files := slices.DeleteFunc(children(dir), func(file string) bool { return !strings.HasSuffix(file, ".txt") })
	slices.SortStableFunc(files, func(a, b string) int { return len(a) - len(b) })
	return files
}

// children lists a folder; one that is missing has none.
func children(dir string) []string {
	entries, _ := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		if entry.Type()&fs.ModeSymlink == 0 {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// stamp changes when any process adds a revision or starts again.
func (p storeDir) stamp() string {
	info, err := os.Stat(p.baseline())
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.ModTime().UnixNano(), info.Size(), len(recordsIn(p.revisions())))
}

func (p storeDir) lock(ctx context.Context) (unlock func(), err error) {
	if err := safefile.MkdirAll(p.own(), 0o755); err != nil {
		return nil, err
	}
	ignore := filepath.Join(p.dir, ".gitignore")
	if _, err := os.Lstat(ignore); err != nil {
		if err := safefile.WriteCache(ignore, []byte(ignoreAll)); err != nil {
			return nil, err
		}
	}
	return safefile.Lock(ctx, p.own("lock"))
}

const ignoreAll = "# Written by pith.\n*\n"

// setRevisionsAside clears the way for a new baseline.
func (p storeDir) setRevisionsAside() error {
	if len(recordsIn(p.revisions())) > 0 {
		if err := safefile.MkdirAll(p.own("earlier"), 0o755); err != nil {
			return err
		}
		number := 1
		for slices.Contains(children(p.own("earlier")), p.own("earlier", strconv.Itoa(number))) {
			number++
		}
		if err := os.Rename(p.revisions(), p.own("earlier", strconv.Itoa(number))); err != nil {
			return err
		}
	}
	return os.RemoveAll(p.own("texts"))
}

// places lists the folder of every snapshot, whoever wrote it.
func (s *Store) places() []storeDir {
	var all []storeDir
	for _, language := range children(s.dir) {
		for _, dir := range children(language) {
			if info, err := os.Stat(dir); err == nil && info.IsDir() {
				all = append(all, storeDir{dir: dir})
			}
		}
	}
	return all
}
