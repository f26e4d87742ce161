CREATE TABLE rows (
    line INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    cells TEXT NOT NULL,
    problem TEXT,
    due INTEGER NOT NULL,
    hidden INTEGER NOT NULL,
    former_line INTEGER,
    lines TEXT NOT NULL
);
CREATE INDEX rows_by_id ON rows (id, hidden, line);
