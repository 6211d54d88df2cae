"""Things to serve."""

import json
import random
import zlib

from support.server import Answer

_WORDS = ["harbour", "tide", "anchor", "beacon", "current", "estuary", "fathom", "gale", "hull", "jetty", "keel"]


def prose(seed, words=60):
    """A paragraph that shares no phrases with another seed's."""
    return " ".join(random.Random(seed).choices(_WORDS, k=words)).capitalize() + "."


def html(title, links=(), *, head="", main=None, **answer):
    menu = "".join(f'<a href="{link}">menu entry</a>' for link in links)
    main = f"<p>{prose(title)}</p>" if main is None else main
    text = f'<!doctype html><html lang="en"><title>{title}</title>{head}<nav>{menu}</nav>'
    return Answer(f"{text}<main><h1>{title}</h1>{main}</main>", **answer)


def tagged(title, links=(), **how):
    """A page with an ETag."""
    answer = html(title, links, **how)
    answer.headers.append(("ETag", f'"{zlib.crc32(answer.body.encode())}"'))
    return answer


def app(title, links=(), *, head="", needs=(), then=""):
    """A shell. Its script fetches what it needs, draws the page, and then does what it is told."""
    draw = f"root.innerHTML = {json.dumps(html(title, links).body)}; {then}"
    script = f"Promise.allSettled({json.dumps(list(needs))}.map(url => fetch(url))).then(() => {{ {draw} }})"
    return Answer(f'<!doctype html><title>{title}</title>{head}<div id="root"></div><script>{script}</script>')


def pages(*targets):
    return {target: html(f"Page {target}") for target in targets}


def items(*paths):
    return "<ul>" + "".join(f'<li><a href="{path}">Page {path}</a></li>' for path in paths) + "</ul>"


def plain(body, status=200, **answer):
    return Answer(body, status, "text/plain", **answer)


def moved(location, status=301, headers=()):
    return Answer(status=status, headers=[("Location", location), *headers])


def sitemap_xml(*entries, root="urlset"):
    """Each entry is a URL, or (URL, lastmod)."""
    tag = "url" if root == "urlset" else "sitemap"
    pairs = ((entry, None) if isinstance(entry, str) else entry for entry in entries)
    rows = (f"<{tag}><loc>{url}</loc>{f'<lastmod>{date}</lastmod>' if date else ''}</{tag}>\n" for url, date in pairs)
    namespace = "http://www.sitemaps.org/schemas/sitemap/0.9"
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<{root} xmlns="{namespace}">\n{"".join(rows)}</{root}>\n'


def sitemap(*entries, root="urlset"):
    return Answer(sitemap_xml(*entries, root=root), kind="application/xml")


def meta(name, content):
    return f'<meta name="{name}" content="{content}">'
