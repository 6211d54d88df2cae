"""The rules by which a URL is not requested. Each outcome's detail ends with its rule's name."""

from enum import Enum
from functools import cached_property

from sitecrawl.models import Outcome, Verdict


class Skip(Enum):
    """A rule, with its outcome and its reason."""

    # Decided from the URL alone.
    COMMAND = Outcome.EXCLUDED, "its query is the command {}"
    SPECIAL_PAGE = Outcome.EXCLUDED, "it is {}"
    MIGHT_ACT = Outcome.EXCLUDED, "with your credentials, it might {}"
    REPETITION = Outcome.TRAP, "{}"

    # Decided from the responses to similar URLs.
    FILE_FAMILY = Outcome.NOT_HTML, "another .{} link in that folder gave no page"
    TOOL = Outcome.TRAP, "each page has a link like {} for itself, and a sample gave no page"
    FILTER = Outcome.TRAP, "it filters a list again, and others like {} gave nothing new"
    VIEW = Outcome.TRAP, "other views like {} gave nothing new"
    SERIES = Outcome.TRAP, "it continues the series {}, which has stopped giving anything new"
    SESSION_ID = Outcome.TRAP, "the same page under another session id"

    @cached_property
    def rule(self) -> str:
        return self.name.lower().replace("_", "-")

    def verdict(self, subject: str = "") -> Verdict:
        outcome, reason = self.value
        return Verdict(outcome, f"{reason.format(subject)} [{self.rule}]")


_ENDINGS = tuple(f" [{skip.rule}]" for skip in Skip)


def is_a_skip(detail: str) -> bool:
    return detail.endswith(_ENDINGS)
