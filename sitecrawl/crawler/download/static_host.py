"""A build folder, answered as a static host would."""

import mimetypes
from http import HTTPStatus
from pathlib import Path
from urllib.parse import unquote

from scrapy import Request
from scrapy.http import Response

from sitecrawl.crawler.middlewares.body_limits import bytes_worth_reading
from sitecrawl.web.urls import origin_of, path_of, site_of

_TYPES = mimetypes.MimeTypes()
# These are requested at the host's root, also when the folder is published below it.
_FILES_AT_THE_ROOT = ("/robots.txt", "/.well-known/tdmrep.json")


class StaticHost:
    """Serves `folder` as the site at `address`, with index pages, `.html` added, and redirects to a final slash."""

    def __init__(self, folder: Path, address: str) -> None:
        self._folder = folder.resolve()
        self._address = address

    def serves(self, url: str) -> bool:
        return site_of(url) == site_of(self._address)

    def answer(self, request: Request, *, limits_bodies: bool) -> Response:
        """With `limits_bodies`, a file that BodyLimitsMiddleware would not download is served with an empty body."""
        path, prefix = path_of(request.url), path_of(self._address)
        if path in _FILES_AT_THE_ROOT:
            path = prefix + path.removeprefix("/")
        if not f"{path}/".startswith(prefix):
            return Response(request.url, status=HTTPStatus.NOT_FOUND.value)
        name = unquote(path[len(prefix) :], errors="surrogateescape")
        is_a_folder = path.endswith("/")
        candidates = [f"{name}index.html"] if is_a_folder else [name, f"{name}.html"]
        for candidate in candidates:
            if file := self._file(candidate):
                return _response_with(file, candidate, request, limits_bodies=limits_bodies)
        if not is_a_folder and self._file(f"{name}/index.html"):
            query = request.url.removeprefix(origin_of(request.url) + path)
            headers = {"Location": f"{path}/{query}"}
            return Response(request.url, status=HTTPStatus.MOVED_PERMANENTLY.value, headers=headers)
        return Response(request.url, status=HTTPStatus.NOT_FOUND.value)

    def _file(self, name: str) -> Path | None:
        """The file of that name, or None. A `..` or a symbolic link that leads outside the folder gives None too."""
        path = Path(name.lstrip("/"))
        if path.anchor:  # On Windows, a UNC path names another machine, which `resolve` would contact.
            return None
        try:
            file = (self._folder / path).resolve()
            return file if file.is_relative_to(self._folder) and file.is_file() else None
        except (OSError, ValueError, RuntimeError):
            return None


def _response_with(file: Path, name: str, request: Request, *, limits_bodies: bool) -> Response:
    """The type goes by the `name` that was requested, since `file` may be the target of a symbolic link."""
    media_type = _TYPES.guess_type(name.lower())[0] or "application/octet-stream"
    limit = bytes_worth_reading(request, media_type) if limits_bodies else None
    is_too_large = limit is not None and file.stat().st_size > limit
    return Response(request.url, headers={"Content-Type": media_type}, body=b"" if is_too_large else file.read_bytes())
