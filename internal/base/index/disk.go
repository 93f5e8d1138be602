package index

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"pith/internal/base/parallel"
	"pith/internal/base/safefile"
	"pith/internal/base/workspace"
)

const lockName = "lock"

// disk is the index's folder, which several processes share. A reader takes no
// lock: at worst a segment vanishes under it, and it reads those files again.
type disk struct {
	stateDir, dir string
}

func (d disk) manifestPath() string { return filepath.Join(d.dir, manifestName) }

// load returns what the manifest lists, and the manifest's stamp.
func (d disk) load() (*Snapshot, workspace.Stamp) {
	stamp := workspace.StampOf(d.manifestPath())
	if stamp.Size == 0 {
		return newSnapshot(nil), stamp
	}
	data, _ := os.ReadFile(d.manifestPath())
	return newSnapshot(decodeManifest(data, func(checksums []uint64) []*segment {
		segments := make([]*segment, len(checksums))
		// A segment that faults while it is checked is left out, as any damaged one.
		_ = parallel.Each(context.Background(), len(checksums), func(i int) error {
			segments[i] = openSegment(d.dir, checksums[i])
			return nil
		})
		return segments
	})), stamp
}

// missing is the segments of a snapshot that have no file.
func (d disk) missing(s *Snapshot) []*segment {
	var missing []*segment
	for _, live := range s.segments {
		if workspace.StampOf(filepath.Join(d.dir, segmentName(live.checksum))).Size != int64(len(live.data)) {
			missing = append(missing, live.segment)
		}
	}
	return missing
}

// save reports false if another process is saving.
func (d disk) save(s *Snapshot) (saved bool, err error) {
	if err := workspace.MakeStateDir(d.stateDir); err != nil {
		return false, err
	}
	// The index holds every word of the project, so only its owner may read it.
	if err := safefile.MkdirAll(d.dir, 0o700); err != nil {
		return false, err
	}
	unlock, held, err := safefile.TryLock(filepath.Join(d.dir, lockName))
	if !held {
		return false, err
	}
	defer unlock()
	missing := d.missing(s)
	err = parallel.Each(context.Background(), len(missing), func(i int) error {
		return safefile.WriteCache(filepath.Join(d.dir, segmentName(missing[i].checksum)), missing[i].data)
	})
	runtime.KeepAlive(s)
	if err == nil {
		err = safefile.WriteCache(d.manifestPath(), encodeManifest(s))
	}
	if err == nil {
		d.removeUnused(s)
	}
	return err == nil, err
}

// removeUnused also clears away what a killed writer left.
func (d disk) removeUnused(s *Snapshot) {
	used := []string{lockName, manifestName}
	for _, live := range s.segments {
		used = append(used, segmentName(live.checksum))
	}
	entries, _ := os.ReadDir(d.dir)
	for _, entry := range entries {
		if !slices.Contains(used, entry.Name()) {
			_ = os.Remove(filepath.Join(d.dir, entry.Name()))
		}
	}
}
