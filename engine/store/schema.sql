CREATE TABLE IF NOT EXISTS rooms (room TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS batches (
    room TEXT NOT NULL,
    version INTEGER NOT NULL, -- of the batch's last event
    hash TEXT NOT NULL,
    body BLOB NOT NULL,
    PRIMARY KEY (room, version)
);

CREATE TRIGGER IF NOT EXISTS list_room AFTER INSERT ON batches BEGIN
    INSERT OR IGNORE INTO rooms VALUES (new.room);
END;

CREATE TABLE IF NOT EXISTS receipts (
    room TEXT NOT NULL,
    key BLOB NOT NULL,
    body BLOB NOT NULL,
    expires REAL, -- null: never
    PRIMARY KEY (room, key)
) WITHOUT ROWID;

CREATE INDEX IF NOT EXISTS receipts_by_expiry ON receipts (expires) WHERE expires IS NOT NULL;

CREATE TABLE IF NOT EXISTS chunks (
    room TEXT NOT NULL,
    name TEXT NOT NULL,
    position INTEGER NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (room, name, position)
);

-- The writer that lost a race, and alone may append for a moment.
CREATE TABLE IF NOT EXISTS turns (
    room TEXT PRIMARY KEY,
    writer TEXT NOT NULL,
    ends REAL NOT NULL
) WITHOUT ROWID;

-- The rooms that may have an unfinished run.
CREATE TABLE IF NOT EXISTS unfinished (
    room TEXT PRIMARY KEY,
    version INTEGER NOT NULL
) WITHOUT ROWID;

-- All that remains of a deleted room.
CREATE TABLE IF NOT EXISTS deleted (room TEXT PRIMARY KEY) WITHOUT ROWID;
