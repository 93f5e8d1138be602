-- In a packed row, `prefix` and `suffix` are 0, and `data` is a DEFLATE stream of
-- steps that build the file. A step is a length and that many bytes, then the
-- length and offset of a run to copy from the base; the numbers are uvarints.
ALTER TABLE ledger_versions ADD COLUMN packed INTEGER NOT NULL DEFAULT 0;

-- Without it, deleting one version reads all the others.
CREATE INDEX ledger_versions_by_base ON ledger_versions (base);
