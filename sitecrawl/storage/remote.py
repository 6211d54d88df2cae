"""A folder behind fsspec, such as s3://bucket/path."""

import hashlib
import posixpath
import uuid
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from sitecrawl.errors import SitecrawlError, StorageError, UsageError
from sitecrawl.extras import import_extra
from sitecrawl.storage.folder import Folder, cache_for, digest_of_open
from sitecrawl.web.urls import without_login

# Object stores need no folders made, and their uploads are atomic.
_OBJECT_STORES = {"s3", "s3a", "gs", "gcs", "az", "abfs"}
_CONTENT_TYPES = {
    ".txt": "text/plain; charset=utf-8",
    ".md": "text/markdown; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".xml": "application/xml",
    ".json": "application/json",
    ".jsonl": "application/jsonl",
}
_ENTRY_POINTS = ("sitemap.xml", "llms.txt")
_UPLOADS_AT_ONCE = 8


class RemoteFolder(Folder):
    """Each method raises StorageError."""

    def __init__(self, url: str) -> None:
        self._scheme = url.partition("://")[0]
        self._address = without_login(url).rstrip("/")
        self._is_s3 = self._scheme in ("s3", "s3a")
        if self._is_s3:
            import_extra("s3fs", "s3")
        try:
            self._fs, self._root = import_extra("fsspec", "s3").url_to_fs(url, use_listings_cache=False)
        except (ImportError, ValueError) as error:
            raise UsageError(f"Cannot use {self._address} ({error}); give a folder, or s3://bucket/path.") from None
        except OSError as error:
            raise self._failure(error) from error
        self.scratch = cache_for(self._address)

    def address(self, name: str = "") -> str:
        return f"{self._address}/{name}" if name else self._address

    def identity(self) -> str:
        return self._address

    def has(self, name: str) -> bool:
        return bool(self.version(name))

    def start_of(self, name: str, size: int) -> bytes | None:
        with self._errors(), suppress(FileNotFoundError):
            return bytes(self._fs.head(self._path(name), size))
        return None

    def digest(self, name: str) -> str:
        with self._errors(), suppress(FileNotFoundError), self._fs.open(self._path(name)) as file:
            return digest_of_open(file)
        return ""

    def version(self, name: str) -> str:
        """A tag that changes whenever the file does. Empty if there is no such file."""
        with self._errors(), suppress(FileNotFoundError):
            facts = self._fs.info(self._path(name))
            marks = [facts.get(key) for key in ("size", "ETag", "etag", "generation", "mtime")]
            return hashlib.sha256(repr(marks).encode()).hexdigest()[:16]
        return ""

    def get(self, name: str, target: Path) -> None:
        with self._errors():
            self._fs.get_file(self._path(name), str(target))

    def put(self, files: Mapping[str, Path]) -> None:
        """sitemap.xml and llms.txt are uploaded last, so that the files they link to are there."""
        first = [name for name in files if name not in _ENTRY_POINTS]
        last = [name for name in files if name in _ENTRY_POINTS]
        with self._errors(), ThreadPoolExecutor(_UPLOADS_AT_ONCE) as threads:
            for names in (first, last):
                list(threads.map(lambda name: self._put(name, files[name]), names))

    def delete(self, name: str) -> None:
        with self._errors():
            self._fs.rm_file(self._path(name))

    def _put(self, name: str, source: Path) -> None:
        path = self._path(name)
        if self._scheme in _OBJECT_STORES:
            kind = _CONTENT_TYPES.get(Path(name).suffix, "application/octet-stream")
            self._fs.put_file(str(source), path, **({"ContentType": kind} if self._is_s3 else {}))
            return
        partial = posixpath.join(posixpath.dirname(path), f".{uuid.uuid4().hex}.partial")
        self._fs.makedirs(posixpath.dirname(path), exist_ok=True)
        self._fs.put_file(str(source), partial)
        self._fs.mv(partial, path)

    def _path(self, name: str) -> str:
        return posixpath.join(self._root, name)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except SitecrawlError:
            raise
        except Exception as error:  # Each file system has exceptions of its own.
            raise self._failure(error) from error

    def _failure(self, error: Exception) -> StorageError:
        remedy = "check the address and your rights to it"
        if self._is_s3:
            remedy = "check the bucket, AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and, outside AWS, AWS_ENDPOINT_URL"
        return StorageError(f"Cannot use {self._address} ({str(error) or type(error).__name__}); {remedy}.")
