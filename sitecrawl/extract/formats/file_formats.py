"""The formats besides HTML that can give a page. Each is declared here, and nowhere else."""

from dataclasses import dataclass
from fnmatch import fnmatchcase

from sitecrawl.extract.decode import MAX_FILE_BYTES, MAX_PAGE_BYTES, is_binary, is_html, media_type
from sitecrawl.models import DocumentKind
from sitecrawl.web.urls import path_of


@dataclass(frozen=True)
class FileFormat:
    """How a format is recognized, and how it is read."""

    kind: DocumentKind | None
    """The value of --documents that enables this format. None if it is always enabled."""
    noun: str
    media_types: tuple[str, ...]
    """Patterns for `fnmatch`."""
    extensions: tuple[str, ...]
    max_bytes: int
    reader: str = ""
    """`module:function` that turns a body and content type into HTML. A string, so that it is imported lazily."""
    signature: bytes = b""
    """What a binary format starts with."""


PDF = FileFormat(
    kind=DocumentKind.PDF,
    noun="PDF",
    media_types=("application/pdf", "application/x-pdf"),
    extensions=("pdf",),
    max_bytes=MAX_FILE_BYTES,
    reader="sitecrawl.extract.formats.pdf:pdf_html",
    signature=b"%PDF-",
)
MARKDOWN = FileFormat(
    kind=DocumentKind.TEXT,
    noun="text file",
    media_types=("text/markdown", "text/x-markdown"),
    extensions=("md", "markdown"),
    max_bytes=MAX_PAGE_BYTES,
    reader="sitecrawl.extract.formats.text:read_markdown",
)
TEXT = FileFormat(
    kind=DocumentKind.TEXT,
    noun="text file",
    media_types=("text/plain",),
    extensions=("txt", "text"),
    max_bytes=MAX_PAGE_BYTES,
    reader="sitecrawl.extract.formats.text:plain_text_html",
)
DATA = FileFormat(
    kind=None,
    noun="API description",
    media_types=("*[/+-]json", "*[/+-]yaml", "*[/+-]yml", "application/vnd.oai.openapi"),
    extensions=("json", "yaml", "yml"),
    max_bytes=MAX_FILE_BYTES,
)
"""JSON or YAML, which gives a page only if it describes an API."""

FORMATS = (PDF, MARKDOWN, TEXT, DATA)

_GENERIC_SUBTYPES = ("octet-stream", "download", "x-download", "force-download")


def format_of(url: str, media_type: str = "") -> FileFormat | None:
    """By its media type, or by its extension if the media type is a generic one."""
    name, dot, extension = path_of(url).rpartition("/")[2].lower().rpartition(".")
    has_an_extension = bool(dot) and extension.isalpha()
    if not has_an_extension or not _is_generic(media_type):
        return next((each for each in FORMATS if _has_type(each, media_type)), None)
    if name.startswith("llms") and extension == "txt":
        return MARKDOWN
    return next((each for each in FORMATS if extension in each.extensions), None)


def _is_generic(media_type: str) -> bool:
    """Whether servers send this type for any file that they do not recognize."""
    return media_type in ("", "text/plain") or media_type.partition("/")[2] in _GENERIC_SUBTYPES


def file_format(body: bytes, url: str, content_type: str) -> FileFormat | None:
    """None for HTML, and for what we cannot read."""
    for each in FORMATS:
        if each.signature and body.startswith(each.signature):
            return each
    if is_html(body, content_type):
        return None
    found = format_of(url, media_type(content_type))
    # Some servers call every file that they do not know text/plain.
    if found and not found.signature and is_binary(body, content_type):
        return None
    return found


def _has_type(file_format: FileFormat, media_type: str) -> bool:
    return any(fnmatchcase(media_type, pattern) for pattern in file_format.media_types)
