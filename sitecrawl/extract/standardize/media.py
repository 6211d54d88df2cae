"""An image gets the address that a script would have given it."""

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import classes_of, remove

_LAZY_SOURCES = ("data-src", "data-lazy-src", "data-original", "data-lazy", "src")
_SOURCE_SETS = ("data-srcset", "data-lazy-srcset", "srcset")


def load_lazy_images(root: Node) -> None:
    for image in root.css("img"):
        attributes = image.attrs
        if {attributes.sget("width"), attributes.sget("height")} & {"0", "1"}:
            remove(image)
        elif {"emoji", "twemoji", "emojione", "wp-smiley"} & set(classes_of(image)):
            image.replace_with(attributes.sget("alt"))
        else:
            attributes["src"] = _source_of(image)
    for image in root.css("noscript > img"):
        fallback = image.parent
        before = fallback.prev if fallback else None
        while before is not None and before.is_empty_text_node:
            before = before.prev
        if before is not None and before.tag == "img" and not before.attrs.sget("src"):
            before.attrs["src"] = image.attrs.sget("src")


def _source_of(image: Node) -> str:
    sources = [image.attrs.sget(name).strip() for name in _LAZY_SOURCES]
    picture = image.parent if image.parent is not None and image.parent.tag == "picture" else image
    for node in [image, *picture.css("source")]:
        sources += [(node.attrs.sget(name).split() or [""])[0].rstrip(",") for name in _SOURCE_SETS]
    return next((source for source in sources if source and not source.lower().startswith(("data:", "blob:"))), "")
