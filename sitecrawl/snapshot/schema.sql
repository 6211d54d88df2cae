CREATE TABLE runs (
    id       INTEGER PRIMARY KEY,
    previous INTEGER,        -- the run that it builds on and is compared with
    state    TEXT NOT NULL,  -- see RunState
    started  TEXT NOT NULL,
    finished TEXT,
    options  TEXT NOT NULL,  -- JSON
    lasting  TEXT NOT NULL,  -- JSON: the options that must be the same for the run to go on
    home     TEXT,           -- the start URL after its redirects
    nonce    TEXT NOT NULL DEFAULT ''  -- tells it from a run with the same number in a lost or restored snapshot
);

-- Every URL that a run saw. Rows without an outcome are its frontier.
CREATE TABLE urls (
    run             INTEGER NOT NULL,
    key             TEXT NOT NULL,
    url             TEXT NOT NULL,
    refused         INTEGER NOT NULL,  -- turned away without a request
    depth           INTEGER NOT NULL,
    hops            INTEGER NOT NULL,
    referrer        TEXT,
    outcome         TEXT,
    detail          TEXT NOT NULL DEFAULT '',
    status          INTEGER,
    transient       INTEGER,           -- it failed in a way that is worth one more try
    target          TEXT,              -- key of a redirect's target, or of a duplicate's survivor
    in_sitemap      INTEGER NOT NULL DEFAULT 0,  -- 2 if only a feed or another list has it
    sitemap_lastmod TEXT,
    lastmod         TEXT,              -- the page's own
    seen_lastmod    TEXT,              -- its publication date, else Last-Modified, or the day we saw it change
    headers         TEXT,              -- JSON: directives and validators
    unchecked       TEXT,              -- why the last run's copy stands in
    ai_signals      TEXT,              -- JSON
    document        INTEGER,
    fingerprint     TEXT,              -- of the main content
    cluster         TEXT,              -- shared by pages that merge
    canonical       TEXT,              -- key that the page names as its canonical
    unchecked_since TEXT,              -- when that copy first stood in
    refusals        INTEGER NOT NULL DEFAULT 0,  -- the runs in a row in which the page was refused or empty
    alternates      TEXT,              -- JSON: the (hreflang, URL) pairs that a sitemap gives it
    PRIMARY KEY (run, key)
) WITHOUT ROWID;

CREATE INDEX frontier ON urls (run, depth, hops, url) WHERE outcome IS NULL;
CREATE INDEX fingerprints ON urls (run, fingerprint) WHERE fingerprint IS NOT NULL;
CREATE INDEX clusters ON urls (run, cluster) WHERE cluster IS NOT NULL;
CREATE INDEX canonicals ON urls (run, canonical) WHERE canonical IS NOT NULL;

-- Shared between runs. The large columns come last, so that reading the small ones is cheap.
CREATE TABLE documents (
    id       INTEGER PRIMARY KEY,
    source   TEXT NOT NULL,  -- digest of what it was read from
    recipe   TEXT NOT NULL,  -- digest of the extractor and its options
    origin   TEXT NOT NULL,  -- html (its own answer, in any format), browser, markdown or api
    facts    TEXT NOT NULL,  -- JSON: the Page, less what follows
    menus    TEXT NOT NULL,  -- JSON: digests
    links    TEXT NOT NULL,  -- JSON
    markdown TEXT NOT NULL,
    suspects TEXT NOT NULL DEFAULT '[]',  -- JSON
    anchors  TEXT NOT NULL DEFAULT '[]',  -- JSON
    UNIQUE (source, recipe)
);

CREATE TABLE sources (digest TEXT PRIMARY KEY, content_type TEXT NOT NULL, html BLOB NOT NULL /* zlib */);

-- Against the run before, which may since have been dropped.
CREATE TABLE changes (
    run        INTEGER NOT NULL,
    kind       TEXT NOT NULL,
    url        TEXT NOT NULL,
    reason     TEXT NOT NULL,
    origin     TEXT NOT NULL,
    diff       TEXT NOT NULL,
    page_kind  TEXT NOT NULL DEFAULT '',
    is_a_shift INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (run, kind, url)
);

-- Many pages show the same sidebar.
CREATE TABLE menus (digest TEXT PRIMARY KEY, lines TEXT NOT NULL);

