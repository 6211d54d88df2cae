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


def learn_rule(sketches: Sequence[Sketch], earlier: LayoutRule | None = None) -> LayoutRule:
    """All sketches are of one layout. An `earlier` rule stays while the evidence is not clearly against it."""
    pages = Evidence.of_all(sketches)
    depth = _content_depth(pages, doubt=0)
    if earlier and _content_depth(pages, doubt=-0.15) <= earlier.depth <= _content_depth(pages, doubt=0.15):
        depth = earlier.depth
    known = earlier if earlier and earlier.depth == depth else None
    return LayoutRule(depth, theme_paths(pages, depth, known))


def _content_depth(pages: list[Evidence], doubt: float) -> int:
    """Up from the heading, while a larger element has more of the pages' own text, or nothing of the theme's.

    `doubt` is the further share of pages that it takes to go up.
    """
    depth = len(pages[0].sketch.path) - 1
    while depth > 0:
        losing = sum(_loses_own_text(page, depth) for page in pages)
        harmless = sum(_parent_adds_no_theme(page, depth) for page in pages)
        # One page alone never decides, unless the sample is very small.
        enough = max(1 if len(pages) < 6 else 2, (0.1 + doubt) * len(pages))
        if losing < enough and harmless <= (0.5 + doubt) * len(pages):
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
    """A shop's lists show the same products on many pages, and those are still all that the pages hold."""
    box, parent = sketch.path[depth], sketch.path[depth - 1]
    return box.end - box.start <= 1 and not sketch.in_card.isdisjoint(range(box.end, parent.end))


def _parent_adds_no_theme(page: Evidence, depth: int) -> bool:
    inside = page.within(page.sketch.path[depth])
    added = page.within(page.sketch.path[depth - 1]) - inside
    teasers = added.cards if inside.prose >= _LITTLE_PROSE else 0
    return added.repeated + added.navigation + teasers <= (_own(added) - teasers) / 2


def _own(amounts: Amounts) -> int:
    return amounts.prose + amounts.other + amounts.cards
