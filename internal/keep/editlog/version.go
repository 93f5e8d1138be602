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
		// Another program has changed the file since its last entry, if it has one.
		if _, err := depthOf(tx, file.Before); file.Before.Exists() && errors.Is(err, sql.ErrNoRows) {
			if err := keepVersion(tx, file.Before, lastVersion(tx, file.Path)); err != nil {
				return err
			}
		}
		if err := keepVersion(tx, file.After, file.Before); err != nil {
			return err
		}
	}
	return nil
}

// lastVersion gives no file where the ledger has no sound copy of a path.
func lastVersion(tx *store.Tx, path string) (version changeset.Version) {
	row := tx.QueryRow("SELECT after_hash FROM ledger_files WHERE path = ? AND after_hash != '' ORDER BY entry DESC LIMIT 1", path)
	if row.Scan(&version.Hash) != nil || loadVersion(tx, &version) != nil {
		return changeset.Version{}
	}
	return version
}

func keepVersion(tx *store.Tx, version, base changeset.Version) error {
	if !version.Exists() {
		return nil
	}
	if _, err := depthOf(tx, version); !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	const insert = "INSERT INTO ledger_versions (hash, base, depth, prefix, suffix, packed, data) VALUES (?, ?, ?, 0, 0, 1, ?)"
	depth, err := depthOf(tx, base)
	switch {
	case errors.Is(err, sql.ErrNoRows), depth >= longestChain:
		_, err = tx.Exec(insert, version.Hash, nil, 0, pack(nil, version.Data))
	case err == nil:
		_, err = tx.Exec(insert, version.Hash, base.Hash, depth+1, pack(base.Data, version.Data))
	}
	return err
}

func depthOf(tx *store.Tx, version changeset.Version) (depth int, err error) {
	err = tx.QueryRow("SELECT depth FROM ledger_versions WHERE hash = ?", version.Hash).Scan(&depth)
	return depth, err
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
		packed         bool
		data           []byte
	}
	// After a merge or a pruning, depth is only an estimate, so the links give the order.
	pieces, err := store.Collect(tx, func(p *piece) []any { return []any{&p.prefix, &p.suffix, &p.packed, &p.data} }, `
		WITH RECURSIVE chain (hash, step) AS (
			VALUES (?, 0) UNION ALL SELECT base, step + 1 FROM ledger_versions JOIN chain USING (hash) WHERE step < ?)
		SELECT prefix, suffix, packed, data FROM chain JOIN ledger_versions USING (hash) ORDER BY step DESC`, version.Hash, 100*longestChain)
	if err != nil {
		return err
	}
	var data []byte
	for _, p := range pieces {
		switch {
		case p.packed:
			if data, err = unpack(data, p.data); err != nil {
				return err
			}
		case int(p.prefix)+int(p.suffix) > len(data):
			return errBadCopy
		default:
			data = slices.Replace(data, int(p.prefix), len(data)-int(p.suffix), p.data...)
		}
	}
	if changeset.NewVersion(data, version.Mode).Hash != version.Hash {
		return errBadCopy
	}
	version.Data = data
	return nil
}
