package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
)

// The files run in the order of their names, and the database's user_version
// counts those that have run. A released one never changes: add another.
//
//go:embed migrations/*.sql
var migrations embed.FS

// ErrNewer marks a database that a later release of pith has written.
var ErrNewer = errors.New("written by a newer pith")

func migrationFiles() []fs.DirEntry {
	files, _ := migrations.ReadDir("migrations") // embedded, so it cannot fail
	return files
}

// Version is the format that this pith writes.
func Version() int { return len(migrationFiles()) }

func userVersion(tx *Tx) (version int, err error) {
	err = tx.QueryRow("PRAGMA user_version").Scan(&version)
	return version, err
}

func setUserVersion(tx *Tx, version int) error {
	_, err := tx.Exec(fmt.Sprintf("PRAGMA user_version = %d", version))
	return err
}

// checkVersion gives the format of a database that this pith can use, retired or not.
func checkVersion(tx *Tx, path string) (version int, err error) {
	if version, err = userVersion(tx); err != nil {
		return 0, err
	}
	version %= retired
	switch {
	case version > Version():
		return 0, fmt.Errorf("%s was %w (format %d; this one knows %d) and is left untouched; upgrade pith", path, ErrNewer, version, Version())
	case version < 1:
		return 0, errNoSchema
	}
	return version, nil
}

func upgrade(ctx context.Context, db *sql.DB, path string) error {
	var version int
	readVersion := func(tx *Tx) (err error) {
		version, err = checkVersion(tx, path)
		return err
	}
	if err := runTransaction(ctx, db, beginRead, readVersion); err != nil || version == Version() {
		return err
	}
	return runTransaction(ctx, db, beginDurable, func(tx *Tx) error {
		// Another process may have got here first.
		if err := readVersion(tx); err != nil {
			return err
		}
		return migrate(tx, version)
	})
}

func migrate(tx *Tx, from int) error {
	for _, file := range migrationFiles()[from:] {
		script, err := migrations.ReadFile("migrations/" + file.Name())
		if err != nil {
			return err
		}
		if _, err := tx.Exec(string(script)); err != nil {
			return fmt.Errorf("migration %s: %w", file.Name(), err)
		}
	}
	return setUserVersion(tx, Version())
}
