CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE rows (
    id TEXT PRIMARY KEY,
    source TEXT NOT NULL,
    line INTEGER NOT NULL,
    digests TEXT NOT NULL,
    status TEXT NOT NULL,
    error TEXT,
    outputs TEXT NOT NULL,
    wrote INTEGER NOT NULL,
    changed_at TEXT NOT NULL
);
CREATE INDEX rows_by_place ON rows (source, line);
