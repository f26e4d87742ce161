ALTER TABLE rows ADD COLUMN gist TEXT;
ALTER TABLE rows ADD COLUMN likeness TEXT;
CREATE INDEX rows_by_gist ON rows (gist);
CREATE TABLE aliases (alias TEXT PRIMARY KEY, id TEXT NOT NULL);
CREATE INDEX aliases_by_id ON aliases (id);
