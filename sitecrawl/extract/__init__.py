"""Bytes in, a Page out: decode, links, metadata, main content, Markdown. No network, disk or clock."""

from sitecrawl.extract.page import extract_page

__all__ = ["extract_page"]
