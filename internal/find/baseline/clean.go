package baseline

import (
	"context"
	"errors"
	"os"
	"path/filepath"
)

// Clean removes the snapshots of every scope.
func (s *Store) Clean(ctx context.Context) (*Cleaned, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	cleaned := &Cleaned{Removed: []string{}, Foreign: []string{}}
	for _, at := range s.places() {
		if err := s.refuseLinks(at); err != nil {
			return nil, err
		}
		if _, err := os.Stat(at.own("lock")); at.isForeign() || err != nil && !isRecord(at.baseline()) {
			cleaned.Foreign = append(cleaned.Foreign, s.display(at.dir))
			continue
		}
		if err := at.remove(ctx); err != nil {
			return nil, err
		}
		cleaned.Removed = append(cleaned.Removed, s.display(at.dir))
		// These go only if they are empty now.
		for _, dir := range []string{at.revisions(), at.snapshots(), at.dir, filepath.Dir(at.dir), s.dir} {
			_ = os.Remove(dir)
		}
	}
	return cleaned, nil
}

func (p storeDir) remove(ctx context.Context) error {
	unlock, err := p.lock(ctx)
	if err != nil {
		return err
	}
	files := append([]string{p.baseline()}, recordsIn(p.revisions())...)
	if ignore, _ := os.ReadFile(filepath.Join(p.dir, ".gitignore")); string(ignore) == ignoreAll {
		files = append(files, filepath.Join(p.dir, ".gitignore"))
	}
	for _, file := range files {
		err = errors.Join(err, os.RemoveAll(file))
	}
	unlock()
	return errors.Join(err, os.RemoveAll(p.own()))
}
