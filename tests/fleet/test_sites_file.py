import json
from dataclasses import asdict
from pathlib import Path

import pytest

from sitecrawl.batch.sites import read_batch
from sitecrawl.errors import UsageError
from sitecrawl.options import BatchOptions


@pytest.fixture
def read(tmp_path):
    def write_and_read(text, name="sites.toml", **flags):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return read_batch(BatchOptions.parse({"file": tmp_path / name, **flags}))

    return write_and_read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_plain_list(read, encoding):
    text = "# Ours\r\na.example\r\n\r\n https://a.example/docs/v2/ # new\r\na.example\r\nno address\r\n"
    batch = read(text.encode(encoding), "sites.txt")
    assert [(site.folder, site.hosts) for site in batch.sites] == [
        ("a.example", ["a.example"]),
        ("a.example_docs-v2", ["a.example"]),
    ]
    assert [result.url for result in batch.refused] == ["no address"]


def test_flags_override_a_site_which_overrides_its_config_and_the_defaults(read, tmp_path):
    (tmp_path / "own.toml").write_text('delay = 3\nkeep = 3\nname = "Own"')
    text = """output = "all"
        [defaults]
        delay = 2
        keep = 2
        timeout = 2
        max-pages = 2
        [[sites]]
        url = "a.example"
        config = "own.toml"
        keep = 4
        max_pages = 4
        output = "team/a"
        allow_host = ["api.a.example"]"""
    batch = read(text, max_pages="5")
    [site] = batch.sites
    options = site.options(batch.output)
    expected = {"timeout": 2, "delay": 3, "keep": 4, "max_pages": 5, "name": "Own"}
    assert options.model_dump(include=set(expected)) == expected
    assert options.folder == tmp_path / "all" / "team" / "a"
    assert site.hosts == ["a.example", "api.a.example"]
    assert json.loads(json.dumps(asdict(site))) == asdict(site)


def test_a_login_goes_only_to_its_own_site_and_stays_out_of_the_message(read, monkeypatch):
    monkeypatch.setenv("SITECRAWL_AUTH", "stray:secret")
    private, public = read('sites = [{url = "a.example", auth = "$A_LOGIN", header = ["$A_KEY"]}, "b.example"]').sites
    monkeypatch.setenv("A_KEY", "Key: secret")
    with pytest.raises(UsageError, match="A_LOGIN is not set"):
        private.options(Path("out"))
    monkeypatch.setenv("A_LOGIN", "me:secret")
    assert private.options(Path("out")).auth == "me:secret"
    assert public.options(Path("out")).auth is None
    assert private.options(Path("out")).header == ["Key: secret"]
    assert "secret" not in repr([private, public])


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ('{url = "b.example", max_page = 1}', "did you mean max_pages"),
        ('{url = "b.example", output = "../up"}', "give a plain name"),
        ('"http://A.example"', "has the folder a.example already"),
        ('"~nobody-at-all/site"', "no such folder"),
        ('"https://me:pass/word@b.example"', "'https://b.example'"),
        ('{url = ""}', "not a web address"),
        ("{delay = 1}", "The URL is missing"),
    ],
)
def test_a_wrong_entry_fails_alone(read, entry, said):
    batch = read(f'sites = ["a.example", {entry}]')
    assert len(batch.sites) == 1
    assert len(batch.refused) == 1
    assert said in batch.refused[0].error


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "lists no site"),
        ('[sites]\nurl = "a.example"', "not laid out as a batch"),
        ('delay = "soon"\nsites = ["a.example"]', "not a length of time"),
        ('[[stes]]\nurl = "a.example"', "lists no site"),
    ],
)
def test_a_wrong_file_is_refused(read, text, said):
    with pytest.raises(UsageError, match=said):
        read(text)
