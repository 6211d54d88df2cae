"""How much of its own text each page lost when its content was chosen."""

from collections.abc import Iterator
from typing import NamedTuple

from sitecrawl.snapshot.run import Run

_SERIOUS_CHARS = 300
_SERIOUS_SHARE = 0.1
# With fewer pages than this, theme text may appear on only one page, and so look like a loss.
_PAGES_TO_COMPARE = 4
_SERIOUS_SHARE_ON_A_TINY_SITE = 0.5


class Loss(NamedTuple):
    """One page's kept and lost characters. Text that other pages dropped too is theme, and is not counted as lost."""

    url: str
    kept: int
    lost: int

    @property
    def share_kept(self) -> float:
        return self.kept / (self.kept + self.lost)


def losses(run: Run) -> Iterator[Loss]:
    """The pages that lost any text, worst first."""
    rows = run.db.execute(
        """SELECT url, size, sum(length) AS lost FROM (
               SELECT min(url) AS url, min(coalesce(json_extract(facts, '$.size'), 0)) AS size,
                      min(json_extract(value, '$[1]')) AS length
               FROM urls JOIN documents ON documents.id = document, json_each(facts, '$.dropped')
               WHERE run = ? AND outcome = 'published' AND origin != 'markdown'
               GROUP BY json_extract(value, '$[0]') HAVING count(*) = 1
           ) GROUP BY url HAVING lost > 0 ORDER BY 1.0 * size / (size + lost), url""",
        (run.id,),
    )
    return map(Loss._make, rows)


def serious_losses(run: Run, pages: int) -> Iterator[Loss]:
    least = _SERIOUS_SHARE if pages >= _PAGES_TO_COMPARE else _SERIOUS_SHARE_ON_A_TINY_SITE
    return (loss for loss in losses(run) if loss.lost >= _SERIOUS_CHARS and 1 - loss.share_kept >= least)


def kept_in_all(run: Run) -> int:
    query = """SELECT total(json_extract(facts, '$.size')) FROM urls JOIN documents ON documents.id = document
               WHERE run = ? AND outcome = 'published'"""
    return int(run.db.execute(query, (run.id,)).fetchone()[0])
