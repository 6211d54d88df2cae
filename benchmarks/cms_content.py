"""A generated wiki and blog, the same in every run."""

import random
from collections.abc import Iterator
from datetime import date, timedelta
from xml.sax.saxutils import escape

_TREES = ("apple", "pear", "plum", "cherry", "quince", "walnut", "hazel", "medlar", "fig", "peach")
_TASKS = ("pruning", "grafting", "planting", "watering", "picking", "storing", "feeding", "training")
_VERBS = ("delays", "helps", "precedes", "spoils", "shortens", "improves", "follows", "hinders")
_PLACES = ("on clay", "on chalk", "by a wall", "in shade", "after frost", "in drought", "on a slope", "in pots")


def _paragraph(dice: random.Random) -> str:
    choices = (_TASKS, _TREES, _VERBS, _TASKS, _TREES, _PLACES)
    return " ".join("{} the {} {} {} the {} {}.".format(*map(dice.choice, choices)).capitalize() for _ in range(5))


def article_titles(count: int) -> list[str]:
    return [f"{_TREES[number % len(_TREES)].title()} variety {number}" for number in range(count)]


def _wiki_pages(titles: list[str]) -> Iterator[tuple[str, str]]:
    dice = random.Random(1)
    for title in titles:
        sections = "".join(f"== {task.title()} ==\n{_paragraph(dice)}\n\n" for task in dice.sample(_TASKS, 3))
        related = ", ".join(f"[[{other}]]" for other in dice.sample(titles, 5))
        categories = f"[[Category:{title.split()[0]}]] [[Category:{dice.choice(_TASKS).title()}]]"
        yield title, f"{_paragraph(dice)}\n\n{sections}Compare {related}.\n\n{categories}"
    categories = [f"Category:{name.title()}" for name in (*_TREES, *_TASKS)]
    yield from ((category, _paragraph(dice)) for category in categories)
    yield "Orchard", _paragraph(dice) + "".join(f"\n* [[:{title}]]" for title in categories + titles[:10])


def wiki_dump(titles: list[str]) -> str:
    """In MediaWiki's export format. Its front page is Orchard."""
    pages = "".join(
        f"<page><title>{title}</title><revision><timestamp>2024-01-01T00:00:00Z</timestamp>"
        f"<contributor><username>Gardener</username></contributor><text>{escape(text)}</text></revision></page>"
        for title, text in _wiki_pages(titles)
    )
    return f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11">{pages}</mediawiki>'


def blog_posts(count: int) -> Iterator[dict[str, object]]:
    """The arguments of wp_insert_post, with a category and comments."""
    dice = random.Random(2)
    for number in range(count):
        task, tree = dice.choice(_TASKS), dice.choice(_TREES)
        yield {
            "post_name": f"{task}-the-{tree}-{number}",
            "post_title": f"{task.title()} the {tree}, note {number}",
            "post_content": "".join(f"<p>{_paragraph(dice)}</p>" for _ in range(4)),
            "post_date": f"{date(2022, 1, 1) + timedelta(days=3 * number)} 12:00:00",
            "tags_input": [tree, dice.choice(_PLACES)],
            "category": task.title(),
            "comments": [_paragraph(dice) for _ in range(dice.randrange(3))],
        }