-- What a language model said, by a digest of the question.
CREATE TABLE answers (digest TEXT PRIMARY KEY, answer TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE notices (
    run     INTEGER NOT NULL,
    message TEXT NOT NULL,
    subject TEXT NOT NULL,
    PRIMARY KEY (run, message, subject)
) WITHOUT ROWID;

-- The files that are ours to delete, as long as they are as we wrote them.
CREATE TABLE files (
    place  TEXT NOT NULL,  -- empty for the output folder, else the folder of a copy
    path   TEXT NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (place, path, digest)
) WITHOUT ROWID;

-- What the user's pipelines changed in a published page.
CREATE TABLE edits (
    run    INTEGER NOT NULL,
    key    TEXT NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (run, key)
) WITHOUT ROWID;

-- Shared between runs.
CREATE TABLE edited_fields (digest TEXT PRIMARY KEY, fields TEXT NOT NULL /* JSON */);

-- Where the pages of each layout hold their content. Rows are in the order of the layouts' sizes.
CREATE TABLE layouts (
    run    INTEGER NOT NULL,
    layout TEXT NOT NULL,
    rule   TEXT NOT NULL,
    sample TEXT NOT NULL,  -- digest of the pages that the rule was learnt from
    PRIMARY KEY (run, layout)
);

-- The style sheets that a run's pages were read with.
CREATE TABLE style_sheets (
    run     INTEGER NOT NULL,
    url     TEXT NOT NULL,
    digest  TEXT NOT NULL,
    imports TEXT NOT NULL,  -- JSON
    headers TEXT NOT NULL,  -- JSON: validators
    packed  BLOB NOT NULL,  -- zlib
    PRIMARY KEY (run, url)
);

-- The llms.txt that the site publishes itself.
CREATE TABLE own_indexes (
    run             INTEGER PRIMARY KEY,
    url             TEXT NOT NULL,
    text            TEXT NOT NULL,
    unchecked_since TEXT,  -- as in urls
    refusals        INTEGER NOT NULL DEFAULT 0
);

-- URLs whose redirect was taken for granted. It is wrong if the target gave no page, and NULL until that is known.
CREATE TABLE assumed_redirects (
    run      INTEGER NOT NULL,
    key      TEXT NOT NULL,
    is_wrong INTEGER,
    PRIMARY KEY (run, key)
) WITHOUT ROWID;
CREATE INDEX open_assumptions ON assumed_redirects (run) WHERE is_wrong IS NULL;

-- The family of each URL that only links led to. A finished run keeps only the URLs that it skipped.
CREATE TABLE shapes (
    run        INTEGER NOT NULL,
    key        TEXT NOT NULL,
    shape      TEXT NOT NULL,               -- empty for an entry, which has no family
    is_skipped INTEGER NOT NULL DEFAULT 0,
    skip       TEXT NOT NULL DEFAULT '',    -- the rule that may skip it; see Skip
    waited     INTEGER NOT NULL DEFAULT 0,  -- the runs in a row before this one that skipped it
    turn       INTEGER,                     -- its place in its family's samples
    is_settled INTEGER NOT NULL DEFAULT 0,  -- its family led to a page after it was requested
    is_barren  INTEGER NOT NULL DEFAULT 0,  -- it was requested, and gave nothing
    PRIMARY KEY (run, key)
) WITHOUT ROWID;
CREATE INDEX by_shape ON shapes (run, shape);

-- The requests that were sent. A finished run has only totals, with no key.
CREATE TABLE requests (
    run     INTEGER NOT NULL,
    key     TEXT NOT NULL,  -- of a URL of the frontier, or empty
    purpose TEXT NOT NULL,
    count   INTEGER NOT NULL,
    PRIMARY KEY (run, key, purpose)
) WITHOUT ROWID;

-- The last good answer for robots.txt and tdmrep.json, of whichever run.
CREATE TABLE site_files (url TEXT PRIMARY KEY, body BLOB NOT NULL);

-- URLs that a resumed run reads again, once, because it first read them long ago.
CREATE TABLE rechecks (
    run     INTEGER NOT NULL,
    key     TEXT NOT NULL,
    is_done INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (run, key)
) WITHOUT ROWID;

-- What a page of the run before answered, when nothing led to it any more.
CREATE TABLE former_pages (
    run    INTEGER NOT NULL,
    key    TEXT NOT NULL,
    reason TEXT NOT NULL,
    target TEXT,  -- key of where it redirects to
    PRIMARY KEY (run, key)
) WITHOUT ROWID;

-- The lines of pages.jsonl and chunks.jsonl as each run published them. An export can give a run more of them.
CREATE TABLE published_lines (
    run       INTEGER NOT NULL,
    file      TEXT NOT NULL,
    id        TEXT NOT NULL,
    line      INTEGER,           -- NULL where a version of the file lacked it
    is_varied INTEGER NOT NULL,  -- the run's versions of the file differ in it
    PRIMARY KEY (run, file, id)
) WITHOUT ROWID;

-- Shared between runs.
CREATE TABLE lines (id INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE, packed BLOB NOT NULL /* zlib */);

-- The runs whose files were written. Others may have read such a number, so it is never given again.
CREATE TABLE written_runs (run INTEGER PRIMARY KEY);

-- Each Last-Modified value that stayed the same while its page changed.
CREATE TABLE stuck_dates (value TEXT PRIMARY KEY) WITHOUT ROWID;

-- The URLs that the site links to with the start URL's token. The token itself is never stored.
CREATE TABLE token_urls (key TEXT PRIMARY KEY) WITHOUT ROWID;
