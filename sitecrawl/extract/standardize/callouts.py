"""Notes and warnings of every dialect become one of the five kinds that GitHub's Markdown has."""

import re

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import (
    CALLOUT,
    classes_of,
    closest,
    elements_in,
    first_text,
    label,
    remove,
    replace,
    retag,
    select,
    text_of,
    words_in,
)

_KINDS = {
    "CAUTION": {"caution", "danger", "error", "failure", "bug"},
    "WARNING": {"warning", "warn", "attention"},
    "IMPORTANT": {"important"},
    "TIP": {"tip", "hint", "success"},
    "NOTE": {"note", "info"},
}
_ANY_KIND = frozenset().union(*_KINDS.values())
_BOXES = {"admonition", "admonitionblock", "callout", "alert", "notecard"}
"""A class that ends in one of these makes a callout, whatever its prefix."""
_BOXES_WITH_A_KIND = {"aside", "block", "hint", "notice", "panel", "macro", "message", "box"}
"""These do so only beside a word for a kind."""
_KINDS_ALONE = {"note", "tip", "warning", "caution", "important"}
_ROLES = {"note": "NOTE", "doc-notice": "WARNING", "doc-tip": "TIP"}
_EMOJI = {"CAUTION": "🚫⛔🚨❌🛑", "WARNING": "⚠🚧", "IMPORTANT": "❗‼📌", "TIP": "💡✅", "NOTE": "ℹ📝📘"}
_ANY_EMOJI = re.compile("[ℹ‼\u2600-\u27bf\U0001f300-\U0001faff]\ufe0f?")
_SELECTOR = ":is(div, aside, blockquote, details, section):is({})".format(
    ", ".join(["[role]", *(f"[class*={word} i]" for word in sorted(_BOXES | _ANY_KIND))])
)
_MAY_HAVE_AN_ICON = ":is(div, aside, figure):has(> :is(div, span):first-child + :is(div, p):last-child)"
_TITLES = "[class*=title], [class*=Heading], [class*=heading], summary"
_LONGEST_TITLE = 120


def mark_callouts(root: Node) -> None:
    for box in select(root, _SELECTOR):
        if _is_a_callout(box) and not box.css_first("h1") and text_of(box):
            _mark(box, _kind_in_words(box))


def mark_callouts_with_icons(root: Node) -> None:
    """A box of two parts, of which the first is only an emoji for a kind of callout."""
    for box in select(root, _MAY_HAVE_AN_ICON):
        kind = _kind_of_emoji(text_of(elements_in(box)[0]))
        is_one_of_many = (
            box.parent is not None and len(box.parent.css(_MAY_HAVE_AN_ICON)) == len(elements_in(box.parent)) > 1
        )
        if kind and not is_one_of_many and not closest(box, CALLOUT, "li", "td", "a"):
            _mark(box, kind)


def _is_a_callout(box: Node) -> bool:
    if box.attrs.sget("role") in _ROLES:
        return True
    names = [name for name in classes_of(box) if ":" not in name and "[" not in name]
    return any(name in _KINDS_ALONE or _names_a_box(name) for name in names) or _has_a_kind_as_its_variant(names)


def _names_a_box(name: str) -> bool:
    """`xy-callout` and `xy-callout--tip` do. `xy-callout__title` and `callout-content` name its parts."""
    words = re.split(r"[-_]+", name.lower())
    if "__" in name:
        return False
    return words[-1] in _BOXES or (len(words) > 1 and words[-2] in _BOXES and words[-1] in _ANY_KIND)


def _has_a_kind_as_its_variant(names: list[str]) -> bool:
    """As in `hint hint-info`. `product product-info` has no word for a box."""
    is_a_box = any(re.split(r"[-_]+", name.lower())[-1] in _BOXES_WITH_A_KIND for name in names if "__" not in name)
    kinds = (name for name in names if re.split(r"[-_]+", name.lower())[-1] in _ANY_KIND)
    return is_a_box and any(name in _ANY_KIND or name.startswith(("is-", *set(names) - {name})) for name in kinds)


def _kind_in_words(box: Node) -> str:
    words = words_in(" ".join([*classes_of(box), box.attrs.sget("data-callout"), box.attrs.sget("data-type")]))
    return next((kind for kind, names in _KINDS.items() if names & words), _ROLES.get(box.attrs.sget("role"), ""))


def _kind_of_emoji(text: str) -> str:
    sign = text.removesuffix("\ufe0f")
    return next((kind for kind, signs in _EMOJI.items() if len(sign) == 1 and sign in signs), "")


def _mark(box: Node, kind: str) -> None:
    icon = first_text(box)
    if icon is not None and _ANY_EMOJI.fullmatch(icon.text().strip()) and text_of(box) != icon.text().strip():
        kind = kind or _kind_of_emoji(icon.text().strip())
        remove(icon)
    _tidy_title(box, kind or "NOTE")
    retag(box, CALLOUT, kind=kind or "NOTE")


def _tidy_title(box: Node, kind: str) -> None:
    """A title that only names the kind goes; another stays, in bold."""
    whole = text_of(box)
    for title in box.css(_TITLES):
        text = text_of(title)
        if 0 < len(text) < min(_LONGEST_TITLE, len(whole)) and whole.startswith(text):
            if text.lower().rstrip(":") in _KINDS[kind]:
                remove(title)
            else:
                replace(title, label(title, text))
            return
