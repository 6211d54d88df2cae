"""Makes file names from URLs. No URL can escape the output folder or clash with another, on any file system."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from itertools import chain, count
from urllib.parse import unquote

from sitecrawl.web.urls import origin_of, path_of, site_of

_UNSAFE = re.compile(r"""[^\w.,+=@~ -]|^[. ]|[. ]$""")
_WINDOWS_DEVICES = {"con", "prn", "aux", "nul", *(port + digit for port in ("com", "lpt") for digit in "0123456789¹²³")}
_ENDINGS_OF_OUR_FILES = (".md", ".txt", ".xml", ".json", ".jsonl", ".html")
_MAX_NAME_BYTES = 100
_MAX_FOLDER_BYTES = 200
_CHARS_KEPT_OF_A_LONG_NAME = 20
_MAX_SLUG_CHARS = 40


def safe_folder(segments: list[str]) -> str:
    """A relative folder path with a trailing slash, or "" for no segments."""
    folder = ""
    for name in map(_safe, segments):
        could_be_one_of_our_files = name.casefold().endswith(_ENDINGS_OF_OUR_FILES)
        folder += f"{name}_/" if could_be_one_of_our_files else f"{name}/"
    if len(folder.encode()) > _MAX_FOLDER_BYTES:
        return f"_{_digest(folder)}/"
    return folder


def host_folder(origin: str) -> list[str]:
    return ["hosts", origin.removeprefix("https://").replace("://", "_")]


def segments_under(url: str, base: str) -> list[str]:
    """The decoded segments of the path below `base`. The last is empty after a slash."""
    path = path_of(url)
    if site_of(url) != site_of(base):
        return [*host_folder(origin_of(url)), *map(unquote, path[1:].split("/"))]
    folder = base.removeprefix(origin_of(base))
    if f"{path}/" == folder:
        path = folder
    below = path.removeprefix(folder).lstrip("/")
    return [unquote(segment) for segment in below.split("/")]


def shared_start(paths: Iterable[list[str]]) -> list[str]:
    """The longest common prefix of `paths`. Reads them one at a time, to save memory."""
    shared: list[str] | None = None
    for path in paths:
        if shared is None:
            shared = list(path)
        while path[: len(shared)] != shared:
            shared.pop()
        if not shared:
            break
    return shared or []


class Paths:
    """Hands out unique file names. Names that differ only in case count as the same."""

    def __init__(self) -> None:
        self._taken: set[int] = set()
        self._folders: dict[str, str] = {}

    def keep_free(self, url: str, base: str) -> None:
        """Reserves the name of a file that the site serves itself, so that deploying ours does not replace it."""
        self._claim(self._path(url, base))

    def markdown_copy(self, url: str, base: str) -> str:
        stem = self._path(url, base)
        is_plain = "?" not in url and "#" not in url
        if is_plain and self._claim(f"{stem}.md"):
            return f"{stem}.md"
        return f"{stem}-{_digest(url)}.md"

    def index(self, *folders: str) -> str:
        """A free llms.txt path in the first of `folders` that has one. If none has, the last gets a number: docs-2/."""
        numbered = (f"{folders[-1].rstrip('/')}-{n}/" for n in count(2))
        names = (f"{self._spelled(folder)}llms.txt" for folder in chain(folders, numbered))
        return next(filter(self._claim, names))

    def _path(self, url: str, base: str) -> str:
        *folders, name = segments_under(url, base)
        return self._spelled(safe_folder([folder for folder in folders if folder])) + _safe(name or "index")

    def _spelled(self, folder: str) -> str:
        """The folder in the case first used for it, since `Docs/` and `docs/` are one folder on some file systems."""
        spelled = ""
        for name in folder.split("/")[:-1]:
            spelled = self._folders.setdefault(folded(f"{spelled}{name}/"), f"{spelled}{name}/")
        return spelled

    def _claim(self, name: str) -> bool:
        key = hash(folded(name))
        is_free = key not in self._taken
        self._taken.add(key)
        return is_free


def slug(name: str) -> str:
    return _safe(re.sub(r"\W+", "-", name.lower()).strip("-")[:_MAX_SLUG_CHARS] or "section")


def _safe(segment: str) -> str:
    name = _UNSAFE.sub("_", unicodedata.normalize("NFC", segment))
    if len(name.encode()) > _MAX_NAME_BYTES:
        name = f"{name[:_CHARS_KEPT_OF_A_LONG_NAME]}-{_digest(segment)}"
    stem = name.partition(".")[0].rstrip(" ")
    return f"_{name}" if stem.lower() in _WINDOWS_DEVICES else name


def folded(name: str) -> str:
    """The name with case and Unicode form normalized, as some file systems do when they compare names."""
    return unicodedata.normalize("NFKC", name).casefold()


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]
