"""Why a file gives no page."""

from sitecrawl.errors import SitecrawlError
from sitecrawl.models import Outcome


class UnreadableError(SitecrawlError):
    """It is pickled on its way out of a worker process, and only its `args` survive that."""

    def __init__(self, outcome: Outcome, detail: str) -> None:
        super().__init__(outcome, detail)
        self.outcome, self.detail = outcome, detail

    def __str__(self) -> str:
        return self.detail
