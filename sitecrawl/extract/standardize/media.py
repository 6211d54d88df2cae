"""Gives lazy images their real URL, replaces video and audio with a link, and an SVG diagram with its labels."""

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import beside, classes_of, closest, make, remove, remove_all, replace, select, set_attribute
from sitecrawl.text.plain import has_letters

_LAZY_SOURCES = ("data-src", "data-lazy-src", "data-original", "data-lazy", "src")
_SOURCE_SETS = ("data-srcset", "data-lazy-srcset", "srcset")
_PLAYER_WORDS = ("embed", "player", "video", "youtu", "vimeo", "wistia", "soundcloud", "podcast", "asciinema")
_DEFAULT_TITLES: dict[str | None, str] = {"audio": "Audio", "iframe": "Embedded content"}
_SIZES_OF_A_TRACKING_PIXEL = {"0", "1"}


def load_lazy_images(root: Node) -> None:
    for image in select(root, "img"):
        attributes = image.attrs
        if {attributes.sget("width"), attributes.sget("height")} & _SIZES_OF_A_TRACKING_PIXEL:
            remove(image)
        elif {"emoji", "twemoji", "emojione", "wp-smiley"} & set(classes_of(image)):
            image.replace_with(attributes.sget("alt"))
        else:
            set_attribute(image, "src", _source_of(image))
    for image in select(root, "noscript > img"):
        fallback = image.parent
        before = beside(fallback, "prev") if fallback else None
        if before is not None and before.tag == "img" and not before.attrs.sget("src"):
            set_attribute(before, "src", image.attrs.sget("src"))


def _source_of(image: Node) -> str:
    sources = [image.attrs.sget(name).strip() for name in _LAZY_SOURCES]
    picture = image.parent if image.parent is not None and image.parent.tag == "picture" else image
    for node in [image, *picture.css("source")]:
        sources += [(node.attrs.sget(name).split() or [""])[0].rstrip(",") for name in _SOURCE_SETS]
    return next((source for source in sources if source and not source.lower().startswith(("data:", "blob:"))), "")


def link_players(root: Node) -> None:
    for player in select(root, "video, audio, iframe, lite-youtube[videoid]"):
        url = _url_of(player)
        if url and (player.tag != "iframe" or _frames_a_player(player, url)):
            paragraph = make(player, "p")
            paragraph.insert_child(make(player, "a", _title_of(player), href=url), move=True)
            replace(player, paragraph)


def _url_of(player: Node) -> str:
    if player.tag == "lite-youtube":
        return f"https://www.youtube.com/watch?v={player.attrs.sget('videoid')}"
    urls = (node.attrs.sget(name).strip() for node in [player, *player.css("source")] for name in _LAZY_SOURCES)
    return next((url for url in urls if url and not url.startswith(("data:", "blob:", "about:"))), "")


def _frames_a_player(frame: Node, url: str) -> bool:
    """Tells a media player from the iframes that hold advertisements, trackers and forms."""
    return "allowfullscreen" in frame.attrs or any(word in url.lower() for word in _PLAYER_WORDS)


def _title_of(player: Node) -> str:
    title = player.attrs.sget("title").strip() or player.attrs.sget("aria-label").strip()
    return title or _DEFAULT_TITLES.get(player.tag, "Video")


def keep_drawn_labels(root: Node) -> None:
    for drawing in select(root, "svg"):
        if (name := drawing.attrs.sget("aria-label")) and closest(drawing, "td"):
            drawing.replace_with(f" {name} ")
            continue
        # An SVG `<switch>` normally draws its first child; the others are fallbacks for older viewers.
        remove_all(drawing, "switch > :not(:first-child)")
        texts = (" ".join(node.text(separator=" ").split()) for node in drawing.css("text, foreignObject"))
        labels = [text for text in dict.fromkeys(texts) if has_letters(text)]
        if len(labels) > 1 and not closest(drawing, "a", "button", "svg"):
            replace(drawing, make(drawing, "p", f"Diagram: {'; '.join(labels)}"))
