"""Labels that only a style sheet sets apart get a space between them."""

from selectolax.lexbor import LexborNode as Node


def separate_labels(root: Node) -> None:
    for span in root.css(":is(div, li, td, dt, summary, h2, h3, h4) > span[class] + span[class]"):
        before, parent = span.prev, span.parent
        if before is None or before.tag != "span" or parent is None or parent.text(deep=False).strip():
            continue
        left, right = before.text(), span.text()
        # Spans of one class, or of single letters, are parts of one word.
        is_label = len(left) > 1 and len(right) > 1 and before.attrs["class"] != span.attrs["class"]
        if is_label and left[-1].isalnum() and right[0].isalnum():
            span.insert_before(" ")
