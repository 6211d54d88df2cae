"""What a file's address suggests about it."""

import re
from functools import lru_cache
from urllib.parse import unquote

from sitecrawl.web.urls import PAGE_EXTENSION, path_of

NO_DOCUMENT = "a file for programs, or a copy of pages"

_IMAGES = {"jpg", "jpeg", "png", "gif", "webp", "avif", "svg", "ico", "bmp", "tif", "tiff", "heic"}
_AUDIO_AND_VIDEO = {"mp3", "mp4", "m4a", "m4v", "ogg", "ogv", "wav", "flac", "webm", "mov", "avi", "mkv"}
_DOWNLOADS = {
    *("zip", "gz", "tgz", "bz2", "xz", "zst", "tar", "7z", "rar"),
    *("jar", "whl", "deb", "rpm", "dmg", "exe", "msi", "iso", "apk"),
    *("pdf", "epub", "doc", "docx", "xls", "xlsx", "ppt", "pptx", "csv", "tsv"),
}
_FILE_EXTENSIONS = {*_IMAGES, *_AUDIO_AND_VIDEO, *_DOWNLOADS, "woff", "woff2", "rss", "atom", "xml", "ics", "txt", "md"}
_ANY_EXTENSION = re.compile(r"\.[a-z]\w{1,3}$")
_FILES_FOR_PROGRAMS = {"robots.txt", "ads.txt", "security.txt"}
_SOUNDS_LIKE_AN_API = re.compile(r"swagger|api|spec|\boas", re.IGNORECASE)


def file_extension(url: str) -> str:
    """The extension, in lower case, if the path ends like a file that is no web page."""
    extension = unquote(path_of(url)).rpartition(".")[2].lower()
    return extension if extension in _FILE_EXTENSIONS else ""


def may_be_a_file(address: str) -> bool:
    """Whether the path has any ending but a page's. Looser than `file_extension`, and `address` may be relative."""
    path = address.partition("#")[0].partition("?")[0]
    return _ANY_EXTENSION.search(path) is not None and not PAGE_EXTENSION.search(path)


def is_a_download(url: str) -> bool:
    """Whether the path ends like an archive, a program or an office document."""
    return file_extension(url) in _DOWNLOADS


@lru_cache(maxsize=10_000)
def is_not_a_document(url: str) -> bool:
    path = path_of(url)
    name = path.rpartition("/")[2]
    is_an_llms_file = name.startswith("llms") and name.endswith(".txt") and name.count(".") == 1
    is_a_sphinx_source = "/_sources/" in path and name.endswith((".txt", ".md"))
    return name in _FILES_FOR_PROGRAMS or is_an_llms_file or is_a_sphinx_source


def sounds_like_an_api(url: str) -> bool:
    return bool(_SOUNDS_LIKE_AN_API.search(path_of(url)))
