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

-- URLs whose redirect was taken for granted. It is wrong if the target gave no page, and NULL until that is known.
CREATE TABLE IF NOT EXISTS assumed_redirects (
    run      INTEGER NOT NULL,
    key      TEXT NOT NULL,
    is_wrong INTEGER,
    PRIMARY KEY (run, key)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS open_assumptions ON assumed_redirects (run) WHERE is_wrong IS NULL;

-- The shape of each URL that only links led to. A finished run keeps only the URLs that it skipped.
CREATE TABLE IF NOT EXISTS shapes (
    run        INTEGER NOT NULL,
    key        TEXT NOT NULL,
    shape      TEXT NOT NULL,
    is_skipped INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (run, key)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS by_shape ON shapes (run, shape);

-- The requests that were sent. A finished run has only totals, with no key.
CREATE TABLE IF NOT EXISTS requests (
    run     INTEGER NOT NULL,
    key     TEXT NOT NULL,  -- of a URL of the frontier, or empty
    purpose TEXT NOT NULL,
    count   INTEGER NOT NULL,
    PRIMARY KEY (run, key, purpose)
) WITHOUT ROWID;

-- The last good answer for robots.txt and tdmrep.json, of whichever run.
CREATE TABLE IF NOT EXISTS site_files (url TEXT PRIMARY KEY, body BLOB NOT NULL);

-- URLs that a resumed run reads again, once, because it first read them long ago.
CREATE TABLE IF NOT EXISTS rechecks (
    run     INTEGER NOT NULL,
    key     TEXT NOT NULL,
    is_done INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (run, key)
) WITHOUT ROWID;

-- What a page of the run before answered, when nothing led to it any more.
CREATE TABLE IF NOT EXISTS former_pages (
    run    INTEGER NOT NULL,
    key    TEXT NOT NULL,
    reason TEXT NOT NULL,
    target TEXT,  -- key of where it redirects to
    PRIMARY KEY (run, key)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS changed_pages (
    run        INTEGER NOT NULL,
    url        TEXT NOT NULL,
    page_kind  TEXT NOT NULL,
    is_a_shift INTEGER NOT NULL,
    PRIMARY KEY (run, url)
) WITHOUT ROWID;

-- The lines of pages.jsonl and chunks.jsonl as each run published them. An export can give a run more of them.
CREATE TABLE IF NOT EXISTS published_lines (
    run       INTEGER NOT NULL,
    file      TEXT NOT NULL,
    id        TEXT NOT NULL,
    line      INTEGER,           -- NULL where a version of the file lacked it
    is_varied INTEGER NOT NULL,  -- the run's versions of the file differ in it
    PRIMARY KEY (run, file, id)
) WITHOUT ROWID;

-- Shared between runs.
CREATE TABLE IF NOT EXISTS lines (id INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE, packed BLOB NOT NULL /* zlib */);

-- The runs whose files were written. Others may have read such a number, so it is never given again.
CREATE TABLE IF NOT EXISTS written_runs (run INTEGER PRIMARY KEY);
