package editlog

import (
	"context"
	"encoding/json"
	"fmt"

	"pith/internal/base/changeset"
	"pith/internal/base/store"
)

// Begin puts an entry and its versions on disk before any file is written. It
// stays out of the history until Finish.
func (l *Log) Begin(ctx context.Context, entry changeset.Entry) (changeset.Intent, error) {
	intent := changeset.Intent{Entry: l.stamp(ctx, entry)}
	encoded, err := json.Marshal(intent.Entry)
	if err != nil {
		return intent, err
	}
	err = l.Store.Write(ctx, func(tx *store.Tx) error {
		if err := keepVersions(tx, entry.Files); err != nil {
			return err
		}
		return tx.QueryRow("INSERT INTO ledger_intents (entry) VALUES (?) RETURNING id", string(encoded)).Scan(&intent.ID)
	})
	return intent, err
}

// Finish turns an intent into an entry, and returns the entry's id. It need not
// wait for the disk: if it is lost, the intent is still there to be settled.
func (l *Log) Finish(ctx context.Context, intent changeset.Intent) (id int64, err error) {
	err = l.Store.WriteLog(ctx, func(tx *store.Tx) error {
		// If the database was replaced since Begin, the versions are missing.
		if err := keepVersions(tx, intent.Entry.Files); err != nil {
			return err
		}
		if id, err = insert(tx, intent.Entry, nil); err != nil {
			return err
		}
		return deleteIntent(tx, intent)
	})
	return id, err
}

// Abandon forgets an intent whose files are as they were.
func (l *Log) Abandon(ctx context.Context, intent changeset.Intent) error {
	return l.Store.WriteLog(ctx, func(tx *store.Tx) error { return deleteIntent(tx, intent) })
}

func deleteIntent(tx *store.Tx, intent changeset.Intent) error {
	_, err := tx.Exec("DELETE FROM ledger_intents WHERE id = ?", intent.ID)
	return err
}

// Pending lists the edits that are under way or were cut short, oldest first.
func (l *Log) Pending(ctx context.Context) (intents []changeset.Intent, err error) {
	type row struct {
		id    int64
		entry []byte
	}
	err = l.read(ctx, func(tx *store.Tx) error {
		rows, err := store.Collect(tx, func(r *row) []any { return []any{&r.id, &r.entry} }, "SELECT id, entry FROM ledger_intents ORDER BY id")
		for _, r := range rows {
			intent := changeset.Intent{ID: r.id}
			if err := json.Unmarshal(r.entry, &intent.Entry); err != nil {
				return fmt.Errorf("row %d of ledger_intents: %w", r.id, err)
			}
			intents = append(intents, intent)
		}
		return err
	})
	return intents, err
}
