"""The Last-Modified values that stayed the same while a page changed, and so cannot tell two builds apart."""

from sitecrawl.snapshot.run import Run


def stuck_dates(run: Run) -> set[str]:
    return {value for (value,) in run.db.execute("SELECT value FROM stuck_dates")}


def save_stuck_date(run: Run, value: str) -> None:
    run.db.execute("INSERT OR IGNORE INTO stuck_dates VALUES (?)", (value,))
