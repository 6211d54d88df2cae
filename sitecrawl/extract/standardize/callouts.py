"""Maps each generator's notes and warnings to one of the five kinds of alert in GitHub's Markdown."""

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
"""A class that ends in one of these makes a callout only if another class names a kind."""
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
    """A box with two children is a callout if the first is only an emoji such as 💡."""
    for box in select(root, _MAY_HAVE_AN_ICON):
        kind = _kind_of_emoji(text_of(elements_in(box)[0]))
        if kind and not _is_one_of_a_list(box) and not closest(box, CALLOUT, "li", "td", "a"):
            _mark(box, kind)


def _is_one_of_a_list(box: Node) -> bool:
    """In a list of features, every box has an icon."""
    if box.parent is None:
        return False
    siblings = elements_in(box.parent)
    return len(siblings) > 1 and len(box.parent.css(_MAY_HAVE_AN_ICON)) == len(siblings)


def _is_a_callout(box: Node) -> bool:
    if box.attrs.sget("role") in _ROLES:
        return True
    # Utility classes such as `md:block` and `bg-[red]` name nothing.
    names = [name for name in classes_of(box) if ":" not in name and "[" not in name]
    return any(name in _KINDS_ALONE or _names_a_box(name) for name in names) or _has_a_kind_as_its_variant(names)


def _names_a_box(name: str) -> bool:
    """True for `xy-callout` and `xy-callout--tip`. `xy-callout__title` and `callout-content` name only its parts."""
    if "__" in name:
        return False
    words = _words_of_class(name)
    if words[-1] in _ANY_KIND:
        words.pop()
    return bool(words) and words[-1] in _BOXES


def _has_a_kind_as_its_variant(names: list[str]) -> bool:
    """True for `hint hint-info` and `message is-warning`. `product product-info` has no word for a box."""
    if not any(_words_of_class(name)[-1] in _BOXES_WITH_A_KIND for name in names if "__" not in name):
        return False
    kinds = (name for name in names if _words_of_class(name)[-1] in _ANY_KIND)
    return any(name in _ANY_KIND or name.startswith(("is-", *set(names) - {name})) for name in kinds)


def _words_of_class(name: str) -> list[str]:
    return name.lower().replace("_", "-").replace("--", "-").split("-")


def _kind_in_words(box: Node) -> str:
    words = words_in(" ".join([*classes_of(box), box.attrs.sget("data-callout"), box.attrs.sget("data-type")]))
    return next((kind for kind, names in _KINDS.items() if names & words), _ROLES.get(box.attrs.sget("role"), ""))


def _kind_of_emoji(text: str) -> str:
    sign = text.removesuffix("\ufe0f")
    return next((kind for kind, signs in _EMOJI.items() if len(sign) == 1 and sign in signs), "")


def _mark(box: Node, kind: str) -> None:
    if (emoji := _opening_emoji(box)) is not None:
        kind = kind or _kind_of_emoji(emoji.text().strip())
        remove(emoji)
    kind = kind or "NOTE"
    _tidy_title(box, kind)
    retag(box, CALLOUT, kind=kind)


def _opening_emoji(box: Node) -> Node | None:
    """The box's first text node, if that is only an emoji and more text follows."""
    first = first_text(box)
    if first is None:
        return None
    text = first.text().strip()
    return first if _ANY_EMOJI.fullmatch(text) and text != text_of(box) else None


def _tidy_title(box: Node, kind: str) -> None:
    """Removes a title that only names the kind, such as "Note:". Any other title becomes a bold paragraph."""
    whole = text_of(box)
    for title in box.css(_TITLES):
        text = text_of(title)
        if 0 < len(text) < min(_LONGEST_TITLE, len(whole)) and whole.startswith(text):
            if text.lower().rstrip(":") in _KINDS[kind]:
                remove(title)
            else:
                replace(title, label(title, text))
            return
