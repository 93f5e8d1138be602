package overlay

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"pith/internal/base/next"
	"pith/internal/base/safefile"
)

// MaxOverlays bounds the file, which every call consults.
const MaxOverlays = 5000

// Store is one project's overlays.json, shared with other processes and with
// the user's editor.
type Store struct {
	path, lockPath, lastGoodPath string
	now                          func() time.Time

	mutex  sync.Mutex
	raw    []byte
	parsed []Overlay
}

// NewStore keeps overlays in stateDir, and its lock and spare copy in cacheDir.
// It touches neither until asked.
func NewStore(stateDir, cacheDir string, now func() time.Time) *Store {
	return &Store{
		path:         filepath.Join(stateDir, "overlays.json"),
		lockPath:     filepath.Join(cacheDir, "overlays.lock"),
		lastGoodPath: filepath.Join(cacheDir, "overlays.last-good.json"),
		now:          now,
	}
}

// Active returns the overlays that have not expired, oldest first. When the
// file is broken it returns the error together with the last good overlays, so
// that a slip in an editor does not reveal what was excluded.
func (s *Store) Active() ([]Overlay, error) {
	overlays, err := s.read()
	if err != nil {
		overlays = s.spare()
	}
	now := s.now()
	return slices.DeleteFunc(overlays, func(o Overlay) bool { return o.expired(now) }), err
}

// read compares bytes rather than times, which miss a quick second write.
func (s *Store) read() ([]Overlay, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	raw, err := os.ReadFile(s.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if err == nil && len(bytes.TrimSpace(raw)) == 0 && len(s.spare()) > 0 {
		return nil, fmt.Errorf("%s is empty; for no overlays, put [] in it", s.path)
	}
	if !bytes.Equal(raw, s.raw) {
		parsed, err := parse(raw)
		if err != nil {
			return nil, fmt.Errorf("%s %w; it is left as it is until you mend it", s.path, err)
		}
		s.raw, s.parsed = raw, parsed
		s.keepSpare(raw)
	}
	return slices.Clone(s.parsed), nil
}

func (s *Store) spare() []Overlay {
	raw, _ := os.ReadFile(s.lastGoodPath)
	overlays, _ := parse(raw)
	return overlays
}

func (s *Store) keepSpare(raw []byte) {
	if spare, _ := os.ReadFile(s.lastGoodPath); !bytes.Equal(spare, raw) {
		_ = safefile.WriteCache(s.lastGoodPath, raw) // a spare is a courtesy
	}
}

// update changes the file under its lock, and prunes what has expired.
func (s *Store) update(ctx context.Context, change func([]Overlay) []Overlay) error {
	unlock, err := safefile.Lock(ctx, s.lockPath)
	if err != nil {
		return err
	}
	defer unlock()
	overlays, err := s.read()
	if err != nil {
		return err
	}
	now, before := s.now(), len(overlays)
	overlays = change(slices.DeleteFunc(overlays, func(o Overlay) bool { return o.expired(now) }))
	if len(overlays) > max(before, MaxOverlays) {
		return fmt.Errorf("a project holds at most %d overlays; use a folder or glob, or %s", MaxOverlays, next.Overlays.Action("clear"))
	}
	var content bytes.Buffer
	if err := format(&content, overlays); err != nil {
		return err
	}
	if err := safefile.Write(s.path, content.Bytes(), 0o644); err != nil {
		return err
	}
	s.keepSpare(content.Bytes())
	return nil
}

// Prune drops expired overlays from the file. It writes only if there are any.
func (s *Store) Prune(ctx context.Context) error {
	overlays, err := s.read()
	now := s.now()
	if !slices.ContainsFunc(overlays, func(o Overlay) bool { return o.expired(now) }) {
		return err
	}
	return s.update(ctx, func(overlays []Overlay) []Overlay { return overlays })
}

// Set stores an overlay, in place of an earlier one that it repeats or undoes.
func (s *Store) Set(ctx context.Context, o Overlay) (Overlay, error) {
	o, err := o.Normalized()
	if err != nil {
		return o, err
	}
	return o, s.update(ctx, func(overlays []Overlay) []Overlay {
		o.Timestamp = s.now().UTC().Truncate(time.Second)
		return append(slices.DeleteFunc(overlays, o.replaces), o)
	})
}

// Adopt stores normalized overlays from elsewhere, with their own times, and
// returns how many were new. What is already here wins.
func (s *Store) Adopt(ctx context.Context, incoming []Overlay) (added int, err error) {
	err = s.update(ctx, func(overlays []Overlay) []Overlay {
		for _, o := range slices.Backward(incoming) {
			if !slices.ContainsFunc(overlays, o.replaces) {
				overlays = slices.Insert(overlays, 0, o)
				added++
			}
		}
		return overlays
	})
	return added, err
}

// TakeOver stores the overlays that another overlays file has gained since it
// held before. Where two disagree, the later wins.
func (s *Store) TakeOver(ctx context.Context, before, now []byte) error {
	// A first copy is exact, so that a broken file can be mended here.
	if _, err := os.Lstat(s.path); err != nil && len(before) == 0 {
		return safefile.Write(s.path, now, 0o644)
	}
	known, _ := parse(before)
	incoming, err := parse(now)
	if err != nil {
		return fmt.Errorf("overlays.json %w", err)
	}
	return s.update(ctx, func(overlays []Overlay) []Overlay {
		for _, o := range incoming {
			same := func(other Overlay) bool { return o.String() == other.String() && o.Timestamp.Equal(other.Timestamp) }
			later := func(other Overlay) bool { return other.replaces(o) && other.Timestamp.After(o.Timestamp) }
			if !slices.ContainsFunc(known, same) && !slices.ContainsFunc(overlays, later) {
				overlays = append(slices.DeleteFunc(overlays, o.replaces), o)
			}
		}
		return overlays
	})
}

// Remove deletes the overlays that match, and returns them.
func (s *Store) Remove(ctx context.Context, matches func(Overlay) bool) (removed []Overlay, err error) {
	err = s.update(ctx, func(overlays []Overlay) []Overlay {
		return slices.DeleteFunc(overlays, func(o Overlay) bool {
			if matches(o) {
				removed = append(removed, o)
				return true
			}
			return false
		})
	})
	return removed, err
}

// FlagStale marks those of the changed overlays that no one has marked yet, and
// returns them, so that exactly one caller learns of each.
func (s *Store) FlagStale(ctx context.Context, changed []Overlay) (flagged []Overlay, err error) {
	err = s.update(ctx, func(overlays []Overlay) []Overlay {
		for i, o := range overlays {
			same := func(other Overlay) bool {
				return o.sameSlot(other) && o.Operation == other.Operation && o.Hash == other.Hash
			}
			if !o.Stale && slices.ContainsFunc(changed, same) {
				overlays[i].Stale = true
				flagged = append(flagged, overlays[i])
			}
		}
		return overlays
	})
	return flagged, err
}

// MarkRead ends the outdated mark on a file that the caller has read again.
func (s *Store) MarkRead(ctx context.Context, caller Caller, path string) error {
	return s.update(ctx, func(overlays []Overlay) []Overlay {
		marks := func(o Overlay) bool { return o.Operation == MarkOutdated && o.AppliesTo(caller) }
		overlays = slices.DeleteFunc(overlays, func(o Overlay) bool { return marks(o) && o.HasTarget(path) })
		for i, o := range overlays {
			if marks(o) && newRule(o).matches(path) {
				overlays[i].Reread = append(slices.Clip(o.Reread), path)
			}
		}
		return overlays
	})
}
