"""The rule for a layout, from a sample of its pages."""

from collections.abc import Sequence

from sitecrawl.extract.layout.evidence import Amounts, Evidence
from sitecrawl.extract.layout.sketch import Sketch
from sitecrawl.extract.layout.theme import theme_paths
from sitecrawl.models import LayoutRule

# A page may have this much of its own outside the content: a byline, or the title of the next page.
_TOLERATED_CHARS = 160
_TOLERATED_SHARE = 0.03
_LITTLE_PROSE = 200
# The content element grows if this share of the pages would lose text, or if it adds no theme on this share.
_LOSING_SHARE = 0.1
_HARMLESS_SHARE = 0.5
# An earlier rule is kept unless those shares are missed by more than this, so that it is stable between runs.
_DOUBT = 0.15
_PAGES_TO_IGNORE_AN_ODD_ONE = 6


def learn_rule(sketches: Sequence[Sketch], earlier: LayoutRule | None = None) -> LayoutRule:
    """All sketches are of one layout. An `earlier` rule stays while the evidence is not clearly against it."""
    pages = Evidence.of_all(sketches)
    depth = _content_depth(pages, doubt=0)
    if earlier and _content_depth(pages, doubt=-_DOUBT) <= earlier.depth <= _content_depth(pages, doubt=_DOUBT):
        depth = earlier.depth
    known = earlier if earlier and earlier.depth == depth else None
    return LayoutRule(depth, theme_paths(pages, depth, known))


def _content_depth(pages: list[Evidence], doubt: float) -> int:
    """The depth of the content element on the path from `body` to the heading.

    It starts at the heading's parent, and goes up while that gains text of the pages' own or adds none of the theme's.
    `doubt` is added to the share of pages that must agree to each step.
    """
    fewest_losing = 2 if len(pages) >= _PAGES_TO_IGNORE_AN_ODD_ONE else 1
    enough_losing = max(fewest_losing, (_LOSING_SHARE + doubt) * len(pages))
    depth = len(pages[0].sketch.path) - 1
    while depth > 0:
        losing = sum(_loses_own_text(page, depth) for page in pages)
        harmless = sum(_parent_adds_no_theme(page, depth) for page in pages)
        if losing < enough_losing and harmless <= (_HARMLESS_SHARE + doubt) * len(pages):
            break
        depth -= 1
    return depth


def _loses_own_text(page: Evidence, depth: int) -> bool:
    if _is_a_heading_over_teasers(page.sketch, depth):
        return True
    whole, inside = page.within(page.sketch.path[0]), page.within(page.sketch.path[depth])
    if whole.prose - inside.prose > max(_TOLERATED_CHARS, _TOLERATED_SHARE * whole.prose):
        return True
    if whole.prose >= _LITTLE_PROSE:
        return False
    # On a page with hardly a sentence, links and teasers are the content.
    return _own(inside) < _own(whole) / 2 and _own(whole) - _own(inside) > _TOLERATED_CHARS


def _is_a_heading_over_teasers(sketch: Sketch, depth: int) -> bool:
    """Under a lone heading, teasers are the content even if many pages repeat them, as a shop's products are."""
    element, parent = sketch.path[depth], sketch.path[depth - 1]
    return element.end - element.start <= 1 and not sketch.in_card.isdisjoint(range(element.end, parent.end))


def _parent_adds_no_theme(page: Evidence, depth: int) -> bool:
    inside = page.within(page.sketch.path[depth])
    added = page.within(page.sketch.path[depth - 1]) - inside
    teasers = added.cards if inside.prose >= _LITTLE_PROSE else 0
    return added.repeated + added.navigation + teasers <= (_own(added) - teasers) / 2


def _own(amounts: Amounts) -> int:
    return amounts.prose + amounts.other + amounts.cards
