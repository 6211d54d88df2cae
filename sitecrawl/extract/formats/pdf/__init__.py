"""A PDF as plain HTML: lines, less running heads, joined into blocks, of which some are headings."""

from sitecrawl.extract.formats.pdf.document import MAX_PDF_PAGES
from sitecrawl.extract.formats.pdf.markup import pdf_html

__all__ = ["MAX_PDF_PAGES", "pdf_html"]
