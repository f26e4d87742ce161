PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE aliases (alias TEXT PRIMARY KEY, id TEXT NOT NULL);
INSERT INTO "aliases" VALUES('r8cc3defc336f02a3','ra97893cb8cad4e83');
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
, gist TEXT, likeness TEXT);
INSERT INTO "rows" VALUES('ra97893cb8cad4e83','rows.csv',2,'a39afeed e9163e85','done',NULL,'{"number": "2"}',1,'2026-12-29T07:25:20+00:00','8cc3defc336f02a3','[[["",["a39afeed"]],["padded 5",["ade516f8"]]],[["",["a39afeed"]],["padded 5",["ade516f8"]]]]');
INSERT INTO "rows" VALUES('r914902c6ab5857aa','rows.csv',3,'486f1ec4 3a5c5327','failed','step 3: write_failed','{}',0,'2026-12-29T07:25:20+00:00','b1f1d91baa0a810d','[[["",["486f1ec4"]],["padded 5",["895b5722"]]],[["",["486f1ec4"]],["padded 5",["895b5722"]]]]');
INSERT INTO "rows" VALUES('ra00026e7d834ba3c','rows.csv',4,'a62b1d21 d32c98ff','unknown','the batch ended while this row was running; it may have been entered','{}',1,'2026-12-29T07:25:20+00:00','f0e688dbcd2e3ab6','[[["",["a62b1d21"]],["padded 5",["d3742a15"]]],[["",["a62b1d21"]],["padded 5",["d3742a15"]]]]');
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "settings" VALUES('known_by','{"keyed": false, "columns": ["name", "zip"]}');
INSERT INTO "settings" VALUES('params','{"base": "cd95d36b"}');
CREATE INDEX rows_by_place ON rows (source, line);
CREATE INDEX rows_by_gist ON rows (gist);
CREATE INDEX aliases_by_id ON aliases (id);
COMMIT;
