"""What the disks of Windows and macOS do otherwise, acted out on any system."""

from pathlib import Path

import pytest

from sitecrawl.errors import StorageError, UsageError
from sitecrawl.options import CrawlOptions
from sitecrawl.publish.paths import Paths
from sitecrawl.publish.staging import StagedFolder
from sitecrawl.storage.local import LocalFolder


class CaselessFolder(LocalFolder):
    def digest(self, name):
        return super().digest(name.lower())

    def put(self, files):
        super().put({name.lower(): source for name, source in files.items()})

    def delete(self, name):
        super().delete(name.lower())


def publish(folder, name, earlier=frozenset()):
    with StagedFolder(folder) as staged:
        part = staged.new_part()
        part.write(name, "Text")
        staged.add(part)
        assert list(staged.set_aside_foreign_files(earlier, folder)) == []
        staged.commit(earlier)
        return staged.digests


def test_a_file_whose_name_changes_only_in_case_is_kept(tmp_path):
    folder = CaselessFolder(tmp_path)
    publish(folder, "docs/a.md", publish(folder, "Docs/a.md"))
    assert (tmp_path / "docs/a.md").read_text() == "Text"


@pytest.fixture
def held_open(monkeypatch):
    """Makes that many renames fail, as Windows does while a program reads the target."""

    def hold(times):
        refusals, replace = iter(range(times)), Path.replace
        error = PermissionError(13, "Access is denied")
        error.winerror = 5

        def refusing(source, target):
            if next(refusals, None) is not None:
                raise error
            return replace(source, target)

        monkeypatch.setattr(Path, "replace", refusing)
        monkeypatch.setattr("sitecrawl.storage.local._PAUSES", (0, 0, 0))

    return hold


def test_a_file_that_is_open_for_a_moment_is_replaced(tmp_path, held_open):
    held_open(2)
    publish(LocalFolder(tmp_path), "llms.txt")
    assert (tmp_path / "llms.txt").read_text() == "Text"


def test_a_file_that_stays_open_is_named(tmp_path, held_open):
    held_open(100)
    with pytest.raises(StorageError, match=r"llms\.txt, which is read-only or open in another program"):
        publish(LocalFolder(tmp_path), "llms.txt")


@pytest.mark.parametrize("name", ["con", "NUL.html", "aux .html", "com1", "lpt²"])
def test_no_file_is_named_like_a_device(name):
    assert Paths().markdown_copy(f"https://a.example/{name}", "https://a.example/") == f"_{name}.md"


@pytest.mark.parametrize("name", ["config", "com10", "lpt", "my.con"])
def test_a_name_that_only_resembles_a_device_stays(name):
    assert Paths().markdown_copy(f"https://a.example/{name}", "https://a.example/") == f"{name}.md"


@pytest.mark.parametrize(("folder", "written"), [("llms.txt", "llms.txt_"), ("A.MD", "A.MD_"), ("node.js", "node.js")])
def test_no_folder_is_named_like_one_of_our_files(folder, written):
    assert Paths().markdown_copy(f"https://a.example/{folder}/b", "https://a.example/") == f"{written}/b.md"


@pytest.mark.parametrize("path", [r"C:\no\site", "c:/no/site", r"\no\site"])
def test_a_missing_folder_is_not_taken_for_a_host(path):
    with pytest.raises(UsageError, match="no such folder"):
        CrawlOptions.validated({"url": path})
