package store

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"pith/internal/base/safefile"
)

// retired is added to the version of a database whose data has gone elsewhere.
// A running pith of an earlier release then refuses to write to it, and tells
// the user to upgrade. This one takes the mark off if it has to use the file.
const retired = 1000

// unretire makes sure that what is about to be written will be taken over too.
func unretire(tx *Tx) error {
	version, err := userVersion(tx)
	if err != nil || version < retired {
		return err
	}
	return setUserVersion(tx, version-retired)
}

// Each adds the rows of the attached database "other" that are not there yet,
// so it can run again after a kill, or on an older copy.
var (
	//go:embed merge/facts.sql
	mergeFacts string
	//go:embed merge/history.sql
	mergeHistory string
)

// TakeOver adds the database in another state folder to this one, and its facts
// to those of facts, which may be this store too. With retire, the other's writers
// wait meanwhile, and it is then marked. Its rows are never changed or deleted.
// The caller keeps other processes from taking over at the same time.
func (s *Store) TakeOver(ctx context.Context, dir string, facts *Store, retire bool) (took bool, err error) {
	path := filepath.Join(dir, FileName)
	if info, err := os.Stat(path); err != nil {
		return false, nil //nolint:nilerr // There is nothing to take.
	} else if info.Size() == 0 {
		return false, errNoSchema
	}
	options, begin := "mode=rw", beginDurable
	if !retire {
		// Without its log SQLite would want to create one, even to read.
		if options, begin = "mode=ro", beginRead; !exists(path + "-wal") {
			options = "immutable=1"
		}
	}
	other, err := connect(path, options)
	if err != nil {
		return false, err
	}
	defer other.Close()
	err = runTransaction(ctx, other, begin, func(tx *Tx) error {
		version, err := userVersion(tx)
		if took = version < retired; err != nil || !took {
			return err
		}
		if _, err := checkVersion(tx, path); err != nil {
			return err
		}
		if err := s.copyFrom(ctx, other, facts); err != nil || !retire {
			return err
		}
		return setUserVersion(tx, version+retired)
	})
	return took && err == nil, err
}

// copyFrom works on a snapshot, which it can bring up to this format.
func (s *Store) copyFrom(ctx context.Context, other *sql.DB, facts *Store) error {
	snapshot := s.path + ".incoming"
	defer removeDatabase(snapshot)
	removeDatabase(snapshot)
	if err := createEmpty(snapshot); err != nil {
		return err
	}
	if _, err := other.ExecContext(ctx, "VACUUM INTO ?", snapshot); err != nil {
		return err
	}
	if err := prepare(ctx, snapshot); err != nil {
		return err
	}
	if facts != s {
		if err := facts.merge(ctx, snapshot, mergeFacts); err != nil {
			return err
		}
	}
	if adopted, err := s.adopt(ctx, snapshot); adopted || err != nil {
		return err
	}
	if facts != s {
		return s.merge(ctx, snapshot, mergeHistory)
	}
	return s.merge(ctx, snapshot, mergeFacts+mergeHistory)
}

// adopt makes a snapshot the database, if there is none yet.
func (s *Store) adopt(ctx context.Context, snapshot string) (bool, error) {
	unlock, err := s.lock(ctx)
	if err != nil {
		return false, err
	}
	defer unlock()
	if s.Exists() {
		return false, nil
	}
	removeDatabase(s.path)
	return true, safefile.Rename(snapshot, s.path)
}

func (s *Store) merge(ctx context.Context, snapshot, script string) error {
	if _, err := s.acquire(ctx); err != nil {
		return err
	}
	// A connection of its own takes the attachment and the temporary tables with it.
	db, err := connect(s.path, "mode=rw")
	if err != nil {
		return err
	}
	defer db.Close()
	db.SetMaxOpenConns(1)
	if _, err := db.ExecContext(ctx, "PRAGMA temp_store = MEMORY; ATTACH ? AS other", snapshot); err != nil {
		return err
	}
	return runTransaction(ctx, db, beginDurable+"; PRAGMA defer_foreign_keys = ON", func(tx *Tx) error {
		if _, err := tx.Exec(script); err != nil {
			return fmt.Errorf("merging into %s: %w", s.path, err)
		}
		return nil
	})
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, os.ErrNotExist)
}
