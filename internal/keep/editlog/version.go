package editlog

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"pith/internal/base/changeset"
	"pith/internal/base/store"
)

// A version is stored as its difference from the one before, so that small
// edits to a large file cost little. longestChain bounds the work to read one.
const longestChain = 50

func keepVersions(tx *store.Tx, files []changeset.File) error {
	for _, file := range files {
		if err := keepVersion(tx, file.Before, changeset.Version{}); err != nil {
			return err
		}
		if err := keepVersion(tx, file.After, file.Before); err != nil {
			return err
		}
	}
	return nil
}

func keepVersion(tx *store.Tx, version, base changeset.Version) error {
	if !version.Exists() {
		return nil
	}
	if _, err := depthOf(tx, version); !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	const insert = "INSERT INTO ledger_versions (hash, base, depth, prefix, suffix, data) VALUES (?, ?, ?, ?, ?, coalesce(?, x''))"
	depth, err := depthOf(tx, base)
	switch {
	case errors.Is(err, sql.ErrNoRows), depth >= longestChain:
		_, err = tx.Exec(insert, version.Hash, nil, 0, 0, 0, version.Data)
	case err == nil:
		prefix, suffix := sharedEnds(base.Data, version.Data)
		_, err = tx.Exec(insert, version.Hash, base.Hash, depth+1, prefix, suffix, version.Data[prefix:len(version.Data)-suffix])
	}
	return err
}

func depthOf(tx *store.Tx, version changeset.Version) (depth int, err error) {
	err = tx.QueryRow("SELECT depth FROM ledger_versions WHERE hash = ?", version.Hash).Scan(&depth)
	return depth, err
}

func sharedEnds(a, b []byte) (prefix, suffix int) {
	shorter := min(len(a), len(b))
	for prefix < shorter && a[prefix] == b[prefix] {
		prefix++
	}
	for prefix+suffix < shorter && a[len(a)-1-suffix] == b[len(b)-1-suffix] {
		suffix++
	}
	return prefix, suffix
}

// LoadVersions fills in the bytes of files that came from the ledger.
func (l *Log) LoadVersions(ctx context.Context, files []changeset.File) error {
	return l.Store.Read(ctx, func(tx *store.Tx) error {
		for i := range files {
			if err := errors.Join(loadVersion(tx, &files[i].Before), loadVersion(tx, &files[i].After)); err != nil {
				return fmt.Errorf("the ledger's copy of %s: %w", files[i].Path, err)
			}
		}
		return nil
	})
}

var errBadCopy = errors.New("it is missing or damaged")

func loadVersion(tx *store.Tx, version *changeset.Version) error {
	if !version.Exists() {
		return nil
	}
	type piece struct {
		prefix, suffix uint32
		data           []byte
	}
	pieces, err := store.Collect(tx, func(p *piece) []any { return []any{&p.prefix, &p.suffix, &p.data} }, `
		WITH RECURSIVE chain (hash) AS (VALUES (?) UNION SELECT base FROM ledger_versions JOIN chain USING (hash))
		SELECT prefix, suffix, data FROM chain JOIN ledger_versions USING (hash) ORDER BY depth`, version.Hash)
	if err != nil {
		return err
	}
	var data []byte
	for _, p := range pieces {
		if int(p.prefix)+int(p.suffix) > len(data) {
			return errBadCopy
		}
		data = slices.Replace(data, int(p.prefix), len(data)-int(p.suffix), p.data...)
	}
	if changeset.NewVersion(data, version.Mode).Hash != version.Hash {
		return errBadCopy
	}
	version.Data = data
	return nil
}
