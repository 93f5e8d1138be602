package workspace

import (
	"bytes"
	"context"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pith/internal/base/git"
)

// trackedPaths is the sorted paths in a git index, relative to its checkout.
type trackedPaths []string

func (t trackedPaths) has(path string) bool {
	_, found := slices.BinarySearch(t, path)
	return found
}

func (t trackedPaths) hasUnder(folder string) bool {
	i, _ := slices.BinarySearch(t, folder+"/")
	return i < len(t) && strings.HasPrefix(t[i], folder+"/")
}

func (r repository) indexPath() string { return filepath.Join(r.Own, "index") }

// knownIndex is a git index as it was last read.
type knownIndex struct {
	stamp Stamp
	paths trackedPaths
}

// tracked reads an index again only when it has changed. Git replaces the file
// whole, so its stamp can be trusted.
func (w *Workspace) tracked(repo repository) trackedPaths {
	stamp := StampOf(repo.indexPath())
	if known, found := w.gitIndexes.Load(repo.Own); found && known.(knownIndex).stamp == stamp {
		return known.(knownIndex).paths
	}
	paths := repo.readTracked()
	w.gitIndexes.Store(repo.Own, knownIndex{stamp, paths})
	return paths
}

// readTracked reads the index itself, which is faster than starting git and
// works without it. Only a form that it does not know is left to git.
func (r repository) readTracked() trackedPaths {
	if info, err := os.Stat(r.indexPath()); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, err := os.ReadFile(r.indexPath())
	if err != nil {
		return nil
	}
	for _, hashSize := range []int{20, 32} {
		if paths, ok := parseGitIndex(data, hashSize); ok {
			return paths
		}
	}
	repo, err := git.Open(r.top)
	if err != nil {
		return nil
	}
	listed, _ := repo.Run(context.Background(), "ls-files", "-z")
	return strings.FieldsFunc(string(listed), func(r rune) bool { return r == 0 })
}

// parseGitIndex reads the names in versions 2 to 4 of gitformat-index(5). It
// refuses a split index, whose entries are in another file.
//
//	header  "DIRC", version, count
//	entry   40 bytes of stat, hash, flags, more flags if extended, name
//	name    v2, v3: NUL-padded to 8; v4: bytes to drop from the last, suffix, NUL
func parseGitIndex(data []byte, hashSize int) (trackedPaths, bool) {
	const headerSize, statSize, extendedFlag, lengthMask = 12, 40, 0x4000, 0xFFF
	if len(data) < headerSize || string(data[:4]) != "DIRC" {
		return nil, false
	}
	version, count := binary.BigEndian.Uint32(data[4:]), int(binary.BigEndian.Uint32(data[8:]))
	data = data[headerSize:]
	if version < 2 || version > 4 || count > len(data)/statSize {
		return nil, false
	}
	var name []byte
	var names strings.Builder
	names.Grow(len(data) / 2)
	paths := make(trackedPaths, 0, count)
	for range count {
		start := statSize + hashSize + 2
		if len(data) < start+2 {
			return nil, false
		}
		flags := binary.BigEndian.Uint16(data[start-2:])
		if flags&extendedFlag != 0 {
			start += 2
		}
		drop := len(name)
		if version == 4 {
			drop, start = gitVarint(data, start)
		}
		length := bytes.IndexByte(data[start:], 0)
		if length < 0 || drop < 0 || drop > len(name) {
			return nil, false
		}
		name = append(name[:len(name)-drop], data[start:start+length]...)
		end := start + length + 1
		if version < 4 {
			end = (end + 7) &^ 7
		}
		if end > len(data) || len(name) == 0 || min(len(name), lengthMask) != int(flags&lengthMask) {
			return nil, false
		}
		names.Write(name)
		paths = append(paths, names.String()[names.Len()-len(name):])
		data = data[end:]
	}
	return paths, !bytes.HasPrefix(data, []byte("link"))
}

func gitVarint(data []byte, at int) (value, end int) {
	for value = -1; at < len(data); at++ {
		if value = (value+1)<<7 | int(data[at]&0x7F); data[at]&0x80 == 0 {
			return value, at + 1
		}
	}
	return -1, at
}
