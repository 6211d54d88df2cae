"""Text that a guess cut from a page, which the site's other pages must prove to be the theme's."""

from collections.abc import Iterable
from typing import NamedTuple


class Suspect(NamedTuple):
    """One phrase."""

    text: str
    target: str
    """The page of the site that it links to or is a teaser of. Empty if there is none."""
    share: float
    """How many of the pages of its layout must have it too. Above 1 for a notice, which stays however many do."""
    is_among_links: bool = False


class SuspectsOfAPage(NamedTuple):
    """A stored page, as checking needs it."""

    key: str
    document: int
    name: str
    """The same for all versions of the page."""
    group: str
    """The same for the pages of one layout and language."""
    suspects: list[Suspect]
    restored: list[str]


def proven_among(suspects: Iterable[Suspect], restored: Iterable[str]) -> frozenset[str] | None:
    """What a guess may still cut. None if that is all of it."""
    texts = frozenset(suspect.text for suspect in suspects)
    proven = texts.difference(restored)
    return None if proven == texts else proven
