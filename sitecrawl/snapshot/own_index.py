"""The llms.txt that a site publishes itself, as a run found it."""

from sitecrawl.snapshot.run import Run
from sitecrawl.web.llms_txt import LlmsTxt, read_llms_txt


def save_own_index(run: Run, url: str, text: str) -> None:
    with run.db:
        run.db.execute("INSERT OR REPLACE INTO own_indexes VALUES (?, ?, ?)", (run.id, url, text))


def keep_own_index(run: Run, previous: Run) -> None:
    with run.db:
        query = "INSERT OR REPLACE INTO own_indexes SELECT ?, url, text FROM own_indexes WHERE run = ?"
        run.db.execute(query, (run.id, previous.id))


def own_index_of(run: Run) -> LlmsTxt | None:
    row = run.db.execute("SELECT text, url FROM own_indexes WHERE run = ?", (run.id,)).fetchone()
    return read_llms_txt(*row) if row else None
