"""A PDF as plain HTML. Words become lines, lines become blocks, and some blocks become headings: see `pdf_html`."""

from sitecrawl.extract.formats.pdf.document import MAX_PDF_PAGES
from sitecrawl.extract.formats.pdf.markup import pdf_html

__all__ = ["MAX_PDF_PAGES", "pdf_html"]
