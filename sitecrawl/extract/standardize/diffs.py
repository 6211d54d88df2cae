"""Adds `+` and `-` to lines of code that a highlighter shows as added or removed by colour alone."""

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import select, words_in

_WORDS = {
    "-": {"remove", "removed", "del", "deleted", "deletion"},
    "+": {"add", "added", "ins", "inserted", "addition"},
}
_CANDIDATES = "ins, del, [data-diff], [class*=remove], [class*=del], [class*=add], [class*=ins]"
# Unicode reserves these characters for a program's own use.
# They enclose the text of each added or removed element, so that it can still be found once the tags are gone.
_OPENS = {"-": "\ufdd0", "+": "\ufdd1"}
_CLOSES = "\ufdd2"
_WITHOUT_MARKS = dict.fromkeys(map(ord, [*_OPENS.values(), _CLOSES]))


def mark_changed_lines(block: Node) -> bool:
    """Enclose added and removed text in marks. If this returns True, pass the block's text to `as_a_diff`."""
    has_any = False
    for node in select(block, _CANDIDATES):
        sign = _sign_of(node)
        if not sign or node.tag in ("pre", "code"):
            continue
        for text in [each for each in node.traverse(include_text=True) if each.is_text_node]:
            lines = (f"{_OPENS[sign]}{line}{_CLOSES}" if line.strip() else line for line in text.text().split("\n"))
            text.replace_with("\n".join(lines))
        has_any = True
    return has_any


def as_a_diff(text: str) -> tuple[str, bool]:
    """The text without the marks, and whether it has become a diff. Only wholly marked lines get a `+` or `-`."""
    signs = [_sign_of_line(line) for line in text.split("\n")]
    lines = without_marks(text).split("\n")
    pairs = list(zip(signs, lines, strict=True))
    has_its_signs_already = all(line.startswith(sign) for sign, line in pairs)
    if has_its_signs_already:
        return "\n".join(lines), False
    return "\n".join(f"{sign or ' '}{line}".rstrip() for sign, line in pairs), True


def without_marks(text: str) -> str:
    return text.translate(_WITHOUT_MARKS)


def _sign_of(node: Node) -> str:
    words = words_in(f"{node.tag} {node.attrs.sget('class')} {node.attrs.sget('data-diff')}")
    return next((sign for sign, names in _WORDS.items() if names & words), "")


def _sign_of_line(line: str) -> str:
    """`+` or `-` if all the line's text is marked so, and otherwise empty."""
    outside = (piece.partition(_OPENS["-"])[0].partition(_OPENS["+"])[0] for piece in line.split(_CLOSES))
    if "".join(outside).strip():
        return ""
    return next((sign for sign, opens in _OPENS.items() if opens in line), "")
