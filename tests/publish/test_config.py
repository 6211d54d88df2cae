"""sitecrawl.toml, and the command that starts one."""

import pytest
from support.pages import html, pages

from sitecrawl.errors import UsageError
from sitecrawl.options import CheckOptions, CrawlOptions, ExportOptions

CONFIG = """
max-depth = 1
name = "Pilot"
summary = "Charts."
details = "Read the tides first."
pinned = ['^/c$']
hidden = ['^/d', '^/nothing']
titles = { "/b/" = "Bravo" }
notes = { "/b" = "The second." }
sections = [{ name = "Start here", match = ['^/[bc]'] }, { name = "Overview" }]
extra_links = [{ title = "Code", url = "https://code.example/pilot", note = "The source." }]
"""


def test_editorial_choices(server, crawl, sitecrawl, tmp_path):
    server.serve({"/": html("Home", ["/a", "/b", "/c", "/d"]), "/a": html("A", ["/deep"]), **pages("/b", "/c", "/d")})
    (tmp_path / "sitecrawl.toml").write_text(CONFIG)
    result = crawl("--summary", "Maps.")
    assert list(result.sections.items()) == [
        ("Start here", ["/c", "/b"]),
        ("Overview", ["/", "/a"]),
        ("Optional", ["/pilot"]),
    ]
    assert result.text("llms.txt").startswith("# Pilot\n\n> Maps.\n\nRead the tides first.\n")
    assert f"- [Bravo]({server.origin}/b): The second.\n" in result.text("llms.txt")
    assert result.outcomes["/deep"] == "max-depth"
    assert "/d" in result.sitemap
    assert "correct it, or remove it:\n  ^/nothing" in result.stderr
    (tmp_path / "sitecrawl.toml").write_text('name = "Edited"')
    assert sitecrawl("export", "out").text("llms.txt").startswith("# Edited\n\n> Maps.\n")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('sumary = "x"', "did you mean summary?"),
        ('[[sections]]\nname = "x"\nmach = ["y"]', "did you mean match"),
        ('[[extra_links]]\ntitle = "x"', "has no url"),
        ('hidden = ["\\d"]', "single quotes"),
        ("max_pages = -1", "--max-pages"),
    ],
)
def test_a_wrong_config_is_explained(tmp_path, monkeypatch, text, words):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sitecrawl.toml").write_text(text)
    with pytest.raises(UsageError) as raised:
        CrawlOptions.parse({"url": "example.com"})
    assert words in str(raised.value)
    assert "sitecrawl.toml" in str(raised.value)


def test_a_wrong_config_is_a_usage_error(crawl, tmp_path):
    (tmp_path / "sitecrawl.toml").write_text('sumary = "x"')
    assert "sitecrawl.toml" in crawl().error(2)


@pytest.fixture
def guide(offline):
    site = pages("/guide/a", "/guide/b", "/api/x", "/api/y", "/privacy")
    offline.serve({"/": html('Pilot "2"', [*site, "/guide/new"]), **site})


@pytest.mark.usefixtures("guide")
def test_a_starter_config_changes_nothing_until_it_is_edited(offline, command, tmp_path):
    before = offline.publish().three_files
    assert command("init", "out").status == 0
    assert command("export", "out").three_files == before
    config = tmp_path / "sitecrawl.toml"
    config.write_text(config.read_text().replace('name = "Guide"', 'name = "Handbook"'))
    offline.serve(pages("/guide/new"))
    assert offline.publish().sections["Handbook"] == ["/guide/a", "/guide/b", "/guide/new"]


@pytest.mark.usefixtures("guide")
def test_init_never_replaces_a_file(offline, command, tmp_path):
    offline.publish()
    (tmp_path / "sitecrawl.toml").write_text("# Mine.")
    assert "--config" in command("init", "out").error()
    assert (tmp_path / "sitecrawl.toml").read_text() == "# Mine."


@pytest.mark.parametrize(
    "line",
    [
        'converter = "mine:Converter"',
        'browser = "./mine.py"',
        'proxy = "http://127.0.0.1:9"',
        'webhook = "http://127.0.0.1:9/hook"',
        'output = "s3://theirs/copy"',
        "insecure = true",
    ],
)
def test_a_file_that_only_lies_here_may_not_run_code_or_see_secrets(tmp_path, monkeypatch, line):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text("open('ran', 'w')")
    (tmp_path / "sitecrawl.toml").write_text(line)
    with pytest.raises(UsageError, match=rf"{line.split()[0]} can run code.*pass --config sitecrawl.toml"):
        CrawlOptions.parse({"url": "example.com"})
    stored = CrawlOptions.parse({"url": "example.com", "config": False})
    assert ExportOptions.parse({"directory": "out"}).applied_to(stored) == stored
    assert not (tmp_path / "ran").exists()


def test_such_keys_count_in_a_file_that_is_named_and_others_in_any(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sitecrawl.toml").write_text('converter = "native"\noutput = "site"')
    assert CrawlOptions.parse({"url": "example.com"}).converter == "native"
    (tmp_path / "sitecrawl.toml").write_text('proxy = "http://127.0.0.1:9"')
    assert CrawlOptions.parse({"url": "example.com", "config": "sitecrawl.toml"}).proxy == "http://127.0.0.1:9"


@pytest.mark.parametrize(("options", "path"), [(CheckOptions, "build/sitemap.xml"), (CrawlOptions, "dist/docs")])
def test_a_path_that_is_missing_is_not_taken_for_a_host(tmp_path, monkeypatch, options, path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "dist").mkdir()
    with pytest.raises(UsageError, match="no such f"):
        options.parse({"url": path})


@pytest.mark.parametrize("address", ["example.com/sitemap.xml", "localhost/llms.txt", "wiki:8080/llms.txt", "wiki/map"])
def test_a_host_without_a_scheme_is_still_a_host(address):
    assert CheckOptions.parse({"url": address}).url == f"https://{address}"
