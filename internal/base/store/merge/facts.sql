-- Two rows are one fact if they were created in the same millisecond, and either
-- agree in text or id, or are the only ones of that millisecond.
CREATE INDEX other.facts_by_creation ON facts (created, text);
CREATE TEMP TABLE fact_ids (theirs INTEGER PRIMARY KEY, ours INTEGER NOT NULL);
INSERT OR IGNORE INTO fact_ids
    SELECT t.id, o.id FROM main.facts o CROSS JOIN other.facts t USING (id, created, text, import_key);
INSERT OR IGNORE INTO fact_ids
    SELECT t.id, o.id FROM main.facts o CROSS JOIN other.facts t USING (created, text, import_key) WHERE text != '';
INSERT OR IGNORE INTO fact_ids
    SELECT t.id, o.id FROM main.facts o CROSS JOIN other.facts t USING (id, created, import_key)
    WHERE o.id NOT IN (SELECT ours FROM fact_ids);
INSERT OR IGNORE INTO fact_ids
    SELECT t.id, o.id
    FROM (SELECT id, created, import_key FROM main.facts GROUP BY created HAVING count(*) = 1) o
    JOIN (SELECT id, created, import_key FROM other.facts GROUP BY created HAVING count(*) = 1) t USING (created, import_key)
    WHERE o.id NOT IN (SELECT ours FROM fact_ids);

-- A new fact keeps its id if that is past all of ours.
INSERT INTO fact_ids
    SELECT id, max(id, (SELECT coalesce(max(id), 0) FROM main.facts) + row_number() OVER (ORDER BY id))
    FROM other.facts WHERE id NOT IN (SELECT theirs FROM fact_ids);

-- Of two states of a fact the later wins, and a deletion is final.
CREATE TEMP TABLE taken_facts AS
    SELECT theirs, ours FROM fact_ids JOIN other.facts t ON t.id = theirs LEFT JOIN main.facts o ON o.id = ours
    WHERE o.id IS NULL OR o.state != 'deleted'
        AND (t.state = 'deleted' OR t.used > o.used OR t.used = o.used AND o.state = 'active' AND t.state != 'active');

DELETE FROM main.fact_paths WHERE fact IN (SELECT ours FROM taken_facts);
INSERT OR REPLACE INTO main.facts
    SELECT ours, (SELECT coalesce(max(revision), 0) FROM main.facts) + row_number() OVER (ORDER BY ours), text, category, state,
        coalesce((SELECT ours FROM fact_ids WHERE theirs = merged_into), 0), created, used, uses, anchors, import_key
    FROM taken_facts JOIN other.facts ON id = theirs;
INSERT OR IGNORE INTO main.fact_paths SELECT path, ours FROM taken_facts JOIN other.fact_paths ON fact = theirs;
