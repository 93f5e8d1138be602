package index

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"pith/internal/base/workspace"
)

// update turns a snapshot and the changes since into the next snapshot.
type update struct {
	files    *workspace.Workspace
	progress *meter
	records  []record
	due      []int // the records whose files must be read
	// wants, if set, chooses the texts to index.
	wants func(content []byte) bool
}

// meter counts the bytes that an update has read, and the previews that it waits for.
type meter struct{ done, total, paused atomic.Int64 }

// gone marks a record whose file vanished between the scan and the read.
const gone = workspace.Reason(255)

// apply returns old itself if nothing changed.
func apply(ctx context.Context, files *workspace.Workspace, old *Snapshot, changes workspace.Changes, progress *meter) (*Snapshot, error) {
	if isCurrent(old.records, changes) {
		return old, nil
	}
	u := &update{files: files, progress: progress}
	u.merge(old.records, changes)
	u.retire(old.segments)
	if err := u.readDue(ctx); err != nil {
		return nil, err
	}
	records := u.present()
	if slices.Equal(records, old.records) {
		return old, nil
	}
	next := newSnapshot(records)
	if slices.EqualFunc(records, old.records, func(a, b record) bool { return a.path == b.path && a.hash == b.hash && a.skip == b.skip }) {
		next.version = old.version
	}
	return next, nil
}

func (u *update) present() []record {
	return slices.DeleteFunc(u.records, func(r record) bool { return r.skip == gone })
}

// matches reports whether the record can stand without the file being read.
func (r *record) matches(entry *workspace.Entry) bool {
	if entry.Skip != workspace.NotSkipped {
		return r.skip == entry.Skip
	}
	return r.stamp == entry.Stamp && !entry.Written && r.flags&racy == 0 && r.skip != workspace.Unreadable && (r.flags&named != 0) == entry.Named
}

func isCurrent(records []record, changes workspace.Changes) bool {
	if changes.Complete && len(records) != len(changes.Entries) || len(changes.Removed) > 0 {
		return false
	}
	for i := range changes.Entries {
		entry, at := &changes.Entries[i], i
		if !changes.Complete {
			at, _ = findRecord(records, entry.Path)
		}
		if at == len(records) || records[at].path != entry.Path || !records[at].matches(entry) {
			return false
		}
	}
	return true
}

func (u *update) merge(old []record, changes workspace.Changes) {
	if changes.Complete {
		u.records = make([]record, 0, len(changes.Entries))
	} else {
		u.records = make([]record, 0, len(old)+len(changes.Entries))
	}
	keep := func(unmentioned []record) {
		for _, path := range changes.Removed {
			if at, found := findRecord(unmentioned, path); found {
				u.records, unmentioned = append(u.records, unmentioned[:at]...), unmentioned[at+1:]
			}
		}
		if !changes.Complete {
			u.records = append(u.records, unmentioned...)
		}
	}
	for i := range changes.Entries {
		entry, at := &changes.Entries[i], 0
		if len(old) > 0 && old[0].path != entry.Path {
			at, _ = findRecord(old, entry.Path)
			keep(old[:at])
		}
		r := record{path: entry.Path}
		if old = old[at:]; len(old) > 0 && old[0].path == entry.Path {
			r, old = old[0], old[1:]
		}
		if entry.Skip != workspace.NotSkipped {
			r = record{path: entry.Path, skip: entry.Skip}
		} else if !r.matches(entry) || r.segment == nil && r.skip == workspace.NotSkipped {
			r.stamp, u.due = entry.Stamp, append(u.due, len(u.records))
			if r.flags &^= named; entry.Named {
				r.flags |= named
			}
		}
		u.records = append(u.records, r)
	}
	keep(old)
}

// retire has the files of small and of mostly dead segments indexed again, along
// with those that changed. Reading them is as quick as merging would be.
func (u *update) retire(segments []liveSegment) {
	const spareSegments = 12
	segments = slices.SortedFunc(slices.Values(segments), func(a, b liveSegment) int { return cmp.Compare(a.liveSize, b.liveSize) })
	isLarge := func(live liveSegment) bool { return live.liveSize > bytesPerWorker }
	crowded := len(segments) > spareSegments && !isLarge(segments[spareSegments])
	var retired []*segment
	var gathered int64
	for i, live := range segments {
		// A segment is taken only by as much again, so a file is seldom read twice.
		absorbed := crowded && !isLarge(live) && (i < spareSegments/2 || live.liveSize <= gathered)
		if mostlyDead := live.textSize > batchSize && live.liveSize < live.textSize/3; absorbed || mostlyDead {
			retired, gathered = append(retired, live.segment), gathered+live.liveSize
		}
	}
	if len(retired) == 0 {
		return
	}
	for i := range u.records {
		if r := &u.records[i]; slices.Contains(retired, r.segment) {
			r.segment, u.due = nil, append(u.due, i)
		}
	}
	slices.Sort(u.due)
	u.due = slices.Compact(u.due)
}
