"""The error for a file that cannot be turned into a page."""

from sitecrawl.errors import SitecrawlError
from sitecrawl.models import Outcome


class UnreadableError(SitecrawlError):
    """Both fields go into `args`: the error is pickled to leave a worker process, and is rebuilt from `args`."""

    def __init__(self, outcome: Outcome, detail: str) -> None:
        super().__init__(outcome, detail)
        self.outcome, self.detail = outcome, detail

    def __str__(self) -> str:
        return self.detail
