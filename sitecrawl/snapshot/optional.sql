-- Tables that a snapshot of this format may lack. Without them it means the same as with empty ones.

-- What the user's pipelines changed in a published page.
CREATE TABLE IF NOT EXISTS edits (
    run    INTEGER NOT NULL,
    key    TEXT NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (run, key)
) WITHOUT ROWID;

-- Shared between runs.
CREATE TABLE IF NOT EXISTS edited_fields (digest TEXT PRIMARY KEY, fields TEXT NOT NULL /* JSON */);
