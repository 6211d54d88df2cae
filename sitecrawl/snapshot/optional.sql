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

-- Where the pages of each layout hold their content. Rows are in the order of the layouts' sizes.
CREATE TABLE IF NOT EXISTS layouts (
    run    INTEGER NOT NULL,
    layout TEXT NOT NULL,
    rule   TEXT NOT NULL,
    sample TEXT NOT NULL,  -- digest of the pages that the rule was learnt from
    PRIMARY KEY (run, layout)
);

-- The llms.txt that the site publishes itself.
CREATE TABLE IF NOT EXISTS own_indexes (run INTEGER PRIMARY KEY, url TEXT NOT NULL, text TEXT NOT NULL);
