"""Footnotes take Markdown's form: `[^1]` in the text, and `[^1]: ` before the note."""

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import LITERAL, by_id, closest, first_text, make, prepend, remove_all, replace, retag, select

_REFERENCES = (
    "a[href^='#']:is([role=doc-noteref], [data-footnote-ref], .footnote-ref, .footnote-reference, .footnote),"
    "sup > a:is([href^='#fn'], [href^='#footnote'], [href^='#cite_note'], [href^='#ftn'])"
)
_BACKLINKS = (
    "[role=doc-backlink], [data-footnote-backref], .footnote-backref, .footnote-back, .reversefootnote, .backrefs,"
    ".mw-cite-backlink, span.label, td.label, a[href^='#fnref'], a[href^='#']:has(> sup)"
)


def mark_footnotes(root: Node) -> None:
    references = select(root, _REFERENCES)
    nodes = by_id(root) if references else {}
    numbers: dict[str, int] = {}
    for reference in references:
        target = reference.attrs.sget("href")[1:]
        note = nodes.get(target)
        if target not in numbers:
            if note is None or not note.text().strip() or note.tag in ("a", "sup"):
                continue
            numbers[target] = len(numbers) + 1
            _mark_note(note, numbers[target])
        replace(_marker_of(reference), make(root, LITERAL, f"[^{numbers[target]}]"))


def _marker_of(reference: Node) -> Node:
    """The `sup` around the link, if it holds nothing else. Otherwise the link."""
    sup = closest(reference, "sup")
    return sup if sup is not None and sup.text().strip() == reference.text().strip() else reference


def _mark_note(note: Node, number: int) -> None:
    remove_all(note, _BACKLINKS)
    if note.tag == "li" and note.parent is not None:
        if note.parent.tag != "div":
            retag(note.parent, "div", role="doc-endnotes")
        note = retag(note, "div")
    first = first_text(note)
    paragraph = closest(first, "p", note.tag or "") if first else None
    prepend(paragraph or note, make(note, LITERAL, f"[^{number}]: "))
