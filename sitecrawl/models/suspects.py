"""Text that a guess cut from a page, which the site's other pages must prove to be the theme's."""

from collections.abc import Iterable
from typing import NamedTuple


class Suspect(NamedTuple):
    """A phrase that a guess cut. It is put back unless other pages prove it to be the theme's."""

    text: str
    target: str
    """The page of the site that it links to or is a teaser of. Empty if there is none."""
    share: float
    """The share of its layout's pages that must have it too. Above 1 for a notice, which is always put back."""
    is_among_links: bool = False


class SuspectsOfAPage(NamedTuple):
    """What is needed of a stored page to check its suspects against the other pages."""

    key: str
    document: int
    name: str
    """The same for all versions of the page."""
    group: str
    """The same for the pages of one layout and language."""
    suspects: list[Suspect]
    restored: list[str]


def proven_among(suspects: Iterable[Suspect], restored: Iterable[str]) -> frozenset[str] | None:
    """The texts of the suspects that were not put back, and so may be cut. None if all of them may."""
    texts = frozenset(suspect.text for suspect in suspects)
    proven = texts.difference(restored)
    return None if proven == texts else proven
