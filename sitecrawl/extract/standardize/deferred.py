"""Content that is in the HTML, but that the browser or a script puts in its place later."""

import re
from contextlib import suppress

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import (
    by_id,
    closest,
    make,
    move_children,
    remove,
    replace,
    select,
    select_first,
    set_attribute,
    size_of,
    tree_of,
)

_STREAMED_ID = re.compile(r"(.*)S:([0-9a-f]+)")
# A shorter `noscript` is usually just "Please enable JavaScript".
_SHORTEST_NOSCRIPT = 400


def place_deferred(body: Node) -> None:
    _open_shadow_roots(body)
    _place_streamed(body)
    # React leaves this where a component is drawn only in the browser.
    for gap in select(body, "template[data-dgst]"):
        replace(gap, make(gap, "span", **{"aria-busy": "true"}))
    _unmask_addresses(body)
    for fallback in select(body, "noscript"):
        if size_of(fallback) >= _SHORTEST_NOSCRIPT and fallback.css_first("p, a"):
            fallback.unwrap()


def _open_shadow_roots(body: Node) -> None:
    while template := select_first(body, "template[shadowrootmode], template[shadowroot]"):
        host = template.parent
        if host is None:
            return
        shadow = make(host, "span")
        shadow.inner_html = (template.html or "").partition(">")[2].removesuffix("</template>")
        tree_of(body).note_all(shadow)
        remove(template)
        _fill_slots(shadow, host)
        host.insert_child(shadow, move=True)


def _fill_slots(shadow: Node, host: Node) -> None:
    """Move each child of the host to the slot that it names. A slot that gets none keeps its default content."""
    slots = {slot.attrs.sget("name"): slot for slot in reversed(shadow.css("slot"))}
    filled: dict[int, Node] = {}
    for child in list(host.iter(include_text=True, skip_empty=True)):
        slot = slots.get(child.attrs.sget("slot") if child.is_element_node else "")
        if slot and not child.is_comment_node:
            slot.insert_before(child, move=True)
            filled[slot.mem_id] = slot
    for slot in filled.values():
        remove(slot)


def _place_streamed(body: Node) -> None:
    """React sends a fallback first, and the real content in a hidden element at the end of the page."""
    late = select(body, "[hidden][id*='S:']")
    nodes = by_id(body) if late else {}
    for chunk in late:
        if not (found := _STREAMED_ID.fullmatch(chunk.id or "")):
            continue
        boundary, placeholder = (nodes.get(f"{found[1]}{kind}:{found[2]}") for kind in "BP")
        if boundary:
            _remove_fallback(boundary)
        # If its place was removed along with an outer fallback, the chunk stays where it is.
        place = next((node for node in (boundary, placeholder) if node and closest(node, "body")), chunk)
        replace(place, move_children(chunk, make(chunk, "div")))


def _remove_fallback(boundary: Node) -> None:
    """Removes a Suspense fallback. It ends at `<!--/$-->`, and may hold nested ones that open with `<!--$-->`."""
    depth = 1
    while depth and (node := boundary.next):
        if (comment := node.comment_content) and "$" in comment:
            depth += -1 if comment.startswith("/") else 1
        remove(node)


def _unmask_addresses(body: Node) -> None:
    """Cloudflare masks whatever looks like an email address, even `package@1.0`, until its script has run."""
    for node in select(body, "[data-cfemail], a[href*='/email-protection#']"):
        with suppress(ValueError):
            if "data-cfemail" in node.attrs:
                node.replace_with(_unmasked(node.attrs.sget("data-cfemail")))
            else:
                set_attribute(node, "href", "mailto:" + _unmasked(node.attrs.sget("href").partition("#")[2]))


def _unmasked(mask: str) -> str:
    key, *masked = bytes.fromhex(mask)
    return bytes(byte ^ key for byte in masked).decode()
