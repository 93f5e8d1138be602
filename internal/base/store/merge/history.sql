-- The ledger. Entries that are new here get the next ids, in their own order.
CREATE TEMP TABLE entry_ids (theirs INTEGER PRIMARY KEY, ours INTEGER NOT NULL, is_new INTEGER NOT NULL);
INSERT OR IGNORE INTO entry_ids
    SELECT t.id, o.id, 0 FROM other.ledger_entries t JOIN main.ledger_entries o USING (import_key);
INSERT OR IGNORE INTO entry_ids
    SELECT t.id, o.id, 0 FROM other.ledger_entries t JOIN main.ledger_entries o INDEXED BY ledger_entries_by_time USING (time, origin, session, summary)
    WHERE t.import_key IS NULL
        AND (SELECT min(path || after_hash) FROM other.ledger_files WHERE entry = t.id) IS (SELECT min(path || after_hash) FROM main.ledger_files WHERE entry = o.id);
INSERT INTO entry_ids
    SELECT id, max(id, coalesce((SELECT seq FROM main.sqlite_sequence WHERE name = 'ledger_entries'), 0) + row_number() OVER (ORDER BY id)), 1
    FROM other.ledger_entries WHERE id NOT IN (SELECT theirs FROM entry_ids);

INSERT INTO main.ledger_entries
    SELECT ours, time, origin, session, branch, head, summary, coalesce((SELECT ours FROM entry_ids WHERE theirs = undoes), 0), import_key
    FROM entry_ids JOIN other.ledger_entries ON id = theirs WHERE is_new;
INSERT INTO main.ledger_files
    SELECT ours, path, change_type, moved_from, moved_to, lines, symbols, new_folders, before_hash, before_mode, after_hash, after_mode
    FROM entry_ids JOIN other.ledger_files ON entry = theirs WHERE is_new;
INSERT OR IGNORE INTO main.ledger_tags SELECT ours, tag FROM entry_ids JOIN other.ledger_tags ON entry = theirs;
INSERT OR IGNORE INTO main.ledger_versions SELECT * FROM other.ledger_versions;

-- An intent may have been settled here since an earlier merge.
CREATE TEMP TABLE intent_times AS
    SELECT entry, CAST(round(unixepoch(entry ->> 'time', 'subsec') * 1000) AS INTEGER) AS began FROM other.ledger_intents ORDER BY id;
INSERT INTO main.ledger_intents (entry)
    SELECT entry FROM intent_times
    WHERE entry NOT IN (SELECT entry FROM main.ledger_intents)
        AND NOT EXISTS (SELECT 1 FROM main.ledger_entries WHERE time BETWEEN began - 1 AND began AND session = coalesce(entry ->> 'session', ''));

-- Sessions. Of one that is in both, the state of its latest activity wins.
CREATE TEMP TABLE taken_sessions AS
    SELECT t.id FROM other.sessions t LEFT JOIN main.sessions o USING (id) WHERE o.id IS NULL OR t.active > o.active;
INSERT INTO main.sessions (id, agent, title, continues, started, active, calls, tokens, compacted, warned)
    SELECT id, agent, title, continues, started, active, calls, tokens, compacted, warned
    FROM other.sessions WHERE id IN taken_sessions ORDER BY number
    ON CONFLICT (id) DO UPDATE SET (title, continues, active, calls, tokens, compacted, warned) =
        (excluded.title, excluded.continues, excluded.active, excluded.calls, excluded.tokens, excluded.compacted, excluded.warned);
INSERT OR REPLACE INTO main.session_tools SELECT * FROM other.session_tools WHERE session IN taken_sessions;
INSERT OR REPLACE INTO main.session_files SELECT * FROM other.session_files WHERE session IN taken_sessions;
INSERT OR IGNORE INTO main.session_told SELECT * FROM other.session_told WHERE session IN taken_sessions;
INSERT INTO main.session_events (session, time, kind, text, detail, origin, failed)
    SELECT session, time, kind, text, detail, origin, failed FROM other.session_events
    WHERE (session, time, kind, text) NOT IN (SELECT session, time, kind, text FROM main.session_events) ORDER BY id;
