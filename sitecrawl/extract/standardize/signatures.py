"""An API signature becomes one piece of code that heads its description."""

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import SIGNATURE, make, replace, text_of


def mark_signatures(root: Node) -> None:
    for term in root.css("dt.sig, dt:has(> .descname)"):
        replace(term, make(term, SIGNATURE, text_of(term)))
