package index

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"pith/internal/base/text"
	"pith/internal/base/workspace"
)

// Snapshot is the index at one moment. It never changes. A file's ID is its
// place among the snapshot's files, which are sorted by path.
type Snapshot struct {
	records  []record
	segments []liveSegment
	version  uint64
	preview  *preview // nil where every text file is indexed

	TextFiles int
	TextSize  int64
	Terms     int64 // in all text files together

	// Paths is every text file, sorted. Do not change it.
	Paths func() []string
	// Skipped is what belongs to the project and is not searched, sorted.
	Skipped func() Skipped
}

// liveSegment is a segment with the ID of each of its docs; -1 for a dead one.
type liveSegment struct {
	*segment
	ids      []int32
	liveSize int64
}

var versions atomic.Uint64

func newSnapshot(records []record) *Snapshot {
	s := &Snapshot{records: records, version: versions.Add(1)}
	s.Paths, s.Skipped = sync.OnceValue(s.listPaths), sync.OnceValue(s.listSkipped)
	var live *liveSegment
	for id := range records {
		r := &records[id]
		if r.segment == nil {
			continue
		}
		if s.TextFiles++; r.segment == unindexed {
			continue
		}
		if live == nil || live.segment != r.segment {
			live = s.liveSegmentOf(r.segment)
		}
		live.ids[r.doc] = int32(id)
		live.liveSize += r.stamp.Size
		s.TextSize += r.stamp.Size
		s.Terms += int64(r.length)
	}
	return s
}

func (s *Snapshot) liveSegmentOf(wanted *segment) *liveSegment {
	i := slices.IndexFunc(s.segments, func(live liveSegment) bool { return live.segment == wanted })
	if i < 0 {
		i, s.segments = len(s.segments), append(s.segments, liveSegment{segment: wanted, ids: slices.Repeat([]int32{-1}, wanted.docs)})
	}
	return &s.segments[i]
}

// Version differs between snapshots of one process whose files differ.
func (s *Snapshot) Version() uint64 { return s.version }

// Len is one more than the highest ID. Skipped files have IDs too.
func (s *Snapshot) Len() int { return len(s.records) }

// Path is the path of an ID.
func (s *Snapshot) Path(id int) string { return s.records[id].path }

// IsText reports whether an ID is an indexed file, not a skipped one.
func (s *Snapshot) IsText(id int) bool { return s.records[id].segment != nil }

// SkipReason says why an ID is not an indexed file.
func (s *Snapshot) SkipReason(id int) workspace.Reason { return s.records[id].skip }

// Length is the number of terms in a file.
func (s *Snapshot) Length(id int) int { return int(s.records[id].length) }

// HasOddCase reports whether a file has a letter from past ASCII that a
// case-blind search takes for an ASCII one. No prefilter may reject it.
func (s *Snapshot) HasOddCase(id int) bool { return s.records[id].flags&oddCase != 0 }

// At describes the file of an ID.
func (s *Snapshot) At(id int) File { return s.records[id].file() }

// ID finds a file by its path.
func (s *Snapshot) ID(path string) (int, bool) { return findRecord(s.records, path) }

// File describes an indexed text file.
func (s *Snapshot) File(path string) (File, bool) {
	if id, found := findRecord(s.records, path); found && s.IsText(id) {
		return s.At(id), true
	}
	return File{}, false
}

func (s *Snapshot) listPaths() []string {
	paths := make([]string, 0, s.TextFiles)
	for id := range s.records {
		if s.IsText(id) {
			paths = append(paths, s.Path(id))
		}
	}
	return paths
}

// Skip is a file that is not searched.
type Skip struct {
	Path   string           `json:"path"`
	Reason workspace.Reason `json:"reason"`
}

// Skipped is a list of files that are not searched.
type Skipped []Skip

func (s *Snapshot) listSkipped() Skipped {
	skipped := Skipped{}
	for id := range s.records {
		if !s.IsText(id) {
			skipped = append(skipped, Skip{s.Path(id), s.records[id].skip})
		}
	}
	return skipped
}

// Counts gives the number of files for each reason.
func (s Skipped) Counts() map[string]int {
	counts := map[string]int{}
	for _, skip := range s {
		counts[skip.Reason.String()]++
	}
	return counts
}

// String is such as "3 files (2 binary, 1 oversized)".
func (s Skipped) String() string {
	var reasons []string
	counts := s.Counts()
	for reason := workspace.Binary; reason <= workspace.Secret; reason++ {
		if count := counts[reason.String()]; count > 0 {
			reasons = append(reasons, strconv.Itoa(count)+" "+reason.String())
		}
	}
	return text.Plural(len(s), "file") + " (" + strings.Join(reasons, ", ") + ")"
}
