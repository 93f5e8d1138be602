// Package store keeps a project's user data in one SQLite database that many
// processes share. It never discards a database: a damaged one is set aside
// and reported, and one from a newer pith is refused untouched.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"sync"
	"time"

	"github.com/mattn/go-sqlite3"
)

// FileName is the database's name in the state folder.
const FileName = "pith.db"

// longestWait is how long a transaction waits for other processes.
const longestWait = 30 * time.Second

// Store is the database of one project. It is safe for concurrent use.
type Store struct {
	root, path string

	mu      sync.Mutex
	current *handle
	notices []string
}

// handle is an open database and the file that it was opened on.
type handle struct {
	db   *sql.DB
	file fs.FileInfo
}

// New names the database of the project at root. It is opened, and created if
// need be, by the first transaction.
func New(root, stateDir string) *Store {
	return &Store{root: root, path: filepath.Join(stateDir, FileName)}
}

// Exists lets a reader skip its query where nothing was ever stored.
func (s *Store) Exists() bool { return exists(s.path) }

// Read runs fn on one consistent view of the database. It waits for no writer.
func (s *Store) Read(ctx context.Context, fn func(*Tx) error) error {
	return s.transact(ctx, beginRead, fn)
}

// Write runs fn as the only writer, and commits unless fn fails. When it
// returns nil the change is on disk. fn must not start another transaction.
func (s *Store) Write(ctx context.Context, fn func(*Tx) error) error {
	return s.transact(ctx, beginDurable, fn)
}

// WriteLog is Write without waiting for the disk, for what is written on every
// call. The change survives a kill; a power cut may lose it, and nothing else.
func (s *Store) WriteLog(ctx context.Context, fn func(*Tx) error) error {
	return s.transact(ctx, "PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE", fn)
}

const (
	beginRead    = "BEGIN"
	beginDurable = "PRAGMA synchronous = FULL; BEGIN IMMEDIATE"
)

// Shrink gives the room of deleted rows back to the file system.
func (s *Store) Shrink(ctx context.Context) error {
	open, err := s.acquire(ctx)
	if err != nil {
		return err
	}
	for deadline := time.Now().Add(longestWait); ; {
		_, err := open.db.ExecContext(ctx, "VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
		if !hasCode(err, sqlite3.ErrBusy) || time.Now().After(deadline) {
			return err
		}
	}
}

// TakeNotices returns, once, what the user must be told: that the database
// was set aside, or vanished.
func (s *Store) TakeNotices() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	notices := s.notices
	s.notices = nil
	return notices
}

// Close releases the database. A later transaction opens it again.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.release()
}

func (s *Store) release() error {
	if s.current == nil {
		return nil
	}
	db := s.current.db
	s.current = nil
	return db.Close()
}

func (s *Store) transact(ctx context.Context, begin string, fn func(*Tx) error) error {
	open, err := s.acquire(ctx)
	if err != nil {
		return err
	}
	err = runTransaction(ctx, open.db, begin, func(tx *Tx) error {
		// A newer pith may have migrated the database since it was opened.
		if _, err := checkVersion(tx, s.path); err != nil {
			return err
		}
		if begin != beginRead {
			if err := unretire(tx); err != nil {
				return err
			}
		}
		return fn(tx)
	})
	switch {
	case isDamage(err):
		s.mu.Lock()
		defer s.mu.Unlock()
		if asideErr := s.setAside(ctx, open.file, err); asideErr != nil {
			return asideErr
		}
		return fmt.Errorf("%s was damaged and has been set aside; repeat the call", s.path)
	case hasCode(err, sqlite3.ErrFull, sqlite3.ErrIoErr, sqlite3.ErrReadonly, sqlite3.ErrBusy):
		return fmt.Errorf("%s: %w", s.path, err)
	}
	return err
}

func hasCode(err error, codes ...sqlite3.ErrNo) bool {
	var failure sqlite3.Error
	if errors.As(err, &failure) {
		for _, code := range codes {
			if failure.Code == code {
				return true
			}
		}
	}
	return false
}
