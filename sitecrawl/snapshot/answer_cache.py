"""Caches a language model's answers by a digest of the question."""

import hashlib
import sqlite3
from collections.abc import Iterable


class AnswerCache:
    """A language model's answers, so that a repeat run need not ask again."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def get(self, question: str) -> str | None:
        row = self._db.execute("SELECT answer FROM answers WHERE digest = ?", (_digest(question),)).fetchone()
        return row[0] if row else None

    def keep(self, answers: Iterable[tuple[str, str]]) -> None:
        with self._db:
            rows = ((_digest(question), answer) for question, answer in answers)
            self._db.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?)", rows)


def _digest(question: str) -> str:
    return hashlib.sha256(question.encode()).hexdigest()[:32]
