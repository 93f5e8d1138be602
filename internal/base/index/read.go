package index

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync/atomic"
	"time"

	"github.com/zeebo/xxh3"

	"pith/internal/base/notebook"
	"pith/internal/base/parallel"
	"pith/internal/base/secret"
	"pith/internal/base/text"
	"pith/internal/base/workspace"
)

// Each worker makes segments of its own, and names repeat between segments, so
// more workers would cost more disk and query time than they save.
const (
	mostWorkers    = 8
	bytesPerWorker = 2 << 20
	batchSize      = 256 << 10
)

// readDue gives each worker a run of neighbouring files, which share most of
// their names. One that ends early takes from the end of the run before its own.
func (u *update) readDue(ctx context.Context) error {
	batches, size := u.batches()
	u.progress.done.Store(0)
	u.progress.total.Store(size)
	workers := min(parallel.Workers(), mostWorkers, int(size/bytesPerWorker)+1)
	taken := make([]atomic.Bool, len(batches))
	return parallel.EachOn(ctx, workers, workers, func(_, worker int) error {
		reader := reader{update: u, expected: size / int64(workers)}
		if u.wants != nil {
			reader.expected = batchSize
		}
		defer reader.finish()
		first, end := worker*len(batches)/workers, (worker+1)*len(batches)/workers
		for step := range batches {
			at := first + step
			if at >= end {
				at = (first - 1 - (at - end) + len(batches)) % len(batches)
			}
			for u.progress.paused.Load() > 0 && ctx.Err() == nil {
				time.Sleep(time.Millisecond)
			}
			if !taken[at].Swap(true) && ctx.Err() == nil {
				reader.readAll(batches[at])
			}
		}
		return ctx.Err()
	})
}

func (u *update) batches() (batches [][]int, size int64) {
	start, sizeAtStart := 0, int64(0)
	for i, due := range u.due {
		size += readSize(&u.records[due])
		if size-sizeAtStart >= batchSize || i == len(u.due)-1 {
			batches = append(batches, u.due[start:i+1])
			start, sizeAtStart = i+1, size
		}
	}
	return batches, size
}

func readSize(r *record) int64 {
	if r.stamp.Size > MaxFileSize {
		return 0
	}
	return r.stamp.Size
}

// reader is one worker of an update.
type reader struct {
	*update
	expected int64
	buffer   []byte
	builder  *builder
	added    []*record
}

func (r *reader) readAll(batch []int) {
	for _, due := range batch {
		file := &r.records[due]
		r.read(file)
		r.progress.done.Add(readSize(file))
		if r.builder != nil && r.builder.isFull() {
			r.finish()
		}
	}
}

func (r *reader) read(file *record) {
	old := *file
	*file = record{path: old.path, stamp: old.stamp, flags: old.flags & named}
	if file.stamp.RacyAt(time.Now()) {
		file.flags |= racy
	}
	var content []byte
	if content, file.skip = r.text(file); file.skip != workspace.NotSkipped {
		return
	}
	if file.hash = xxh3.Hash(content); old.segment != nil && file.hash == old.hash {
		old.flags = old.flags&^racy | file.flags
		*file = old
		return
	}
	if isGenerated(content) || isBundledPage(file.path, content) {
		file.flags |= generated
	}
	if r.wants != nil && !r.wants(content) {
		file.segment = unindexed
		return
	}
	if r.builder == nil {
		r.builder = newBuilder(r.expected)
	}
	r.builder.add(file, content)
	r.added = append(r.added, file)
}

func (r *reader) text(file *record) ([]byte, workspace.Reason) {
	if file.stamp.Size > MaxFileSize {
		return nil, workspace.Oversized
	}
	r.buffer = slices.Grow(r.buffer[:0], int(file.stamp.Size)+keySize)
	raw, err := r.files.ReadInto(r.buffer, file.path)
	content, _, isText := text.Decode(raw)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, gone
	case err != nil:
		return nil, workspace.Unreadable
	case len(raw) > MaxFileSize:
		return nil, workspace.Oversized
	case !isText:
		return nil, workspace.Binary
	case file.flags&named == 0 && secret.InFile(file.path, content):
		return nil, workspace.Secret
	case isMinified(file.path, content):
		return nil, workspace.Minified
	}
	return notebook.Show(file.path, content), workspace.NotSkipped
}

func (r *reader) finish() {
	if r.builder == nil {
		return
	}
	built := r.builder.finish()
	for _, file := range r.added {
		file.segment = built
	}
	r.builder, r.added = nil, nil
}
