package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"pith/internal/base/safefile"
	"pith/internal/base/workspace"
)

// companions are the endings of the files that SQLite keeps beside a database.
var companions = [...]string{"-wal", "-shm"}

// acquire returns the database that is at the path now. An open file outlives
// its name, so without the check writes would go to one that was deleted.
func (s *Store) acquire(ctx context.Context) (*handle, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current != nil {
		file, err := os.Stat(s.path)
		if err == nil && os.SameFile(file, s.current.file) && file.Size() > 0 {
			return s.current, nil
		}
		if _, rootErr := os.Stat(s.root); err != nil && rootErr == nil {
			s.notices = append(s.notices, s.path+" was removed while pith was running; memory, sessions and the edit ledger start empty, as do overlays and snapshots if its folder went too")
		}
		_ = s.release()
	}
	file, err := s.open(ctx)
	if isDamage(err) {
		if err = s.setAside(ctx, file, err); err == nil {
			_, err = s.open(ctx)
		}
	}
	return s.current, err
}

// open sets s.current, and returns the file that it tried even when it fails.
func (s *Store) open(ctx context.Context) (fs.FileInfo, error) {
	if err := s.createIfMissing(ctx); err != nil {
		return nil, err
	}
	file, err := os.Stat(s.path)
	if err != nil {
		return nil, err
	}
	// SQLite would take an empty file for a new database, and delete its log.
	if file.Size() == 0 {
		return file, errNoSchema
	}
	db, err := connect(s.path, "mode=rw")
	if err != nil {
		return file, err
	}
	if err := upgrade(ctx, db, s.path); err != nil {
		_ = db.Close()
		return file, fmt.Errorf("opening %s: %w", FileName, err)
	}
	s.current = &handle{db, file}
	return file, nil
}

// connect never creates the file, so a pooled connection cannot bring back a
// database that was deleted.
func connect(path, mode string) (*sql.DB, error) {
	escaped := strings.NewReplacer("%", "%25", "?", "%3F", "#", "%23").Replace(filepath.ToSlash(path))
	return sql.Open("sqlite3", "file:"+escaped+"?"+mode+"&_busy_timeout=100&_foreign_keys=1&_stmt_cache_size=32")
}

// createIfMissing builds the database under another name and renames it, so a
// file under the real name that has no schema is known to be damaged.
func (s *Store) createIfMissing(ctx context.Context) error {
	if s.Exists() {
		return nil
	}
	if _, err := os.Stat(s.root); err != nil {
		return fmt.Errorf("the project folder %s was moved or deleted; start pith again where it is now", s.root)
	}
	unlock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if s.Exists() {
		return nil
	}
	// The folder may have been deleted under a running server.
	if err := workspace.MakeStateDir(filepath.Dir(s.path)); err != nil {
		return err
	}
	draft := s.path + ".new"
	defer removeDatabase(draft)
	removeDatabase(draft)
	removeDatabase(s.path)
	if err = createEmpty(draft); err == nil {
		err = prepare(ctx, draft)
	}
	if err != nil {
		return fmt.Errorf("creating %s: %w", s.path, err)
	}
	return safefile.WhenFree(func() error { return os.Rename(draft, s.path) })
}

func createEmpty(path string) error {
	defer safefile.GiveToFolderOwner(path)
	return os.WriteFile(path, nil, 0o600)
}

func removeDatabase(path string) {
	_ = os.Remove(path)
	for _, ending := range companions {
		_ = os.Remove(path + ending)
	}
}

// prepare brings a database that no one else uses yet up to this format.
func prepare(ctx context.Context, path string) error {
	db, err := connect(path, "mode=rw")
	if err != nil {
		return err
	}
	err = runTransaction(ctx, db, "PRAGMA journal_mode = OFF; "+beginDurable, func(tx *Tx) error {
		version, err := userVersion(tx)
		if err != nil {
			return err
		}
		return migrate(tx, version)
	})
	if err == nil {
		_, err = db.ExecContext(ctx, "PRAGMA journal_mode = WAL")
	}
	return errors.Join(err, db.Close())
}

// lock excludes other processes from creating the database or setting it aside.
func (s *Store) lock(ctx context.Context) (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, longestWait)
	defer cancel()
	return safefile.Lock(ctx, s.path+".lock")
}
