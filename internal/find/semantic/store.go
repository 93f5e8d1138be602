// Package semantic keeps a vector for each stretch of a project's text, and
// says which are near a query. It never embeds a file that an overlay hides,
// and never holds a call up for long: what is missing is made in the background.
package semantic

import (
	"context"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/zeebo/xxh3"

	"pith/internal/base/embed"
	"pith/internal/base/parallel"
	"pith/internal/base/progress"
	"pith/internal/base/source"
)

// Store is one project's vectors, by the hash of the text that they stand for.
type Store struct {
	dir string

	mutex   sync.Mutex
	modelID string
	byHash  map[uint64]vectors
	unsaved int  // bytes
	job     *job // the latest
}

// job embeds the files that were missing when it began.
type job struct {
	stop     context.CancelFunc
	finished chan struct{}
	done     atomic.Int64
	total    int64
	err      error // set before finished is closed
}

// NewStore keeps its vectors in dir.
func NewStore(dir string) *Store { return &Store{dir: dir} }

// Close stops embedding, and saves what is done.
func (s *Store) Close() error {
	s.mutex.Lock()
	running := s.job
	s.mutex.Unlock()
	if running != nil {
		running.stop()
		<-running.finished
	}
	s.save(0)
	return nil
}

// Complete embeds the view's files, and waits for that as long as patience. The
// work goes on afterwards.
func (s *Store) Complete(ctx context.Context, view *source.View, model embed.Model, patience time.Duration) error {
	const reportEvery = 100 * time.Millisecond
	overdue, ticker := time.After(patience), time.NewTicker(reportEvery)
	defer ticker.Stop()
	for isOurs := false; !isOurs; {
		var running *job
		if running, isOurs = s.start(view, model); running == nil {
			return nil
		}
		for waiting := true; waiting; {
			select {
			case <-running.finished:
				waiting = false
			case <-ticker.C:
				progress.Report(ctx, running.done.Load(), running.total, "embedding")
			case <-overdue:
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		if isOurs {
			return running.err
		}
	}
	return nil
}

// start returns the running job, or a new one, or nil if nothing is missing.
func (s *Store) start(view *source.View, model embed.Model) (running *job, isNew bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.job != nil {
		select {
		case <-s.job.finished:
		default:
			if s.modelID != model.ID() {
				s.job.stop()
			}
			return s.job, false
		}
	}
	if s.modelID != model.ID() {
		s.modelID, s.byHash, s.unsaved = model.ID(), loadCache(cachePath(s.dir, model.ID())), 0
	}
	var missing []string
	for id := range view.Index.Len() {
		if file := view.Index.At(id); view.Index.IsText(id) && s.byHash[file.Hash] == nil && !view.Overlays.Hidden(file.Path) {
			missing = append(missing, file.Path)
		}
	}
	if len(missing) == 0 {
		return nil, false
	}
	s.dropUnused(view)
	ctx, stop := context.WithCancel(context.Background())
	running = &job{stop: stop, finished: make(chan struct{}), total: int64(len(missing))}
	s.job = running
	go func() {
		defer close(running.finished)
		defer stop()
		running.err = s.embedAll(ctx, running, view, model, missing)
		const worthSaving = 1 << 20
		s.save(worthSaving)
	}()
	return running, true
}

// dropUnused keeps the vectors of old texts, for a switch back to another
// branch, until they are as many as those in use.
func (s *Store) dropUnused(view *source.View) {
	const spare = 64
	if len(s.byHash) <= 2*view.Index.TextFiles+spare {
		return
	}
	used := make(map[uint64]bool, view.Index.Len())
	for id := range view.Index.Len() {
		used[view.Index.At(id).Hash] = true
	}
	maps.DeleteFunc(s.byHash, func(hash uint64, _ vectors) bool { return !used[hash] })
}

// embedAll leaves one processor for other calls.
func (s *Store) embedAll(ctx context.Context, running *job, view *source.View, model embed.Model, paths []string) error {
	embedders := make([]*embedder, max(parallel.Workers()-1, 1))
	return parallel.EachOn(ctx, len(embedders), len(paths), func(worker, i int) error {
		defer running.done.Add(1)
		content, err := view.Text(paths[i])
		if err != nil {
			return nil //nolint:nilerr // a file that is gone needs no vectors
		}
		if embedders[worker] == nil {
			embedders[worker] = newEmbedder(model)
		}
		packed, err := embedders[worker].file(ctx, content)
		if err == nil {
			s.mutex.Lock()
			defer s.mutex.Unlock()
			s.byHash[xxh3.Hash(content)] = packed
			s.unsaved += entryHeader + len(packed)
		}
		return err
	})
}

// save writes the cache if more than least bytes are new. If it fails, they are
// only made again.
func (s *Store) save(least int) {
	s.mutex.Lock()
	if s.unsaved <= least {
		s.mutex.Unlock()
		return
	}
	path, byHash := cachePath(s.dir, s.modelID), maps.Clone(s.byHash)
	s.unsaved = 0
	s.mutex.Unlock()
	_ = saveCache(path, byHash)
}
